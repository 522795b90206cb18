//! How an index lies in its folder: columns in files, a manifest that lists them, and the one
//! rename that commits them together with tantivy's segments.

mod checksums;
mod column;
mod commit;
mod declare;
mod directory;
mod draft;
mod folder;
mod lists;
mod manifest;
mod sync;
#[cfg(test)]
mod tests;

pub use column::{Column, ColumnWriter};
pub use commit::Commit;
pub(super) use declare::columns;
pub use declare::{ColumnType, Update, expect_length};
pub use directory::SegmentDirectory;
pub use draft::{Draft, remove_unused_files};
pub use folder::{Mark, WriteLock, create_private_file, is_index};
pub use lists::{Lists, ListsBuffer, ListsWriter};

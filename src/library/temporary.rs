//! Temporary folders, for the layers above.

pub use crate::files::remove_temporary_folders;

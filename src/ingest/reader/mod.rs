//! What a format must do (`Reader`), what it is given (`Item`), and where its documents go
//! (`Output`). Formats and the pipeline both depend on this module, and it depends on neither.

mod contract;
mod item;
mod member;
mod output;
mod parsed;
mod splitter;

pub use contract::{Folder, FolderInput, Original, OriginalRequest, Reader, Recognition};
pub use item::{Head, Item, OnDisk};
pub use member::{Member, MemberVisitor, VisitAll};
pub use output::{Output, People, SourceName};
pub use parsed::Parsed;
pub use splitter::{Cut, Splitter, pieces};

//! The user's collections: opening them, their cached indexes, and the work that is kept for each.
//! This is the only module that knows where the user's folders are.

mod cache;
mod folders;
mod json_file;
mod key;
mod open;
mod preview;
mod store;
mod trail_files;
mod upgrade;
mod visits;

pub(crate) use cache::CachedIndex;
pub(crate) use folders::config_folder;
pub(crate) use open::names_sources;
pub use open::{open, open_with_preview, update};
pub use store::TagStore;
pub(crate) use store::{Session, TrailStore};
pub(crate) use trail_files::{load_trail, save_trail_file};
pub(crate) use visits::{RecentCollection, recent_collections, record_visit};

pub use crate::browse::Request;
pub(crate) use crate::files::remove_temporary_folders;
pub use crate::index::Damaged;

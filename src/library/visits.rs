//! The collections that were opened before, in the state folder. These are not the user's work, and
//! may be deleted.
//!
//! ```text
//! trails/KEY/visit.json
//! ```

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::folders::state_folder;
use super::json_file::{self, sorted_entries};
use crate::browse::{Collection, Request};

const MAX_RECENT_COLLECTIONS: usize = 30;
const VISIT_FILE: &str = "visit.json";

/// A collection that was opened before.
#[derive(Serialize, Deserialize)]
pub struct RecentCollection {
    pub name: String,
    pub documents: usize,
    /// Seconds since 1970.
    pub opened: i64,
    pub request: Request,
}

/// Puts a collection at the top of the recent ones.
pub fn record_visit(collection: &Collection) -> Result<()> {
    let Some(key) = collection.key() else { return Ok(()) };
    let request = Request { rebuild: false, ..collection.request().clone() };
    // The demo is always on offer, and JSON has no way to write a path that is not Unicode.
    if request.sources.is_empty() || serde_json::to_value(&request).is_err() {
        return Ok(());
    }
    let visit = RecentCollection {
        name: collection.name().to_owned(),
        documents: collection.len(),
        opened: jiff::Timestamp::now().as_second(),
        request,
    };
    json_file::write(&trails_folder()?.join(key).join(VISIT_FILE), &visit)
}

/// The collections that were opened last, the latest first, without those that have gone.
pub fn recent_collections() -> Result<Vec<RecentCollection>> {
    let mut recent = Vec::new();
    for folder in sorted_entries(&trails_folder()?)? {
        if let Some(visit) = read_visit(&folder)
            && visit.request.sources.iter().any(|source| source.exists())
        {
            recent.push(visit);
        }
    }
    recent.sort_by_key(|visit| Reverse(visit.opened));
    recent.truncate(MAX_RECENT_COLLECTIONS);
    Ok(recent)
}

/// How the collection with a key was last opened.
pub(super) fn last_request(key: &str) -> Option<Request> {
    Some(read_visit(&trails_folder().ok()?.join(key))?.request)
}

/// A damaged visit holds no work of the user's, and is replaced at the next one.
fn read_visit(folder: &Path) -> Option<RecentCollection> {
    json_file::read(&folder.join(VISIT_FILE)).ok().flatten()
}

/// It has a folder for each collection, named by its key.
pub(super) fn trails_folder() -> Result<PathBuf> {
    Ok(state_folder()?.join("trails"))
}

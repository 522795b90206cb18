//! Trails that a command line names.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_64;

use super::json_file;
use super::store::TrailStore;
use super::visits::trails_folder;
use crate::browse::{Collection, Trail};

/// The trail in a file, or the one saved for this collection under that name.
/// `last` is where the browser was last, unless a trail has that name.
pub fn load_trail(name_or_path: &Path, collection: &Collection) -> Result<Trail> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "it has no valid list of steps")]
    enum TrailFile {
        Session { trail: Trail },
        Bare(Trail),
    }
    if !name_or_path.is_dir()
        && let Some(TrailFile::Session { trail } | TrailFile::Bare(trail)) =
            json_file::read(name_or_path)?
    {
        return Ok(trail);
    }

    let name = name_or_path.to_string_lossy();
    let mut names = Vec::new();
    if let Some(store) = TrailStore::of(collection) {
        let mut session = store.find(&name)?;
        if session.is_none() && name == "last" {
            session = store.last()?;
        }
        if let Some(session) = session {
            return Ok(session.trail);
        }
        names.extend(store.named()?.into_keys());
    }
    if names.is_empty() {
        bail!("{name} is not a file, and this collection has no named trails");
    }
    bail!("{name} is neither a file nor one of the trails {}", names.join(", "))
}

/// Saves a trail for a printed command to name, and returns its file, unless nothing may be kept
/// for the collection. The file is named by its content, so a command that was printed earlier
/// keeps its meaning.
pub fn save_trail_file(trail: &Trail, collection: &Collection) -> Result<Option<PathBuf>> {
    let Some(key) = collection.key() else { return Ok(None) };
    let hash = xxh3_64(&serde_json::to_vec(trail)?);
    let path = trails_folder()?.join(key).join("printed").join(format!("{hash:016x}.json"));
    json_file::write(&path, trail)?;
    Ok(Some(path))
}

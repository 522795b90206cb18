//! What is kept between runs, in the state folder: for each collection the last session, the
//! named ones, and when it was opened.
//!
//! ```text
//! trails/KEY/visit.json          what the list of recent collections shows
//! trails/KEY/last.json           saved at every step
//! trails/KEY/named/NAME.json
//! trails/KEY/printed/HASH.json   steps that were too long for a printed command
//! ```

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::folders::state_folder;
use super::json_file;
use crate::browse::{Collection, Request, Trail, View};
use crate::text::grouped;

const MAX_RECENT_COLLECTIONS: usize = 30;
/// With its extension, a name must fit into the 255 bytes of a file name.
const MAX_NAME_BYTES: usize = 200;
const VISIT_FILE: &str = "visit.json";

/// Where a user was, and what they had collected.
#[derive(Clone, Serialize, Deserialize)]
pub struct Session {
    pub heading: SessionSummary,
    /// Whether the set was shown as a list rather than as panes.
    pub listed: bool,
    /// Earlier searches, the latest first.
    pub queries: Vec<String>,
    /// The ids of the collected documents.
    pub basket: Arc<BTreeSet<String>>,
    pub trail: Trail,
}

/// What a list of sessions shows of one.
#[derive(Clone, Serialize, Deserialize)]
pub struct SessionSummary {
    /// Without the collection's name.
    pub crumbs: Vec<String>,
    pub steps: usize,
    pub documents: usize,
    /// Seconds since 1970.
    pub saved: i64,
}

/// A collection that was opened before.
#[derive(Serialize, Deserialize)]
pub struct RecentCollection {
    pub name: String,
    pub documents: usize,
    /// Seconds since 1970.
    pub opened: i64,
    pub request: Request,
}

impl Session {
    pub fn new(
        view: &View,
        listed: bool,
        basket: Arc<BTreeSet<String>>,
        queries: Vec<String>,
    ) -> Result<Self> {
        let summary = SessionSummary {
            crumbs: view.crumbs().split_off(1),
            steps: view.steps().len(),
            documents: view.len(),
            saved: jiff::Timestamp::now().as_second(),
        };
        Ok(Self { heading: summary, listed, queries, basket, trail: view.trail()? })
    }
}

impl SessionSummary {
    /// Such as "pests › slugs (1,204)".
    pub fn describe(&self) -> String {
        let crumbs =
            if self.crumbs.is_empty() { "everything".into() } else { self.crumbs.join(" › ") };
        format!("{crumbs} ({})", grouped(self.documents))
    }
}

/// The saved sessions of one collection.
#[derive(Clone)]
pub struct TrailStore {
    folder: PathBuf,
}

impl TrailStore {
    /// There is none for a collection of which nothing is to be kept.
    pub fn of(collection: &Collection) -> Result<Option<Self>> {
        let Some(key) = collection.key() else { return Ok(None) };
        Ok(Some(Self { folder: trails_folder()?.join(key) }))
    }

    /// Puts the collection at the top of the recent ones.
    pub fn record_visit(&self, collection: &Collection) -> Result<()> {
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
        json_file::write(&self.folder.join(VISIT_FILE), &visit)
    }

    /// Where the browser was last.
    pub fn last(&self) -> Result<Option<Session>> {
        json_file::read(&self.last_file())
    }

    pub fn save_last(&self, session: &Session) -> Result<()> {
        json_file::write(&self.last_file(), session)
    }

    /// The named sessions in alphabetical order, each with its summary or why that can't be read.
    pub fn named(&self) -> Result<Vec<(String, Result<SessionSummary>)>> {
        #[derive(Deserialize)]
        struct SummaryOnly {
            heading: SessionSummary,
        }
        let mut sessions = Vec::new();
        for path in sorted_entries(&self.folder.join("named"))? {
            let file_name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
            let Some(name) = file_name.strip_suffix(".json") else { continue };
            if let Some(session) = json_file::read::<SummaryOnly>(&path).transpose() {
                sessions.push((name.to_owned(), session.map(|session| session.heading)));
            }
        }
        Ok(sessions)
    }

    pub fn load(&self, name: &str) -> Result<Session> {
        let session = json_file::read(&self.named_file(name)?)?;
        session.with_context(|| format!("no trail is named {name}"))
    }

    pub fn save(&self, name: &str, session: &Session) -> Result<()> {
        json_file::write(&self.named_file(name)?, session)
    }

    /// Saves a trail for a printed command to name, and returns its file. The file is named by its
    /// content, so a command that was printed earlier keeps its meaning.
    pub fn save_for_command(&self, trail: &Trail) -> Result<PathBuf> {
        let hash = xxh3_64(&serde_json::to_vec(trail)?);
        let path = self.folder.join("printed").join(format!("{hash:016x}.json"));
        json_file::write(&path, trail)?;
        Ok(path)
    }

    fn last_file(&self) -> PathBuf {
        self.folder.join("last.json")
    }

    fn named_file(&self, name: &str) -> Result<PathBuf> {
        let is_plain = !name.contains(|character: char| character == '/' || character.is_control());
        ensure!(
            is_plain && name.len() <= MAX_NAME_BYTES,
            "a trail's name is short and has no slash"
        );
        Ok(self.folder.join("named").join(format!("{name}.json")))
    }
}

/// The collections that were opened last, the latest first, without those that have gone.
pub fn recent_collections() -> Result<Vec<RecentCollection>> {
    let mut recent = Vec::new();
    for folder in sorted_entries(&trails_folder()?)? {
        // A damaged visit holds no work of the user's, and is replaced at the next one.
        if let Ok(Some(visit)) = json_file::read::<RecentCollection>(&folder.join(VISIT_FILE))
            && visit.request.sources.iter().any(|source| source.exists())
        {
            recent.push(visit);
        }
    }
    recent.sort_by_key(|visit| Reverse(visit.opened));
    recent.truncate(MAX_RECENT_COLLECTIONS);
    Ok(recent)
}

/// The trail in a file, or the one saved for this collection under that name.
/// `last` is where the browser was last, unless a trail has that name.
pub fn load_trail(name_or_path: &Path, collection: &Collection) -> Result<Trail> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "it has no valid list of steps")]
    enum TrailFile {
        Session { trail: Trail },
        Bare(Trail),
    }
    let name = name_or_path.to_string_lossy();
    let store = TrailStore::of(collection)?;
    let mut candidates = vec![name_or_path.to_owned()];
    if let Some(store) = &store {
        if let Ok(file) = store.named_file(&name) {
            candidates.push(file);
        }
        if name == "last" {
            candidates.push(store.last_file());
        }
    }
    for file in candidates.iter().filter(|file| !file.is_dir()) {
        if let Some(TrailFile::Session { trail } | TrailFile::Bare(trail)) = json_file::read(file)?
        {
            return Ok(trail);
        }
    }

    let mut names = Vec::new();
    if let Some(store) = &store {
        names.extend(store.named()?.into_iter().map(|(name, _)| name));
    }
    if names.is_empty() {
        bail!("{name} is not a file, and this collection has no named trails");
    }
    bail!("{name} is neither a file nor one of the trails {}", names.join(", "))
}

fn trails_folder() -> Result<PathBuf> {
    Ok(state_folder()?.join("trails"))
}

/// A folder that does not exist has no entries.
fn sorted_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.with_context(|| format!("can't read {}", folder.display()))?,
    };
    let mut paths = Vec::new();
    for entry in entries {
        paths.push(entry?.path());
    }
    paths.sort();
    Ok(paths)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_summary_names_the_steps_and_the_size() {
        let crumbs = vec!["pests".into(), "slugs".into()];
        let summary = SessionSummary { crumbs, steps: 2, documents: 1204, saved: 0 };
        assert_eq!(summary.describe(), "pests › slugs (1,204)");
    }

    #[test]
    fn a_name_cannot_leave_the_folder() {
        assert!(TrailStore { folder: "trails".into() }.named_file("../last").is_err());
    }
}

//! The user's own work: tags, notes, read marks, pane names and trails, in one SQLite file.
//!
//! Nothing in it is keyed by a path or an index, and nothing is removed because a document is
//! absent. Every change is one transaction on the store as it is then, so processes never undo each
//! other's work.

mod database;
mod file_ids;
mod import;
mod matching;
mod tags;
mod trails;

use std::sync::Arc;

use anyhow::Result;
pub use file_ids::SavedFileIds;
pub use import::{ImportFailures, import_old_sessions};
use matching::{Access, Descriptions, Matcher, Matches};
use rusqlite::Connection;
pub use trails::{Session, TrailStore};

use crate::browse::{Annotations, Collection, Edit};

/// The saved tags and notes of one collection.
#[derive(Clone)]
pub struct TagStore {
    collection: Collection,
    descriptions: Arc<Descriptions>,
}

impl TagStore {
    /// This reads nothing yet.
    pub fn of(collection: &Collection) -> Self {
        Self { collection: collection.clone(), descriptions: Arc::default() }
    }

    /// The work as it is saved now.
    pub fn load(&self) -> Result<Annotations> {
        let cached = database::read(|connection| {
            let matches = Matches::cached(connection, self.collection.index())?;
            matches.map(|matches| tags::load(connection, &matches)).transpose()
        })?;
        match cached {
            None => return Ok(Annotations::default()),
            Some(Some(annotations)) => return Ok(annotations),
            Some(None) => {}
        }
        // Saving no changes records the renames and edits that are found. A store on a full or
        // read-only disk must still be read.
        if self.collection.key().is_some()
            && let Ok(annotations) = self.save(&[])
        {
            return Ok(annotations);
        }
        let loaded = database::read(|connection| {
            tags::load(connection, &self.matcher(connection).find_all(Access::ReadOnly)?)
        })?;
        Ok(loaded.unwrap_or_default())
    }

    /// Makes all of some changes or none, and returns the work as it is saved then.
    pub fn save(&self, edits: &[Edit]) -> Result<Annotations> {
        database::write(|connection| self.save_in(connection, edits))
    }

    fn save_in(&self, connection: &Connection, edits: &[Edit]) -> Result<Annotations> {
        let index = self.collection.index();
        let matcher = self.matcher(connection);
        let mut matches = match Matches::cached(connection, index)? {
            Some(matches) => matches,
            None => {
                let mut matches = matcher.find_all(Access::Write)?;
                let collected = import::claim_waiting_work(connection, &self.collection)?;
                tags::save(&collected, &matcher, &mut matches)?;
                trails::update_sketch(connection, &self.collection)?;
                matches
            }
        };
        for edit in edits {
            tags::save(edit, &matcher, &mut matches)?;
        }
        matches.save(connection, index)?;
        tags::load(connection, &matches)
    }

    fn matcher<'a>(&'a self, connection: &'a Connection) -> Matcher<'a> {
        Matcher { connection, collection: &self.collection, descriptions: &self.descriptions }
    }
}

/// Gives a collection that has just been opened its saved work. If that can't be read, the
/// collection says why, and can still be browsed.
pub fn load_annotations(collection: &Collection, failures: &ImportFailures) {
    let mut warnings = failures.warnings(collection);
    let loaded = TagStore::of(collection).load();
    if let Err(error) = &loaded {
        warnings = vec![format!("tags, notes and trails are left out: {error:#}")];
    }
    let annotations = loaded.unwrap_or_else(|error| Annotations::unreadable(&error));
    collection.set_annotations(Arc::new(annotations));
    collection.set_warnings(warnings);
}

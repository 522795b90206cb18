//! The ids of plain files. A file keeps its id through an edit, so nothing in it says what the id
//! is, and its index may be deleted at any time.

use anyhow::Result;
use foldhash::HashSet;
use rusqlite::params;

use super::database::{self, decode, encode, select};
use crate::build::{FileIdentity, IdMemory, file_identities};
use crate::index::Index;

/// The saved ids, for a build of one collection.
pub struct SavedFileIds {
    /// The collection's key, unless nothing may be saved for it.
    pub key: Option<String>,
}

/// A store that can't be used must not keep sources from being indexed. Opening the collection
/// reports it, and tags do not depend on ids.
impl IdMemory for SavedFileIds {
    fn recall(&self) -> Vec<FileIdentity> {
        let query = "SELECT ids FROM file_ids ORDER BY rowid DESC";
        let lists: Result<Option<Vec<Vec<FileIdentity>>>> =
            database::read(|connection| select(connection, query, [], |row| decode(row, 0)));
        lists.into_iter().flatten().flatten().flatten().collect()
    }

    fn remember(&self, index: &Index) {
        if let Some(key) = &self.key {
            save(key, index).ok();
        }
    }
}

fn save(key: &str, index: &Index) -> Result<()> {
    let mut files = file_identities(index)?;
    if files.is_empty() {
        return Ok(());
    }
    database::write(|connection| {
        let query = "SELECT ids FROM file_ids WHERE collection = ?";
        let saved: Vec<Vec<FileIdentity>> = select(connection, query, [key], |row| decode(row, 0))?;
        // A file that is absent may come back.
        let present: HashSet<String> = files.iter().map(|file| file.id.clone()).collect();
        files.extend(saved.into_iter().flatten().filter(|file| !present.contains(&file.id)));
        connection.execute("REPLACE INTO file_ids VALUES (?, ?)", params![key, encode(&files)?])?;
        Ok(())
    })
}

//! Taking in the baskets and trails that version 0.1.0 kept as JSON in the state folder. The files
//! are only read, and stay where they are.
//!
//! ```text
//! trails/KEY/last.json          the last session, with the basket
//! trails/KEY/named/NAME.json
//! ```

use std::path::{Path, PathBuf};

use anyhow::Result;
use foldhash::HashSet;
use rusqlite::Connection;
use serde::Deserialize;

use super::database::{self, select};
use super::matching::Matches;
use super::trails::{LAST, Session, save_session, save_sketch};
use super::{SavedFileIds, TagStore};
use crate::browse::{BASKET, Collection, Edit, Provenance, Row};
use crate::build::IdMemory;
use crate::index::{self, Index};
use crate::library::folders::cache_folder;
use crate::library::json_file::{self, sorted_entries};
use crate::library::key::collection_keys;
use crate::library::visits::{last_request, trails_folder};

/// Enough to tell whether most of a basket or a trail is in a collection.
const SAMPLED_IDS: usize = 32;

/// A session in the state folder.
struct OldFile {
    path: PathBuf,
    /// The key of its collection.
    key: String,
    name: String,
}

#[derive(Deserialize)]
struct OldSession {
    #[serde(default)]
    basket: Vec<String>,
    #[serde(flatten)]
    session: Session,
}

/// What went wrong with an import, each error after the key of its collection if it has one. The
/// files are tried again next time.
#[derive(Default)]
pub struct ImportFailures(Vec<(String, anyhow::Error)>);

impl ImportFailures {
    /// Those that concern a collection.
    pub fn warnings(&self, collection: &Collection) -> Vec<String> {
        let mut warnings = Vec::new();
        for (key, error) in &self.0 {
            if key.is_empty() || collection_keys(collection).contains(key) {
                warnings.push(format!("an earlier basket or trail is left out: {error:#}"));
            }
        }
        warnings
    }
}

/// Takes in every file that has not been, whichever collection it is of.
pub fn import_old_sessions() -> ImportFailures {
    let files = match files_to_import() {
        Ok(files) => files,
        Err(error) => return ImportFailures(vec![(String::new(), error)]),
    };
    let mut failures = Vec::new();
    for files in files.chunk_by(|a, b| a.key == b.key) {
        let key = &files[0].key;
        failures.extend(import(key, files).into_iter().map(|error| (key.clone(), error)));
    }
    ImportFailures(failures)
}

/// Those of one collection are adjacent.
fn files_to_import() -> Result<Vec<OldFile>> {
    let Ok(trails) = trails_folder() else { return Ok(Vec::new()) };
    let mut files = Vec::new();
    for folder in sorted_entries(&trails)?.into_iter().filter(|folder| folder.is_dir()) {
        let key = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut sessions = vec![(LAST.to_owned(), folder.join("last.json"))];
        for path in sorted_entries(&folder.join("named"))? {
            let file_name = path.file_name().unwrap_or_default().to_string_lossy();
            if let Some(name) = file_name.strip_suffix(".json") {
                sessions.push((name.to_owned(), path.clone()));
            }
        }
        for (name, path) in sessions {
            if path.exists() {
                files.push(OldFile { path, key: key.clone(), name });
            }
        }
    }
    if files.is_empty() {
        return Ok(files);
    }
    let imported = database::read(imported_files)?.unwrap_or_default();
    files.retain(|file| !file.is_among(&imported));
    Ok(files)
}

fn imported_files(connection: &Connection) -> Result<HashSet<String>> {
    let files = select(connection, "SELECT name FROM imported_files", [], |row| Ok(row.get(0)?))?;
    Ok(files.into_iter().collect())
}

impl OldFile {
    /// Its name in the table, which stays the same if the home folder moves.
    fn label(&self) -> String {
        format!("{}/{}", self.key, self.name)
    }

    fn is_among(&self, imported: &HashSet<String>) -> bool {
        imported.contains(&self.label())
    }
}

/// Takes in the files of one collection in one transaction, and returns the errors.
fn import(key: &str, files: &[OldFile]) -> Vec<anyhow::Error> {
    let mut errors = Vec::new();
    let mut sessions = Vec::new();
    for file in files {
        match json_file::read::<OldSession>(&file.path) {
            Ok(session) => sessions.extend(session.map(|session| (file, session))),
            Err(error) => errors.push(error),
        }
    }
    if sessions.is_empty() {
        return errors;
    }
    let saved = database::write(|connection| {
        // Another process may have been first.
        let imported = imported_files(connection)?;
        for (file, session) in sessions.iter().filter(|(file, _)| !file.is_among(&imported)) {
            save(connection, file, session)?;
        }
        Matches::mark_all_stale(connection)
    });
    if let Err(error) = saved {
        errors.push(error);
    } else if let Some(old) = old_collection(key) {
        // The old index says which documents the ids meant, even if they have moved since. Without
        // it, or if it is damaged, the ids wait for a collection that has them.
        TagStore::of(&old).save(&[]).ok();
        SavedFileIds { key: Some(key.to_owned()) }.remember(old.index());
    }
    errors
}

fn save(connection: &Connection, file: &OldFile, old: &OldSession) -> Result<()> {
    let mut is_taken =
        connection.prepare("SELECT 1 FROM trails WHERE collection = ? AND name = ?")?;
    if !is_taken.exists([&file.key, &file.name])? {
        save_session(connection, &file.key, &file.name, &old.session)?;
    }
    let members = old.session.trail.steps.iter().filter_map(|step| step.members.as_ref()).flatten();
    let mut insert = connection.prepare("REPLACE INTO imported_sample VALUES (?, ?)")?;
    for id in old.basket.iter().take(SAMPLED_IDS).chain(members.take(SAMPLED_IDS)) {
        insert.execute([&file.key, id])?;
    }
    // A named trail has the basket of its day, which was never restored.
    if file.name == LAST {
        let mut insert = connection.prepare("REPLACE INTO imported_basket VALUES (?, ?)")?;
        for id in &old.basket {
            insert.execute([&file.key, id])?;
        }
    }
    connection.execute("INSERT INTO imported_files VALUES (?)", [file.label()])?;
    Ok(())
}

/// The index that was last opened under a key.
fn old_collection(key: &str) -> Option<Collection> {
    let mut folders = vec![cache_folder().ok()?.join(key)];
    if let Some(request) = last_request(key) {
        folders.extend(request.index.into_iter().chain(request.sources));
    }
    let folder: &Path = folders.iter().find(|folder| index::is_index(folder))?;
    let provenance = Provenance { key: Some(key.to_owned()), ..Provenance::default() };
    Some(Collection::new(Index::open(folder).ok()?, provenance))
}

/// Gives a collection the imported work that has been waiting for it. Returns the change that fills
/// its basket.
pub fn claim_waiting_work(connection: &Connection, collection: &Collection) -> Result<Edit> {
    let mut keys = collection_keys(collection);
    for ids in waiting_ids(connection, "imported_sample")?.chunk_by(|a, b| a.0 == b.0) {
        let key = &ids[0].0;
        if keys.contains(key) || has_most_of(collection, ids)? {
            save_sketch(connection, key, collection)?;
            connection.execute("DELETE FROM imported_sample WHERE collection = ?", [key])?;
            keys.push(key.clone());
        }
    }

    let mut delete =
        connection.prepare("DELETE FROM imported_basket WHERE collection = ? AND id = ?")?;
    let mut rows = Vec::new();
    for (key, id) in waiting_ids(connection, "imported_basket")? {
        let Some(row) = collection.row_with_id(&id)? else { continue };
        if keys.contains(&key) || !is_own_id(collection, row, &id)? {
            rows.push(row);
            delete.execute([key, id])?;
        }
    }
    Ok(Edit::Add { tag: BASKET.to_owned(), rows })
}

/// Each id after the key of its collection.
fn waiting_ids(connection: &Connection, table: &str) -> Result<Vec<(String, String)>> {
    let query = format!("SELECT collection, id FROM {table} ORDER BY collection");
    select(connection, &query, [], |row| Ok((row.get(0)?, row.get(1)?)))
}

fn has_most_of(collection: &Collection, ids: &[(String, String)]) -> Result<bool> {
    let mut found = 0;
    let mut has_sure_id = false;
    for (_, id) in ids {
        if let Some(row) = collection.row_with_id(id)? {
            found += 1;
            has_sure_id |= !is_own_id(collection, row, id)?;
        }
    }
    Ok(has_sure_id && 2 * found > ids.len())
}

/// An id that was made from a document means it in any collection, but a record's own id does not.
fn is_own_id(collection: &Collection, row: Row, id: &str) -> Result<bool> {
    Ok(collection.index().documents().facts(row)?.own_id == index::key_of(id))
}

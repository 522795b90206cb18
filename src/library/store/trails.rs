//! Saved trails. One belongs to the collection that it was made in, and to any other that has
//! mostly the same documents, which is how it is found after a rename or through an index.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use super::database::{self, decode, encode, select};
use crate::browse::{Collection, SavedPlace, Sketch, Trail, View};
use crate::index::CopyId;
use crate::library::key::collection_keys;
use crate::text::{grouped, inert_line};

/// The name in the table of the trail where the browser was last.
pub(super) const LAST: &str = "";
const MAX_NAME_BYTES: usize = 200;
/// A deleted trail is kept for a week, as the browser that can undo that may stay open for days.
const UNDO_SECONDS: i64 = 7 * 24 * 3600;
/// The error of an overlap that is estimated from this many documents is about a twentieth.
const DOCUMENTS_SKETCHED: usize = 128;
/// Collections that share more than this are offered each other's trails.
const MOSTLY_THE_SAME: f32 = 0.5;
/// Collections that share this much are one collection, named in two ways.
const THE_SAME: f32 = 0.9;

/// Where a user was. The store holds this as JSON.
#[derive(Clone, Serialize, Deserialize)]
pub struct Session {
    #[serde(default)]
    pub heading: SessionSummary,
    /// Whether the set was shown as a list rather than as panes.
    #[serde(default)]
    pub listed: bool,
    /// Earlier searches, the latest first.
    #[serde(default)]
    pub queries: Vec<String>,
    pub trail: Trail,
    /// Where in the list the user was.
    #[serde(default)]
    pub place: Option<SavedPlace>,
}

/// What a list of sessions shows of one.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SessionSummary {
    /// Without the collection's name.
    pub crumbs: Vec<String>,
    pub steps: usize,
    pub documents: usize,
    /// Seconds since 1970.
    pub saved: i64,
}

impl Session {
    pub fn new(view: &View, listed: bool, queries: Vec<String>) -> Result<Self> {
        let summary = SessionSummary {
            crumbs: view.crumbs().split_off(1),
            steps: view.steps().len(),
            documents: view.len(),
            saved: jiff::Timestamp::now().as_second(),
        };
        Ok(Self { heading: summary, listed, queries, trail: view.trail()?, place: None })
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

/// A row of the table of trails, without its session.
struct StoredTrail {
    rowid: i64,
    name: String,
    summary: SessionSummary,
    /// Whether it was made in this collection, rather than in one much like it.
    is_own: bool,
    is_deleted: bool,
}

/// The saved sessions of one collection.
#[derive(Clone)]
pub struct TrailStore {
    collection: Collection,
    key: String,
    sketch: Arc<OnceLock<Sketch>>,
}

impl TrailStore {
    /// There is none for a collection of which nothing is to be kept.
    pub fn of(collection: &Collection) -> Option<Self> {
        Some(Self {
            key: collection.key()?.to_owned(),
            collection: collection.clone(),
            sketch: Arc::default(),
        })
    }

    /// Where the browser was last.
    pub fn last(&self) -> Result<Option<Session>> {
        self.find(LAST)
    }

    pub fn save_last(&self, session: &Session) -> Result<()> {
        database::write(|connection| self.save_in(connection, LAST, session))
    }

    /// The named sessions in alphabetical order.
    pub fn named(&self) -> Result<BTreeMap<String, SessionSummary>> {
        let trails = database::read(|connection| self.list(connection))?.unwrap_or_default();
        let named = trails.into_iter().filter(|trail| trail.name != LAST && !trail.is_deleted);
        Ok(named.map(|trail| (trail.name, trail.summary)).collect())
    }

    pub fn find(&self, name: &str) -> Result<Option<Session>> {
        let found = database::read(|connection| {
            let trails = self.list(connection)?;
            let Some(trail) = trails.iter().rfind(|trail| trail.name == name && !trail.is_deleted)
            else {
                return Ok(None);
            };
            let query = "SELECT session FROM trails WHERE rowid = ?";
            Ok(select(connection, query, [trail.rowid], |row| from_json(row, 0))?.pop())
        })?;
        Ok(found.flatten())
    }

    pub fn load(&self, name: &str) -> Result<Session> {
        self.find(name)?.with_context(|| format!("no trail is named {name}"))
    }

    pub fn save(&self, name: &str, session: &Session) -> Result<()> {
        let is_plain = name != LAST && inert_line(name) == name;
        ensure!(is_plain && name.len() <= MAX_NAME_BYTES, "a trail's name is one short line");
        database::write(|connection| self.save_in(connection, name, session))
    }

    /// Deletes the trails of a name, or brings them back.
    pub(super) fn set_deleted(
        &self,
        connection: &Connection,
        name: &str,
        is_deleted: bool,
    ) -> Result<()> {
        let time = if is_deleted { Some(jiff::Timestamp::now().as_second()) } else { None };
        for trail in self.list(connection)?.iter().filter(|trail| trail.name == name) {
            connection.execute(
                "UPDATE trails SET deleted = ? WHERE rowid = ?",
                params![time, trail.rowid],
            )?;
        }
        Ok(())
    }

    fn save_in(&self, connection: &Connection, name: &str, session: &Session) -> Result<()> {
        write_sketch(connection, &self.key, self.sketch()?)?;
        save_session(connection, &self.key, name, session)
    }

    fn sketch(&self) -> Result<&Sketch> {
        if let Some(sketch) = self.sketch.get() {
            return Ok(sketch);
        }
        let sketch = sketch(&self.collection)?;
        Ok(self.sketch.get_or_init(|| sketch))
    }

    /// The trails that this collection is offered. Of those with one name, the last is the one meant.
    fn list(&self, connection: &Connection) -> Result<Vec<StoredTrail>> {
        let keys = collection_keys(&self.collection);
        let query = "SELECT trails.rowid, name, summary, collection, sketch, deleted FROM trails
            LEFT JOIN collections ON key = collection ORDER BY trails.rowid";
        let trails = select(connection, query, [], |row| {
            let overlap = if keys.contains(&row.get(3)?) {
                1.0
            } else if row.get_ref(4)?.as_blob_or_null()?.is_some() {
                decode::<Sketch>(row, 4)?.overlap(self.sketch()?).of_larger()
            } else {
                0.0
            };
            if overlap <= MOSTLY_THE_SAME {
                return Ok(None);
            }
            let summary = from_json(row, 2)?;
            let is_deleted = row.get::<_, Option<i64>>(5)?.is_some();
            let is_own = overlap >= THE_SAME;
            Ok(Some(StoredTrail {
                rowid: row.get(0)?,
                name: row.get(1)?,
                summary,
                is_own,
                is_deleted,
            }))
        })?;
        let mut trails: Vec<StoredTrail> = trails.into_iter().flatten().collect();
        trails.sort_by_key(|trail| trail.is_own);
        Ok(trails)
    }
}

pub(super) fn save_session(
    connection: &Connection,
    key: &str,
    name: &str,
    session: &Session,
) -> Result<()> {
    let summary = serde_json::to_string(&session.heading)?;
    let values = params![key, name, summary, serde_json::to_string(session)?];
    connection.execute("REPLACE INTO trails VALUES (?, ?, ?, NULL, ?)", values)?;
    let expired = jiff::Timestamp::now().as_second() - UNDO_SECONDS;
    connection.execute("DELETE FROM trails WHERE deleted < ?", [expired])?;
    Ok(())
}

/// Records what a collection holds now, if it has trails.
pub(super) fn update_sketch(connection: &Connection, collection: &Collection) -> Result<()> {
    let mut has_trails = connection.prepare("SELECT 1 FROM trails WHERE collection = ?")?;
    for key in collection_keys(collection) {
        if has_trails.exists([&key])? {
            save_sketch(connection, &key, collection)?;
        }
    }
    Ok(())
}

pub(super) fn save_sketch(
    connection: &Connection,
    key: &str,
    collection: &Collection,
) -> Result<()> {
    write_sketch(connection, key, &sketch(collection)?)
}

fn write_sketch(connection: &Connection, key: &str, sketch: &Sketch) -> Result<()> {
    let values = params![key, encode(sketch)?];
    connection.execute("REPLACE INTO collections VALUES (?, ?)", values)?;
    Ok(())
}

/// A sketch of a collection's texts. Its ids would not do, since many tables number their records alike.
fn sketch(collection: &Collection) -> Result<Sketch> {
    let index = collection.index();
    let mut copies: Vec<CopyId> =
        index.locations().all().iter().map(|location| location.copy).collect();
    if index.is_outdated() {
        // Its texts have to be read, which is quick only in this order.
        copies.sort_unstable();
    }
    let mut reader = index.store().reader();
    let hashes: Result<Vec<u64>, _> =
        copies.into_iter().map(|copy| reader.text_hash(copy)).collect();
    Ok(Sketch::of(DOCUMENTS_SKETCHED, hashes?))
}

fn from_json<T: serde::de::DeserializeOwned>(row: &rusqlite::Row, column: usize) -> Result<T> {
    serde_json::from_str(row.get_ref(column)?.as_str()?).context("a saved trail is damaged")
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
}

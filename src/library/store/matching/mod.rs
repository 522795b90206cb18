//! Finding the documents that the user's work refers to in an index.
//!
//! Ids can't serve for this: a record's own id says nothing of its table, and depends on what it
//! is indexed with. So the store gives a number to each document that has work on it, and keeps a
//! description of the document and its file. A message is found by what it says, wherever it lies.
//! For any other document the file is found first (`files`), and then the document within it
//! (`documents`). Descriptions follow renames and edits as they are seen.

mod documents;
mod files;

use std::sync::OnceLock;

use anyhow::{Context, Result};
use documents::{Candidate, Certainty, KnownDocument, describe_messages, pair};
use files::{FileDescription, IndexedFiles};
use foldhash::HashMap;
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use super::database::{decode, encode, select};
use crate::browse::Collection;
use crate::document::{Kind, Row};
use crate::index::{Damaged, Facts, Index};

/// The matches of this many indexes are kept, so that opening one again reads next to nothing.
const CACHED_INDEXES: usize = 16;

/// Which of the store's documents and files an index has.
#[derive(Default, Serialize, Deserialize)]
pub struct Matches {
    /// By number of a document, less one: its row.
    rows: Vec<Option<u32>>,
    /// By position among the [`IndexedFiles`]: the number of the file.
    files: HashMap<usize, u32>,
}

impl Matches {
    /// The matches that were saved for an index, and whether they still hold.
    fn saved(connection: &Connection, index: &Index) -> Result<Option<(Self, bool)>> {
        let query = "SELECT matches, NOT is_stale FROM matches WHERE index_commit = ?";
        let read = |row: &rusqlite::Row| Ok((decode(row, 0)?, row.get(1)?));
        Ok(select(connection, query, [index.commit_hash() as i64], read)?.pop())
    }

    /// The saved matches, unless the index or the store has changed since.
    pub fn cached(connection: &Connection, index: &Index) -> Result<Option<Self>> {
        match Self::saved(connection, index)? {
            Some((matches, true)) => Ok(Some(matches)),
            _ => Ok(None),
        }
    }

    pub fn save(&self, connection: &Connection, index: &Index) -> Result<()> {
        let values = params![index.commit_hash() as i64, encode(self)?];
        connection.execute("REPLACE INTO matches VALUES (?, FALSE, ?)", values)?;
        let newest =
            format!("SELECT rowid FROM matches ORDER BY rowid DESC LIMIT {CACHED_INDEXES}");
        connection.execute(&format!("DELETE FROM matches WHERE rowid NOT IN ({newest})"), [])?;
        Ok(())
    }

    pub fn mark_all_stale(connection: &Connection) -> Result<()> {
        connection.execute("UPDATE matches SET is_stale = TRUE WHERE NOT is_stale", [])?;
        Ok(())
    }

    /// The row of a document, if the index has it.
    pub fn row(&self, number: u32) -> Option<Row> {
        self.rows.get(number.checked_sub(1)? as usize).copied().flatten().map(Row)
    }

    fn set_row(&mut self, number: u32, row: Row) {
        if self.rows.len() < number as usize {
            self.rows.resize(number as usize, None);
        }
        self.rows[number as usize - 1] = Some(row.0);
    }

    /// The numbers of some rows, which are in rising order. A row may have none, or several.
    pub fn numbers(&self, rows: &[Row]) -> Vec<u32> {
        let is_wanted = |row: Row| rows.binary_search(&row).is_ok();
        (1..=self.rows.len() as u32)
            .filter(|&number| self.row(number).is_some_and(is_wanted))
            .collect()
    }
}

/// Descriptions of the documents of one index. Each kind is worked out when it is first needed.
#[derive(Default)]
pub struct Descriptions {
    messages: OnceLock<Result<Vec<Candidate>, Damaged>>,
    files: OnceLock<Result<IndexedFiles, Damaged>>,
}

impl Descriptions {
    fn messages(&self, index: &Index) -> Result<&Vec<Candidate>, Damaged> {
        let describe =
            || describe_messages(index, &rows_where(index, |facts| facts.is(Kind::Message))?);
        self.messages.get_or_init(describe).as_ref().map_err(|_| Damaged)
    }

    /// The files of all documents that are not messages.
    fn files(&self, index: &Index) -> Result<&IndexedFiles, Damaged> {
        let describe =
            || IndexedFiles::new(index, &rows_where(index, |facts| !facts.is(Kind::Message))?);
        self.files.get_or_init(describe).as_ref().map_err(|_| Damaged)
    }
}

fn rows_where(index: &Index, test: impl Fn(&Facts) -> bool) -> Result<Vec<Row>, Damaged> {
    let mut rows = Vec::new();
    for &row in index.live() {
        if test(index.documents().facts(row)?) {
            rows.push(row);
        }
    }
    Ok(rows)
}

/// Matches the store with one index, within a transaction.
pub struct Matcher<'a> {
    pub connection: &'a Connection,
    pub collection: &'a Collection,
    pub descriptions: &'a Descriptions,
}

/// Whether descriptions are brought up to date while they are matched.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    ReadOnly,
    Write,
}

impl Matcher<'_> {
    /// Looks for every known document in the index.
    pub fn find_all(&self, access: Access) -> Result<Matches> {
        // A document stays the row that it was, even if its description has moved on since.
        let saved = Matches::saved(self.connection, self.collection.index())?;
        let mut matches = saved.map(|(matches, _)| matches).unwrap_or_default();

        let read = |row: &rusqlite::Row| Ok((row.get(0)?, decode(row, 1)?));
        let known: Vec<(u32, KnownDocument)> =
            select(self.connection, "SELECT number, description FROM documents", [], read)?;
        let mut by_file = HashMap::<Option<u32>, (Vec<u32>, Vec<&KnownDocument>)>::default();
        for (number, document) in &known {
            let (numbers, documents) = by_file.entry(document.file).or_default();
            numbers.push(*number);
            documents.push(document);
        }

        let index = self.collection.index();
        let mut texts = index.documents().reader();
        if let Some((numbers, documents)) = &by_file.remove(&None) {
            let messages = self.descriptions.messages(index)?;
            let found = pair(documents, messages, Certainty::SameFile, &mut texts)?;
            for (&number, candidate) in numbers.iter().zip(found) {
                if let Some(candidate) = candidate {
                    matches.set_row(number, candidate.row);
                }
            }
        }
        if by_file.is_empty() {
            return Ok(matches);
        }

        let indexed = self.descriptions.files(index)?;
        let mut has_changed = false;
        for (file, position, certainty) in self.find_files(indexed, &mut matches, access)? {
            let Some((numbers, documents)) = by_file.get(&Some(file)) else { continue };
            let indexed_file = &indexed.files[position];
            let found = pair(documents, &indexed_file.documents, certainty, &mut texts)?;
            for ((&number, document), candidate) in numbers.iter().zip(documents).zip(found) {
                let Some(candidate) = candidate else { continue };
                matches.set_row(number, candidate.row);
                let is_outdated =
                    document.clues != candidate.clues || certainty != Certainty::SameFile;
                if is_outdated && indexed_file.is_current && access == Access::Write {
                    let file = self.file_number(indexed, position, &mut matches)?;
                    let updated = KnownDocument::new(candidate, Some(file), &mut texts)?;
                    self.replace("documents", Some(number), &updated)?;
                    has_changed = true;
                }
            }
        }
        if has_changed {
            Matches::mark_all_stale(self.connection)?;
        }
        Ok(matches)
    }

    /// The number of each known file that the index has, with its position there.
    fn find_files(
        &self,
        indexed: &IndexedFiles,
        matches: &mut Matches,
        access: Access,
    ) -> Result<Vec<(u32, usize, Certainty)>> {
        let query = "SELECT description FROM files ORDER BY number";
        let known: Vec<FileDescription> = select(self.connection, query, [], |row| decode(row, 0))?;
        let sources = self.collection.index().locations().named_paths()?.into_iter().collect();
        let mut found = Vec::new();
        let mut has_changed = false;
        for ((number, description), paired) in (1..).zip(&known).zip(indexed.pair(&known)) {
            let updated = match paired {
                None => description.missed(&sources),
                Some((position, reason)) => {
                    found.push((number, position, reason.certainty()));
                    if reason.certainty() != Certainty::SameFile {
                        continue;
                    }
                    matches.files.insert(position, number);
                    description.updated(&indexed.files[position], reason)
                }
            };
            if updated != *description && access == Access::Write {
                self.replace("files", Some(number), &updated)?;
                has_changed = true;
            }
        }
        if has_changed {
            Matches::mark_all_stale(self.connection)?;
        }
        Ok(found)
    }

    /// Gives a number to each of some rows that has none. They are in rising order.
    pub fn register(&self, rows: &[Row], matches: &mut Matches) -> Result<()> {
        let mut is_new = vec![false; self.collection.index().documents().row_count()];
        for row in rows {
            *is_new.get_mut(row.index()).context("no such document")? = true;
        }
        for row in matches.rows.iter().flatten() {
            *is_new.get_mut(*row as usize).context("it is damaged")? = false;
        }
        if !is_new.contains(&true) {
            return Ok(());
        }

        let messages = self.descriptions.messages(self.collection.index())?;
        let indexed = self.descriptions.files(self.collection.index())?;
        let mut texts = self.collection.index().documents().reader();
        let mut insert =
            self.connection.prepare("INSERT INTO documents (description) VALUES (?)")?;
        let files = indexed.files.iter().enumerate();
        let groups = files.map(|(position, file)| (Some(position), &file.documents));
        for (position, candidates) in groups.chain([(None, messages)]) {
            for candidate in candidates.iter().filter(|candidate| is_new[candidate.row.index()]) {
                let file = match position {
                    Some(position) => Some(self.file_number(indexed, position, matches)?),
                    None => None,
                };
                let document = KnownDocument::new(candidate, file, &mut texts)?;
                matches.set_row(insert.insert([encode(&document)?])?.try_into()?, candidate.row);
            }
        }
        Matches::mark_all_stale(self.connection)
    }

    /// The number of a file of the index, which is given one if need be.
    fn file_number(
        &self,
        indexed: &IndexedFiles,
        position: usize,
        matches: &mut Matches,
    ) -> Result<u32> {
        if let Some(&number) = matches.files.get(&position) {
            return Ok(number);
        }
        let number = self.replace("files", None, &indexed.files[position].description)?;
        matches.files.insert(position, number);
        Ok(number)
    }

    /// Writes a description under its number, or else under the next one, which it returns.
    fn replace(
        &self,
        table: &str,
        number: Option<u32>,
        description: &impl Serialize,
    ) -> Result<u32> {
        let mut statement =
            self.connection.prepare(&format!("REPLACE INTO {table} VALUES (?, ?)"))?;
        Ok(statement.insert(params![number, encode(description)?])?.try_into()?)
    }
}

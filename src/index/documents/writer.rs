//! Adding rows, and saying which of them are live.

use std::io;

use rayon::slice::ParallelSliceMut;

use super::{Alias, AuthorId, ColumnWriters, MessageTraits, NO_AUTHOR, NO_GROUP, key_of};
use crate::analysis::{Fingerprint, Language};
use crate::document::Row;
use crate::index::storage::Draft;
use crate::index::store::{CopyId, StoredDate};

/// What a row holds for good.
pub struct NewDocument<'a> {
    pub id: &'a str,
    pub copy: CopyId,
    pub date: StoredDate,
    pub author: Option<AuthorId>,
    pub language: Language,
    pub traits: MessageTraits,
    pub fingerprint: Fingerprint,
}

/// The two rows by which a thread is known.
#[derive(Clone, Copy)]
pub struct ThreadRows {
    /// Its lowest row.
    pub first: Row,
    /// Its earliest message.
    pub root: Row,
}

pub struct DocumentsWriter {
    columns: ColumnWriters,
}

impl DocumentsWriter {
    pub(in crate::index) fn new(draft: &Draft) -> io::Result<Self> {
        Ok(Self { columns: ColumnWriters::new(draft)? })
    }

    /// How many rows there are so far, those of the base too.
    pub fn row_count(&self) -> usize {
        self.columns.keys.count()
    }

    /// Adds an author that the index does not have yet.
    pub fn add_author(&mut self, name: &str) -> io::Result<AuthorId> {
        let author = AuthorId(self.columns.author_names.count() as u32);
        self.columns.author_names.push(name.as_bytes())?;
        Ok(author)
    }

    pub fn add(&mut self, document: NewDocument) -> io::Result<Row> {
        let row = Row(self.row_count() as u32);
        let columns = &mut self.columns;
        columns.ids.push(document.id.as_bytes())?;
        columns.keys.push(key_of(document.id))?;
        columns.copies.push(document.copy)?;
        columns.dates.push(document.date)?;
        columns.authors.push(document.author.unwrap_or(NO_AUTHOR))?;
        columns.languages.push(document.language)?;
        if let Some(traits) = &mut columns.traits {
            traits.push(document.traits)?;
        }
        if let Some(fingerprints) = &mut columns.fingerprints {
            fingerprints.push(document.fingerprint)?;
        }
        Ok(row)
    }

    /// Takes the rows that programs wrote. It is called once, after the last row has been added.
    pub fn write_robots(&mut self, rows: &[Row]) -> io::Result<()> {
        if rows.is_empty() {
            return Ok(());
        }
        let mut flags = vec![0; self.row_count()];
        for row in rows {
            flags[row.index()] = 1;
        }
        match &mut self.columns.robots {
            Some(robots) => robots.extend(&flags),
            None => Ok(()),
        }
    }

    /// The author of each of some rows.
    pub fn authors_of(&mut self, rows: &[Row]) -> io::Result<Vec<Option<AuthorId>>> {
        let authors = self.columns.authors.map()?;
        let author_of = |row: &Row| Some(authors[row.index()]).filter(|&own| own != NO_AUTHOR);
        Ok(rows.iter().map(author_of).collect())
    }

    /// The names of all authors, in the order of their numbers.
    pub fn author_names(&mut self) -> anyhow::Result<Vec<String>> {
        Ok(self.columns.author_names.map()?.texts()?.into_iter().map(str::to_owned).collect())
    }

    /// Takes, by author, the number of the main spelling of the same person.
    pub fn write_people(&mut self, main_spellings: &[Option<usize>]) -> io::Result<()> {
        let Some(column) = &mut self.columns.people else { return Ok(()) };
        for main in main_spellings {
            column.push(main.map_or(NO_AUTHOR, |main| AuthorId(main as u32)))?;
        }
        Ok(())
    }

    /// Takes, by row, the author of the document that it answers.
    pub fn write_answered(&mut self, authors: &[Option<AuthorId>]) -> io::Result<()> {
        let Some(column) = &mut self.columns.answered else { return Ok(()) };
        for author in authors {
            column.push(author.unwrap_or(NO_AUTHOR))?;
        }
        Ok(())
    }

    /// Takes the new rows that name recipients. It is called once, after the last has been added.
    pub fn write_addressed(&mut self, rows: &[Row]) -> io::Result<()> {
        let row_count = self.row_count();
        let Some(column) = &mut self.columns.addressed else { return Ok(()) };
        let first_new = column.count();
        let mut flags = vec![0; row_count - first_new];
        for row in rows {
            flags[row.index() - first_new] = 1;
        }
        column.extend(&flags)
    }

    /// Takes each repeat with the first of its group. It is called once, after the last row has been
    /// added.
    pub fn write_repeats(&mut self, repeats: &[(Row, Row)]) -> io::Result<()> {
        if repeats.is_empty() {
            return Ok(());
        }
        let mut groups = vec![NO_GROUP; self.row_count()];
        for &(repeat, first) in repeats {
            groups[repeat.index()] = first;
            groups[first.index()] = first;
        }
        match &mut self.columns.repeat_groups {
            Some(column) => column.extend(&groups),
            None => Ok(()),
        }
    }

    /// Whether any row has a date.
    pub fn has_dates(&mut self) -> io::Result<bool> {
        Ok(self.columns.dates.map()?.iter().any(|date| date.get().is_some()))
    }

    /// Takes the thread of every row in turn, or `None` for a row that is deleted. It is called
    /// once, after the last row has been added.
    pub fn write_threads(
        &mut self,
        threads: impl Iterator<Item = Option<ThreadRows>>,
    ) -> io::Result<()> {
        let columns = &mut self.columns;
        let keys = columns.keys.map()?;
        let mut by_key = Vec::with_capacity(keys.len());
        for (row, thread) in (0..).map(Row).zip(threads) {
            if thread.is_some() {
                columns.live.push(row)?;
                by_key.push((keys[row.index()], row));
            }
            let thread = thread.unwrap_or(ThreadRows { first: row, root: row });
            columns.threads.push(thread.first)?;
            columns.thread_roots.push(thread.root)?;
        }
        by_key.par_sort_unstable();
        for (_, row) in by_key {
            columns.key_order.push(row)?;
        }
        Ok(())
    }

    /// Takes the sorted hashes of the names that records give to more than one thread.
    pub fn write_shared_thread_names(&mut self, names: &[u64]) -> io::Result<()> {
        match &mut self.columns.shared_thread_names {
            Some(column) => column.extend(names),
            None => Ok(()),
        }
    }

    /// Takes the key of each other name that a row answers to.
    pub fn write_aliases(&mut self, keys: impl Iterator<Item = (u64, Row)>) -> io::Result<()> {
        let mut aliases: Vec<Alias> =
            keys.map(|(key, row)| Alias { key, row: row.0.into() }).collect();
        aliases.par_sort_unstable();
        aliases.dedup();
        match &mut self.columns.aliases {
            Some(column) => column.extend(&aliases),
            None => Ok(()),
        }
    }

    pub(in crate::index) fn finish(self, draft: &mut Draft) -> io::Result<()> {
        self.columns.finish(draft)
    }
}

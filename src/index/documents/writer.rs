//! Adding rows, and revising what is said of the earlier ones.
//!
//! Each `write_` method is called once, after the last row has been added. Where it takes `base`, the
//! documents of the commit that is added to, a row that it is not told of keeps the value that it has
//! there.

use std::io;

use bytemuck::Pod;
use foldhash::HashSet;
use rayon::slice::ParallelSliceMut;

use super::{
    Alias, AuthorId, ColumnWriters, Documents, MessageTraits, NO_AUTHOR, NO_GROUP, key_of,
};
use crate::analysis::{Fingerprint, Language};
use crate::document::Row;
use crate::index::order::write_merged;
use crate::index::storage::{Column, Draft};
use crate::index::store::{CopyId, Store, StoredDate};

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

    /// Takes the rows that programs wrote.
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

    /// Takes, by author, the number of the main spelling of the same person.
    pub fn write_people(&mut self, main_spellings: &[Option<usize>]) -> io::Result<()> {
        let Some(column) = &mut self.columns.people else { return Ok(()) };
        for main in main_spellings {
            column.push(main.map_or(NO_AUTHOR, |main| AuthorId(main as u32)))?;
        }
        Ok(())
    }

    /// Takes some rows, each with the author of the document that it answers.
    pub fn write_answered(
        &mut self,
        base: Option<&Documents>,
        revised: &[(Row, Option<AuthorId>)],
    ) -> io::Result<()> {
        let mut authors = to_vec(base.and_then(|base| base.columns.answered.as_ref()));
        authors.resize(self.row_count(), NO_AUTHOR);
        for &(row, author) in revised {
            authors[row.index()] = author.unwrap_or(NO_AUTHOR);
        }
        match &mut self.columns.answered {
            Some(column) => column.extend(&authors),
            None => Ok(()),
        }
    }

    /// Takes the new rows that name recipients.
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

    /// Takes some rows that make whole groups, each with the earlier one that it repeats.
    pub fn write_repeats(
        &mut self,
        base: Option<&Documents>,
        revised: &[(Row, Option<Row>)],
    ) -> io::Result<()> {
        let mut groups = to_vec(base.and_then(|base| base.columns.repeat_groups.as_ref()));
        groups.resize(self.row_count(), NO_GROUP);
        for &(row, first) in revised {
            groups[row.index()] = first.unwrap_or(NO_GROUP);
        }
        for first in revised.iter().filter_map(|&(_, first)| first) {
            groups[first.index()] = first;
        }
        match &mut self.columns.repeat_groups {
            Some(column) if groups.iter().any(|&first| first != NO_GROUP) => column.extend(&groups),
            _ => Ok(()),
        }
    }

    /// Takes the rows of the base that are deleted now.
    pub fn write_live(&mut self, base: Option<&Documents>, removed: &[Row]) -> io::Result<()> {
        let first_new = base.map_or(0, Documents::row_count);
        let new_rows = (first_new as u32..self.row_count() as u32).map(Row);
        let mut live = to_vec(base.map(|base| &base.columns.live));
        let mut by_key = to_vec(base.map(|base| &base.columns.key_order));
        if !removed.is_empty() {
            let removed: HashSet<Row> = removed.iter().copied().collect();
            live.retain(|row| !removed.contains(row));
            by_key.retain(|row| !removed.contains(row));
        }
        live.extend(new_rows.clone());
        self.columns.live.extend(&live)?;
        let keys = self.columns.keys.map()?;
        write_merged(&by_key, new_rows, |row| keys[row.index()], &mut self.columns.key_order)
    }

    /// Takes some rows, among them all the new ones, each with its thread.
    pub fn write_threads(
        &mut self,
        base: Option<&Documents>,
        revised: impl Iterator<Item = (Row, ThreadRows)>,
    ) -> io::Result<()> {
        let mut firsts = to_vec(base.map(|base| &base.columns.threads));
        let mut roots = to_vec(base.map(|base| &base.columns.thread_roots));
        firsts.resize(self.row_count(), Row(0));
        roots.resize(self.row_count(), Row(0));
        for (row, thread) in revised {
            firsts[row.index()] = thread.first;
            roots[row.index()] = thread.root;
        }
        self.columns.threads.extend(&firsts)?;
        self.columns.thread_roots.extend(&roots)
    }

    /// Takes the sorted hashes of the names that records give to more than one thread.
    pub fn write_shared_thread_names(&mut self, names: &[u64]) -> io::Result<()> {
        match &mut self.columns.shared_thread_names {
            Some(column) => column.extend(names),
            None => Ok(()),
        }
    }

    /// Takes the key of each other name that a new or `revised` row answers to. Those rows are sorted.
    pub fn write_aliases(
        &mut self,
        base: Option<&Documents>,
        revised: &[Row],
        keys: impl Iterator<Item = (u64, Row)>,
    ) -> io::Result<()> {
        let mut aliases = to_vec(base.and_then(|base| base.columns.aliases.as_ref()));
        aliases.retain(|alias| revised.binary_search(&Row(alias.row as u32)).is_err());
        aliases.extend(keys.map(|(key, row)| Alias { key, row: row.0.into() }));
        aliases.par_sort_unstable();
        aliases.dedup();
        match &mut self.columns.aliases {
            Some(column) => column.extend(&aliases),
            None => Ok(()),
        }
    }

    /// All that has been written so far.
    pub(in crate::index) fn reader(&mut self, store: Store) -> io::Result<Documents> {
        let columns = self.columns.map()?;
        let has_threads = (0..).map(Row).zip(&*columns.threads).any(|(row, &first)| row != first);
        Ok(Documents { columns, store, has_threads })
    }

    pub(in crate::index) fn finish(self, draft: &mut Draft) -> io::Result<()> {
        self.columns.finish(draft)
    }
}

/// The values of a column, or none if there is no such column.
fn to_vec<T: Pod>(column: Option<&Column<T>>) -> Vec<T> {
    column.map(|column| column.to_vec()).unwrap_or_default()
}

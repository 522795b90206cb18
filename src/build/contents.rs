//! The documents that a commit works out, which the stages after threading all start from. A full
//! build has the whole collection here, and an update the new and the affected documents.
//!
//! The stages refer to a document by one of two positions. `document` is its position among all of
//! these. `new` is its position among those that need a row, which are listed thread by thread.

use std::ops::Range;

use foldhash::HashSet;
use rayon::prelude::*;

use super::affected::Affected;
use super::dedupe::MergedDocument;
use super::thread::{ThreadId, Threads, order_in_thread};
use crate::document::Row;
use crate::index::{Damaged, Facts, Index, Location, Store};

pub struct Contents<'a> {
    pub store: &'a Store,
    /// The commit that is being added to.
    pub base: Option<&'a Index>,
    pub documents: Vec<MergedDocument>,
    pub threads: Threads,
    /// The rows of the base that were merged and threaded again, in rising order.
    pub affected: Vec<Row>,
    /// Those of them that no document has kept.
    pub removed: Vec<Row>,
    /// By new document: its position in `documents`.
    new: Vec<u32>,
}

impl<'a> Contents<'a> {
    pub fn new(
        documents: Vec<MergedDocument>,
        locations: &[Location],
        store: &'a Store,
        base: Option<&'a Index>,
        affected: Affected,
    ) -> Result<Self, Damaged> {
        let threads = Threads::new(&documents, locations, &affected.settled_tables, store)?;
        let mut order: Vec<_> = documents
            .par_iter()
            .enumerate()
            .filter(|(_, document)| document.row().is_none())
            .map(|(position, document)| {
                let order = order_in_thread(store.facts(document.copy), document.key);
                (threads.of(position), order, position as u32)
            })
            .collect();
        order.par_sort_unstable();
        let new = order.into_iter().map(|(_, _, position)| position).collect();
        let kept: HashSet<Row> = documents.iter().filter_map(MergedDocument::row).collect();
        let removed = affected.rows.iter().copied().filter(|row| !kept.contains(row)).collect();
        Ok(Self { store, base, documents, threads, affected: affected.rows, removed, new })
    }

    /// How many documents the whole collection has now.
    pub fn collection_size(&self) -> usize {
        let before = self.base.map_or(0, |base| base.documents().live_count());
        before + self.new_count() - self.removed.len()
    }

    /// How many rows the commit has, deleted ones too.
    pub fn row_count(&self) -> usize {
        self.base.map_or(0, |base| base.documents().row_count()) + self.new_count()
    }

    /// How many documents need a row.
    pub fn new_count(&self) -> usize {
        self.new.len()
    }

    /// A new document's position among all the documents.
    pub fn position_of_new(&self, new: usize) -> usize {
        self.new[new] as usize
    }

    pub fn new_document(&self, new: usize) -> &MergedDocument {
        &self.documents[self.position_of_new(new)]
    }

    pub fn thread_of_new(&self, new: usize) -> ThreadId {
        self.threads.of(self.position_of_new(new))
    }

    pub fn facts(&self, document: &MergedDocument) -> &Facts {
        self.store.facts(document.copy)
    }

    /// By document: the row that it kept, or that `new_rows` gives it as a new document.
    pub fn rows(&self, new_rows: &[Row]) -> Vec<Row> {
        let kept = self.documents.iter().map(|document| document.row().unwrap_or(Row(0)));
        let mut rows: Vec<Row> = kept.collect();
        for (new, &row) in new_rows.iter().enumerate() {
            rows[self.position_of_new(new)] = row;
        }
        rows
    }

    /// The threads that have new documents, each with the range of those.
    pub fn new_threads(&self) -> Vec<(ThreadId, Range<usize>)> {
        let mut threads: Vec<(ThreadId, Range<usize>)> = Vec::new();
        for new in 0..self.new_count() {
            let thread = self.thread_of_new(new);
            match threads.last_mut() {
                Some((last, range)) if *last == thread => range.end = new + 1,
                _ => threads.push((thread, new..new + 1)),
            }
        }
        threads
    }
}

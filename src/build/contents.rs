//! The collection as it is now, which the stages after threading all work from.
//!
//! They refer to a document by one of two positions. `document` is its position among all the
//! documents. `new` is its position among those that need a row, which are listed thread by thread.

use std::ops::Range;

use rayon::prelude::*;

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
    /// By new document: its position in `documents`.
    new: Vec<u32>,
}

impl<'a> Contents<'a> {
    pub fn new(
        documents: Vec<MergedDocument>,
        locations: &[Location],
        store: &'a Store,
        base: Option<&'a Index>,
    ) -> Result<Self, Damaged> {
        let threads = Threads::new(&documents, locations, store)?;
        let mut order: Vec<_> = documents
            .par_iter()
            .enumerate()
            .filter(|(_, document)| document.row().is_none())
            .map(|(position, document)| {
                (threads.of(position), order_in_thread(document, store), position as u32)
            })
            .collect();
        order.par_sort_unstable();
        let new = order.into_iter().map(|(_, _, position)| position).collect();
        Ok(Self { store, base, documents, threads, new })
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

    /// A value for each document: `kept` gives it for a row of the base, and `added` for a new one.
    pub fn by_document<T: Clone + Default>(
        &self,
        kept: impl Fn(&Index, Row) -> T,
        added: impl Fn(usize) -> T,
    ) -> Vec<T> {
        let mut values = vec![T::default(); self.documents.len()];
        for (value, document) in values.iter_mut().zip(&self.documents) {
            if let (Some(base), Some(row)) = (self.base, document.row()) {
                *value = kept(base, row);
            }
        }
        for new in 0..self.new_count() {
            values[self.position_of_new(new)] = added(new);
        }
        values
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

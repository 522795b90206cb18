//! What every method is given.

use crate::document::Row;
use crate::vector::{Entry, TermId, Vectors};

/// The documents to cluster. Results refer to them by their position in `rows`.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    pub vectors: Vectors<'a>,
    /// The set, in rising order.
    pub rows: &'a [Row],
    /// By row: a hash of the document's id. Samples and ties depend on it, never on position.
    pub keys: &'a [u64],
    /// By row: the first row of the document's thread. A thread's rows are adjacent, except for
    /// those that an update added. `None` if no thread has two documents.
    pub threads: Option<&'a [Row]>,
    /// Terms to ignore.
    pub banned: &'a [TermId],
    /// Numeric features, a column each, by position. NaN is a missing value.
    pub features: &'a [Vec<f64>],
}

impl<'a> Input<'a> {
    /// The key of the document at a position.
    #[inline]
    pub fn key(&self, position: u32) -> u64 {
        self.keys[self.rows[position as usize].index()]
    }

    /// The vector of the document at a position, banned terms included.
    #[inline]
    pub fn entries(&self, position: u32) -> &'a [Entry] {
        self.vectors.row(self.rows[position as usize])
    }

    /// Whether the document at a position has a term that is not banned.
    #[inline]
    pub fn is_usable(&self, position: u32) -> bool {
        let entries = self.entries(position);
        // The first test settles most documents without reading their entries.
        entries.len() > self.banned.len()
            || entries.iter().any(|entry| !self.banned.contains(&entry.term()))
    }
}

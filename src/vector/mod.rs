//! Sparse term vectors as the index stores them, and the kernels that work on them.

use bytemuck::{Pod, Zeroable};

use crate::document::Row;

/// A term's number in the vocabulary. Commoner terms have lower numbers, except for terms that
/// an update added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct TermId(pub u32);

impl TermId {
    /// The id as an index into a column.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// One term of a vector: a 24-bit term id above an 8-bit count of quarter occurrences.
///
/// Counts rather than weights are stored, so that each set can be weighted by its own statistics.
/// Quarters let a word that a reply borrows from its thread count for less than its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Entry(u32);

impl Entry {
    /// Term ids from here on do not fit, and are left out of vectors.
    pub const TERM_LIMIT: u32 = 1 << 24;
    /// The stored count of a term that occurs once.
    pub const ONCE: u32 = 4;

    /// An entry with its count capped at what fits.
    #[inline]
    pub fn new(term: TermId, quarters: u32) -> Self {
        debug_assert!(term.0 < Self::TERM_LIMIT);
        Self(term.0 << 8 | quarters.min(255))
    }

    #[inline]
    pub fn term(self) -> TermId {
        TermId(self.0 >> 8)
    }

    #[inline]
    pub fn quarters(self) -> u8 {
        self.0 as u8
    }

    /// How often the term occurs.
    #[inline]
    pub fn count(self) -> f32 {
        f32::from(self.quarters()) / Self::ONCE as f32
    }
}

/// Every row's vector, its heaviest terms (by tf-idf in the whole collection) first.
#[derive(Clone, Copy, Debug)]
pub struct Vectors<'a> {
    /// Where each row starts in `entries`, and where the last one ends.
    pub starts: &'a [u32],
    pub entries: &'a [Entry],
    /// One more than the highest term id that an entry may hold.
    pub terms: usize,
}

impl<'a> Vectors<'a> {
    #[inline]
    pub fn row(&self, row: Row) -> &'a [Entry] {
        &self.entries[self.starts[row.index()] as usize..self.starts[row.index() + 1] as usize]
    }
}

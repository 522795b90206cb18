//! Sparse term vectors as the index stores them, and the kernels that work on them.

mod dense;
mod entry;
mod matrix;

use bytemuck::{Pod, Zeroable};
pub use dense::{DenseVectors, LANES};
pub use entry::Entry;
pub use matrix::{Cell, Matrix, length, normalise};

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

/// The index and value of the largest score; of equal ones, the first.
#[inline]
pub fn largest(scores: &[f32]) -> (usize, f32) {
    let mut best = (0, f32::NEG_INFINITY);
    for (index, &score) in scores.iter().enumerate() {
        if score > best.1 {
            best = (index, score);
        }
    }
    best
}

/// One divided by a length or a size. It stays finite for zero, so a zero vector scales to zero.
#[inline]
pub fn reciprocal(divisor: f32) -> f32 {
    1.0 / divisor.max(f32::MIN_POSITIVE)
}

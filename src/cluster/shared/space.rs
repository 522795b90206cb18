//! Weights documents by the statistics of the set that they are in, not of the collection.

use crate::cluster::{Input, Similarity};
use crate::progress::{Cancelled, Progress};
use crate::vector::{Cell, Entry, Matrix, TermId, normalise};

/// The terms of some documents, numbered compactly as columns, with their tf-idf weighting.
#[derive(Clone, Debug)]
pub struct TermSpace {
    /// By term: one more than its column, or zero. Untouched pages of zeros cost nothing.
    slots: Vec<u32>,
    /// By column: how many of the documents hold it.
    frequencies: Vec<u32>,
    /// By column: its inverse document frequency.
    idf: Vec<f32>,
    similarity: Similarity,
}

impl TermSpace {
    /// The space of the terms that are not banned and that at least `min_frequency` of the
    /// documents at `positions` hold. Columns are numbered in order of first appearance.
    pub fn new(
        input: &Input,
        positions: &[u32],
        min_frequency: u32,
        similarity: Similarity,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        // A slot first counts the documents that hold its term, and then becomes its column.
        let mut slots = vec![0; input.vectors.terms];
        let mut seen = Vec::new();
        for &position in positions {
            progress.check()?;
            let entries = input.entries(position);
            let mut count = seen.len();
            seen.resize(count + entries.len(), TermId(0));
            // Whether a term is new cannot be predicted, so each is written and only new ones kept.
            for term in entries.iter().map(|entry| entry.term()) {
                seen[count] = term;
                count += usize::from(slots[term.index()] == 0);
                slots[term.index()] += 1;
            }
            seen.truncate(count);
        }
        let mut frequencies = Vec::new();
        for term in seen {
            let frequency = std::mem::take(&mut slots[term.index()]);
            if frequency >= min_frequency && !input.banned.contains(&term) {
                frequencies.push(frequency);
                slots[term.index()] = frequencies.len() as u32;
            }
        }
        // Above zero even for a term that every document holds, so that no row vanishes.
        let documents = positions.len() as f32 + 1.0;
        let idf =
            frequencies.iter().map(|&frequency| (documents / frequency as f32).ln()).collect();
        Ok(Self { slots, frequencies, idf, similarity })
    }

    pub fn columns(&self) -> usize {
        self.frequencies.len()
    }

    /// By column: how many of the documents hold it.
    pub fn frequencies(&self) -> &[u32] {
        &self.frequencies
    }

    /// One more than a term's column, or zero if it is outside the space.
    #[inline]
    pub fn slot(&self, term: TermId) -> u32 {
        self.slots[term.index()]
    }

    /// By term: its slot.
    #[inline]
    pub fn slots(&self) -> &[u32] {
        &self.slots
    }

    /// Replaces `row` by a document's weights, of length one under the cosine. Terms from outside
    /// the space are left out, so the row may be empty.
    pub fn weigh(&self, entries: &[Entry], row: &mut Vec<Cell>) {
        row.clear();
        row.extend(entries.iter().filter_map(|entry| {
            let column = self.slot(entry.term()).checked_sub(1)?;
            Some(Cell { column, weight: entry.damped() * self.idf[column as usize] })
        }));
        if self.similarity == Similarity::Cosine {
            normalise(row);
        }
    }

    /// The weighted documents at `positions`, a row each, in that order.
    pub fn matrix(
        &self,
        input: &Input,
        positions: &[u32],
        progress: &Progress,
    ) -> Result<Matrix, Cancelled> {
        let mut matrix = Matrix::new(self.columns());
        let mut row = Vec::new();
        for &position in positions {
            progress.check()?;
            self.weigh(input.entries(position), &mut row);
            matrix.push(row.iter().copied());
        }
        Ok(matrix)
    }
}

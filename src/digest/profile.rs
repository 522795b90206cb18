//! How typical a document is of a cluster.

use foldhash::HashMap;

use super::tuning::LENGTH_PRIOR;
use super::weights::WeightedTerm;
use crate::document::Row;
use crate::index::Index;
use crate::vector::{TermId, reciprocal};

/// The terms that many of a cluster's documents have and few others do.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    weights: HashMap<TermId, f32>,
}

impl Profile {
    pub fn new(terms: &[WeightedTerm]) -> Self {
        let weight = |term: &WeightedTerm| term.weight.max(0.0);
        let squares: f32 = terms.iter().map(|term| weight(term).powi(2)).sum();
        let scale = reciprocal(squares.sqrt());
        Self { weights: terms.iter().map(|term| (term.term, weight(term) * scale)).collect() }
    }

    /// A cosine, from 0 to 1. A document gains nothing by a rare word, however much it repeats it.
    pub fn typicality(&self, index: &Index, row: Row) -> f32 {
        let mut product = 0.0;
        let mut squares = LENGTH_PRIOR;
        for entry in index.similarity().vector(row) {
            let count = entry.damped();
            squares += count * count;
            if let Some(weight) = self.weights.get(&entry.term()) {
                product += weight * count;
            }
        }
        product / squares.sqrt()
    }
}

//! How typical a document is of a cluster.

use foldhash::HashMap;

use super::tuning::{LENGTH_PRIOR, PROFILE_POWER};
use super::weights::WeightedTerm;
use crate::document::Row;
use crate::index::Index;
use crate::vector::TermId;

/// The terms that many of a cluster's documents have and few others do.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    weights: HashMap<TermId, f32>,
}

impl Profile {
    pub fn new(terms: &[WeightedTerm]) -> Self {
        let weight = |term: &WeightedTerm| (term.term, term.weight.max(0.0).powf(PROFILE_POWER));
        let mut weights: Vec<(TermId, f32)> = terms.iter().map(weight).collect();
        let squares: f32 = weights.iter().map(|(_, weight)| weight * weight).sum();
        for (_, weight) in &mut weights {
            *weight /= squares.sqrt().max(f32::MIN_POSITIVE);
        }
        Self { weights: weights.into_iter().collect() }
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

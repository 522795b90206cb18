//! A few hashes that stand for a large set, and tell how much of it another set shares.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// The lowest hashes of a set (Broder's bottom-k sketch). The user's store holds this form.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sketch {
    /// In rising order.
    hashes: Vec<u64>,
    /// Whether the set has more, all of them higher.
    is_partial: bool,
}

/// How two sets overlap, among the hashes that both sketches cover.
#[derive(Clone, Copy, Debug)]
pub struct Overlap {
    shared: usize,
    smaller: usize,
    larger: usize,
}

impl Sketch {
    pub(crate) fn of(size: usize, hashes: impl IntoIterator<Item = u64>) -> Self {
        let mut lowest = BTreeSet::new();
        let mut dropped = None;
        for hash in hashes {
            if dropped.is_some_and(|dropped| hash >= dropped) {
                continue;
            }
            lowest.insert(hash);
            if lowest.len() > size {
                dropped = lowest.pop_last();
            }
        }
        Self { hashes: lowest.into_iter().collect(), is_partial: dropped.is_some() }
    }

    pub(crate) fn hashes(&self) -> &[u64] {
        &self.hashes
    }

    pub(crate) fn overlap(&self, other: &Self) -> Overlap {
        let limit = self.limit().min(other.limit());
        let own = self.hashes_up_to(limit);
        let others = other.hashes_up_to(limit);
        Overlap {
            shared: own.iter().filter(|hash| others.binary_search(hash).is_ok()).count(),
            smaller: own.len().min(others.len()),
            larger: own.len().max(others.len()),
        }
    }

    /// The sketch has every hash of the set up to this one.
    fn limit(&self) -> u64 {
        match self.hashes.last() {
            Some(&highest) if self.is_partial => highest,
            _ => u64::MAX,
        }
    }

    fn hashes_up_to(&self, limit: u64) -> &[u64] {
        &self.hashes[..self.hashes.partition_point(|&hash| hash <= limit)]
    }
}

impl Overlap {
    /// How much of the smaller set is in the other, from 0 to 1.
    pub fn of_smaller(self) -> f32 {
        self.shared as f32 / self.smaller.max(1) as f32
    }

    /// How much of the larger set is in the other, from 0 to 1.
    pub fn of_larger(self) -> f32 {
        self.shared as f32 / self.larger.max(1) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sketch(numbers: std::ops::Range<u64>) -> Sketch {
        Sketch::of(256, numbers.map(|number| xxhash_rust::xxh3::xxh3_64(&number.to_le_bytes())))
    }

    #[test]
    fn overlaps_are_exact_for_small_sets_and_close_for_large_ones() {
        let small = sketch(0..10).overlap(&sketch(5..25));
        assert_eq!((small.of_smaller(), small.of_larger()), (0.5, 0.25));
        let large = sketch(0..10_000).overlap(&sketch(0..40_000));
        assert_eq!(large.of_smaller(), 1.0);
        assert!((0.15..0.35).contains(&large.of_larger()));
        assert_eq!(sketch(0..5000).overlap(&sketch(5000..9000)).of_smaller(), 0.0);
    }
}

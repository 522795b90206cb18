//! Merges clusters bottom-up, each time the two that compete most for the same rows.

use super::mixture::Mixture;
use super::overlap::{Covariance, Overlap};
use super::tuning::{HEAVY_SHARE, MERGE_SIZE_POWER, TINY_SHARE, VARIED_TERMS};

/// The mixture with its clusters merged until k are left.
pub fn merge<'a>(mixture: &Mixture<'a>, overlap: &Overlap, k: usize) -> Mixture<'a> {
    let mut merger = Merger::new(mixture, overlap, k);
    // By cluster: the one that it has become a part of.
    let mut targets = merger.remaining.clone();
    while merger.remaining.len() > k {
        let Some(MergeCost { absorbed, kept, .. }) = merger.cheapest() else { break };
        merger.merge(absorbed, kept);
        for target in &mut targets {
            if *target == absorbed {
                *target = kept;
            }
        }
    }
    for target in &mut targets {
        *target = merger.remaining.partition_point(|cluster| cluster < target);
    }
    mixture.regrouped(&targets, k)
}

/// A merge that could be made. The lowest is the best.
#[derive(PartialEq, PartialOrd)]
struct MergeCost {
    both_deserve_a_pane: bool,
    distance: f64,
    absorbed: usize,
    kept: usize,
}

/// A mixture's clusters, part of the way through merging.
struct Merger {
    covariance: Covariance,
    masses: Vec<f32>,
    sizes: Vec<f32>,
    /// The clusters that no other has absorbed, in rising order.
    remaining: Vec<usize>,
    /// A smaller cluster than this is merged first, unless it is spared.
    min_size: f32,
    is_spared: Vec<bool>,
}

impl Merger {
    fn new(mixture: &Mixture, overlap: &Overlap, k: usize) -> Self {
        let sizes = mixture.sizes();
        let masses = mixture.masses.as_flattened().to_vec();
        let min_size = TINY_SHARE * sizes.iter().sum::<f32>() / k as f32;
        let min_mass = HEAVY_SHARE * masses.iter().sum::<f32>() / k as f32;
        let mut is_spared = Vec::new();
        for (cluster, &size) in sizes.iter().enumerate() {
            let is_tiny_but_heavy = size < min_size && masses[cluster] >= min_mass;
            is_spared.push(is_tiny_but_heavy && has_varied_terms(mixture, cluster));
        }
        let remaining = (0..mixture.k()).collect();
        Self {
            covariance: overlap.covariance(&masses),
            masses,
            sizes,
            remaining,
            min_size,
            is_spared,
        }
    }

    fn deserves_a_pane(&self, cluster: usize) -> bool {
        self.sizes[cluster] >= self.min_size || self.is_spared[cluster]
    }

    fn distance(&self, a: usize, b: usize) -> f64 {
        let mass = |cluster: usize| f64::from(self.masses[cluster].max(1.0));
        let harmonic_mass = mass(a) * mass(b) / (mass(a) + mass(b));
        (1.0 - self.covariance.correlation(a, b)) * harmonic_mass.powf(MERGE_SIZE_POWER)
    }

    fn cheapest(&self) -> Option<MergeCost> {
        let mut cheapest: Option<MergeCost> = None;
        for (index, &a) in self.remaining.iter().enumerate() {
            for &b in &self.remaining[..index] {
                let cost = MergeCost {
                    both_deserve_a_pane: self.deserves_a_pane(a) && self.deserves_a_pane(b),
                    distance: self.distance(a, b),
                    absorbed: a,
                    kept: b,
                };
                if cheapest.as_ref().is_none_or(|cheapest| cost < *cheapest) {
                    cheapest = Some(cost);
                }
            }
        }
        cheapest
    }

    fn merge(&mut self, absorbed: usize, kept: usize) {
        self.covariance.merge(absorbed, kept);
        self.masses[kept] += self.masses[absorbed];
        self.sizes[kept] += self.sizes[absorbed];
        self.remaining.retain(|&cluster| cluster != absorbed);
    }
}

/// Whether a cluster's weight is spread over clearly more terms than any one row has.
fn has_varied_terms(mixture: &Mixture, cluster: usize) -> bool {
    let longest_row = mixture.sample.matrix.iter().map(<[_]>::len).max().unwrap_or(0);
    let mut squares = 0.0;
    for column in 0..mixture.counts.columns() {
        squares += mixture.counts.line(column)[cluster].powi(2);
    }
    let effective_terms = mixture.masses.as_flattened()[cluster].powi(2) / squares;
    effective_terms >= VARIED_TERMS * longest_row as f32
}

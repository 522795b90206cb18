//! Merges clusters bottom-up, each time the two whose union loses the least information.

use fearless_simd::{Level, dispatch, f32x8, prelude::*};

use super::mixture::{Lanes, Mixture, gain, inverse};
use super::tuning::{HEAVY_SHARE, TINY_SHARE, VARIED_TERMS};
use crate::progress::{Cancelled, Progress};
use crate::vector::{DenseVectors, LANES};

/// The mixture with its clusters merged until k are left.
pub fn merge<'a>(
    mixture: &Mixture<'a>,
    k: usize,
    progress: &Progress,
) -> Result<Mixture<'a>, Cancelled> {
    let mut merger = Merger::new(mixture, k, progress)?;
    // By cluster: the one that it has become a part of.
    let mut targets = merger.remaining.clone();
    while merger.remaining.len() > k {
        progress.check()?;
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
    Ok(mixture.regrouped(&targets, k))
}

/// A merge that could be made. The lowest is the best.
#[derive(PartialEq, PartialOrd)]
struct MergeCost {
    both_deserve_a_pane: bool,
    loss: f64,
    absorbed: usize,
    kept: usize,
}

/// A mixture's clusters, part of the way through merging.
struct Merger<'a> {
    inverse_priors: &'a [f32],
    counts: DenseVectors,
    masses: Vec<Lanes>,
    sizes: Vec<f32>,
    /// The clusters that no other has absorbed, in rising order.
    remaining: Vec<usize>,
    /// By cluster, and by each cluster up to itself: how well their union predicts its own counts.
    fits: Vec<Vec<f64>>,
    /// A smaller cluster than this is merged first, unless it is spared.
    min_size: f32,
    is_spared: Vec<bool>,
}

impl<'a> Merger<'a> {
    fn new(mixture: &Mixture<'a>, k: usize, progress: &Progress) -> Result<Self, Cancelled> {
        let sizes = mixture.sizes();
        let masses = mixture.masses.as_flattened();
        let min_size = TINY_SHARE * sizes.iter().sum::<f32>() / k as f32;
        let min_mass = HEAVY_SHARE * masses.iter().sum::<f32>() / k as f32;
        let mut is_spared = Vec::new();
        for (cluster, &size) in sizes.iter().enumerate() {
            let is_tiny_but_heavy = size < min_size && masses[cluster] >= min_mass;
            is_spared.push(is_tiny_but_heavy && has_varied_terms(mixture, cluster));
        }
        let mut merger = Self {
            inverse_priors: &mixture.sample.inverse_priors,
            counts: mixture.counts.clone(),
            masses: mixture.masses.clone(),
            sizes,
            remaining: (0..mixture.k()).collect(),
            fits: Vec::new(),
            min_size,
            is_spared,
        };
        for cluster in 0..mixture.k() {
            progress.check()?;
            merger.fits.push(merger.fits_of_unions(cluster, cluster / LANES + 1));
        }
        Ok(merger)
    }

    fn deserves_a_pane(&self, cluster: usize) -> bool {
        self.sizes[cluster] >= self.min_size || self.is_spared[cluster]
    }

    fn cheapest(&self) -> Option<MergeCost> {
        let mut cheapest: Option<MergeCost> = None;
        for (index, &a) in self.remaining.iter().enumerate() {
            for &b in &self.remaining[..index] {
                let cost = MergeCost {
                    both_deserve_a_pane: self.deserves_a_pane(a) && self.deserves_a_pane(b),
                    // A cluster's union with itself has its distribution, and twice its fit.
                    loss: (self.fits[a][a] + self.fits[b][b]) / 2.0 - self.fits[a][b],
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
        for column in 0..self.counts.columns() {
            let line = self.counts.line_mut(column);
            line[kept] += line[absorbed];
        }
        let masses = self.masses.as_flattened_mut();
        masses[kept] += masses[absorbed];
        self.sizes[kept] += self.sizes[absorbed];
        self.remaining.retain(|&cluster| cluster != absorbed);

        let fits = self.fits_of_unions(kept, self.masses.len());
        for &other in &self.remaining {
            self.fits[other.max(kept)][other.min(kept)] = fits[other];
        }
    }

    /// For each cluster of the first `blocks` blocks: how well its union with `cluster` predicts
    /// the union's counts.
    fn fits_of_unions(&self, cluster: usize, blocks: usize) -> Vec<f64> {
        let own_mass = self.masses.as_flattened()[cluster];
        let mut fits = Vec::new();
        dispatch!(Level::new(), simd => for block in 0..blocks {
            let scale = inverse(f32x8::from_slice(simd, &self.masses[block]) + own_mass);
            let mut sums = f32x8::splat(simd, 0.0);
            for (column, &inverse_prior) in self.inverse_priors.iter().enumerate() {
                let own = self.counts.block(column, cluster / LANES)[cluster % LANES];
                let union = f32x8::from_slice(simd, self.counts.block(column, block)) + own;
                sums += gain(union * scale, inverse_prior) * union;
            }
            fits.extend(sums.to_array().map(f64::from));
        });
        fits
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

//! Clusters as distributions over terms, refined one row at a time.
//!
//! A row is always scored against the clusters with its own share taken out. Otherwise its own
//! rare words would hold it wherever it began.

use fearless_simd::{Level, dispatch, f32x8, i32x8, prelude::*};

use super::evidence::Evidence;
use crate::cluster::shared::sample::Random;
use crate::progress::{Cancelled, Progress};
use crate::vector::{LANES, Table};

/// A change in a row's shares below this is not worth a pass over its terms.
const NEGLIGIBLE: f32 = 0.02;
/// The step in the bits of an `f32` that doubles it.
const OCTAVE: f32 = (1 << 23) as f32;

/// A value for each of `LANES` clusters.
pub type Block = [f32; LANES];

/// k clusters, among which each row of the evidence is shared.
pub struct Mixture<'a> {
    pub evidence: &'a Evidence,
    /// By column and cluster: the summed weights.
    pub counts: Table,
    /// By cluster: the sum of its counts.
    pub masses: Vec<Block>,
    /// By row and cluster. All zero for a row that no pass has reached.
    shares: Vec<Block>,
    /// A running mean of how far a row's best score lies above its mean score, for a unit of mass.
    contrast: f32,
}

impl<'a> Mixture<'a> {
    fn empty(evidence: &'a Evidence, k: usize) -> Self {
        let (matrix, blocks) = (&evidence.matrix, k.div_ceil(LANES));
        Self {
            evidence,
            counts: Table::new(matrix.columns(), k),
            masses: vec![[0.0; LANES]; blocks],
            shares: vec![[0.0; LANES]; blocks * matrix.rows()],
            contrast: 0.0,
        }
    }

    /// Deals the first `rows` rows out evenly and at random.
    pub fn dealt(evidence: &'a Evidence, k: usize, rows: usize, random: &mut Random) -> Self {
        let (mut mixture, mut labels) = (Self::empty(evidence, k), Vec::new());
        for row in 0..rows {
            labels.push(row % k);
            labels.swap(row, random.below(row + 1));
        }
        for (row, label) in labels.into_iter().enumerate() {
            mixture.counts.add(label, evidence.matrix.row(row), 1.0);
            mixture.masses.as_flattened_mut()[label] += evidence.masses[row];
            mixture.shares[row * mixture.masses.len()..].as_flattened_mut()[label] = 1.0;
        }
        mixture
    }

    pub fn k(&self) -> usize {
        self.counts.k()
    }

    /// By cluster: how many rows it holds.
    pub fn sizes(&self) -> Vec<f32> {
        let mut sizes = vec![0.0; self.k()];
        for shares in self.shares.chunks(self.masses.len()) {
            sizes.iter_mut().zip(shares.as_flattened()).for_each(|(size, share)| *size += share);
        }
        sizes
    }

    /// The mixture of k clusters in which each of these has become `targets[cluster]`.
    pub fn regrouped(&self, targets: &[usize], k: usize) -> Self {
        let fold = |from: &[f32], into: &mut [f32]| {
            targets.iter().zip(from).for_each(|(&target, value)| into[target] += value);
        };
        let mut new = Self { contrast: self.contrast, ..Self::empty(self.evidence, k) };
        for column in 0..self.counts.columns() {
            fold(self.counts.line(column), new.counts.line_mut(column));
        }
        fold(self.masses.as_flattened(), new.masses.as_flattened_mut());
        let rows = self.shares.chunks(self.masses.len());
        for (from, into) in rows.zip(new.shares.chunks_mut(new.masses.len())) {
            fold(from.as_flattened(), into.as_flattened_mut());
        }
        new
    }

    /// Shares out each of the first `rows` rows anew, and returns the sum of their best scores.
    /// The higher the `sharpness`, the more of a row goes to its best cluster.
    pub fn pass(
        &mut self,
        rows: usize,
        sharpness: f32,
        progress: &Progress,
    ) -> Result<f64, Cancelled> {
        let (mut scores, mut total) = (self.masses.clone(), 0.0);
        dispatch!(Level::new(), simd => {
            for row in (0..rows).filter(|&row| self.evidence.masses[row] > 0.0) {
                progress.check()?;
                self.score(simd, row, &mut scores);
                total += f64::from(self.soften(simd, row, sharpness, &mut scores));
                self.share(simd, row, &scores);
            }
            Ok(total)
        })
    }

    /// How well each cluster predicts a row, had it never seen the row.
    #[inline(always)]
    fn score<S: Simd>(&self, simd: S, row: usize, scores: &mut [Block]) {
        let Evidence { matrix, masses, surprises, .. } = self.evidence;
        let shares = &self.shares[row * scores.len()..];
        for (block, scores) in scores.iter_mut().enumerate() {
            let own = f32x8::from_slice(simd, &shares[block]);
            let scale = inverse(f32x8::from_slice(simd, &self.masses[block]) - own * masses[row]);
            let mut sum = f32x8::splat(simd, 0.0);
            for cell in matrix.row(row) {
                let column = cell.column as usize;
                let counts = f32x8::from_slice(simd, self.counts.block(column, block));
                sum += gain((counts - own * cell.weight) * scale, surprises[column]) * cell.weight;
            }
            sum.store_slice(scores);
        }
    }

    /// Turns scores into shares that sum to one, and returns the best score.
    #[inline(always)]
    fn soften<S: Simd>(
        &mut self,
        simd: S,
        row: usize,
        sharpness: f32,
        scores: &mut [Block],
    ) -> f32 {
        let (k, mass, zero) = (self.k(), self.evidence.masses[row], f32x8::splat(simd, 0.0));
        let (mut best, mut sum) = (zero, zero);
        for block in &*scores {
            best = best.max(f32x8::from_slice(simd, block));
            sum += f32x8::from_slice(simd, block);
        }
        let best = best.reduce_max();
        let contrast = (best - sum.reduce_sum() / k as f32) / mass;
        self.contrast += (contrast - self.contrast) * if self.contrast > 0.0 { 0.01 } else { 1.0 };

        // Measured in contrasts, one sharpness suits every collection and every stage.
        let slope = sharpness / (self.contrast.max(1.0) * mass);
        let (mut sum, mut clusters) = (zero, f32x8::from_fn(simd, |lane| lane as f32));
        for block in &mut *scores {
            let odds = exp2((f32x8::from_slice(simd, block) - best) * slope);
            let odds = clusters.simd_lt(k as f32).select(odds, zero);
            odds.store_slice(block);
            sum += odds;
            clusters += LANES as f32;
        }
        let scale = 1.0 / sum.reduce_sum();
        for block in scores {
            (f32x8::from_slice(simd, block) * scale).store_slice(block);
        }
        best
    }

    /// Moves a row's weights to where its new shares say.
    #[inline(always)]
    fn share<S: Simd>(&mut self, simd: S, row: usize, shares: &[Block]) {
        for (block, new) in shares.iter().enumerate() {
            let old = &mut self.shares[row * shares.len() + block];
            let change = f32x8::from_slice(simd, new) - f32x8::from_slice(simd, old);
            if change.abs().reduce_max() < NEGLIGIBLE {
                continue;
            }
            *old = *new;
            add(&mut self.masses[block], change * self.evidence.masses[row]);
            for cell in self.evidence.matrix.row(row) {
                add(self.counts.block_mut(cell.column as usize, block), change * cell.weight);
            }
        }
    }

    /// By the space's slot and cluster: what one damped count of a term adds to a text's score,
    /// above the mean over the clusters.
    pub fn votes(&self) -> Table {
        let Evidence { weights, surprises, .. } = self.evidence;
        let mut votes = Table::new(weights.len() + 1, self.k());
        dispatch!(Level::new(), simd => for (column, weight) in weights.iter().enumerate() {
            for (block, masses) in self.masses.iter().enumerate() {
                let counts = f32x8::from_slice(simd, self.counts.block(column, block));
                let gain = gain(counts * inverse(f32x8::from_slice(simd, masses)), surprises[column]);
                (gain * (weight / OCTAVE)).store_slice(votes.block_mut(column + 1, block));
            }
            let line = votes.line_mut(column + 1);
            let mean = line.iter().sum::<f32>() / line.len() as f32;
            line.iter_mut().for_each(|vote| *vote -= mean);
        });
        votes
    }
}

/// log2(1 + probability * surprise) in `OCTAVE`s: what a cluster gains by having seen a term.
///
/// A float's bits are its logarithm, drawn as straight lines between the powers of two. That is
/// rising and concave, which is all that clustering asks of it, and costs two instructions.
#[inline(always)]
pub fn gain<S: Simd>(probability: f32x8<S>, surprise: f32) -> f32x8<S> {
    let bits: i32x8<S> = (probability * surprise + 1.0).bitcast();
    (bits - 1f32.to_bits() as i32).to_float()
}

/// Two to the power of `x`, which is at most zero, by the same straight lines.
#[inline(always)]
fn exp2<S: Simd>(x: f32x8<S>) -> f32x8<S> {
    ((x.max(-30.0) + 127.0) * OCTAVE).to_int::<i32x8<S>>().bitcast()
}

/// One over a mass, kept small enough for an emptied cluster that rounding errors stay harmless.
#[inline(always)]
pub fn inverse<S: Simd>(mass: f32x8<S>) -> f32x8<S> {
    f32x8::splat(mass.simd, 1.0) / mass.max(1.0)
}

#[inline(always)]
fn add<S: Simd>(block: &mut Block, values: f32x8<S>) {
    (f32x8::from_slice(values.simd, block) + values).store_slice(block);
}

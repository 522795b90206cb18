//! Clusters as distributions over terms, refined one row at a time.
//!
//! A row is always scored against the clusters with its own share taken out. Otherwise its own
//! rare words would hold it wherever it began.

use fearless_simd::{Level, dispatch, f32x8, i32x8, prelude::*};

use super::overlap::Overlap;
use super::training::TrainingSample;
use super::tuning::{MIN_SHARE_CHANGE, OVERLAP_SHARPNESS, SHARPNESS, SIZE_PRIOR_POWER};
use crate::cluster::shared::sample::Random;
use crate::progress::{Cancelled, Progress};
use crate::vector::{DenseVectors, LANES};

/// The weight of each row in the running mean of the contrast.
const CONTRAST_RATE: f32 = 0.01;
/// The step in the bits of an `f32` that doubles it.
const OCTAVE: f32 = (1 << 23) as f32;

/// A value for each of `LANES` clusters.
pub type Lanes = [f32; LANES];

const ZEROS: Lanes = [0.0; LANES];

/// What one pass over the sample is to do.
struct Pass<'a> {
    rows: usize,
    sharpness: f32,
    overlap: Option<&'a mut Overlap>,
    progress: &'a Progress,
}

/// k clusters, among which each row of the sample is shared.
pub struct Mixture<'a> {
    pub sample: &'a TrainingSample,
    /// By column and cluster: the summed weights.
    pub counts: DenseVectors,
    /// By cluster: the sum of its counts.
    pub masses: Vec<Lanes>,
    /// By cluster: a factor on its odds for any row. Zero past the kth.
    priors: Vec<Lanes>,
    /// By row and cluster. All zero for a row that no pass has reached.
    shares: Vec<Lanes>,
    /// A running mean of how far a row's best score lies above its mean score, for a unit of mass.
    contrast: f32,
}

impl<'a> Mixture<'a> {
    fn empty(sample: &'a TrainingSample, k: usize) -> Self {
        let matrix = &sample.matrix;
        let blocks = k.div_ceil(LANES);
        let mut priors = vec![ZEROS; blocks];
        priors.as_flattened_mut()[..k].fill(1.0);
        Self {
            sample,
            priors,
            counts: DenseVectors::new(matrix.columns(), k),
            masses: vec![ZEROS; blocks],
            shares: vec![ZEROS; blocks * matrix.rows()],
            contrast: 0.0,
        }
    }

    /// Deals the first `rows` rows out evenly and at random.
    pub fn random(sample: &'a TrainingSample, k: usize, rows: usize, random: &mut Random) -> Self {
        let mut mixture = Self::empty(sample, k);
        let mut labels = Vec::new();
        for row in 0..rows {
            labels.push(row % k);
            labels.swap(row, random.below(row + 1));
        }
        for (row, label) in labels.into_iter().enumerate() {
            mixture.counts.add(label, sample.matrix.row(row), 1.0);
            mixture.masses.as_flattened_mut()[label] += sample.masses[row];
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
            for (size, share) in sizes.iter_mut().zip(shares.as_flattened()) {
                *size += share;
            }
        }
        sizes
    }

    /// The mixture of k clusters in which each of these has become `targets[cluster]`.
    pub fn regrouped(&self, targets: &[usize], k: usize) -> Self {
        let fold = |from: &[f32], into: &mut [f32]| {
            for (&target, value) in targets.iter().zip(from) {
                into[target] += value;
            }
        };
        let mut new = Self { contrast: self.contrast, ..Self::empty(self.sample, k) };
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
        self.run_pass(rows, sharpness, None, progress)
    }

    /// A pass over all rows that also measures how far the clusters compete for them.
    pub fn measure_overlap(&mut self, progress: &Progress) -> Result<Overlap, Cancelled> {
        let mut overlap = Overlap::new(self.k());
        self.run_pass(self.sample.matrix.rows(), SHARPNESS, Some(&mut overlap), progress)?;
        Ok(overlap)
    }

    /// From now on, gives a row that fits two clusters about equally to the larger one.
    pub fn favour_large_clusters(&mut self) {
        let largest = self.masses.as_flattened().iter().copied().fold(1.0, f32::max);
        let k = self.k();
        let priors = self.priors.as_flattened_mut()[..k].iter_mut();
        for (prior, mass) in priors.zip(self.masses.as_flattened()) {
            *prior = (mass.max(1.0) / largest).powf(SIZE_PRIOR_POWER);
        }
    }

    fn run_pass(
        &mut self,
        rows: usize,
        sharpness: f32,
        overlap: Option<&mut Overlap>,
        progress: &Progress,
    ) -> Result<f64, Cancelled> {
        let pass = Pass { rows, sharpness, overlap, progress };
        // The usual numbers of blocks get loops of their own, which keep their values in registers.
        dispatch!(Level::new(), simd => match self.masses.len() {
            1 => self.visit_rows(simd, pass, &mut [ZEROS; 1], &mut [ZEROS; 1]),
            2 => self.visit_rows(simd, pass, &mut [ZEROS; 2], &mut [ZEROS; 2]),
            blocks => self.visit_rows(simd, pass, &mut vec![ZEROS; blocks], &mut vec![ZEROS; blocks]),
        })
    }

    /// `scores` and `shares` are room for those of one row.
    #[inline(always)]
    fn visit_rows<S: Simd>(
        &mut self,
        simd: S,
        mut pass: Pass,
        scores: &mut [Lanes],
        shares: &mut [Lanes],
    ) -> Result<f64, Cancelled> {
        let mut total = 0.0;
        for row in 0..pass.rows {
            pass.progress.check()?;
            let mass = self.sample.masses[row];
            if mass <= 0.0 {
                continue;
            }
            for first in (0..scores.len() - 1).step_by(2) {
                self.score::<S, 2>(simd, row, first, scores);
            }
            if scores.len() % 2 == 1 {
                self.score::<S, 1>(simd, row, scores.len() - 1, scores);
            }
            let best = self.update_contrast(simd, scores, mass);
            total += f64::from(best);

            // Measured in contrasts, one sharpness suits every collection and every stage.
            let scale = self.contrast.max(1.0) * mass;
            if let Some(overlap) = &mut pass.overlap {
                self.shares_of(simd, scores, best, OVERLAP_SHARPNESS / scale, shares);
                overlap.add(shares, mass);
            }
            self.shares_of(simd, scores, best, pass.sharpness / scale, shares);
            for first in (0..shares.len() - 1).step_by(2) {
                self.move_row::<S, 2>(simd, row, first, shares);
            }
            if shares.len() % 2 == 1 {
                self.move_row::<S, 1>(simd, row, shares.len() - 1, shares);
            }
        }
        Ok(total)
    }

    /// How well each cluster would predict a row, had it never seen the row. This writes `N` of the
    /// blocks of `scores`, from `first` on.
    #[inline(always)]
    fn score<S: Simd, const N: usize>(
        &self,
        simd: S,
        row: usize,
        first: usize,
        scores: &mut [Lanes],
    ) {
        let TrainingSample { matrix, masses, inverse_priors, .. } = self.sample;
        let blocks = scores.len();
        let zero = f32x8::splat(simd, 0.0);
        let mut own = [zero; N];
        let mut scale = [zero; N];
        for n in 0..N {
            own[n] = f32x8::from_slice(simd, &self.shares[row * blocks + first + n]);
            scale[n] =
                inverse(f32x8::from_slice(simd, &self.masses[first + n]) - own[n] * masses[row]);
        }
        let all_counts = self.counts.blocks();
        let mut sums = [zero; N];
        for cell in matrix.row(row) {
            let start = cell.column as usize * blocks + first;
            let counts = &all_counts[start..start + N];
            let inverse_prior = inverse_priors[cell.column as usize];
            for n in 0..N {
                let others = f32x8::from_slice(simd, &counts[n]) - own[n] * cell.weight;
                sums[n] += gain(others * scale[n], inverse_prior) * cell.weight;
            }
        }
        for n in 0..N {
            sums[n].store_slice(&mut scores[first + n]);
        }
    }

    /// Takes a row's scores into the running contrast, and returns the best of them.
    #[inline(always)]
    fn update_contrast<S: Simd>(&mut self, simd: S, scores: &[Lanes], mass: f32) -> f32 {
        let mut best = f32x8::splat(simd, 0.0);
        let mut sum = f32x8::splat(simd, 0.0);
        for block in scores {
            best = best.max(f32x8::from_slice(simd, block));
            sum += f32x8::from_slice(simd, block);
        }
        let best = best.reduce_max();
        let contrast = (best - sum.reduce_sum() / self.k() as f32) / mass;
        let rate = if self.contrast > 0.0 { CONTRAST_RATE } else { 1.0 };
        self.contrast += (contrast - self.contrast) * rate;
        best
    }

    /// Writes shares that sum to one. A share halves for each `1 / slope` that its score lacks.
    #[inline(always)]
    fn shares_of<S: Simd>(
        &self,
        simd: S,
        scores: &[Lanes],
        best: f32,
        slope: f32,
        shares: &mut [Lanes],
    ) {
        let mut sum = f32x8::splat(simd, 0.0);
        for (block, shares) in shares.iter_mut().enumerate() {
            let likelihood = exp2((f32x8::from_slice(simd, &scores[block]) - best) * slope);
            let odds = likelihood * f32x8::from_slice(simd, &self.priors[block]);
            odds.store_slice(shares);
            sum += odds;
        }
        let scale = 1.0 / sum.reduce_sum();
        for block in shares {
            (f32x8::from_slice(simd, block) * scale).store_slice(block);
        }
    }

    /// Moves a row's weights to where its new shares say, in `N` blocks from `first` on.
    #[inline(always)]
    fn move_row<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        row: usize,
        first: usize,
        shares: &[Lanes],
    ) {
        let blocks = shares.len();
        let mut changes = [f32x8::splat(simd, 0.0); N];
        let mut has_changed = false;
        for (n, block) in (first..first + N).enumerate() {
            let old = &mut self.shares[row * blocks + block];
            let change = f32x8::from_slice(simd, &shares[block]) - f32x8::from_slice(simd, old);
            if change.abs().simd_ge(MIN_SHARE_CHANGE).any_true() {
                *old = shares[block];
                add(&mut self.masses[block], change * self.sample.masses[row]);
                changes[n] = change;
                has_changed = true;
            }
        }
        if !has_changed {
            return;
        }
        let all_counts = self.counts.blocks_mut();
        for cell in self.sample.matrix.row(row) {
            let start = cell.column as usize * blocks + first;
            for (counts, &change) in all_counts[start..start + N].iter_mut().zip(&changes) {
                add(counts, change * cell.weight);
            }
        }
    }

    /// By the space's slot and cluster: what one damped count of a term adds to a text's score,
    /// above the mean over the clusters.
    pub fn votes(&self) -> DenseVectors {
        let TrainingSample { weights, inverse_priors, .. } = self.sample;
        let mut votes = DenseVectors::new(weights.len(), self.k());
        dispatch!(Level::new(), simd => for (column, weight) in weights[1..].iter().enumerate() {
            for (block, masses) in self.masses.iter().enumerate() {
                let counts = f32x8::from_slice(simd, self.counts.block(column, block));
                let probabilities = counts * inverse(f32x8::from_slice(simd, masses));
                let gain = gain(probabilities, inverse_priors[column]);
                (gain * (weight / OCTAVE)).store_slice(votes.block_mut(column + 1, block));
            }
            let line = votes.line_mut(column + 1);
            let mean = line.iter().sum::<f32>() / line.len() as f32;
            for vote in line {
                *vote -= mean;
            }
        });
        votes
    }
}

/// log2(1 + probability * inverse_prior) in `OCTAVE`s: what a cluster gains by having seen a term.
///
/// A float's bits are its logarithm, drawn as straight lines between the powers of two. That is
/// rising and concave, which is all that clustering asks of it, and costs two instructions.
#[inline(always)]
fn gain<S: Simd>(probability: f32x8<S>, inverse_prior: f32) -> f32x8<S> {
    let bits: i32x8<S> = (probability * inverse_prior + 1.0).bitcast();
    (bits - 1f32.to_bits() as i32).to_float()
}

/// Two to the power of `x`, which is at most zero, by the same straight lines.
#[inline(always)]
fn exp2<S: Simd>(x: f32x8<S>) -> f32x8<S> {
    ((x.max(-30.0) + 127.0) * OCTAVE).to_int::<i32x8<S>>().bitcast()
}

/// One over a mass, kept small enough for an emptied cluster that rounding errors stay harmless.
#[inline(always)]
fn inverse<S: Simd>(mass: f32x8<S>) -> f32x8<S> {
    f32x8::splat(mass.simd, 1.0) / mass.max(1.0)
}

#[inline(always)]
fn add<S: Simd>(block: &mut Lanes, values: f32x8<S>) {
    (f32x8::from_slice(values.simd, block) + values).store_slice(block);
}

//! The default method: fit clusters to a seeded sample, then pass over the whole set once.
//!
//! `docs/method.md` gives the reasons for each stage.

mod fill;
mod levels;
mod merge;
mod mixture;
mod overlap;
mod place;
#[cfg(test)]
mod tests;
mod topics;
mod training;
mod tuning;
mod units;

use rayon::prelude::*;

use self::fill::fill_empty_clusters;
use self::levels::in_two_levels;
use self::merge::merge;
use self::mixture::Mixture;
use self::place::place;
pub use self::topics::topics;
use self::training::TrainingSample;
use self::tuning::{
    Effort, MAX_CLUSTERS_AT_ONCE, MAX_CLUSTERS_TO_MERGE, MIN_OPENING_ROWS, OPENING_SHARE,
    OPENING_SHARPNESS, SHARPNESS, sample_budget,
};
use self::units::Units;
use crate::cluster::shared::sample::{Random, rank};
use crate::cluster::{Input, Partition};
use crate::progress::{Cancelled, Progress};
use crate::vector::LANES;

/// Splits a set into k clusters, or into fewer if it has fewer distinct documents.
pub fn buckshot(
    input: &Input,
    k: usize,
    seed: u64,
    progress: &Progress,
) -> Result<Partition, Cancelled> {
    let k = k.min(input.rows.len()).max(1);
    let units = Units::new(input);
    let mut assignment = if k > MAX_CLUSTERS_AT_ONCE {
        in_two_levels(&units, k, seed, progress)?
    } else {
        let sample = TrainingSample::draw(&units, sample_budget(k), seed, progress)?;
        place(&units, &best_fit(&sample, k, seed, progress)?, progress)?
    };
    fill_empty_clusters(&units, &mut assignment, k, progress)?;
    let partition = Partition::new(input, units.by_position(assignment.labels));
    if partition.clusters < k && input.threads.is_some() {
        // There are too few threads to go round, so the set is split by document.
        return buckshot(&Input { threads: None, ..*input }, k, seed, progress);
    }
    Ok(partition)
}

/// Splits a collection into about 1.5 times the square root of its size in clusters, by which rows
/// are laid out and searched. Only a thread with no terms at all is `UNCLUSTERED`.
pub fn fine(input: &Input, progress: &Progress) -> Result<Partition, Cancelled> {
    let k = (input.rows.len().isqrt() * 3 / 2).max(1);
    let units = Units::new(input);
    let assignment = in_two_levels(&units, k, 0, progress)?;
    Ok(Partition::new(input, units.by_position(assignment.labels)))
}

/// The result of one attempt.
struct Fit<'a> {
    mixture: Mixture<'a>,
    /// How well the mixture predicts the rows of the sample, each of them left out in turn.
    score: f64,
}

/// Makes several attempts in parallel, and keeps the best; of equal ones, the first.
fn best_fit<'a>(
    sample: &'a TrainingSample,
    k: usize,
    seed: u64,
    progress: &Progress,
) -> Result<Mixture<'a>, Cancelled> {
    let effort = Effort::new(sample.cost, k);
    let attempt = |number: usize| fit(sample, k, effort, rank(number as u64, seed), progress);
    let mut fits: Vec<Fit> =
        (0..effort.attempts).into_par_iter().map(attempt).collect::<Result<_, _>>()?;
    let mut best = fits.remove(0);
    for other in fits {
        if other.score > best.score {
            best = other;
        }
    }
    Ok(best.mixture)
}

/// One attempt: finds about twice too many clusters, and then merges them.
fn fit<'a>(
    sample: &'a TrainingSample,
    k: usize,
    effort: Effort,
    seed: u64,
    progress: &Progress,
) -> Result<Fit<'a>, Cancelled> {
    let rows = sample.matrix.rows();
    let k = k.min(rows).max(1);
    let too_many = (2 * k.max(LANES)).next_multiple_of(LANES);
    let too_many = too_many.min(rows / 3).min(MAX_CLUSTERS_TO_MERGE).max(k);

    let mut mixture = open(sample, too_many, effort.opening_passes, seed, progress)?;
    while mixture.k() > k {
        let overlap = mixture.measure_overlap(progress)?;
        let surplus = mixture.k() - k;
        mixture = merge(&mixture, &overlap, k + surplus / 2);
        if mixture.k() > k {
            for _ in 0..effort.merging_passes {
                mixture.pass(rows, SHARPNESS, progress)?;
            }
        }
    }
    let mut score = 0.0;
    for _ in 0..effort.closing_passes {
        mixture.favour_large_clusters();
        score = mixture.pass(rows, SHARPNESS, progress)?;
    }
    Ok(Fit { mixture, score })
}

/// Finds the rough shape of k clusters, from a random start. Each pass is sharper than the last and
/// covers more of the sample.
fn open<'a>(
    sample: &'a TrainingSample,
    k: usize,
    passes: usize,
    seed: u64,
    progress: &Progress,
) -> Result<Mixture<'a>, Cancelled> {
    let rows = sample.matrix.rows();
    let first_rows = (rows as f32 * OPENING_SHARE).max(rows.min(MIN_OPENING_ROWS) as f32);
    let mut mixture = Mixture::random(sample, k, first_rows as usize, &mut Random::new(seed));
    for pass in 1..=passes {
        // The pass that follows these is the first at full sharpness and over every row.
        let done = pass as f32 / (passes + 1) as f32;
        let reached = interpolate(first_rows, rows as f32, done).ceil() as usize;
        let sharpness = interpolate(OPENING_SHARPNESS, SHARPNESS, done);
        mixture.pass(reached.min(rows), sharpness, progress)?;
    }
    Ok(mixture)
}

/// The value that lies a fraction of the way from `start` to `end`, on a logarithmic scale.
fn interpolate(start: f32, end: f32, fraction: f32) -> f32 {
    start * (end / start).powf(fraction)
}

//! The default method: fit clusters to a seeded sample, then pass over the whole set once.
//!
//! `docs/method.md` gives the reasons for each stage.

mod evidence;
mod merge;
mod mixture;
mod place;
#[cfg(test)]
mod tests;
mod units;

use rayon::prelude::*;

use self::evidence::Evidence;
use self::merge::merge;
use self::mixture::Mixture;
use self::place::{fill, place};
use self::units::Units;
use crate::cluster::shared::assignment::Assignment;
use crate::cluster::shared::sample::{Random, rank};
use crate::cluster::{Input, Partition};
use crate::progress::{Cancelled, Progress};
use crate::vector::LANES;

/// How much work goes into a fit.
struct Effort {
    /// The entries that the sample may cost, for each `LANES` clusters.
    budget: usize,
    /// The most fits to choose among.
    attempts: usize,
    /// Passes before the first merge, and after the last.
    opening: usize,
    closing: usize,
    /// Each merge divides the number of surplus clusters by this.
    taper: usize,
}

const THOROUGH: Effort =
    Effort { budget: MOST_BUDGET, attempts: 8, opening: 8, closing: 5, taper: 2 };
/// For `BRISK_ROWS` documents or `BRISK_K` clusters and more, where a thorough fit would drag.
const BRISK: Effort = Effort { budget: 260_000, attempts: 2, opening: 4, closing: 2, taper: 4 };
const BRISK_ROWS: usize = 100_000;
const BRISK_K: usize = 33;
const MOST_BUDGET: usize = 1_000_000;
/// The budget of `rough`, for each cluster.
const ROUGH_BUDGET: usize = 12_000;

/// With more clusters than this, joining them costs more than it gains.
const MOST_TO_MERGE: usize = 96;
/// The share of the sample that the first pass covers.
const OPENING_SHARE: f32 = 0.3;
/// The sharpness of the first pass, of those between merges, and of the closing ones.
const SOFT: f32 = 8.0;
const FIRM: f32 = 16.0;
const HARD: f32 = 24.0;

/// Splits a set into k clusters, or into fewer if it has fewer distinct documents.
pub fn buckshot(
    input: &Input,
    k: usize,
    seed: u64,
    progress: &Progress,
) -> Result<Partition, Cancelled> {
    let k = k.min(input.rows.len()).max(1);
    let units = Units::new(input);
    let effort = if input.rows.len() < BRISK_ROWS && k < BRISK_K { &THOROUGH } else { &BRISK };
    let budget = MOST_BUDGET.min(effort.budget * k.div_ceil(LANES));
    let evidence = Evidence::draw(&units, budget, seed, progress)?;

    // Attempts come in pairs, since most machines run two for the price of one. Small sets can
    // afford more.
    let pairs = (budget / 2 / (evidence.cost * k.div_ceil(LANES)).max(1)).max(1);
    let attempts = (0..effort.attempts.min(2 * pairs)).into_par_iter();
    let attempt = |number| fit(&evidence, k, effort, rank(number as u64, seed), progress);
    let attempts: Vec<_> = attempts.map(attempt).collect::<Result<_, _>>()?;
    let best = attempts.iter().fold(&attempts[0], |a, b| if b.0 > a.0 { b } else { a });

    let mut assignment = place(&units, &best.1, progress)?;
    fill(&units, &mut assignment, k, progress)?;
    let partition = Partition::new(input, units.spread(assignment));
    if partition.clusters < k && input.threads.is_some() {
        return buckshot(&Input { threads: None, ..*input }, k, seed, progress);
    }
    Ok(partition)
}

/// Up to k clusters at a fraction of the cost, where it matters only that members are alike.
pub fn rough(input: &Input, k: usize, progress: &Progress) -> Result<Assignment, Cancelled> {
    let units = Units::new(input);
    let evidence = Evidence::draw(&units, k * ROUGH_BUDGET, 0, progress)?;
    let rows = evidence.matrix.rows();
    let mut mixture = Mixture::dealt(&evidence, k.min(rows).max(1), rows, &mut Random::new(0));
    for _ in 0..5 {
        mixture.pass(rows, FIRM, progress)?;
    }
    Ok(units.spread(place(&units, &mixture, progress)?))
}

/// One attempt, with its score: finds about twice too many clusters, then joins them.
fn fit<'a>(
    evidence: &'a Evidence,
    k: usize,
    effort: &Effort,
    seed: u64,
    progress: &Progress,
) -> Result<(f64, Mixture<'a>), Cancelled> {
    let rows = evidence.matrix.rows();
    let k = k.min(rows).max(1);
    let many = (2 * k.max(LANES)).next_multiple_of(LANES);
    let many = many.min(rows / 3).min(MOST_TO_MERGE).max(k);

    // The early passes only find the rough shape, for which a part of the sample is enough.
    let first = (rows as f32 * OPENING_SHARE).max(rows.min(1000) as f32);
    let mut mixture = Mixture::dealt(evidence, many, first as usize, &mut Random::new(seed));
    for pass in 1..=effort.opening {
        let between = |a: f32, b: f32| a * (b / a).powf(pass as f32 / effort.opening as f32);
        let reached = rows.min(between(first, rows as f32).ceil() as usize);
        mixture.pass(reached, between(SOFT, FIRM), progress)?;
    }
    while mixture.k() > k {
        mixture = merge(&mixture, k + (mixture.k() - k) / effort.taper, progress)?;
        if mixture.k() > k {
            mixture.pass(rows, FIRM, progress)?;
            mixture.pass(rows, FIRM, progress)?;
        }
    }
    let mut score = 0.0;
    for _ in 0..effort.closing {
        score = mixture.pass(rows, HARD, progress)?;
    }
    Ok((score, mixture))
}

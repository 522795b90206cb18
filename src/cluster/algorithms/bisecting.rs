//! Starts from one cluster and keeps splitting the largest in two.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::kmeans;
use crate::cluster::shared::exchange::{RefinedClusters, exchange};
use crate::cluster::shared::labels::{cluster_count, members};
use crate::cluster::shared::linkage::Merge;
use crate::cluster::shared::sample::{Random, rank};
use crate::cluster::shared::seeding::choose_seeds;
use crate::cluster::{Input, Params, Partition, WeightedSample};
use crate::progress::{Cancelled, Progress};
use crate::vector::Matrix;

/// A split is never undone, so it is the best of this many trials.
const TRIALS: u64 = 4;
/// Trials use only this many rows, so that they stay cheap however large the cluster is.
const TRIAL_ROWS: usize = 400;
/// Work is done in advance for at most one in this many of the splits to come. Further ahead, too
/// much of it would go to clusters that are never split.
const LOOKAHEAD_ONE_IN: usize = 3;

pub fn bisecting(
    input: &Input,
    k: usize,
    params: &Params,
    progress: &Progress,
) -> Result<Partition, Cancelled> {
    // Each split has two clusters, so a large k asks for no smaller sample.
    let sample = WeightedSample::draw(input, kmeans::sample_size(2), params, progress)?;
    let (labels, _) = divide(&sample.matrix, k, params.seed, progress)?;
    sample.partition(input, &labels, progress)
}

/// A cluster that may yet be split.
struct SplitCandidate {
    label: usize,
    rows: Vec<u32>,
    /// For each of `rows`, the side of the split that it is on, once that is known.
    sides: Option<Vec<u32>>,
}

/// Splits rows into at most k clusters. Returns their labels, and the merges of labels that would
/// undo the splits, last split first.
pub fn divide(
    matrix: &Matrix,
    k: usize,
    seed: u64,
    progress: &Progress,
) -> Result<(Vec<u32>, Vec<Merge>), Cancelled> {
    let mut labels = vec![0; matrix.rows()];
    let mut merges = Vec::new();
    let all_rows = (0..matrix.rows() as u32).collect();
    let mut candidates = vec![SplitCandidate { label: 0, rows: all_rows, sides: None }];
    while merges.len() + 1 < k {
        candidates.retain(|candidate| candidate.rows.len() > 1);
        candidates.sort_by_key(|candidate| Reverse(candidate.rows.len()));
        if candidates.is_empty() {
            break;
        }
        if candidates[0].sides.is_none() {
            // The next largest will mostly be split soon too, so idle cores may as well do it now.
            let likely = (k - merges.len()).div_ceil(LOOKAHEAD_ONE_IN);
            let count = likely.min(rayon::current_num_threads());
            find_sides(matrix, &mut candidates, count, seed, progress)?;
        }

        let largest = candidates.remove(0);
        let sides = members(&largest.sides.unwrap_or_default());
        // A cluster of copies has only one side, and stays whole.
        let [first_side, second_side] = &sides[..] else { continue };
        let new_label = merges.len() + 1;
        for (label, side) in [(largest.label, first_side), (new_label, second_side)] {
            let rows: Vec<u32> = side.iter().map(|&index| largest.rows[index as usize]).collect();
            for &row in &rows {
                labels[row as usize] = label as u32;
            }
            candidates.push(SplitCandidate { label, rows, sides: None });
        }
        merges.push(Merge { kept: largest.label, absorbed: new_label });
    }
    merges.reverse();
    Ok((labels, merges))
}

/// Works out, in parallel, the sides of the first `count` candidates that have none yet.
fn find_sides(
    matrix: &Matrix,
    candidates: &mut [SplitCandidate],
    count: usize,
    seed: u64,
    progress: &Progress,
) -> Result<(), Cancelled> {
    let waiting: Vec<_> =
        candidates.iter_mut().filter(|candidate| candidate.sides.is_none()).take(count).collect();
    waiting.into_par_iter().try_for_each(|candidate| {
        // The seed does not depend on when this runs, so neither does the result.
        let seed = rank(candidate.rows.len() as u64, seed);
        let rows = matrix.select(candidate.rows.iter().copied());
        candidate.sides = Some(split_in_two(&rows, seed, progress)?);
        Ok(())
    })
}

/// Labels each row 0 or 1, or all 0 if they are all alike.
fn split_in_two(matrix: &Matrix, seed: u64, progress: &Progress) -> Result<Vec<u32>, Cancelled> {
    let first_rows = matrix.select(0..matrix.rows().min(TRIAL_ROWS) as u32);
    let run_trial = |trial| try_split(&first_rows, rank(trial, seed), progress);
    let trials = (0..TRIALS).into_par_iter().map(run_trial).collect::<Result<Vec<_>, _>>()?;
    if let Some(best) = trials.into_iter().max_by(|a, b| a.cohesion.total_cmp(&b.cohesion)) {
        if first_rows.rows() == matrix.rows() {
            return Ok(best.labels);
        }
        if cluster_count(&best.labels) == 2 {
            return Ok(exchange(matrix, &best.labels, progress)?.labels);
        }
    }
    // The first rows are all alike, but later ones may differ.
    Ok(try_split(matrix, rank(TRIALS, seed), progress)?.labels)
}

fn try_split(
    matrix: &Matrix,
    seed: u64,
    progress: &Progress,
) -> Result<RefinedClusters, Cancelled> {
    let seeds = choose_seeds(matrix, 2, &mut Random::new(seed), progress)?;
    exchange(matrix, &seeds, progress)
}

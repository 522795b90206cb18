//! Starts from one cluster and keeps splitting the largest in two.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::exchange::exchange;
use super::kmeans::{sample_limit, seeds};
use super::linkage::Merge;
use super::sample::{Random, rank};
use super::weighted::{Weighted, cluster_count, select};
use super::{Input, Params, Partition};
use crate::progress::{Cancelled, Progress};
use crate::vector::Matrix;

/// A split is never undone, so it is the best of several tries, each on `TRIAL_ROWS` rows.
const TRIALS: u64 = 4;
const TRIAL_ROWS: usize = 600;

pub fn bisecting(
    input: &Input,
    k: usize,
    params: &Params,
    progress: &Progress,
) -> Result<Partition, Cancelled> {
    // Each split has two clusters, so a large k asks for no smaller sample.
    let set = Weighted::sample(input, sample_limit(2), params, progress)?;
    let (labels, _) = divide(&set.matrix, k, params.seed, progress)?;
    set.partition(input, &labels, progress)
}

/// Splits rows into at most k clusters. Returns their labels, and the merges of labels that would
/// undo the splits, last split first.
pub fn divide(
    matrix: &Matrix,
    k: usize,
    seed: u64,
    progress: &Progress,
) -> Result<(Vec<u32>, Vec<Merge>), Cancelled> {
    let (mut labels, mut merges) = (vec![0; matrix.rows()], Vec::new());
    // By label: the rows, or none once they have proved to be all alike.
    let mut open = vec![(0..matrix.rows() as u32).collect::<Vec<_>>()];
    while open.len() < k {
        let splittable = (0..open.len()).filter(|&label| open[label].len() > 1);
        let Some(kept) = splittable.min_by_key(|&label| Reverse(open[label].len())) else { break };
        let (rows, gone) = (std::mem::take(&mut open[kept]), open.len());
        let sides =
            halve(&select(matrix, rows.iter().copied()), rank(gone as u64, seed), progress)?;
        if cluster_count(&sides) < 2 {
            continue;
        }
        open.push(Vec::new());
        for (row, side) in rows.into_iter().zip(sides) {
            let label = if side == 0 { kept } else { gone };
            labels[row as usize] = label as u32;
            open[label].push(row);
        }
        merges.push(Merge { kept, gone });
    }
    merges.reverse();
    Ok((labels, merges))
}

/// Labels each row 0 or 1, or all 0 if they are all alike.
fn halve(matrix: &Matrix, seed: u64, progress: &Progress) -> Result<Vec<u32>, Cancelled> {
    let first = select(matrix, 0..matrix.rows().min(TRIAL_ROWS) as u32);
    let attempt = |matrix, trial| {
        let mut random = Random::new(rank(trial, seed));
        exchange(matrix, seeds(matrix, 2, &mut random, progress)?, progress)
    };
    let trials = (0..TRIALS).into_par_iter().map(|trial| attempt(&first, trial));
    let best =
        trials.collect::<Result<Vec<_>, _>>()?.into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
    match best {
        Some((sides, _)) if sides.len() == matrix.rows() => Ok(sides),
        Some((sides, _)) if cluster_count(&sides) == 2 => Ok(exchange(matrix, sides, progress)?.0),
        _ => Ok(attempt(matrix, TRIALS)?.0),
    }
}

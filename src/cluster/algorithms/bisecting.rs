//! Starts from one cluster and keeps splitting the largest in two.

use std::cmp::Reverse;

use rayon::prelude::*;

use crate::cluster::algorithms::kmeans::{sample_limit, seeds};
use crate::cluster::shared::exchange::exchange;
use crate::cluster::shared::linkage::Merge;
use crate::cluster::shared::sample::{Random, rank};
use crate::cluster::shared::weighted::{WeightedSample, cluster_count, members, select};
use crate::cluster::{Input, Params, Partition};
use crate::progress::{Cancelled, Progress};
use crate::vector::Matrix;

/// A split is never undone, so it is the best of several tries, each on `TRIAL_ROWS` rows.
const TRIALS: u64 = 4;
const TRIAL_ROWS: usize = 400;

pub fn bisecting(
    input: &Input,
    k: usize,
    params: &Params,
    progress: &Progress,
) -> Result<Partition, Cancelled> {
    // Each split has two clusters, so a large k asks for no smaller sample.
    let set = WeightedSample::sample(input, sample_limit(2), params, progress)?;
    let (labels, _) = divide(&set.matrix, k, params.seed, progress)?;
    set.partition(input, &labels, progress)
}

/// A cluster that may yet be split.
struct Cluster {
    label: usize,
    rows: Vec<u32>,
    /// How it would be split, once that is known.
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
    let (mut labels, mut merges) = (vec![0; matrix.rows()], Vec::new());
    let mut open =
        vec![Cluster { label: 0, rows: (0..matrix.rows() as u32).collect(), sides: None }];
    while merges.len() + 1 < k {
        open.retain(|cluster| cluster.rows.len() > 1);
        open.sort_by_key(|cluster| Reverse(cluster.rows.len()));
        if open.first().is_some_and(|largest| largest.sides.is_none()) {
            // The next largest will mostly be split soon too, so idle cores may as well do it now.
            let ahead = (k - merges.len()).div_ceil(3).min(rayon::current_num_threads());
            let waiting = open.iter_mut().filter(|cluster| cluster.sides.is_none()).take(ahead);
            waiting.collect::<Vec<_>>().into_par_iter().try_for_each(|cluster| {
                let (rows, seed) =
                    (cluster.rows.iter().copied(), rank(cluster.rows.len() as u64, seed));
                halve(&select(matrix, rows), seed, progress)
                    .map(|sides| cluster.sides = Some(sides))
            })?;
        }
        if open.is_empty() {
            break;
        }
        let Cluster { label: kept, rows, sides } = open.remove(0);
        if let [stay, go] = &members(&sides.unwrap_or_default())[..] {
            let gone = merges.len() + 1;
            go.iter().for_each(|&index| labels[rows[index as usize] as usize] = gone as u32);
            for (label, side) in [(kept, stay), (gone, go)] {
                let rows = side.iter().map(|&index| rows[index as usize]).collect();
                open.push(Cluster { label, rows, sides: None });
            }
            merges.push(Merge { kept, gone });
        }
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

//! Refinement by moving one row at a time to where it most raises the clusters' cohesion.
//!
//! A k-means pass compares a row with a centroid that holds the row itself, and so tends to leave
//! it there. Weighing the loss to its cluster against the gain to another has no such bias.

use super::sums::ClusterSums;
use crate::progress::{Cancelled, Progress};
use crate::vector::{Matrix, largest, length};

/// A bound on the time taken; the passes normally end sooner, by settling.
const MAX_PASSES: usize = 20;
/// A pass that moves no more than one row in this many is the last.
const SETTLED_ONE_IN: usize = 100;
/// A move must gain this many times what it loses, so that rounding cannot move a row to and fro.
const MIN_GAIN_RATIO: f32 = 1.0001;

/// The clusters that `exchange` ends with.
pub struct RefinedClusters {
    pub labels: Vec<u32>,
    /// The sum, over the rows, of the product with their centroid at length one. That equals the
    /// total length of the clusters' sums.
    pub cohesion: f32,
}

/// Refines the clusters in `start`, which need not cover every row.
pub fn exchange(
    matrix: &Matrix,
    start: &[u32],
    progress: &Progress,
) -> Result<RefinedClusters, Cancelled> {
    let mut sums = ClusterSums::new(matrix, start);
    let row_squares: Vec<f32> = matrix.iter().map(|row| length(row).powi(2)).collect();
    let mut lengths = sums.vectors().lengths();
    let mut products = vec![0.0; lengths.len()];
    let mut gains = vec![0.0; lengths.len()];
    for _ in 0..MAX_PASSES {
        let mut moves = 0;
        for (row, &square) in row_squares.iter().enumerate() {
            progress.check()?;
            // How much longer each cluster's sum would be with the row in it.
            sums.vectors().products(matrix.row(row), &mut products);
            for ((gain, &length), product) in gains.iter_mut().zip(&lengths).zip(&products) {
                *gain = growth(length, square + 2.0 * product);
            }
            // For its own cluster, that is what the cluster would lose without it.
            let from = sums.cluster_of(row);
            if let Some(from) = from {
                gains[from] = -growth(lengths[from], square - 2.0 * products[from]);
            }

            let (to, gain) = largest(&gains);
            let is_better = from.is_none_or(|from| gain > gains[from] * MIN_GAIN_RATIO);
            if is_better && sums.move_row(row, to as u32) {
                lengths[to] += gain;
                if let Some(from) = from {
                    lengths[from] -= gains[from];
                }
                moves += 1;
            }
        }
        if moves <= matrix.rows() / SETTLED_ONE_IN {
            break;
        }
    }
    Ok(RefinedClusters { labels: sums.into_labels(), cohesion: lengths.iter().sum() })
}

/// How much a length grows when `added` is added to its square. Subtracting the two lengths would
/// lose most of the digits, and this form does not.
#[inline]
fn growth(length: f32, added: f32) -> f32 {
    let new_length = (length * length + added).max(0.0).sqrt();
    added / (new_length + length).max(f32::MIN_POSITIVE)
}

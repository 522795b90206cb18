//! Refinement by moving one row at a time to where it most raises the clusters' cohesion.
//!
//! A k-means pass compares a row with a centroid that holds the row itself, and so tends to leave
//! it there. Weighing the loss to its cluster against the gain to another has no such bias.

use crate::cluster::UNCLUSTERED;
use crate::cluster::algorithms::kmeans::Sums;
use crate::progress::{Cancelled, Progress};
use crate::vector::{Matrix, largest, length};

const MOST_PASSES: usize = 20;
/// A pass that moves fewer than one row in this many is the last.
const SETTLED: usize = 100;

/// Refines the clusters in `labels`, which need not cover every row. Also returns their cohesion:
/// the sum, over the rows, of the product with their centroid at length one.
pub fn exchange(
    matrix: &Matrix,
    mut labels: Vec<u32>,
    progress: &Progress,
) -> Result<(Vec<u32>, f32), Cancelled> {
    let mut sums = Sums::new(matrix, &labels);
    labels.resize(matrix.rows(), UNCLUSTERED);
    let squares: Vec<_> = matrix.iter().map(|row| length(row).powi(2)).collect();
    let mut lengths = sums.table.lengths();
    let mut gains = vec![0.0; lengths.len()];
    for _ in 0..MOST_PASSES {
        let mut moves = 0;
        for (row, (label, &square)) in labels.iter_mut().zip(&squares).enumerate() {
            progress.check()?;
            sums.table.products(matrix.row(row), &mut gains);
            let from = *label as usize;
            let own = gains.get(from).map(|product| -growth(lengths[from], square - 2.0 * product));
            for (gain, &length) in gains.iter_mut().zip(&lengths) {
                *gain = growth(length, square + 2.0 * *gain);
            }
            if let Some(loss) = own {
                gains[from] = loss;
            }
            let (to, gain) = largest(&gains);
            if own.is_none_or(|loss| gain > loss * 1.0001)
                && sums.relabel(matrix, row, label, to as u32)
            {
                lengths[to] += gain;
                if let Some(loss) = own {
                    lengths[from] -= loss;
                }
                moves += 1;
            }
        }
        if moves <= matrix.rows() / SETTLED {
            break;
        }
    }
    Ok((labels, lengths.iter().sum()))
}

/// How much a length grows when its square does, in a form that loses no digits.
#[inline]
fn growth(length: f32, added: f32) -> f32 {
    added / ((length * length + added).max(0.0).sqrt() + length).max(f32::MIN_POSITIVE)
}

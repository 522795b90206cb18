//! Centroids from labels, and labels from centroids.

use crate::cluster::{Similarity, UNCLUSTERED};
use crate::vector::{DenseVectors, Matrix};

/// The mean of each of k clusters, at length one under the cosine; zero for an empty cluster.
/// Rows labelled `UNCLUSTERED`, and those past the end of `labels`, are left out.
pub fn centroids(
    matrix: &Matrix,
    labels: &[u32],
    k: usize,
    similarity: Similarity,
) -> DenseVectors {
    let (mut table, mut sizes) = (DenseVectors::new(matrix.columns(), k), vec![0u32; k]);
    for (row, &label) in matrix.iter().zip(labels).filter(|(_, label)| **label != UNCLUSTERED) {
        table.add(label as usize, row, 1.0);
        sizes[label as usize] += 1;
    }
    match similarity {
        Similarity::Cosine => table.normalise(),
        Similarity::Dot => {
            table.scale(&sizes.iter().map(|&size| 1.0 / size.max(1) as f32).collect::<Vec<_>>());
        }
    }
    table
}

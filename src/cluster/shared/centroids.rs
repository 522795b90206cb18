//! The centroids of clusters, and assigning documents to the nearest of them.

use super::assignment::Assignment;
use super::labels::{cluster_count, members};
use super::pairs::InvertedMatrix;
use super::space::TermSpace;
use crate::cluster::{Input, Similarity, UNCLUSTERED};
use crate::progress::{Cancelled, Progress};
use crate::vector::{Cell, DenseVectors, Matrix, largest, normalise};

/// With more clusters than this, most of the weights of dense centroids would be zeros. The
/// `threshold` method can leave thousands, which would not fit in memory that way.
const MAX_DENSE_CLUSTERS: usize = 128;

/// The mean of each cluster, at length one under the cosine.
#[derive(Debug)]
pub enum Centroids {
    Dense(DenseVectors),
    Sparse(InvertedMatrix),
}

impl Centroids {
    /// The centroids of labelled rows. Rows past the end of `labels` are left out.
    pub fn new(matrix: &Matrix, labels: &[u32], similarity: Similarity) -> Self {
        let k = cluster_count(labels).max(1);
        if k <= MAX_DENSE_CLUSTERS {
            Self::Dense(dense_centroids(matrix, labels, k, similarity))
        } else {
            Self::Sparse(InvertedMatrix::new(&sparse_centroids(matrix, labels, similarity)))
        }
    }

    pub fn k(&self) -> usize {
        match self {
            Self::Dense(vectors) => vectors.k(),
            Self::Sparse(matrix) => matrix.rows(),
        }
    }

    /// Writes the row's scalar product with each centroid to `products`, which holds k values.
    pub fn products(&self, row: &[Cell], products: &mut [f32]) {
        match self {
            Self::Dense(vectors) => vectors.products(row, products),
            Self::Sparse(matrix) => matrix.products(row, products),
        }
    }

    /// Scores each document of a set against the cluster `given` for its position. A usable one
    /// that is given none joins the nearest.
    pub fn assign(
        &self,
        input: &Input,
        space: &TermSpace,
        given: &[u32],
        progress: &Progress,
    ) -> Result<Assignment, Cancelled> {
        let scratch = || (Vec::new(), vec![0.0; self.k()]);
        Assignment::choose(given.len(), progress, scratch, |(row, products), position| {
            let label = given[position];
            if !input.is_usable(position as u32) {
                return (label, 0.0);
            }
            space.weigh(input.entries(position as u32), row);
            self.products(row, products);
            if label != UNCLUSTERED {
                return (label, products.get(label as usize).copied().unwrap_or(0.0));
            }
            let (nearest, score) = largest(products);
            (nearest as u32, score)
        })
    }
}

/// The centroids of k clusters as dense vectors; zero for an empty cluster.
pub fn dense_centroids(
    matrix: &Matrix,
    labels: &[u32],
    k: usize,
    similarity: Similarity,
) -> DenseVectors {
    let mut centroids = DenseVectors::new(matrix.columns(), k);
    let mut sizes = vec![0u32; k];
    for (row, &label) in matrix.iter().zip(labels) {
        if label != UNCLUSTERED {
            centroids.add(label as usize, row, 1.0);
            sizes[label as usize] += 1;
        }
    }
    match similarity {
        Similarity::Cosine => centroids.normalise(),
        Similarity::Dot => {
            let factors: Vec<f32> = sizes.iter().map(|&size| 1.0 / size.max(1) as f32).collect();
            centroids.scale(&factors);
        }
    }
    centroids
}

/// The centroids as sparse rows, one for each label.
pub fn sparse_centroids(matrix: &Matrix, labels: &[u32], similarity: Similarity) -> Matrix {
    let mut centroids = Matrix::new(matrix.columns());
    // By column. It is all zeros again after each cluster.
    let mut sums = vec![0.0f32; matrix.columns()];
    let mut centroid = Vec::new();
    for rows in members(labels) {
        for cell in rows.iter().flat_map(|&row| matrix.row(row as usize)) {
            let sum = &mut sums[cell.column as usize];
            if *sum == 0.0 {
                centroid.push(*cell);
            }
            *sum += cell.weight;
        }
        for cell in &mut centroid {
            cell.weight = std::mem::take(&mut sums[cell.column as usize]) / rows.len() as f32;
        }
        if similarity == Similarity::Cosine {
            normalise(&mut centroid);
        }
        centroids.push(centroid.drain(..));
    }
    centroids
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluster::shared::weighted::WeightedSample;
    use crate::cluster::testing::Planted;

    #[test]
    fn sparse_centroids_give_the_products_of_dense_ones() {
        let set = Planted::new(3, 100);
        let k = MAX_DENSE_CLUSTERS + 2;
        let labels: Vec<_> = (0..300).map(|row| row % k as u32).collect();
        for similarity in [Similarity::Cosine, Similarity::Dot] {
            let all = (0..300).collect();
            let matrix = WeightedSample::new(&set.input(), all, similarity, &Progress::default())
                .unwrap()
                .matrix;
            let mut dense = vec![0.0; k];
            let mut sparse = vec![1.0; k];
            dense_centroids(&matrix, &labels, k, similarity).products(matrix.row(7), &mut dense);
            Centroids::new(&matrix, &labels, similarity).products(matrix.row(7), &mut sparse);
            assert!(dense.iter().zip(&sparse).all(|(a, b)| (a - b).abs() <= 1e-4 * a));
        }
    }
}

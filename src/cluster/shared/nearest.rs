//! Centroids in any number: `threshold` can leave thousands, which a dense table could not hold.

use crate::cluster::shared::assignment::Assignment;
use crate::cluster::shared::centroid::centroids;
use crate::cluster::shared::pairs::InvertedMatrix;
use crate::cluster::shared::space::TermSpace;
use crate::cluster::shared::weighted::{cluster_count, members};
use crate::cluster::{Input, Similarity, UNCLUSTERED};
use crate::progress::{Cancelled, Progress};
use crate::vector::{Cell, DenseVectors, Matrix, largest, normalise};

/// With more clusters than this, most of a dense table would be zeros.
const DENSE_LIMIT: usize = 128;

/// The mean of each cluster, at length one under the cosine.
#[derive(Debug)]
pub enum Centroids {
    Dense(DenseVectors),
    Sparse(InvertedMatrix),
}

impl Centroids {
    /// The centroids of labelled rows. Rows past the end of `labels` are left out.
    pub fn new(matrix: &Matrix, labels: &[u32], similarity: Similarity) -> Self {
        match cluster_count(labels).max(1) {
            k @ ..=DENSE_LIMIT => Self::Dense(centroids(matrix, labels, k, similarity)),
            _ => Self::Sparse(InvertedMatrix::new(&sparse_centroids(matrix, labels, similarity))),
        }
    }

    pub fn k(&self) -> usize {
        match self {
            Self::Dense(table) => table.k(),
            Self::Sparse(postings) => postings.rows(),
        }
    }

    /// Writes the row's scalar product with each centroid to `products`, which holds k values.
    pub fn products(&self, row: &[Cell], products: &mut [f32]) {
        match self {
            Self::Dense(table) => table.products(row, products),
            Self::Sparse(postings) => postings.products(row, products),
        }
    }

    /// Scores each document of a set against the cluster `given` for its position. A usable one
    /// that is given none joins the nearest.
    pub fn place(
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

/// The centroids as sparse rows, one for each label.
pub fn sparse_centroids(matrix: &Matrix, labels: &[u32], similarity: Similarity) -> Matrix {
    let mut centroids = Matrix::new(matrix.columns());
    let (mut sums, mut centroid) = (vec![0.0f32; matrix.columns()], Vec::new());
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
        let (set, k) = (Planted::new(3, 100), DENSE_LIMIT + 2);
        let labels: Vec<_> = (0..300).map(|row| row % k as u32).collect();
        for similarity in [Similarity::Cosine, Similarity::Dot] {
            let all = (0..300).collect();
            let matrix = WeightedSample::new(&set.input(), all, similarity, &Progress::default())
                .unwrap()
                .matrix;
            let (mut dense, mut sparse) = (vec![0.0; k], vec![1.0; k]);
            centroids(&matrix, &labels, k, similarity).products(matrix.row(7), &mut dense);
            Centroids::new(&matrix, &labels, similarity).products(matrix.row(7), &mut sparse);
            assert!(dense.iter().zip(&sparse).all(|(a, b)| (a - b).abs() <= 1e-4 * a));
        }
    }
}

//! Clusters that change one row at a time.

use super::labels::cluster_count;
use crate::cluster::UNCLUSTERED;
use crate::vector::{DenseVectors, Matrix};

/// The clusters of a matrix's rows, with the sum of each. Late passes move few rows, so the sums
/// are updated rather than made again.
pub struct ClusterSums<'a> {
    matrix: &'a Matrix,
    labels: Vec<u32>,
    vectors: DenseVectors,
    sizes: Vec<u32>,
}

impl<'a> ClusterSums<'a> {
    /// Starts from the clusters in `labels`, which need not cover every row.
    pub fn new(matrix: &'a Matrix, labels: &[u32]) -> Self {
        let k = cluster_count(labels).max(1);
        let mut sums = Self {
            matrix,
            labels: vec![UNCLUSTERED; matrix.rows()],
            vectors: DenseVectors::new(matrix.columns(), k),
            sizes: vec![0; k],
        };
        for (row, &label) in labels.iter().enumerate() {
            sums.move_row(row, label);
        }
        sums
    }

    /// By cluster: the sum of its rows.
    pub fn vectors(&self) -> &DenseVectors {
        &self.vectors
    }

    /// By cluster: how many rows it has.
    pub fn sizes(&self) -> &[u32] {
        &self.sizes
    }

    /// The cluster of a row, if it has one yet.
    #[inline]
    pub fn cluster_of(&self, row: usize) -> Option<usize> {
        match self.labels[row] {
            UNCLUSTERED => None,
            label => Some(label as usize),
        }
    }

    /// Moves a row to a cluster, and returns whether it did. The last row of a cluster stays.
    pub fn move_row(&mut self, row: usize, to: u32) -> bool {
        if self.labels[row] == to {
            return false;
        }
        let cells = self.matrix.row(row);
        if let Some(from) = self.cluster_of(row) {
            if self.sizes[from] == 1 {
                return false;
            }
            self.vectors.add(from, cells, -1.0);
            self.sizes[from] -= 1;
        }
        self.vectors.add(to as usize, cells, 1.0);
        self.sizes[to as usize] += 1;
        self.labels[row] = to;
        true
    }

    pub fn into_labels(self) -> Vec<u32> {
        self.labels
    }
}

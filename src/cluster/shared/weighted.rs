//! The first and last stages of the classical methods: weigh a sample, and carry its clusters over
//! to the whole set.

use std::collections::HashSet;

use crate::cluster::shared::assignment::Assignment;
use crate::cluster::shared::nearest::Centroids;
use crate::cluster::shared::sample::sample;
use crate::cluster::shared::space::TermSpace;
use crate::cluster::{Input, Params, Partition, Similarity, UNCLUSTERED};
use crate::progress::{Cancelled, Progress};
use crate::vector::{Cell, Matrix};

/// Some documents of a set, as rows of weights.
#[derive(Debug)]
pub struct WeightedSample {
    /// By row of the matrix: the document's position in the set.
    pub positions: Vec<u32>,
    pub space: TermSpace,
    pub matrix: Matrix,
    pub similarity: Similarity,
}

impl WeightedSample {
    /// The documents at `positions`, weighted by their own statistics.
    pub fn new(
        input: &Input,
        positions: Vec<u32>,
        similarity: Similarity,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        progress.check()?;
        let space = TermSpace::new(input, &positions, 1, similarity, progress)?;
        let matrix = space.matrix(input, &positions, progress)?;
        Ok(Self { positions, space, matrix, similarity })
    }

    /// Up to `limit` usable documents, in seeded order.
    pub fn sample(
        input: &Input,
        limit: usize,
        params: &Params,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        Self::new(input, sample(input, limit, params.seed), params.similarity, progress)
    }

    /// Labels by position. Each row keeps its own, and any other document joins the nearest
    /// centroid. The scores are similarities to the centroids.
    pub fn spread(
        &self,
        input: &Input,
        labels: &[u32],
        progress: &Progress,
    ) -> Result<Assignment, Cancelled> {
        let centroids = Centroids::new(&self.matrix, labels, self.similarity);
        let mut given = vec![UNCLUSTERED; input.rows.len()];
        for (&position, &label) in self.positions.iter().zip(labels) {
            given[position as usize] = label;
        }
        centroids.place(input, &self.space, &given, progress)
    }

    /// The partition of the whole set that the rows' labels lead to.
    pub fn partition(
        &self,
        input: &Input,
        labels: &[u32],
        progress: &Progress,
    ) -> Result<Partition, Cancelled> {
        let assignment = self.spread(input, labels, progress)?;
        let note = sample_note(self.positions.len(), &assignment.labels);
        Ok(Partition { note, ..Partition::new(input, assignment) })
    }
}

/// Says that a sample stood in for the set, if it did.
pub fn sample_note(sampled: usize, labels: &[u32]) -> Option<String> {
    let clustered = labels.iter().filter(|&&label| label != UNCLUSTERED).count();
    (sampled < clustered).then(|| {
        format!("fitted to a sample of {sampled} documents; the others joined the nearest cluster")
    })
}

/// How many of the rows differ, counting no further than `limit`.
pub fn distinct(matrix: &Matrix, limit: usize) -> usize {
    let mut seen = HashSet::new();
    for row in matrix.iter() {
        if seen.len() == limit {
            break;
        }
        // Coarse enough that rounding cannot set two copies apart.
        let coarse = |cell: &Cell| (cell.column, cell.weight.to_bits() >> 8);
        let mut cells: Vec<_> = row.iter().map(coarse).collect();
        cells.sort_unstable();
        seen.insert(cells);
    }
    seen.len()
}

/// Some rows of a matrix, over only the columns that they use.
pub fn select(matrix: &Matrix, rows: impl Iterator<Item = u32> + Clone) -> Matrix {
    let (mut slots, mut columns) = (vec![0u32; matrix.columns()], 0);
    for cell in rows.clone().flat_map(|row| matrix.row(row as usize)) {
        let slot = &mut slots[cell.column as usize];
        if *slot == 0 {
            columns += 1;
            *slot = columns;
        }
    }
    let mut selected = Matrix::new(columns as usize);
    for row in rows {
        let renumber = |cell: &Cell| Cell { column: slots[cell.column as usize] - 1, ..*cell };
        selected.push(matrix.row(row as usize).iter().map(renumber));
    }
    selected
}

/// One more than the highest label that is not `UNCLUSTERED`.
pub fn cluster_count(labels: &[u32]) -> usize {
    labels.iter().map(|label| label.wrapping_add(1)).max().unwrap_or(0) as usize
}

/// By cluster: the indexes that have its label, in rising order.
pub fn members(labels: &[u32]) -> Vec<Vec<u32>> {
    let mut members = vec![Vec::new(); cluster_count(labels)];
    for (index, &label) in (0..).zip(labels).filter(|(_, label)| **label != UNCLUSTERED) {
        members[label as usize].push(index);
    }
    members
}

//! The first and last stages of the classical methods: weigh a sample, and carry its clusters over
//! to the whole set.

use super::assignment::Assignment;
use super::centroids::Centroids;
use super::sample::sample;
use super::space::TermSpace;
use crate::cluster::{Input, Params, Partition, Similarity, UNCLUSTERED};
use crate::progress::{Cancelled, Progress};
use crate::vector::Matrix;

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
    pub fn draw(
        input: &Input,
        limit: usize,
        params: &Params,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        Self::new(input, sample(input, limit, params.seed), params.similarity, progress)
    }

    /// Labels the whole set, given the labels of the rows. Each row keeps its own, and any other
    /// document joins the nearest centroid. The scores are similarities to the centroids.
    pub fn assign_all(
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
        centroids.assign(input, &self.space, &given, progress)
    }

    /// The partition of the whole set that the rows' labels lead to.
    pub fn partition(
        &self,
        input: &Input,
        labels: &[u32],
        progress: &Progress,
    ) -> Result<Partition, Cancelled> {
        let assignment = self.assign_all(input, labels, progress)?;
        let note = sample_note(self.positions.len(), &assignment.labels);
        Ok(Partition { note, ..Partition::new(input, assignment.labels) })
    }
}

/// Says that a sample stood in for the set, if it did.
pub fn sample_note(sampled: usize, labels: &[u32]) -> Option<String> {
    let clustered = labels.iter().filter(|&&label| label != UNCLUSTERED).count();
    if sampled >= clustered {
        return None;
    }
    Some(format!(
        "fitted to a sample of {sampled} documents; the others joined the nearest cluster"
    ))
}

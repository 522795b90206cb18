//! How similar each document is to each cluster: what the internal measures are made of.

use super::shared::centroids::Centroids;
use super::shared::features::Features;
use super::shared::labels::{cluster_sizes, labels_at};
use super::shared::sample::sample;
use super::{Input, Similarity, UNCLUSTERED, WeightedSample};
use crate::progress::{Cancelled, Progress};
use crate::vector::Matrix;

/// With terms, a document costs one product for each cluster, so the sample can be large.
const TEXT_SAMPLE_SIZE: usize = 50_000;
/// With numbers, it costs one distance for each other document.
const FEATURE_SAMPLE_SIZE: usize = 4_000;

/// One document's similarities to the other documents, summed by cluster.
#[derive(Clone, Copy, Debug)]
pub struct Affinity<'a> {
    /// Its cluster.
    pub own: usize,
    /// By cluster: the sum of its similarities to the members other than itself.
    pub sums: &'a [f32],
    /// By cluster: how many members were looked at, itself included.
    pub sizes: &'a [usize],
}

/// Visits the clustered documents, or a sample of a large set. Similarity is the cosine; for
/// numbers without text it falls from one to zero with the distance.
pub fn affinities(
    input: &Input,
    assignment: &[u32],
    progress: &Progress,
    visit: impl FnMut(Affinity),
) -> Result<(), Cancelled> {
    let mut positions = sample(input, TEXT_SAMPLE_SIZE, 0);
    positions.retain(|&position| assignment[position as usize] != UNCLUSTERED);
    if positions.is_empty() {
        return visit_points(input, assignment, progress, visit);
    }
    let labels = labels_at(assignment, &positions);
    let sample = WeightedSample::new(input, positions, Similarity::Cosine, progress)?;
    visit_rows(&sample.matrix, &labels, progress, visit)
}

/// Visits rows of length one. The sum of a row's cosines with a cluster is its product with the
/// cluster's sum, so no pair is ever looked at.
pub fn visit_rows(
    matrix: &Matrix,
    labels: &[u32],
    progress: &Progress,
    mut visit: impl FnMut(Affinity),
) -> Result<(), Cancelled> {
    let means = Centroids::new(matrix, labels, Similarity::Dot);
    let sizes = cluster_sizes(labels);
    let mut sums = vec![0.0; means.k()];
    for (row, &label) in matrix.iter().zip(labels) {
        progress.check()?;
        means.products(row, &mut sums);
        for (sum, &size) in sums.iter_mut().zip(&sizes) {
            *sum *= size as f32;
        }
        // Leave out the row's cosine with itself.
        let own = label as usize;
        sums[own] = (sums[own] - 1.0).max(0.0);
        visit(Affinity { own, sums: &sums, sizes: &sizes });
    }
    Ok(())
}

/// Visits documents that have only numeric features.
fn visit_points(
    input: &Input,
    assignment: &[u32],
    progress: &Progress,
    mut visit: impl FnMut(Affinity),
) -> Result<(), Cancelled> {
    let features = Features::new(input);
    let mut positions = features.sample(input, FEATURE_SAMPLE_SIZE, 0);
    positions.retain(|&position| assignment[position as usize] != UNCLUSTERED);
    let labels = labels_at(assignment, &positions);
    let sizes = cluster_sizes(&labels);
    let points = features.points(&positions);
    let diameter = points.diameter().max(f64::MIN_POSITIVE);
    for (index, &own) in labels.iter().enumerate() {
        progress.check()?;
        let mut sums = vec![0.0; sizes.len()];
        for (other, &label) in labels.iter().enumerate() {
            if other != index {
                let distance = points.squared_distance(index, points.point(other)).sqrt();
                sums[label as usize] += (1.0 - distance / diameter) as f32;
            }
        }
        visit(Affinity { own: own as usize, sums: &sums, sizes: &sizes });
    }
    Ok(())
}

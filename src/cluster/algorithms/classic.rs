//! Buckshot as Cutting, Karger, Pedersen and Tukey gave it in 1992: group-average clustering of
//! sqrt(kn) documents gives the seeds for a few k-means passes.

use super::{agglomerative, kmeans};
use crate::cluster::shared::linkage::Link;
use crate::cluster::shared::pairs::MAX_PAIRWISE_DOCUMENTS;
use crate::cluster::{Input, Params, Partition, WeightedSample};
use crate::progress::{Cancelled, Progress};

/// The method is meant to be quick, and the first few passes of k-means move the most documents.
const PASSES: usize = 3;

pub fn classic(
    input: &Input,
    k: usize,
    params: &Params,
    progress: &Progress,
) -> Result<Partition, Cancelled> {
    let sample = WeightedSample::draw(input, kmeans::sample_size(k), params, progress)?;
    let seed_rows =
        (k * input.rows.len()).isqrt().min(MAX_PAIRWISE_DOCUMENTS).min(sample.matrix.rows());
    let seed_matrix = sample.matrix.select(0..seed_rows as u32);
    let seeds = agglomerative::merge_rows(&seed_matrix, Link::Group, k, progress)?;
    let labels = kmeans::refine(&sample.matrix, &seeds, PASSES, params.similarity, progress)?;
    sample.partition(input, &labels, progress)
}

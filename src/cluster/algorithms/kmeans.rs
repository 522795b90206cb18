//! k-means: from seeds that differ, assign and take centroids until nothing moves.

use crate::cluster::shared::assignment::Assignment;
use crate::cluster::shared::sample::Random;
use crate::cluster::shared::seeding::choose_seeds;
use crate::cluster::shared::sums::ClusterSums;
use crate::cluster::{Input, Params, Partition, Similarity, WeightedSample};
use crate::progress::{Cancelled, Progress};
use crate::vector::{Matrix, largest, reciprocal};

/// The cosine settles long before this; the scalar product need never settle.
const MAX_PASSES: usize = 100;
/// More documents than this would barely move the centroids.
const MAX_SAMPLE_SIZE: usize = 50_000;
/// A pass costs documents times clusters, so above this k the sample shrinks in proportion...
const MAX_K_FOR_FULL_SAMPLE: usize = 64;
/// ...but not below ten documents for each of the most clusters that can be asked for.
const MIN_SAMPLE_SIZE: usize = 10_000;

pub fn kmeans(
    input: &Input,
    k: usize,
    params: &Params,
    progress: &Progress,
) -> Result<Partition, Cancelled> {
    let sample = WeightedSample::draw(input, sample_size(k), params, progress)?;
    let seeds = choose_seeds(&sample.matrix, k, &mut Random::new(params.seed), progress)?;
    let labels = refine(&sample.matrix, &seeds, MAX_PASSES, params.similarity, progress)?;
    sample.partition(input, &labels, progress)
}

/// The most documents that an iterative method fits k clusters to.
pub fn sample_size(k: usize) -> usize {
    (MAX_SAMPLE_SIZE * MAX_K_FOR_FULL_SAMPLE / k.max(1)).clamp(MIN_SAMPLE_SIZE, MAX_SAMPLE_SIZE)
}

/// Up to `passes` k-means passes from the clusters in `start`, which need not cover every row.
pub fn refine(
    matrix: &Matrix,
    start: &[u32],
    passes: usize,
    similarity: Similarity,
    progress: &Progress,
) -> Result<Vec<u32>, Cancelled> {
    let mut sums = ClusterSums::new(matrix, start);
    for _ in 0..passes {
        let nearest = nearest_clusters(matrix, &sums, similarity, progress)?;
        let mut any_moved = false;
        for (row, &label) in nearest.iter().enumerate() {
            any_moved |= sums.move_row(row, label);
        }
        if !any_moved {
            break;
        }
    }
    Ok(sums.into_labels())
}

/// By row: the cluster whose centroid is nearest. In a tie, a row stays where it is.
fn nearest_clusters(
    matrix: &Matrix,
    sums: &ClusterSums,
    similarity: Similarity,
    progress: &Progress,
) -> Result<Vec<u32>, Cancelled> {
    // By cluster: what turns its sum into its centroid.
    let scales: Vec<f32> = match similarity {
        Similarity::Cosine => sums.vectors().lengths().into_iter().map(reciprocal).collect(),
        Similarity::Dot => sums.sizes().iter().map(|&size| reciprocal(size as f32)).collect(),
    };
    let scratch = || vec![0.0; scales.len()];
    let nearest = Assignment::choose(matrix.rows(), progress, scratch, |scores, row| {
        sums.vectors().products(matrix.row(row), scores);
        for (score, scale) in scores.iter_mut().zip(&scales) {
            *score *= scale;
        }
        let (best, best_score) = largest(scores);
        match sums.cluster_of(row) {
            Some(own) if scores[own] >= best_score => (own as u32, best_score),
            _ => (best as u32, best_score),
        }
    })?;
    Ok(nearest.labels)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluster::shared::centroids::dense_centroids;
    use crate::cluster::testing::Planted;

    #[test]
    fn the_result_is_stable_under_an_obvious_pass() {
        let set = Planted::new(3, 80);
        let progress = Progress::default();
        let matrix =
            WeightedSample::draw(&set.input(), 240, &Params::default(), &progress).unwrap().matrix;
        let seeds = choose_seeds(&matrix, 7, &mut Random::new(0), &progress).unwrap();
        let labels = refine(&matrix, &seeds, MAX_PASSES, Similarity::Cosine, &progress).unwrap();
        let centroids = dense_centroids(&matrix, &labels, 7, Similarity::Cosine);
        for (row, label) in matrix.iter().zip(labels) {
            let mut cosines = [0.0; 7];
            centroids.products(row, &mut cosines);
            assert_eq!(largest(&cosines).0, label as usize);
        }
    }
}

//! Chooses the number of clusters.
//!
//! The silhouette of text goes on rising with k, so the measure is modularity: the share of all
//! similarity that lies within clusters, less the share that chance would put there.

use rayon::prelude::*;

use super::affinity::visit_rows;
use super::algorithms::{bisecting, em};
use super::shared::exchange::exchange;
use super::shared::labels::cluster_count;
use super::shared::sample::sample;
use super::{Algorithm, Input, Params, Similarity, WeightedSample};
use crate::progress::{Cancelled, Progress};
use crate::vector::Matrix;

/// Modularity favours broad topics, and each further k costs another fit.
const MAX_CLUSTERS_TRIED: usize = 24;
/// Small, since it is clustered once for every k, but over 100 documents for each cluster.
const SAMPLE_SIZE: usize = 3_000;

/// The best number of clusters, and the name of the measure that says so.
pub fn choose_k(
    input: &Input,
    params: &Params,
    progress: &Progress,
) -> Result<(usize, &'static str), Cancelled> {
    if params.algorithm == Algorithm::Gaussian
        && let Some(k) = em::choose_k(input, params.seed, progress)?
    {
        return Ok((k, "the Bayesian information criterion"));
    }
    Ok((choose_by_modularity(input, params.seed, progress)?, "modularity"))
}

fn choose_by_modularity(input: &Input, seed: u64, progress: &Progress) -> Result<usize, Cancelled> {
    let positions = sample(input, SAMPLE_SIZE, seed);
    let matrix = WeightedSample::new(input, positions, Similarity::Cosine, progress)?.matrix;
    let (mut labels, merges) = bisecting::divide(&matrix, MAX_CLUSTERS_TRIED, seed, progress)?;

    // Undoing the splits one by one gives a start for every k.
    let mut starts = Vec::new();
    for merge in merges {
        starts.push(labels.clone());
        for label in &mut labels {
            if *label == merge.absorbed as u32 {
                *label = merge.kept as u32;
            }
        }
    }

    let score_and_k = |start: Vec<u32>| {
        let labels = exchange(&matrix, &start, progress)?.labels;
        Ok((modularity(&matrix, &labels, progress)?, cluster_count(&labels)))
    };
    let scored = starts.into_par_iter().map(score_and_k).collect::<Result<Vec<_>, _>>()?;
    let best = scored.into_iter().max_by(|(a, _), (b, _)| a.total_cmp(b));
    Ok(best.map_or(1, |(_, k)| k))
}

fn modularity(matrix: &Matrix, labels: &[u32], progress: &Progress) -> Result<f64, Cancelled> {
    let mut within = 0.0;
    // By cluster: the similarity of its members to all documents.
    let mut degrees = vec![0.0; cluster_count(labels)];
    visit_rows(matrix, labels, progress, |affinity| {
        within += f64::from(affinity.sums[affinity.own]);
        degrees[affinity.own] += f64::from(affinity.sums.iter().sum::<f32>());
    })?;
    let total = degrees.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    let by_chance: f64 = degrees.iter().map(|degree| (degree / total).powi(2)).sum();
    Ok(within / total - by_chance)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluster::testing::Planted;
    use crate::cluster::{ClusterCount, scatter};

    #[test]
    fn finds_the_number_of_planted_topics_and_says_so() {
        let params =
            Params { algorithm: Algorithm::Bisecting, k: ClusterCount::Auto, ..Params::default() };
        for topics in [2, 5, 11] {
            let set = Planted::new(topics, 30);
            let partition = scatter(&set.input(), &params, &Progress::default()).unwrap();
            assert_eq!(partition.clusters, topics);
            assert_eq!(partition.note, Some(format!("k = {topics}, chosen by modularity")));
        }
    }
}

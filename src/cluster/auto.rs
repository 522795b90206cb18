//! Chooses the number of clusters.
//!
//! The silhouette of text goes on rising with k, so the measure is modularity: the share of all
//! similarity that lies within clusters, less the share that chance would put there.

use rayon::prelude::*;

use crate::cluster::affinity::of_rows;
use crate::cluster::algorithms::bisecting::divide;
use crate::cluster::algorithms::em;
use crate::cluster::shared::exchange::exchange;
use crate::cluster::shared::sample::sample;
use crate::cluster::shared::weighted::{WeightedSample, cluster_count};
use crate::cluster::{Algorithm, Input, Params, Similarity};
use crate::progress::{Cancelled, Progress};
use crate::vector::Matrix;

const MOST_CLUSTERS: usize = 24;
const SAMPLE: usize = 3_000;

/// The best number of clusters, and the name of the measure that says so.
pub fn choose(
    input: &Input,
    params: &Params,
    progress: &Progress,
) -> Result<(usize, &'static str), Cancelled> {
    if params.algorithm == Algorithm::Gaussian
        && let Some(k) = em::best_count(input, params.seed, progress)?
    {
        return Ok((k, "the Bayesian information criterion"));
    }
    let positions = sample(input, SAMPLE, params.seed);
    let matrix = WeightedSample::new(input, positions, Similarity::Cosine, progress)?.matrix;
    let (mut labels, merges) = divide(&matrix, MOST_CLUSTERS, params.seed, progress)?;
    // Undoing the splits one by one gives a start for every k.
    let mut starts = Vec::new();
    for merge in merges {
        starts.push(labels.clone());
        labels.iter_mut().filter(|l| **l == merge.gone as u32).for_each(|l| *l = merge.kept as u32);
    }
    let scored = starts.into_par_iter().map(|start| {
        let (labels, _) = exchange(&matrix, start, progress)?;
        Ok((modularity(&matrix, &labels, progress)?, cluster_count(&labels)))
    });
    let scored = scored.collect::<Result<Vec<_>, _>>()?;
    let best = scored.into_iter().max_by(|a, b| a.0.total_cmp(&b.0));
    Ok((best.map_or(1, |(_, k)| k), "modularity"))
}

fn modularity(matrix: &Matrix, labels: &[u32], progress: &Progress) -> Result<f64, Cancelled> {
    let (mut within, mut degrees) = (0.0, vec![0.0; cluster_count(labels)]);
    of_rows(matrix, labels, progress, |row| {
        within += f64::from(row.sums[row.own]);
        degrees[row.own] += f64::from(row.sums.iter().sum::<f32>());
    })?;
    let total = degrees.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    Ok(within / total - degrees.iter().map(|degree| (degree / total).powi(2)).sum::<f64>())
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

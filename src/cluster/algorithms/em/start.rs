//! The clusters that a mixture starts from.

use crate::cluster::algorithms::kmeans;
use crate::cluster::shared::features::Points;
use crate::cluster::shared::labels::cluster_count;
use crate::cluster::shared::sample::Random;
use crate::cluster::shared::seeding::choose_seeds;
use crate::cluster::{Init, Params, UNCLUSTERED, WeightedSample};
use crate::progress::{Cancelled, Progress};

/// Passes of k-means over terms. A rough start is enough, since the mixture refines it.
const TERM_PASSES: usize = 8;
/// The same over numeric features.
const POINT_PASSES: usize = 10;
/// k-means on a few numbers is cheap and easily stuck, so the best of this many runs is taken.
const POINT_RUNS: usize = 8;

/// Labels to start from: by the numeric features, by the terms, or one list of each.
pub fn starting_labels(
    sample: &WeightedSample,
    points: &Points,
    k: usize,
    params: &Params,
    progress: &Progress,
) -> Result<Vec<Vec<u32>>, Cancelled> {
    let mut random = Random::new(params.seed);
    let mut starts = Vec::new();
    if points.dimensions() > 0 {
        starts.push(match params.init {
            Init::Kmeans => kmeans_on_points(points, k, &mut random, progress)?,
            Init::Seeds => choose_seed_points(points, k, &mut random),
        });
    }
    let matrix = &sample.matrix;
    if matrix.columns() > 0 || starts.is_empty() {
        let seeds = choose_seeds(matrix, k, &mut random, progress)?;
        starts.push(match params.init {
            Init::Kmeans => {
                kmeans::refine(matrix, &seeds, TERM_PASSES, params.similarity, progress)?
            }
            Init::Seeds => seeds,
        });
    }
    Ok(starts)
}

/// The labels from the tightest of several runs of k-means.
pub fn kmeans_on_points(
    points: &Points,
    k: usize,
    random: &mut Random,
    progress: &Progress,
) -> Result<Vec<u32>, Cancelled> {
    let mut best_labels = Vec::new();
    let mut best_spread = f64::INFINITY;
    for _ in 0..POINT_RUNS {
        let mut labels = choose_seed_points(points, k, random);
        let seeds = cluster_count(&labels);
        let mut spread = 0.0;
        for _ in 0..POINT_PASSES {
            progress.check()?;
            let means = cluster_means(points, &labels, seeds);
            spread = assign_to_nearest(points, &means, &mut labels);
        }
        if spread < best_spread {
            best_spread = spread;
            best_labels = labels;
        }
    }
    Ok(best_labels)
}

/// By point: a label of its own for each of up to k points that differ, chosen by k-means++, and
/// `UNCLUSTERED` for the rest.
fn choose_seed_points(points: &Points, k: usize, random: &mut Random) -> Vec<u32> {
    let mut labels = vec![UNCLUSTERED; points.count()];
    let mut distances = vec![f32::MAX; points.count()];
    for label in 0..k as u32 {
        let Some([seed]) = random.weighted_indexes(&distances) else { break };
        labels[seed] = label;
        // A missing value is taken to be the overall mean, which is zero.
        let known_or_mean = |&value: &f64| if value.is_nan() { 0.0 } else { value };
        let centre: Vec<f64> = points.point(seed).iter().map(known_or_mean).collect();
        for (index, distance) in distances.iter_mut().enumerate() {
            *distance = distance.min(points.squared_distance(index, &centre) as f32);
        }
    }
    labels
}

/// The mean of each of k clusters. Where a cluster has no value, it is the overall mean, zero.
fn cluster_means(points: &Points, labels: &[u32], k: usize) -> Vec<Vec<f64>> {
    let mut totals = vec![vec![(0.0, 0.0); points.dimensions()]; k];
    for (index, &label) in labels.iter().enumerate() {
        if label == UNCLUSTERED {
            continue;
        }
        for ((sum, count), value) in totals[label as usize].iter_mut().zip(points.point(index)) {
            if !value.is_nan() {
                *sum += value;
                *count += 1.0;
            }
        }
    }
    let mean = |&(sum, count): &(f64, f64)| sum / count.max(1.0);
    totals.iter().map(|by_feature| by_feature.iter().map(mean).collect()).collect()
}

/// Labels each point with its nearest mean, and returns the sum of the squared distances.
fn assign_to_nearest(points: &Points, means: &[Vec<f64>], labels: &mut [u32]) -> f64 {
    let mut spread = 0.0;
    for (index, label) in labels.iter_mut().enumerate() {
        let distances = means.iter().map(|mean| points.squared_distance(index, mean));
        if let Some((nearest, distance)) =
            distances.enumerate().min_by(|(_, a), (_, b)| a.total_cmp(b))
        {
            *label = nearest as u32;
            spread += distance;
        }
    }
    spread
}

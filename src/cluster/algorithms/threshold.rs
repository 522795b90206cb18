//! One pass in seeded order: a document joins the best cluster that is near enough, or starts one.

use crate::cluster::shared::pairs::{EXACT_LIMIT, triangle};
use crate::cluster::shared::weighted::{WeightedSample, cluster_count};
use crate::cluster::{Input, Linkage, Params, Partition};
use crate::progress::{Cancelled, Progress};
use crate::vector::largest;

/// The default threshold is a quantile of the similarities among this many documents.
const SAMPLED: usize = 400;
const QUANTILES: usize = 256;

/// Without a threshold in `params`, it takes the lowest quantile that gives at least k clusters.
pub fn threshold(
    input: &Input,
    k: usize,
    params: &Params,
    progress: &Progress,
) -> Result<Partition, Cancelled> {
    let set = WeightedSample::sample(input, EXACT_LIMIT, params, progress)?;
    let pairs = triangle(&set.matrix, progress)?;
    let threshold = match params.threshold {
        Some(threshold) => threshold,
        None => choose(&pairs, params.linkage, k, progress)?,
    };
    let labels = pass(&pairs, params.linkage, threshold, usize::MAX, progress)?;
    drop(pairs);
    let partition = set.partition(input, &labels, progress)?;
    Ok(match params.threshold {
        None if labels.len() > 1 => partition.noting(format!("threshold {threshold}")),
        _ => partition,
    })
}

fn choose(
    pairs: &[Vec<f32>],
    linkage: Linkage,
    k: usize,
    progress: &Progress,
) -> Result<f32, Cancelled> {
    let sampled = pairs.iter().take(SAMPLED).flatten();
    // At zero everything would join the first cluster.
    let mut values: Vec<_> = sampled.copied().filter(|&value| value > 0.0).collect();
    values.sort_unstable_by(f32::total_cmp);
    let quantile = |step| values.get(step * values.len().saturating_sub(1) / QUANTILES);
    let candidates: Vec<_> = (0..=QUANTILES).filter_map(quantile).map(|&v| shorten(v)).collect();
    let (mut low, mut high) = (0, candidates.len().saturating_sub(1));
    while low < high {
        let middle = low.midpoint(high);
        if cluster_count(&pass(pairs, linkage, candidates[middle], k, progress)?) >= k {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    Ok(candidates.get(low).copied().unwrap_or(0.5))
}

/// Rounds down to three digits, so that the threshold shown can be typed in to the same effect.
fn shorten(value: f32) -> f32 {
    let scale = 10f64.powi(2 - value.log10().floor() as i32);
    ((f64::from(value) * 0.9999 * scale).floor() / scale) as f32
}

/// Each item's cluster. Stops early once there are `enough` clusters.
fn pass(
    pairs: &[Vec<f32>],
    linkage: Linkage,
    threshold: f32,
    enough: usize,
    progress: &Progress,
) -> Result<Vec<u32>, Cancelled> {
    let (mut labels, mut clusters) = (Vec::new(), Vec::<Vec<u32>>::new());
    while labels.len() < pairs.len() && clusters.len() < enough {
        progress.check()?;
        let earlier = &pairs[labels.len()];
        let link = |members: &Vec<u32>| {
            let values = members.iter().map(|&member| earlier[member as usize]);
            match linkage {
                Linkage::Single => values.fold(f32::MIN, f32::max),
                Linkage::Complete => values.fold(f32::MAX, f32::min),
                Linkage::Average | Linkage::Centroid => values.sum::<f32>() / members.len() as f32,
            }
        };
        let (mut best, link) = largest(&clusters.iter().map(link).collect::<Vec<_>>());
        // The slack keeps copies together at a threshold of one, whatever the rounding.
        if clusters.is_empty() || link < threshold * (1.0 - 1e-5) {
            best = clusters.len();
            clusters.push(Vec::new());
        }
        clusters[best].push(labels.len() as u32);
        labels.push(best as u32);
    }
    Ok(labels)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluster::testing::Planted;

    #[test]
    fn single_takes_the_largest_similarity_and_complete_the_smallest() {
        // Items 0 and 1 belong together. Item 2 has links of .6, .4 and .2 to them.
        let pairs = [vec![], vec![0.9], vec![0.6, 0.2]];
        let progress = Progress::default();
        for (linkage, link) in
            [(Linkage::Single, 0.6), (Linkage::Average, 0.4), (Linkage::Complete, 0.2)]
        {
            assert_eq!(pass(&pairs, linkage, link, 9, &progress).unwrap(), [0, 0, 0]);
            assert_eq!(pass(&pairs, linkage, link + 0.01, 9, &progress).unwrap(), [0, 0, 1]);
        }
    }

    #[test]
    fn a_document_joins_the_best_cluster_not_the_first() {
        let pairs = [vec![], vec![0.0], vec![0.6, 0.7]];
        let progress = Progress::default();
        assert_eq!(pass(&pairs, Linkage::Single, 0.5, 9, &progress).unwrap(), [0, 1, 1]);
    }

    #[test]
    fn the_threshold_in_the_note_gives_the_same_clusters() {
        let (set, progress) = (Planted::new(4, 30), Progress::default());
        let chosen = threshold(&set.input(), 6, &Params::default(), &progress).unwrap();
        let stated = chosen.note.unwrap().strip_prefix("threshold ").unwrap().parse().ok();
        let params = Params { threshold: stated, ..Params::default() };
        let given = threshold(&set.input(), 2, &params, &progress).unwrap();
        assert!(chosen.clusters >= 6);
        assert_eq!(given.assignment, chosen.assignment);
    }
}

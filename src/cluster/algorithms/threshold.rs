//! One pass in seeded order: a document joins the best cluster that is near enough, or starts one.

use crate::cluster::shared::labels::cluster_count;
use crate::cluster::shared::pairs::{MAX_PAIRWISE_DOCUMENTS, products_with_earlier};
use crate::cluster::{Input, Linkage, Params, Partition, WeightedSample};
use crate::progress::{Cancelled, Progress};
use crate::vector::largest;

/// The default threshold is a quantile of the similarities among this many documents, which make
/// about 80,000 pairs.
const QUANTILE_DOCUMENTS: usize = 400;
/// A binary search among this many quantiles takes about eight passes.
const QUANTILES: usize = 256;
/// The threshold when no two documents share a term. Any value above zero would do.
const FALLBACK_THRESHOLD: f32 = 0.5;
/// A link may fall short of the threshold by this share of it. That keeps copies together at a
/// threshold of one, whatever the rounding.
const TOLERANCE: f32 = 1e-5;

/// Without a threshold in `params`, it takes the lowest quantile that gives at least k clusters.
pub fn threshold(
    input: &Input,
    k: usize,
    params: &Params,
    progress: &Progress,
) -> Result<Partition, Cancelled> {
    let sample = WeightedSample::draw(input, MAX_PAIRWISE_DOCUMENTS, params, progress)?;
    let similarities = products_with_earlier(&sample.matrix, progress)?;
    let threshold = match params.threshold {
        Some(threshold) => threshold,
        None => choose_threshold(&similarities, params.linkage, k, progress)?,
    };
    let labels = one_pass(&similarities, params.linkage, threshold, usize::MAX, progress)?;
    // They may fill 200 MB.
    drop(similarities);

    let mut partition = sample.partition(input, &labels, progress)?;
    if params.threshold.is_none() && labels.len() > 1 {
        partition.prepend_note(&format!("threshold {threshold}"));
    }
    Ok(partition)
}

/// Searches the quantiles for the lowest that gives at least k clusters.
fn choose_threshold(
    similarities: &[Vec<f32>],
    linkage: Linkage,
    k: usize,
    progress: &Progress,
) -> Result<f32, Cancelled> {
    let mut values: Vec<f32> =
        similarities.iter().take(QUANTILE_DOCUMENTS).flatten().copied().collect();
    // At zero everything would join the first cluster.
    values.retain(|&value| value > 0.0);
    if values.is_empty() {
        return Ok(FALLBACK_THRESHOLD);
    }
    values.sort_unstable_by(f32::total_cmp);
    let quantile = |step: usize| round_down(values[step * (values.len() - 1) / QUANTILES]);

    let mut low = 0;
    let mut high = QUANTILES;
    while low < high {
        let middle = low.midpoint(high);
        let labels = one_pass(similarities, linkage, quantile(middle), k, progress)?;
        if cluster_count(&labels) >= k {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    Ok(quantile(low))
}

/// Rounds down to three digits, so that the threshold shown can be typed in to the same effect.
fn round_down(value: f32) -> f32 {
    let scale = 10f64.powi(2 - value.log10().floor() as i32);
    // The result stays just below a value that has only three digits itself.
    let just_below = f64::from(value) * 0.9999;
    ((just_below * scale).floor() / scale) as f32
}

/// Each document's cluster, given its similarities to the documents before it. Stops early once
/// there are `max_clusters`.
fn one_pass(
    similarities: &[Vec<f32>],
    linkage: Linkage,
    threshold: f32,
    max_clusters: usize,
    progress: &Progress,
) -> Result<Vec<u32>, Cancelled> {
    let mut labels = Vec::new();
    let mut clusters: Vec<Vec<u32>> = Vec::new();
    for (document, to_earlier) in similarities.iter().enumerate() {
        if clusters.len() >= max_clusters {
            break;
        }
        progress.check()?;
        let links: Vec<f32> =
            clusters.iter().map(|members| link(to_earlier, members, linkage)).collect();
        let (mut label, best_link) = largest(&links);
        if clusters.is_empty() || best_link < threshold * (1.0 - TOLERANCE) {
            label = clusters.len();
            clusters.push(Vec::new());
        }
        clusters[label].push(document as u32);
        labels.push(label as u32);
    }
    Ok(labels)
}

/// How near a document is to a cluster, given its similarities to other documents.
#[inline]
fn link(similarities: &[f32], members: &[u32], linkage: Linkage) -> f32 {
    let values = members.iter().map(|&member| similarities[member as usize]);
    match linkage {
        Linkage::Single => values.fold(f32::MIN, f32::max),
        Linkage::Complete => values.fold(f32::MAX, f32::min),
        Linkage::Average | Linkage::Centroid => values.sum::<f32>() / members.len() as f32,
    }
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
            assert_eq!(one_pass(&pairs, linkage, link, 9, &progress).unwrap(), [0, 0, 0]);
            assert_eq!(one_pass(&pairs, linkage, link + 0.01, 9, &progress).unwrap(), [0, 0, 1]);
        }
    }

    #[test]
    fn a_document_joins_the_best_cluster_not_the_first() {
        let pairs = [vec![], vec![0.0], vec![0.6, 0.7]];
        let progress = Progress::default();
        assert_eq!(one_pass(&pairs, Linkage::Single, 0.5, 9, &progress).unwrap(), [0, 1, 1]);
    }

    #[test]
    fn the_threshold_in_the_note_gives_the_same_clusters() {
        let set = Planted::new(4, 30);
        let progress = Progress::default();
        let chosen = threshold(&set.input(), 6, &Params::default(), &progress).unwrap();
        let stated = chosen.note.unwrap().strip_prefix("threshold ").unwrap().parse().ok();
        let params = Params { threshold: stated, ..Params::default() };
        let given = threshold(&set.input(), 2, &params, &progress).unwrap();
        assert!(chosen.clusters >= 6);
        assert_eq!(given.assignment, chosen.assignment);
    }
}

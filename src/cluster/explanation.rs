//! Why a document is in its cluster, whichever algorithm put it there.

use super::shared::centroids::Centroids;
use super::shared::labels::{labels_at, members};
use super::shared::sample::sample_from;
use super::{Input, Partition, Similarity, UNCLUSTERED, WeightedSample};
use crate::progress::Progress;
use crate::vector::{DenseVectors, TermId};

/// The centroids of a larger set come from about this many documents, since the user is waiting.
const SAMPLE_SIZE: usize = 5_000;
/// However small a cluster's share of the sample, this many of its members stand for it.
const MIN_SAMPLED_MEMBERS: usize = 8;
/// About as many terms as fit on one line.
const MAX_TERMS: usize = 10;

/// What ties a document to its cluster.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Explanation {
    /// Its cosine with the cluster's centroid; without text, its probability of being a member.
    pub similarity: f32,
    /// The terms that it shares with the other members, each with its part of `similarity`,
    /// largest first.
    pub terms: Vec<(TermId, f32)>,
    /// The cluster that came second, and the same measure for it. A mixture model's probabilities
    /// decide which that is.
    pub runner_up: Option<(u32, f32)>,
}

/// Explains the document at a position, unless it is in no cluster.
pub fn explain(input: &Input, partition: &Partition, position: usize) -> Option<Explanation> {
    let own = *partition.assignment.get(position)?;
    if own == UNCLUSTERED {
        return None;
    }
    let own = own as usize;
    let k = partition.clusters;
    let log_probabilities =
        partition.log_probabilities.as_ref().map(|all| &all[position * k..][..k]);

    let (scores, terms) = if let Some(logs) = log_probabilities
        && !input.is_usable(position as u32)
    {
        (logs.iter().map(|log| log.exp()).collect(), Vec::new())
    } else {
        let positions = sample_around(input, partition, position as u32);
        let labels = labels_at(&partition.assignment, &positions);
        // Nothing can cancel this progress, so it cannot fail.
        let sample =
            WeightedSample::new(input, positions, Similarity::Cosine, &Progress::default()).ok()?;
        (cosines_with_centroids(&sample, &labels, k), shared_terms(input, &sample, &labels))
    };

    let ranking = log_probabilities.unwrap_or(&scores);
    // `max_by` takes the last of a tie, so going backwards favours the larger cluster.
    let others = (0..k).rev().filter(|&cluster| cluster != own);
    let second = others.max_by(|&a, &b| ranking[a].total_cmp(&ranking[b]));
    let runner_up = second.map(|cluster| (cluster as u32, scores[cluster]));
    Some(Explanation { similarity: scores[own], terms, runner_up })
}

/// The given position, followed by a sample of each cluster.
fn sample_around(input: &Input, partition: &Partition, position: u32) -> Vec<u32> {
    let mut positions = vec![position];
    for members in members(&partition.assignment) {
        let share = (members.len() * SAMPLE_SIZE).div_ceil(input.rows.len());
        let others = members.into_iter().filter(|&member| member != position);
        positions.extend(sample_from(input, others, share.max(MIN_SAMPLED_MEMBERS), 0));
    }
    positions
}

/// The cosine of the sample's first document with each of k centroids.
fn cosines_with_centroids(sample: &WeightedSample, labels: &[u32], k: usize) -> Vec<f32> {
    let centroids = Centroids::new(&sample.matrix, labels, sample.similarity);
    let mut cosines = vec![0.0; centroids.k()];
    centroids.products(sample.matrix.row(0), &mut cosines);
    cosines.resize(k, 0.0);
    cosines
}

/// The terms that the sample's first document shares with the rest of its cluster, each with its
/// part of the cosine, largest first.
fn shared_terms(input: &Input, sample: &WeightedSample, labels: &[u32]) -> Vec<(TermId, f32)> {
    let mut cluster_sum = DenseVectors::new(sample.matrix.columns(), 1);
    for (row, &label) in sample.matrix.iter().zip(labels) {
        if label == labels[0] {
            cluster_sum.add(0, row, 1.0);
        }
    }
    let length = cluster_sum.lengths()[0];

    // The row has a cell for each of the document's terms that is not banned, in the same order.
    let terms = input.entries(sample.positions[0]).iter().map(|entry| entry.term());
    let terms = terms.filter(|term| !input.banned.contains(term));
    let mut shared = Vec::new();
    for (term, cell) in terms.zip(sample.matrix.row(0)) {
        let weight_in_others = cluster_sum.line(cell.column as usize)[0] - cell.weight;
        let part = cell.weight * weight_in_others / length;
        if part > 0.0 {
            shared.push((term, part));
        }
    }
    shared.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    shared.truncate(MAX_TERMS);
    shared
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluster::testing::Planted;

    fn example() -> (Planted, Partition) {
        let documents = [vec![1, 2, 3, 9], vec![1, 1, 2], vec![1, 4], vec![3, 5], vec![6], vec![]];
        let assignment = vec![0, 0, 0, 2, 1, UNCLUSTERED];
        (Planted::of(documents), Partition { clusters: 3, assignment, ..Partition::default() })
    }

    #[test]
    fn names_the_shared_terms_and_the_next_nearest_cluster() {
        let (set, partition) = example();
        let why = explain(&set.input(), &partition, 0).unwrap();
        assert_eq!(why.terms.iter().map(|term| term.0.0).collect::<Vec<_>>(), [1, 2]);
        assert!(
            matches!(why.runner_up, Some((2, cosine)) if 0.0 < cosine && cosine < why.similarity)
        );
        let banned = explain(&Input { banned: &[TermId(1)], ..set.input() }, &partition, 0);
        assert_eq!(banned.unwrap().terms[0].0, TermId(2));
        assert_eq!(explain(&set.input(), &partition, 5), None);
    }

    #[test]
    fn probabilities_decide_the_runner_up() {
        let (set, mut partition) = example();
        partition.log_probabilities = Some([-0.1, -3.0, -4.0].repeat(6));
        assert_eq!(explain(&set.input(), &partition, 0).unwrap().runner_up, Some((1, 0.0)));
    }
}

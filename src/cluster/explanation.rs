//! Why a document is in its cluster, whichever algorithm put it there.

use crate::cluster::shared::nearest::Centroids;
use crate::cluster::shared::sample::{lowest, rank};
use crate::cluster::shared::weighted::{WeightedSample, members};
use crate::cluster::{Input, Partition, Similarity, UNCLUSTERED};
use crate::progress::Progress;
use crate::vector::{DenseVectors, TermId};

/// The centroids of a larger set come from about this many documents.
const SAMPLE: usize = 5_000;
/// However small a cluster's share of the sample, this many of its members stand for it.
const FEWEST_MEMBERS: usize = 8;
const MOST_TERMS: usize = 10;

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
    let own = *partition.assignment.get(position).filter(|&&own| own != UNCLUSTERED)? as usize;
    let k = partition.clusters;
    let logs = partition.log_probabilities.as_ref().map(|all| &all[position * k..][..k]);
    let (scores, terms) = match logs {
        Some(logs) if !input.is_usable(position as u32) => {
            (logs.iter().map(|log| log.exp()).collect(), Vec::new())
        }
        _ => compare(input, partition, position as u32)?,
    };
    let ranking = logs.unwrap_or(&scores);
    let others = (0..k).rev().filter(|&cluster| cluster != own);
    let second = others.max_by(|&a, &b| ranking[a].total_cmp(&ranking[b]));
    let runner_up = second.map(|cluster| (cluster as u32, scores[cluster]));
    Some(Explanation { similarity: scores[own], terms, runner_up })
}

type Terms = Vec<(TermId, f32)>;

/// A document's cosine with each centroid, and the terms that make up that with its own.
fn compare(input: &Input, partition: &Partition, position: u32) -> Option<(Vec<f32>, Terms)> {
    let mut positions = vec![position];
    for members in members(&partition.assignment) {
        let quota = (members.len() * SAMPLE).div_ceil(input.rows.len()).max(FEWEST_MEMBERS);
        let others = members.into_iter().filter(|&member| member != position);
        positions.extend(lowest(others.map(|member| (rank(input.key(member), 0), member)), quota));
    }
    let labels: Vec<_> = positions.iter().map(|&p| partition.assignment[p as usize]).collect();
    let set =
        WeightedSample::new(input, positions, Similarity::Cosine, &Progress::default()).ok()?;
    let (row, centroids) =
        (set.matrix.row(0), Centroids::new(&set.matrix, &labels, set.similarity));
    let mut cosines = vec![0.0; centroids.k()];
    centroids.products(row, &mut cosines);
    cosines.resize(partition.clusters, 0.0);

    let mut sum = DenseVectors::new(set.matrix.columns(), 1);
    let fellows = set.matrix.iter().zip(&labels).filter(|(_, label)| **label == labels[0]);
    fellows.for_each(|(fellow, _)| sum.add(0, fellow, 1.0));
    let length = sum.lengths()[0];
    // The space holds every term of the document that is not banned, in the order of its entries.
    let terms = input.entries(position).iter().map(|entry| entry.term());
    let parts = terms.filter(|term| !input.banned.contains(term)).zip(row).map(|(term, cell)| {
        (term, cell.weight * (sum.line(cell.column as usize)[0] - cell.weight) / length)
    });
    let mut terms: Terms = parts.filter(|&(_, part)| part > 0.0).collect();
    terms.sort_by(|a, b| b.1.total_cmp(&a.1));
    terms.truncate(MOST_TERMS);
    Some((cosines, terms))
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

//! Carries clusters over from some examples to a whole set.

use super::shared::assignment::Assignment;
use super::shared::centroids::Centroids;
use super::shared::labels::cluster_count;
use super::{Input, Partition, Similarity, UNCLUSTERED, WeightedSample};
use crate::document::Row;
use crate::progress::{Cancelled, Progress};

/// A vote is a similarity in millionths, because whole numbers add up to the same in any order.
const VOTES_PER_SIMILARITY: f32 = 1e6;

/// Gives each document the cluster whose examples' centroid is nearest. `examples` are positions
/// with their clusters, which they keep; the rest of a thread stays together, with its examples if
/// it has any. Clusters keep their numbers, so they are in no order of size, and one without
/// examples is empty.
pub fn extend(
    input: &Input,
    examples: &[(u32, u32)],
    progress: &Progress,
) -> Result<Partition, Cancelled> {
    let mut examples = examples.to_vec();
    examples.retain(|&(_, cluster)| cluster != UNCLUSTERED);
    examples.sort_by_key(|&(position, _)| input.key(position));
    let (positions, clusters): (Vec<u32>, Vec<u32>) = examples.into_iter().unzip();

    // Labels number only the clusters that have examples, so that no centroid is empty.
    let mut cluster_by_label = clusters.clone();
    cluster_by_label.sort_unstable();
    cluster_by_label.dedup();
    let label_of = |cluster: &u32| cluster_by_label.partition_point(|other| other < cluster) as u32;
    let labels: Vec<u32> = clusters.iter().map(label_of).collect();

    let sample = WeightedSample::new(input, positions, Similarity::Cosine, progress)?;
    let mut assignment = sample.assign_all(input, &labels, progress)?;
    if let Some(threads) = input.threads {
        let united = unite_threads(input, threads, &assignment, &sample.positions);
        let centroids = Centroids::new(&sample.matrix, &labels, sample.similarity);
        assignment = centroids.assign(input, &sample.space, &united, progress)?;
    }

    let cluster_of =
        |&label: &u32| cluster_by_label.get(label as usize).copied().unwrap_or(UNCLUSTERED);
    Ok(Partition {
        clusters: cluster_count(&cluster_by_label),
        assignment: assignment.labels.iter().map(cluster_of).collect(),
        ..Partition::default()
    })
}

/// The labels once each thread has moved to the cluster that has most of its examples, or failing
/// that, most of its similarity. The examples themselves do not move.
fn unite_threads(
    input: &Input,
    threads: &[Row],
    assignment: &Assignment,
    examples: &[u32],
) -> Vec<u32> {
    let Assignment { labels, scores } = assignment;
    let mut is_example = vec![false; labels.len()];
    for &position in examples {
        is_example[position as usize] = true;
    }
    let support = |group: &&[usize]| {
        let examples = group.iter().filter(|&&position| is_example[position]).count();
        let vote = |&position: &usize| (scores[position] * VOTES_PER_SIMILARITY) as u64;
        (examples, group.iter().map(vote).sum::<u64>())
    };

    let thread_of = |position: usize| threads[input.rows[position].index()];
    let mut positions: Vec<usize> = (0..labels.len()).collect();
    positions.sort_by_key(|&position| (thread_of(position), labels[position]));
    let mut united = labels.clone();
    for thread in positions.chunk_by(|&a, &b| thread_of(a) == thread_of(b)) {
        let groups = thread.chunk_by(|&a, &b| labels[a] == labels[b]);
        let clustered = groups.filter(|group| labels[group[0]] != UNCLUSTERED);
        let Some(winner) = clustered.max_by_key(support) else { continue };
        for &position in thread {
            if !is_example[position] {
                united[position] = labels[winner[0]];
            }
        }
    }
    united
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluster::testing::Planted;

    #[test]
    fn examples_keep_their_numbers_and_draw_their_topics() {
        let set = Planted::new(2, 40);
        let examples: Vec<_> = (0..10).map(|i| (i, [3, 1][i as usize % 2])).collect();
        let partition = extend(&set.input(), &examples, &Progress::default()).unwrap();
        assert_eq!((partition.clusters, partition.assignment), (4, [3, 1].repeat(40)));
    }

    #[test]
    fn threads_stay_whole_and_follow_their_examples() {
        let terms = [vec![1], vec![2], vec![2], vec![2], vec![1, 2], vec![2], vec![], vec![]];
        let (set, threads) = (Planted::of(terms), [0, 0, 0, 3, 4, 4, 4, 7].map(Row));
        let input = Input { threads: Some(&threads), ..set.input() };
        let partition = extend(&input, &[(0, 0), (3, 1)], &Progress::default()).unwrap();
        assert_eq!(partition.assignment, [0, 0, 0, 1, 1, 1, 1, UNCLUSTERED]);
    }

    #[test]
    fn without_examples_nothing_is_clustered() {
        let partition = extend(&Planted::new(1, 2).input(), &[], &Progress::default()).unwrap();
        assert_eq!((partition.clusters, partition.assignment), (0, vec![UNCLUSTERED; 2]));
    }
}

//! Carries clusters over from some examples to a whole set.

use crate::cluster::shared::assignment::Assignment;
use crate::cluster::shared::nearest::Centroids;
use crate::cluster::shared::weighted::{WeightedSample, cluster_count};
use crate::cluster::{Input, Partition, Similarity, UNCLUSTERED};
use crate::document::Row;
use crate::progress::{Cancelled, Progress};

/// Gives each document the cluster whose examples' centroid is nearest. `examples` are positions
/// with their clusters, which they keep; the rest of a thread stays together, with its examples if
/// it has any. Clusters keep their numbers, so they are in no order of size, and one without
/// examples is empty.
pub fn extend(
    input: &Input,
    examples: &[(u32, u32)],
    progress: &Progress,
) -> Result<Partition, Cancelled> {
    let mut examples: Vec<_> = examples.iter().filter(|(_, c)| *c != UNCLUSTERED).collect();
    examples.sort_by_key(|&&(position, _)| input.key(position));
    let mut numbers: Vec<_> = examples.iter().map(|&&(_, cluster)| cluster).collect();
    numbers.sort_unstable();
    numbers.dedup();
    let label = |cluster| numbers.partition_point(|&number| number < cluster) as u32;
    let (positions, labels): (Vec<_>, Vec<_>) = examples.iter().map(|e| (e.0, label(e.1))).unzip();

    let set = WeightedSample::new(input, positions, Similarity::Cosine, progress)?;
    let mut assignment = set.spread(input, &labels, progress)?;
    if let Some(threads) = input.threads {
        let mut fixed = vec![false; input.rows.len()];
        set.positions.iter().for_each(|&position| fixed[position as usize] = true);
        let united = unite(input, threads, &assignment, &fixed);
        let centroids = Centroids::new(&set.matrix, &labels, set.similarity);
        assignment = centroids.place(input, &set.space, &united, progress)?;
    }
    let number = |&label: &u32| numbers.get(label as usize).copied().unwrap_or(UNCLUSTERED);
    Ok(Partition {
        clusters: cluster_count(&numbers),
        assignment: assignment.labels.iter().map(number).collect(),
        centrality: assignment.scores,
        ..Partition::default()
    })
}

/// The labels once each thread has voted: its fixed documents first, and then by similarity.
fn unite(input: &Input, threads: &[Row], assignment: &Assignment, fixed: &[bool]) -> Vec<u32> {
    let Assignment { labels, scores } = assignment;
    let thread = |position: usize| threads[input.rows[position].index()];
    let mut order: Vec<_> = (0..labels.len()).collect();
    order.sort_by_key(|&position| (thread(position), labels[position]));
    let mut united = labels.clone();
    for members in order.chunk_by(|&a, &b| thread(a) == thread(b)) {
        let parties = members.chunk_by(|&a, &b| labels[a] == labels[b]);
        let winner = parties.filter(|party| labels[party[0]] != UNCLUSTERED).max_by_key(|party| {
            // Whole numbers add up to the same in any order.
            let votes: u64 = party.iter().map(|&member| (scores[member] * 1e6) as u64).sum();
            (party.iter().filter(|&&member| fixed[member]).count(), votes)
        });
        if let Some(winner) = winner {
            members.iter().filter(|&&m| !fixed[m]).for_each(|&m| united[m] = labels[winner[0]]);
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

//! The last stage of every algorithm: labels to a partition.

use std::cmp::Reverse;

use crate::cluster::shared::assignment::Assignment;
use crate::cluster::{Input, Partition, UNCLUSTERED};

impl Partition {
    /// Numbers the clusters of an assignment by position from the largest down, equal sizes by
    /// their lowest key. Labels may have gaps; the scores become the centrality.
    pub fn new(input: &Input, assignment: Assignment) -> Self {
        let Assignment { mut labels, scores } = assignment;
        let count = labels.iter().map(|label| label.wrapping_add(1)).max().unwrap_or(0) as usize;
        let mut sizes = vec![0; count + 1];
        labels.iter().for_each(|&label| sizes[count.min(label as usize)] += 1);
        let mut order: Vec<_> = (0..count).filter(|&label| sizes[label] > 0).collect();
        order.sort_by_key(|&label| Reverse(sizes[label]));
        if order.windows(2).any(|pair| sizes[pair[0]] == sizes[pair[1]]) {
            let mut keys = vec![u64::MAX; count + 1];
            for (&label, row) in labels.iter().zip(input.rows) {
                let lowest = &mut keys[count.min(label as usize)];
                *lowest = input.keys[row.index()].min(*lowest);
            }
            order.sort_by_key(|&label| (Reverse(sizes[label]), keys[label]));
        }
        let mut numbers = vec![UNCLUSTERED; count];
        for (number, &label) in order.iter().enumerate() {
            numbers[label] = number as u32;
        }
        for label in &mut labels {
            *label = numbers.get(*label as usize).copied().unwrap_or(UNCLUSTERED);
        }
        Self { clusters: order.len(), assignment: labels, centrality: scores, ..Self::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluster::testing::Planted;

    #[test]
    fn clusters_are_numbered_by_size_and_then_by_key() {
        let mut set = Planted::new(1, 5);
        set.keys = vec![9, 8, 7, 6, 5];
        let labels = vec![0, 7, UNCLUSTERED, 3, 7];
        let partition = Partition::new(&set.input(), Assignment { labels, scores: vec![0.0; 5] });
        assert_eq!((partition.clusters, partition.assignment), (3, vec![2, 0, UNCLUSTERED, 1, 0]));
    }
}

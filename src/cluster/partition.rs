//! The last stage of every algorithm: labels to a partition.

use std::cmp::Reverse;

use super::centroid::Assignment;
use super::{Input, Partition, UNCLUSTERED};

impl Partition {
    /// Numbers the clusters of an assignment by position from the largest down, equal sizes by
    /// their lowest key. Labels may have gaps; the scores become the centrality.
    pub fn new(input: &Input, assignment: Assignment) -> Self {
        let Assignment { mut labels, scores } = assignment;
        let count = labels.iter().map(|label| label.wrapping_add(1)).max().unwrap_or(0) as usize;
        let mut tallies = vec![(0u32, u64::MAX); count];
        for (&label, row) in labels.iter().zip(input.rows) {
            if let Some((size, key)) = tallies.get_mut(label as usize) {
                *size += 1;
                *key = input.keys[row.index()].min(*key);
            }
        }
        let mut order: Vec<_> = (0..count).filter(|&label| tallies[label].0 > 0).collect();
        order.sort_by_key(|&label| (Reverse(tallies[label].0), tallies[label].1));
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
    use super::super::planted::Planted;
    use super::*;

    #[test]
    fn clusters_are_numbered_by_size_and_then_by_key() {
        let mut set = Planted::new(1, 5);
        set.keys = vec![9, 8, 7, 6, 5];
        let labels = vec![0, 7, UNCLUSTERED, 3, 7];
        let partition = Partition::new(&set.input(), Assignment { labels, scores: vec![0.0; 5] });
        assert_eq!((partition.clusters, partition.assignment), (3, vec![2, 0, UNCLUSTERED, 1, 0]));
    }
}

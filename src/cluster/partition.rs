//! What every method returns.

use std::cmp::Reverse;

use super::Input;
use super::shared::labels::cluster_sizes;

/// The cluster of a document that has nothing to be clustered by.
pub const UNCLUSTERED: u32 = u32::MAX;

/// A set split into clusters, none of them empty, numbered from the largest down.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Partition {
    /// How many clusters there are.
    pub clusters: usize,
    /// By position: the document's cluster, or `UNCLUSTERED`.
    pub assignment: Vec<u32>,
    /// For the mixture models, by position and then cluster: ln P(cluster | document).
    pub log_probabilities: Option<Vec<f32>>,
    /// What a user should know of how it was made, such as that a sample stood in for the set.
    pub note: Option<String>,
}

impl Partition {
    /// Numbers clusters from the largest down, equal sizes by their lowest key. The labels are by
    /// position, and may have gaps.
    pub fn new(input: &Input, mut labels: Vec<u32>) -> Self {
        let sizes = cluster_sizes(&labels);
        let mut order: Vec<usize> = (0..sizes.len()).filter(|&label| sizes[label] > 0).collect();
        order.sort_by_key(|&label| Reverse(sizes[label]));
        // Finding the keys takes a pass over the set, so it is done only when they are needed.
        let has_tie = order.windows(2).any(|pair| sizes[pair[0]] == sizes[pair[1]]);
        if has_tie {
            let keys = lowest_keys(input, &labels, sizes.len());
            order.sort_by_key(|&label| (Reverse(sizes[label]), keys[label]));
        }

        let mut numbers = vec![UNCLUSTERED; sizes.len()];
        for (number, &label) in order.iter().enumerate() {
            numbers[label] = number as u32;
        }
        for label in &mut labels {
            *label = numbers.get(*label as usize).copied().unwrap_or(UNCLUSTERED);
        }
        Self { clusters: order.len(), assignment: labels, ..Self::default() }
    }

    /// Puts a remark at the front of the note.
    pub(super) fn prepend_note(&mut self, remark: &str) {
        self.note = Some(match &self.note {
            Some(note) => format!("{remark}; {note}"),
            None => remark.to_owned(),
        });
    }
}

/// By label: the lowest key among its documents.
fn lowest_keys(input: &Input, labels: &[u32], k: usize) -> Vec<u64> {
    let mut keys = vec![u64::MAX; k];
    for (&label, row) in labels.iter().zip(input.rows) {
        if label != UNCLUSTERED {
            keys[label as usize] = keys[label as usize].min(input.keys[row.index()]);
        }
    }
    keys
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
        let partition = Partition::new(&set.input(), labels);
        assert_eq!((partition.clusters, partition.assignment), (3, vec![2, 0, UNCLUSTERED, 1, 0]));
    }
}

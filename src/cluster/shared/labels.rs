//! Lists of labels: a cluster's number, or `UNCLUSTERED`, for each of some documents.

use crate::cluster::UNCLUSTERED;

/// One more than the highest label that is not `UNCLUSTERED`.
pub fn cluster_count(labels: &[u32]) -> usize {
    // `UNCLUSTERED` wraps round to zero, which lets this loop do without branches.
    labels.iter().map(|label| label.wrapping_add(1)).max().unwrap_or(0) as usize
}

/// By cluster: how many have its label.
pub fn cluster_sizes(labels: &[u32]) -> Vec<usize> {
    // Neighbours mostly have one label. With one counter for it, each would wait for the last.
    let mut counters = vec![[0; 4]; cluster_count(labels)];
    for (index, &label) in labels.iter().enumerate() {
        if let Some(counters) = counters.get_mut(label as usize) {
            counters[index % 4] += 1;
        }
    }
    counters.iter().map(|counters| counters.iter().sum()).collect()
}

/// By cluster: the indexes that have its label, in rising order.
pub fn members(labels: &[u32]) -> Vec<Vec<u32>> {
    let mut members = vec![Vec::new(); cluster_count(labels)];
    for (index, &label) in labels.iter().enumerate() {
        if label != UNCLUSTERED {
            members[label as usize].push(index as u32);
        }
    }
    members
}

/// The labels at some positions, in that order.
pub fn labels_at(labels: &[u32], positions: &[u32]) -> Vec<u32> {
    positions.iter().map(|&position| labels[position as usize]).collect()
}

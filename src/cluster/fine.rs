//! Many small clusters, made when indexing, by which rows are laid out and searched.

use super::buckshot::buckshot;
use super::{Input, Partition, UNCLUSTERED};
use crate::progress::{Cancelled, Progress};

/// Splits a collection into about the square root of its size in clusters. Threads stay whole, so
/// only a thread with no terms at all is `UNCLUSTERED`.
pub fn fine(input: &Input, progress: &Progress) -> Result<Partition, Cancelled> {
    let partition = buckshot(input, input.rows.len().isqrt().min(64), 0, progress)?;
    let (mut labels, scores) = (partition.assignment, partition.centrality);
    if let Some(threads) = input.threads {
        let mut by_thread = vec![UNCLUSTERED; threads.len()];
        for (row, &label) in input.rows.iter().zip(&labels) {
            let chosen = &mut by_thread[threads[row.index()].index()];
            *chosen = label.min(*chosen);
        }
        labels = input.rows.iter().map(|row| by_thread[threads[row.index()].index()]).collect();
    }
    Ok(Partition::new(input, super::centroid::Assignment { labels, scores }))
}

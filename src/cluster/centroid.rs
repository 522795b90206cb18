//! Centroids from labels, and labels from centroids.

use rayon::prelude::*;

use super::{Similarity, UNCLUSTERED};
use crate::progress::{Cancelled, Progress};
use crate::vector::{Matrix, Table};

/// Rows that one task handles between two checks for cancellation.
const CHUNK: usize = 512;

/// A cluster for each of some rows or positions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Assignment {
    pub labels: Vec<u32>,
    /// The similarity of each to its cluster.
    pub scores: Vec<f32>,
}

impl Assignment {
    /// Calls `choose` in parallel for each index below `count`, with scratch space from `scratch`.
    /// Each choice stands alone, so the number of threads changes nothing.
    pub fn choose<S>(
        count: usize,
        progress: &Progress,
        scratch: impl Fn() -> S + Sync + Send,
        choose: impl Fn(&mut S, usize) -> (u32, f32) + Sync,
    ) -> Result<Self, Cancelled> {
        let (mut labels, mut scores) = (vec![0; count], vec![0.0; count]);
        let chunks = labels.par_chunks_mut(CHUNK).zip(scores.par_chunks_mut(CHUNK)).enumerate();
        chunks.try_for_each_init(scratch, |scratch, (chunk, (labels, scores))| {
            for (i, (label, score)) in labels.iter_mut().zip(scores).enumerate() {
                (*label, *score) = choose(scratch, chunk * CHUNK + i);
            }
            progress.check()
        })?;
        Ok(Self { labels, scores })
    }
}

/// The mean of each of k clusters, at length one under the cosine; zero for an empty cluster.
/// Rows labelled `UNCLUSTERED`, and those past the end of `labels`, are left out.
pub fn centroids(matrix: &Matrix, labels: &[u32], k: usize, similarity: Similarity) -> Table {
    let (mut table, mut sizes) = (Table::new(matrix.columns(), k), vec![0u32; k]);
    for (row, &label) in matrix.iter().zip(labels).filter(|(_, label)| **label != UNCLUSTERED) {
        table.add(label as usize, row, 1.0);
        sizes[label as usize] += 1;
    }
    match similarity {
        Similarity::Cosine => table.normalise(),
        Similarity::Dot => {
            table.scale(&sizes.iter().map(|&size| 1.0 / size.max(1) as f32).collect::<Vec<_>>());
        }
    }
    table
}

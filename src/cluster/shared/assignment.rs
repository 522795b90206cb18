//! A cluster and a score for each of some documents.

use rayon::prelude::*;

use crate::progress::{Cancelled, Progress};

/// Rows that one task handles between two checks for cancellation. Fewer would cost more in
/// scheduling than they gain.
const ROWS_PER_TASK: usize = 512;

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
        let mut labels = vec![0; count];
        let mut scores = vec![0.0; count];
        let tasks = labels.par_chunks_mut(ROWS_PER_TASK).zip(scores.par_chunks_mut(ROWS_PER_TASK));
        tasks.enumerate().try_for_each_init(scratch, |scratch, (task, (labels, scores))| {
            let first = task * ROWS_PER_TASK;
            for (offset, (label, score)) in labels.iter_mut().zip(scores).enumerate() {
                (*label, *score) = choose(scratch, first + offset);
            }
            progress.check()
        })?;
        Ok(Self { labels, scores })
    }
}

//! A cluster and a score for each of some documents.

use rayon::prelude::*;

use crate::progress::{Cancelled, Progress};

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

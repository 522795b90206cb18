//! Splitting panes into the parts that are named as their topics.
//!
//! Placing every document a second time would add a third to a scatter. So only a sample of a large
//! pane is placed, and the rest when one of its topics is chosen.

use std::fmt;

use super::collection::Collection;
use super::view::View;
use crate::cluster::{self, Input};
use crate::digest::Members;
use crate::document::Row;
use crate::progress::Progress;
use crate::vector::TermId;

/// About this many documents of a larger pane are placed, which gives its topics' sizes to within
/// about 2% of the pane.
const SAMPLE_DOCUMENTS: usize = 4000;

/// Splits the panes of one scatter. The same pane always gives the same parts.
pub(super) struct TopicSplitter {
    collection: Collection,
    banned: Vec<TermId>,
    panes: usize,
    seed: u64,
    /// Panes that numbers alone made have no topics.
    features_only: bool,
}

impl TopicSplitter {
    pub fn new(view: &View, panes: usize) -> Self {
        Self {
            collection: view.collection().clone(),
            banned: view.banned_terms(),
            panes,
            seed: view.settings().params.seed,
            features_only: view.settings().features_only,
        }
    }

    /// Splits a pane, or a sample of it.
    pub fn members(&self, rows: Vec<Row>, progress: &Progress) -> anyhow::Result<Members> {
        let mut members = Members { rows, ..Members::default() };
        if !self.features_only {
            let sample = self.sample(&members.rows);
            members.subclusters = self.split(&sample, &sample, progress)?;
            members.left_out = members.rows.len() - sample.len();
        }
        Ok(members)
    }

    /// The parts of a whole pane, in the order of its `Members::subclusters`.
    pub fn split_whole(&self, pane: &[Row]) -> anyhow::Result<Vec<Vec<Row>>> {
        self.split(&self.sample(pane), pane, &Progress::default())
    }

    /// Splits `placed` into the parts that `sample`, which is some of it, shows.
    fn split(
        &self,
        sample: &[Row],
        placed: &[Row],
        progress: &Progress,
    ) -> anyhow::Result<Vec<Vec<Row>>> {
        let index = self.collection.index();
        let input = Input {
            vectors: index.similarity().vectors_of(placed)?,
            rows: placed,
            keys: index.documents().keys(),
            threads: index.documents().threads(),
            banned: &self.banned,
            features: &[],
        };
        let fitted = index.without_repeats(sample);
        Ok(cluster::topics(&input, &fitted, self.panes, self.seed, progress)?)
    }

    /// Whole threads at even steps, or all of a pane that is not much larger than a sample.
    fn sample(&self, pane: &[Row]) -> Vec<Row> {
        let step = (pane.len() / SAMPLE_DOCUMENTS).max(1);
        let Some(threads) = self.collection.index().documents().threads() else {
            return pane.iter().step_by(step).copied().collect();
        };
        let threads = pane.chunk_by(|a, b| threads[a.index()] == threads[b.index()]);
        threads.step_by(step).flatten().copied().collect()
    }
}

impl fmt::Debug for TopicSplitter {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("TopicSplitter").finish_non_exhaustive()
    }
}

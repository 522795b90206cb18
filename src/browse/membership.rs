//! Which pane a document landed in, and why.

use super::view::View;
use crate::cluster::{self, UNCLUSTERED};
use crate::document::Row;
use crate::progress::Progress;

/// Where a document landed.
#[derive(Clone, Debug)]
pub struct Membership {
    /// Its pane.
    pub pane: usize,
    /// With a mixture model, its probability for each pane.
    pub probabilities: Option<Vec<f32>>,
    /// With a mixture model, the natural logarithm of its odds against the runner-up.
    pub log_odds: Option<f32>,
}

/// Why a document is in its pane.
#[derive(Clone, Debug)]
pub struct Explanation {
    /// Its pane.
    pub pane: usize,
    /// The terms that most tie it to the pane.
    pub terms: Vec<String>,
    /// Its cosine with the pane's centroid.
    pub similarity: f32,
    /// The pane that came second, and its cosine with that one's.
    pub runner_up: Option<(usize, f32)>,
    /// As in [`Membership`].
    pub probabilities: Option<Vec<f32>>,
    /// As in [`Membership`].
    pub log_odds: Option<f32>,
}

impl View {
    /// Where a document landed, if the view has been scattered.
    pub fn membership(&self, row: Row) -> Option<Membership> {
        let scatter = self.cached_scatter()?;
        let position = self.position(row)?;
        let own = scatter.pane_index_at(position);
        let mut membership = Membership { pane: own + 1, probabilities: None, log_odds: None };

        let partition = scatter.partition();
        if let Some(all_logs) = &partition.log_probabilities
            && partition.assignment[position] != UNCLUSTERED
        {
            let logs = &all_logs[position * partition.clusters..][..partition.clusters];
            let others = (0..logs.len()).filter(|&other| other != own);
            let runner_up = others.map(|other| logs[other]).reduce(f32::max);
            membership.probabilities = Some(logs.iter().map(|log| log.exp()).collect());
            membership.log_odds = runner_up.map(|runner_up| logs[own] - runner_up);
        }
        Some(membership)
    }

    /// Why a document is in its pane, unless it is outside the set or has no usable words.
    pub fn explain(&self, row: Row, progress: &Progress) -> anyhow::Result<Option<Explanation>> {
        let scatter = self.scatter(progress)?;
        let (Some(position), Some(membership)) = (self.position(row), self.membership(row)) else {
            return Ok(None);
        };
        let reasons = self.with_cluster_input(|input| {
            Ok(cluster::explain(input, scatter.partition(), position))
        })?;
        let Some(reasons) = reasons else { return Ok(None) };
        let terms = self.spellings(reasons.terms.iter().map(|&(term, _)| term))?;
        Ok(Some(Explanation {
            pane: membership.pane,
            terms,
            similarity: reasons.similarity,
            runner_up: reasons.runner_up.map(|(cluster, cosine)| (cluster as usize + 1, cosine)),
            probabilities: membership.probabilities,
            log_odds: membership.log_odds,
        }))
    }
}

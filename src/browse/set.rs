//! The documents that a step leaves, with their scores if it ranked them.

use std::sync::Arc;

use crate::document::Row;
use crate::search::{Hit, Probe};

/// Distinct rows in rising order. Clones share them.
#[derive(Clone)]
pub struct DocumentSet {
    /// `None` is the whole collection, whose rows the index already has.
    rows: Option<Arc<[Row]>>,
    scores: Option<Arc<[f32]>>,
    probe: Option<Arc<Probe>>,
    footer_hits: usize,
}

impl DocumentSet {
    pub fn whole_collection() -> Self {
        Self { rows: None, scores: None, probe: None, footer_hits: 0 }
    }

    pub fn unranked(mut rows: Vec<Row>) -> Self {
        rows.sort();
        rows.dedup();
        Self { rows: Some(rows.into()), scores: None, probe: None, footer_hits: 0 }
    }

    pub fn ranked(mut hits: Vec<Hit>) -> Self {
        hits.sort_by_key(|hit| hit.row);
        hits.dedup_by_key(|hit| hit.row);
        Self {
            rows: Some(hits.iter().map(|hit| hit.row).collect()),
            scores: Some(hits.iter().map(|hit| hit.score).collect()),
            probe: None,
            footer_hits: 0,
        }
    }

    pub fn with_probe(self, probe: Option<Arc<Probe>>) -> Self {
        Self { probe, ..self }
    }

    pub fn with_footer_hits(self, footer_hits: usize) -> Self {
        Self { footer_hits, ..self }
    }

    /// How many documents a query left out, since they match only by a list's tag or footer.
    pub fn footer_hits(&self) -> usize {
        self.footer_hits
    }

    /// The rows, unless the set is the whole collection.
    pub fn rows(&self) -> Option<&[Row]> {
        self.rows.as_deref()
    }

    /// One score for each row, if the set is ranked.
    pub fn scores(&self) -> Option<&[f32]> {
        self.scores.as_deref()
    }

    /// What a "more like this" step looked for.
    pub fn probe(&self) -> Option<&Arc<Probe>> {
        self.probe.as_ref()
    }
}

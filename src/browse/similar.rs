//! "More like this" from documents, panes or a typed text.

use std::sync::Arc;

use anyhow::ensure;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::parts::PanePart;
use super::set::DocumentSet;
use super::view::View;
use crate::cluster::sample::{lowest, rank};
use crate::digest;
use crate::document::Row;
use crate::progress::Progress;
use crate::search::{self, Hit, Probe, Via};
use crate::vector::TermId;

/// How many documents a "more like this" step keeps: enough to be scattered again.
const STEP_HITS: usize = 200;
/// Replies quote each other, so without a limit one thread would fill the list.
const MAX_HITS_PER_THREAD: usize = 3;
/// More are fetched than kept, because the limit on threads removes some.
const STEP_CANDIDATES: usize = 4 * STEP_HITS;
/// A centroid is taken from a sample, so that a large pane costs no more than a small one.
const MAX_CENTROID_SAMPLE: usize = 500;
/// As in Rocchio's method, unwanted documents count for less than wanted ones.
const UNWANTED_WEIGHT: f32 = 0.5;
/// How many terms explain a hit, and how many words of a text a label shows. Each must fit a line.
const SHARED_TERMS: usize = 6;
const LABEL_WORDS: usize = 8;

/// What "more like this" goes by. Its parts count equally.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Like {
    /// Documents to be like.
    pub ids: Vec<String>,
    /// Documents to be unlike.
    pub unwanted: Vec<String>,
    /// Panes whose centroid to be like.
    pub panes: Vec<usize>,
    /// Topics that count with the panes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub topics: Vec<PanePart>,
    /// A text to be like.
    pub text: Option<String>,
}

impl Like {
    /// Like some panes and topics.
    pub fn parts(parts: &[PanePart]) -> Self {
        let mut like = Self::default();
        for &part in parts {
            match part.topic {
                Some(_) => like.topics.push(part),
                None => like.panes.push(part.pane),
            }
        }
        like
    }

    /// Its panes and its topics together.
    pub fn panes_and_topics(&self) -> Vec<PanePart> {
        [PanePart::wholes(&self.panes), self.topics.clone()].concat()
    }

    /// Whether it goes by panes, whose numbers hold for one scatter only.
    pub(super) fn names_panes(&self) -> bool {
        !self.panes.is_empty() || !self.topics.is_empty()
    }
}

/// The documents that are most like something.
pub struct SimilarDocuments {
    /// Best first.
    pub hits: Vec<Hit>,
    view: View,
    probe: Probe,
}

impl SimilarDocuments {
    /// The terms that explain a hit.
    pub fn shared_terms(&self, row: Row) -> anyhow::Result<Vec<String>> {
        self.view.terms_shared_with(&self.probe, row)
    }
}

impl View {
    /// The `count` documents of the set that are most like something, without those it names.
    pub fn similar(
        &self,
        like: &Like,
        via: Via,
        count: usize,
        progress: &Progress,
    ) -> anyhow::Result<SimilarDocuments> {
        self.similar_among(like, self.set().rows(), via, count, progress)
    }

    fn similar_among(
        &self,
        like: &Like,
        among: Option<&[Row]>,
        via: Via,
        count: usize,
        progress: &Progress,
    ) -> anyhow::Result<SimilarDocuments> {
        ensure!(
            !like.ids.is_empty() || like.names_panes() || like.text.is_some(),
            "name a document, a pane or a text to find more like"
        );
        let wanted = self.collection().find_all(&like.ids)?;
        let unwanted = self.collection().find_all(&like.unwanted)?;

        let mut parts = vec![(self.centroid(&wanted), 1.0)];
        if like.names_panes() {
            let rows = self.scatter(progress)?.rows_of_parts(&like.panes_and_topics())?;
            parts.push((self.centroid(&rows), 1.0));
        }
        if let Some(text) = &like.text {
            parts.push((Probe::of_text(self.index(), text), 1.0));
        }
        parts.push((self.centroid(&unwanted), -UNWANTED_WEIGHT));
        let banned = self.banned_terms();
        let terms = parts.iter().flat_map(|(part, weight)| part.scaled(*weight));
        let probe = Probe::sum(terms.filter(|(term, _)| banned.binary_search(term).is_err()));

        let mut named = [wanted, unwanted].concat();
        named.sort_unstable();
        let hits = search::similar(self.index(), &probe, &named, among, via, count)?;
        Ok(SimilarDocuments { hits, view: self.clone(), probe })
    }

    fn centroid(&self, rows: &[Row]) -> Probe {
        let index = self.index();
        let ranked = rows.iter().map(|&row| (rank(index.key(row), 0), row.0));
        let sample: Vec<Row> = lowest(ranked, MAX_CENTROID_SAMPLE).into_iter().map(Row).collect();
        Probe::of_rows(index, &sample)
    }

    /// What a "more like this" step keeps of some rows.
    pub(super) fn similar_set(
        &self,
        like: &Like,
        rows: &[Row],
        via: Via,
        progress: &Progress,
    ) -> anyhow::Result<DocumentSet> {
        let SimilarDocuments { mut hits, probe, .. } =
            self.similar_among(like, Some(rows), via, STEP_CANDIDATES, progress)?;
        let mut hits_by_thread = HashMap::<Row, usize>::default();
        hits.retain(|hit| {
            let count = hits_by_thread.entry(self.index().thread(hit.row)).or_default();
            *count += 1;
            *count <= MAX_HITS_PER_THREAD
        });
        hits.truncate(STEP_HITS);
        Ok(DocumentSet::ranked(hits).with_probe(Some(Arc::new(probe))))
    }

    /// A "more like this" step in a few words.
    pub(super) fn similar_label(&self, like: &Like, progress: &Progress) -> anyhow::Result<String> {
        if let Some(text) = &like.text {
            let words: Vec<&str> = text.split_whitespace().take(LABEL_WORDS).collect();
            return Ok(format!("like \"{}\"", words.join(" ")));
        }
        if like.names_panes() {
            let label = self.scatter(progress)?.label_of_parts(&like.panes_and_topics())?;
            return Ok(format!("like {label}"));
        }
        if let [id] = like.ids.as_slice() {
            let row = self.collection().find(id)?;
            return Ok(format!("like \"{}\"", digest::bare_title(self.index(), row)?));
        }
        Ok(format!("like {} documents", like.ids.len()))
    }

    /// After a "more like this" step: the terms that explain a hit, for a screen. Damage is shown in
    /// their place.
    pub fn shared_terms(&self, row: Row) -> Vec<String> {
        let Some(probe) = self.set().probe() else { return Vec::new() };
        self.terms_shared_with(probe, row).unwrap_or_else(|error| vec![error.to_string()])
    }

    fn terms_shared_with(&self, probe: &Probe, row: Row) -> anyhow::Result<Vec<String>> {
        self.spellings(probe.shared(self.index(), row).into_iter().take(SHARED_TERMS))
    }

    pub(super) fn spellings(
        &self,
        terms: impl Iterator<Item = TermId>,
    ) -> anyhow::Result<Vec<String>> {
        terms.map(|term| Ok(self.index().vocabulary().spelling(term)?.to_owned())).collect()
    }
}

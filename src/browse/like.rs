//! "More like this" from documents, panes or a typed text.

use std::sync::Arc;

use anyhow::ensure;
use foldhash::HashMap;

use super::step::Like;
use super::view::{Set, View};
use crate::cluster::sample::{lowest, rank};
use crate::digest;
use crate::document::Row;
use crate::progress::Progress;
use crate::search::{self, Hit, Probe, Via};

/// How many documents a "more like this" step keeps, and how many of them from one thread.
const HITS: usize = 200;
const MOST_OF_A_THREAD: usize = 3;
/// A centroid is taken from this many documents at most.
const CENTROID_SAMPLE: usize = 500;
/// How much the unwanted documents count against the wanted.
const UNWANTED_WEIGHT: f32 = 0.5;
const SHARED_TERMS: usize = 6;

/// The documents that are most like something.
pub struct Alike {
    /// Best first.
    pub hits: Vec<Hit>,
    view: View,
    probe: Probe,
}

impl Alike {
    /// The terms that explain a hit.
    pub fn shared_terms(&self, row: Row) -> Vec<String> {
        self.view.spell_shared(&self.probe, row)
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
    ) -> anyhow::Result<Alike> {
        self.similar_among(like, self.rows(), via, count, progress)
    }

    fn similar_among(
        &self,
        like: &Like,
        rows: &[Row],
        via: Via,
        count: usize,
        progress: &Progress,
    ) -> anyhow::Result<Alike> {
        ensure!(
            !like.ids.is_empty() || !like.panes.is_empty() || like.text.is_some(),
            "name a document, a pane or a text to find more like"
        );
        let index = self.index();
        let find = |ids: &[String]| {
            ids.iter().map(|id| self.collection().find(id)).collect::<anyhow::Result<Vec<Row>>>()
        };
        let (wanted, unwanted) = (find(&like.ids)?, find(&like.unwanted)?);
        let panes =
            if like.panes.is_empty() { Vec::new() } else { self.pane_rows(&like.panes, progress)? };
        let centroid = |rows: &[Row]| {
            let sample =
                lowest(rows.iter().map(|&row| (rank(index.key(row), 0), row.0)), CENTROID_SAMPLE);
            Probe::of_rows(index, &sample.into_iter().map(Row).collect::<Vec<_>>())
        };
        let parts = [
            (centroid(&wanted), 1.0),
            (centroid(&panes), 1.0),
            (like.text.as_ref().map(|text| Probe::of_text(index, text)).unwrap_or_default(), 1.0),
            (centroid(&unwanted), -UNWANTED_WEIGHT),
        ];
        let banned = self.banned_terms();
        let terms = parts.iter().flat_map(|(part, factor)| part.scaled(*factor));
        let probe = Probe::sum(terms.filter(|(term, _)| banned.binary_search(term).is_err()));
        let mut given = [wanted, unwanted].concat();
        given.sort_unstable();
        Ok(Alike {
            hits: search::similar(index, &probe, &given, rows, via, count),
            view: self.clone(),
            probe,
        })
    }

    /// The best hits, without letting one thread fill the list.
    pub(super) fn varied_hits(
        &self,
        like: &Like,
        rows: &[Row],
        via: Via,
        progress: &Progress,
    ) -> anyhow::Result<Set> {
        let Alike { mut hits, probe, .. } =
            self.similar_among(like, rows, via, 4 * HITS, progress)?;
        let mut listed = HashMap::<Row, usize>::default();
        hits.retain(|hit| {
            let listed = listed.entry(self.index().thread(hit.row)).or_default();
            *listed += 1;
            *listed <= MOST_OF_A_THREAD
        });
        hits.truncate(HITS);
        Ok(Set { probe: Some(Arc::new(probe)), ..Set::ranked(hits) })
    }

    /// A "more like this" in a few words.
    pub(super) fn describe(&self, like: &Like, progress: &Progress) -> anyhow::Result<String> {
        let what = match (like.ids.as_slice(), &like.text) {
            (_, Some(text)) => {
                format!("\"{}\"", text.split_whitespace().take(8).collect::<Vec<_>>().join(" "))
            }
            _ if !like.panes.is_empty() => self.scatter(progress)?.labels(&like.panes)?,
            ([id], _) => {
                format!("\"{}\"", digest::title(self.index(), self.collection().find(id)?, true))
            }
            (ids, _) => format!("{} documents", ids.len()),
        };
        Ok(format!("like {what}"))
    }

    /// After a "more like this" step: the terms that explain a hit.
    pub fn shared_terms(&self, row: Row) -> Vec<String> {
        self.0.set.probe.as_ref().map(|probe| self.spell_shared(probe, row)).unwrap_or_default()
    }

    fn spell_shared(&self, probe: &Probe, row: Row) -> Vec<String> {
        let shared = probe.shared(self.index(), row).into_iter().take(SHARED_TERMS);
        shared.map(|term| self.index().spelling(term).to_owned()).collect()
    }
}

//! A set of documents with the steps that led to it.

use std::sync::{Arc, OnceLock};

use anyhow::ensure;

use super::collection::Collection;
use super::panes::Scatter;
use super::step::{Settings, Step};
use super::tree::Outline;
use crate::document::Row;
use crate::index::Index;
use crate::progress::Progress;
use crate::search::{self, Hit, Matching, Probe, Query};
use crate::text::grouped;

/// What a step leaves.
#[derive(Clone, Default)]
pub(super) struct Set {
    /// In rising order; `None` is the whole collection.
    pub rows: Option<Arc<[Row]>>,
    /// One a row, if the set is ranked.
    pub scores: Option<Arc<[f32]>>,
    /// What a "more like this" looked for.
    pub probe: Option<Arc<Probe>>,
}

impl Set {
    pub fn of(mut rows: Vec<Row>) -> Self {
        rows.sort();
        rows.dedup();
        Self { rows: Some(rows.into()), ..Self::default() }
    }

    pub fn ranked(mut hits: Vec<Hit>) -> Self {
        hits.sort_by_key(|hit| hit.row);
        hits.dedup_by_key(|hit| hit.row);
        let rows = Some(hits.iter().map(|hit| hit.row).collect());
        Self { rows, scores: Some(hits.iter().map(|hit| hit.score).collect()), probe: None }
    }
}

pub(super) struct Place {
    collection: Collection,
    /// The view before, the step from it, and that step in a few words.
    pub from: Option<(View, Step, String)>,
    settings: Settings,
    pub set: Set,
    pub scatter: OnceLock<Arc<Scatter>>,
    /// By direction.
    pub trees: [OnceLock<Arc<Outline>>; 2],
}

/// A set of documents, and the steps that led to it. A view never changes, so undoing a step is
/// going back to its parent.
#[derive(Clone)]
pub struct View(pub(super) Arc<Place>);

impl View {
    /// The whole collection.
    pub fn root(collection: &Collection, settings: Settings) -> Self {
        Self::new(collection, None, settings, Set::default())
    }

    fn new(
        collection: &Collection,
        from: Option<(View, Step, String)>,
        settings: Settings,
        set: Set,
    ) -> Self {
        let collection = collection.clone();
        Self(Arc::new(Place {
            collection,
            from,
            settings,
            set,
            scatter: OnceLock::new(),
            trees: Default::default(),
        }))
    }

    pub(super) fn then(&self, step: Step, crumb: String, set: Set) -> Self {
        let settings = match &step {
            Step::Adjust { settings } => settings.clone(),
            _ => self.settings().clone(),
        };
        Self::new(self.collection(), Some((self.clone(), step, crumb)), settings, set)
    }

    /// The view that a step leads to. It may be empty, and is not scattered yet.
    pub fn apply(&self, step: Step, progress: &Progress) -> anyhow::Result<Self> {
        let index = self.index();
        let searched = |anywhere: bool| if anywhere { index.live() } else { self.rows() };
        let everywhere = |anywhere: bool| {
            if anywhere && self.len() < index.live().len() { " in all" } else { "" }
        };
        let (crumb, set) = match &step {
            Step::Gather { panes } => {
                (self.scatter(progress)?.labels(panes)?, Set::of(self.pane_rows(panes, progress)?))
            }
            Step::Drop { panes } => {
                let scatter = self.scatter(progress)?;
                let others: Vec<usize> =
                    (1..=scatter.panes.len()).filter(|pane| !panes.contains(pane)).collect();
                (
                    format!("not {}", scatter.labels(panes)?),
                    Set::of(self.pane_rows(&others, progress)?),
                )
            }
            Step::Nodes { direction, nodes } => {
                let (crumb, rows) = self.tree(*direction, progress)?.gather(nodes)?;
                (crumb, Set::of(rows))
            }
            Step::Query { query, anywhere, via } => {
                let found = search::search(
                    index,
                    &Query::parse(query)?,
                    searched(*anywhere),
                    *via,
                    progress,
                )?;
                let shown = if query.contains(['"', ':']) {
                    query.trim().to_owned()
                } else {
                    format!("\"{}\"", query.trim())
                };
                (shown + everywhere(*anywhere), Set::ranked(found.hits))
            }
            Step::Similar { like, anywhere, via } => {
                let set = self.varied_hits(like, searched(*anywhere), *via, progress)?;
                (self.describe(like, progress)? + everywhere(*anywhere), set)
            }
            Step::Threads => ("whole threads".to_owned(), self.whole_threads()),
            Step::Ids { ids } => {
                let rows = ids
                    .iter()
                    .map(|id| self.collection().find(id))
                    .collect::<anyhow::Result<Vec<Row>>>()?;
                let set = self.keeping_scores(
                    rows.into_iter().filter(|&row| self.position(row).is_some()).collect(),
                );
                (format!("{} chosen", grouped(ids.len())), set)
            }
            Step::Adjust { settings } => {
                ensure!(
                    settings.features_only <= !settings.features.is_empty(),
                    "--features-only needs --features"
                );
                (String::new(), self.0.set.clone())
            }
        };
        Ok(self.then(step, crumb, set))
    }

    fn whole_threads(&self) -> Set {
        let index = self.index();
        let mut wanted = vec![false; index.rows()];
        self.rows().iter().for_each(|&row| wanted[index.thread(row).index()] = true);
        let rows = index.live().iter().copied().filter(|&row| wanted[index.thread(row).index()]);
        self.keeping_scores(rows.collect())
    }

    /// Other rows, with the scores that they have here.
    pub(super) fn keeping_scores(&self, rows: Vec<Row>) -> Set {
        match self.0.set.scores {
            Some(_) => {
                let hits =
                    rows.into_iter().map(|row| Hit { row, score: self.score(row).unwrap_or(0.0) });
                Set { probe: self.0.set.probe.clone(), ..Set::ranked(hits.collect()) }
            }
            None => Set::of(rows),
        }
    }

    pub(super) fn index(&self) -> &Index {
        self.0.collection.index()
    }

    pub(super) fn position(&self, row: Row) -> Option<usize> {
        self.rows().binary_search(&row).ok()
    }

    /// The view before the last step.
    pub fn parent(&self) -> Option<&Self> {
        self.0.from.as_ref().map(|(parent, ..)| parent)
    }

    /// The last step.
    pub fn step(&self) -> Option<&Step> {
        self.0.from.as_ref().map(|(_, step, _)| step)
    }

    /// The views from the root to this one.
    pub(super) fn path(&self) -> Vec<&Self> {
        let mut path: Vec<&Self> =
            std::iter::successors(Some(self), |view| view.parent()).collect();
        path.reverse();
        path
    }

    /// The collection that it is a part of.
    pub fn collection(&self) -> &Collection {
        &self.0.collection
    }

    /// How it is scattered.
    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    /// Its documents, in no order that means anything.
    pub fn rows(&self) -> &[Row] {
        self.0.set.rows.as_deref().unwrap_or(self.index().live())
    }

    /// How many documents it has.
    pub fn len(&self) -> usize {
        self.rows().len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether its documents have scores, as those of a search do.
    pub fn is_ranked(&self) -> bool {
        self.0.set.scores.is_some()
    }

    /// A document's score, if the set is ranked.
    pub fn score(&self, row: Row) -> Option<f32> {
        Some(self.0.set.scores.as_ref()?[self.position(row)?])
    }

    /// The `count` documents with the highest scores, best first.
    pub fn best(&self, count: usize) -> Vec<Hit> {
        let scores = self.0.set.scores.as_deref().unwrap_or_default();
        let hits = std::iter::zip(self.rows(), scores).map(|(&row, &score)| Hit { row, score });
        search::best(self.index(), hits.collect(), count)
    }

    /// The collection's name, and then each step that changed the set, in a few words.
    pub fn crumbs(&self) -> Vec<String> {
        let steps = self
            .path()
            .into_iter()
            .filter_map(|view| view.0.from.as_ref())
            .map(|(.., crumb)| crumb.clone());
        std::iter::once(self.collection().name().to_owned())
            .chain(steps.filter(|crumb| !crumb.is_empty()))
            .collect()
    }

    /// The words and phrases that the trail has searched for. A prefix keeps its `*`.
    pub fn words(&self) -> Vec<String> {
        let mut wanted = Vec::new();
        for view in self.path() {
            if let Some(Step::Query { query, .. }) = view.step()
                && let Ok(query) = Query::parse(query)
            {
                wanted.extend(query.wanted().into_iter().map(|words| match words.matching {
                    Matching::Prefix => words.text.clone(),
                    _ => words.text.trim_end_matches('*').to_owned(),
                }));
            }
        }
        wanted
    }
}

//! A set of documents with the steps that led to it.

use std::sync::{Arc, OnceLock};

use super::annotations::difference;
use super::collection::Collection;
use super::scatter::Scatter;
use super::set::DocumentSet;
use super::settings::Settings;
use super::step::Step;
use super::tree::Outline;
use crate::cluster::{Direction, Params};
use crate::digest::Burst;
use crate::document::Row;
use crate::index::Index;
use crate::progress::Progress;
use crate::search::{self, Hit};

/// Gives the shell command that leads to a view. Only the command line knows its flags, so it hands
/// this to the browser and to reports. It may write a file.
pub type CommandPrinter = fn(&View) -> String;

/// A set of documents, and the steps that led to it. A view never changes, so undoing a step is
/// going back to its parent. Clones are cheap, and share what has been worked out.
#[derive(Clone)]
pub struct View(Arc<ViewData>);

struct ViewData {
    collection: Collection,
    /// `None` for the root.
    last_step: Option<LastStep>,
    settings: Settings,
    set: DocumentSet,
    /// What was set aside when the root was made.
    aside: Arc<[Row]>,
    scatter: OnceLock<Arc<Scatter>>,
    bursts: OnceLock<Arc<[Burst]>>,
    top_down_tree: OnceLock<Arc<Outline>>,
    bottom_up_tree: OnceLock<Arc<Outline>>,
}

/// How a view was made from its parent.
pub(super) struct LastStep {
    pub parent: View,
    pub step: Step,
    /// The step in a few words. It is empty if the step kept the set as it was.
    pub label: String,
}

impl View {
    /// The whole collection, without what the user has set aside.
    pub fn root(collection: &Collection, settings: Settings) -> Self {
        let aside = collection.annotations().aside();
        if aside.is_empty() {
            return Self::root_with_aside(collection, settings);
        }
        let set = DocumentSet::unranked(difference(collection.index().live(), &aside));
        Self::new(collection, None, settings, set, aside)
    }

    /// The whole collection, with what the user has set aside.
    pub fn root_with_aside(collection: &Collection, settings: Settings) -> Self {
        Self::new(collection, None, settings, DocumentSet::whole_collection(), Arc::default())
    }

    fn new(
        collection: &Collection,
        last_step: Option<LastStep>,
        settings: Settings,
        set: DocumentSet,
        aside: Arc<[Row]>,
    ) -> Self {
        Self(Arc::new(ViewData {
            collection: collection.clone(),
            last_step,
            settings,
            set,
            aside,
            scatter: OnceLock::new(),
            bursts: OnceLock::new(),
            top_down_tree: OnceLock::new(),
            bottom_up_tree: OnceLock::new(),
        }))
    }

    /// The view after a step whose documents have been worked out.
    pub(super) fn child(&self, step: Step, label: String, set: DocumentSet) -> Self {
        let settings = if let Step::Adjust { settings } = &step {
            settings.clone()
        } else {
            self.settings().clone()
        };
        let last_step = LastStep { parent: self.clone(), step, label };
        Self::new(self.collection(), Some(last_step), settings, set, self.0.aside.clone())
    }

    /// The same documents, to be clustered in another way.
    pub(crate) fn with_params(&self, params: Params) -> Self {
        let settings = Settings { params, ..self.settings().clone() };
        self.child(Step::Adjust { settings }, String::new(), self.set().clone())
    }

    /// Some of the documents, under the same crumbs. No trail leads to the result, so it is only
    /// for measuring.
    pub(crate) fn restricted_to(&self, rows: Vec<Row>) -> Self {
        let step = Step::Adjust { settings: self.settings().clone() };
        self.child(step, String::new(), DocumentSet::unranked(rows))
    }

    /// Whether the other is this very view, or a clone of it.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The collection that it is a part of.
    pub fn collection(&self) -> &Collection {
        &self.0.collection
    }

    pub(super) fn index(&self) -> &Index {
        self.collection().index()
    }

    /// How it is scattered.
    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    pub(super) fn last_step(&self) -> Option<&LastStep> {
        self.0.last_step.as_ref()
    }

    /// The view before the last step.
    pub fn parent(&self) -> Option<&Self> {
        self.last_step().map(|last| &last.parent)
    }

    /// The last step.
    pub fn step(&self) -> Option<&Step> {
        self.last_step().map(|last| &last.step)
    }

    /// The views from the root to this one. There is always at least one.
    pub(super) fn path(&self) -> Vec<&Self> {
        let mut path: Vec<&Self> =
            std::iter::successors(Some(self), |view| view.parent()).collect();
        path.reverse();
        path
    }

    /// The settings of the root.
    pub fn initial_settings(&self) -> &Settings {
        self.path()[0].settings()
    }

    /// The steps from the root to this view.
    pub fn steps(&self) -> Vec<&Step> {
        self.path().into_iter().filter_map(Self::step).collect()
    }

    /// The collection's name, and then each step that changed the set, in a few words.
    pub fn crumbs(&self) -> Vec<String> {
        let mut crumbs = vec![self.collection().name().to_owned()];
        for last in self.path().into_iter().filter_map(Self::last_step) {
            if !last.label.is_empty() {
                crumbs.push(last.label.clone());
            }
        }
        crumbs
    }

    pub(super) fn aside_at_start(&self) -> &[Row] {
        &self.0.aside
    }

    pub(super) fn set(&self) -> &DocumentSet {
        &self.0.set
    }

    /// Its documents, in no order that means anything.
    pub fn rows(&self) -> &[Row] {
        self.set().rows().unwrap_or_else(|| self.index().live())
    }

    /// How many documents it has.
    pub fn len(&self) -> usize {
        self.set().rows().map_or(self.index().documents().live_count(), <[Row]>::len)
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Where a document is in [`View::rows`].
    pub(super) fn position(&self, row: Row) -> Option<usize> {
        self.rows().binary_search(&row).ok()
    }

    /// Whether a document is in the set.
    pub fn contains(&self, row: Row) -> bool {
        self.position(row).is_some()
    }

    /// Whether its documents have scores, as those of a search do.
    pub fn is_ranked(&self) -> bool {
        self.set().scores().is_some()
    }

    /// A document's score, if the set is ranked.
    pub fn score(&self, row: Row) -> Option<f32> {
        Some(self.set().scores()?[self.position(row)?])
    }

    /// The `count` documents with the highest scores, best first.
    pub fn best(&self, count: usize) -> Vec<Hit> {
        let scores = self.set().scores().unwrap_or_default();
        let hits = self.rows().iter().zip(scores).map(|(&row, &score)| Hit { row, score });
        search::best(self.index(), hits.collect(), count)
    }

    /// A set of other rows, with the scores that they have in this view. New ones score zero.
    pub(super) fn set_with_own_scores(&self, rows: Vec<Row>) -> DocumentSet {
        if !self.is_ranked() {
            return DocumentSet::unranked(rows);
        }
        let hits = rows.into_iter().map(|row| Hit { row, score: self.score(row).unwrap_or(0.0) });
        DocumentSet::ranked(hits.collect()).with_probe(self.set().probe().cloned())
    }

    /// The set as panes. They are worked out once.
    pub fn scatter(&self, progress: &Progress) -> anyhow::Result<Arc<Scatter>> {
        if let Some(scatter) = self.cached_scatter() {
            return Ok(scatter.clone());
        }
        let partition = self.partition(progress)?;
        progress.check()?;
        Ok(self.cache_scatter(Scatter::new(self, partition, progress)?))
    }

    pub(super) fn cached_scatter(&self) -> Option<&Arc<Scatter>> {
        self.0.scatter.get()
    }

    /// Gives the view its panes, unless another thread was first. Returns those that it now has.
    pub(super) fn cache_scatter(&self, scatter: Scatter) -> Arc<Scatter> {
        self.0.scatter.get_or_init(|| Arc::new(scatter)).clone()
    }

    pub(super) fn burst_cache(&self) -> &OnceLock<Arc<[Burst]>> {
        &self.0.bursts
    }

    /// The set as a hierarchy. It is worked out once.
    pub fn tree(&self, direction: Direction, progress: &Progress) -> anyhow::Result<Arc<Outline>> {
        let cache = match direction {
            Direction::TopDown => &self.0.top_down_tree,
            Direction::BottomUp => &self.0.bottom_up_tree,
        };
        if let Some(outline) = cache.get() {
            return Ok(outline.clone());
        }
        let outline = Outline::new(self, direction, progress)?;
        Ok(cache.get_or_init(|| Arc::new(outline)).clone())
    }
}

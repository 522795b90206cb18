//! The steps of a trail, and what each does to a view. Keys, flags and files all give these.

use anyhow::{bail, ensure};
use serde::{Deserialize, Serialize};

use super::facets::{FacetFilter, FilterKey};
use super::parts::PanePart;
use super::set::DocumentSet;
use super::settings::Settings;
use super::similar::Like;
use super::view::View;
use super::wording::none_of;
use crate::cluster::Direction;
use crate::document::Row;
use crate::progress::Progress;
use crate::search::Via;
use crate::text::grouped;

/// One step from a set of documents to the next. Panes, nodes and bursts are numbered from 1.
///
/// Saved trails hold steps as JSON, so the names of variants and fields must not change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "lowercase")]
pub enum Step {
    /// Scatter, and keep some panes.
    Gather {
        /// The panes.
        panes: Vec<usize>,
    },
    /// Scatter, and keep all but some panes.
    Drop {
        /// The panes.
        panes: Vec<usize>,
    },
    /// Scatter, and keep some topics of panes, and perhaps whole panes too.
    #[serde(rename = "gather-topics")]
    GatherTopics {
        /// The topics and panes.
        parts: Vec<PanePart>,
    },
    /// Scatter, and keep all but some topics and panes.
    #[serde(rename = "drop-topics")]
    DropTopics {
        /// The topics and panes.
        parts: Vec<PanePart>,
    },
    /// Keep some nodes of the tree.
    Nodes {
        /// Which tree.
        #[serde(default)]
        direction: Direction,
        /// The nodes.
        nodes: Vec<usize>,
    },
    /// Keep some bursts of the timeline.
    Bursts {
        /// The bursts.
        bursts: Vec<usize>,
    },
    /// Keep what was chosen among the clusters of a preview, which no later scatter has.
    Previewed {
        /// What the preview called them.
        name: String,
        /// Their documents in the complete index. Any that have left it since are left out.
        ids: Vec<String>,
    },
    /// Keep what a query finds.
    Query {
        /// The query.
        query: String,
        /// Search the whole collection rather than the set.
        #[serde(default)]
        anywhere: bool,
        /// How to search.
        #[serde(default)]
        via: Via,
    },
    /// Keep the documents that are most like something.
    Similar {
        /// What they are to be like.
        like: Like,
        /// Search the whole collection rather than the set.
        #[serde(default)]
        anywhere: bool,
        /// How to search.
        #[serde(default)]
        via: Via,
    },
    /// Keep the documents with certain sources, authors, dates or values of a field.
    Filter(FacetFilter),
    /// Keep the documents in which one person answers or writes to some others, or they to that one.
    Between {
        /// The one and then the others, each by a spelling, a name or an address.
        people: Vec<String>,
    },
    /// Add the rest of every thread.
    Threads,
    /// Keep the documents with some ids.
    Ids {
        /// The ids.
        ids: Vec<String>,
    },
    /// Keep the set, and scatter it differently.
    Adjust {
        /// The new settings.
        settings: Settings,
    },
}

/// Where and how a query or a "more like this" searches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SearchOptions {
    /// Search the whole collection rather than the set.
    pub anywhere: bool,
    /// How to search.
    pub via: Via,
}

/// How a step chooses its documents, which decides how it is saved and taken again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum StepKind {
    /// It names clusters whose numbers mean nothing on another index.
    Clusters,
    /// It states a condition, and may give the documents scores.
    Search {
        /// Whether it can bring in documents from outside the set.
        can_widen: bool,
    },
    /// It keeps the set as it is.
    Settings,
}

impl Step {
    /// Keeps some panes and topics.
    pub fn gather(parts: Vec<PanePart>) -> Self {
        match PanePart::as_panes(&parts) {
            Some(panes) => Self::Gather { panes },
            None => Self::GatherTopics { parts },
        }
    }

    /// Keeps all but some panes and topics.
    pub fn drop(parts: Vec<PanePart>) -> Self {
        match PanePart::as_panes(&parts) {
            Some(panes) => Self::Drop { panes },
            None => Self::DropTopics { parts },
        }
    }

    /// A search of the set, in the usual way.
    pub fn query(query: impl Into<String>) -> Self {
        Self::Query { query: query.into(), anywhere: false, via: Via::Index }
    }

    /// Keeps the documents of a period, such as `2004` or `2004-03..2005`.
    pub fn dates(period: String) -> Self {
        Self::Filter(FacetFilter { by: FilterKey::Date, values: vec![period] })
    }

    pub(super) fn kind(&self) -> StepKind {
        match self {
            Self::Gather { .. }
            | Self::Drop { .. }
            | Self::GatherTopics { .. }
            | Self::DropTopics { .. }
            | Self::Nodes { .. }
            | Self::Bursts { .. }
            | Self::Previewed { .. } => StepKind::Clusters,
            Self::Query { anywhere, .. } | Self::Similar { anywhere, .. } => {
                StepKind::Search { can_widen: *anywhere }
            }
            Self::Filter(_) | Self::Between { .. } | Self::Ids { .. } => {
                StepKind::Search { can_widen: false }
            }
            Self::Threads => StepKind::Search { can_widen: true },
            Self::Adjust { .. } => StepKind::Settings,
        }
    }

    /// Whether it names panes or nodes by number, and so must be taken on the view that showed them.
    pub fn names_clusters(&self) -> bool {
        self.kind() == StepKind::Clusters || self.like().is_some_and(Like::names_panes)
    }

    /// Whether its label says what the documents are about, so that a file could be named by it.
    pub fn names_a_subject(&self) -> bool {
        match self {
            Self::Gather { .. }
            | Self::Drop { .. }
            | Self::GatherTopics { .. }
            | Self::DropTopics { .. }
            | Self::Nodes { .. }
            | Self::Bursts { .. }
            | Self::Previewed { .. }
            | Self::Query { .. }
            | Self::Similar { .. }
            | Self::Between { .. }
            | Self::Filter(_) => true,
            Self::Threads | Self::Ids { .. } | Self::Adjust { .. } => false,
        }
    }

    /// Where and how it searches, if it is a query or a "more like this".
    pub fn search_options(&self) -> Option<SearchOptions> {
        let (Self::Query { anywhere, via, .. } | Self::Similar { anywhere, via, .. }) = self else {
            return None;
        };
        Some(SearchOptions { anywhere: *anywhere, via: *via })
    }

    /// Changes the [`Step::search_options`] of a step that has them.
    pub fn set_search_options(&mut self, options: SearchOptions) {
        if let Self::Query { anywhere, via, .. } | Self::Similar { anywhere, via, .. } = self {
            *anywhere = options.anywhere;
            *via = options.via;
        }
    }

    /// What it looks for, if it is a "more like this".
    pub fn like(&self) -> Option<&Like> {
        let Self::Similar { like, .. } = self else { return None };
        Some(like)
    }
}

impl View {
    /// The view that a step leads to. It may be empty, and is not scattered yet.
    pub fn apply(&self, step: Step, progress: &Progress) -> anyhow::Result<Self> {
        let (label, set) = match &step {
            Step::Gather { panes } => self.gathered(&PanePart::wholes(panes), progress)?,
            Step::Drop { panes } => self.dropped(&PanePart::wholes(panes), progress)?,
            Step::GatherTopics { parts } => self.gathered(parts, progress)?,
            Step::DropTopics { parts } => self.dropped(parts, progress)?,
            Step::Nodes { direction, nodes } => {
                let tree = self.tree(*direction, progress)?;
                (tree.labels(nodes)?, DocumentSet::unranked(tree.rows_of_nodes(nodes)?))
            }
            Step::Bursts { bursts } => self.in_bursts(bursts, progress)?,
            Step::Previewed { name, ids } => {
                let mut rows = Vec::new();
                for id in ids {
                    rows.extend(self.collection().row_with_id(id)?);
                }
                rows.retain(|&row| self.contains(row));
                (name.clone(), DocumentSet::unranked(rows))
            }
            Step::Query { query, anywhere, via } => {
                let set =
                    self.query_set(query, &self.rows_to_search(&step, *anywhere), *via, progress)?;
                (query_label(query) + self.label_suffix(*anywhere), set)
            }
            Step::Similar { like, anywhere, via } => {
                let set =
                    self.similar_set(like, &self.rows_to_search(&step, *anywhere), *via, progress)?;
                (self.similar_label(like, progress)? + self.label_suffix(*anywhere), set)
            }
            Step::Filter(filter) => {
                ensure!(!filter.values.is_empty(), "a filter needs at least one value");
                (filter.label()?, self.filtered(filter)?)
            }
            Step::Between { people } => self.between(people)?,
            Step::Threads => ("whole threads".to_owned(), self.whole_threads()),
            Step::Ids { ids } => self.chosen(self.collection().find_all(ids)?),
            Step::Adjust { settings } => {
                if settings.features_only && settings.features.is_empty() {
                    bail!("--features-only needs --features");
                }
                (String::new(), self.set().clone())
            }
        };
        Ok(self.child(step, label, set))
    }

    /// Takes the [`Step::Ids`] of some documents, without having to look their ids up again.
    pub fn keep(&self, rows: &[Row]) -> anyhow::Result<Self> {
        let ids = self.collection().ids(rows)?.into_iter().map(str::to_owned).collect();
        let (label, set) = self.chosen(rows.to_vec());
        Ok(self.child(Step::Ids { ids }, label, set))
    }

    fn chosen(&self, mut rows: Vec<Row>) -> (String, DocumentSet) {
        let label = format!("{} chosen", grouped(rows.len()));
        // In order, they are much quicker to look for.
        rows.sort_unstable();
        rows.retain(|&row| self.contains(row));
        (label, self.set_with_own_scores(rows))
    }

    fn gathered(
        &self,
        parts: &[PanePart],
        progress: &Progress,
    ) -> anyhow::Result<(String, DocumentSet)> {
        let scatter = self.scatter(progress)?;
        Ok((
            self.name_of_parts(&scatter, parts)?,
            DocumentSet::unranked(scatter.rows_of_parts(parts)?),
        ))
    }

    fn dropped(
        &self,
        parts: &[PanePart],
        progress: &Progress,
    ) -> anyhow::Result<(String, DocumentSet)> {
        let scatter = self.scatter(progress)?;
        // Both lists are in rising order.
        let mut dropped = scatter.rows_of_parts(parts)?.into_iter().peekable();
        let mut rows = self.rows().to_vec();
        rows.retain(|row| dropped.next_if_eq(row).is_none());
        Ok((none_of(&self.names_of_parts(&scatter, parts)?), DocumentSet::unranked(rows)))
    }

    /// What the label of a search ends in, to show that it left the set.
    fn label_suffix(&self, anywhere: bool) -> &'static str {
        if anywhere && self.len() < self.rows_in_play().len() { " in all" } else { "" }
    }

    fn whole_threads(&self) -> DocumentSet {
        let index = self.index();
        let mut is_wanted = vec![false; index.documents().row_count()];
        for &row in self.rows() {
            is_wanted[index.thread(row).index()] = true;
        }
        let rows = self.rows_in_play().iter().filter(|&&row| is_wanted[index.thread(row).index()]);
        // The set itself may have documents that are set aside.
        self.set_with_own_scores(rows.chain(self.rows()).copied().collect())
    }
}

/// Plain words are quoted, to tell them from the label of a pane.
fn query_label(query: &str) -> String {
    let query = query.trim();
    if query.contains(['"', ':']) { query.to_owned() } else { format!("\"{query}\"") }
}

//! A view as a list of steps that can be saved, and taken again on a collection that has changed.

use serde::{Deserialize, Serialize};

use super::collection::Collection;
use super::step::{Settings, Step};
use super::view::{Set, View};
use crate::cluster;
use crate::document::Row;
use crate::progress::Progress;

/// The steps that lead to a view.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trail {
    /// The settings at the start.
    #[serde(default)]
    pub settings: Settings,
    /// The steps, in order.
    pub steps: Vec<TakenStep>,
}

/// A step, and what came of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TakenStep {
    /// The step.
    #[serde(flatten)]
    pub step: Step,
    /// The step in a few words.
    #[serde(default)]
    pub label: String,
    /// The ids of the documents that it left. They decide, since an update moves clusters and hits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub members: Option<Vec<String>>,
}

impl View {
    /// The steps that led here.
    pub fn trail(&self) -> Trail {
        let path = self.path();
        let taken = |view: &&View| {
            let (_, step, label) = view.0.from.as_ref()?;
            let ids = || view.rows().iter().map(|&row| self.index().id(row).to_owned()).collect();
            let members = (!matches!(step, Step::Adjust { .. })).then(ids);
            Some(TakenStep { step: step.clone(), label: label.clone(), members })
        };
        Trail {
            settings: path[0].settings().clone(),
            steps: path.iter().filter_map(taken).collect(),
        }
    }

    /// The view at the end of a trail. Documents that have left the collection are left out.
    pub fn replay(
        collection: &Collection,
        trail: &Trail,
        progress: &Progress,
    ) -> anyhow::Result<Self> {
        Self::root(collection, trail.settings.clone()).follow(&trail.steps, progress)
    }

    /// Takes saved steps from here.
    pub fn follow(&self, steps: &[TakenStep], progress: &Progress) -> anyhow::Result<Self> {
        steps.iter().try_fold(self.clone(), |view, TakenStep { step, label, members }| {
            let Some(members) = members else { return view.apply(step.clone(), progress) };
            let widens = matches!(
                step,
                Step::Threads
                    | Step::Query { anywhere: true, .. }
                    | Step::Similar { anywhere: true, .. }
            );
            let rows = members.iter().filter_map(|id| view.collection().row_of(id));
            let rows: Vec<Row> =
                rows.filter(|&row| widens || view.position(row).is_some()).collect();
            // A search is run again for its scores only, which the list can do without.
            let is_search = matches!(
                step,
                Step::Query { .. } | Step::Similar { .. } | Step::Threads | Step::Ids { .. }
            );
            let again = is_search.then(|| view.apply(step.clone(), progress).ok()).flatten();
            progress.check()?;
            let set = match again {
                Some(again) => again.keeping_scores(rows),
                None => Set::of(rows),
            };
            Ok(view.then(step.clone(), label.clone(), set))
        })
    }

    /// A preview's view on the complete collection: the same steps, and the same panes under the
    /// same labels, each grown by the documents that are nearest to it.
    pub fn carry_over(&self, full: &Collection, progress: &Progress) -> anyhow::Result<Self> {
        let path = self.path();
        let mut view = Self::root(full, path[0].settings().clone());
        for earlier in path {
            if let Some((parent, step, label)) = &earlier.0.from {
                view = match step {
                    Step::Nodes { .. } => view.then(
                        step.clone(),
                        label.clone(),
                        view.grown_part(parent, earlier, progress)?,
                    ),
                    _ => view.apply(step.clone(), progress)?,
                };
            }
            if let Some(shown) =
                earlier.0.scatter.get().filter(|shown| shown.partition.clusters > 0)
            {
                let clusters = shown.members[..shown.partition.clusters]
                    .iter()
                    .map(|members| &members.rows[..]);
                let partition = view.grow(earlier, clusters, progress)?;
                view.remember(partition, Some(shown));
            }
        }
        Ok(view)
    }

    /// This set, split as some groups of an `earlier` view's documents are.
    fn grow<'a>(
        &self,
        earlier: &View,
        groups: impl Iterator<Item = &'a [Row]>,
        progress: &Progress,
    ) -> anyhow::Result<cluster::Partition> {
        let position = |&row: &Row| {
            Some(self.position(self.collection().row_of(earlier.index().id(row))?)? as u32)
        };
        let examples = groups
            .zip(0..)
            .flat_map(|(rows, group)| rows.iter().filter_map(position).map(move |at| (at, group)));
        let examples: Vec<(u32, u32)> = examples.collect();
        Ok(self.with_input(|input| cluster::extend(input, &examples, progress))??)
    }

    /// The documents of this set that are nearer to `part` than to the rest of `whole`.
    fn grown_part(&self, whole: &View, part: &View, progress: &Progress) -> anyhow::Result<Set> {
        let rest: Vec<Row> =
            whole.rows().iter().copied().filter(|&row| part.position(row).is_none()).collect();
        let partition = self.grow(whole, [part.rows(), &rest].into_iter(), progress)?;
        let rows =
            std::iter::zip(self.rows(), partition.assignment).filter(|&(_, group)| group == 0);
        Ok(Set::of(rows.map(|(&row, _)| row).collect()))
    }
}

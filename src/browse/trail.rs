//! A view as a list of steps that can be saved, and taken again on a collection that has changed.

use serde::{Deserialize, Serialize};

use super::collection::Collection;
use super::list::Order;
use super::set::DocumentSet;
use super::settings::Settings;
use super::step::{Step, StepKind};
use super::view::{LastStep, View};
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
    /// The ids of the documents that it left. They count for more than the step itself, because an
    /// update moves clusters and hits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub members: Option<Vec<String>>,
}

/// Where the user was in the list at the end of a trail.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SavedPlace {
    pub order: Order,
    /// The document under the cursor.
    pub id: String,
}

impl View {
    /// The steps that led here, each with the documents that it left.
    pub fn trail(&self) -> anyhow::Result<Trail> {
        let mut steps = Vec::new();
        for view in self.path() {
            let Some(LastStep { step, label, .. }) = view.last_step() else { continue };
            let members = if step.kind() == StepKind::Settings {
                None
            } else {
                let ids = self.collection().ids(view.rows())?;
                Some(ids.into_iter().map(str::to_owned).collect())
            };
            steps.push(TakenStep { step: step.clone(), label: label.clone(), members });
        }
        Ok(Trail { settings: self.initial_settings().clone(), steps })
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
        let mut view = self.clone();
        for taken in steps {
            view = view.take_again(taken, progress)?;
        }
        Ok(view)
    }

    fn take_again(&self, taken: &TakenStep, progress: &Progress) -> anyhow::Result<Self> {
        let TakenStep { step, label, members } = taken;
        let Some(members) = members else { return self.apply(step.clone(), progress) };
        let mut rows = Vec::new();
        for id in members {
            rows.extend(self.collection().row_with_id(id)?);
        }
        let allowed =
            self.rows_to_search(step, step.kind() == StepKind::Search { can_widen: true });
        rows.retain(|&row| self.contains(row) || allowed.binary_search(&row).is_ok());
        let set = match step.kind() {
            // A search is run again only for its scores, so it may fail without harm.
            StepKind::Search { .. } => match self.apply(step.clone(), progress) {
                Ok(searched) => searched.set_with_own_scores(rows),
                Err(_) => DocumentSet::unranked(rows),
            },
            StepKind::Clusters | StepKind::Settings => DocumentSet::unranked(rows),
        };
        progress.check()?;
        Ok(self.child(step.clone(), label.clone(), set))
    }
}

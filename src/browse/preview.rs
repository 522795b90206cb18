//! Taking a trail from a preview to the complete index.
//!
//! A preview's panes are provisional: the complete index is scattered afresh, as it is on every later
//! day. So a step that names a preview's clusters by number is replaced by one that means the same
//! without them.

use std::collections::BTreeMap;

use super::collection::Collection;
use super::parts::PanePart;
use super::scatter::Scatter;
use super::similar::Like;
use super::step::{Step, StepKind};
use super::view::{LastStep, View};
use crate::cluster::{self, UNCLUSTERED};
use crate::document::Row;
use crate::progress::Progress;

/// So many documents stand for a pane in "more like this". They fix its centroid well, and still fit
/// on a command line.
const MAX_STAND_INS: usize = 100;

impl View {
    /// A preview's view on the complete collection. What was chosen among the preview's clusters
    /// keeps its documents and its label, and gains the documents that are nearest to it.
    pub fn carry_over(&self, complete: &Collection, progress: &Progress) -> anyhow::Result<Self> {
        let mut view = Self::root(complete, self.initial_settings().clone());
        for preview in self.path() {
            let Some(LastStep { parent, step, label }) = preview.last_step() else { continue };
            let mut step = step.clone();
            if step.kind() == StepKind::Clusters {
                let rows = view.grow_choice(parent, preview, progress)?;
                let ids = complete.ids(&rows)?.into_iter().map(str::to_owned).collect();
                step = Step::Previewed { name: label.clone(), ids };
            } else if let Step::Similar { like, .. } = &mut step
                && like.names_panes()
            {
                parent.replace_panes_by_ids(like, progress)?;
                let found = view.apply(step.clone(), progress)?;
                view = view.child(step, label.clone(), found.set().clone());
                continue;
            }
            view = view.apply(step, progress)?;
        }
        Ok(view)
    }

    fn replace_panes_by_ids(&self, like: &mut Like, progress: &Progress) -> anyhow::Result<()> {
        let rows = self.scatter(progress)?.rows_of_parts(&like.panes_and_topics())?;
        like.panes.clear();
        like.topics.clear();
        for &row in rows.iter().step_by(rows.len() / MAX_STAND_INS + 1) {
            like.ids.push(self.collection().try_id(row)?.to_owned());
        }
        Ok(())
    }

    /// The documents of this set that belong with `chosen`, which is a part of the preview `shown`.
    fn grow_choice(
        &self,
        shown: &View,
        chosen: &View,
        progress: &Progress,
    ) -> anyhow::Result<Vec<Row>> {
        // The chosen and other documents of each pane, or of each topic where topics were chosen, are
        // groups of their own, since one centroid for all that was left out would be near to nothing.
        let scatter = shown.scatter(progress)?;
        let topics = topics_beside_choice(&scatter, chosen.step())?;
        let mut groups = BTreeMap::<(PanePart, bool), u32>::new();
        let mut examples = Vec::new();
        let mut was_chosen = vec![None; self.len()];
        let mut chose_wordless = false;
        for (shown_position, &shown_row) in shown.rows().iter().enumerate() {
            let id = shown.collection().try_id(shown_row)?;
            let Some(row) = self.collection().row_with_id(id)? else { continue };
            let Some(position) = self.position(row) else { continue };
            let pane = scatter.pane_index_at(shown_position);
            let is_chosen = chosen.contains(shown_row);
            was_chosen[position] = Some(is_chosen);
            if scatter.panes[pane].wordless {
                chose_wordless |= is_chosen;
            } else {
                let next_group = groups.len() as u32;
                let part = PanePart { pane: pane + 1, topic: topics.get(&shown_row).copied() };
                let group = *groups.entry((part, is_chosen)).or_insert(next_group);
                examples.push((position as u32, group));
            }
        }
        let mut chosen_groups = Vec::new();
        for (&(_, is_chosen), &group) in &groups {
            if is_chosen {
                chosen_groups.push(group);
            }
        }
        if chose_wordless {
            chosen_groups.push(UNCLUSTERED);
        }

        let nearest = if examples.is_empty() {
            vec![UNCLUSTERED; self.len()]
        } else {
            self.with_cluster_input(|input| Ok(cluster::extend(input, &examples, progress)?))?
                .assignment
        };
        let mut rows = Vec::new();
        for (position, &row) in self.rows().iter().enumerate() {
            if was_chosen[position].unwrap_or_else(|| chosen_groups.contains(&nearest[position])) {
                rows.push(row);
            }
        }
        Ok(rows)
    }
}

/// The topic of each document in the panes of which a step chose topics.
fn topics_beside_choice(
    scatter: &Scatter,
    step: Option<&Step>,
) -> anyhow::Result<BTreeMap<Row, usize>> {
    let mut topics = BTreeMap::new();
    let Some(Step::GatherTopics { parts } | Step::DropTopics { parts }) = step else {
        return Ok(topics);
    };
    for part in parts.iter().filter(|part| part.topic.is_some()) {
        for topic in 1..=scatter.panes[scatter.pane_index(part.pane)?].topics.len() {
            topics
                .extend(scatter.topic_rows(part.pane, topic)?.into_iter().map(|row| (row, topic)));
        }
    }
    Ok(topics)
}

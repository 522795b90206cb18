//! The panes of a scatter, one for each cluster.

mod digest;
mod draw;
mod grid;
mod keys;
#[cfg(test)]
mod tests;
mod topics;

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{MouseButton, Screen, ScreenContext, ScreenHeader};
use crate::browse::{Annotations, Digest, PanePart, PaneWork, Scatter, Step};
use crate::config::{Action, ScreenKind};
use crate::tui::command::Command;
use crate::tui::hints::{self, Hint};
use crate::tui::paint::Canvas;
use crate::tui::selection::{SelectedPart, Selection};
use grid::Grid;

/// Here a pane or a topic is known by its index, from 0. A `PanePart` has its number, from 1.
pub struct PanesScreen {
    scatter: Arc<Scatter>,
    focus: usize,
    /// The topic of the focused pane that has the focus, unless the whole pane has it.
    topic: Option<usize>,
    marks: BTreeSet<PanePart>,
    /// The first row of the grid that is in sight.
    top_row: usize,
    is_untouched: bool,
    /// For each pane, and the annotations that it was worked out from.
    work: Vec<PaneWork>,
    annotations: Option<Arc<Annotations>>,
}

impl PanesScreen {
    pub fn new(scatter: Arc<Scatter>) -> Self {
        Self {
            scatter,
            focus: 0,
            topic: None,
            marks: BTreeSet::new(),
            top_row: 0,
            is_untouched: true,
            work: Vec::new(),
            annotations: None,
        }
    }

    /// Whether the user has yet to move among the panes, mark one or open one.
    pub fn is_untouched(&self) -> bool {
        self.is_untouched
    }

    pub fn focused_pane(&self) -> Option<&Digest> {
        self.scatter.panes.get(self.focus)
    }

    /// The pane of documents without words is not a cluster.
    pub fn cluster_count(&self) -> usize {
        self.scatter.panes.iter().filter(|pane| !pane.wordless).count()
    }

    /// What the user has named a pane, or else its label.
    fn name(&self, index: usize) -> &str {
        let own = self.work.get(index).and_then(|work| work.name.as_ref());
        own.unwrap_or(&self.scatter.panes[index].label)
    }

    fn focused_part(&self) -> Option<PanePart> {
        self.focused_pane()?;
        Some(PanePart { pane: self.focus + 1, topic: self.topic.map(|index| index + 1) })
    }

    /// The marked panes and topics, or else the focused one.
    fn chosen_parts(&self) -> Vec<PanePart> {
        if self.marks.is_empty() {
            Vec::from_iter(self.focused_part())
        } else {
            self.marks.iter().copied().collect()
        }
    }

    /// The indexes of a pane's marked topics.
    fn marked_topics(&self, index: usize) -> Vec<usize> {
        let own = self.marks.range(PanePart::whole(index + 1)..PanePart::whole(index + 2));
        own.filter_map(|part| Some(part.topic? - 1)).collect()
    }

    fn size_of(&self, parts: &[PanePart]) -> usize {
        parts.iter().flat_map(|&part| self.scatter.part(part)).map(|part| part.size).sum()
    }

    fn select(&self, parts: Vec<PanePart>, context: &ScreenContext) -> Selection {
        let count = self.size_of(&parts);
        context.whole_set().part(SelectedPart::Step(Step::gather(parts)), count)
    }

    fn grid(&self, context: &ScreenContext) -> Grid {
        Grid::new(&self.scatter, context.area, context.shows_sidebar)
    }
}

pub(super) fn hints() -> Vec<Hint> {
    use Action::*;
    let actions = [
        Mark, Open, Undo, Documents, Search, Similar, Drop, Detail, Export, Filter, Timeline, Tag,
        Aside, Tree, Collect, Back,
    ];
    hints::from_table(ScreenKind::Panes, &actions)
}

impl Screen for PanesScreen {
    fn kind(&self) -> ScreenKind {
        ScreenKind::Panes
    }

    fn draw(&mut self, canvas: &mut Canvas, context: &ScreenContext) {
        if !self.annotations.as_ref().is_some_and(|own| Arc::ptr_eq(own, &context.annotations)) {
            self.work = context.view.pane_work(&self.scatter, &context.annotations);
            self.annotations = Some(context.annotations.clone());
        }
        if !self.scatter.panes.is_empty() {
            self.draw_grid(canvas, &self.grid(context));
        }
    }

    fn header(&self, context: &ScreenContext) -> ScreenHeader {
        ScreenHeader {
            marks: self.marks.len(),
            clusters: Some(self.cluster_count()),
            ..ScreenHeader::of(context.view)
        }
    }

    fn hints(&self, _: &ScreenContext) -> Vec<Hint> {
        /// The hints for topics come after mark and gather.
        const EXTRA: usize = 2;
        let mut hints = hints();
        if self.topic.is_some() {
            hints.retain(|&(action, _)| action != Action::Undo);
            hints.splice(EXTRA..EXTRA, [(Action::Next, "next topic"), (Action::Cancel, "pane")]);
        } else if self.focused_pane().is_some_and(|pane| !pane.topics.is_empty()) {
            hints.insert(EXTRA, (Action::Next, "topics"));
        }
        hints
    }

    fn handle(&mut self, action: Action, context: &ScreenContext) -> Option<Command> {
        let command = self.handle_action(action, context)?;
        self.is_untouched = false;
        Some(command)
    }

    fn click(&mut self, index: usize, button: MouseButton, _: &ScreenContext) -> Command {
        self.is_untouched = false;
        self.handle_click(index, button)
    }

    fn marked(&self, context: &ScreenContext) -> Option<Selection> {
        if self.marks.is_empty() {
            return None;
        }
        let has_topics = self.marks.iter().any(|part| part.topic.is_some());
        let name = if has_topics { "what is marked" } else { "the marked panes" };
        Some(self.select(self.chosen_parts(), context).named(name))
    }

    fn focused(&self, context: &ScreenContext) -> Option<Selection> {
        let name = if self.topic.is_some() { "this topic" } else { "this pane" };
        Some(self.select(vec![self.focused_part()?], context).named(name))
    }

    fn note(&self) -> Option<&str> {
        self.scatter.note.as_deref()
    }

    fn press_digit(&mut self, index: usize) {
        if index < self.scatter.panes.len() {
            self.is_untouched = false;
            self.focus_pane(index);
            self.mark_focused();
        }
    }

    /// A row of panes is several lines high.
    fn wheel_step(&self) -> usize {
        1
    }
}

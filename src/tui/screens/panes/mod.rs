//! The panes of a scatter, one for each cluster.

mod digest;
mod draw;
mod grid;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{ListScreen, MouseButton, Screen, ScreenContext, ScreenHeader};
use crate::browse::{Digest, Like, Scatter, Step};
use crate::config::{Action, ScreenKind};
use crate::tui::command::Command;
use crate::tui::cursor::Movement;
use crate::tui::dialogs::TextPage;
use crate::tui::features::{share, steps};
use crate::tui::hints::{self, Hint};
use crate::tui::history::Presentation;
use crate::tui::marks::toggle;
use crate::tui::paint::Canvas;
use crate::tui::selection::{SelectedPart, Selection};
use grid::Grid;

/// The page about a pane is no wider than this, so that it fits a terminal of 80 columns.
const MAX_DETAIL_PAGE_WIDTH: usize = 76;

/// Here a pane is known by its index, from 0. Steps and the user know it by its number, from 1.
pub struct PanesScreen {
    scatter: Arc<Scatter>,
    focus: usize,
    marks: BTreeSet<usize>,
    /// The first row of the grid that is in sight.
    top_row: usize,
    is_untouched: bool,
}

impl PanesScreen {
    pub fn new(scatter: Arc<Scatter>) -> Self {
        Self { scatter, focus: 0, marks: BTreeSet::new(), top_row: 0, is_untouched: true }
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

    /// The numbers of the marked panes, or else of the focused one.
    fn chosen_numbers(&self) -> Vec<usize> {
        if self.marks.is_empty() && self.focused_pane().is_some() {
            return vec![self.focus + 1];
        }
        self.marks.iter().map(|index| index + 1).collect()
    }

    fn chosen_panes(&self) -> impl Iterator<Item = &Digest> {
        self.chosen_numbers().into_iter().map(|number| &self.scatter.panes[number - 1])
    }

    fn select(&self, panes: Vec<usize>, context: &ScreenContext) -> Selection {
        let count = panes.iter().map(|number| self.scatter.panes[number - 1].size).sum();
        context.whole_set().part(SelectedPart::Step(Step::Gather { panes }), count)
    }

    fn grid(&self, context: &ScreenContext) -> Grid {
        Grid::new(&self.scatter, context.area, context.shows_sidebar)
    }

    fn mark(&mut self, index: usize) {
        if index < self.scatter.panes.len() {
            self.focus = index;
            toggle(&mut self.marks, [index]);
        }
    }

    fn gather(&self, context: &ScreenContext) -> Command {
        let Some(chosen) = self.chosen(context) else { return Command::Nothing };
        // Scattering the only pane, or documents without words, would show the same again.
        if self.scatter.panes.len() == 1 || self.chosen_panes().all(|pane| pane.wordless) {
            return self.list_documents(context);
        }
        steps::go_to(chosen, Presentation::BySize)
    }

    fn list_documents(&self, context: &ScreenContext) -> Command {
        ListScreen::open(context.view, self.chosen_numbers(), None)
    }

    fn drop_chosen(&self, context: &ScreenContext) -> Command {
        let Some(chosen) = self.chosen(context) else { return Command::Nothing };
        if chosen.count() == context.view.len() {
            return Command::say(steps::NOTHING_LEFT);
        }
        let step = Step::Drop { panes: self.chosen_numbers() };
        steps::take_step(context.whole_set(), step, Presentation::BySize)
    }

    fn detail_title(&self) -> String {
        format!("[{}] {}", self.focus + 1, self.scatter.panes[self.focus].label)
    }

    fn show_detail(&self) -> Command {
        if self.focused_pane().is_none() {
            return Command::Nothing;
        }
        let scatter = self.scatter.clone();
        let index = self.focus;
        Command::dialog(TextPage::new(self.detail_title(), move |width| {
            let width = width.min(MAX_DETAIL_PAGE_WIDTH);
            digest::detail(&scatter.panes[index], &scatter, width, usize::MAX)
        }))
    }

    fn handle_action(&mut self, action: Action, context: &ScreenContext) -> Option<Command> {
        match action {
            Action::Open => return Some(self.gather(context)),
            Action::Drop => return Some(self.drop_chosen(context)),
            Action::Documents => return Some(self.list_documents(context)),
            Action::Detail => return Some(self.show_detail()),
            Action::Copy => return Some(self.copy()),
            Action::Similar => {
                let like = Like { panes: self.chosen_numbers(), ..Like::default() };
                return Some(Command::FindSimilar(like));
            }
            Action::Back => return Some(Command::Quit),
            Action::Cancel => return Some(Command::CancelExport),
            Action::Mark => self.mark(self.focus),
            Action::MarkAll => {
                toggle(&mut self.marks, 0..self.scatter.panes.len());
            }
            other => self.focus = self.grid(context).moved(self.focus, Movement::of(other)?),
        }
        Some(Command::Nothing)
    }

    fn copy(&self) -> Command {
        let digests: Vec<String> = self.chosen_panes().map(digest::plain).collect();
        share::copy("the digest", &digests.join("\n"))
    }
}

pub(super) fn hints() -> Vec<Hint> {
    use Action::*;
    let actions = [
        Mark, Open, Undo, Documents, Similar, Search, Drop, Detail, Export, Filter, Tree, Collect,
        Back,
    ];
    hints::from_table(ScreenKind::Panes, &actions)
}

impl Screen for PanesScreen {
    fn kind(&self) -> ScreenKind {
        ScreenKind::Panes
    }

    fn draw(&mut self, canvas: &mut Canvas, context: &ScreenContext) {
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
        hints()
    }

    fn handle(&mut self, action: Action, context: &ScreenContext) -> Option<Command> {
        let command = self.handle_action(action, context)?;
        self.is_untouched = false;
        Some(command)
    }

    fn click(&mut self, index: usize, button: MouseButton, _: &ScreenContext) -> Command {
        let had_focus = self.focus == index;
        self.focus = index;
        self.is_untouched = false;
        button.command(had_focus)
    }

    fn marked(&self, context: &ScreenContext) -> Option<Selection> {
        if self.marks.is_empty() {
            return None;
        }
        Some(self.select(self.chosen_numbers(), context).named("the marked panes"))
    }

    fn focused(&self, context: &ScreenContext) -> Option<Selection> {
        self.focused_pane()?;
        Some(self.select(vec![self.focus + 1], context).named("this pane"))
    }

    fn note(&self) -> Option<&str> {
        self.scatter.note.as_deref()
    }

    fn press_digit(&mut self, index: usize) {
        self.is_untouched = false;
        self.mark(index);
    }

    /// A row of panes is several lines high.
    fn wheel_step(&self) -> usize {
        1
    }
}

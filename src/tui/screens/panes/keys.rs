//! What the keys and the mouse do among the panes.

use super::{PanesScreen, digest};
use crate::browse::{Like, PanePart, Step};
use crate::config::Action;
use crate::tui::command::Command;
use crate::tui::cursor::Movement;
use crate::tui::dialogs::{PageChoice, TextPage};
use crate::tui::features::{share, steps, tagging};
use crate::tui::gather::Gather;
use crate::tui::history::Presentation;
use crate::tui::marks::toggle;
use crate::tui::screens::{ListScreen, MouseButton, ScreenContext};

/// The page about a pane is no wider than this, so that it fits a terminal of 80 columns.
const MAX_DETAIL_PAGE_WIDTH: usize = 76;

impl PanesScreen {
    pub(super) fn handle_action(
        &mut self,
        action: Action,
        context: &ScreenContext,
    ) -> Option<Command> {
        match action {
            Action::Open => return Some(self.gather(self.chosen_parts(), context)),
            Action::Drop => return Some(self.drop_chosen(context)),
            Action::Documents => {
                return Some(ListScreen::open(context.view, self.chosen_parts(), None));
            }
            Action::Detail => return Some(self.show_detail(context)),
            Action::Rename => {
                let rows = self.scatter.rows(self.focus + 1).ok()?;
                return Some(tagging::ask_for_pane_name(context.collection(), rows));
            }
            Action::Copy => return Some(self.copy()),
            Action::Similar => {
                return Some(Command::FindSimilar(Like::parts(&self.chosen_parts())));
            }
            Action::Next => return Some(self.move_among_topics(true)),
            Action::Previous => return Some(self.move_among_topics(false)),
            Action::Back => return Some(Command::Quit),
            Action::Cancel if self.topic.is_some() => self.topic = None,
            Action::Cancel => return Some(Command::CancelExport),
            Action::Mark => self.mark_focused(),
            Action::MarkAll => {
                self.marks.retain(|part| part.topic.is_none());
                toggle(&mut self.marks, (1..=self.scatter.panes.len()).map(PanePart::whole));
            }
            other => self.focus_pane(self.grid(context).moved(self.focus, Movement::of(other)?)),
        }
        Some(Command::Nothing)
    }

    /// Clicks are numbered by the panes, and then by the topics in the detail pane.
    pub(super) fn handle_click(&mut self, index: usize, button: MouseButton) -> Command {
        let before = self.focused_part();
        match index.checked_sub(self.scatter.panes.len()) {
            Some(topic) => self.topic = Some(topic),
            None => self.focus_pane(index),
        }
        button.command(self.focused_part() == before)
    }

    pub(super) fn focus_pane(&mut self, index: usize) {
        self.focus = index;
        self.topic = None;
    }

    /// The whole pane comes before its first topic, and again after its last.
    fn move_among_topics(&mut self, forward: bool) -> Command {
        let count = self.focused_pane().map_or(0, |pane| pane.topics.len());
        if count == 0 {
            return Command::say("This pane is not divided into topics.");
        }
        self.topic = match self.topic {
            None if forward => Some(0),
            None => Some(count - 1),
            Some(topic) if forward && topic + 1 < count => Some(topic + 1),
            Some(_) if forward => None,
            Some(topic) => topic.checked_sub(1),
        };
        Command::Nothing
    }

    /// A pane is marked either as a whole or by its topics, so that no document counts twice.
    pub(super) fn mark_focused(&mut self) {
        let Some(focused) = self.focused_part() else { return };
        let is_whole = focused.topic.is_none();
        self.marks.retain(|part| part.pane != focused.pane || part.topic.is_none() == is_whole);
        toggle(&mut self.marks, [focused]);
    }

    fn gather(&self, parts: Vec<PanePart>, context: &ScreenContext) -> Command {
        if parts.is_empty() {
            return Command::Nothing;
        }
        match self.gather_of(parts.clone(), context) {
            Some(gather) => Command::Gather(gather),
            None => ListScreen::open(context.view, parts, None),
        }
    }

    /// The gather of the marked panes and topics, or else of the focused one.
    pub fn chosen_gather(&self, context: &ScreenContext) -> Option<Gather> {
        self.gather_of(self.chosen_parts(), context)
    }

    fn gather_of(&self, parts: Vec<PanePart>, context: &ScreenContext) -> Option<Gather> {
        // Scattering the only pane, or documents without words, would show the same again.
        let is_only_pane = self.scatter.panes.len() == 1 && parts == [PanePart::whole(1)];
        if is_only_pane || parts.iter().all(|part| self.scatter.panes[part.pane - 1].wordless) {
            return None;
        }
        let name = context.view.name_of_parts(&self.scatter, &parts).ok()?;
        let selection = self.select(parts.clone(), context);
        Some(Gather::new(context.view, parts, name, selection))
    }

    fn drop_chosen(&self, context: &ScreenContext) -> Command {
        let parts = self.chosen_parts();
        if self.size_of(&parts) == context.view.len() {
            return Command::say(steps::NOTHING_LEFT);
        }
        steps::take_step(context.whole_set(), Step::drop(parts), Presentation::BySize)
    }

    fn show_detail(&self, context: &ScreenContext) -> Command {
        let Some(pane) = self.focused_pane() else { return Command::Nothing };
        let mut choices = Vec::new();
        for topic in 0..pane.topics.len() {
            let part = PanePart::topic(self.focus + 1, topic + 1);
            choices.push(PageChoice {
                line: digest::FIRST_TOPIC_LINE + topic,
                gather: self.gather(vec![part], context),
                list: ListScreen::open(context.view, vec![part], None),
            });
        }
        let scatter = self.scatter.clone();
        let index = self.focus;
        let marked = self.marked_topics(index);
        let page = TextPage::new(self.detail_title(usize::MAX), move |width| {
            let width = width.min(MAX_DETAIL_PAGE_WIDTH);
            digest::detail(&scatter.panes[index], &scatter, &marked, width, usize::MAX)
        });
        Command::dialog(page.with_choices(choices, self.topic))
    }

    fn copy(&self) -> Command {
        let mut panes: Vec<usize> = self.chosen_parts().iter().map(|part| part.pane).collect();
        panes.dedup();
        let digests = panes.into_iter().map(|pane| digest::plain(&self.scatter.panes[pane - 1]));
        share::copy("the digest", &digests.collect::<Vec<_>>().join("\n"))
    }
}

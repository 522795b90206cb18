//! What the keys do in a list.

use anyhow::Result;

use super::{ListScreen, ListSource};
use crate::browse::{Like, Order, Row, View};
use crate::config::Action;
use crate::tui::command::Command;
use crate::tui::cursor::Movement;
use crate::tui::features::{collect, explain, share, similar, steps};
use crate::tui::history::{HistoryEntry, Presentation};
use crate::tui::marks::toggle;
use crate::tui::screens::{ReaderOptions, ReaderScreen, Screen, ScreenContext};
use crate::tui::selection::ids_of;

impl ListScreen {
    pub(super) fn handle_action(
        &mut self,
        action: Action,
        context: &ScreenContext,
    ) -> Option<Command> {
        Some(match action {
            Action::Open => self.with_focused(|row| {
                ReaderScreen::open(row, self.highlighter(context.view, row), context)
            }),
            Action::Detail => self.with_focused(|row| explain::show(row, context)),
            Action::Pager | Action::Editor => self.with_focused(|row| {
                let options = ReaderOptions { raw: false, ..context.reader_options };
                share::open_outside(context.collection(), row, options, action == Action::Editor)
            }),
            Action::Drop if self.is_similar(context.view) => {
                self.mark_unwanted();
                Command::Nothing
            }
            Action::Drop | Action::Collect if self.is_basket() => self.take_out_of_basket(context),
            Action::Drop => self.drop_chosen(context),
            Action::Scatter => steps::go_to(self.marked_or_in_view(context), Presentation::Panes),
            Action::NextUnread => self.go_to_next_unread(&context.annotations),
            Action::Order => self.reorder(context),
            Action::Similar => self.find_similar(context).unwrap_or_else(Command::ShowError),
            Action::Copy => self.copy(context).unwrap_or_else(Command::ShowError),
            other => {
                self.navigate(other)?;
                Command::Nothing
            }
        })
    }

    /// Marks, folds or moves. Returns `None` for any other action.
    fn navigate(&mut self, action: Action) -> Option<()> {
        match action {
            Action::Mark => self.mark(),
            Action::MarkAll => self.mark_all_or_none(),
            Action::Fold => self.lines.toggle_fold(),
            Action::FoldAll => self.lines.toggle_all_folds(),
            Action::Left => self.lines.set_unfolded(false),
            Action::Right => self.lines.set_unfolded(true),
            other => self.move_cursor(Movement::of(other)?),
        }
        Some(())
    }

    fn with_focused(&self, command: impl FnOnce(Row) -> Command) -> Command {
        self.lines.focused_row().map_or(Command::Nothing, command)
    }

    fn move_cursor(&mut self, movement: Movement) {
        let len = self.lines.lines().len();
        self.lines.cursor_mut().apply(movement, len);
    }

    fn mark(&mut self) {
        let rows = self.lines.under_cursor();
        self.unwanted.retain(|row| !rows.contains(row));
        toggle(&mut self.marks, rows);
        self.move_cursor(Movement::Down);
    }

    fn mark_unwanted(&mut self) {
        let rows = self.lines.under_cursor();
        self.marks.retain(|row| !rows.contains(row));
        toggle(&mut self.unwanted, rows);
        self.move_cursor(Movement::Down);
    }

    fn mark_all_or_none(&mut self) {
        self.unwanted.clear();
        if self.marks.is_empty() {
            self.marks = self.lines.rows().iter().copied().collect();
        } else {
            self.marks.clear();
        }
    }

    /// The next order that can tell this list's lines apart.
    fn next_order(&self, view: &View) -> Order {
        use Order::*;
        let has_threads = self.lines.thread_count() < self.lines.rows().len();
        let is_useful = |&order: &Order| match order {
            Centrality | Date => true,
            Score => view.is_ranked(),
            Size | People => has_threads && view.order_caveat(order).is_none(),
            Oldest => view.order_caveat(order).is_none(),
        };
        let orders = [Centrality, Date, Size, People, Oldest, Score].into_iter();
        let mut later = orders.skip_while(|&order| order != self.lines.order()).skip(1);
        later.find(is_useful).unwrap_or(Centrality)
    }

    fn reorder(&self, context: &ScreenContext) -> Command {
        let order = self.next_order(context.view);
        let panes = match &self.source {
            ListSource::WholeSet | ListSource::Basket => Vec::new(),
            ListSource::Panes { parts, .. } => parts.clone(),
        };
        Self::open(context.view, panes, Some(order))
    }

    fn drop_chosen(&self, context: &ScreenContext) -> Command {
        let count = self.chosen_rows().len();
        if count == 0 {
            Command::Nothing
        } else if count == self.lines.rows().len() {
            Command::say(steps::NOTHING_LEFT)
        } else {
            self.list_the_rest(ListSource::WholeSet, context, |rest| Ok(Command::Push(rest)))
        }
    }

    fn take_out_of_basket(&self, context: &ScreenContext) -> Command {
        let rows = self.chosen_rows();
        if rows.is_empty() {
            return Command::Nothing;
        }
        let take_out = collect::take_out(context.collection(), rows, context.keys);
        self.list_the_rest(ListSource::Basket, context, move |rest| {
            Ok(Command::Replace(rest).then(take_out))
        })
    }

    /// Makes a set of the documents that are not chosen, listed as they are now.
    fn list_the_rest(
        &self,
        source: ListSource,
        context: &ScreenContext,
        command: impl FnOnce(HistoryEntry) -> Result<Command> + Send + 'static,
    ) -> Command {
        let lines = self.lines.without(&self.chosen_rows().into_iter().collect());
        let rest = context.whole_set().rows(lines.rows().to_vec());
        let list = Self::new(lines, self.subjects.clone(), source, self.highlighted_words.clone());
        let was_preview = context.collection().is_preview();
        Command::task("listing", move |progress| {
            let view = rest.resolve(progress)?;
            // The complete index numbers its rows differently, so the old lines are of no use.
            if was_preview && !view.collection().is_preview() {
                return command(HistoryEntry::load(view, Presentation::List, progress)?);
            }
            command(HistoryEntry::new(view, list))
        })
    }

    fn find_similar(&self, context: &ScreenContext) -> Result<Command> {
        let collection = context.collection();
        let ids = if self.has_feedback() {
            ids_of(collection, &self.marks)?
        } else if let Some(row) = self.lines.focused_row() {
            ids_of(collection, &[row])?
        } else {
            return Ok(Command::Nothing);
        };
        if self.has_feedback() && self.is_similar(context.view) {
            return Ok(similar::refine(ids, ids_of(collection, &self.unwanted)?, context));
        }
        Ok(Command::FindSimilar(Like { ids, ..Like::default() }))
    }

    fn copy(&self, context: &ScreenContext) -> Result<Command> {
        let mut text = String::new();
        for row in self.chosen_rows() {
            // It will be refused anyway, and a long list must not keep the keys waiting.
            if text.len() > share::MAX_COPY_BYTES {
                break;
            }
            let summary = context.collection().try_summary(row)?;
            text += &format!("{}\t{}\n", summary.id, summary.title);
        }
        Ok(share::copy("the ids and titles", &text))
    }
}

//! What the keys do in the reader.

use super::content::Content;
use super::highlight::Highlight;
use super::{ReaderOptions, ReaderScreen};
use crate::browse::{Like, Row};
use crate::config::Action;
use crate::tui::command::Command;
use crate::tui::cursor::Movement;
use crate::tui::dialogs::{LineEditor, Prompt};
use crate::tui::features::{attachments, explain, share};
use crate::tui::screens::{self, ListScreen, ScreenContext};
use crate::tui::selection::ids_of;

impl ReaderScreen {
    pub(super) fn handle_action(
        &mut self,
        action: Action,
        context: &ScreenContext,
    ) -> Option<Command> {
        let collection = context.collection();
        Some(match action {
            Action::Next => self.read_in_list(true, context),
            Action::Previous => self.read_in_list(false, context),
            Action::NextUnread => screens::find::<ListScreen>(context.below)?
                .with_next_unread(&context.annotations, |row| self.read(row, context)),
            Action::Right => self.read_in_thread(true, context),
            Action::Left => self.read_in_thread(false, context),
            Action::Mark if self.top >= self.wrapped(context).last_top() => {
                self.read_in_list(true, context)
            }
            Action::Mark => self.scroll(Movement::PageDown, context),

            Action::Search => ask_for_text(context),
            Action::NextMatch => self.jump_to_match(true, context),
            Action::PreviousMatch => self.jump_to_match(false, context),

            Action::Fold => {
                self.reopen(context, |options| options.quotes_folded = !options.quotes_folded)
            }
            Action::Headers => {
                self.reopen(context, |options| options.all_headers = !options.all_headers)
            }
            Action::Raw => self.reopen(context, |options| options.raw = !options.raw),

            Action::Similar => match ids_of(collection, &[self.row]) {
                Ok(ids) => Command::FindSimilar(Like { ids, ..Like::default() }),
                Err(error) => Command::ShowError(error),
            },
            Action::Detail => explain::show(self.row, context),
            Action::Copy => share::copy("the text", &self.content.joined(share::MAX_COPY_BYTES)),
            Action::Attachments => attachments::ask(collection, self.row),
            Action::Pager | Action::Editor => {
                let options = ReaderOptions { raw: self.options.raw, ..context.reader_options };
                share::open_outside(collection, self.row, options, action == Action::Editor)
            }
            other => self.scroll(Movement::of(other)?, context),
        })
    }

    fn scroll(&mut self, movement: Movement, context: &ScreenContext) -> Command {
        self.top = self.wrapped(context).scrolled(self.top, movement);
        self.current_match = None;
        Command::Nothing
    }

    /// Opens another document. Text that the user has looked for stays highlighted.
    pub(super) fn read(&self, row: Row, context: &ScreenContext) -> Command {
        let highlight = match &self.highlight {
            Highlight::Text(_) => self.highlight.clone(),
            Highlight::Words(_) => match screens::find::<ListScreen>(context.below) {
                Some(list) => Highlight::words(list.highlighter(context.view, row)),
                None => Highlight::words(context.view.highlighter(row, &[])),
            },
        };
        Self::open_with(row, highlight, context)
    }

    fn read_in_list(&self, forward: bool, context: &ScreenContext) -> Command {
        let list = screens::find::<ListScreen>(context.below);
        match list.and_then(|list| list.neighbour(forward)) {
            Some(row) => self.read(row, context),
            None => say_no_more("list", forward),
        }
    }

    /// A document that is alone in its thread moves along the list instead.
    fn read_in_thread(&self, forward: bool, context: &ScreenContext) -> Command {
        if self.thread.len() <= 1 {
            return self.read_in_list(forward, context);
        }
        match self.thread_neighbour(forward) {
            Some(row) => self.read(row, context),
            None => say_no_more("thread", forward),
        }
    }

    /// Shows the same document with a changed option, and at the same place if it still has one.
    fn reopen(&self, context: &ScreenContext, change: impl FnOnce(&mut ReaderOptions)) -> Command {
        let mut options = context.reader_options;
        change(&mut options);
        let shares_text = !options.raw && !self.options.raw;
        let keeps_place = shares_text && options.all_headers == self.options.all_headers;
        let collection = context.collection().clone();
        let &Self { row, top, .. } = self;
        let old = self.content.clone();
        let highlight = self.highlight.clone();
        Command::task("opening", move |_| {
            let content = if shares_text {
                Content::with_text(&collection, row, options, old.text())?
            } else {
                Content::load(&collection, row, options)?
            };
            let mut reader = Self::new(&collection, row, options, content, highlight)?;
            if keeps_place && let Some(line) = reader.content.same_line(&old, top.line) {
                reader.top.line = line;
            }
            Ok(Command::OpenReader(Box::new(reader)))
        })
    }
}

fn say_no_more(sequence: &str, forward: bool) -> Command {
    Command::Say(format!(
        "This is the {} of the {sequence}.",
        if forward { "end" } else { "start" }
    ))
}

fn ask_for_text(context: &ScreenContext) -> Command {
    let next = context.keys.name(Action::NextMatch);
    let previous = context.keys.name(Action::PreviousMatch);
    let advice = format!("text in any letter case; then {next} and {previous} go between matches");
    Command::dialog(Prompt::new(LineEditor::new("find", advice), Command::FindText))
}

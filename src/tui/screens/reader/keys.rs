//! What the keys do in the reader.

use super::highlight::Highlight;
use super::scroll::TextPosition;
use super::{ReaderOptions, ReaderScreen, content};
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
            Action::Copy => share::copy("the text", &content::joined(&self.lines)),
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
                Some(list) => Highlight::Words(list.highlighter(context.view, row)),
                None => Highlight::Words(context.view.highlighter(row, &[])),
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
        let top_number = self.lines[self.top.line].number;
        let keeps_place =
            top_number > 0 && !options.raw && options.all_headers == self.options.all_headers;
        let collection = context.collection().clone();
        let row = self.row;
        let highlight = self.highlight.clone();
        Command::task("opening", move |_| {
            let mut reader = Self::load(&collection, row, options, highlight)?;
            if keeps_place {
                reader.top.line =
                    reader.lines.partition_point(|line| line.number <= top_number) - 1;
            }
            Ok(Command::OpenReader(Box::new(reader)))
        })
    }

    /// Highlights a text, and goes to its next match.
    pub fn find_text(&mut self, text: String, context: &ScreenContext) -> Command {
        self.highlight = Highlight::Text(text);
        self.jump_to_match(true, context)
    }

    fn jump_to_match(&mut self, forward: bool, context: &ScreenContext) -> Command {
        if let Some(position) = self.find_match(forward, context) {
            self.top = self.wrapped(context).scrolled_to(self.top, position);
            self.current_match = Some(position);
            return Command::Nothing;
        }
        Command::Say(match &self.highlight {
            Highlight::Text(text) => format!("“{text}” is not in this document."),
            Highlight::Words(_) => {
                format!("No matches; {} finds text.", context.keys.name(Action::Search))
            }
        })
    }

    /// The next or previous row with a match, going round the end of the text if need be.
    fn find_match(&self, forward: bool, context: &ScreenContext) -> Option<TextPosition> {
        let wrapped = self.wrapped(context);
        let from = self.current_match.unwrap_or(self.top);
        let count = self.lines.len();
        // The first line is looked at twice: ahead of the start at first, and whole in the end.
        for distance in 0..=count {
            let line = (from.line + if forward { distance } else { count - distance }) % count;
            let hits = self.highlight.hits(&self.lines, line);
            let mut positions = wrapped.positions(line, &hits);
            if distance == 0 && forward {
                positions
                    .retain(|&position| position >= from && Some(position) != self.current_match);
            } else if distance == 0 {
                positions.retain(|&position| position < from);
            }
            let nearest = if forward { positions.first() } else { positions.last() };
            if let Some(&position) = nearest {
                return Some(position);
            }
        }
        None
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

//! One document, with the outline of its thread. The reader opens on top of a list.

mod body;
mod content;
mod diff;
mod draw;
mod find;
mod highlight;
mod keys;
mod line;
mod scroll;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use anyhow::Result;

pub use content::{ReaderOptions, document_text};
pub use line::is_quote;
pub use scroll::TextPosition;

use super::{MouseButton, Screen, ScreenContext, ScreenHeader};
use crate::browse::{Collection, Highlighter, Row, Subjects};
use crate::config::{Action, ScreenKind};
use crate::tui::command::Command;
use crate::tui::cursor::Cursor;
use crate::tui::hints::{self, Hint};
use crate::tui::paint::Canvas;
use crate::tui::selection::Selection;
use content::Content;
use highlight::Highlight;

pub struct ReaderScreen {
    row: Row,
    options: ReaderOptions,
    content: Arc<Content>,
    /// The first row in sight.
    top: TextPosition,
    highlight: Highlight,
    /// The match that was last jumped to.
    current_match: Option<TextPosition>,
    /// The messages of the document's thread, each with its depth.
    thread: Vec<(Row, usize)>,
    thread_cursor: Cursor,
    subjects: Subjects,
}

impl ReaderScreen {
    pub fn open(row: Row, highlighter: Highlighter, context: &ScreenContext) -> Command {
        Self::open_with(row, Highlight::words(highlighter), context)
    }

    fn open_with(row: Row, highlight: Highlight, context: &ScreenContext) -> Command {
        let collection = context.collection().clone();
        // The other options carry over from one document to the next.
        let options = ReaderOptions { raw: false, ..context.reader_options };
        Command::task("opening", move |_| {
            let content = Content::load(&collection, row, options)?;
            let reader = Self::new(&collection, row, options, content, highlight)?;
            Ok(Command::OpenReader(Box::new(reader)))
        })
    }

    fn new(
        collection: &Collection,
        row: Row,
        options: ReaderOptions,
        content: Content,
        highlight: Highlight,
    ) -> Result<Self> {
        let thread = collection.thread_outline(row)?;
        let position = thread.iter().position(|&(member, _)| member == row).unwrap_or(0);
        Ok(Self {
            row,
            options,
            content: Arc::new(content),
            top: TextPosition::default(),
            highlight,
            current_match: None,
            thread,
            thread_cursor: Cursor::at(position),
            subjects: Subjects::of(collection)?,
        })
    }

    pub fn row(&self) -> Row {
        self.row
    }

    pub fn options(&self) -> ReaderOptions {
        self.options
    }

    /// The thread's next or previous message.
    fn thread_neighbour(&self, forward: bool) -> Option<Row> {
        let position = self.thread_cursor.position();
        let neighbour = if forward { position + 1 } else { position.checked_sub(1)? };
        self.thread.get(neighbour).map(|&(row, _)| row)
    }
}

impl Screen for ReaderScreen {
    fn kind(&self) -> ScreenKind {
        ScreenKind::Reader
    }

    fn draw(&mut self, canvas: &mut Canvas, context: &ScreenContext) {
        self.draw_text_and_outline(canvas, context);
    }

    fn header(&self, context: &ScreenContext) -> ScreenHeader {
        match context.below.last() {
            Some(list) => list.header(context),
            None => ScreenHeader::of(context.view),
        }
    }

    fn hints(&self, _: &ScreenContext) -> Vec<Hint> {
        use Action::*;
        let actions = [
            Back, Next, Right, Sidebar, Similar, Search, Tag, NextUnread, Note, Fold, Collect,
            Detail, Export, Raw, Headers, Pager,
        ];
        let mut hints = hints::from_table(self.kind(), &actions);
        if self.thread_neighbour(true).is_none() {
            hints.retain(|&(action, _)| action != Right);
        }
        if self.thread.len() <= 1 {
            hints.retain(|&(action, _)| action != Sidebar);
        }
        hints
    }

    fn handle(&mut self, action: Action, context: &ScreenContext) -> Option<Command> {
        self.handle_action(action, context)
    }

    /// Any click on the outline opens that message.
    fn click(&mut self, index: usize, _: MouseButton, context: &ScreenContext) -> Command {
        match self.thread.get(index) {
            Some(&(row, _)) => self.read(row, context),
            None => Command::Nothing,
        }
    }

    /// The open document counts as marked, so that an export or a pipe takes only that.
    fn marked(&self, context: &ScreenContext) -> Option<Selection> {
        self.focused(context)
    }

    fn focused(&self, context: &ScreenContext) -> Option<Selection> {
        // A message that was reached through its thread need not be in the current set.
        Some(context.all_of(context.collection()).rows(vec![self.row]).named("this one"))
    }

    fn in_view(&self, context: &ScreenContext) -> Selection {
        match context.below.last() {
            Some(list) => list.in_view(context),
            None => context.whole_set(),
        }
    }
}

//! Working through a list: what has been read, and where the user is.

use anyhow::Result;

use super::ListScreen;
use crate::browse::{ASIDE, Annotations, Order, READ, Row, View};
use crate::progress::Progress;
use crate::tui::command::Command;

const ALL_READ: &str = "Everything in this list has been read.";

/// What it takes to open a list as it was.
#[derive(Clone, Copy)]
pub struct ListPlace {
    pub order: Order,
    /// The document under the cursor.
    pub row: Option<Row>,
}

impl ListScreen {
    pub fn load_at(view: &View, place: ListPlace, progress: &Progress) -> Result<Self> {
        let mut list = Self::load(view, Vec::new(), Some(place.order), progress)?;
        if let Some(row) = place.row {
            list.reveal(row);
        }
        Ok(list)
    }

    pub fn order(&self) -> Order {
        self.lines.order()
    }

    pub fn focused_row(&self) -> Option<Row> {
        self.lines.focused_row()
    }

    /// Its place, or the next one if the document under the cursor has been set aside.
    pub fn place(&self, annotations: &Annotations) -> ListPlace {
        let row = self.rows_from_cursor().find(|&row| !annotations.has(ASIDE, row));
        ListPlace { order: self.order(), row }
    }

    /// Every document, from the one under the cursor on and round the end of the list.
    fn rows_from_cursor(&self) -> impl Iterator<Item = Row> {
        let (before, after) = self.lines.rows().split_at(self.lines.position());
        after.iter().chain(before).copied()
    }

    /// What `command` makes of the next unread document after the cursor.
    pub fn with_next_unread(
        &self,
        annotations: &Annotations,
        command: impl FnOnce(Row) -> Command,
    ) -> Command {
        match self.next_unread(annotations) {
            Some(row) => command(row),
            None => Command::say(ALL_READ),
        }
    }

    fn next_unread(&self, annotations: &Annotations) -> Option<Row> {
        let mut rows = self.rows_from_cursor().skip(1).chain(self.focused_row());
        rows.find(|&row| !annotations.has(READ, row))
    }

    pub(super) fn go_to_next_unread(&mut self, annotations: &Annotations) -> Command {
        let Some(row) = self.next_unread(annotations) else { return Command::say(ALL_READ) };
        self.reveal(row);
        Command::Nothing
    }
}

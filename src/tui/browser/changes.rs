//! Making, undoing and redoing changes to tags and notes, and keeping the screen true to them.

use anyhow::Result;

use super::Browser;
use crate::browse::{Edit, READ};
use crate::config::ScreenKind;
use crate::tui::changes::Change;
use crate::tui::features::collect;
use crate::tui::history::HistoryEntry;
use crate::tui::screens::ReaderScreen;

impl Browser {
    pub(super) fn change(&mut self, change: Change) {
        if change.description.is_some() {
            self.undo_restores = change.offers_undo;
        }
        if let Err(error) = self.changes.make(change) {
            self.show_error(error);
        }
    }

    /// Opens the reader, marks its document as read, and remembers the place for the next run.
    pub(super) fn open_reader(&mut self, reader: Box<ReaderScreen>) {
        let row = reader.row();
        self.state.open_reader(reader);
        self.autosave.record_reading(&self.state);
        let collection = self.state.view().collection();
        if !collection.annotations().has(READ, row) {
            let edit = Edit::Add { tag: READ.to_owned(), rows: vec![row] };
            self.change(Change::silent(collection, vec![edit]));
        }
    }

    /// Whether the screen shows a set that setting aside has changed.
    pub(super) fn needs_refresh(&self) -> bool {
        let view = self.state.view();
        let shows_set = self.state.screen().kind() != ScreenKind::Tags && self.dialog.is_none();
        shows_set && !view.collection().is_preview() && view.is_outdated()
    }

    pub(super) fn refresh(&mut self, entry: HistoryEntry, is_new_step: bool) {
        let history = self.state.history_mut();
        if is_new_step {
            while history.current_mut().close_top() {}
            history.push(entry);
        } else {
            *history.current_mut() = entry;
        }
        self.autosave.record_change();
    }

    pub(super) fn undo_change(&mut self) {
        let undone = self.changes.undo();
        self.show_reversal(undone, "There is no change to undo.");
    }

    pub(super) fn redo_change(&mut self) {
        let redone = self.changes.redo();
        self.show_reversal(redone, "There is no change to redo.");
    }

    fn show_reversal(&mut self, reversed: Result<bool>, nothing: &str) {
        self.undo_restores = false;
        match reversed {
            Ok(true) if self.state.shows_basket() => {
                self.execute(collect::list_basket(&self.state))
            }
            Ok(true) => {}
            Ok(false) => self.say(nothing),
            Err(error) => self.show_error(error),
        }
    }

    pub(super) fn announce_changes(&mut self) {
        while let Some(news) = self.changes.take_news() {
            let shown = self.notice.as_ref().map(|notice| &notice.text);
            match news {
                // A slow disk must not hide a failure, or the answer to a later key.
                Ok(_) if shown.is_some_and(|text| *text != self.last_announcement) => {}
                Ok(message) => {
                    self.say(&message);
                    self.last_announcement = message;
                }
                Err(error) => self.show_error(error),
            }
        }
    }
}

//! Making, undoing and redoing changes to tags and notes, and keeping the screen true to them.

use anyhow::Result;

use super::Browser;
use crate::tui::changes::Change;
use crate::tui::features::collect;

impl Browser {
    pub(super) fn change(&mut self, change: Change) {
        self.undo_restores = change.removes();
        if let Err(error) = self.changes.make(change) {
            self.show_error(error);
        }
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

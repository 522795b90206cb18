//! A position in a column of rows, and the window that follows it.

use std::ops::Range;

use crate::config::Action;

#[derive(Clone, Copy, Default)]
pub struct Cursor {
    pub at: usize,
    top: usize,
    /// The height of the window when it was last drawn.
    page: usize,
}

impl Cursor {
    /// Follows the action, if it is a vertical move.
    pub fn go(&mut self, action: Action, len: usize) {
        let page = self.page.max(1);
        match action {
            Action::Up => self.at = self.at.saturating_sub(1),
            Action::Down => self.at += 1,
            Action::PageUp => {
                (self.at, self.top) = (self.at.saturating_sub(page), self.top.saturating_sub(page));
            }
            Action::PageDown => (self.at, self.top) = (self.at + page, self.top + page),
            Action::First => self.at = 0,
            Action::Last => self.at = len,
            _ => {}
        }
        self.at = self.at.min(len.saturating_sub(1));
    }

    /// The rows to show. A long window jumps by half its height instead of creeping, since every
    /// scroll sends the whole screen again.
    pub fn window(&mut self, len: usize, height: usize) -> Range<usize> {
        self.page = height;
        if !(self.top..self.top + height).contains(&self.at) {
            self.top = self.at.saturating_sub(height / 2);
        }
        self.top = self.top.min(len.saturating_sub(height));
        self.top..len.min(self.top + height)
    }
}

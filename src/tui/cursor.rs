//! A position in a column of rows, and the window that follows it.

use std::ops::Range;

use super::command::Command;
use super::screens::MouseButton;
use crate::config::Action;

/// The actions that only move.
#[derive(Clone, Copy, PartialEq)]
pub enum Movement {
    Up,
    Down,
    Left,
    Right,
    PageUp,
    PageDown,
    First,
    Last,
}

impl Movement {
    pub fn of(action: Action) -> Option<Self> {
        const MOVEMENTS: [(Action, Movement); 8] = [
            (Action::Up, Movement::Up),
            (Action::Down, Movement::Down),
            (Action::Left, Movement::Left),
            (Action::Right, Movement::Right),
            (Action::PageUp, Movement::PageUp),
            (Action::PageDown, Movement::PageDown),
            (Action::First, Movement::First),
            (Action::Last, Movement::Last),
        ];
        let (_, movement) = MOVEMENTS.into_iter().find(|&(known, _)| known == action)?;
        Some(movement)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Cursor {
    position: usize,
    /// The first row of the window.
    top: usize,
    /// The height of the window when it was last drawn.
    height: usize,
}

impl Cursor {
    pub fn at(position: usize) -> Self {
        Self { position, ..Self::default() }
    }

    pub fn position(&self) -> usize {
        self.position
    }

    pub fn set_position(&mut self, position: usize) {
        self.position = position;
    }

    /// Moves to a row that was clicked, and returns what else the click does.
    pub fn click(&mut self, position: usize, button: MouseButton) -> Command {
        let had_focus = self.position == position;
        self.position = position;
        button.command(had_focus)
    }

    /// Moves within a column of `len` rows.
    pub fn apply(&mut self, movement: Movement, len: usize) {
        let page = self.height.max(1);
        match movement {
            Movement::Up => self.position = self.position.saturating_sub(1),
            Movement::Down => self.position += 1,
            Movement::PageUp => {
                self.position = self.position.saturating_sub(page);
                self.top = self.top.saturating_sub(page);
            }
            Movement::PageDown => {
                self.position += page;
                self.top += page;
            }
            Movement::First => self.position = 0,
            Movement::Last => self.position = len,
            Movement::Left | Movement::Right => {}
        }
        self.position = self.position.min(len.saturating_sub(1));
    }

    /// The rows to show. The window jumps by half its height instead of a row at a time, since
    /// every scroll sends the whole screen again.
    pub fn window(&mut self, len: usize, height: usize) -> Range<usize> {
        self.height = height;
        if !(self.top..self.top + height).contains(&self.position) {
            self.top = self.position.saturating_sub(height / 2);
        }
        self.top = self.top.min(len.saturating_sub(height));
        self.top..len.min(self.top + height)
    }
}

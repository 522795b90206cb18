//! What opens over a screen and takes the keys: a menu, a page of text or a prompt. A dialog
//! answers with a command, and knows nothing of the browser.

mod line_editor;
mod menu;
mod page;
mod prompt;
mod search;

use ratatui::layout::Rect;

pub use line_editor::LineEditor;
pub use menu::{Menu, MenuItem};
pub use page::{PageChoice, TextPage};
pub use prompt::Prompt;
pub use search::SearchDialog;

use super::command::Command;
use super::hints::Hint;
use super::paint::Canvas;
use super::screens::MouseButton;
use crate::config::{Action, Key, Keymap};

pub enum Dialog {
    Menu(Box<Menu>),
    Page(Box<TextPage>),
    Prompt(Box<Prompt>),
    Search(Box<SearchDialog>),
}

/// What becomes of a dialog after a key, and the command to execute then.
pub enum DialogResponse {
    StayOpen(Command),
    Close(Command),
}

impl DialogResponse {
    const HANDLED: Self = Self::StayOpen(Command::Nothing);
    const DISMISSED: Self = Self::Close(Command::Nothing);
}

impl Dialog {
    /// Whether it is a line of text input, to which keys are never actions.
    pub fn is_prompt(&self) -> bool {
        match self {
            Self::Menu(_) | Self::Page(_) => false,
            Self::Prompt(_) | Self::Search(_) => true,
        }
    }

    /// Whether it has been submitted, and closes when the running task ends.
    pub fn awaits_task(&self) -> bool {
        match self {
            Self::Menu(_) | Self::Page(_) | Self::Prompt(_) => false,
            Self::Search(search) => search.is_submitted(),
        }
    }

    /// Handles a key as it is. Returns `None` for one that only has the meaning of its action.
    pub fn press(&mut self, key: Key, keys: &Keymap) -> Option<DialogResponse> {
        match self {
            Self::Menu(menu) => menu.press(key),
            Self::Page(_) => None,
            Self::Prompt(prompt) => prompt.press(key),
            Self::Search(search) => search.press(key, keys),
        }
    }

    pub fn perform(&mut self, action: Action) -> DialogResponse {
        match self {
            Self::Menu(menu) => menu.perform(action),
            Self::Page(page) => page.perform(action),
            Self::Prompt(_) | Self::Search(_) => DialogResponse::HANDLED,
        }
    }

    pub fn click(&mut self, index: usize, button: MouseButton) -> Command {
        match self {
            Self::Menu(menu) => menu.click(index, button),
            Self::Page(page) => page.click(index),
            Self::Prompt(_) | Self::Search(_) => Command::Nothing,
        }
    }

    /// Draws the dialog over the screen's area, and returns its hints.
    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect) -> Vec<Hint> {
        match self {
            Self::Menu(menu) => {
                menu.draw(canvas, area);
                menu.hints()
            }
            Self::Page(page) => {
                page.draw(canvas, area);
                page.hints()
            }
            Self::Prompt(prompt) => {
                prompt.draw(canvas);
                Vec::new()
            }
            Self::Search(search) => {
                search.draw(canvas);
                Vec::new()
            }
        }
    }
}

impl From<Menu> for Dialog {
    fn from(menu: Menu) -> Self {
        Self::Menu(Box::new(menu))
    }
}

impl From<TextPage> for Dialog {
    fn from(page: TextPage) -> Self {
        Self::Page(Box::new(page))
    }
}

impl From<Prompt> for Dialog {
    fn from(prompt: Prompt) -> Self {
        Self::Prompt(Box::new(prompt))
    }
}

impl From<SearchDialog> for Dialog {
    fn from(search: SearchDialog) -> Self {
        Self::Search(Box::new(search))
    }
}

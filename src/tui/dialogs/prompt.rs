//! A question that is answered with a line of text.

use super::DialogResponse;
use super::line_editor::{EditResult, LineEditor};
use crate::config::Key;
use crate::tui::command::Command;
use crate::tui::paint::Canvas;

/// Makes the command for an answer and the index of its mode.
type PromptCommand = Box<dyn FnOnce(String, usize) -> Command + Send>;

pub struct Prompt {
    editor: LineEditor,
    allows_empty: bool,
    /// Taken when the answer is given.
    command: Option<PromptCommand>,
}

impl Prompt {
    /// `command` is given the answer, unless that is empty.
    pub fn new(
        editor: LineEditor,
        command: impl FnOnce(String) -> Command + Send + 'static,
    ) -> Self {
        Self::with_mode(editor, |answer, _| command(answer))
    }

    /// For an editor with modes: `command` is also given the index of the chosen one.
    pub fn with_mode(
        editor: LineEditor,
        command: impl FnOnce(String, usize) -> Command + Send + 'static,
    ) -> Self {
        Self { editor, allows_empty: false, command: Some(Box::new(command)) }
    }

    /// `command` is given an empty answer too.
    pub fn allowing_empty(
        editor: LineEditor,
        command: impl FnOnce(String) -> Command + Send + 'static,
    ) -> Self {
        Self { allows_empty: true, ..Self::new(editor, command) }
    }

    pub fn press(&mut self, key: Key) -> Option<DialogResponse> {
        Some(match self.editor.press(key)? {
            EditResult::Edited => DialogResponse::HANDLED,
            EditResult::Submitted => self.submit(),
            EditResult::Cancelled => DialogResponse::DISMISSED,
        })
    }

    fn submit(&mut self) -> DialogResponse {
        let answer = self.editor.answer();
        match self.command.take() {
            Some(command) if self.allows_empty || !answer.is_empty() => {
                DialogResponse::Close(command(answer, self.editor.mode()))
            }
            _ => DialogResponse::DISMISSED,
        }
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        self.editor.draw(canvas);
    }
}

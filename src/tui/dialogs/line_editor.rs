//! One line of input, with readline's keys. It takes the last two rows of the terminal.

use std::ops::Range;

use ratatui::layout::{Position, Rect};
use ratatui::text::Span;
use tui_input::{Input, InputRequest};

use crate::config::Key;
use crate::tui::paint::style::{ACCENT, ERROR, FAINT};
use crate::tui::paint::{Canvas, split_bottom, split_right, split_top, text};

/// In a narrower terminal, the advice gets the room of the hint for Tab.
const MIN_WIDTH_FOR_TAB_HINT: u16 = 60;
const MAX_ERROR_ROWS: usize = 4;

/// What a key did to the line.
pub enum EditResult {
    Edited,
    Submitted,
    Cancelled,
}

/// What is wrong with the text.
pub struct InputError {
    pub message: String,
    /// The bytes to point at, which may be none.
    pub at: Range<usize>,
}

#[derive(Default)]
pub struct LineEditor {
    label: String,
    input: Input,
    /// What an empty answer stands for.
    default: String,
    /// Shown above the input, unless there is an error.
    advice: String,
    error: Option<InputError>,
    /// Earlier or suggested answers, which Up goes through.
    suggestions: Vec<String>,
    /// The suggestion in the input, counted from 1. With 0 it holds the user's own text.
    suggestion: usize,
    /// The user's own text, while a suggestion is in the input.
    draft: String,
    /// Tab goes round these.
    modes: Vec<String>,
    mode: usize,
}

impl LineEditor {
    pub fn new(label: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { label: label.into(), advice: advice.into(), ..Self::default() }
    }

    pub fn with_default(self, default: String) -> Self {
        Self { default, ..self }
    }

    /// Starts with a text to be edited.
    pub fn with_text(self, text: &str) -> Self {
        Self { input: Input::new(text.to_owned()), ..self }
    }

    pub fn with_suggestions(self, suggestions: Vec<String>) -> Self {
        Self { suggestions, ..self }
    }

    pub fn with_modes(self, modes: Vec<String>) -> Self {
        Self { modes, ..self }
    }

    /// The text exactly as it is typed.
    pub fn typed(&self) -> &str {
        self.input.value()
    }

    /// The trimmed text, or else the default.
    pub fn answer(&self) -> String {
        let text = self.typed().trim();
        if text.is_empty() { self.default.clone() } else { text.to_owned() }
    }

    /// The index of the chosen mode.
    pub fn mode(&self) -> usize {
        self.mode
    }

    pub fn set_advice(&mut self, advice: impl Into<String>) {
        self.advice = advice.into();
    }

    /// The error is shown until the text changes.
    pub fn set_error(&mut self, error: InputError) {
        self.error = Some(error);
    }

    pub fn has_error(&self) -> bool {
        self.error.is_some()
    }

    /// Returns `None` if the key means nothing here.
    pub fn press(&mut self, key: Key) -> Option<EditResult> {
        let modes = self.modes.len();
        match key {
            Key::Enter => return Some(EditResult::Submitted),
            Key::Esc | Key::Ctrl('g') => return Some(EditResult::Cancelled),
            Key::Tab if modes > 0 => self.mode = (self.mode + 1) % modes,
            Key::BackTab if modes > 0 => self.mode = (self.mode + modes - 1) % modes,
            Key::Up | Key::Ctrl('p') | Key::Tab => self.suggest(self.suggestion + 1),
            Key::Down | Key::Ctrl('n') | Key::BackTab => {
                self.suggest(self.suggestion.saturating_sub(1));
            }
            other => {
                let change = self.input.handle(editing_request(other)?);
                if change.is_some_and(|change| change.value) {
                    self.error = None;
                }
            }
        }
        Some(EditResult::Edited)
    }

    fn suggest(&mut self, number: usize) {
        if self.suggestion == 0 {
            self.draft = self.typed().to_owned();
        }
        self.suggestion = number.min(self.suggestions.len());
        let text = match self.suggestion {
            0 => &self.draft,
            number => &self.suggestions[number - 1],
        };
        self.input = Input::new(text.clone());
        self.error = None;
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let area = split_bottom(canvas.area(), 2).1;
        canvas.clear(area);
        let (advice_row, input_row) = split_top(area, 1);
        let label = match self.modes.get(self.mode) {
            Some(mode) => format!("{} {mode}: ", self.label),
            None => format!("{}: ", self.label),
        };
        let label_room = Rect { width: input_row.width * 2 / 3, ..input_row };
        let label_width = canvas.put(label_room, text::styled(label, ACCENT));
        let field = split_right(input_row, input_row.width - label_width).1;
        let first_byte = self.draw_text(canvas, field);
        match &self.error {
            Some(error) => self.draw_error(canvas, error, advice_row, field, first_byte),
            None => self.draw_advice(canvas, advice_row),
        }
    }

    /// The width of some bytes of the text, as they are shown.
    fn width_of(&self, bytes: Range<usize>) -> usize {
        text::width(&text::displayable(self.typed().get(bytes).unwrap_or_default()))
    }

    /// The text scrolls sideways to keep the cursor in sight. Returns the first byte shown.
    fn draw_text(&self, canvas: &mut Canvas, field: Rect) -> usize {
        let typed = self.typed();
        let cursor = match typed.char_indices().nth(self.input.cursor()) {
            Some((at, _)) => at,
            None => typed.len(),
        };
        let mut start = cursor;
        for (at, _) in typed[..cursor].char_indices().rev() {
            if self.width_of(at..cursor) > last_cursor_column(field) {
                break;
            }
            start = at;
        }
        if typed.is_empty() {
            canvas.put(field, text::styled(&self.default, FAINT));
        } else {
            canvas.put(field, &typed[start..]);
        }
        canvas.show_cursor(Position::new(field.x + self.width_of(start..cursor) as u16, field.y));
        start
    }

    fn draw_advice(&self, canvas: &mut Canvas, row: Rect) {
        let mut room = row;
        if self.modes.len() > 1 && row.width >= MIN_WIDTH_FOR_TAB_HINT {
            let next = &self.modes[(self.mode + 1) % self.modes.len()];
            room = canvas
                .put_right(row, vec![Span::styled(" tab ", ACCENT), Span::styled(next, FAINT)]);
        }
        canvas.put(room, text::styled(&self.advice, FAINT));
    }

    /// Points at the mistake. The message goes before the pointer, after it, or in the rows above.
    fn draw_error(
        &self,
        canvas: &mut Canvas,
        InputError { message, at }: &InputError,
        row: Rect,
        field: Rect,
        first_byte: usize,
    ) {
        let limit = last_cursor_column(field);
        let column = usize::from(field.x - row.x) + self.width_of(first_byte..at.start).min(limit);
        let pointer_width = self.width_of(at.start.max(first_byte)..at.end).min(limit).max(1);
        let pointer = "v".repeat(pointer_width);

        let message_after = format!("{:column$}{pointer} {message}", "");
        let line = if let Some(indent) = column.checked_sub(text::width(message) + 1) {
            format!("{:indent$}{message} {pointer}", "")
        } else if text::width(&message_after) <= row.width.into() {
            message_after
        } else {
            let lines = text::paragraph(message, row.width.into(), ERROR);
            let above = Rect { y: 0, height: row.y, ..row };
            let rows = split_bottom(above, lines.len().min(MAX_ERROR_ROWS) as u16).1;
            canvas.clear(rows);
            canvas.put_lines(rows, lines);
            format!("{:column$}{pointer}", "")
        };
        if !at.is_empty() {
            let mistake = Rect::new(row.x + column as u16, field.y, pointer_width as u16, 1);
            canvas.set_style(mistake, ERROR.reversed());
        }
        canvas.put(row, text::styled(line, ERROR));
    }
}

/// The cursor stays far enough from the edge for a wide character to fit under it.
fn last_cursor_column(field: Rect) -> usize {
    usize::from(field.width).saturating_sub(2)
}

fn editing_request(key: Key) -> Option<InputRequest> {
    Some(match key {
        Key::Char(character) => InputRequest::InsertChar(character),
        Key::Left | Key::Ctrl('b') => InputRequest::GoToPrevChar,
        Key::Right | Key::Ctrl('f') => InputRequest::GoToNextChar,
        Key::Alt('b') => InputRequest::GoToPrevWord,
        Key::Alt('f') => InputRequest::GoToNextWord,
        Key::Home | Key::Ctrl('a') => InputRequest::GoToStart,
        Key::End | Key::Ctrl('e') => InputRequest::GoToEnd,
        Key::Backspace => InputRequest::DeletePrevChar,
        Key::Delete | Key::Ctrl('d') => InputRequest::DeleteNextChar,
        Key::Ctrl('w') => InputRequest::DeletePrevWord,
        Key::Alt('d') => InputRequest::DeleteNextWord,
        Key::Ctrl('u') => InputRequest::DeleteFromStart,
        Key::Ctrl('k') => InputRequest::DeleteTillEnd,
        Key::Ctrl('y') => InputRequest::Yank,
        _ => return None,
    })
}

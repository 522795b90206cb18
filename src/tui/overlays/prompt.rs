//! One line of input, with readline's keys.

use std::ops::Range;

use ratatui::layout::{Position, Rect};
use ratatui::text::{Line, Span};
use tui_input::{Input, InputRequest};

use super::Verdict;
use crate::config::Key;
use crate::tui::paint::style::{ACCENT, ERROR, FAINT};
use crate::tui::paint::{Canvas, split_bottom, split_right, split_top, text};

#[derive(Default)]
pub struct Prompt {
    label: String,
    input: Input,
    /// What an empty answer stands for.
    default: String,
    /// Shown above the input.
    pub advice: String,
    /// What is wrong with the text, and at which bytes.
    pub mistake: Option<(String, Range<usize>)>,
    /// Earlier or suggested answers, nearest first, and how many of them Up has passed.
    recall: Vec<String>,
    recalled: usize,
    draft: String,
    /// Tab goes round these.
    modes: Vec<String>,
    pub mode: usize,
}

impl Prompt {
    pub fn new(label: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { label: label.into(), advice: advice.into(), ..Self::default() }
    }

    pub fn with_default(self, default: String) -> Self {
        Self { default, ..self }
    }

    pub fn with_recall(self, recall: Vec<String>) -> Self {
        Self { recall, ..self }
    }

    pub fn with_modes(self, modes: Vec<String>) -> Self {
        Self { modes, ..self }
    }

    /// The text exactly as it is typed.
    pub fn typed(&self) -> &str {
        self.input.value()
    }

    pub fn answer(&self) -> String {
        Some(self.typed().trim()).filter(|text| !text.is_empty()).unwrap_or(&self.default).into()
    }

    /// `None` if the key means nothing here.
    pub fn press(&mut self, key: Key) -> Option<Verdict> {
        use InputRequest::*;
        let request = match key {
            Key::Enter => return Some(Verdict::Accept),
            Key::Esc | Key::Ctrl('g') => return Some(Verdict::Close),
            Key::Tab | Key::BackTab if !self.modes.is_empty() => {
                let step = if key == Key::Tab { 1 } else { self.modes.len() - 1 };
                self.mode = (self.mode + step) % self.modes.len();
                return Some(Verdict::Stay);
            }
            Key::Up | Key::Ctrl('p') | Key::Tab => return Some(self.recall(self.recalled + 1)),
            Key::Down | Key::Ctrl('n') | Key::BackTab => {
                return Some(self.recall(self.recalled.saturating_sub(1)));
            }
            Key::Char(character) => InsertChar(character),
            Key::Left | Key::Ctrl('b') => GoToPrevChar,
            Key::Right | Key::Ctrl('f') => GoToNextChar,
            Key::Alt('b') => GoToPrevWord,
            Key::Alt('f') => GoToNextWord,
            Key::Home | Key::Ctrl('a') => GoToStart,
            Key::End | Key::Ctrl('e') => GoToEnd,
            Key::Backspace => DeletePrevChar,
            Key::Delete | Key::Ctrl('d') => DeleteNextChar,
            Key::Ctrl('w') => DeletePrevWord,
            Key::Alt('d') => DeleteNextWord,
            Key::Ctrl('u') => DeleteFromStart,
            Key::Ctrl('k') => DeleteTillEnd,
            Key::Ctrl('y') => Yank,
            _ => return None,
        };
        if self.input.handle(request).is_some_and(|change| change.value) {
            self.mistake = None;
        }
        Some(Verdict::Stay)
    }

    fn recall(&mut self, passed: usize) -> Verdict {
        if self.recalled == 0 {
            self.draft = self.typed().to_owned();
        }
        self.recalled = passed.min(self.recall.len());
        let text = self.recalled.checked_sub(1).map_or(&self.draft, |index| &self.recall[index]);
        (self.input, self.mistake) = (Input::new(text.clone()), None);
        Verdict::Stay
    }

    /// Takes two rows, and more above them for a long message.
    pub fn draw(&self, canvas: &mut Canvas, area: Rect) {
        canvas.clear(area);
        let (above, row) = split_top(area, 1);
        let mut label = Line::from(Span::styled(format!("{}: ", self.label), ACCENT));
        let mut advice_room = above;
        if let Some(mode) = self.modes.get(self.mode) {
            label = text::styled(format!("{} {mode}: ", self.label), ACCENT);
            let next = &self.modes[(self.mode + 1) % self.modes.len()];
            let hint = vec![Span::styled(" tab ", ACCENT), Span::styled(next, FAINT)];
            if self.mistake.is_none() && area.width >= 60 {
                advice_room = canvas.put_right(above, hint);
            }
        }
        let used = canvas.put(Rect { width: row.width * 2 / 3, ..row }, label);
        let field = split_right(row, row.width - used).1;

        // The text scrolls sideways to keep the cursor in sight.
        let typed = self.typed();
        let cursor =
            typed.char_indices().nth(self.input.cursor()).map_or(typed.len(), |(at, _)| at);
        let cells = |bytes: Range<usize>| {
            text::width(&text::displayable(typed.get(bytes).unwrap_or_default()))
        };
        let reach = usize::from(field.width).saturating_sub(2);
        let starts = typed[..cursor].char_indices().rev().map(|(at, _)| at);
        let start = starts.take_while(|&at| cells(at..cursor) <= reach).last().unwrap_or(cursor);
        match typed {
            "" => canvas.put(field, text::styled(&self.default, FAINT)),
            _ => canvas.put(field, &typed[start..]),
        };
        canvas.cursor = Some(Position::new(field.x + cells(start..cursor) as u16, field.y));

        match &self.mistake {
            None => canvas.put(advice_room, text::styled(&self.advice, FAINT)),
            Some((message, at)) => {
                let column = usize::from(used) + cells(start..at.start).min(reach);
                let pointer = "v".repeat(cells(at.start.max(start)..at.end).min(reach).max(1));
                let after = format!("{:column$}{pointer} {message}", "");
                let line = match column.checked_sub(text::width(message) + 1) {
                    Some(indent) => format!("{:indent$}{message} {pointer}", ""),
                    None if text::width(&after) <= area.width.into() => after,
                    None => {
                        let lines = text::paragraph(message, area.width.into(), ERROR);
                        let higher = Rect { y: 0, height: area.y, ..area };
                        let rows = split_bottom(higher, lines.len().min(4) as u16).1;
                        canvas.clear(rows);
                        canvas.put_lines(rows, lines);
                        format!("{:column$}{pointer}", "")
                    }
                };
                if !at.is_empty() {
                    let place = Rect::new(area.x + column as u16, row.y, pointer.len() as u16, 1);
                    canvas.buffer.set_style(place, ERROR.reversed());
                }
                canvas.put(above, text::styled(line, ERROR))
            }
        };
    }
}

//! Text to read and close, which scrolls if it is long. Some of its lines may be chosen.

use ratatui::layout::Rect;
use ratatui::text::Line;

use super::DialogResponse;
use crate::config::Action;
use crate::tui::command::Command;
use crate::tui::cursor::Movement;
use crate::tui::hints::Hint;
use crate::tui::paint::style::{ACCENT, PLAIN};
use crate::tui::paint::{Canvas, text};

/// Longer rows of plain text are hard to read.
const MAX_TEXT_WIDTH: usize = 100;
const CLOSING_ACTIONS: [Action; 5] =
    [Action::Cancel, Action::Back, Action::Open, Action::Help, Action::Detail];

/// A line that stands for some documents.
pub struct PageChoice {
    /// Its index among the page's lines, at any width.
    pub line: usize,
    pub gather: Command,
    pub list: Command,
}

pub struct TextPage {
    title: String,
    /// Makes the lines for a width.
    layout: Box<dyn Fn(usize) -> Vec<Line<'static>> + Send>,
    lines: Vec<Line<'static>>,
    /// The width that `lines` were made for.
    width: usize,
    /// The first line in sight.
    top: usize,
    height: usize,
    choices: Vec<PageChoice>,
    /// The index of the choice that has the focus.
    focus: Option<usize>,
}

impl TextPage {
    pub fn new(
        title: impl Into<String>,
        layout: impl Fn(usize) -> Vec<Line<'static>> + Send + 'static,
    ) -> Self {
        Self {
            title: title.into(),
            layout: Box::new(layout),
            lines: Vec::new(),
            width: 0,
            top: 0,
            height: 1,
            choices: Vec::new(),
            focus: None,
        }
    }

    pub fn plain(title: impl Into<String>, content: String) -> Self {
        Self::new(title, move |width| text::paragraph(&content, width.min(MAX_TEXT_WIDTH), PLAIN))
    }

    /// The choices must be near the top: the focus moves through them before the page scrolls.
    pub fn with_choices(self, choices: Vec<PageChoice>, focus: Option<usize>) -> Self {
        Self { choices, focus, ..self }
    }

    /// The focus counts only while it is in sight.
    fn visible_focus(&self) -> Option<usize> {
        let focus = self.focus?;
        if self.choices[focus].line >= self.top { Some(focus) } else { None }
    }

    pub fn perform(&mut self, action: Action) -> DialogResponse {
        if let Some(focus) = self.visible_focus() {
            if action == Action::Open {
                return DialogResponse::Close(self.choices.remove(focus).gather);
            } else if action == Action::Documents {
                return DialogResponse::Close(self.choices.remove(focus).list);
            }
        }
        if CLOSING_ACTIONS.contains(&action) {
            return DialogResponse::DISMISSED;
        }
        // Space turns the page, as it does in a pager.
        if action == Action::Mark {
            self.scroll(Movement::PageDown);
        } else if action == Action::Down || action == Action::Next {
            self.move_down();
        } else if action == Action::Up || action == Action::Previous {
            self.move_up();
        } else if let Some(movement) = Movement::of(action) {
            self.scroll(movement);
        }
        DialogResponse::HANDLED
    }

    /// A click moves the focus, and a second one gathers.
    pub fn click(&mut self, index: usize) -> Command {
        let had_focus = self.focus.replace(index) == Some(index);
        if had_focus { Command::Perform(Action::Open) } else { Command::Nothing }
    }

    fn move_down(&mut self) {
        let next = self.focus.map_or(0, |focus| focus + 1);
        match self.choices.get(next) {
            Some(choice) if choice.line >= self.top => self.focus = Some(next),
            _ => self.scroll(Movement::Down),
        }
    }

    fn move_up(&mut self) {
        let Some(focus) = self.visible_focus() else { return self.scroll(Movement::Up) };
        self.focus = focus.checked_sub(1);
        self.top = self.top.min(self.focus.map_or(0, |focus| self.choices[focus].line));
    }

    fn scroll(&mut self, movement: Movement) {
        self.top = match movement {
            Movement::Up => self.top.saturating_sub(1),
            Movement::Down => self.top + 1,
            Movement::PageUp => self.top.saturating_sub(self.height),
            Movement::PageDown => self.top + self.height,
            Movement::First => 0,
            Movement::Last => self.lines.len(),
            Movement::Left | Movement::Right => self.top,
        };
    }

    pub fn hints(&self) -> Vec<Hint> {
        let mut hints = Vec::new();
        if self.visible_focus().is_some() {
            hints.extend([(Action::Open, "gather"), (Action::Documents, "documents")]);
        }
        if self.lines.len() > self.height || !self.choices.is_empty() {
            hints.extend([(Action::Down, "down"), (Action::Up, "up")]);
        }
        hints.push((Action::Cancel, "close"));
        hints
    }

    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let room = usize::from(area.width).saturating_sub(4);
        if room != self.width {
            self.lines = (self.layout)(room);
            self.width = room;
        }
        self.height = usize::from(area.height).saturating_sub(2).max(1);
        let last_top = self.lines.len().saturating_sub(self.height);
        if let Some(focus) = self.focus {
            self.top = self.top.max((self.choices[focus].line + 1).saturating_sub(self.height));
        }
        self.top = self.top.min(last_top);

        let more = if self.top < last_top { "↓ more" } else { "" };
        let widest_line = self.lines.iter().map(Line::width).max().unwrap_or(0);
        let size = (widest_line.max(text::width(&self.title) + 2), self.lines.len());
        let inside = canvas.dialog(area, size, &self.title, text::styled(more, ACCENT));
        canvas.put_lines(inside, self.lines[self.top..].iter().cloned());
        for (index, choice) in self.choices.iter().enumerate() {
            if let Some(offset) = choice.line.checked_sub(self.top)
                && let Some(row) = inside.rows().nth(offset)
            {
                canvas.item(row, index, self.focus);
            }
        }
    }
}

//! Text to read and close, which scrolls if it is long.

use ratatui::layout::Rect;
use ratatui::text::Line;

use super::DialogResponse;
use crate::config::Action;
use crate::tui::cursor::Movement;
use crate::tui::hints::Hint;
use crate::tui::paint::style::{ACCENT, PLAIN};
use crate::tui::paint::{Canvas, text};

/// Longer rows of plain text are hard to read.
const MAX_TEXT_WIDTH: usize = 100;
const CLOSING_ACTIONS: [Action; 5] =
    [Action::Cancel, Action::Back, Action::Open, Action::Help, Action::Detail];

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
        }
    }

    pub fn plain(title: impl Into<String>, content: String) -> Self {
        Self::new(title, move |width| text::paragraph(&content, width.min(MAX_TEXT_WIDTH), PLAIN))
    }

    pub fn perform(&mut self, action: Action) -> DialogResponse {
        if CLOSING_ACTIONS.contains(&action) {
            return DialogResponse::DISMISSED;
        }
        // Space turns the page, as it does in a pager.
        if action == Action::Mark {
            self.scroll(Movement::PageDown);
        } else if let Some(movement) = Movement::of(action) {
            self.scroll(movement);
        }
        DialogResponse::HANDLED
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
        if self.lines.len() > self.height {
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
        self.top = self.top.min(last_top);

        let more = if self.top < last_top { "↓ more" } else { "" };
        let widest_line = self.lines.iter().map(Line::width).max().unwrap_or(0);
        let size = (widest_line.max(text::width(&self.title) + 2), self.lines.len());
        let inside = canvas.dialog(area, size, &self.title, text::styled(more, ACCENT));
        canvas.put_lines(inside, self.lines[self.top..].iter().cloned());
    }
}

//! Text to read and close, which scrolls if it is long.

use ratatui::layout::Rect;
use ratatui::text::Line;

use super::Verdict;
use crate::config::Action;
use crate::tui::paint::style::{ACCENT, PLAIN};
use crate::tui::paint::{Canvas, text};

pub struct Page {
    title: String,
    /// Makes the lines for a width.
    compose: Box<dyn Fn(usize) -> Vec<Line<'static>>>,
    /// The lines, and the width that they were made for.
    lines: Vec<Line<'static>>,
    width: usize,
    top: usize,
    height: usize,
}

impl Page {
    pub fn new(
        title: impl Into<String>,
        compose: impl Fn(usize) -> Vec<Line<'static>> + 'static,
    ) -> Self {
        let (title, compose) = (title.into(), Box::new(compose));
        Self { title, compose, lines: Vec::new(), width: 0, top: 0, height: 1 }
    }

    pub fn plain(title: impl Into<String>, content: String) -> Self {
        Self::new(title, move |width| text::paragraph(&content, width.min(100), PLAIN))
    }

    pub fn act(&mut self, action: Action) -> Verdict {
        self.top = match action {
            Action::Up => self.top.saturating_sub(1),
            Action::Down => self.top + 1,
            Action::PageUp => self.top.saturating_sub(self.height),
            Action::PageDown | Action::Mark => self.top + self.height,
            Action::First => 0,
            Action::Last => self.lines.len(),
            Action::Cancel | Action::Back | Action::Open | Action::Help | Action::Detail => {
                return Verdict::Close;
            }
            _ => self.top,
        };
        Verdict::Stay
    }

    pub fn hints(&self) -> Vec<(Action, &'static str)> {
        let scrolling = [(Action::Down, "down"), (Action::Up, "up")];
        let scrolling = scrolling.into_iter().filter(|_| self.lines.len() > self.height);
        scrolling.chain([(Action::Cancel, "close")]).collect()
    }

    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let room = usize::from(area.width).saturating_sub(4);
        if room != self.width {
            (self.lines, self.width) = ((self.compose)(room), room);
        }
        self.height = usize::from(area.height).saturating_sub(2).max(1);
        let last_top = self.lines.len().saturating_sub(self.height);
        self.top = self.top.min(last_top);
        let more = if self.top < last_top { "↓ more" } else { "" };
        let widest =
            self.lines.iter().map(Line::width).fold(text::width(&self.title) + 2, usize::max);
        let size = (widest, self.lines.len());
        let inside = canvas.dialog(area, size, &self.title, text::styled(more, ACCENT));
        canvas.put_lines(inside, self.lines[self.top..].iter().cloned());
    }
}

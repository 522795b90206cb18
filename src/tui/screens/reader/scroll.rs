//! Scrolling through wrapped text. Only the lines that are passed are wrapped, so that the length
//! of a document costs nothing.

use std::ops::Range;

use ratatui::layout::Rect;

use super::content::Content;
use crate::tui::cursor::Movement;
use crate::tui::paint::text;

/// A row on the screen: a line, and which of the rows that it wraps to.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct TextPosition {
    pub line: usize,
    pub row: usize,
}

/// A document's lines as they wrap in an area.
pub struct WrappedText<'a> {
    content: &'a Content,
    width: usize,
    height: usize,
}

impl<'a> WrappedText<'a> {
    pub fn new(content: &'a Content, area: Rect) -> Self {
        Self { content, width: area.width.into(), height: area.height.into() }
    }

    /// The bytes of each row of a line. The only row of a folded line may be too long to show.
    pub fn rows(&self, line: usize) -> Vec<Range<usize>> {
        let line = self.content.line(line);
        if line.is_folded() {
            return std::iter::once(0..line.text.len()).collect();
        }
        text::wrap_hanging(&line.text, self.width, line.continuation(self.width).len())
    }

    /// The position so many rows further down, or the last one.
    fn below(&self, from: TextPosition, rows: usize) -> TextPosition {
        let mut line = from.line;
        let mut row = from.row + rows;
        loop {
            let count = self.rows(line).len();
            if row < count || line + 1 == self.content.line_count() {
                return TextPosition { line, row: row.min(count - 1) };
            }
            line += 1;
            row -= count;
        }
    }

    /// The position so many rows further up, or the first one.
    fn above(&self, from: TextPosition, rows: usize) -> TextPosition {
        let TextPosition { mut line, mut row } = from;
        while row < rows && line > 0 {
            line -= 1;
            row += self.rows(line).len();
        }
        TextPosition { line, row: row.saturating_sub(rows) }
    }

    /// The lines that a page shows.
    pub fn lines_in_sight(&self, top: TextPosition) -> Range<usize> {
        top.line..self.below(top, self.height).line + 1
    }

    /// The top of the last page.
    pub fn last_top(&self) -> TextPosition {
        let line = self.content.line_count() - 1;
        let end = TextPosition { line, row: self.rows(line).len() - 1 };
        self.above(end, self.height.saturating_sub(1))
    }

    /// A resize may have left the top beyond the end of its line, or of the text.
    pub fn clamp(&self, top: TextPosition) -> TextPosition {
        self.below(top, 0).min(self.last_top())
    }

    /// The top of the page after a movement.
    pub fn scrolled(&self, top: TextPosition, movement: Movement) -> TextPosition {
        // One row of the old page stays in sight.
        let page = self.height.saturating_sub(1).max(1);
        let top = match movement {
            Movement::Up => self.above(top, 1),
            Movement::Down => self.below(top, 1),
            Movement::PageUp => self.above(top, page),
            Movement::PageDown => self.below(top, page),
            Movement::First => TextPosition::default(),
            Movement::Last => self.last_top(),
            Movement::Left | Movement::Right => top,
        };
        top.min(self.last_top())
    }

    /// The top of a page that shows `target`: the same if it does already.
    pub fn scrolled_to(&self, top: TextPosition, target: TextPosition) -> TextPosition {
        if top <= target && target < self.below(top, self.height) {
            return top;
        }
        self.above(target, self.height / 3).min(self.last_top())
    }

    /// The rows in which a line's hits start.
    pub fn positions(&self, line: usize, hits: &[Range<usize>]) -> Vec<TextPosition> {
        if hits.is_empty() {
            return Vec::new();
        }
        let rows = self.rows(line);
        let row_of = |hit: &Range<usize>| rows.partition_point(|row| row.start <= hit.start) - 1;
        hits.iter().map(|hit| TextPosition { line, row: row_of(hit) }).collect()
    }
}

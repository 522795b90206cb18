//! One frame in the making. All text goes through `Canvas::put`, which makes it inert.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position, Rect};
use ratatui::style::{Color, Modifier, Style};
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Clear, Widget};

use super::style::{ACCENT, CURSOR, FAINT, STRONG};
use super::text;
use crate::config::Action;

/// What a click lands on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ClickTarget {
    /// A pane, a row or an item of whatever is on top.
    Item(usize),
    Action(Action),
    /// Inside a dialog, on nothing in particular.
    Dialog,
}

/// The parts of a frame that can be clicked. Later ones lie on top.
#[derive(Default)]
pub struct ClickTargets(Vec<(Rect, ClickTarget)>);

impl ClickTargets {
    pub fn at(&self, position: Position) -> Option<ClickTarget> {
        let (_, target) = self.0.iter().rev().find(|(area, _)| area.contains(position))?;
        Some(*target)
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

/// The buffer is private, so that no text reaches it except through `put`.
pub struct Canvas {
    buffer: Buffer,
    cursor: Option<Position>,
    targets: ClickTargets,
}

impl Canvas {
    pub fn new(area: Rect) -> Self {
        Self { buffer: Buffer::empty(area), cursor: None, targets: ClickTargets::default() }
    }

    pub fn area(&self) -> Rect {
        self.buffer.area
    }

    /// The finished frame, and where the terminal's cursor is shown, if anywhere.
    pub fn finish(self) -> (Buffer, Option<Position>) {
        (self.buffer, self.cursor)
    }

    pub fn show_cursor(&mut self, position: Position) {
        self.cursor = Some(position);
    }

    pub fn add_target(&mut self, area: Rect, target: ClickTarget) {
        self.targets.0.push((area, target));
    }

    pub fn take_targets(&mut self) -> ClickTargets {
        std::mem::take(&mut self.targets)
    }

    pub fn set_style(&mut self, area: Rect, style: Style) {
        self.buffer.set_style(area, style);
    }

    /// Writes on the first row of `area`, ending in an ellipsis if there is too little room.
    /// Returns the width used.
    pub fn put<'a>(&mut self, area: Rect, line: impl Into<Line<'a>>) -> u16 {
        let area = area.intersection(self.buffer.area);
        if area.is_empty() {
            return 0;
        }
        let line = text::clip(line.into(), area.width.into());
        self.buffer.set_line(area.x, area.y, &line, area.width).0 - area.x
    }

    /// Writes at the right end of the first row, and returns the room left of it.
    pub fn put_right<'a>(&mut self, area: Rect, line: impl Into<Line<'a>>) -> Rect {
        let line = text::clip(line.into(), area.width.into());
        let (rest, end) = split_right(area, line.width() as u16);
        let gap = if self.put(end, line) > 0 { 1 } else { 0 };
        split_right(rest, gap).0
    }

    pub fn put_lines<'a>(&mut self, area: Rect, lines: impl IntoIterator<Item = Line<'a>>) {
        for (row, line) in area.rows().zip(lines) {
            self.put(row, line);
        }
    }

    /// Writes lines in the middle of an area.
    pub fn put_centered(&mut self, area: Rect, lines: Vec<Line>) {
        let above = area.height.saturating_sub(lines.len() as u16) / 2;
        for (row, line) in split_top(area, above).1.rows().zip(lines) {
            let indent = usize::from(row.width).saturating_sub(line.width()) / 2;
            self.put(split_right(row, row.width - indent as u16).1, line);
        }
    }

    pub fn clear(&mut self, area: Rect) {
        Clear.render(area.intersection(self.buffer.area), &mut self.buffer);
    }

    /// Shows that the cursor is on this row.
    pub fn highlight(&mut self, row: Rect) {
        self.buffer.set_style(row, CURSOR.fg(Color::Reset).remove_modifier(Modifier::DIM));
        self.put(Rect { width: row.width.min(1), ..row }, "›");
    }

    /// Makes a row inside a box clickable, and shows the cursor on it if it has that.
    pub fn item(&mut self, row: Rect, index: usize, cursor: impl Into<Option<usize>>) {
        if cursor.into() == Some(index) {
            self.highlight(padded(row));
        }
        self.add_target(padded(row), ClickTarget::Item(index));
    }

    /// Draws a border, and returns the room inside it.
    pub fn border(&mut self, area: Rect, kind: BorderType, style: Style) -> Rect {
        Block::bordered().border_type(kind).border_style(style).render(area, &mut self.buffer);
        area.inner(Margin::new(2, 1))
    }

    /// Writes into a border, without taking on its style.
    pub fn caption(&mut self, area: Rect, left: Line, right: Line) {
        let spaced = |mut line: Line<'_>| {
            if line.width() > 0 {
                line.spans.insert(0, " ".into());
                line.spans.push(" ".into());
            }
            text::clip(line.style(Style::reset()), usize::MAX)
        };
        let rest = self.put_right(inset(area, 1), spaced(right));
        self.put(rest, spaced(left));
    }

    /// Draws a quiet box with a title, and returns the room inside it.
    pub fn panel(&mut self, area: Rect, title: &str) -> Rect {
        let inside = self.border(area, BorderType::Rounded, FAINT);
        self.caption(area, text::styled(title, STRONG), Line::default());
        inside
    }

    /// Draws a box over the middle of `area`, with room for so many columns and rows if
    /// possible, and returns that room. `status` goes into its lower border.
    pub fn dialog(
        &mut self,
        area: Rect,
        (columns, rows): (usize, usize),
        title: &str,
        status: Line,
    ) -> Rect {
        let width = (columns + 4).min(area.width.into()) as u16;
        let height = (rows + 2).min(area.height.into()) as u16;
        let x = area.x + (area.width - width) / 2;
        let y = area.y + (area.height - height) / 2;
        let outline = Rect { x, y, width, height };
        // A margin sets the box off, and takes in any wide character that its edge would cut.
        self.clear(Rect { x: x.saturating_sub(2), width: width + 4, ..outline });
        if let Some(before_margin) = x.checked_sub(3) {
            for row in outline.rows() {
                let cell = self.buffer.cell((before_margin, row.y));
                if cell.is_some_and(|cell| text::width(cell.symbol()) > 1) {
                    self.clear(Rect::new(before_margin, row.y, 1, 1));
                }
            }
        }
        self.targets.clear();
        self.add_target(outline, ClickTarget::Dialog);
        let inside = self.border(outline, BorderType::Rounded, ACCENT);
        self.caption(outline, text::styled(title, STRONG), Line::default());
        self.caption(split_bottom(outline, 1).1, Line::default(), status);
        inside
    }
}

/// A row inside a box, with the margins on both its sides.
pub fn padded(row: Rect) -> Rect {
    Rect { x: row.x.saturating_sub(1), width: row.width + 2, ..row }
}

/// An area without so many columns on each side.
pub fn inset(area: Rect, columns: u16) -> Rect {
    area.inner(Margin::new(columns, 0))
}

/// The first rows, and the rest.
pub fn split_top(area: Rect, rows: u16) -> (Rect, Rect) {
    let height = rows.min(area.height);
    (Rect { height, ..area }, Rect { y: area.y + height, height: area.height - height, ..area })
}

/// The rest, and the last rows.
pub fn split_bottom(area: Rect, rows: u16) -> (Rect, Rect) {
    split_top(area, area.height.saturating_sub(rows))
}

/// The rest, and the last columns.
pub fn split_right(area: Rect, columns: u16) -> (Rect, Rect) {
    let width = area.width.saturating_sub(columns);
    (Rect { width, ..area }, Rect { x: area.x + width, width: area.width - width, ..area })
}

//! Laying panes out in a grid that adapts to the terminal, and moving about in it.

use ratatui::layout::Rect;

use crate::browse::Scatter;
use crate::tui::cursor::Movement;
use crate::tui::paint::{split_bottom, split_right};

const MIN_PANE_WIDTH: u16 = 30;
const MIN_PANE_HEIGHT: u16 = 5;
/// A pane reads best when it is about this many cells wide for each row.
const BEST_ASPECT: u16 = 5;
/// A narrower terminal has no detail pane.
const MIN_WIDTH_FOR_DETAIL: u16 = 110;
const MAX_DETAIL_WIDTH: u16 = 64;

pub struct Grid {
    pub area: Rect,
    /// Empty if there is no detail pane.
    pub detail: Rect,
    /// One row for the documents without words, which have no digest to fill a pane with. They come
    /// after the grid's own panes. Empty if there are none.
    pub wordless_row: Rect,
    /// Says how many panes are out of sight. Empty if none are.
    pub scroll_row: Rect,
    /// How many panes the grid itself has.
    pub count: usize,
    pub columns: usize,
    /// How many rows of panes are in sight.
    pub rows: usize,
    /// The index of the last pane, the one without words included.
    last: usize,
}

impl Grid {
    pub fn new(scatter: &Scatter, area: Rect, shows_detail: bool) -> Self {
        let detail_width = if shows_detail && area.width >= MIN_WIDTH_FOR_DETAIL {
            (area.width * 3 / 10).min(MAX_DETAIL_WIDTH)
        } else {
            0
        };
        let (area, detail) = split_right(area, detail_width);
        let has_wordless_row = matches!(&scatter.panes[..], [_, .., last] if last.wordless);
        let (area, wordless_row) = split_bottom(area, has_wordless_row.into());
        let count = (scatter.panes.len() - usize::from(has_wordless_row)).max(1);
        let max_rows = usize::from(area.height / MIN_PANE_HEIGHT).max(1);
        let columns = best_columns(area, count, max_rows);
        let rows = count.div_ceil(columns).min(max_rows);
        let (area, scroll_row) = split_bottom(area, (rows * columns < count).into());
        let last = scatter.panes.len().saturating_sub(1);
        Self { area, detail, wordless_row, scroll_row, count, columns, rows, last }
    }

    /// The area of the pane in a slot, counted from the top left of what is in sight.
    pub fn pane_area(&self, slot: usize) -> Rect {
        let (x, width) = even_part(self.area.width, self.columns, slot % self.columns);
        let (y, height) = even_part(self.area.height, self.rows, slot / self.columns);
        Rect::new(self.area.x + x, self.area.y + y, width, height)
    }

    /// The first row to show: the one nearest to `top_row` that keeps the focus in sight.
    pub fn scroll(&self, top_row: usize, focus: usize) -> usize {
        let focus_row = focus.min(self.count - 1) / self.columns;
        let top_row = top_row.clamp((focus_row + 1).saturating_sub(self.rows), focus_row);
        top_row.min(self.count.div_ceil(self.columns).saturating_sub(self.rows))
    }

    /// The pane that a movement leads to.
    pub fn moved(&self, focus: usize, movement: Movement) -> usize {
        let last_row = (self.count - 1) / self.columns;
        let page = self.columns * self.rows;
        let has_wordless_row = self.last == self.count;
        let target = match movement {
            Movement::Left => focus.saturating_sub(1),
            Movement::Right => focus + 1,
            Movement::Up if focus == self.count => last_row * self.columns,
            Movement::Up => focus.checked_sub(self.columns).unwrap_or(focus),
            Movement::Down if focus / self.columns < last_row => {
                (focus + self.columns).min(self.count - 1)
            }
            Movement::Down if has_wordless_row => self.last,
            Movement::Down => focus,
            Movement::PageUp => focus.saturating_sub(page),
            Movement::PageDown => focus + page,
            Movement::First => 0,
            Movement::Last => self.last,
        };
        target.min(self.last)
    }
}

/// The number of columns that makes the panes roomiest. If they cannot all be in sight, it is the
/// most that fit.
fn best_columns(area: Rect, count: usize, max_rows: usize) -> usize {
    let max_columns = usize::from(area.width / MIN_PANE_WIDTH).clamp(1, count);
    let mut best = max_columns;
    let mut best_room = 0;
    for columns in 1..=max_columns {
        let rows = count.div_ceil(columns);
        if rows > max_rows {
            continue;
        }
        let room = (area.width / columns as u16).min(area.height / rows as u16 * BEST_ASPECT);
        if room > best_room {
            best = columns;
            best_room = room;
        }
    }
    best
}

/// The start and length of one of so many nearly equal parts. The first ones are the longer.
fn even_part(length: u16, parts: usize, part: usize) -> (u16, u16) {
    let part = part as u16;
    let each = length / parts as u16;
    let spare = length % parts as u16;
    (part * each + part.min(spare), each + u16::from(part < spare))
}

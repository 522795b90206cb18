//! The panes of a scatter, in a grid that adapts to the terminal and scrolls when it must.

use std::collections::BTreeSet;
use std::sync::Arc;

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::BorderType;

use super::{Scene, digest, toggle};
use crate::browse::{Digest, Scatter, counted, grouped};
use crate::config::{Action, Screen};
use crate::tui::paint::style::{ACCENT, FAINT, MARK, STRONG};
use crate::tui::paint::{Canvas, Target, inset, split_bottom, split_right, text};

const NARROWEST_PANE: u16 = 30;
const LOWEST_PANE: u16 = 5;
/// A pane reads best when it is about this many cells wide for each row.
const ASPECT: u16 = 5;
const DETAIL_FROM_WIDTH: u16 = 110;

#[derive(Clone)]
pub struct Grid {
    pub scatter: Arc<Scatter>,
    /// An index into the panes, as are the marks.
    pub focus: usize,
    pub marks: BTreeSet<usize>,
    top_row: usize,
}

struct Layout {
    panes: Rect,
    detail: Rect,
    /// One row for the documents without words, which have no digest to fill a pane with.
    strip: Rect,
    /// How many panes the grid itself has.
    count: usize,
    columns: usize,
    /// How many rows of panes are in sight.
    rows: usize,
}

impl Grid {
    pub fn new(scatter: Arc<Scatter>) -> Self {
        Self { scatter, focus: 0, marks: BTreeSet::new(), top_row: 0 }
    }

    /// Takes over the focus and the marks of a grid with the same panes.
    pub fn take_place(&mut self, old: &Grid) {
        let count = self.scatter.panes.len();
        (self.focus, self.top_row) = (old.focus.min(count.saturating_sub(1)), old.top_row);
        self.marks = old.marks.range(..count).copied().collect();
    }

    pub fn focused(&self) -> Option<&Digest> {
        self.scatter.panes.get(self.focus)
    }

    /// The numbers of the marked panes, or else of the focused one.
    pub fn chosen(&self) -> Vec<usize> {
        if self.marks.is_empty() {
            return Vec::from_iter(self.focused().map(|_| self.focus + 1));
        }
        self.marks.iter().map(|index| index + 1).collect()
    }

    /// How many documents the panes with these numbers hold.
    pub fn size_of(&self, panes: &[usize]) -> usize {
        panes.iter().map(|number| self.scatter.panes[number - 1].size).sum()
    }

    pub fn mark(&mut self, index: usize) {
        if index < self.scatter.panes.len() {
            self.focus = index;
            toggle(&mut self.marks, [index]);
        }
    }

    pub fn act(&mut self, action: Action, scene: Scene) {
        let Layout { count, columns, rows, .. } = self.layout(scene);
        let (focus, last) = (self.focus, self.scatter.panes.len().saturating_sub(1));
        match action {
            Action::Mark => self.mark(focus),
            Action::MarkAll => _ = toggle(&mut self.marks, 0..self.scatter.panes.len()),
            Action::Left => self.focus = focus.saturating_sub(1),
            Action::Right => self.focus += 1,
            Action::Up if focus == count => self.focus = (count - 1) / columns * columns,
            Action::Up if focus >= columns => self.focus -= columns,
            Action::Down if focus / columns < (count - 1) / columns => {
                self.focus = (focus + columns).min(count - 1)
            }
            Action::Down if last == count => self.focus = last,
            Action::PageUp => self.focus = focus.saturating_sub(columns * rows),
            Action::PageDown => self.focus += columns * rows,
            Action::First => self.focus = 0,
            Action::Last => self.focus = last,
            _ => {}
        }
        self.focus = self.focus.min(last);
    }

    fn layout(&self, scene: Scene) -> Layout {
        let area = scene.area;
        let detailed = scene.has_sidebar(Screen::Panes) && area.width >= DETAIL_FROM_WIDTH;
        let (panes, detail) =
            split_right(area, u16::from(detailed) * (area.width * 3 / 10).min(64));
        let has_strip = matches!(&self.scatter.panes[..], [_, .., last] if last.wordless);
        let (panes, strip) = split_bottom(panes, has_strip.into());
        let count = (self.scatter.panes.len() - usize::from(has_strip)).max(1);
        let most_columns = usize::from(panes.width / NARROWEST_PANE).clamp(1, count);
        let most_rows = usize::from(panes.height / LOWEST_PANE).max(1);
        let roominess = |&columns: &usize| {
            let height = panes.height / count.div_ceil(columns) as u16;
            (panes.width / columns as u16).min(height * ASPECT)
        };
        let fitting = (1..=most_columns).filter(|&columns| count.div_ceil(columns) <= most_rows);
        let columns = fitting.rev().max_by_key(roominess).unwrap_or(most_columns);
        Layout {
            panes,
            detail,
            strip,
            count,
            columns,
            rows: count.div_ceil(columns).min(most_rows),
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, scene: Scene) {
        let Some(focused) = self.scatter.panes.get(self.focus) else { return };
        let Layout { panes, detail, strip, count, columns, rows } = self.layout(scene);
        let focus_row = self.focus.min(count - 1) / columns;
        self.top_row = self.top_row.clamp((focus_row + 1).saturating_sub(rows), focus_row);
        self.top_row = self.top_row.min(count.div_ceil(columns).saturating_sub(rows));

        let shown = self.top_row * columns..count.min((self.top_row + rows) * columns);
        for (slot, index) in shown.clone().enumerate() {
            let (x, width) = share(panes.width, columns, slot % columns);
            let (y, height) = share(panes.height, rows, slot / columns);
            self.draw_pane(canvas, Rect::new(panes.x + x, panes.y + y, width, height), index);
        }
        let beyond = |arrow, count| match count {
            0 => Line::default(),
            _ => text::styled(format!("{arrow} {count} more"), ACCENT),
        };
        let edge = split_bottom(panes, 1).1;
        canvas.caption(edge, beyond('↑', shown.start), beyond('↓', count - shown.end));

        if !strip.is_empty() {
            let mut title = self.title(count);
            let size = counted(self.scatter.panes[count].size, "document");
            title.push_span(Span::styled(format!("  {size}"), FAINT));
            canvas.put(inset(strip, 2), title);
            if self.focus == count {
                canvas.highlight(strip);
            }
            canvas.targets.push((strip, Target::Item(count)));
        }
        if !detail.is_empty() {
            let inside = canvas.panel(detail, &format!("[{}] {}", self.focus + 1, focused.label));
            let (width, height) = (inside.width.into(), inside.height.into());
            canvas.put_lines(inside, digest::at_length(focused, &self.scatter, width, height));
        }
    }

    fn title(&self, index: usize) -> Line<'_> {
        let (number, label) = if index == self.focus { (ACCENT, ACCENT) } else { (FAINT, STRONG) };
        Line::from(vec![
            Span::styled(format!("[{}] ", index + 1), number),
            Span::styled(if self.marks.contains(&index) { "✓ " } else { "" }, MARK),
            Span::styled(&self.scatter.panes[index].label, label),
        ])
    }

    fn draw_pane(&self, canvas: &mut Canvas, area: Rect, index: usize) {
        let pane = &self.scatter.panes[index];
        let (focused, marked) = (index == self.focus, self.marks.contains(&index));
        let inside = match (focused, marked) {
            (true, _) => canvas.border(area, BorderType::Thick, ACCENT),
            (_, true) => canvas.border(area, BorderType::Rounded, MARK),
            _ => canvas.border(area, BorderType::Rounded, FAINT),
        };
        let title = self.title(index);
        let mut size = Line::from(grouped(pane.size));
        let percent = format!(" {}", digest::percent(pane.size, self.scatter.documents));
        if title.width() + size.width() + percent.len() + 7 <= area.width.into() {
            size.push_span(Span::styled(percent, FAINT));
        }
        canvas.caption(area, title, size);
        digest::draw_brief(canvas, inside, pane, &self.scatter);
        canvas.targets.push((area, Target::Item(index)));
    }
}

/// The start and length of one of so many nearly equal parts; the first ones are the longer.
fn share(length: u16, parts: usize, part: usize) -> (u16, u16) {
    let (part, each, spare) = (part as u16, length / parts as u16, length % parts as u16);
    (part * each + part.min(spare), each + u16::from(part < spare))
}

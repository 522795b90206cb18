//! Drawing the panes, and the detail pane beside them.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::BorderType;

use super::grid::Grid;
use super::{PanesScreen, digest};
use crate::text::{counted, grouped};
use crate::tui::paint::style::{ACCENT, FAINT, MARK, STRONG};
use crate::tui::paint::{Canvas, ClickTarget, inset, split_bottom, text};

/// The columns of a pane's border that its corners and the gaps around its captions take.
const BORDER_COLUMNS: usize = 7;

impl PanesScreen {
    pub(super) fn draw_grid(&mut self, canvas: &mut Canvas, grid: &Grid) {
        self.top_row = grid.scroll(self.top_row, self.focus);
        let first = self.top_row * grid.columns;
        let end = grid.count.min(first + grid.rows * grid.columns);
        for index in first..end {
            self.draw_pane(canvas, grid.pane_area(index - first), index);
        }
        let above = out_of_sight('↑', first);
        canvas.caption(grid.scroll_row, above, out_of_sight('↓', grid.count - end));

        if !grid.wordless_row.is_empty() {
            self.draw_wordless_row(canvas, grid.wordless_row, grid.count);
        }
        if !grid.detail.is_empty() {
            let inside = canvas.panel(grid.detail, &self.detail_title());
            let pane = &self.scatter.panes[self.focus];
            let lines =
                digest::detail(pane, &self.scatter, inside.width.into(), inside.height.into());
            canvas.put_lines(inside, lines);
        }
    }

    fn title(&self, index: usize) -> Line<'_> {
        let is_focused = index == self.focus;
        Line::from(vec![
            Span::styled(format!("[{}] ", index + 1), if is_focused { ACCENT } else { FAINT }),
            Span::styled(if self.marks.contains(&index) { "✓ " } else { "" }, MARK),
            Span::styled(
                &self.scatter.panes[index].label,
                if is_focused { ACCENT } else { STRONG },
            ),
        ])
    }

    fn draw_pane(&self, canvas: &mut Canvas, area: Rect, index: usize) {
        let pane = &self.scatter.panes[index];
        let inside = if index == self.focus {
            canvas.border(area, BorderType::Thick, ACCENT)
        } else if self.marks.contains(&index) {
            canvas.border(area, BorderType::Rounded, MARK)
        } else {
            canvas.border(area, BorderType::Rounded, FAINT)
        };
        let title = self.title(index);
        let mut size = Line::from(grouped(pane.size));
        let percent = format!(" {}", text::percent(pane.size, self.scatter.documents));
        if title.width() + size.width() + percent.len() + BORDER_COLUMNS <= area.width.into() {
            size.push_span(Span::styled(percent, FAINT));
        }
        canvas.caption(area, title, size);
        digest::draw_brief(canvas, inside, pane);
        let room = usize::from(area.width).saturating_sub(BORDER_COLUMNS);
        let (sources, chart) = digest::footer(pane, &self.scatter, room);
        canvas.caption(split_bottom(area, 1).1, sources, chart);
        canvas.add_target(area, ClickTarget::Item(index));
    }

    fn draw_wordless_row(&self, canvas: &mut Canvas, row: Rect, index: usize) {
        let mut title = self.title(index);
        let size = counted(self.scatter.panes[index].size, "document");
        title.push_span(Span::styled(format!("  {size}"), FAINT));
        canvas.put(inset(row, 2), title);
        if self.focus == index {
            canvas.highlight(row);
        }
        canvas.add_target(row, ClickTarget::Item(index));
    }
}

fn out_of_sight(arrow: char, count: usize) -> Line<'static> {
    if count == 0 { Line::default() } else { text::styled(format!("{arrow} {count} more"), ACCENT) }
}

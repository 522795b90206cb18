//! Drawing the panes, and the detail pane beside them.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::BorderType;

use super::grid::Grid;
use super::{PanesScreen, digest, topics};
use crate::browse::PanePart;
use crate::text::{counted, grouped};
use crate::tui::paint::style::{ACCENT, FAINT, MARK, STRONG};
use crate::tui::paint::{Canvas, ClickTarget, annotations, inset, padded, split_bottom, text};

/// The columns of a pane's border that its corners and the gaps around its captions take.
const BORDER_COLUMNS: usize = 7;
/// Topics tell more than titles, so they have the first rows to themselves. Of further rows, every
/// other one is kept for a title, up to a limit. Titles also get what the topics leave.
const MIN_TOPIC_ROWS: usize = 4;
const MAX_RESERVED_TITLES: usize = 2;
const MAX_TERM_ROWS: usize = 3;
/// A blank row sets the titles off if there is room for this many below it.
const MIN_TITLES_BELOW_GAP: usize = 3;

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
            self.draw_detail(canvas, grid.detail);
        }
    }

    pub(super) fn detail_title(&self, room: usize) -> String {
        let number = format!("[{}] ", self.focus + 1);
        let label = self.name(self.focus);
        format!("{number}{}", text::fit_label(label, room.saturating_sub(number.len())))
    }

    fn draw_detail(&self, canvas: &mut Canvas, area: Rect) {
        let inside = canvas.panel(area, &self.detail_title(area.width.saturating_sub(4).into()));
        let pane = &self.scatter.panes[self.focus];
        let marked = self.marked_topics(self.focus);
        let (width, height) = (inside.width.into(), inside.height.into());
        canvas.put_lines(inside, digest::detail(pane, &self.scatter, &marked, width, height));

        let first_item = self.scatter.panes.len();
        let rows = inside.rows().skip(digest::FIRST_TOPIC_LINE).take(pane.topics.len());
        for (topic, row) in rows.enumerate() {
            canvas.item(row, first_item + topic, self.topic.map(|topic| first_item + topic));
        }
    }

    fn is_marked(&self, index: usize) -> bool {
        self.marks.contains(&PanePart::whole(index + 1))
    }

    /// A pane's number, mark and label, in so many columns.
    fn title(&self, index: usize, room: usize) -> Line<'static> {
        let is_focused = index == self.focus;
        let mut title =
            text::styled(format!("[{}] ", index + 1), if is_focused { ACCENT } else { FAINT });
        if self.is_marked(index) {
            title.push_span(Span::styled("✓ ", MARK));
        } else if let count @ 1.. = self.marked_topics(index).len() {
            title.push_span(Span::styled(format!("✓{count} "), MARK));
        }
        let room = room.saturating_sub(title.width());
        let label = text::fit_label(self.name(index), room);
        title.push_span(Span::styled(label, if is_focused { ACCENT } else { STRONG }));
        title
    }

    fn draw_pane(&self, canvas: &mut Canvas, area: Rect, index: usize) {
        let pane = &self.scatter.panes[index];
        let inside = if index == self.focus {
            canvas.border(area, BorderType::Thick, ACCENT)
        } else if self.is_marked(index) {
            canvas.border(area, BorderType::Rounded, MARK)
        } else {
            canvas.border(area, BorderType::Rounded, FAINT)
        };
        let room = usize::from(area.width).saturating_sub(BORDER_COLUMNS);
        let mut size = Line::from(grouped(pane.size));
        let title = self.title(index, room.saturating_sub(size.width()));
        let percent = format!(" {}", text::percent(pane.size, self.scatter.documents));
        if title.width() + size.width() + percent.len() <= room {
            size.push_span(Span::styled(percent, FAINT));
        }
        canvas.caption(area, title, size);
        self.draw_contents(canvas, inside, index);
        let tags = annotations::counted_tags(&self.work[index].tags, room);
        let (sources, chart) = digest::footer(pane, &self.scatter, room - tags.width());
        let left = if tags.width() == 0 { sources } else { tags };
        canvas.caption(split_bottom(area, 1).1, left, chart);
        canvas.add_target(area, ClickTarget::Item(index));
    }

    /// Topics and then titles. A pane without topics shows its terms in their place.
    fn draw_contents(&self, canvas: &mut Canvas, area: Rect, index: usize) {
        let pane = &self.scatter.panes[index];
        let (width, height) = (area.width.into(), usize::from(area.height));
        let focus = if index == self.focus { self.topic } else { None };
        let title_rows =
            (height.saturating_sub(MIN_TOPIC_ROWS).div_ceil(2)).min(MAX_RESERVED_TITLES);
        let shown = topics::in_sight(pane, height - title_rows, focus);
        let mut lines = topics::lines(pane, shown.clone(), &self.marked_topics(index), width);
        if lines.is_empty() {
            lines = digest::term_lines(pane, width, height.div_ceil(3).min(MAX_TERM_ROWS));
        }
        if !lines.is_empty() && lines.len() + MIN_TITLES_BELOW_GAP < height {
            lines.push(Line::default());
        }
        lines.extend(digest::example_lines(pane, width));
        canvas.put_lines(area, lines);
        for (topic, row) in shown.zip(area.rows()) {
            if focus == Some(topic) {
                canvas.highlight(padded(row));
            }
        }
    }

    fn draw_wordless_row(&self, canvas: &mut Canvas, row: Rect, index: usize) {
        let mut title = self.title(index, row.width.into());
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

//! Drawing the reader: the text, and its thread's outline beside or below it.

use std::ops::Range;

use ratatui::layout::{Margin, Rect};
use ratatui::text::{Line, Span};

use super::ReaderScreen;
use super::content::{ReaderLine, ReaderLineKind};
use super::scroll::{TextPosition, WrappedText};
use crate::browse::Collection;
use crate::text::format_date;
use crate::tui::paint::style::{ACCENT, FAINT, PLAIN, STRONG, TERM};
use crate::tui::paint::{Canvas, split_bottom, split_right, text};
use crate::tui::screens::ScreenContext;

const MIN_WIDTH_FOR_OUTLINE_BESIDE: u16 = 120;
const MIN_HEIGHT_FOR_OUTLINE_BELOW: u16 = 18;
/// A narrower frame has no margin inside its border, so that mail wrapped at 78 columns fits in 80.
const MIN_WIDTH_FOR_MARGIN: u16 = 83;
/// Longer rows are hard to read.
const MAX_TEXT_WIDTH: u16 = 110;

struct ReaderLayout {
    /// The box around the text.
    frame: Rect,
    text: Rect,
    /// Empty if there is no outline.
    outline: Rect,
}

impl ReaderScreen {
    fn layout(&self, context: &ScreenContext) -> ReaderLayout {
        let area = context.area;
        let wants_outline = context.shows_sidebar && self.thread.len() > 1;
        let (frame, outline) = if wants_outline && area.width >= MIN_WIDTH_FOR_OUTLINE_BESIDE {
            split_right(area, area.width * 3 / 10)
        } else if wants_outline && area.height >= MIN_HEIGHT_FOR_OUTLINE_BELOW {
            let rows = self.thread.len().min(usize::from(area.height / 7));
            split_bottom(area, rows as u16 + 2)
        } else {
            (area, Rect::ZERO)
        };
        let margin = if frame.width >= MIN_WIDTH_FOR_MARGIN { 2 } else { 1 };
        let inside = frame.inner(Margin::new(margin, 1));
        let text = Rect { width: inside.width.clamp(2, MAX_TEXT_WIDTH), ..inside };
        ReaderLayout { frame, text, outline }
    }

    pub(super) fn wrapped(&self, context: &ScreenContext) -> WrappedText<'_> {
        WrappedText::new(&self.lines, self.layout(context).text)
    }

    pub(super) fn draw_text_and_outline(&mut self, canvas: &mut Canvas, context: &ScreenContext) {
        let layout = self.layout(context);
        self.top = self.wrapped(context).clamp(self.top);
        self.draw_frame(canvas, layout.frame, context);
        self.draw_text(canvas, &layout, context);
        if !layout.outline.is_empty() {
            self.draw_outline(canvas, layout.outline, context.collection());
        }
    }

    fn draw_frame(&self, canvas: &mut Canvas, frame: Rect, context: &ScreenContext) {
        let summary = context.collection().summary(self.row);
        // The title goes into the border once its own line has scrolled away.
        canvas.panel(frame, if self.top == TextPosition::default() { "" } else { &summary.title });

        let collected = if context.basket.contains(&summary.id) { "◆ in the basket" } else { "" };
        let last_top = self.wrapped(context).last_top();
        let place = if self.top == last_top {
            "end".into()
        } else {
            format!("{}%", 100 * self.top.line / last_top.line.max(1))
        };
        let bottom_edge = split_bottom(frame, 1).1;
        canvas.caption(bottom_edge, text::styled(collected, ACCENT), text::styled(place, FAINT));
    }

    fn draw_text(&self, canvas: &mut Canvas, layout: &ReaderLayout, context: &ScreenContext) {
        let wrapped = self.wrapped(context);
        let mut areas = layout.text.rows();
        for (index, line) in self.lines.iter().enumerate().skip(self.top.line) {
            let hits = self.highlight.hits(context.collection(), &line.text);
            for (row, bytes) in wrapped.rows(index).into_iter().enumerate() {
                let position = TextPosition { line: index, row };
                if position < self.top {
                    continue;
                }
                let Some(area) = areas.next() else { return };
                canvas.put(area, styled_row(line, bytes, &hits));
                if self.current_match == Some(position) {
                    let border = Rect { x: layout.frame.x, width: 1, ..area };
                    canvas.put(border, text::styled("›", ACCENT));
                }
            }
        }
    }

    fn draw_outline(&mut self, canvas: &mut Canvas, area: Rect, collection: &Collection) {
        let current = self.thread_cursor.position();
        let title = format!("Thread: {} of {}", current + 1, self.thread.len());
        let inside = canvas.panel(area, &title);
        let window = self.thread_cursor.window(self.thread.len(), inside.height.into());
        for (area, index) in inside.rows().zip(window) {
            let (row, depth) = self.thread[index];
            let summary = collection.summary(row);
            let date = summary.date.map(format_date).unwrap_or_default();
            let room = canvas.put_right(area, text::styled(date, FAINT));
            let indent = depth.saturating_sub(1).min(usize::from(room.width) / 3);
            let branch = format!("{:indent$}{}", "", if depth > 0 { "└ " } else { "" });
            let name = summary.author.as_deref().map_or(&summary.title[..], text::author_name);
            canvas.put(room, vec![Span::styled(branch, FAINT), name.into()]);
            canvas.item(area, index, current);
        }
    }
}

/// Some bytes of a line. The name of a header has a style of its own, and is never highlighted.
fn styled_row(line: &ReaderLine, row: Range<usize>, hits: &[Range<usize>]) -> Line<'static> {
    let (style, name_end) = match line.kind {
        ReaderLineKind::Title => (STRONG, 0),
        ReaderLineKind::Header { name_bytes } => (PLAIN, line.text.floor_char_boundary(name_bytes)),
        ReaderLineKind::Body => (PLAIN, 0),
        ReaderLineKind::Quote => (FAINT, 0),
        ReaderLineKind::FoldedQuote => (TERM, 0),
    };
    let value_start = name_end.clamp(row.start, row.end);
    let mut styled = text::highlighted(&line.text, value_start..row.end, hits, style);
    styled.spans.insert(0, Span::styled(line.text[row.start..value_start].to_owned(), TERM));
    styled
}

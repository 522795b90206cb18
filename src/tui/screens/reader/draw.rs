//! Drawing the reader: the text, and its thread's outline beside or below it.

use std::ops::Range;

use ratatui::layout::{Margin, Rect};
use ratatui::text::{Line, Span};

use super::ReaderScreen;
use super::diff::DiffLine;
use super::highlight::HighlightedLine;
use super::line::{ReaderLine, ReaderLineKind};
use super::scroll::{TextPosition, WrappedText};
use crate::browse::BASKET;
use crate::browse::Collection;
use crate::config::Action;
use crate::text::format_date;
use crate::tui::paint::style::{ACCENT, ADDED, FAINT, PLAIN, REMOVED, STRONG, TERM};
use crate::tui::paint::{Canvas, annotations, split_bottom, split_right, text};
use crate::tui::screens::ScreenContext;

const MIN_WIDTH_FOR_OUTLINE_BESIDE: u16 = 120;
const MIN_HEIGHT_FOR_OUTLINE_BELOW: u16 = 14;
/// In fewer rows, an outline below the text would leave the message less than half of them.
const MIN_HEIGHT_FOR_UNASKED_OUTLINE: u16 = 28;
/// A name gives way to a subject down to this width.
const MIN_NAME_WIDTH: usize = 10;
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
        let is_cramped = area.width < MIN_WIDTH_FOR_OUTLINE_BESIDE
            && area.height < MIN_HEIGHT_FOR_UNASKED_OUTLINE;
        // Where there is little room, the key that otherwise hides the outline shows it.
        let is_switched_on =
            if is_cramped { !context.shows_sidebar } else { context.shows_sidebar };
        let wants_outline = is_switched_on && self.thread.len() > 1;
        let (frame, outline) = if wants_outline && area.width >= MIN_WIDTH_FOR_OUTLINE_BESIDE {
            split_right(area, area.width * 3 / 10)
        } else if wants_outline && area.height >= MIN_HEIGHT_FOR_OUTLINE_BELOW {
            let rows = self.thread.len().min(usize::from(area.height / 5));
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
        WrappedText::new(&self.content, self.text_area(context))
    }

    pub(super) fn text_area(&self, context: &ScreenContext) -> Rect {
        self.layout(context).text
    }

    pub(super) fn draw_text_and_outline(&mut self, canvas: &mut Canvas, context: &ScreenContext) {
        let layout = self.layout(context);
        self.top = self.wrapped(context).clamp(self.top);
        self.draw_frame(canvas, &layout, context);
        self.draw_text(canvas, &layout, context);
        if !layout.outline.is_empty() {
            self.draw_outline(canvas, layout.outline, context.collection());
        }
    }

    fn draw_frame(&self, canvas: &mut Canvas, layout: &ReaderLayout, context: &ScreenContext) {
        let frame = layout.frame;
        let summary = context.collection().summary(self.row);
        // The title goes into the border once its own line has scrolled away.
        canvas.panel(frame, if self.top == TextPosition::default() { "" } else { &summary.title });

        let mut remarks = Line::default();
        if layout.outline.is_empty() && self.thread.len() > 1 {
            remarks.push_span(Span::styled(self.place_in_thread(), FAINT));
        }
        if context.annotations.has(BASKET, self.row()) {
            let gap = if remarks.spans.is_empty() { "" } else { "  " };
            remarks.push_span(Span::styled(format!("{gap}◆ in the basket"), ACCENT));
        }
        let room = usize::from(frame.width / 2);
        remarks.spans.extend(annotations::tags(&context.annotations, &[self.row], room).spans);
        let last_top = self.wrapped(context).last_top();
        let place = if self.top == last_top {
            "end".into()
        } else {
            format!("{}%", 100 * self.top.line / last_top.line.max(1))
        };
        let bottom_edge = split_bottom(frame, 1).1;
        canvas.caption(bottom_edge, remarks, text::styled(place, FAINT));
    }

    fn draw_text(&self, canvas: &mut Canvas, layout: &ReaderLayout, context: &ScreenContext) {
        let wrapped = self.wrapped(context);
        let mut areas = layout.text.rows();
        let lines = self.highlight.lines(&self.content, wrapped.lines_in_sight(self.top));
        for (index, HighlightedLine { line, hits }) in (self.top.line..).zip(&lines) {
            for (row, bytes) in wrapped.rows(index).into_iter().enumerate() {
                let position = TextPosition { line: index, row };
                if position < self.top {
                    continue;
                }
                let Some(area) = areas.next() else { return };
                let mut styled = styled_row(line, bytes, hits);
                let width = area.width.into();
                if row > 0 {
                    styled.spans.insert(0, Span::styled(line.continuation(width), FAINT));
                } else if line.is_folded() && styled.width() > width {
                    let advice = format!(" {} shows all", context.keys.name(Action::Headers));
                    styled = text::clip(styled, width.saturating_sub(advice.len()));
                    styled.push_span(Span::styled(advice, FAINT));
                }
                canvas.put(area, styled);
                if self.current_match == Some(position) {
                    let border = Rect { x: layout.frame.x, width: 1, ..area };
                    canvas.put(border, text::styled("›", ACCENT));
                }
            }
        }
    }

    fn place_in_thread(&self) -> String {
        format!("Thread: {} of {}", self.thread_cursor.position() + 1, self.thread.len())
    }

    /// The subject of a message of the outline, if it differs from that of the one that it answers.
    fn changed_subject(&self, index: usize) -> Option<String> {
        let (row, depth) = self.thread[index];
        let &(parent, _) = self.thread[..index].iter().rfind(|&&(_, other)| other < depth)?;
        let subject = self.subjects.unmarked(row);
        if subject == self.subjects.unmarked(parent) { None } else { Some(subject) }
    }

    fn draw_outline(&mut self, canvas: &mut Canvas, area: Rect, collection: &Collection) {
        let current = self.thread_cursor.position();
        let inside = canvas.panel(area, &self.place_in_thread());
        let window = self.thread_cursor.window(self.thread.len(), inside.height.into());
        for (area, index) in inside.rows().zip(window) {
            let (row, depth) = self.thread[index];
            let summary = collection.summary(row);
            let indent = depth.saturating_sub(1).min(usize::from(area.width) / 4);
            let branch = format!("{:indent$}{}", "", if depth > 0 { "└ " } else { "" });
            let mut line = text::styled(branch, FAINT);
            let name = summary.author.as_deref().map(text::author_name);
            if let Some(name) = name
                && let Some(subject) = self.changed_subject(index)
            {
                let spare = usize::from(area.width)
                    .saturating_sub(line.width() + text::width(&subject) + 1);
                line.spans.extend(text::clip(name.into(), spare.max(MIN_NAME_WIDTH)));
                line.push_span(Span::styled(format!(" {subject}"), TERM));
            } else {
                line.push_span(name.unwrap_or(&summary.title));
            }
            // A subject tells more than the date.
            let date = summary.date.map(format_date).unwrap_or_default();
            if line.width() + date.len() < area.width.into() {
                canvas.put_right(area, text::styled(date, FAINT));
            }
            canvas.put(area, line);
            canvas.item(area, index, current);
        }
    }
}

/// Some bytes of a line. The name of a header has a style of its own, and is never highlighted.
fn styled_row(line: &ReaderLine, row: Range<usize>, hits: &[Range<usize>]) -> Line<'static> {
    let style = match line.kind {
        ReaderLineKind::Title => STRONG,
        ReaderLineKind::Header { .. }
        | ReaderLineKind::Body
        | ReaderLineKind::Diff(DiffLine::Context) => PLAIN,
        ReaderLineKind::Diff(DiffLine::Heading) | ReaderLineKind::FoldedQuote => TERM,
        ReaderLineKind::Diff(DiffLine::Added) => ADDED,
        ReaderLineKind::Diff(DiffLine::Removed) => REMOVED,
        ReaderLineKind::Quote => FAINT,
    };
    let value_start = line.name_bytes().clamp(row.start, row.end);
    let mut styled = text::highlighted(&line.text, value_start..row.end, hits, style);
    styled.spans.insert(0, Span::styled(line.text[row.start..value_start].to_owned(), TERM));
    styled
}

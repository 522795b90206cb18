//! The start of the document under a list's cursor, or else the part of it that matches.

use std::ops::Range;

use ratatui::layout::Rect;
use ratatui::text::Line;

use crate::browse::{Highlighter, Row, View};
use crate::text::format_date;
use crate::tui::paint::style::{FAINT, PLAIN, TERM};
use crate::tui::paint::{Canvas, split_top, text};
use crate::tui::screens::reader::is_quote;

/// Only this much of a document is searched for the part to show, which keeps scrolling instant.
const MAX_BYTES: usize = 16 * 1024;
/// A line this long was probably broken by its author's editor, and is joined to the next.
const MIN_WRAPPED_LINE: usize = 56;
const ROWS_ABOVE_HIT: usize = 2;

pub struct DocumentPreview {
    row: Row,
    title: String,
    heading: Vec<Line<'static>>,
    /// Without quotes, and with a line for each paragraph.
    text: String,
    hits: Vec<Range<usize>>,
}

impl DocumentPreview {
    pub fn new(view: &View, row: Row, highlighter: &Highlighter) -> Self {
        let collection = view.collection();
        let summary = collection.summary(row);
        let mut facts = Vec::new();
        facts.extend(summary.author.as_deref().map(|author| text::author_name(author).to_owned()));
        facts.extend(summary.date.map(format_date));
        facts.push(summary.source);
        let mut heading = vec![text::styled(facts.join(" · "), FAINT)];
        let shared = view.shared_terms(row);
        if !shared.is_empty() {
            heading.push(text::styled(format!("shares {}", shared.join(" · ")), TERM));
        }

        let text = match collection.opening(row, MAX_BYTES) {
            Ok(opening) => paragraphs(&opening),
            Err(error) => paragraphs(&format!("{error:#}")),
        };
        let hits = highlighter.ranges(&text);
        Self { row, title: summary.title, heading, text, hits }
    }

    pub fn row(&self) -> Row {
        self.row
    }

    pub fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let inside = canvas.panel(area, &self.title);
        let (top, body) = split_top(inside, self.heading.len() as u16);
        canvas.put_lines(top, self.heading.iter().cloned());

        let rows = self.wrap(body.width.into());
        let skipped = self.rows_to_skip(&rows, body.height.into());
        let mut lines = Vec::new();
        if skipped > 0 {
            lines.push(text::styled("…", FAINT));
        }
        for row in rows.into_iter().skip(skipped).take(body.height.into()) {
            lines.push(text::highlighted(&self.text, row, &self.hits, PLAIN));
        }
        canvas.put_lines(body, lines);
    }

    fn wrap(&self, width: usize) -> Vec<Range<usize>> {
        let mut rows = Vec::new();
        let mut start = 0;
        for paragraph in self.text.split_terminator('\n') {
            for row in text::wrap(paragraph, width) {
                rows.push(start + row.start..start + row.end);
            }
            start += paragraph.len() + 1;
        }
        rows
    }

    /// How many rows to leave out so that the first hit is in sight.
    fn rows_to_skip(&self, rows: &[Range<usize>], height: usize) -> usize {
        let Some(hit) = self.hits.first() else { return 0 };
        match rows.iter().position(|row| row.end > hit.start) {
            Some(hit_row) if hit_row >= height => {
                let skipped = hit_row.saturating_sub(ROWS_ABOVE_HIT.min(height / 2));
                skipped.min(rows.len() - height + 1)
            }
            _ => 0,
        }
    }
}

/// The start of a text with its wrapped lines joined, and without quotes unless it has nothing else.
fn paragraphs(start: &str) -> String {
    let has_own_text = start.lines().any(|line| !is_quote(line) && !line.trim().is_empty());
    let mut text = String::new();
    let mut last_was_wrapped = false;
    for line in start.lines() {
        if has_own_text && is_quote(line) {
            continue;
        }
        let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
        if !line.is_empty() && !text.is_empty() {
            let continues = last_was_wrapped && line.starts_with(char::is_alphanumeric);
            text.push(if continues { ' ' } else { '\n' });
        }
        text += &text::displayable(&line);
        last_was_wrapped = line.len() >= MIN_WRAPPED_LINE;
    }
    text
}

//! The start of the document under a list's cursor, or else the part of it that matches.

use ratatui::layout::Rect;
use ratatui::text::Line;

use super::reader_text::is_quote;
use crate::browse::{Row, Summary, View, format_date};
use crate::tui::paint::style::{FAINT, PLAIN, TERM};
use crate::tui::paint::{Canvas, split_top, text};

/// So much of a document is searched for the part to show, which keeps scrolling instant.
const BYTES_READ: usize = 16 * 1024;
/// A line this long was probably broken by its author's editor, and is joined to the next.
const WRAPPED_FROM: usize = 56;
/// Rows shown above the first hit.
const CONTEXT: usize = 2;

pub struct Preview {
    pub row: Row,
    summary: Summary,
    /// Without quotes, and as paragraphs for the terminal's width to break.
    text: String,
    hits: Vec<std::ops::Range<usize>>,
}

impl Preview {
    pub fn new(view: &View, row: Row, words: Vec<String>) -> Self {
        let collection = view.collection();
        let whole = collection.document(row).map_or_else(|error| format!("{error:#}"), |d| d.text);
        let start = &whole[..whole.floor_char_boundary(BYTES_READ)];
        let only_quotes = start.lines().all(|line| is_quote(line) || line.trim().is_empty());
        let (mut text, mut was_wrapped) = (String::new(), false);
        for line in start.lines().filter(|line| only_quotes || !is_quote(line)) {
            let line = Vec::from_iter(line.split_whitespace()).join(" ");
            if !line.is_empty() {
                text.push_str(match text.is_empty() {
                    true => "",
                    false if was_wrapped && line.starts_with(char::is_alphanumeric) => " ",
                    false => "\n",
                });
                text += &text::displayable(&line);
            }
            was_wrapped = line.len() >= WRAPPED_FROM;
        }
        let hits = collection.highlights(&text, &words);
        Self { row, summary: collection.summary(row), text, hits }
    }

    pub fn draw(&self, canvas: &mut Canvas, view: &View, area: Rect) {
        let inside = canvas.panel(area, &self.summary.title);
        let Summary { author, date, source, .. } = &self.summary;
        let author = author.as_deref().map(|author| text::person(author).to_owned());
        let about = [author, date.map(format_date), Some(source.clone())].into_iter().flatten();
        let mut head = vec![text::styled(Vec::from_iter(about).join(" · "), FAINT)];
        let shared = view.shared_terms(self.row);
        if !shared.is_empty() {
            head.push(text::styled(format!("shares {}", shared.join(" · ")), TERM));
        }
        let (top, body) = split_top(inside, head.len() as u16);
        canvas.put_lines(top, head);

        let (mut rows, mut start) = (Vec::new(), 0);
        for paragraph in self.text.split_terminator('\n') {
            let wrapped = text::wrap(paragraph, body.width.into()).into_iter();
            rows.extend(wrapped.map(|row| start + row.start..start + row.end));
            start += paragraph.len() + 1;
        }
        let height = usize::from(body.height);
        let first_hit =
            self.hits.first().and_then(|hit| rows.iter().position(|r| r.end > hit.start));
        let skipped = first_hit.filter(|&row| row >= height).map_or(0, |row| {
            row.saturating_sub(CONTEXT.min(height / 2)).min(rows.len() - height + 1)
        });
        let gap: Option<Line> = (skipped > 0).then(|| text::styled("…", FAINT));
        let shown = rows.into_iter().skip(skipped);
        let lines = shown.map(|row| text::marked(&self.text, row, &self.hits, PLAIN));
        canvas.put_lines(body, gap.into_iter().chain(lines));
    }
}

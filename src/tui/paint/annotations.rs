//! The user's tags and notes, as every screen shows them.

use ratatui::text::{Line, Span};

use super::style::{ACCENT, OWN};
use super::text;
use crate::browse::{Annotations, BASKET, Row};
use crate::text::grouped;

/// The tags that any of some documents has, and a sign if any has a note, in so many columns. The
/// basket has a sign of its own.
pub fn tags(annotations: &Annotations, rows: &[Row], room: usize) -> Line<'static> {
    let mut words = String::new();
    if rows.iter().any(|&row| annotations.note(row).is_some()) {
        words += " ✎";
    }
    for (name, _) in annotations.tags().filter(|&(name, _)| name != BASKET) {
        if rows.iter().any(|&row| annotations.has(name, row)) {
            words += &format!(" #{name}");
        }
    }
    if words.is_empty() {
        return Line::default();
    }
    let mut line = text::clip(text::styled(words, OWN), room);
    line.push_span(" ");
    line
}

/// Tags with how many documents have each, as far as they fit in so many columns.
pub fn counted_tags(counts: &[(String, usize)], room: usize) -> Line<'static> {
    let mut line = Line::default();
    for (name, count) in counts {
        let gap = if line.spans.is_empty() { "" } else { " " };
        line.push_span(match name.as_str() {
            BASKET => Span::styled(format!("{gap}◆ {}", grouped(*count)), ACCENT),
            _ => Span::styled(format!("{gap}#{name} {}", grouped(*count)), OWN),
        });
    }
    text::clip(line, room)
}

pub fn note(note: Option<&str>) -> Line<'static> {
    match note {
        Some(note) => text::styled(format!("✎ {}", note.replace('\n', " ")), OWN),
        None => Line::default(),
    }
}

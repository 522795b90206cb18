//! The lines of a document's text. They are only places in it, so that a very long text is in memory
//! once.

use std::sync::Arc;

use super::diff;
use super::line::{ReaderLine, ReaderLineKind, is_quote, pieces};
use crate::text::counted;
use crate::tui::paint::text;

/// A shorter quote takes no more room than the note that would replace it.
const MIN_FOLDED_LINES: usize = 2;

pub struct Body {
    text: Arc<String>,
    places: Vec<Place>,
    /// How many lines the text itself has.
    line_count: u32,
}

/// Where a line of the reader comes from.
#[derive(Clone, Copy)]
struct Place {
    start: u32,
    end: u32,
    /// The line of the text, counted from 1. The pieces of a long line share it.
    number: u32,
    kind: ReaderLineKind,
}

impl Body {
    /// A source as it is, without quotes or diffs.
    pub fn raw(text: String) -> Self {
        let text = Arc::new(text);
        let mut body = Self::empty(&text);
        for line in text.lines() {
            body.push(line, ReaderLineKind::Body);
        }
        body
    }

    pub fn new(text: &Arc<String>, quotes_folded: bool) -> Self {
        let mut body = Self::empty(text);
        let mut lines = diff::classify(text.trim_end().lines()).peekable();
        let is_quoted = |&(line, in_diff): &(&str, Option<_>)| in_diff.is_none() && is_quote(line);
        while let Some(first) = lines.next() {
            let (line, in_diff) = first;
            if !is_quoted(&first) {
                body.push(line, in_diff.map_or(ReaderLineKind::Body, ReaderLineKind::Diff));
                continue;
            }
            let mut length = 1;
            while quotes_folded && lines.next_if(is_quoted).is_some() {
                length += 1;
            }
            if length >= MIN_FOLDED_LINES {
                body.push(&line[..0], ReaderLineKind::FoldedQuote);
                body.line_count += length as u32 - 1;
            } else {
                body.push(line, ReaderLineKind::Quote);
            }
        }
        body
    }

    fn empty(text: &Arc<String>) -> Self {
        let lines = memchr::memchr_iter(b'\n', text.as_bytes()).count();
        // There is some room for the pieces of long lines.
        let places = Vec::with_capacity(lines + text.len() / 1024);
        Self { text: text.clone(), places, line_count: 0 }
    }

    /// `line` is a part of the text.
    fn push(&mut self, line: &str, kind: ReaderLineKind) {
        self.line_count += 1;
        let mut start = (line.as_ptr().addr() - self.text.as_ptr().addr()) as u32;
        for piece in pieces(line) {
            let end = start + piece.len() as u32;
            self.places.push(Place { start, end, number: self.line_count, kind });
            start = end;
        }
    }

    pub fn text(&self) -> &Arc<String> {
        &self.text
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn line(&self, index: usize) -> ReaderLine {
        let Place { start, end, number, kind } = self.places[index];
        let next_number =
            self.places.get(index + 1).map_or(self.line_count + 1, |next| next.number);
        let text = if kind == ReaderLineKind::FoldedQuote {
            format!("▸ {}", counted((next_number - number) as usize, "quoted line"))
        } else {
            text::displayable(&self.text[start as usize..end as usize])
        };
        ReaderLine { text, kind, continues: next_number == number }
    }

    /// The line of the text that one of its lines comes from.
    pub fn number_of(&self, index: usize) -> u32 {
        self.places[index].number
    }

    /// The first of its lines that shows a line of the text, or stands for it.
    pub fn index_of(&self, number: u32) -> usize {
        let index = self.places.partition_point(|place| place.number < number);
        let is_shown = self.places.get(index).is_some_and(|place| place.number == number);
        if is_shown { index } else { index.saturating_sub(1) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(body: &Body) -> Vec<String> {
        (0..body.len()).map(|index| body.line(index).text).collect()
    }

    #[test]
    fn quotes_fold_and_lines_keep_their_numbers() {
        let text = Arc::new("> one\nNo.\n> two\n> three\n\tYes.\n> four\n> five\n>\n".to_owned());
        assert_eq!(Body::new(&text, false).len(), 8);
        let folded = Body::new(&text, true);
        let expected = ["> one", "No.", "▸ 2 quoted lines", "        Yes.", "▸ 3 quoted lines"];
        assert_eq!(shown(&folded), expected);
        assert_eq!(folded.number_of(3), 5);
        assert_eq!([3, 4, 5, 8].map(|number| folded.index_of(number)), [2, 2, 3, 4]);
    }

    #[test]
    fn a_long_line_is_cut_into_pieces_that_lose_nothing() {
        let line = "slugs é".repeat(3000);
        let body = Body::raw(format!("{line}\nend"));
        let pieces = body.len() - 1;
        assert!(pieces > 1 && body.line(0).continues && !body.line(pieces - 1).continues);
        assert_eq!(shown(&body).concat(), line + "end");
    }
}

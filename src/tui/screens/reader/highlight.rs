//! What the reader highlights and jumps between.

use std::ops::Range;

use super::content::{ReaderLine, ReaderLineKind};
use crate::browse::Highlighter;

/// A phrase or a broken word may go on in a neighbouring line, of which this much is looked at.
const NEIGHBOUR_BYTES: usize = 200;

#[derive(Clone)]
pub enum Highlight {
    /// What a search matched, and the terms of a pane.
    Words(Highlighter),
    /// This text, in any letter case.
    Text(String),
}

impl Highlight {
    /// The bytes of one of the lines that match.
    pub fn hits(&self, lines: &[ReaderLine], index: usize) -> Vec<Range<usize>> {
        match self {
            Self::Words(highlighter) => word_hits(highlighter, lines, index),
            Self::Text(wanted) => occurrences(&lines[index].text, wanted),
        }
    }
}

fn word_hits(highlighter: &Highlighter, lines: &[ReaderLine], index: usize) -> Vec<Range<usize>> {
    let line = &lines[index];
    if line.text.is_empty() {
        return Vec::new();
    }
    if let ReaderLineKind::Header { name_bytes, .. } = line.kind {
        let mut hits = highlighter.ranges(&line.text);
        hits.retain(|hit| hit.start >= name_bytes);
        return hits;
    }
    let above = neighbour(line, lines[..index].iter().rev());
    let above = &above[above.ceil_char_boundary(above.len().saturating_sub(NEIGHBOUR_BYTES))..];
    let below = neighbour(line, lines[index + 1..].iter());
    let below = &below[..below.floor_char_boundary(NEIGHBOUR_BYTES)];

    let start = above.len() + 1;
    let mut hits = highlighter.ranges(&[above, &line.text, below].join("\n"));
    hits.retain(|hit| hit.start >= start && hit.end <= start + line.text.len());
    hits.into_iter().map(|hit| hit.start - start..hit.end - start).collect()
}

/// The first of some lines that is not empty, if the text of `line` may go on in it.
fn neighbour<'a>(line: &ReaderLine, mut others: impl Iterator<Item = &'a ReaderLine>) -> &'a str {
    match others.find(|other| !other.text.is_empty()) {
        Some(other) if other.kind == line.kind => &other.text,
        Some(_) | None => "",
    }
}

fn occurrences(line: &str, wanted: &str) -> Vec<Range<usize>> {
    let mut hits = Vec::new();
    for (start, _) in line.char_indices() {
        if let Some(length) = match_length(&line[start..], wanted) {
            hits.push(start..start + length);
        }
    }
    hits
}

/// If `text` starts with `wanted` in any letter case, how many of its bytes that takes.
fn match_length(text: &str, wanted: &str) -> Option<usize> {
    let mut rest = text.chars();
    for expected in wanted.chars() {
        let found = rest.next()?;
        if found != expected && !found.to_lowercase().eq(expected.to_lowercase()) {
            return None;
        }
    }
    Some(text.len() - rest.as_str().len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::browse::{Settings, Step, View};
    use crate::library::{self, Request};
    use crate::progress::Progress;
    use crate::tui::screens::reader::content::{self, ReaderOptions};

    /// What the reader highlights in a text that a query has found.
    fn highlighted(text: &str, query: &str) -> Vec<String> {
        let progress = Progress::default();
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.txt");
        std::fs::write(&path, format!("A tale\n\n{text}")).unwrap();
        let request = Request { sources: vec![path], no_cache: true, ..Request::default() };
        let all = View::root(&library::open(&request, &progress).unwrap(), Settings::default());
        let found = all.apply(Step::query(query), &progress).unwrap();
        let row = found.rows()[0];

        let lines = content::lines(found.collection(), row, ReaderOptions::default()).unwrap();
        let highlight = Highlight::Words(found.highlighter(row, &[]));
        let mut words = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            let hits = highlight.hits(&lines, index);
            words.extend(hits.into_iter().map(|hit| line.text[hit].to_owned()));
        }
        words
    }

    #[test]
    fn just_what_the_search_matched_is_highlighted() {
        let text = "Copper pipes and copper\ntape stop slugs, a re-\n\nmarkable slug said.\nЁлка, Ge\u{AD}samt";
        for (query, expected) in [
            ("slug", &["slugs", "slug"][..]),
            ("\"slug\"", &["slug"]),
            ("\"copper tape\"", &["copper", "tape"]),
            ("copper-pi*", &["Copper", "pipes"]),
            ("remarkable", &["re", "markable"]),
            ("елка gesamt", &["Ёлка", "Ge\u{AD}samt"]),
            ("said OR source", &["said"]),
        ] {
            assert_eq!(highlighted(text, query), expected, "{query}");
        }
    }

    #[test]
    fn text_is_found_in_any_case_at_its_own_bytes() {
        assert_eq!(occurrences("İ ÜBER über üb", "Über"), [3..8, 9..14]);
    }
}

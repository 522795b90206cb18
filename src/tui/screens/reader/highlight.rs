//! What the reader highlights and jumps between.

use std::ops::Range;
use std::sync::Arc;

use super::content::Content;
use super::line::{ReaderLine, ReaderLineKind};
use crate::browse::Highlighter;

/// A broken word or a short phrase may go on in neighbouring lines, of which this much is looked at.
const NEIGHBOUR_BYTES: usize = 200;
/// With its punctuation and indents, a phrase may take this many times the room of its words.
const PHRASE_SPREAD: usize = 3;

#[derive(Clone)]
pub enum Highlight {
    /// What a search matched, and the terms of a pane.
    Words(Arc<Highlighter>),
    /// This text, in any letter case.
    Text(String),
}

pub struct HighlightedLine {
    pub line: ReaderLine,
    /// The bytes that match.
    pub hits: Vec<Range<usize>>,
}

impl Highlight {
    pub fn words(highlighter: Highlighter) -> Self {
        Self::Words(Arc::new(highlighter))
    }

    /// The lines at some indexes, with what matches in them.
    pub fn lines(&self, content: &Content, indexes: Range<usize>) -> Vec<HighlightedLine> {
        let mut lines = plain_lines(content, indexes.clone(), usize::MAX);
        match self {
            Self::Text(wanted) => {
                for HighlightedLine { line, hits } in &mut lines {
                    *hits = occurrences(&line.text, wanted);
                }
                lines
            }
            Self::Words(highlighter) => {
                let reach = NEIGHBOUR_BYTES + PHRASE_SPREAD * highlighter.longest_phrase_bytes();
                let mut all = plain_lines(content, (0..indexes.start).rev(), reach);
                all.reverse();
                let wanted = all.len()..all.len() + lines.len();
                all.append(&mut lines);
                all.extend(plain_lines(content, indexes.end..content.line_count(), reach));
                find_words(highlighter, &mut all);
                all.drain(wanted).collect()
            }
        }
    }
}

/// Some lines without hits, as far as it takes to get `bytes` of text.
fn plain_lines(
    content: &Content,
    indexes: impl Iterator<Item = usize>,
    bytes: usize,
) -> Vec<HighlightedLine> {
    let mut lines = Vec::new();
    let mut length = 0;
    for index in indexes {
        if length >= bytes {
            break;
        }
        let line = content.line(index);
        length += line.text.len() + 1;
        lines.push(HighlightedLine { line, hits: Vec::new() });
    }
    lines
}

fn find_words(highlighter: &Highlighter, lines: &mut [HighlightedLine]) {
    let mut written: Vec<&mut HighlightedLine> =
        lines.iter_mut().filter(|own| !own.line.text.is_empty()).collect();
    for passage in written.chunk_by_mut(|above, below| goes_on(&above.line, &below.line)) {
        let texts: Vec<&str> = passage.iter().map(|own| own.line.text.as_str()).collect();
        let mut ranges = highlighter.ranges(&texts.join("\n")).into_iter().peekable();
        let mut start = 0;
        for HighlightedLine { line, hits } in passage {
            let end = start + line.text.len();
            while let Some(range) = ranges.next_if(|range| range.end <= end) {
                if range.start >= start + line.name_bytes() {
                    hits.push(range.start - start..range.end - start);
                }
            }
            start = end + 1;
        }
    }
}

/// Whether a phrase or a broken word can reach from one line into the next.
fn goes_on(above: &ReaderLine, below: &ReaderLine) -> bool {
    above.kind == below.kind && !matches!(above.kind, ReaderLineKind::Header { .. })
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
        let is_same = if found.is_ascii() && expected.is_ascii() {
            found.eq_ignore_ascii_case(&expected)
        } else {
            found.to_lowercase().eq(expected.to_lowercase())
        };
        if !is_same {
            return None;
        }
    }
    Some(text.len() - rest.as_str().len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::browse::Step;
    use crate::progress::Progress;
    use crate::tui::screens::reader::content::ReaderOptions;
    use crate::tui::testing::one_text;

    /// What the reader highlights in a text that a query has found.
    fn highlighted(text: &str, query: &str) -> Vec<String> {
        let found = one_text(text).apply(Step::query(query), &Progress::default()).unwrap();
        let row = found.rows()[0];

        let content = Content::load(found.collection(), row, ReaderOptions::default()).unwrap();
        let highlight = Highlight::words(found.highlighter(row, &[]));
        let mut words = Vec::new();
        for index in 0..content.line_count() {
            let HighlightedLine { line, hits } =
                highlight.lines(&content, index..index + 1).remove(0);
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
    fn a_phrase_is_highlighted_however_many_lines_it_takes() {
        let words: Vec<String> = (0..400).map(|number| format!("word{number}")).collect();
        let lines: Vec<String> = words.chunks(7).map(|line| line.join(", ")).collect();
        let query = format!("\"{}\"", words[3..390].join(" "));
        assert_eq!(highlighted(&lines.join("\n"), &query), words[3..390]);
    }

    #[test]
    fn text_is_found_in_any_case_at_its_own_bytes() {
        assert_eq!(occurrences("İ ÜBER über üb", "Über"), [3..8, 9..14]);
    }
}

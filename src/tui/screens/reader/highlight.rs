//! What the reader highlights and jumps between.

use std::ops::Range;

use crate::browse::Collection;

#[derive(Clone)]
pub enum Highlight {
    /// Any form of these words.
    Words(Vec<String>),
    /// This text, in any letter case.
    Text(String),
}

impl Highlight {
    /// The bytes of a line that match.
    pub fn hits(&self, collection: &Collection, line: &str) -> Vec<Range<usize>> {
        match self {
            Self::Words(words) if words.is_empty() => Vec::new(),
            Self::Words(words) => collection.highlights(line, words),
            Self::Text(wanted) => occurrences(line, wanted),
        }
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

    #[test]
    fn text_is_found_in_any_case_at_its_own_bytes() {
        assert_eq!(occurrences("İ ÜBER über üb", "Über"), [3..8, 9..14]);
    }
}

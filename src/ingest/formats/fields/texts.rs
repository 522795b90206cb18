//! Making one text of a record's several.

use crate::ingest::text::tidy;

/// A summary is dropped if this much of it opens a longer text. Its end often differs, as in "...".
const SUMMARY_OVERLAP_PERCENT: usize = 80;

/// A shorter overlap may be chance.
const MIN_SUMMARY_OVERLAP_BYTES: usize = 30;

/// More texts than this are paragraphs rather than versions, and comparing them would be quadratic.
const MAX_COMPARED_TEXTS: usize = 4;

/// Joins a record's texts, leaving out a summary that only repeats the start of a fuller one.
pub fn join_texts(texts: &[String]) -> String {
    let mut joined = String::new();
    for (index, text) in texts.iter().enumerate() {
        if texts.len() > MAX_COMPARED_TEXTS || !is_repeated(index, texts) {
            tidy::append_paragraph(&mut joined, text);
        }
    }
    joined
}

/// Whether another text opens like this one and is longer, or is as long and comes earlier.
fn is_repeated(index: usize, texts: &[String]) -> bool {
    let text = &texts[index];
    let trimmed = text.trim();
    let overlap = trimmed.floor_char_boundary(trimmed.len() * SUMMARY_OVERLAP_PERCENT / 100);
    if overlap < MIN_SUMMARY_OVERLAP_BYTES {
        return false;
    }
    texts.iter().enumerate().any(|(other_index, other)| {
        let is_preferred =
            other.len() > text.len() || (other.len() == text.len() && other_index < index);
        is_preferred && other.trim_start().starts_with(&trimmed[..overlap])
    })
}

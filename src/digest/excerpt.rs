//! The start of what a document says itself.

use crate::analysis::{LineRole, Subject, classify_lines, is_rule};
use crate::document::{Kind, Row};
use crate::index::{Damaged, Index, LONG_TEXT_BYTES};

/// A list's footer and a mail service's advertisement together take up to this many lines.
const MAX_FOOTER_LINES: usize = 14;

/// About this many characters of a document's own words, without greeting, quotes, signature or
/// footer.
pub fn excerpt(index: &Index, row: Row, characters: usize) -> Result<String, Damaged> {
    let (kind, title) = index.documents().title(row)?;
    let is_reply = Subject::new(title.unwrap_or_default(), kind).is_reply
        || index.documents().thread_root(row) != row;
    let opening = index.documents().reader().opening(row, LONG_TEXT_BYTES)?;
    let lines = classify_lines(&opening, kind, is_reply);
    // A message that only passes another on has no words of its own.
    let has_own_words = lines.iter().any(|line| line.role == LineRole::Body);
    let role = if has_own_words { LineRole::Body } else { LineRole::Quote };
    // The values of a form mean nothing without their labels.
    let lines = lines.iter().filter(|line| line.role == role || line.role == LineRole::Label);
    let mut texts: Vec<&str> = lines.map(|line| line.text).collect();
    if kind == Kind::Message {
        texts.truncate(footer_start(&texts));
    }
    Ok(first_words(texts.iter().flat_map(|text| text.split_whitespace()), characters))
}

/// The position of the first rule near the end, unless that opens the text or underlines a heading.
fn footer_start(lines: &[&str]) -> usize {
    let near_end = lines.len().saturating_sub(MAX_FOOTER_LINES).max(1);
    for position in near_end..lines.len() {
        let is_underline = lines[position].len() == lines[position - 1].chars().count();
        if is_rule(lines[position]) && !is_underline {
            return position;
        }
    }
    lines.len()
}

/// As many whole words as fit, and an ellipsis if there are more.
fn first_words<'a>(words: impl Iterator<Item = &'a str>, mut room: usize) -> String {
    let mut kept: Vec<&str> = Vec::new();
    for word in words {
        let length = word.chars().count();
        if length > room {
            // In a script without spaces, one such word may be all of the text.
            let start: String = word.chars().take(room).collect();
            let is_mostly_empty = kept.concat().chars().count() < room;
            if is_mostly_empty {
                return format!("{} {start}…", kept.join(" ")).trim_start().to_owned();
            }
            return kept.join(" ") + "…";
        }
        room = room.saturating_sub(length + 1);
        kept.push(word);
    }
    kept.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_ends_after_a_whole_word_if_it_can() {
        let cut = |text: &str| first_words(text.split(' '), 12);
        assert_eq!(cut("slugs ate it"), "slugs ate it");
        assert_eq!(cut("slugs ate everything"), "slugs ate…");
        assert_eq!(cut("北京奥运会北京奥运会北京奥运会"), "北京奥运会北京奥运会北京…");
    }
}

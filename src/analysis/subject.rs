//! Subjects without their reply marks and list tags.

use crate::document::{Document, Kind};

const REPLY_MARKS: [&str; 10] =
    ["re", "aw", "antw", "sv", "vs", "odp", "res", "rif", "回复", "答复"];
const FORWARD_MARKS: [&str; 6] = ["fw", "fwd", "wg", "tr", "rv", "转发"];

/// The colon of a mark comes within this many characters, which leaves room for `Antw[12]:`.
const MAX_MARK_CHARS: usize = 9;
/// Longer text in brackets is part of the subject, not the tag of a list.
const MAX_TAG_BYTES: usize = 40;

/// A title, split where its own words begin.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Subject<'a> {
    /// The marks and tags in front.
    pub prefix: &'a str,
    /// The first of those tags, with its brackets, or nothing.
    pub tag: &'a str,
    /// The rest.
    pub bare: &'a str,
    pub is_reply: bool,
}

impl<'a> Subject<'a> {
    pub fn of(document: &'a Document) -> Self {
        Self::new(document.title.as_deref().unwrap_or_default(), document.kind)
    }

    /// Only messages have tags: elsewhere brackets belong to the title.
    pub fn new(title: &'a str, kind: Kind) -> Self {
        let mut rest = title.trim_start();
        let mut is_reply = false;
        let mut tag = "";
        loop {
            if let Some(after) = strip_mark(rest, &REPLY_MARKS) {
                is_reply = true;
                rest = after;
            } else if let Some(after) = strip_mark(rest, &FORWARD_MARKS) {
                rest = after;
            } else if kind == Kind::Message
                && let Some(after) = strip_tag(rest)
            {
                if tag.is_empty() {
                    tag = rest[..rest.len() - after.len()].trim_end();
                }
                rest = after;
            } else {
                break;
            }
        }
        let prefix = &title[..title.len() - rest.len()];
        Self { prefix, tag, bare: rest.trim_end(), is_reply }
    }
}

/// What follows the mark, if the title starts with one of `marks`, as in `Re:` or `Re[2]:`.
fn strip_mark<'a>(title: &'a str, marks: &[&str]) -> Option<&'a str> {
    let mut opening = title.char_indices().take(MAX_MARK_CHARS);
    let (colon_at, colon) = opening.find(|(_, c)| matches!(c, ':' | '：'))?;
    let is_reply_count = |c: char| c.is_ascii_digit() || "[]()^ ".contains(c);
    let mark = title[..colon_at].trim_end_matches(is_reply_count);
    if !marks.iter().any(|known| known.eq_ignore_ascii_case(mark)) {
        return None;
    }
    Some(title[colon_at + colon.len_utf8()..].trim_start())
}

/// What follows the tag, if the title starts with one, as in `[club]`, and has more to it.
fn strip_tag(title: &str) -> Option<&str> {
    let (tag, after) = title.strip_prefix('[')?.split_once(']')?;
    let after = after.trim_start();
    if tag.len() > MAX_TAG_BYTES || after.is_empty() {
        return None;
    }
    Some(after)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strips_marks_and_tags_in_any_order() {
        let subject =
            Subject::new("AW: [club] Re[2]: Fwd: [OT] Note: slugs [solved]", Kind::Message);
        assert_eq!((subject.bare, subject.is_reply), ("Note: slugs [solved]", true));
        assert_eq!(subject.tag, "[club]");
        assert!(!Subject::new("Fwd: slugs", Kind::Message).is_reply);
        assert_eq!(Subject::new("[no subject]", Kind::Message).bare, "[no subject]");
        assert_eq!(Subject::new("[C#] Generics", Kind::Record).bare, "[C#] Generics");
    }
}

//! Subjects without their reply marks and list tags.

use crate::document::{Document, Kind};

const REPLY_MARKS: [&str; 10] =
    ["re", "aw", "antw", "sv", "vs", "odp", "res", "rif", "回复", "答复"];
const FORWARD_MARKS: [&str; 6] = ["fw", "fwd", "wg", "tr", "rv", "转发"];

/// A title, split where its own words begin.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Subject<'a> {
    /// The marks and tags in front.
    pub prefix: &'a str,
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
        loop {
            if let Some((after, reply)) = after_mark(rest) {
                is_reply |= reply;
                rest = after;
            } else if let Some(after) = after_tag(rest).filter(|_| kind == Kind::Message) {
                rest = after;
            } else {
                let prefix = &title[..title.len() - rest.len()];
                return Self { prefix, bare: rest.trim_end(), is_reply };
            }
        }
    }
}

fn after_mark(title: &str) -> Option<(&str, bool)> {
    let (colon, found) = title.char_indices().take(9).find(|(_, c)| matches!(c, ':' | '：'))?;
    let mark =
        title[..colon].trim_end_matches(|c: char| c.is_ascii_digit() || "[]()^ ".contains(c));
    let among = |marks: &[&str]| marks.iter().any(|known| known.eq_ignore_ascii_case(mark));
    let after = title[colon + found.len_utf8()..].trim_start();
    (among(&REPLY_MARKS) || among(&FORWARD_MARKS)).then(|| (after, among(&REPLY_MARKS)))
}

fn after_tag(title: &str) -> Option<&str> {
    let (tag, after) = title.strip_prefix('[')?.split_once(']')?;
    (tag.len() <= 40 && !after.trim().is_empty()).then(|| after.trim_start())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strips_marks_and_tags_in_any_order() {
        let subject =
            Subject::new("AW: [club] Re[2]: Fwd: [OT] Note: slugs [solved]", Kind::Message);
        assert_eq!((subject.bare, subject.is_reply), ("Note: slugs [solved]", true));
        assert!(!Subject::new("Fwd: slugs", Kind::Message).is_reply);
        assert_eq!(Subject::new("[no subject]", Kind::Message).bare, "[no subject]");
        assert_eq!(Subject::new("[C#] Generics", Kind::Record).bare, "[C#] Generics");
    }
}

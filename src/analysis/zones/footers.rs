//! The passages of a message that are shaped like a list's footer: short, set off from the text, and
//! about the list. Signatures and recurring last lines are not, and so are always searched.

use std::ops::Range;

use crate::analysis::layout::{ClassifiedLine, LineRole, is_rule};

/// What list servers write, in lower case. Most of these are also in the addresses of their
/// footers, whatever language those are in.
const LIST_SIGNS: [&str; 7] = [
    "unsubscri",
    "subscribed to",
    "listinfo",
    "mailing list",
    "mailinglist",
    "liste de diffusion",
    "posting guide",
];
/// A footer comes to its point within this many lines, a rule above it included.
const MAX_LINES_TO_SIGN: usize = 4;
/// Footers have up to five lines, and quoting may wrap each in two.
const MAX_LINES: usize = 10;

/// The lines of each footer, quoted ones too.
pub fn find(lines: &[ClassifiedLine]) -> Vec<Range<usize>> {
    let is_blank = |line: &ClassifiedLine| line.role == LineRole::Blank;
    let text_start = lines.iter().position(|line| !is_blank(line)).unwrap_or(0);
    let text_end = lines.iter().rposition(|line| !is_blank(line)).map_or(0, |last| last + 1);
    let passages = lines.chunk_by(|above, below| {
        is_blank(above) == is_blank(below)
            && above.role.is_quoted() == below.role.is_quoted()
            && !is_rule(below.text)
    });

    let mut footers = Vec::new();
    let mut end = 0;
    // A rule or a footer that only blank lines have followed so far.
    let mut opener: Option<&ClassifiedLine> = None;
    for passage in passages {
        let start = end;
        end += passage.len();
        let first = &passage[0];
        if is_blank(first) {
            continue;
        }
        let is_ruled = is_rule(first.text);
        let is_opened = opener.is_some_and(|line| line.role.is_quoted() == first.role.is_quoted());
        let closes_text = end == text_end && start > text_start;
        let is_set_off =
            is_ruled || ((is_opened || closes_text) && passage.iter().any(has_address));

        opener = None;
        if is_set_off && let Some(offset) = footer_start(passage) {
            footers.push(start + offset..end);
            opener = Some(first);
        } else if is_ruled && passage.len() == 1 {
            opener = Some(first);
        }
    }
    footers
}

/// What stands above the first line that speaks of a list may be the sender's signature.
fn footer_start(passage: &[ClassifiedLine]) -> Option<usize> {
    if passage.len() > MAX_LINES {
        return None;
    }
    passage.iter().take(MAX_LINES_TO_SIGN).position(speaks_of_a_list)
}

fn speaks_of_a_list(line: &ClassifiedLine) -> bool {
    let lower = line.text.to_ascii_lowercase();
    LIST_SIGNS.iter().any(|sign| lower.contains(sign))
}

fn has_address(line: &ClassifiedLine) -> bool {
    line.text.contains('@') || line.text.contains("://")
}

/// The letters by which a message's footer is recognised in others: those of its first line. The
/// footer that the message got last counts, or else the one that was quoted least often.
pub fn wording(lines: &[ClassifiedLine], footers: &[Range<usize>]) -> Vec<u8> {
    let mut first_lines = footers.iter().map(|footer| lines[footer.start]);
    let own = first_lines.clone().rfind(|line| !line.role.is_quoted());
    let Some(line) = own.or_else(|| first_lines.next()) else { return Vec::new() };
    line.text.bytes().filter(u8::is_ascii_alphabetic).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::layout::classify_lines;
    use crate::document::Kind;

    fn footer_lines(text: &str) -> Vec<&str> {
        let lines = classify_lines(text, Kind::Message, true);
        find(&lines).into_iter().flatten().map(|position| lines[position].text).collect()
    }

    #[test]
    fn a_footer_leaves_out_the_signature_above_it_and_the_reply_below() {
        let text = "> Slugs?\n> -- \n> Ann Roe\n> _____\n> Club mailing list\n> Be kind\nCopper.\n\n\
            Bo Lund\nTo unsubscribe, write to off@example.org";
        assert_eq!(
            footer_lines(text),
            ["Club mailing list", "Be kind", "To unsubscribe, write to off@example.org"]
        );
    }

    #[test]
    fn talk_of_lists_is_no_footer() {
        for text in [
            "How do I unsubscribe ann@example.org?",
            "Hello.\n\nI am new to this mailing list.",
            "Backup started.\n-----\nDisk quota exceeded",
        ] {
            assert!(footer_lines(text).is_empty(), "{text}");
        }
    }
}

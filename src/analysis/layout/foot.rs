//! The lines that stand where footers do. Whether they are footers is learned later, from how
//! often they recur.

use super::{ClassifiedLine, MAX_FOOTER_LINES};

/// Two, since a list's footer often follows the sender's own signature.
const CLOSING_PARAGRAPHS: usize = 2;
/// Two marks could be an operator or an ellipsis.
const MIN_RULE_BYTES: usize = 3;
/// Only the start of a rule is looked at, so it may have a title in its middle.
const RULE_BYTES_CHECKED: usize = 8;

/// Whether a line is a rule such as `--` or `______`.
pub fn is_rule(line: &str) -> bool {
    if line == "--" {
        return true;
    }
    line.len() >= MIN_RULE_BYTES
        && line.bytes().take(RULE_BYTES_CHECKED).all(|byte| b"-_=*~.+#".contains(&byte))
}

/// Sets `at_foot` on the lines just below a rule, and on those of the closing paragraphs.
pub fn mark_foot(lines: &mut [ClassifiedLine]) {
    let Some(first) = lines.iter().position(|line| !line.is_blank()) else { return };
    let lines = &mut lines[first..];
    // A rule on the first line opens the text, and the first paragraph does not close it.
    mark_below_rules(&mut lines[1..]);
    let first_paragraph = lines.iter().take_while(|line| !line.is_blank()).count();
    mark_closing_paragraphs(&mut lines[first_paragraph..]);
}

fn mark_below_rules(lines: &mut [ClassifiedLine]) {
    let mut lines_left = 0;
    for line in lines.iter_mut().filter(|line| !line.is_blank()) {
        if is_rule(line.text) {
            lines_left = MAX_FOOTER_LINES;
        }
        if lines_left > 0 {
            line.at_foot = true;
            lines_left -= 1;
        }
    }
}

fn mark_closing_paragraphs(lines: &mut [ClassifiedLine]) {
    let paragraphs = lines.split_mut(ClassifiedLine::is_blank).filter(|lines| !lines.is_empty());
    let closing = paragraphs.rev().take(CLOSING_PARAGRAPHS);
    let from_the_end = closing.flat_map(|paragraph| paragraph.iter_mut().rev());
    for line in from_the_end.take(MAX_FOOTER_LINES) {
        line.at_foot = true;
    }
}

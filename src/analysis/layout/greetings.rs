//! The greeting at the top of a message, and the farewell at its end.

use super::{ClassifiedLine, LineRole, MAX_FOOTER_LINES};
use crate::analysis::word_lists::WordLists;

/// A longer line that starts with "Hi" or "Thanks" has something to say.
const MAX_GREETING_WORDS: usize = 4;
/// The same limit in bytes, which rules out most lines without splitting them.
const MAX_GREETING_BYTES: usize = 12 * MAX_GREETING_WORDS;
/// The greeting word is among the first few, as in "With best regards".
const GREETING_WITHIN_WORDS: usize = 3;
/// Names and job titles below a farewell are shorter than a wrapped line of prose.
const MAX_SIGN_OFF_LINE_BYTES: usize = 64;

/// Marks the greeting as a frame, and the farewell with the short lines below it.
pub fn mark_greetings(lines: &mut [ClassifiedLine]) {
    let mut body: Vec<&mut ClassifiedLine> =
        lines.iter_mut().filter(|line| line.role == LineRole::Body).collect();
    // A message of one line keeps it, even if it is only "Thanks".
    if body.len() < 2 {
        return;
    }
    if is_greeting(body[0].text) {
        body[0].role = LineRole::Frame;
    }

    let mut sign_off_start = body.len();
    for index in (1..body.len()).rev().take(MAX_FOOTER_LINES) {
        if body[index].text.len() > MAX_SIGN_OFF_LINE_BYTES {
            break;
        }
        if is_greeting(body[index].text) {
            sign_off_start = index;
        }
    }
    for line in &mut body[sign_off_start..] {
        line.role = LineRole::Frame;
    }
}

/// Whether a line is only a greeting or a farewell.
fn is_greeting(line: &str) -> bool {
    if line.len() > MAX_GREETING_BYTES {
        return false;
    }
    let words = line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    if words.clone().count() > MAX_GREETING_WORDS {
        return false;
    }
    words
        .take(GREETING_WITHIN_WORDS)
        .any(|word| WordLists::containing(&word.to_lowercase()).intersects(WordLists::GREETINGS))
}

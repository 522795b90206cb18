//! Lines whose parts play different roles, which are split so that each piece has one.

use super::{ClassifiedLine, LineRole};
use crate::analysis::names::person_names;
use crate::document::Kind;

/// The colon of a label comes within this many bytes and words; a later one is in a sentence.
const MAX_LABEL_BYTES: usize = 24;
const MAX_LABEL_WORDS: usize = 2;

/// Splits off the names in pasted headers, and in a message the labels of a form's fields.
pub fn split_pieces(lines: Vec<ClassifiedLine<'_>>, kind: Kind) -> Vec<ClassifiedLine<'_>> {
    let label_of = |at| if kind == Kind::Message { form_label(&lines, at) } else { None };
    let has_pieces = |at: usize| lines[at].names_people || label_of(at).is_some();
    let Some(first) = (0..lines.len()).find(|&at| has_pieces(at)) else { return lines };
    let mut pieces = lines[..first].to_vec();
    for (at, &line) in lines.iter().enumerate().skip(first) {
        let piece = |text, role| ClassifiedLine { text, role, ..line };
        let mut start = 0;
        if line.names_people {
            for name in person_names(line.text) {
                pieces.push(piece(&line.text[start..name.start], line.role));
                start = name.end;
                pieces.push(piece(&line.text[name], LineRole::Name));
            }
        } else if let Some(length) = label_of(at) {
            pieces.push(piece(&line.text[..length], LineRole::Label));
            start = length;
        }
        pieces.push(piece(&line.text[start..], line.role));
    }
    pieces
}

/// The length of a line's label, as in `Revision: 12`, if a line next to it has one too.
fn form_label(lines: &[ClassifiedLine], at: usize) -> Option<usize> {
    let length = label(&lines[at])?;
    let above = lines[..at].last();
    let is_in_form = above.into_iter().chain(lines.get(at + 1)).any(|line| label(line).is_some());
    if is_in_form { Some(length) } else { None }
}

#[inline]
fn label(line: &ClassifiedLine) -> Option<usize> {
    // A footer is left whole, so that it can be learned as one.
    if line.role != LineRole::Body || line.at_foot || !line.text.starts_with(char::is_uppercase) {
        return None;
    }
    let colon = line.text.bytes().take(MAX_LABEL_BYTES).position(|byte| byte == b':')?;
    let (name, value) = (&line.text[..colon], &line.text[colon + 1..]);
    let is_label = name.split_whitespace().count() <= MAX_LABEL_WORDS
        && value.starts_with([' ', '\t'])
        && value.contains(char::is_alphanumeric);
    if is_label { Some(colon) } else { None }
}

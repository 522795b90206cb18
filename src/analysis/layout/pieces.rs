//! Lines whose parts play different roles, which are split so that each piece has one.

use super::markup::find_markup;
use super::{ClassifiedLine, LineRole, first_colon};
use crate::analysis::names::person_names;
use crate::document::Kind;

/// The colon of a label comes within this many bytes and words; a later one is in a sentence.
const MAX_LABEL_BYTES: usize = 24;
const MAX_LABEL_WORDS: usize = 2;

/// Splits off the names in pasted headers, and in a message also markup and the labels of a form.
pub fn split_pieces(lines: Vec<ClassifiedLine<'_>>, kind: Kind) -> Vec<ClassifiedLine<'_>> {
    if kind != Kind::Message && !lines.iter().any(|line| line.names_people) {
        return lines;
    }
    let mut pieces = Vec::with_capacity(lines.capacity());
    for (at, &line) in lines.iter().enumerate() {
        if line.names_people {
            split_names(line, &mut pieces);
        } else if kind != Kind::Message || !line.role.is_body_or_quote() {
            pieces.push(line);
        } else if let Some(length) = form_label(&lines, at) {
            let (label, value) = line.text.split_at(length);
            pieces.push(piece(line, label, LineRole::Label));
            pieces.push(piece(line, value, line.role));
        } else {
            split_markup(line, &mut pieces);
        }
    }
    pieces
}

fn piece<'a>(line: ClassifiedLine<'a>, text: &'a str, role: LineRole) -> ClassifiedLine<'a> {
    ClassifiedLine { text, role, ..line }
}

fn split_names<'a>(line: ClassifiedLine<'a>, pieces: &mut Vec<ClassifiedLine<'a>>) {
    let mut start = 0;
    for name in person_names(line.text) {
        pieces.push(piece(line, &line.text[start..name.start], line.role));
        start = name.end;
        pieces.push(piece(line, &line.text[name], LineRole::Name));
    }
    pieces.push(piece(line, &line.text[start..], line.role));
}

#[inline]
fn split_markup<'a>(line: ClassifiedLine<'a>, pieces: &mut Vec<ClassifiedLine<'a>>) {
    let frame = if line.role == LineRole::Body { LineRole::Frame } else { LineRole::QuotedFrame };
    let mut rest = line.text;
    while let Some(markup) = find_markup(rest) {
        pieces.push(piece(line, &rest[..markup.start], line.role));
        pieces.push(piece(line, &rest[markup.clone()], frame));
        rest = &rest[markup.end..];
    }
    pieces.push(piece(line, rest, line.role));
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
    let colon = first_colon(line.text, MAX_LABEL_BYTES)?;
    let (name, value) = (&line.text[..colon], &line.text[colon + 1..]);
    let is_label = name.split_whitespace().count() <= MAX_LABEL_WORDS
        && value.starts_with([' ', '\t'])
        && value.contains(char::is_alphanumeric);
    if is_label { Some(colon) } else { None }
}

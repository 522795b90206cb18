//! Normalising the white space of titles and texts, whatever format they came from.

use std::ops::Range;

/// The character with which DOS programs end a file.
pub const DOS_END_OF_FILE: char = '\x1A';

/// Adds a paragraph to a text, after a blank line. Blank lines around the paragraph are dropped,
/// its lines end in `\n`, and NUL characters are removed.
pub fn append_paragraph(text: &mut String, paragraph: &str) {
    let paragraph = &paragraph[between_blank_lines(paragraph)];
    if paragraph.is_empty() {
        return;
    }
    if !text.is_empty() {
        text.push_str("\n\n");
    }
    if next_stray_byte(paragraph.as_bytes()).is_some() {
        text.push_str(&into_paragraph(paragraph.to_owned()));
    } else {
        text.push_str(paragraph);
    }
}

/// Tidies a text as [`append_paragraph`] does, but in place, since it may be very long.
pub fn into_paragraph(mut text: String) -> String {
    let kept = between_blank_lines(&text);
    text.truncate(kept.end);
    text.drain(..kept.start);
    if next_stray_byte(text.as_bytes()).is_none() {
        return text;
    }
    let mut bytes = text.into_bytes();
    let mut read = 0;
    let mut written = 0;
    while let Some(length) = next_stray_byte(&bytes[read..]) {
        bytes.copy_within(read..read + length, written);
        written += length;
        let is_carriage_return = bytes[read + length] == b'\r';
        read += length + 1;
        let rest = &bytes[read..];
        if is_carriage_return && !rest.starts_with(b"\n") && !rest.starts_with(b"\r\n") {
            bytes[written] = b'\n';
            written += 1;
        }
    }
    bytes.drain(written..read);
    String::from_utf8(bytes).expect("only ASCII bytes were changed")
}

/// The position of the next carriage return or NUL.
fn next_stray_byte(bytes: &[u8]) -> Option<usize> {
    memchr::memchr2(b'\r', 0, bytes)
}

/// What is left if both ends are trimmed, but the indent of the first line is kept.
fn between_blank_lines(text: &str) -> Range<usize> {
    let text = text.trim_end();
    let leading_space = &text[..text.len() - text.trim_start().len()];
    leading_space.rfind(['\n', '\r']).map_or(0, |at| at + 1)..text.len()
}

/// The text on one line with single spaces, or `None` if it is blank.
pub fn one_line(text: &str) -> Option<String> {
    let mut line = String::with_capacity(text.len());
    for word in text.split(|c: char| c == ' ' || c.is_control()).filter(|word| !word.is_empty()) {
        if !line.is_empty() {
            line.push(' ');
        }
        line.push_str(word);
    }
    if line.trim().is_empty() { None } else { Some(line) }
}

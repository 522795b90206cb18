//! Normalising the white space of titles and texts, whatever format they came from.

/// The character with which DOS programs end a file.
pub const DOS_END_OF_FILE: char = '\x1A';

/// Adds a paragraph to a text, after a blank line. Blank lines around the paragraph are dropped,
/// its lines end in `\n`, and NUL characters are removed.
pub fn append_paragraph(text: &mut String, paragraph: &str) {
    let mut rest = trim_blank_lines(paragraph);
    if rest.is_empty() {
        return;
    }
    if !text.is_empty() {
        text.push_str("\n\n");
    }
    text.reserve(rest.len());
    while let Some(at) = memchr::memchr2(b'\r', 0, rest.as_bytes()) {
        text.push_str(&rest[..at]);
        let is_carriage_return = rest.as_bytes()[at] == b'\r';
        rest = &rest[at + 1..];
        if is_carriage_return && !rest.starts_with('\n') && !rest.starts_with("\r\n") {
            text.push('\n');
        }
    }
    text.push_str(rest);
}

/// Trims both ends, but keeps the indent of the first line.
fn trim_blank_lines(text: &str) -> &str {
    let text = text.trim_end();
    let leading_space = &text[..text.len() - text.trim_start().len()];
    match leading_space.rfind(['\n', '\r']) {
        Some(at) => &text[at + 1..],
        None => text,
    }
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

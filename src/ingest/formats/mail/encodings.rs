//! The encodings of mail: base64, quoted-printable, encoded words and flowed text.
//! All are lenient, since damaged text is worth more than none.

use mail_parser::decoders::base64::base64_decode;
use memchr::memmem;

use super::charsets;
use crate::ingest::text::tidy::one_line;

/// A line that is at least this long, and has at most this many characters that are not base64, is
/// taken for damaged base64. Encoders write lines of 60 to 76, and prose has many more spaces.
const MIN_DAMAGED_LINE_BYTES: usize = 60;
const MAX_STRAY_BYTES: usize = 3;

/// How far to look for the end of an encoded word's charset, and of its text. The standard allows
/// 75 bytes for the whole word, but programs write much longer ones. Without these bounds, a header
/// full of `=?` would take quadratic time.
const MAX_LABEL_BYTES: usize = 60;
const MAX_ENCODED_WORD_BYTES: usize = 4096;

/// Decodes as much as is base64, since lists append their footers to it unencoded. `None` if it
/// does not start as base64.
pub fn base64(bytes: &[u8]) -> Option<Vec<u8>> {
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/=".contains(byte);
    let mut digits = Vec::with_capacity(bytes.len() + "==".len());
    for line in bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii) {
        let Some(first_stray) = line.iter().position(|byte| !is_digit(byte)) else {
            digits.extend_from_slice(line);
            continue;
        };
        let strays = line.iter().filter(|byte| !is_digit(byte)).count();
        if line.len() >= MIN_DAMAGED_LINE_BYTES && strays <= MAX_STRAY_BYTES {
            digits.extend(line.iter().filter(|byte| is_digit(byte)));
            continue;
        }
        // A footer may start on the line that the padding ends.
        let before_stray = &line[..first_stray];
        if before_stray.len().is_multiple_of(4) && before_stray.ends_with(b"=") {
            digits.extend_from_slice(before_stray);
        }
        if digits.is_empty() {
            return None;
        }
        break;
    }
    digits.resize(digits.len().next_multiple_of(4), b'=');
    base64_decode(&digits)
}

/// Decodes quoted-printable. A `=` that starts no escape stands for itself.
pub fn quoted_printable(mut rest: &[u8]) -> Vec<u8> {
    let mut plain = Vec::with_capacity(rest.len());
    while let Some(at) = memchr::memchr(b'=', rest) {
        plain.extend_from_slice(&rest[..at]);
        rest = &rest[at + 1..];
        if let Some(byte) = hex_pair(rest) {
            plain.push(byte);
            rest = &rest[2..];
            continue;
        }
        // At the end of a line, it joins that line to the next.
        let spaces = rest.iter().take_while(|byte| b" \t\r".contains(byte)).count();
        match &rest[spaces..] {
            [] => rest = &[],
            [b'\n', next_line @ ..] => rest = next_line,
            _ => plain.push(b'='),
        }
    }
    plain.extend_from_slice(rest);
    plain
}

/// The byte that the first two digits spell.
pub fn hex_pair(digits: &[u8]) -> Option<u8> {
    let [high, low, ..] = *digits else { return None };
    let value = char::from(high).to_digit(16)? * 16 + char::from(low).to_digit(16)?;
    Some(value as u8)
}

/// An RFC 2047 word, such as `=?utf-8?q?Caf=C3=A9?=`.
struct EncodedWord<'a> {
    label: &'a str,
    bytes: Vec<u8>,
    /// What follows it in the header.
    rest: &'a str,
}

impl<'a> EncodedWord<'a> {
    /// The word that the text starts with.
    fn parse(text: &'a str) -> Option<Self> {
        let text = text.strip_prefix("=?")?;
        let label_end = text.bytes().take(MAX_LABEL_BYTES).position(|byte| byte == b'?')?;
        let (label, text) = text.split_at(label_end);
        let (method, text) = text.split_at_checked("?q?".len())?;
        let end = memmem::find(&text.as_bytes()[..text.len().min(MAX_ENCODED_WORD_BYTES)], b"?=")?;
        let bytes = match method {
            "?q?" | "?Q?" => quoted_printable(text[..end].replace('_', " ").as_bytes()),
            "?b?" | "?B?" => base64(text[..end].replace([' ', '\t'], "").as_bytes())?,
            _ => return None,
        };
        // A language may follow the charset, after a star.
        let label = label.split('*').next()?;
        Some(Self { label, bytes, rest: &text[end + "?=".len()..] })
    }

    /// Takes in the following words of the same charset, since a character may be split between two.
    fn join_neighbours(&mut self) {
        while let Some(next) = Self::parse(self.rest.trim_start()) {
            // ISO 2022 words each carry their own shifts, which must not meet.
            if !next.label.eq_ignore_ascii_case(self.label) || next.bytes.starts_with(b"\x1B") {
                break;
            }
            self.bytes.extend(next.bytes);
            self.rest = next.rest;
        }
    }
}

/// A header's value, decoded and on one line. `body_label` is the charset of the message's body,
/// which is the best guess for bytes that a header should not hold.
pub fn header(value: &[u8], body_label: Option<&str>) -> Option<String> {
    let value = charsets::decode(value, if value.is_ascii() { None } else { body_label });
    let mut decoded = String::new();
    let mut rest = &*value;
    while let Some(at) = rest.find("=?") {
        decoded.push_str(&rest[..at]);
        let Some(mut word) = EncodedWord::parse(&rest[at..]) else {
            decoded.push_str("=?");
            rest = &rest[at + "=?".len()..];
            continue;
        };
        word.join_neighbours();
        decoded.push_str(&charsets::decode(&word.bytes, Some(word.label)));
        // White space between two encoded words is no part of the text.
        let trimmed = word.rest.trim_start();
        rest = if trimmed.starts_with("=?") { trimmed } else { word.rest };
    }
    // Most headers have no encoded word, and need no second copy.
    if decoded.is_empty() { one_line(rest) } else { one_line(&(decoded + rest)) }
}

/// The charset of a header's first encoded word, if that cannot be decoded.
pub fn lacking_header_charset(value: &[u8]) -> Option<String> {
    let value = str::from_utf8(value).ok()?;
    let word = EncodedWord::parse(&value[value.find("=?")?..])?;
    charsets::lacking(&word.bytes, word.label)
}

/// Joins the lines of `format=flowed` text (RFC 3676) into its paragraphs.
pub fn unflow(text: &str, deletes_space: bool) -> String {
    let mut joined = String::with_capacity(text.len());
    // The quote depth of the paragraph that the last line left open.
    let mut open_depth = None;
    for line in text.lines() {
        let unquoted = line.trim_start_matches('>');
        let depth = line.len() - unquoted.len();
        let mut content = unquoted.strip_prefix(' ').unwrap_or(unquoted);
        let is_signature = content == "-- ";
        if open_depth != Some(depth) || is_signature || content.is_empty() {
            joined.push('\n');
            if depth > 0 {
                joined.push_str(&line[..depth]);
                joined.push(' ');
            }
        }
        open_depth = None;
        if !is_signature && let Some(without_space) = content.strip_suffix(' ') {
            open_depth = Some(depth);
            if deletes_space {
                content = without_space;
            }
        }
        joined.push_str(content);
    }
    joined
}

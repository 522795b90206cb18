//! Bytes to text, and the tidying that every format's text gets.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// Decodes text. UTF-8 is taken for what it is, since files often declare another encoding
/// wrongly; anything else is read as `declared`, or as the detector thinks.
pub fn decode<'a>(bytes: &'a [u8], declared: Option<&'static Encoding>) -> Cow<'a, str> {
    if declared.is_none_or(Encoding::is_ascii_compatible)
        && let Some(text) = UTF_8.decode_without_bom_handling_and_without_replacement(bytes)
    {
        return text;
    }
    let encoding = declared.filter(|&declared| declared != UTF_8).unwrap_or_else(|| detect(bytes));
    encoding.decode(bytes).0
}

/// The likeliest encoding of some text. A stray or cut-off byte does not rule out UTF-8.
pub fn detect(bytes: &[u8]) -> &'static Encoding {
    let (mut good, mut bad) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        good += chunk.valid().bytes().filter(|&byte| byte >= 0xC0).count();
        bad += usize::from(!chunk.invalid().is_empty());
    }
    if good >= 2 * bad {
        return UTF_8;
    }
    // The detector is slow, and learns nothing from words that are all ASCII.
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let words = bytes.split_inclusive(u8::is_ascii_whitespace).filter(|word| !word.is_ascii());
    for word in words.take(300) {
        detector.feed(&word[..word.len().min(1000)], false);
    }
    detector.guess(None, Utf8Detection::Deny)
}

/// The encoding that an XML declaration or an HTML `meta` element names.
pub fn declared(head: &[u8]) -> Option<&'static Encoding> {
    let head = &head[..head.len().min(2048)];
    let after =
        |key: &str| memchr::memmem::find(head, key.as_bytes()).map(|at| &head[at + key.len()..]);
    let rest = after("encoding=").or_else(|| after("charset="))?;
    let label = rest.split(|byte| b"\"' ;>/".contains(byte)).find(|label| !label.is_empty())?;
    // Text that could be searched for a label is not UTF-16, whatever it says.
    Encoding::for_label_no_replacement(label).map(Encoding::output_encoding)
}

/// Adds a paragraph to a text, with `\n` ending its lines and no blank lines around it.
pub fn append(text: &mut String, paragraph: &str) {
    let paragraph = paragraph.trim_end();
    let indent = paragraph.len() - paragraph.trim_start().len();
    let start = paragraph[..indent].rfind(['\n', '\r']).map_or(0, |at| at + 1);
    let mut rest = &paragraph[start..];
    if rest.is_empty() {
        return;
    }
    if !text.is_empty() {
        text.push_str("\n\n");
    }
    text.reserve(rest.len());
    while let Some(at) = memchr::memchr2(b'\r', 0, rest.as_bytes()) {
        text.push_str(&rest[..at]);
        let ends_line = rest.as_bytes()[at] == b'\r';
        rest = &rest[at + 1..];
        if ends_line && !rest.starts_with('\n') && !rest.starts_with("\r\n") {
            text.push('\n');
        }
    }
    text.push_str(rest);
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
    (!line.trim().is_empty()).then_some(line)
}

/// The first line without its ending, and the bytes after it.
pub fn split_line(bytes: &[u8]) -> (&[u8], &[u8]) {
    let (line, rest) = match memchr::memchr(b'\n', bytes) {
        Some(at) => (&bytes[..at], &bytes[at + 1..]),
        None => (bytes, &bytes[bytes.len()..]),
    };
    (line.strip_suffix(b"\r").unwrap_or(line), rest)
}

/// The bytes without one final line ending.
pub fn without_line_end(bytes: &[u8]) -> &[u8] {
    let bytes = bytes.strip_suffix(b"\n").unwrap_or(bytes);
    bytes.strip_suffix(b"\r").unwrap_or(bytes)
}

/// The bytes without a UTF-8 byte order mark.
pub fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes)
}

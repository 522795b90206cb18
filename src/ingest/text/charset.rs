//! Decoding bytes to text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use memchr::memmem;

/// Text is UTF-8 if it has this many valid multi-byte characters for each invalid sequence. Legacy
/// encodings rarely form valid ones by chance, while damaged UTF-8 has only a few invalid ones.
const MIN_VALID_PER_INVALID: usize = 2;

/// The detector is slow, so it sees only this many words, and this many bytes of each.
const MAX_DETECTOR_WORDS: usize = 300;
const MAX_DETECTOR_WORD_BYTES: usize = 1000;

/// How far to look for a declared encoding. HTML asks for it in the first 1,024 bytes, and some
/// pages overshoot.
const MAX_DECLARATION_OFFSET: usize = 2048;

/// Decodes text. Valid UTF-8 is always read as UTF-8, because files often declare another encoding
/// wrongly. Anything else is read as `declared`, or else in the detected encoding.
pub fn decode<'a>(bytes: &'a [u8], declared: Option<&'static Encoding>) -> Cow<'a, str> {
    if declared.is_none_or(Encoding::is_ascii_compatible)
        && let Some(text) = UTF_8.decode_without_bom_handling_and_without_replacement(bytes)
    {
        return text;
    }
    let encoding = match declared {
        Some(encoding) if encoding != UTF_8 => encoding,
        _ => detect(bytes),
    };
    let (text, _, _) = encoding.decode(bytes);
    text
}

/// The likeliest encoding of some text. A stray or cut-off byte does not rule out UTF-8.
pub fn detect(bytes: &[u8]) -> &'static Encoding {
    if is_mostly_utf8(bytes) {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The detector learns nothing from words that are all ASCII.
    let words = bytes.split_inclusive(u8::is_ascii_whitespace).filter(|word| !word.is_ascii());
    for word in words.take(MAX_DETECTOR_WORDS) {
        detector.feed(&word[..word.len().min(MAX_DETECTOR_WORD_BYTES)], false);
    }
    detector.guess(None, Utf8Detection::Deny)
}

fn is_mostly_utf8(bytes: &[u8]) -> bool {
    let starts_multi_byte_character = |byte: &u8| *byte >= 0xC0;
    let mut valid = 0;
    let mut invalid = 0;
    for chunk in bytes.utf8_chunks() {
        valid += chunk.valid().bytes().filter(starts_multi_byte_character).count();
        if !chunk.invalid().is_empty() {
            invalid += 1;
        }
    }
    valid >= MIN_VALID_PER_INVALID * invalid
}

/// The encoding that an XML declaration or an HTML `meta` element names.
pub fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = &bytes[..bytes.len().min(MAX_DECLARATION_OFFSET)];
    let after = |key: &[u8]| memmem::find(head, key).map(|at| &head[at + key.len()..]);
    let value = after(b"encoding=").or_else(|| after(b"charset="))?;
    let label = value.split(|byte| b"\"' ;>/".contains(byte)).find(|label| !label.is_empty())?;
    // If the label could be found as ASCII, the text is not UTF-16, whatever the label says.
    Encoding::for_label_no_replacement(label).map(Encoding::output_encoding)
}

/// Decodes a whole HTML or XML file, which may declare its encoding.
pub fn decode_markup(bytes: &[u8]) -> Cow<'_, str> {
    decode(bytes, declared(bytes))
}

/// The bytes without a UTF-8 byte order mark.
pub fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes)
}

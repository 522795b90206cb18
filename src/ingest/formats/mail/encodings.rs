//! The encodings of mail: base64, quoted-printable, encoded words, charsets and flowed text.
//! All are lenient, since damaged text is worth more than none.

use std::borrow::Cow;

use encoding_rs::Encoding;
use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::charsets::map::charset_decoder;

use crate::ingest::text::charset;

/// Text in the charset that its message names, if it names one.
pub fn text<'a>(bytes: &'a [u8], label: Option<&str>) -> Cow<'a, str> {
    let label = label.unwrap_or_default().trim().as_bytes();
    // "ASCII" is what programs write when they don't know.
    if label.is_empty() || label.eq_ignore_ascii_case(b"us-ascii") {
        let is_japanese = memchr::memmem::find(bytes, b"\x1B$B").is_some();
        return charset::decode(bytes, is_japanese.then_some(encoding_rs::ISO_2022_JP));
    }
    match (Encoding::for_label_no_replacement(label), charset_decoder(label)) {
        // Mail has some charsets that the web has not, UTF-7 among them.
        (None, Some(decode)) => Cow::Owned(decode(bytes)),
        (encoding, _) => charset::decode(bytes, encoding),
    }
}

/// Decodes as much as is base64: lists append their footers to it unencoded.
pub fn base64(bytes: &[u8]) -> Option<Vec<u8>> {
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/=".contains(byte);
    let mut digits = Vec::with_capacity(bytes.len() + 2);
    for line in bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii) {
        if line.iter().all(is_digit) {
            digits.extend_from_slice(line);
        } else if line.len() >= 60 && line.iter().filter(|byte| !is_digit(byte)).count() <= 3 {
            digits.extend(line.iter().filter(|byte| is_digit(byte)));
        } else if let Some(end) = line
            .iter()
            .position(|byte| !is_digit(byte))
            .filter(|&end| end % 4 == 0 && line[..end].ends_with(b"="))
        {
            digits.extend_from_slice(&line[..end]);
            break;
        } else if digits.is_empty() {
            return None;
        } else {
            break;
        }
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
        let digit = |at: usize| char::from(*rest.get(at)?).to_digit(16);
        let padding = rest.iter().take_while(|byte| b" \t\r".contains(byte)).count();
        if let (Some(high), Some(low)) = (digit(0), digit(1)) {
            plain.push((high * 16 + low) as u8);
            rest = &rest[2..];
        } else if rest.get(padding).is_none_or(|&byte| byte == b'\n') {
            rest = rest.get(padding + 1..).unwrap_or_default();
        } else {
            plain.push(b'=');
        }
    }
    plain.extend_from_slice(rest);
    plain
}

/// The charset, bytes and following text of the RFC 2047 word that starts here.
fn encoded_word(text: &str) -> Option<(&str, Vec<u8>, &str)> {
    let text = text.strip_prefix("=?")?;
    let (label, rest) = text.split_at(text.bytes().take(60).position(|byte| byte == b'?')?);
    let (kind, rest) = (rest.get(..3)?, rest.get(3..)?);
    let end = memchr::memmem::find(&rest.as_bytes()[..rest.len().min(4096)], b"?=")?;
    let bytes = match kind {
        "?q?" | "?Q?" => quoted_printable(rest[..end].replace('_', " ").as_bytes()),
        "?b?" | "?B?" => base64(rest[..end].replace([' ', '\t'], "").as_bytes())?,
        _ => return None,
    };
    Some((label.split('*').next()?, bytes, &rest[end + 2..]))
}

/// A header's value, decoded and on one line. `label` is the charset of the message's body.
pub fn header(value: &[u8], label: Option<&str>) -> Option<String> {
    let value = text(value, label.filter(|_| !value.is_ascii()));
    let (mut plain, mut rest) = (String::new(), &*value);
    while let Some(at) = rest.find("=?") {
        let Some((label, mut bytes, mut after)) = encoded_word(&rest[at..]) else {
            plain.push_str(&rest[..at + 2]);
            rest = &rest[at + 2..];
            continue;
        };
        // Neighbours are joined before decoding, since a character may be split between them.
        // ISO 2022 words each carry their own shifts, which must not meet.
        while let Some((next, more, further)) = encoded_word(after.trim_start())
            && next.eq_ignore_ascii_case(label)
            && !more.starts_with(b"\x1B")
        {
            bytes.extend(more);
            after = further;
        }
        plain.push_str(&rest[..at]);
        plain.push_str(&text(&bytes, Some(label)));
        rest = if after.trim_start().starts_with("=?") { after.trim_start() } else { after };
    }
    if plain.is_empty() { charset::one_line(rest) } else { charset::one_line(&(plain + rest)) }
}

/// Joins the lines of `format=flowed` text (RFC 3676) into its paragraphs.
pub fn unflow(text: &str, delete_space: bool) -> String {
    let mut joined = String::with_capacity(text.len());
    // The quote depth of the paragraph that the last line left open.
    let mut open = None;
    for line in text.lines() {
        let unquoted = line.trim_start_matches('>');
        let depth = line.len() - unquoted.len();
        let content = unquoted.strip_prefix(' ').unwrap_or(unquoted);
        let is_signature = content == "-- ";
        if open != Some(depth) || is_signature || content.is_empty() {
            joined.push('\n');
            joined.push_str(&line[..depth]);
            joined.push_str(if depth > 0 { " " } else { "" });
        }
        let flows = content.ends_with(' ') && !is_signature;
        joined.push_str(&content[..content.len() - usize::from(flows && delete_space)]);
        open = flows.then_some(depth);
    }
    joined
}

//! Splitting a message or a MIME part into its headers and its body.

use crate::ingest::text::charset::split_line;

/// A header's name and its value, still folded and encoded.
pub type Header<'a> = (&'a str, &'a [u8]);

pub struct Headers<'a>(pub Vec<Header<'a>>);

impl<'a> Headers<'a> {
    /// The headers and the body.
    pub fn split(bytes: &'a [u8]) -> (Self, &'a [u8]) {
        let mut reader = Reader { rest: bytes };
        let mut headers = Vec::with_capacity(16);
        headers.extend(&mut reader);
        let (line, after) = split_line(reader.rest);
        (Self(headers), if line.is_empty() { after } else { reader.rest })
    }

    /// The value of the first header with this name.
    pub fn get(&self, name: &str) -> Option<&'a [u8]> {
        self.0.iter().find(|header| header.0.eq_ignore_ascii_case(name)).map(|header| header.1)
    }
}

struct Reader<'a> {
    rest: &'a [u8],
}

impl<'a> Iterator for Reader<'a> {
    type Item = Header<'a>;

    fn next(&mut self) -> Option<Header<'a>> {
        let (name, value) = split_name(self.rest)?;
        self.rest = split_line(value).1;
        while matches!(self.rest, [b' ' | b'\t', ..]) || is_stray_line(self.rest) {
            self.rest = split_line(self.rest).1;
        }
        Some((name, value[..value.len() - self.rest.len()].trim_ascii()))
    }
}

/// The name of the header that starts here, and everything after its colon.
fn split_name(bytes: &[u8]) -> Option<(&str, &[u8])> {
    let length = bytes.iter().position(|&byte| byte == b':' || !byte.is_ascii_graphic())?;
    let spaces = bytes[length..].iter().take_while(|&&byte| byte == b' ').count();
    let value = bytes[length + spaces..].strip_prefix(b":").filter(|_| length > 0)?;
    Some((str::from_utf8(&bytes[..length]).ok()?, value))
}

/// Whether this line is a continuation that lost its indent: no header, yet headers follow it.
fn is_stray_line(bytes: &[u8]) -> bool {
    if split_name(bytes).is_some() || bytes.starts_with(b"--") {
        return false;
    }
    let mut rest = bytes;
    for _ in 0..4 {
        let (line, after) = split_line(rest);
        if line.is_empty() {
            break;
        } else if split_name(after).is_some_and(|(name, _)| weight(name) > 0) {
            return true;
        }
        rest = after;
    }
    false
}

/// How strongly a header shows that this is a message. People start notes with "Date:" and
/// "Subject:", but never with "Received:".
fn weight(name: &str) -> usize {
    let is_in = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
    if is_in(&["from"]) {
        2
    } else if is_in(&[
        "date",
        "subject",
        "to",
        "cc",
        "sender",
        "reply-to",
        "organization",
        "lines",
        "path",
        "references",
    ]) {
        1
    } else if is_in(&[
        "message-id",
        "received",
        "return-path",
        "delivered-to",
        "newsgroups",
        "mime-version",
        "content-type",
        "in-reply-to",
        "xref",
        "x-mozilla-status",
        "x-gm-thrid",
        "dkim-signature",
        "content-transfer-encoding",
    ]) {
        3
    } else {
        0
    }
}

/// The weight of the headers that the bytes open with, counted up to 3, which is convincing.
pub fn evidence(bytes: &[u8]) -> usize {
    let mut total = 0;
    for (name, _) in (Reader { rest: bytes }) {
        total += weight(name);
        if total >= 3 {
            break;
        }
    }
    total
}

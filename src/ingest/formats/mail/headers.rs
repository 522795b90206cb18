//! Splitting a message or a MIME part into its headers and its body.

use crate::ingest::steps;
use crate::ingest::text::lines::split_line;

/// The weight of headers that leaves no doubt that they open a message. See `evidence`.
pub const CONVINCING: usize = 3;

/// Headers that people also write at the top of a note. Each weighs 1.
const EVERYDAY_HEADERS: [&str; 12] = [
    "date",
    "sent",
    "posted",
    "subject",
    "to",
    "cc",
    "sender",
    "reply-to",
    "organization",
    "lines",
    "path",
    "references",
];

/// `From` convinces together with any one other known header.
const FROM_WEIGHT: usize = 2;

/// Headers that only programs write. Each is convincing by itself.
const PROGRAM_HEADERS: [&str; 13] = [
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
];

/// How many lines in a row may have lost their indent. More are taken for the start of the body.
const MAX_STRAY_LINES: usize = 4;

/// Room for the headers of most list mail and news, which saves growing the list.
const USUAL_HEADER_COUNT: usize = 16;

#[derive(Clone, Copy)]
pub struct Header<'a> {
    pub name: &'a str,
    /// The value, still folded and encoded.
    pub value: &'a [u8],
}

impl Header<'_> {
    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}

/// A message or a MIME part.
pub struct Entity<'a> {
    pub headers: Vec<Header<'a>>,
    pub body: &'a [u8],
}

impl<'a> Entity<'a> {
    pub fn parse(bytes: &'a [u8]) -> Self {
        let mut scanner = HeaderScanner { rest: bytes };
        let mut headers = Vec::with_capacity(USUAL_HEADER_COUNT);
        headers.extend(&mut scanner);
        // The blank line before the body is sometimes missing.
        let (line, after) = split_line(scanner.rest);
        Self { headers, body: if line.is_empty() { after } else { scanner.rest } }
    }

    /// The value of the first header with this name.
    pub fn header(&self, name: &str) -> Option<&'a [u8]> {
        self.headers.iter().find(|header| header.is(name)).map(|header| header.value)
    }

    /// The same, if it is valid UTF-8.
    pub fn header_str(&self, name: &str) -> Option<&'a str> {
        str::from_utf8(self.header(name)?).ok()
    }
}

/// How strongly the headers that the bytes open with show that this is a message. Counting stops
/// once that is `CONVINCING`.
pub fn evidence(bytes: &[u8]) -> usize {
    let mut total = 0;
    for header in (HeaderScanner { rest: bytes }) {
        total += weight(header.name);
        if total >= CONVINCING {
            break;
        }
    }
    total
}

fn weight(name: &str) -> usize {
    let is_among = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
    if name.eq_ignore_ascii_case("from") {
        FROM_WEIGHT
    } else if is_among(&EVERYDAY_HEADERS) {
        1
    } else if is_among(&PROGRAM_HEADERS) {
        CONVINCING
    } else {
        0
    }
}

/// Gives the headers that some bytes open with.
struct HeaderScanner<'a> {
    rest: &'a [u8],
}

impl<'a> Iterator for HeaderScanner<'a> {
    type Item = Header<'a>;

    fn next(&mut self) -> Option<Header<'a>> {
        steps::count();
        let (name, after_colon) = split_name(self.rest)?;
        self.rest = split_line(after_colon).1;
        while matches!(self.rest, [b' ' | b'\t', ..]) || is_stray_line(self.rest) {
            self.rest = split_line(self.rest).1;
        }
        let value = &after_colon[..after_colon.len() - self.rest.len()];
        Some(Header { name, value: value.trim_ascii() })
    }
}

/// The name of the header that starts here, and everything after its colon.
fn split_name(bytes: &[u8]) -> Option<(&str, &[u8])> {
    let length = bytes.iter().position(|&byte| byte == b':' || !byte.is_ascii_graphic())?;
    if length == 0 {
        return None;
    }
    let spaces = bytes[length..].iter().take_while(|&&byte| byte == b' ').count();
    let after_colon = bytes[length + spaces..].strip_prefix(b":")?;
    Some((str::from_utf8(&bytes[..length]).ok()?, after_colon))
}

/// Whether this line is a continuation that lost its indent: no header, yet headers follow it.
fn is_stray_line(bytes: &[u8]) -> bool {
    let is_mime_boundary = bytes.starts_with(b"--");
    if is_mime_boundary || split_name(bytes).is_some() {
        return false;
    }
    let mut rest = bytes;
    for _ in 0..MAX_STRAY_LINES {
        let (line, after) = split_line(rest);
        if line.is_empty() {
            return false;
        }
        if split_name(after).is_some_and(|(name, _)| weight(name) > 0) {
            return true;
        }
        rest = after;
    }
    false
}

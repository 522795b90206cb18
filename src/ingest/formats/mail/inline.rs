//! Files set into the text of a message, as was done before MIME: uuencode and yEnc.

use std::sync::LazyLock;

use memchr::memmem::{self, Finder};

use super::attachment::Attachment;
use crate::ingest::text::charset;
use crate::ingest::text::lines::split_line;
use crate::ingest::text::tidy::one_line;

/// Finds both `begin ` and `=ybegin `, in one pass over every message.
static BEGIN: LazyLock<Finder> = LazyLock::new(|| Finder::new("begin "));

/// How many digits a uuencoded line may lack or have to spare. Mail programs trim the spaces at its
/// end, and some encoders add a checksum.
const UUENCODE_SLACK: usize = 3;

/// What yEnc adds to every byte, and what it adds again to one that it escapes with `=`.
const YENC_SHIFT: u8 = 42;
const YENC_ESCAPE_SHIFT: u8 = 64;

/// A text and the files that were taken out of it.
pub struct Extracted {
    pub text: Vec<u8>,
    pub files: Vec<Attachment>,
}

/// Takes the files out of a text. `None` if it holds none.
pub fn extract(body: &[u8]) -> Option<Extracted> {
    let mut text = Vec::new();
    let mut files = Vec::new();
    let mut copied_to = 0;
    for at in BEGIN.find_iter(body) {
        let is_yenc = body[..at].ends_with(b"=y");
        let start = if is_yenc { at - "=y".len() } else { at };
        let starts_line = start == 0 || body[start - 1] == b'\n';
        if start < copied_to || !starts_line {
            continue;
        }
        let decoded = if is_yenc { yenc(&body[start..]) } else { uuencoded(&body[start..]) };
        if let Some((file, rest)) = decoded {
            text.extend_from_slice(&body[copied_to..start]);
            copied_to = body.len() - rest.len();
            files.push(file);
        }
    }
    if files.is_empty() {
        return None;
    }
    text.extend_from_slice(&body[copied_to..]);
    Some(Extracted { text, files })
}

fn file_name(bytes: &[u8]) -> Option<String> {
    one_line(&charset::decode(bytes, None))
}

/// The file that starts here with `begin MODE NAME`, and what follows it.
fn uuencoded(block: &[u8]) -> Option<(Attachment, &[u8])> {
    let (first_line, mut rest) = split_line(block);
    let mut words = first_line.splitn(3, |&byte| byte == b' ').skip(1);
    let mode = words.next()?;
    if !(3..=4).contains(&mode.len()) || !mode.iter().all(u8::is_ascii_digit) {
        return None;
    }
    let name = file_name(words.next()?)?;
    let mut bytes = Vec::new();
    while !rest.is_empty() {
        let (line, after) = split_line(rest);
        if line == b"end" {
            rest = after;
            break;
        }
        // A file that was split over several messages has no last line in the first.
        if !uudecode_line(line, &mut bytes) {
            break;
        }
        rest = after;
    }
    if bytes.is_empty() { None } else { Some((Attachment { name, bytes }, rest)) }
}

/// Decodes a line: a digit for its length, then four digits for each three bytes. Returns false if
/// it is no such line.
fn uudecode_line(line: &[u8], bytes: &mut Vec<u8>) -> bool {
    let value = |digit: u8| u32::from(digit.wrapping_sub(b' ') & 0b11_1111);
    let Some((&length, digits)) = line.split_first() else { return true };
    let length = value(length) as usize;
    let groups = length.div_ceil(3);
    if digits.len().abs_diff(groups * 4) > UUENCODE_SLACK
        || !line.iter().all(|byte| (b' '..=b'`').contains(byte))
    {
        return false;
    }
    let end = bytes.len() + length;
    for group in 0..groups {
        let mut bits = 0;
        for at in 4 * group..4 * group + 4 {
            // A missing digit was a space, which is zero.
            bits = bits << 6 | digits.get(at).map_or(0, |&digit| value(digit));
        }
        bytes.extend_from_slice(&bits.to_be_bytes()[1..]);
    }
    bytes.truncate(end);
    true
}

/// The file that starts here with `=ybegin`, and what follows it.
fn yenc(block: &[u8]) -> Option<(Attachment, &[u8])> {
    const NAME_KEY: &[u8] = b" name=";
    let (first_line, mut rest) = split_line(block);
    memmem::find(first_line, b" size=")?;
    let name_start = memmem::find(first_line, NAME_KEY)? + NAME_KEY.len();
    let name = file_name(&first_line[name_start..])?;
    let mut bytes = Vec::new();
    while !rest.is_empty() {
        let (line, after) = split_line(rest);
        rest = after;
        if line.starts_with(b"=yend") {
            break;
        }
        if !line.starts_with(b"=ypart") {
            ydecode_line(line, &mut bytes);
        }
    }
    Some((Attachment { name, bytes }, rest))
}

fn ydecode_line(line: &[u8], bytes: &mut Vec<u8>) {
    let mut encoded = line.iter().copied();
    while let Some(mut byte) = encoded.next() {
        if byte == b'='
            && let Some(escaped) = encoded.next()
        {
            byte = escaped.wrapping_sub(YENC_ESCAPE_SHIFT);
        }
        bytes.push(byte.wrapping_sub(YENC_SHIFT));
    }
}

//! Files set into the text of a message, as was done before MIME: uuencode and yEnc.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::Attachment;
use crate::ingest::text::charset::{self, split_line};

static BEGIN: LazyLock<Finder> = LazyLock::new(|| Finder::new("begin "));

/// The text without its files, and the files; `None` if it holds none.
pub fn extract(body: &[u8]) -> Option<(Vec<u8>, Vec<Attachment>)> {
    let (mut text, mut files, mut copied) = (Vec::new(), Vec::new(), 0);
    for at in BEGIN.find_iter(body) {
        let start = if body[..at].ends_with(b"=y") { at - 2 } else { at };
        if start < copied || start > 0 && body[start - 1] != b'\n' {
            continue;
        }
        if let Some((file, rest)) =
            if start < at { yenc(&body[start..]) } else { uuencoded(&body[start..]) }
        {
            text.extend_from_slice(&body[copied..start]);
            copied = body.len() - rest.len();
            files.push(file);
        }
    }
    (!files.is_empty()).then(|| ([&text, &body[copied..]].concat(), files))
}

fn name(bytes: &[u8]) -> Option<String> {
    charset::one_line(&charset::decode(bytes, None))
}

/// The file that starts here, and what follows it.
fn uuencoded(block: &[u8]) -> Option<(Attachment, &[u8])> {
    let (first, mut rest) = split_line(block);
    let mut words = first.splitn(3, |&byte| byte == b' ').skip(1);
    words
        .next()
        .filter(|mode| (3..=4).contains(&mode.len()) && mode.iter().all(u8::is_ascii_digit))?;
    let mut file = Attachment { name: name(words.next()?)?, bytes: Vec::new() };
    let value = |byte: u8| u32::from(byte.wrapping_sub(b' ') & 63);
    while !rest.is_empty() {
        let (line, after) = split_line(rest);
        let (length, digits) = line
            .split_first()
            .map_or((0, line), |(&length, digits)| (value(length) as usize, digits));
        let is_data = line.iter().all(|byte| (b' '..=b'`').contains(byte))
            && digits.len().abs_diff(length.div_ceil(3) * 4) <= 3;
        if line == b"end" {
            rest = after;
            break;
        } else if !is_data {
            break;
        }
        // Spaces at the end of a line are zeros, which may have been trimmed off.
        let digit = |at: usize| digits.get(at).map_or(0, |&byte| value(byte));
        let group = |at: usize| (0..4).fold(0, |bits, next| bits << 6 | digit(4 * at + next));
        file.bytes.extend((0..length).map(|at| group(at / 3).to_be_bytes()[1 + at % 3]));
        rest = after;
    }
    (!file.bytes.is_empty()).then_some((file, rest))
}

fn yenc(block: &[u8]) -> Option<(Attachment, &[u8])> {
    let (first, mut rest) = split_line(block);
    memchr::memmem::find(first, b" size=")?;
    let name = name(&first[memchr::memmem::find(first, b" name=")? + 6..])?;
    let mut bytes = Vec::new();
    while !rest.is_empty() {
        let line;
        (line, rest) = split_line(rest);
        if line.starts_with(b"=yend") {
            break;
        }
        let mut encoded = line.iter().filter(|_| !line.starts_with(b"=ypart"));
        while let Some(&byte) = encoded.next() {
            let byte = if byte == b'=' {
                encoded.next().map_or(byte, |escaped| escaped.wrapping_sub(64))
            } else {
                byte
            };
            bytes.push(byte.wrapping_sub(42));
        }
    }
    Some((Attachment { name, bytes }, rest))
}

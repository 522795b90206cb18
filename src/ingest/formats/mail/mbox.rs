//! Where one message of an mbox ends and the next begins, in every dialect.
//!
//! Many programs leave `From ` unescaped in bodies, so such a line starts a message only if it
//! looks like an envelope and headers follow it.

use std::borrow::Cow;
use std::sync::LazyLock;

use anyhow::Result;
use memchr::memmem::Finder;

use super::headers::{self, Headers};
use crate::ingest::Parsed;
use crate::ingest::fault::Fault;
use crate::ingest::reader::{Cut, Splitter};
use crate::ingest::text::charset::{split_line, without_line_end};
use crate::ingest::text::date;

static FROM_LINE: LazyLock<Finder> = LazyLock::new(|| Finder::new("\nFrom "));
static ESCAPED: LazyLock<Finder> = LazyLock::new(|| Finder::new(">From "));

/// How far past an envelope line to look for headers.
const LOOK_AHEAD: usize = 4096;

/// A longer `Content-Length` is more likely wrong than worth buffering for.
const LONGEST_DECLARED: usize = 32 << 20;

/// The date that `git format-patch` puts on every envelope line.
const PATCH_DATE: &[u8] = b" Mon Sep 17 00:00:00 2001";

pub struct Mbox {
    /// In other mailboxes, a patch's envelope line is part of the message it was pasted into.
    holds_patches: bool,
}

impl Mbox {
    pub fn recognise(head: &[u8]) -> Option<Self> {
        let (line, rest) = split_line(head);
        let mbox = Self { holds_patches: line.ends_with(PATCH_DATE) };
        (mbox.starts_message(head) || line.starts_with(b"From ") && headers::evidence(rest) >= 2)
            .then_some(mbox)
    }

    fn starts_message(&self, bytes: &[u8]) -> bool {
        let (line, rest) = split_line(&bytes[..bytes.len().min(LOOK_AHEAD)]);
        is_envelope(line)
            && (self.holds_patches || !line.ends_with(PATCH_DATE))
            && match headers::evidence(rest) {
                0 => has_time(line) && Headers::split(rest).0.0.len() >= 2,
                1 | 2 => has_time(line),
                _ => true,
            }
    }

    fn next_start(&self, bytes: &[u8]) -> Option<usize> {
        FROM_LINE.find_iter(bytes).map(|at| at + 1).find(|&at| self.starts_message(&bytes[at..]))
    }
}

fn has_time(line: &[u8]) -> bool {
    line.windows(4).any(|four| matches!(four, [b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9']))
}

/// `From `, then a sender and a time, or at most one word.
fn is_envelope(line: &[u8]) -> bool {
    line.strip_prefix(b"From ")
        .is_some_and(|rest| has_time(rest) || !rest.trim_ascii().contains(&b' '))
}

/// Where the message ends according to its `Content-Length` header.
fn declared_end(message: &[u8]) -> Option<usize> {
    let (headers, body) = Headers::split(split_line(message).1);
    let length: usize = str::from_utf8(headers.get("content-length")?).ok()?.parse().ok()?;
    (length <= LONGEST_DECLARED).then(|| message.len() - body.len() + length)
}

impl Splitter for Mbox {
    fn cut(&self, bytes: &[u8], last: bool) -> Option<Cut> {
        let is_known = |at: usize| last || at + LOOK_AHEAD <= bytes.len();
        let mut next = self.next_start(bytes).unwrap_or(bytes.len());
        if let Some(end) = declared_end(&bytes[..next]).filter(|&end| end > next) {
            if !is_known(end + 4) {
                return None;
            }
            // The length is believed only if it leads to the next message or the end of the file.
            if let Some(after) = bytes.get(end..) {
                let gap = after.iter().take(4).take_while(|byte| b"\r\n".contains(byte)).count();
                if gap == after.len() || self.starts_message(&after[gap..]) {
                    next = end + gap;
                }
            }
        }
        // The blank line between messages belongs to neither.
        let trimmed = without_line_end(&bytes[..next]);
        let end = if trimmed.ends_with(b"\n") { trimmed.len() } else { next };
        is_known(next).then_some(Cut { piece: 0..end, next })
    }

    fn parse(&self, piece: &[u8]) -> Result<Option<Parsed>, Fault> {
        Ok(Some(super::parse(piece)?))
    }

    fn find_start(&self, bytes: &[u8]) -> Option<usize> {
        self.next_start(bytes)
    }

    fn settled_after(&self) -> Option<u64> {
        Some(0)
    }
}

/// The message after an envelope line, with one `>` taken off each escaped `From ` line.
pub fn unwrapped(bytes: &[u8]) -> Option<Cow<'_, [u8]>> {
    Mbox::recognise(bytes)?;
    let message = split_line(bytes).1;
    let (mut plain, mut copied) = (Vec::new(), 0);
    for at in ESCAPED.find_iter(message) {
        if message[..at].iter().rfind(|&&byte| byte != b'>') == Some(&b'\n') {
            plain.extend_from_slice(&message[copied..at]);
            copied = at + 1;
        }
    }
    if copied == 0 {
        return Some(Cow::Borrowed(message));
    }
    plain.extend_from_slice(&message[copied..]);
    Some(Cow::Owned(plain))
}

/// The date on the envelope line, unless it is one of the stand-ins that programs write.
pub fn envelope_date(bytes: &[u8]) -> Option<i64> {
    const DAYS: [&str; 7] = [" Mon", " Tue", " Wed", " Thu", " Fri", " Sat", " Sun"];
    let line = split_line(bytes)
        .0
        .strip_prefix(b"From")
        .filter(|line| line.starts_with(b" ") && !line.ends_with(PATCH_DATE))?;
    let line = String::from_utf8_lossy(line);
    let start = DAYS.iter().filter_map(|day| line.rfind(day)).max()?;
    date::parse(&line[start..], None).filter(|&date| date > 86_400)
}

//! The `From ` line that starts each message of an mbox.
//!
//! Many programs leave `From ` unescaped in bodies, so such a line starts a message only if it
//! looks like an envelope and headers follow it.

use super::dates;
use super::headers::{self, CONVINCING, Entity};
use crate::ingest::text::lines::split_line;

/// How far past the start of an envelope line to look for headers. A few of them are enough.
pub const LOOK_AHEAD: usize = 4096;

/// A line that opens a file cannot be part of a body, so less is asked of the headers after it.
const EVIDENCE_AT_START: usize = 2;

/// The date that `git format-patch` puts on every envelope line.
const PATCH_DATE: &[u8] = b" Mon Sep 17 00:00:00 2001";

const DAY_NAMES: [&str; 7] = [" Mon", " Tue", " Wed", " Thu", " Fri", " Sat", " Sun"];

/// Tells the envelope lines of one mbox from lines of text.
pub struct EnvelopeRule {
    /// In other mailboxes, a patch's envelope line is part of the message it was pasted into.
    holds_patches: bool,
}

impl EnvelopeRule {
    /// The rule for the mbox that starts with these bytes, if they start one.
    pub fn of_mailbox(head: &[u8]) -> Option<Self> {
        let (line, rest) = split_envelope(head);
        if !line.starts_with(b"From ") {
            return None;
        }
        let rule = Self { holds_patches: line.ends_with(PATCH_DATE) };
        if rule.starts_message(head) || headers::evidence(rest) >= EVIDENCE_AT_START {
            return Some(rule);
        }
        None
    }

    pub fn starts_message(&self, bytes: &[u8]) -> bool {
        let (line, rest) = split_envelope(&bytes[..bytes.len().min(LOOK_AHEAD)]);
        let is_pasted_patch = !self.holds_patches && line.ends_with(PATCH_DATE);
        if is_pasted_patch || !looks_like_envelope(line) {
            return false;
        }
        match headers::evidence(rest) {
            CONVINCING.. => true,
            // Headers that we do not know count only if there are several.
            0 => has_time(line) && Entity::parse(rest).headers.len() >= 2,
            _ => has_time(line),
        }
    }
}

/// The envelope line that the bytes start with, and the message after it.
pub fn split_envelope(bytes: &[u8]) -> (&[u8], &[u8]) {
    let (line, rest) = split_line(bytes);
    (line, without_earlier_envelopes(rest))
}

/// A program that delivers a message again escapes the envelope line that it had, and leaves that
/// above its headers.
pub fn without_earlier_envelopes(mut bytes: &[u8]) -> &[u8] {
    loop {
        let marks = bytes.iter().take_while(|&&byte| byte == b'>').count();
        let unquoted = &bytes[marks..];
        if marks == 0 || !unquoted.starts_with(b"From ") {
            return bytes;
        }
        bytes = split_line(unquoted).1;
    }
}

/// `From `, then a sender and a time, or at most one word.
fn looks_like_envelope(line: &[u8]) -> bool {
    let Some(rest) = line.strip_prefix(b"From ") else { return false };
    has_time(rest) || !rest.trim_ascii().contains(&b' ')
}

fn has_time(line: &[u8]) -> bool {
    line.windows(4).any(|four| matches!(four, [b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9']))
}

/// The date on the envelope line that a message starts with, if it has a real one.
pub fn date(message: &[u8]) -> Option<i64> {
    let line = split_line(message).0;
    if !line.starts_with(b"From ") || line.ends_with(PATCH_DATE) {
        return None;
    }
    let line = String::from_utf8_lossy(line);
    let start = DAY_NAMES.iter().filter_map(|day| line.rfind(day)).max()?;
    dates::plausible(line[start..].as_bytes())
}

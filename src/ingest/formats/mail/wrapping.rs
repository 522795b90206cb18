//! What mbox and Apple Mail put around a message.

use std::borrow::Cow;
use std::sync::LazyLock;

use memchr::memmem::{self, Finder};

use super::envelope::EnvelopeRule;
use super::headers;
use crate::ingest::text::lines::split_line;

static ESCAPED_FROM: LazyLock<Finder> = LazyLock::new(|| Finder::new(">From "));

/// The message inside mbox or emlx wrapping, if that is what the bytes are.
pub fn unwrapped(bytes: &[u8]) -> Option<Cow<'_, [u8]>> {
    if EnvelopeRule::of_mailbox(bytes).is_some() {
        let after_envelope = split_line(bytes).1;
        return Some(unescaped(after_envelope));
    }
    emlx_message(bytes).map(Cow::Borrowed)
}

/// The message that the bytes hold, whether or not it is wrapped.
pub fn bare_message(bytes: &[u8]) -> Cow<'_, [u8]> {
    unwrapped(bytes).unwrap_or(Cow::Borrowed(bytes))
}

/// Takes one `>` off each escaped `From ` line.
fn unescaped(message: &[u8]) -> Cow<'_, [u8]> {
    let mut plain = Vec::new();
    let mut copied_to = 0;
    for at in ESCAPED_FROM.find_iter(message) {
        let before_quotes = message[..at].iter().rfind(|&&byte| byte != b'>');
        if before_quotes == Some(&b'\n') {
            plain.extend_from_slice(&message[copied_to..at]);
            copied_to = at + 1;
        }
    }
    if copied_to == 0 {
        return Cow::Borrowed(message);
    }
    plain.extend_from_slice(&message[copied_to..]);
    Cow::Owned(plain)
}

/// Apple Mail writes a line with the message's length, the message, and then a property list.
pub fn emlx_message(bytes: &[u8]) -> Option<&[u8]> {
    let (line, rest) = split_line(bytes);
    let length: usize = str::from_utf8(line).ok()?.trim_end().parse().ok()?;
    if headers::evidence(rest) == 0 {
        return None;
    }
    if rest.get(length..).is_some_and(|after| after.starts_with(b"<?xml")) {
        return Some(&rest[..length]);
    }
    // The length is wrong once a tool has changed the line endings.
    let end = property_list_start(rest).unwrap_or(rest.len());
    Some(&rest[..end])
}

fn property_list_start(bytes: &[u8]) -> Option<usize> {
    let doctype = memmem::rfind(bytes, b"<!DOCTYPE plist")?;
    memmem::rfind(&bytes[..doctype], b"<?xml")
}

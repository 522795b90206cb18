//! Mail and news: the files that hold messages, and the messages themselves.

mod address;
mod encodings;
mod headers;
mod mbox;
mod message;
mod mime;

use std::borrow::Cow;

use anyhow::Result;

use super::format::{Format, Many, Single};
use super::{Parsed, batches, charset};

pub use mime::{Attachment, attachments};

/// Recognises mail by the `head` of a file, which begins at offset `start` and may be all of it.
pub fn recognise(head: &[u8], start: usize, is_whole: bool, extension: &str) -> Option<Format> {
    if let Some(mbox) = mbox::Mbox::recognise(head) {
        // Mail programs that keep a message a file often leave the envelope line on it.
        let is_alone = is_whole && batches::pieces(&mbox, head, true).0.len() == 1;
        let is_collection = !is_alone || matches!(extension, "mbox" | "mbx");
        return Some(Format::Many(Many { is_collection, ..Many::new(mbox, start) }));
    }
    let needed = if matches!(extension, "eml" | "emlx") { 1 } else { 3 };
    (headers::evidence(emlx_message(head).unwrap_or(head)) >= needed)
        .then_some(Format::One(Single::Message))
}

/// Reads one message, with or without its mbox or emlx wrapping.
pub fn parse(bytes: &[u8]) -> Result<Parsed> {
    let bytes = bytes.trim_ascii_start();
    let mut parsed = message::parse(&unwrapped(bytes).unwrap_or(Cow::Borrowed(bytes)))?;
    parsed.document.date = parsed.document.date.or_else(|| mbox::envelope_date(bytes));
    Ok(parsed)
}

/// The message inside mbox or emlx wrapping, if that is what the bytes are.
pub fn unwrapped(bytes: &[u8]) -> Option<Cow<'_, [u8]>> {
    mbox::unwrapped(bytes).or_else(|| emlx_message(bytes).map(Cow::Borrowed))
}

/// Apple Mail writes a line with the message's length, the message, and then a property list.
fn emlx_message(bytes: &[u8]) -> Option<&[u8]> {
    let (line, rest) = charset::split_line(bytes);
    let length: usize = str::from_utf8(line).ok()?.trim_end().parse().ok()?;
    if headers::evidence(rest) == 0 {
        return None;
    }
    // The length is wrong once a tool has changed the line endings.
    let is_exact = rest.get(length..).is_some_and(|after| after.starts_with(b"<?xml"));
    let plist = || {
        memchr::memmem::rfind(rest, b"<!DOCTYPE plist")
            .and_then(|at| memchr::memmem::rfind(&rest[..at], b"<?xml"))
    };
    Some(&rest[..if is_exact { length } else { plist().unwrap_or(rest.len()) }])
}

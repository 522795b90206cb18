//! Mail and news: the files that hold messages, and the messages themselves.

mod address;
mod batch;
mod encodings;
mod headers;
mod inline;
mod mbox;
mod message;
mod mime;
pub mod public_inbox;

use std::borrow::Cow;

use anyhow::Result;

use crate::ingest::batches::Splitter;
use crate::ingest::format::{Format, Many, Single, Source};
use crate::ingest::stream::{GLANCE, Stream};
use crate::ingest::text::charset;
use crate::ingest::{Parsed, names};

pub use mime::{Attachment, attachments};

/// Recognises mail and news in a file whose content begins at `start`.
pub fn recognise(stream: &mut Stream, start: usize, name: &str) -> Option<Format> {
    let (head, extension) = (&stream.peek(GLANCE)[start..], names::split(name).1);
    if let Some(marked) = batch::Marked::recognise(head) {
        return Some(Format::Many(Many::new(marked, start)));
    } else if let Some(mbox) = mbox::Mbox::recognise(head) {
        // Programs that keep a message a file, under a number, often leave the envelope line on it.
        let is_numbered = name.contains(|c: char| c.is_ascii_digit())
            && !matches!(extension.as_str(), "mbox" | "mbx");
        let is_alone = (is_numbered || extension == "eml")
            && [GLANCE, 32 * GLANCE]
                .iter()
                .all(|&size| mbox.find_start(&stream.peek(size)[start..]).is_none());
        let source = if is_alone { Source::Folder } else { Source::File };
        return Some(Format::Many(Many { source, ..Many::new(mbox, start) }));
    }
    let needed = if matches!(extension.as_str(), "eml" | "emlx") { 1 } else { 3 };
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

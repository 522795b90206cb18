//! Mail and news: the files that hold messages, and the messages themselves.

mod address;
mod batch;
mod encodings;
mod headers;
mod inline;
mod mbox;
mod message;
mod mime;

use std::borrow::Cow;

use anyhow::Result;

use crate::ingest::fault::Fault;
use crate::ingest::reader::{Item, Output, Parsed, Reader, Recognition, SourceName, Splitter};
use crate::ingest::stream::GLANCE;
use crate::ingest::text::charset;

pub use mime::{Attachment, attachments};

pub struct MarkedMailbox(batch::Marked);

impl Reader for MarkedMailbox {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        Ok(batch::Marked::recognise(item.content()).map(Self).into())
    }

    fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault> {
        let start = item.content_start();
        output.split(item, &self.0, start, &SourceName::File)
    }
}

pub struct Mbox(mbox::Mbox, SourceName);

impl Reader for Mbox {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        let Some(mbox) = mbox::Mbox::recognise(item.content()) else { return Ok(Recognition::No) };
        let start = item.content_start();
        // Programs that keep a message a file, under a number, often leave the envelope line on it.
        let is_numbered = item.name.contains(|c: char| c.is_ascii_digit())
            && !matches!(item.extension.as_str(), "mbox" | "mbx");
        let is_alone = (is_numbered || item.extension == "eml")
            && [GLANCE, 32 * GLANCE]
                .iter()
                .all(|&size| mbox.find_start(&item.stream.peek(size)[start..]).is_none());
        let source = if is_alone { SourceName::Folder } else { SourceName::File };
        Ok(Recognition::Yes(Self(mbox, source)))
    }

    fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault> {
        let start = item.content_start();
        output.split(item, &self.0, start, &self.1)
    }
}

pub struct MessageFile;

impl Reader for MessageFile {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        let needed = if matches!(item.extension.as_str(), "eml" | "emlx") { 1 } else { 3 };
        let head = item.content();
        Ok(Recognition::when(headers::evidence(emlx_message(head).unwrap_or(head)) >= needed, Self))
    }

    fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault> {
        output.whole(item, &|bytes| Ok(parse(bytes)?))
    }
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

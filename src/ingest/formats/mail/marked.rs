//! The mailboxes that mark their messages unmistakably: MMDF and rnews batches.

use memchr::memmem;

use super::headers;
use super::message::{self, MAX_STATED_LENGTH};
use crate::ingest::fault::Fault;
use crate::ingest::reader::{Cut, Item, Output, Parsed, Reader, Recognition, SourceName, Splitter};
use crate::ingest::text::lines::split_line;

// Each marker is written with the line ending before it, which is how it is searched for.
const MMDF: &[u8] = b"\n\x01\x01\x01\x01";
const RNEWS: &[u8] = b"\n#! rnews ";

/// Messages with a marker line before each.
pub struct MarkedMailbox {
    marker: &'static [u8],
}

impl Reader for MarkedMailbox {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        let marker = [MMDF, RNEWS].into_iter().find(|marker| is_marked(item.content(), marker));
        Ok(marker.map(|marker| Self { marker }).into())
    }

    fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault> {
        let start = item.content_start();
        output.split(item, self, start, &SourceName::File)
    }
}

impl Splitter for MarkedMailbox {
    fn cut(&self, bytes: &[u8], is_last: bool) -> Option<Cut> {
        let (marker_line, rest) = split_line(bytes);
        let start = bytes.len() - rest.len();
        // An article may quote a batch, so its stated length comes first. That is believed only if
        // it leads to a marker, since it is wrong once a tool has changed the line endings.
        let mut next = None;
        if let Some(end) = stated_end(marker_line, start) {
            let marker_end = end + self.marker.len() - 1;
            if !is_last && marker_end > bytes.len() {
                return None;
            }
            if let Some(after) = bytes.get(end..)
                && (after.is_empty() || is_marked(after, self.marker))
            {
                next = Some(end);
            }
        }
        let next = match next.or_else(|| self.find_start(bytes)) {
            Some(next) => next,
            None if is_last => bytes.len(),
            None => return None,
        };
        // MMDF closes each message with a marker too, and nothing lies between that and the next.
        if bytes[start..next].trim_ascii().is_empty() {
            return Some(Cut::filler(next));
        }
        Some(Cut { piece: start..next, next })
    }

    fn parse(&self, piece: &[u8]) -> Result<Option<Parsed>, Fault> {
        if !piece.starts_with(b"From ") && headers::evidence(piece.trim_ascii_start()) == 0 {
            return Err(Fault::damaged("not a message: it has no headers"));
        }
        message::parse(piece).map(Some)
    }

    fn find_start(&self, bytes: &[u8]) -> Option<usize> {
        memmem::find(bytes, self.marker).map(|line_end| line_end + 1)
    }
}

fn is_marked(bytes: &[u8], marker: &[u8]) -> bool {
    bytes.starts_with(&marker[1..])
}

/// Where the article that begins at `start` ends, according to the rnews line before it.
fn stated_end(marker_line: &[u8], start: usize) -> Option<usize> {
    let words = str::from_utf8(marker_line.strip_prefix(&RNEWS[1..])?).ok()?;
    let length: u32 = words.split(' ').next()?.parse().ok()?;
    let end = start + length as usize;
    if end < MAX_STATED_LENGTH { Some(end) } else { None }
}

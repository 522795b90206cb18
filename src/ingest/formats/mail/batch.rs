//! The mailboxes that mark their messages unmistakably: MMDF and rnews batches.

use anyhow::Result;
use memchr::memmem;

use super::headers;
use crate::ingest::Parsed;
use crate::ingest::fault::Fault;
use crate::ingest::reader::{Cut, Splitter};
use crate::ingest::text::charset::split_line;

/// Messages with a marker line before each.
pub struct Marked(&'static [u8]);

const MMDF: &[u8] = b"\n\x01\x01\x01\x01";
const RNEWS: &[u8] = b"\n#! rnews ";

impl Marked {
    pub fn recognise(head: &[u8]) -> Option<Self> {
        [MMDF, RNEWS].into_iter().find(|marker| head.starts_with(&marker[1..])).map(Self)
    }
}

impl Splitter for Marked {
    fn cut(&self, bytes: &[u8], last: bool) -> Option<Cut> {
        let (line, rest) = split_line(bytes);
        let (start, marker) = (bytes.len() - rest.len(), &self.0[1..]);
        // An article may quote a batch, so its stated length comes first; but that is wrong once a
        // tool has changed the line endings.
        let stated = || {
            str::from_utf8(line.strip_prefix(&RNEWS[1..])?)
                .ok()?
                .split(' ')
                .next()?
                .parse::<u32>()
                .ok()
        };
        let stated = stated().map(|length| start + length as usize).filter(|&end| end < 32 << 20);
        if !last && stated.is_some_and(|end| end + marker.len() > bytes.len()) {
            return None;
        }
        let stated = stated.filter(|&end| {
            bytes.get(end..).is_some_and(|after| after.is_empty() || after.starts_with(marker))
        });
        let next = stated.or_else(|| self.find_start(bytes)).or(last.then_some(bytes.len()))?;
        Some(if bytes[start..next].trim_ascii().is_empty() {
            Cut::filler(next)
        } else {
            Cut { piece: start..next, next }
        })
    }

    fn parse(&self, piece: &[u8]) -> Result<Option<Parsed>, Fault> {
        if !piece.starts_with(b"From ") && headers::evidence(piece.trim_ascii_start()) == 0 {
            return Err(Fault::damaged("not a message: it has no headers"));
        }
        Ok(Some(super::parse(piece)?))
    }

    fn find_start(&self, bytes: &[u8]) -> Option<usize> {
        memmem::find(bytes, self.0).map(|at| at + 1)
    }
}

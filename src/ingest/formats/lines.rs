//! A document a line.

use anyhow::Result;
use encoding_rs::Encoding;

use crate::document::Document;
use crate::ingest::Parsed;
use crate::ingest::batches::{Cut, Splitter};
use crate::ingest::text::charset;

pub struct Lines(pub &'static Encoding);

/// The first line, without the white space around it.
pub fn cut(bytes: &[u8], last: bool) -> Option<Cut> {
    let end = memchr::memchr2(b'\n', b'\r', bytes).or(last.then_some(bytes.len()))?;
    let line = charset::without_bom(&bytes[..end]).trim_ascii_start();
    let start = end - line.len();
    Some(Cut {
        piece: start..start + line.trim_ascii_end().len(),
        next: (end + 1).min(bytes.len()),
    })
}

/// Where the second line starts.
pub fn next(bytes: &[u8]) -> Option<usize> {
    memchr::memchr(b'\n', bytes).map(|at| at + 1)
}

impl Splitter for Lines {
    fn cut(&self, bytes: &[u8], last: bool) -> Option<Cut> {
        cut(bytes, last)
    }

    fn parse(&self, piece: &[u8]) -> Result<Option<Parsed>> {
        let text = charset::decode(piece, Some(self.0)).into_owned();
        Ok(Some(Document { text, ..Document::default() }.into()))
    }

    fn find_start(&self, bytes: &[u8]) -> Option<usize> {
        next(bytes)
    }
}

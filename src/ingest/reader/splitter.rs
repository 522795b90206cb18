//! Cutting a file of many documents into pieces, each of which is one message or record.

use std::ops::Range;

use super::parsed::Parsed;
use crate::ingest::fault::Fault;

/// Finds and parses the pieces of one file.
pub trait Splitter: Sync {
    /// Finds the first piece in `bytes`, which are not empty and start where the last cut ended.
    /// `None` asks for more bytes. If the file ends with these, it means that no piece is left.
    fn cut(&self, bytes: &[u8], is_last: bool) -> Option<Cut>;

    /// Reads a piece. `None` is a piece that rightly holds no document, such as an empty row.
    fn parse(&self, piece: &[u8]) -> Result<Option<Parsed>, Fault>;

    /// Whether a piece is no document, but says something about those that follow it, as the name
    /// of a chat does. A format that has such pieces cannot be read from the middle.
    fn is_heading(&self, _piece: &[u8]) -> bool {
        false
    }

    /// Reads a piece that follows a heading. The heading is empty if there has been none.
    fn parse_under(&self, _heading: &[u8], piece: &[u8]) -> Result<Option<Parsed>, Fault> {
        self.parse(piece)
    }

    /// Finds the start of a piece in bytes from the middle of the file, if the format allows that.
    /// A sample can then span the file, and reading can go on after a piece that is too large.
    fn find_start(&self, _bytes: &[u8]) -> Option<usize> {
        None
    }

    /// For a file that grows at its end: once a piece starts at or after this offset, nothing that
    /// is added can change how the earlier pieces are read, so an update need not read them again.
    fn settled_after(&self) -> Option<u64> {
        None
    }
}

/// The next piece in some bytes.
#[derive(Debug, PartialEq, Eq)]
pub struct Cut {
    /// Its bytes; empty if only filler was passed over.
    pub piece: Range<usize>,
    /// Where to look for the one after it.
    pub next: usize,
}

impl Cut {
    /// Passes over bytes that belong to no piece.
    pub fn filler(next: usize) -> Self {
        Self { piece: next..next, next }
    }
}

/// The whole pieces in `bytes`, and how many of the bytes they account for.
pub fn pieces(splitter: &dyn Splitter, bytes: &[u8], is_last: bool) -> (Vec<Range<usize>>, usize) {
    let mut pieces = Vec::new();
    let mut at = 0;
    while at < bytes.len() {
        let Some(Cut { piece, next }) = splitter.cut(&bytes[at..], is_last) else { break };
        if !piece.is_empty() {
            pieces.push(at + piece.start..at + piece.end);
        }
        at += next.max(1);
    }
    (pieces, if is_last { bytes.len() } else { at })
}

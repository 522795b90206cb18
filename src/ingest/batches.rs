//! Cutting a file of many documents into batches, which any thread can parse.

use std::ops::Range;

use anyhow::Result;
use xxhash_rust::xxh3::Xxh3;

use super::reading::Item;
use super::stream::Stream;
use super::{Checkpoint, Parsed, limits, parallel};

/// Large enough to hide the cost of handing it over, small enough to stay in a core's cache.
const BATCH_BYTES: usize = 256 << 10;

/// The next message or record in some bytes.
#[derive(Debug, PartialEq, Eq)]
pub struct Cut {
    /// Its bytes; empty if only filler was passed over.
    pub piece: Range<usize>,
    /// Where to look for the one after it.
    pub next: usize,
}

impl Cut {
    pub fn filler(next: usize) -> Self {
        Self { piece: next..next, next }
    }
}

/// A format that holds many documents, set up for one file.
pub trait Splitter: Sync {
    /// Finds the first piece in `bytes`, which are not empty and start where the last cut ended.
    /// `None` asks for more bytes; when they are the `last`, it means that no piece is left.
    fn cut(&self, bytes: &[u8], last: bool) -> Option<Cut>;

    /// Reads a piece. `None` is a piece that rightly holds no document, such as an empty row.
    fn parse(&self, piece: &[u8]) -> Result<Option<Parsed>>;

    /// Finds the start of a piece in bytes from the middle of the file, if the format allows that.
    fn find_start(&self, _bytes: &[u8]) -> Option<usize> {
        None
    }

    /// If what is added to the file cannot change how its earlier pieces are read: from what
    /// offset on that holds.
    fn settled_after(&self) -> Option<u64> {
        None
    }
}

/// The whole pieces in `bytes`, and how many bytes they account for.
pub fn pieces(splitter: &dyn Splitter, bytes: &[u8], last: bool) -> (Vec<Range<usize>>, usize) {
    let (mut pieces, mut at) = (Vec::new(), 0);
    while at < bytes.len()
        && let Some(Cut { piece, next }) = splitter.cut(&bytes[at..], last)
    {
        if !piece.is_empty() {
            pieces.push(at + piece.start..at + piece.end);
        }
        at += next.max(1);
    }
    (pieces, if last { bytes.len() } else { at })
}

/// How far a stream has been read.
#[derive(Clone, Default)]
pub struct Position {
    pub offset: u64,
    lines: usize,
    hasher: Xxh3,
}

impl Position {
    /// A position whose line number and hash are unknown, and so must not be used.
    pub fn at(offset: u64) -> Self {
        Self { offset, ..Self::default() }
    }

    fn pass(&mut self, bytes: &[u8]) {
        self.offset += bytes.len() as u64;
        self.lines += count_lines(bytes);
        self.hasher.update(bytes);
    }

    /// Consumes up to `count` bytes of the stream.
    pub fn skip(&mut self, stream: &mut Stream, count: u64) {
        let end = self.offset + count;
        while self.offset < end {
            let size = stream.peek((end - self.offset).min(BATCH_BYTES as u64) as usize).len();
            if size == 0 {
                break;
            }
            self.pass(&stream.split_off(size));
        }
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { offset: self.offset, hash: self.hasher.digest() }
    }
}

fn count_lines(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', bytes).count()
}

struct Batch {
    bytes: Vec<u8>,
    pieces: Vec<Range<usize>>,
    offset: u64,
    lines: usize,
}

impl Batch {
    fn parse(self, item: &Item, splitter: &dyn Splitter) {
        let (mut line, mut counted) = (self.lines + 1, 0);
        for piece in self.pieces {
            let (bytes, start) = (&self.bytes[piece.clone()], self.offset + piece.start as u64);
            if let Err(error) = item.deliver(bytes, start, || splitter.parse(bytes)) {
                if item.file.check().is_err() {
                    return;
                }
                line += count_lines(&self.bytes[counted..piece.start]);
                counted = piece.start;
                item.skip(format!("line {line}: {error:#}"));
            }
        }
    }
}

/// Reads the pieces that start between `position` and `end`. Returns the start of the last one.
pub fn read(
    item: &Item,
    splitter: &dyn Splitter,
    stream: &mut Stream,
    mut position: Position,
    end: u64,
) -> Result<Option<Checkpoint>> {
    let work = |batch: Batch| batch.parse(item, splitter);
    parallel::share(work, |hand_over| {
        let (mut checkpoint, mut is_first) = (None, true);
        let usual =
            (end - position.offset).saturating_add(16 << 10).min(BATCH_BYTES as u64) as usize;
        let mut wanted = usual;
        while position.offset < end {
            item.file.check()?;
            let bytes = stream.peek(wanted);
            let last = bytes.len() < wanted;
            let (mut pieces, used) = pieces(splitter, bytes, last);
            if used == 0 && !last {
                if wanted < limits::DOCUMENT_BYTES {
                    wanted = (wanted * 2).min(limits::DOCUMENT_BYTES);
                } else {
                    item.skip(format!("line {}: {}", position.lines + 1, limits::too_large()));
                    pass_oversized(splitter, stream, &mut position);
                }
                continue;
            }
            pieces.retain(|piece| position.offset + (piece.start as u64) < end);
            let (bytes, offset, lines) = (stream.split_off(used), position.offset, position.lines);
            let final_start = pieces.last().map_or(0, |piece| piece.start);
            position.pass(&bytes[..final_start]);
            if !pieces.is_empty() {
                checkpoint = Some(position.checkpoint());
            }
            position.pass(&bytes[final_start..]);
            let batch = Batch { bytes, pieces, offset, lines };
            // A small file is not worth another thread's time.
            if last && is_first {
                work(batch)
            } else {
                hand_over(batch)
            }
            if last {
                break;
            }
            (wanted, is_first) = (usual, false);
        }
        stream.check()?;
        Ok(checkpoint)
    })
}

/// Moves on to the piece after one that is too large, or to the end if none can be found.
fn pass_oversized(splitter: &dyn Splitter, stream: &mut Stream, position: &mut Position) {
    position.pass(&stream.split_off(limits::DOCUMENT_BYTES - BATCH_BYTES));
    loop {
        let bytes = stream.peek(BATCH_BYTES);
        let (size, start) = (bytes.len(), splitter.find_start(bytes));
        let last = size < BATCH_BYTES;
        position.skip(stream, start.unwrap_or(if last { size } else { size / 2 }) as u64);
        if last || start.is_some() {
            return;
        }
    }
}

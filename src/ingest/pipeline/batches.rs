//! Cutting a stream of many documents into batches, which any thread can parse.

use std::ops::Range;

use xxhash_rust::xxh3::Xxh3;

use super::input_run::BadRecord;
use super::item_run::ItemRun;
use super::parallel;
use crate::ingest::fault::Fault;
use crate::ingest::input::Checkpoint;
use crate::ingest::limits;
use crate::ingest::reader::{Splitter, pieces};
use crate::ingest::stream::Stream;

/// Large enough to hide the cost of handing it over, small enough to stay in a core's cache.
pub const BATCH_BYTES: usize = 256 << 10;

/// How far past the end of a window to read at first, so that its last piece is usually whole.
const OVERRUN_BYTES: u64 = 16 << 10;

/// A stream, and how far it has been read.
pub struct StreamCursor<'a> {
    pub stream: Stream<'a>,
    offset: u64,
    lines: usize,
    hasher: Xxh3,
}

impl<'a> StreamCursor<'a> {
    /// A stream that starts at `offset` of its file. Unless that is 0, the line numbers and the
    /// checkpoints mean nothing.
    pub fn new(stream: Stream<'a>, offset: u64) -> Self {
        Self { stream, offset, lines: 0, hasher: Xxh3::new() }
    }

    pub fn offset(&self) -> u64 {
        self.offset
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { offset: self.offset, hash: self.hasher.digest() }
    }

    /// Consumes up to `count` bytes.
    pub fn skip(&mut self, count: u64) {
        let end = self.offset + count;
        while self.offset < end {
            let wanted = (end - self.offset).min(BATCH_BYTES as u64);
            let size = self.stream.peek(wanted as usize).len();
            if size == 0 {
                break;
            }
            self.skip_peeked(size);
        }
    }

    fn skip_peeked(&mut self, count: usize) {
        let bytes = self.stream.take_peeked(count);
        self.count(&bytes);
    }

    fn count(&mut self, bytes: &[u8]) {
        self.offset += bytes.len() as u64;
        self.lines += count_lines(bytes);
        self.hasher.update(bytes);
    }

    /// Consumes `size` peeked bytes, which hold these pieces.
    fn take_batch(&mut self, size: usize, pieces: Vec<Range<usize>>) -> Batch {
        let bytes = self.stream.take_peeked(size);
        let offset = self.offset;
        let lines_before = self.lines;
        let last_start = pieces.last().map_or(0, |piece| piece.start);
        self.count(&bytes[..last_start]);
        let last_piece = if pieces.is_empty() { None } else { Some(self.checkpoint()) };
        self.count(&bytes[last_start..]);
        Batch { bytes, pieces, offset, lines_before, last_piece, heading: Vec::new() }
    }

    /// Moves on to the piece after one that is too large, or to the end if none can be found.
    fn skip_oversized(&mut self, splitter: &dyn Splitter) {
        self.skip_peeked(limits::DOCUMENT_BYTES - BATCH_BYTES);
        loop {
            let bytes = self.stream.peek(BATCH_BYTES);
            let size = bytes.len();
            if let Some(start) = splitter.find_start(bytes) {
                self.skip_peeked(start);
                return;
            }
            if size < BATCH_BYTES {
                self.skip_peeked(size);
                return;
            }
            // The looks overlap, since a start may lie across the end of one.
            self.skip_peeked(size / 2);
        }
    }
}

fn count_lines(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', bytes).count()
}

/// Some whole pieces, and where they lie in their item.
struct Batch {
    bytes: Vec<u8>,
    pieces: Vec<Range<usize>>,
    offset: u64,
    lines_before: usize,
    last_piece: Option<Checkpoint>,
    /// The last heading before it.
    heading: Vec<u8>,
}

impl Batch {
    fn last_heading(&self, splitter: &dyn Splitter) -> &[u8] {
        let mut pieces = self.pieces.iter().map(|piece| &self.bytes[piece.clone()]);
        pieces.rfind(|piece| splitter.is_heading(piece)).unwrap_or(&self.heading)
    }

    fn parse(self, item_run: &ItemRun, splitter: &dyn Splitter) {
        // Lines are counted only as far as a fault needs them.
        let mut line = self.lines_before + 1;
        let mut counted_to = 0;
        let mut heading = self.heading.as_slice();
        for piece in self.pieces {
            let bytes = &self.bytes[piece.clone()];
            if splitter.is_heading(bytes) {
                heading = bytes;
                continue;
            }
            let start = self.offset + piece.start as u64;
            match item_run.deliver_bytes(bytes, start, || splitter.parse_under(heading, bytes)) {
                Ok(()) => {}
                Err(Fault::Stopped) => return,
                Err(fault) => {
                    line += count_lines(&self.bytes[counted_to..piece.start]);
                    counted_to = piece.start;
                    item_run.skip(Some(BadRecord::AtLine(line)), fault);
                }
            }
        }
    }
}

/// Reads the pieces that start between the cursor and `end`. Returns the start of the last one.
pub fn read(
    item_run: &ItemRun,
    splitter: &dyn Splitter,
    mut cursor: StreamCursor,
    end: u64,
) -> Result<Option<Checkpoint>, Fault> {
    let span = (end - cursor.offset).saturating_add(OVERRUN_BYTES);
    let usual_size = span.min(BATCH_BYTES as u64) as usize;
    let parse = |batch: Batch| batch.parse(item_run, splitter);
    parallel::share(parse, |hand_over| {
        let mut last_piece = None;
        let mut heading = Vec::new();
        let mut is_first = true;
        let mut size = usual_size;
        while cursor.offset < end {
            item_run.input_run.check()?;
            let bytes = cursor.stream.peek(size);
            let is_last = bytes.len() < size;
            let (mut pieces, used) = pieces(splitter, bytes, is_last);
            if used == 0 && !is_last {
                // The next piece is longer than what was looked at.
                if size < limits::DOCUMENT_BYTES {
                    size = (size * 2).min(limits::DOCUMENT_BYTES);
                } else {
                    item_run.skip(Some(BadRecord::AtLine(cursor.lines + 1)), Fault::TooLarge);
                    cursor.skip_oversized(splitter);
                }
                continue;
            }
            pieces.retain(|piece| cursor.offset + (piece.start as u64) < end);
            let batch = Batch { heading, ..cursor.take_batch(used, pieces) };
            heading = batch.last_heading(splitter).to_vec();
            last_piece = batch.last_piece.or(last_piece);
            // A file of one batch is not worth another thread's time.
            if is_first && is_last {
                parse(batch);
            } else {
                hand_over(batch);
            }
            if is_last {
                break;
            }
            size = usual_size;
            is_first = false;
        }
        cursor.stream.check()?;
        Ok(last_piece)
    })
}

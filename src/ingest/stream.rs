//! A reader with look-ahead.

use std::io::{self, Read};

use super::fault::Fault;
use super::limits;

/// How much of a file is looked at to recognise it. This holds the headers of nearly any message,
/// and all of most small files, which are then read in one call.
pub const GLANCE: usize = 32 << 10;

/// The most room that is reserved ahead of a read, since a caller may ask for far more than there is.
const MAX_RESERVE: usize = 16 * GLANCE;

/// A reader with look-ahead. What was read before an error is still given out, so a file that was
/// cut short loses only its end.
pub struct Stream<'a> {
    reader: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    /// How much of the buffer has been given out through `Read`.
    consumed: usize,
    size_hint: u64,
    has_ended: bool,
    error: Option<io::Error>,
}

impl<'a> Stream<'a> {
    /// `size_hint` saves reallocations. Give `u64::MAX` if the size is unknown.
    pub fn new(reader: impl Read + 'a, size_hint: u64) -> Self {
        // One byte more, for the read that finds the end.
        let capacity = size_hint.min(GLANCE as u64) as usize + 1;
        Self {
            reader: Box::new(reader),
            buffer: Vec::with_capacity(capacity),
            consumed: 0,
            size_hint,
            has_ended: false,
            error: None,
        }
    }

    /// The next `count` bytes, or all that are left, without consuming them.
    pub fn peek(&mut self, count: usize) -> &[u8] {
        self.buffer.drain(..self.consumed);
        self.consumed = 0;
        if !self.has_ended && self.buffer.len() < count {
            self.fill_to(count);
        }
        &self.buffer[..count.min(self.buffer.len())]
    }

    fn fill_to(&mut self, count: usize) {
        let missing = count - self.buffer.len();
        if count > GLANCE {
            self.buffer.reserve(missing.min(MAX_RESERVE));
        }
        match (&mut self.reader).take(missing as u64).read_to_end(&mut self.buffer) {
            Ok(added) => self.has_ended = added < missing,
            Err(error) => {
                self.has_ended = true;
                self.error = Some(error);
            }
        }
    }

    /// Up to `count` of the bytes that the last `peek` left in the buffer.
    pub fn peeked(&self, count: usize) -> &[u8] {
        let unread = &self.buffer[self.consumed..];
        &unread[..count.min(unread.len())]
    }

    /// Consumes `count` bytes that have just been peeked at, and returns them without a copy.
    pub fn take_peeked(&mut self, count: usize) -> Vec<u8> {
        let rest = self.buffer.split_off(count);
        std::mem::replace(&mut self.buffer, rest)
    }

    /// Fails if the stream ended in an error.
    pub fn check(&mut self) -> io::Result<()> {
        match self.error.take() {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }

    /// All the bytes, if they are few enough for one document.
    pub fn whole(&mut self) -> Result<Vec<u8>, Fault> {
        // Most files are small, and a glance finds their end without reserving more room.
        self.peek(GLANCE);
        if !self.has_ended && self.size_hint <= limits::DOCUMENT_BYTES as u64 {
            let room = self.size_hint as usize + 1;
            self.buffer.reserve_exact(room.saturating_sub(self.buffer.len()));
        }
        let size = self.peek(limits::DOCUMENT_BYTES + 1).len();
        self.check()?;
        if size > limits::DOCUMENT_BYTES {
            return Err(Fault::TooLarge);
        }
        Ok(self.take_peeked(size))
    }
}

impl Read for Stream<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.consumed < self.buffer.len() {
            let count = (&self.buffer[self.consumed..]).read(into)?;
            self.consumed += count;
            Ok(count)
        } else if self.has_ended {
            self.check()?;
            Ok(0)
        } else {
            self.reader.read(into)
        }
    }
}

/// A reader that tells a function how many bytes each read gave. The function may fail the read.
pub struct CountingReader<R, F> {
    pub reader: R,
    pub on_read: F,
}

impl<R: Read, F: FnMut(u64) -> io::Result<()>> Read for CountingReader<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        (self.on_read)(count as u64)?;
        Ok(count)
    }
}

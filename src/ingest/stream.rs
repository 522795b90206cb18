//! A file's bytes with the compression taken off, and a way to look ahead in them.

use std::io::{self, BufReader, Read};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::limits;

/// How much of a file is looked at to recognise it.
pub const GLANCE: usize = 32 << 10;

/// Counts the bytes of one file as they come off the disk and out of the decompressors.
#[derive(Default)]
pub struct Meter {
    pub packed: AtomicU64,
    unpacked: AtomicU64,
}

impl Meter {
    /// Wraps a decompressor, which fails once the file has grown past all reason.
    pub fn unpacking<'a>(&'a self, reader: impl Read + 'a) -> impl Read + 'a {
        Watched(reader, |bytes| {
            let allowed =
                limits::EXPANSION_ALLOWANCE + limits::EXPANSION_RATIO * self.packed.load(Relaxed);
            if self.unpacked.fetch_add(bytes, Relaxed) <= allowed {
                return Ok(());
            }
            let ratio = limits::EXPANSION_RATIO;
            Err(io::Error::other(format!(
                "unpacks to more than the limit of {ratio} times its size"
            )))
        })
    }
}

/// A reader that tells a function how many bytes each read gave.
pub struct Watched<R, F>(pub R, pub F);

impl<R: Read, F: FnMut(u64) -> io::Result<()>> Read for Watched<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        (self.1)(count as u64).map(|()| count)
    }
}

/// A reader with look-ahead. What was read before an error is still given out, so a file that was
/// cut short loses only its end.
pub struct Stream<'a> {
    reader: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    /// How much of the buffer has been given out through `Read`.
    used: usize,
    ended: bool,
    error: Option<io::Error>,
    /// Whether its offsets are those of the underlying file.
    pub is_plain: bool,
}

impl<'a> Stream<'a> {
    /// The bytes as they are. `size` is a hint that saves small files a reallocation.
    pub fn new(reader: impl Read + 'a, size: u64) -> Self {
        let buffer = Vec::with_capacity(size.min(GLANCE as u64) as usize + 1);
        Self {
            reader: Box::new(reader),
            buffer,
            used: 0,
            ended: false,
            error: None,
            is_plain: true,
        }
    }

    /// Takes off each layer of compression, and turns UTF-16 into UTF-8.
    pub fn unwrapped(mut self, meter: &'a Meter) -> io::Result<Self> {
        for _ in 0..=limits::WRAPPING_DEPTH {
            let reader: Box<dyn Read + 'a> = match self.peek(GLANCE) {
                [0x1F, 0x8B, 8, ..] => Box::new(flate2::read::MultiGzDecoder::new(self)),
                [b'B', b'Z', b'h', b'1'..=b'9', 0x31, 0x41, 0x59, ..] => {
                    Box::new(bzip2::read::MultiBzDecoder::new(self))
                }
                [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => Box::new(
                    lzma_rust2::XzReader::new_mem_limit(BufReader::new(self), true, 1 << 20),
                ),
                [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => {
                    let mut decoder = zstd::Decoder::new(self)?;
                    decoder.window_log_max(31)?;
                    Box::new(decoder)
                }
                // Mailboxes from the classic Mac OS end their lines with a carriage return alone.
                head if head.starts_with(b"From ")
                    && head.contains(&b'\r')
                    && !head.contains(&b'\n') =>
                {
                    Box::new(MacLines(self))
                }
                head => match utf16(head) {
                    Some(encoding) => {
                        let mut builder = encoding_rs_io::DecodeReaderBytesBuilder::new();
                        Box::new(builder.encoding(Some(encoding)).strip_bom(true).build(self))
                    }
                    None => return Ok(self),
                },
            };
            self = Self { is_plain: false, ..Self::new(meter.unpacking(reader), u64::MAX) };
        }
        let depth = limits::WRAPPING_DEPTH;
        Err(io::Error::other(format!("compressed more than the limit of {depth} times over")))
    }

    /// The next `count` bytes, or all that are left, without consuming them.
    pub fn peek(&mut self, count: usize) -> &[u8] {
        self.buffer.drain(..std::mem::take(&mut self.used));
        if !self.ended && self.buffer.len() < count {
            let wanted = count - self.buffer.len();
            if count > GLANCE {
                self.buffer.reserve(wanted.min(16 * GLANCE));
            }
            match (&mut self.reader).take(wanted as u64).read_to_end(&mut self.buffer) {
                Ok(got) => self.ended = got < wanted,
                Err(error) => (self.ended, self.error) = (true, Some(error)),
            }
        }
        &self.buffer[..count.min(self.buffer.len())]
    }

    /// Consumes `count` bytes that have been peeked at, and returns them without a copy.
    pub fn split_off(&mut self, count: usize) -> Vec<u8> {
        let rest = self.buffer.split_off(count);
        std::mem::replace(&mut self.buffer, rest)
    }

    /// Fails if the stream ended in an error.
    pub fn check(&mut self) -> io::Result<()> {
        self.error.take().map_or(Ok(()), Err)
    }

    /// All the bytes, if they are few enough for one document.
    pub fn whole(&mut self) -> io::Result<Vec<u8>> {
        // Most are small, and a glance finds their end without reserving more room.
        self.peek(GLANCE);
        let size = self.peek(limits::DOCUMENT_BYTES + 1).len();
        self.check()?;
        if size > limits::DOCUMENT_BYTES {
            return Err(io::Error::other(limits::too_large()));
        }
        Ok(self.split_off(size))
    }
}

impl Read for Stream<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.used < self.buffer.len() {
            let count = (&self.buffer[self.used..]).read(into)?;
            self.used += count;
            Ok(count)
        } else if self.ended {
            self.check().map(|()| 0)
        } else {
            self.reader.read(into)
        }
    }
}

struct MacLines<R>(R);

impl<R: Read> Read for MacLines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        buffer[..count].iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        Ok(count)
    }
}

/// UTF-16 shows itself by a byte order mark, or by opening with ASCII between zeros.
fn utf16(head: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    let ascii_at = |at: usize| {
        let is_ascii = |pair: &[u8]| pair[1 - at] == 0 && matches!(pair[at], b'\t'..=b'~');
        head.get(..16).is_some_and(|start| start.chunks(2).all(is_ascii))
    };
    match head {
        [0xFF, 0xFE, 0, 0, ..] => None,
        _ if head.starts_with(b"\xFF\xFE") || ascii_at(0) => Some(encoding_rs::UTF_16LE),
        _ if head.starts_with(b"\xFE\xFF") || ascii_at(1) => Some(encoding_rs::UTF_16BE),
        _ => None,
    }
}

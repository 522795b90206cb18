//! Taking the compression and the other outer encodings off a file, within the limit on its growth.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use flate2::bufread::GzDecoder;

use super::fault::Fault;
use super::limits::{EXPANSION_ALLOWANCE, EXPANSION_RATIO, WRAPPING_DEPTH};
use super::stream::{CountingReader, GLANCE, Stream};
use super::text::charset::without_bom;

/// The memory that an xz file may ask for, in kilobytes. `xz -9` needs 65 MB.
const XZ_MEMORY_KB: u32 = 1 << 20;

/// The window of `zstd --long=31`, with which large dumps are often packed.
const ZSTD_WINDOW_LOG: u32 = 31;

/// Counts the bytes of one file as they come off the disk and out of the decompressors.
#[derive(Default)]
pub struct Meter {
    packed: AtomicU64,
    unpacked: AtomicU64,
}

impl Meter {
    /// Records that the file has been read up to `offset`. Returns how much of that is new.
    pub fn reach(&self, offset: u64) -> u64 {
        offset.saturating_sub(self.packed.fetch_max(offset, Relaxed))
    }

    /// Records that more bytes have been unpacked, and fails once the file has grown past the limit.
    pub fn count(&self, bytes: u64) -> Result<(), Fault> {
        if self.unpacked.fetch_add(bytes, Relaxed) + bytes <= self.allowed() {
            return Ok(());
        }
        Err(Fault::OverLimit(format!(
            "unpacks to more than the limit of {EXPANSION_RATIO} times its size"
        )))
    }

    /// How many more bytes may be unpacked.
    pub fn remaining(&self) -> u64 {
        self.allowed().saturating_sub(self.unpacked.load(Relaxed))
    }

    fn allowed(&self) -> u64 {
        EXPANSION_ALLOWANCE + EXPANSION_RATIO * self.packed.load(Relaxed)
    }

    /// Wraps a decompressor, so that all that it gives is counted.
    pub fn limit<'a>(&'a self, reader: impl Read + 'a) -> impl Read + 'a {
        CountingReader { reader, on_read: |bytes| self.count(bytes).map_err(io::Error::other) }
    }
}

/// The content of a file or member.
pub struct Unpacked<'a> {
    pub stream: Stream<'a>,
    /// Whether anything was taken off, so that offsets in the stream are not those of the file.
    pub was_wrapped: bool,
}

/// Takes off each layer of compression, and turns UTF-16 into UTF-8.
pub fn unpack<'a>(mut stream: Stream<'a>, meter: &'a Meter) -> Result<Unpacked<'a>, Fault> {
    for depth in 0..=WRAPPING_DEPTH {
        let Some(wrapping) = Wrapping::recognise(stream.peek(GLANCE)) else {
            return Ok(Unpacked { stream, was_wrapped: depth > 0 });
        };
        stream = Stream::new(meter.limit(wrapping.decoder(stream)?), u64::MAX);
    }
    Err(Fault::OverLimit(format!("compressed more than the limit of {WRAPPING_DEPTH} times over")))
}

/// One layer around the content.
enum Wrapping {
    Gzip,
    Bzip2,
    Xz,
    Zstd,
    /// Mail or a saved page from the classic Mac OS, whose lines end with a carriage return alone.
    MacLines,
    Utf16(&'static Encoding),
}

impl Wrapping {
    fn recognise(head: &[u8]) -> Option<Self> {
        match head {
            [0x1F, 0x8B, 8, ..] => Some(Self::Gzip),
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31, 0x41, 0x59, ..] => Some(Self::Bzip2),
            [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            // The second form is a skippable frame, with which `pzstd` starts its files.
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Some(Self::Zstd),
            _ if has_mac_headers(head) => Some(Self::MacLines),
            _ => utf16(head).map(Self::Utf16),
        }
    }

    fn decoder<'a>(self, stream: Stream<'a>) -> io::Result<Box<dyn Read + 'a>> {
        Ok(match self {
            Self::Gzip => {
                let reader = BufReader::with_capacity(GLANCE, stream);
                Box::new(GzipMembers(Some(GzDecoder::new(reader))))
            }
            Self::Bzip2 => Box::new(bzip2::read::MultiBzDecoder::new(stream)),
            Self::Xz => {
                let reader = BufReader::new(stream);
                Box::new(lzma_rust2::XzReader::new_mem_limit(reader, true, XZ_MEMORY_KB))
            }
            Self::Zstd => {
                let mut decoder = zstd::Decoder::new(stream)?;
                decoder.window_log_max(ZSTD_WINDOW_LOG)?;
                Box::new(decoder)
            }
            Self::MacLines => Box::new(MacLineReader(stream)),
            Self::Utf16(encoding) => {
                let mut builder = encoding_rs_io::DecodeReaderBytesBuilder::new();
                Box::new(builder.encoding(Some(encoding)).strip_bom(true).build(stream))
            }
        })
    }
}

/// Reads gzip members one after another. Unlike flate2's own reader of several members, it passes
/// over the zeros with which tapes and some servers pad them.
struct GzipMembers<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for GzipMembers<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let has_more = skip_zeros(member.get_mut())?;
            let finished = self.0.take();
            if has_more {
                self.0 = finished.map(|member| GzDecoder::new(member.into_inner()));
            }
        }
        Ok(0)
    }
}

/// Returns whether anything follows the zeros.
fn skip_zeros(reader: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let bytes = reader.fill_buf()?;
        let zeros = bytes.iter().take_while(|&&byte| byte == 0).count();
        if zeros == 0 {
            return Ok(!bytes.is_empty());
        }
        reader.consume(zeros);
    }
}

/// The readers of other texts take any line ending, but those of headers need line feeds.
fn has_mac_headers(head: &[u8]) -> bool {
    if head.contains(&b'\n') || !head.contains(&b'\r') {
        return false;
    }
    let is_header = |line: &[u8]| {
        let name = line.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'-');
        matches!(line[name.count()..], [b':', b' ' | b'\t', ..])
    };
    let is_folded = |line: &&[u8]| matches!(line, [b' ' | b'\t', ..]);
    let mut lines = without_bom(head).split(|&byte| byte == b'\r').filter(|line| !is_folded(line));
    let first = lines.next().unwrap_or_default();
    first.starts_with(b"From ")
        || first.starts_with(b"HTTP/")
        || (is_header(first) && lines.next().is_some_and(is_header))
}

/// Turns carriage returns into line feeds.
struct MacLineReader<R>(R);

impl<R: Read> Read for MacLineReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        for byte in &mut buffer[..count] {
            if *byte == b'\r' {
                *byte = b'\n';
            }
        }
        Ok(count)
    }
}

/// UTF-16 shows itself by a byte order mark, or by opening with eight ASCII characters.
fn utf16(head: &[u8]) -> Option<&'static Encoding> {
    let opens_with_ascii = |unit: fn([u8; 2]) -> u16| {
        let Some(start) = head.get(..16) else { return false };
        start.chunks(2).all(|pair| matches!(unit([pair[0], pair[1]]), 0x09..=0x7E))
    };
    let is_utf32 = head.starts_with(b"\xFF\xFE\0\0");
    if is_utf32 {
        None
    } else if head.starts_with(b"\xFF\xFE") || opens_with_ascii(u16::from_le_bytes) {
        Some(UTF_16LE)
    } else if head.starts_with(b"\xFE\xFF") || opens_with_ascii(u16::from_be_bytes) {
        Some(UTF_16BE)
    } else {
        None
    }
}

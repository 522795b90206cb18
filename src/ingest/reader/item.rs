//! What a reader is given.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::fs::File;
use std::io::{self, Seek};
use std::path::Path;

use encoding_rs::Encoding;

use crate::ingest::options::Options;
use crate::ingest::stream::{GLANCE, Stream};
use crate::ingest::text::charset;
use crate::ingest::unpack::Meter;
use crate::ingest::{limits, names};

/// How much of a file is studied at first to find its records and choose their fields. It holds
/// hundreds of ordinary records, and is the size of a batch, so nothing is read early for it.
const FIRST_HEAD_BYTES: usize = 256 << 10;

/// How much longer each new head is. A large step means that a file is studied at most three times.
const HEAD_GROWTH: usize = 16;

/// A head does not grow once it has this size.
const MAX_HEAD_BYTES: usize = limits::DOCUMENT_BYTES / 4;

/// A file, a member of an archive, or a folder that is one input.
pub struct Item<'a> {
    /// Its file name, without folders.
    pub name: &'a str,
    /// The extension of that name in lower case, looking through `.gz` and the like.
    pub extension: String,
    /// Its content, with any compression taken off. A folder has none.
    pub stream: Stream<'a>,
    pub on_disk: OnDisk<'a>,
    pub options: &'a Options,
    /// Anything that a reader decompresses must pass through `Meter::limit`.
    pub meter: &'a Meter,
    content_start: usize,
    head_bytes: usize,
    head_encoding: OnceCell<&'static Encoding>,
}

/// Where an item can be opened directly.
#[derive(Clone, Copy)]
pub enum OnDisk<'a> {
    /// A file whose bytes are exactly those of the stream.
    File(&'a Path),
    Folder(&'a Path),
    /// Nowhere: it is compressed, a member of an archive, or a pipe.
    No,
}

/// The start of a text, from which its records and their fields are worked out.
#[derive(Clone, Copy)]
pub struct Head<'a> {
    /// The bytes from the very start of the item.
    pub bytes: &'a [u8],
    /// Where the content begins, after a byte order mark and white space.
    pub start: usize,
    /// Whether the item ends within these bytes.
    pub is_whole: bool,
    /// Whether `Recognition::NeedsLongerHead` would bring more bytes.
    pub can_grow: bool,
    /// The likeliest encoding of these bytes, whatever they declare.
    pub encoding: &'static Encoding,
    pub extension: &'a str,
    pub options: &'a Options,
}

impl<'a> Head<'a> {
    /// The bytes from where the content begins.
    pub fn content(&self) -> &'a [u8] {
        &self.bytes[self.start..]
    }

    /// Decodes some of its bytes.
    pub fn decode<'b>(&self, bytes: &'b [u8]) -> Cow<'b, str> {
        charset::decode(bytes, Some(self.encoding))
    }
}

impl<'a> Item<'a> {
    pub fn new(
        name: &'a str,
        mut stream: Stream<'a>,
        on_disk: OnDisk<'a>,
        options: &'a Options,
        meter: &'a Meter,
    ) -> Self {
        let glance = stream.peek(GLANCE);
        let content_start = glance.len() - charset::without_bom(glance).trim_ascii_start().len();
        Self {
            name,
            extension: names::extension(name),
            stream,
            on_disk,
            options,
            meter,
            content_start,
            head_bytes: FIRST_HEAD_BYTES,
            head_encoding: OnceCell::new(),
        }
    }

    /// The first `GLANCE` bytes, or all if there are fewer.
    pub fn glance(&self) -> &[u8] {
        self.stream.peeked(GLANCE)
    }

    /// Where the content begins, after a byte order mark and white space.
    pub fn content_start(&self) -> usize {
        self.content_start
    }

    /// The glance from where the content begins.
    pub fn content(&self) -> &[u8] {
        &self.glance()[self.content_start..]
    }

    /// A longer look than the glance. Asking again costs nothing.
    pub fn head(&mut self) -> Head<'_> {
        let bytes = self.stream.peek(self.head_bytes);
        let is_whole = bytes.len() < self.head_bytes;
        Head {
            bytes,
            start: self.content_start,
            is_whole,
            can_grow: !is_whole && self.head_bytes < MAX_HEAD_BYTES,
            encoding: self.head_encoding.get_or_init(|| charset::detect(bytes)),
            extension: &self.extension,
            options: self.options,
        }
    }

    /// Makes the next head longer. Returns false if it is as long as it can be.
    pub fn grow_head(&mut self) -> bool {
        if !self.head().can_grow {
            return false;
        }
        self.head_bytes *= HEAD_GROWTH;
        self.head_encoding = OnceCell::new();
        true
    }

    /// The content as a file, for a format that needs random access. Unless it lies on disk as it
    /// is, it is first copied to a temporary file.
    pub fn into_file(mut self) -> io::Result<File> {
        if let OnDisk::File(path) = self.on_disk {
            return File::open(path);
        }
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut self.stream, &mut copy)?;
        copy.rewind()?;
        Ok(copy)
    }
}

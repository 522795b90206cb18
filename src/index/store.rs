//! The documents themselves. Titles and fields lie uncompressed, so that lists and filters read
//! them directly; texts lie in compressed blocks.

use std::io;

use anyhow::Context;
use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::columns::ColumnWriters;
use crate::document::{Document, Kind};

/// Larger blocks compress better, and take longer to get one text out of.
const BLOCK_BYTES: usize = 48 << 10;

/// The hashes by which copies are merged and messages threaded. 0 stands for none.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Facts {
    /// Of the whole document.
    pub content: u64,
    /// Of what its copies have in common.
    pub identity: u64,
    pub own_id: u64,
    pub parent: u64,
    /// Of the first message that it refers to, or of the thread that a record names.
    pub root: u64,
    pub author: u64,
    pub date: i64,
    /// Of its title without marks and tags.
    pub subject: u32,
    pub subject_words: u8,
    pub is_reply: u8,
    /// A [`Kind`].
    pub kind: u16,
}

/// The hash that [`Facts`] keep of a text, which is 0 only for `None`.
pub fn link_hash(text: Option<&str>) -> u64 {
    text.map_or(0, |text| xxhash_rust::xxh3::xxh3_64(text.as_bytes()).max(1))
}

impl Facts {
    pub fn is(&self, kind: Kind) -> bool {
        self.kind == kind as u16
    }
}

/// One copy of a document, and where its parts lie.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Stored {
    pub facts: Facts,
    head: u64,
    block: u64,
    text_start: u32,
    pub text_length: u32,
}

/// A document without its text.
#[derive(Debug, Serialize, Deserialize)]
pub struct Head<'a> {
    pub kind: Kind,
    pub title: Option<&'a str>,
    pub own_id: Option<&'a str>,
    pub author: Option<&'a str>,
    pub date: Option<i64>,
    pub parent: Option<&'a str>,
    pub thread: Option<&'a str>,
    pub attachments: Vec<&'a str>,
    pub fields: Vec<(&'a str, &'a str)>,
}

impl From<Head<'_>> for Document {
    fn from(head: Head) -> Self {
        let owned = |text: Option<&str>| text.map(str::to_owned);
        Self {
            kind: head.kind,
            own_id: owned(head.own_id),
            title: owned(head.title),
            author: owned(head.author),
            date: head.date,
            text: String::new(),
            references: owned(head.parent).into_iter().collect(),
            thread: owned(head.thread),
            attachments: head.attachments.into_iter().map(str::to_owned).collect(),
            fields: head
                .fields
                .into_iter()
                .map(|(name, value)| (name.to_owned(), value.to_owned()))
                .collect(),
        }
    }
}

/// Documents on their way into the store.
#[derive(Default)]
pub struct Block {
    copies: Vec<Stored>,
    heads: Vec<u8>,
    texts: Vec<u8>,
    packed: Vec<u8>,
    compressor: zstd::bulk::Compressor<'static>,
}

impl Block {
    pub fn add(&mut self, document: &Document, facts: Facts) -> anyhow::Result<()> {
        let head = Head {
            kind: document.kind,
            title: document.title.as_deref(),
            own_id: document.own_id.as_deref(),
            author: document.author.as_deref(),
            date: document.date,
            parent: document.references.last().map(String::as_str),
            thread: document.thread.as_deref(),
            attachments: document.attachments.iter().map(String::as_str).collect(),
            fields: document
                .fields
                .iter()
                .map(|(name, value)| (name.as_str(), value.as_str()))
                .collect(),
        };
        self.copies.push(Stored {
            facts,
            head: self.heads.len() as u64,
            block: 0,
            text_start: self.texts.len().try_into()?,
            text_length: document.text.len().try_into()?,
        });
        postcard::to_io(&head, &mut self.heads)?;
        self.texts.extend_from_slice(document.text.as_bytes());
        Ok(())
    }

    pub fn is_full(&self) -> bool {
        self.texts.len() >= BLOCK_BYTES || self.heads.len() >= BLOCK_BYTES
    }

    /// The slow half of writing, which needs no lock.
    pub fn compress(&mut self) -> io::Result<()> {
        self.packed.clear();
        self.packed.reserve(zstd::compress_bound(self.texts.len()));
        self.compressor.set_compression_level(1)?;
        self.compressor.include_checksum(true)?;
        self.compressor.compress_to_buffer(&self.texts, &mut self.packed).map(drop)
    }

    /// Writes and empties the compressed block, and gives the numbers of its copies.
    pub fn write(&mut self, columns: &mut ColumnWriters) -> io::Result<std::ops::Range<u32>> {
        let first = columns.stored.position() as u32;
        let (heads, block) = (columns.heads.position() as u64, columns.texts.position() as u64);
        let placed =
            self.copies.drain(..).map(|copy| Stored { head: heads + copy.head, block, ..copy });
        columns.stored.extend_from(placed)?;
        columns.heads.extend(&self.heads)?;
        columns.texts.extend(&self.packed)?;
        self.heads.clear();
        self.texts.clear();
        Ok(first..columns.stored.position() as u32)
    }
}

/// The stored copies, for reading.
#[derive(Clone, Copy)]
pub struct Store<'a> {
    pub stored: &'a [Stored],
    pub heads: &'a [u8],
    pub texts: &'a [u8],
}

const DAMAGED: &str = "the index is damaged; make it again with `buckshot index --rebuild`";

impl<'a> Store<'a> {
    pub fn facts(self, copy: u32) -> &'a Facts {
        &self.stored[copy as usize].facts
    }

    fn head_bytes(self, copy: u32) -> &'a [u8] {
        self.heads.get(self.stored[copy as usize].head as usize..).unwrap_or_default()
    }

    pub fn head(self, copy: u32) -> anyhow::Result<Head<'a>> {
        postcard::from_bytes(self.head_bytes(copy)).context(DAMAGED)
    }

    /// The start of the head, which is quicker to read than all of it.
    pub fn title(self, copy: u32) -> (Kind, Option<&'a str>) {
        postcard::from_bytes(self.head_bytes(copy)).unwrap_or_default()
    }

    pub fn reader(self) -> Reader<'a> {
        Reader { store: self, block: None, texts: Vec::new(), decompressor: Default::default() }
    }
}

/// Reads whole documents. It keeps the last block, since neighbours are often read together.
pub struct Reader<'a> {
    store: Store<'a>,
    block: Option<u64>,
    texts: Vec<u8>,
    decompressor: zstd::bulk::Decompressor<'static>,
}

impl Reader<'_> {
    pub fn document(&mut self, copy: u32) -> anyhow::Result<Document> {
        Ok(Document { text: self.text(copy)?.to_owned(), ..self.store.head(copy)?.into() })
    }

    pub fn text(&mut self, copy: u32) -> anyhow::Result<&str> {
        let Stored { block, text_start, text_length, .. } = self.store.stored[copy as usize];
        if self.block.take() != Some(block) {
            self.unpack(block).context(DAMAGED)?;
        }
        self.block = Some(block);
        let text = self.texts.get(text_start as usize..text_start as usize + text_length as usize);
        text.and_then(|text| str::from_utf8(text).ok()).context(DAMAGED)
    }

    fn unpack(&mut self, block: u64) -> Option<usize> {
        let rest = self.store.texts.get(block as usize..)?;
        let frame = &rest[..zstd::zstd_safe::find_frame_compressed_size(rest).ok()?];
        let size = zstd::zstd_safe::get_frame_content_size(frame).ok()??;
        self.texts.clear();
        self.texts.try_reserve(size.try_into().ok()?).ok()?;
        self.decompressor.decompress_to_buffer(frame, &mut self.texts).ok()
    }
}

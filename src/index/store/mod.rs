//! Every copy of a document that was read. Heads lie uncompressed, so that lists and filters read
//! them directly. Texts lie in compressed blocks.

mod facts;
mod fields;
mod head;
mod writer;

use std::io::{self, Read};
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
pub use facts::{Facts, StoredDate, link_hash};
use fields::read_fields;
pub use head::DocumentHead;
pub use writer::{CopyBlock, StoreWriter};

use super::error::Damaged;
use super::ids::text_hash;
use super::storage::{Column, Commit, columns};
use crate::document::{Document, Kind};

columns! {
    /// By copy: its facts, and where its head and text lie.
    copies: Column<StoredCopy> = Append "stored",
    /// Each copy's [`DocumentHead`] and then its fields, encoded with postcard. Format 1 has the
    /// fields within the head.
    heads: Column<u8> = Append "heads",
    /// Blocks of texts, each one zstd frame with a checksum.
    texts: Column<u8> = Append "texts",
    /// By copy: its [`text_hash`].
    text_hashes: Option<Column<u64>> = Append "text_hashes",
    /// By copy: what it shares with copies of the same message under other Message-IDs, or 0.
    twin_keys: Option<Column<u64>> = Append "twin_keys",
}

/// A text of this size has a block to itself, and is neither copied nor read further than is needed.
pub const LONG_TEXT_BYTES: usize = 1 << 20;

/// A copy's number in the store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct CopyId(u32);

impl CopyId {
    pub fn new(position: usize) -> Self {
        Self(position as u32)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct StoredCopy {
    facts: Facts,
    head_start: u64,
    block_start: u64,
    /// Where its text starts in the decompressed block.
    text_start: u32,
    text_length: u32,
}

pub struct Store {
    columns: Columns,
}

impl Store {
    pub(super) fn open(commit: &Commit) -> io::Result<Self> {
        Ok(Self { columns: Columns::open(commit)? })
    }

    pub fn copy_count(&self) -> usize {
        self.columns.copies.len()
    }

    fn get(&self, copy: CopyId) -> Result<&StoredCopy, Damaged> {
        self.columns.copies.item(copy.0 as usize)
    }

    /// Like [`Self::facts`], for a number that was read from a column and may be wrong.
    pub fn checked_facts(&self, copy: CopyId) -> Result<&Facts, Damaged> {
        Ok(&self.get(copy)?.facts)
    }

    /// `copy` must come from the writer, or from an index whose references have been checked.
    #[inline]
    pub fn facts(&self, copy: CopyId) -> &Facts {
        &self.columns.copies[copy.0 as usize].facts
    }

    /// What a copy shares with those of the same message under other Message-IDs. `copy` must be
    /// as for [`Self::facts`].
    #[inline]
    pub fn twin_key(&self, copy: CopyId) -> Option<u64> {
        let keys = self.columns.twin_keys.as_ref()?;
        Some(keys[copy.0 as usize]).filter(|&key| key != 0)
    }

    /// A copy's [`text_hash`], or 0 in an index of format 1. `copy` must be as for [`Self::facts`].
    #[inline]
    pub fn text_hash(&self, copy: CopyId) -> u64 {
        self.columns.text_hashes.as_ref().map_or(0, |hashes| hashes[copy.index()])
    }

    /// In bytes. `copy` must be as for [`Self::facts`].
    #[inline]
    pub fn text_length(&self, copy: CopyId) -> u32 {
        self.columns.copies[copy.0 as usize].text_length
    }

    pub(super) fn verify(&self, copy: CopyId) -> Result<(), Damaged> {
        self.head(copy)?;
        self.block(copy).map(drop)
    }

    fn head_bytes(&self, copy: CopyId) -> Result<&[u8], Damaged> {
        let Columns { copies, heads, .. } = &self.columns;
        let start = self.get(copy)?.head_start as usize;
        let next = copy.0 as usize + 1;
        let end =
            if next < copies.len() { copies.item(next)?.head_start as usize } else { heads.len() };
        heads.slice(start..end)
    }

    /// The compressed block that holds a copy's text.
    fn block(&self, copy: CopyId) -> Result<&[u8], Damaged> {
        self.columns.texts.slice(self.block_range(copy)?)
    }

    fn block_range(&self, copy: CopyId) -> Result<Range<usize>, Damaged> {
        let Columns { copies, texts, .. } = &self.columns;
        let start = self.get(copy)?.block_start;
        let next = copies.partition_point(|copy| copy.block_start <= start);
        let end = if next < copies.len() { copies[next].block_start as usize } else { texts.len() };
        Ok(start as usize..end)
    }

    /// The first `length` bytes of the texts in a copy's block.
    fn block_opening(&self, copy: CopyId, length: usize) -> Result<Vec<u8>, Damaged> {
        let block = self.block_range(copy)?;
        // zstd decodes a frame in parts, and needs all of the last one.
        let needed = zstd::compress_bound(length + zstd::zstd_safe::BLOCKSIZE_MAX as usize);
        let frame = self.columns.texts.slice(block.start..block.end.min(block.start + needed))?;
        let mut texts = vec![0; length];
        let mut decoder = zstd::Decoder::with_buffer(frame).map_err(|_| Damaged)?;
        decoder.read_exact(&mut texts).map_err(|_| Damaged)?;
        Ok(texts)
    }

    pub fn head(&self, copy: CopyId) -> Result<DocumentHead<'_>, Damaged> {
        let (mut head, fields): (DocumentHead, _) =
            postcard::take_from_bytes(self.head_bytes(copy)?).map_err(|_| Damaged)?;
        read_fields(fields, &self.columns.heads, &mut head.fields)?;
        Ok(head)
    }

    /// The first two fields of the head, which are quicker to read than all of it.
    pub fn title(&self, copy: CopyId) -> Result<(Kind, Option<&str>), Damaged> {
        postcard::from_bytes(self.head_bytes(copy)?).map_err(|_| Damaged)
    }

    pub fn reader(&self) -> CopyReader<'_> {
        CopyReader {
            store: self,
            block_start: None,
            texts: Vec::new(),
            decompressor: Default::default(),
        }
    }
}

/// Reads whole copies. It keeps the last block, since neighbours are often read together.
pub struct CopyReader<'a> {
    store: &'a Store,
    /// The block that `texts` holds.
    block_start: Option<u64>,
    texts: Vec<u8>,
    decompressor: zstd::bulk::Decompressor<'static>,
}

impl CopyReader<'_> {
    pub fn document(&mut self, copy: CopyId) -> Result<Document, Damaged> {
        let mut document = Document::from(self.store.head(copy)?);
        let length = self.text(copy)?.len();
        if length >= LONG_TEXT_BYTES && length == self.texts.len() {
            self.block_start = None;
            document.text =
                String::from_utf8(std::mem::take(&mut self.texts)).map_err(|_| Damaged)?;
        } else {
            document.text = self.text(copy)?.to_owned();
        }
        Ok(document)
    }

    /// As many whole characters of a text as fit in `bytes`.
    pub fn opening(&mut self, copy: CopyId, bytes: usize) -> Result<String, Damaged> {
        let stored = self.store.get(copy)?;
        if stored.text_length as usize <= LONG_TEXT_BYTES.max(bytes) {
            let text = self.text(copy)?;
            return Ok(text[..text.floor_char_boundary(bytes)].to_owned());
        }
        let start = stored.text_start as usize;
        let texts = self.store.block_opening(copy, start + bytes)?;
        Ok(texts[start..].utf8_chunks().next().map_or("", |chunk| chunk.valid()).to_owned())
    }

    pub fn text(&mut self, copy: CopyId) -> Result<&str, Damaged> {
        let stored = self.store.get(copy)?;
        if self.block_start != Some(stored.block_start) {
            self.block_start = None;
            self.decompress(self.store.block(copy)?)?;
            self.block_start = Some(stored.block_start);
        }
        let start = stored.text_start as usize;
        let bytes = self.texts.get(start..start + stored.text_length as usize).ok_or(Damaged)?;
        str::from_utf8(bytes).map_err(|_| Damaged)
    }

    /// A copy's [`text_hash`]. Only in an index that lacks the column is its text read.
    pub fn text_hash(&mut self, copy: CopyId) -> Result<u64, Damaged> {
        if let Some(hashes) = &self.store.columns.text_hashes {
            return hashes.item(copy.0 as usize).copied();
        }
        let (_, title) = self.store.title(copy)?;
        Ok(text_hash(title, self.text(copy)?))
    }

    fn decompress(&mut self, frame: &[u8]) -> Result<(), Damaged> {
        self.texts.clear();
        let Ok(Some(size)) = zstd::zstd_safe::get_frame_content_size(frame) else {
            return Err(Damaged);
        };
        // A damaged frame may claim any size.
        self.texts.try_reserve(size as usize).map_err(|_| Damaged)?;
        self.decompressor.decompress_to_buffer(frame, &mut self.texts).map_err(|_| Damaged)?;
        Ok(())
    }
}

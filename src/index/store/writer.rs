//! Adding copies to the store, a block at a time.

use std::io;

use super::fields::FieldWriter;
use super::{ColumnWriters, CopyId, DocumentHead, Facts, LONG_TEXT_BYTES, Store, StoredCopy};
use crate::document::Document;
use crate::index::ids::text_hash;
use crate::index::storage::Draft;

/// Larger blocks compress better, and take longer to get one text out of.
const BLOCK_BYTES: usize = 48 << 10;
/// zstd's fastest ordinary level, since every byte that is read passes through it.
const COMPRESSION_LEVEL: i32 = 1;

/// Copies on their way into the store. Each thread fills a block of its own.
#[derive(Default)]
pub struct CopyBlock {
    /// Their heads' positions are relative to this block.
    copies: Vec<StoredCopy>,
    text_hashes: Vec<u64>,
    twin_keys: Vec<u64>,
    heads: Vec<u8>,
    fields: FieldWriter,
    texts: Vec<u8>,
    /// Empty until the block takes no more texts.
    compressed: Vec<u8>,
    compressor: zstd::bulk::Compressor<'static>,
}

/// A block that is ready to be written.
pub struct CompressedBlock<'a>(&'a mut CopyBlock);

impl CopyBlock {
    pub fn add(
        &mut self,
        document: &Document,
        facts: Facts,
        twin_key: Option<u64>,
    ) -> anyhow::Result<()> {
        self.twin_keys.push(twin_key.unwrap_or(0));
        self.copies.push(StoredCopy {
            facts,
            head_start: self.heads.len() as u64,
            block_start: 0,
            text_start: self.texts.len().try_into()?,
            text_length: document.text.len().try_into()?,
        });
        self.text_hashes.push(text_hash(document.title.as_deref(), &document.text));
        let mut head = DocumentHead::from(document);
        let fields = std::mem::take(&mut head.fields);
        postcard::to_io(&head, &mut self.heads)?;
        for (name, value) in fields {
            self.fields.write(name, value, &mut self.heads)?;
        }
        if self.texts.is_empty() && document.text.len() >= LONG_TEXT_BYTES {
            compress(&mut self.compressor, document.text.as_bytes(), &mut self.compressed)?;
        } else {
            self.texts.extend_from_slice(document.text.as_bytes());
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.copies.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.texts.len() >= BLOCK_BYTES
            || self.heads.len() >= BLOCK_BYTES
            || !self.compressed.is_empty()
    }

    /// The slow half of writing, which does not need the writer.
    pub fn compress(&mut self) -> io::Result<CompressedBlock<'_>> {
        if self.compressed.is_empty() {
            compress(&mut self.compressor, &self.texts, &mut self.compressed)?;
        }
        Ok(CompressedBlock(self))
    }
}

fn compress(
    compressor: &mut zstd::bulk::Compressor,
    texts: &[u8],
    frame: &mut Vec<u8>,
) -> io::Result<()> {
    frame.reserve(zstd::compress_bound(texts.len()));
    compressor.set_compression_level(COMPRESSION_LEVEL)?;
    compressor.include_checksum(true)?;
    compressor.compress_to_buffer(texts, frame)?;
    Ok(())
}

pub struct StoreWriter {
    columns: ColumnWriters,
}

impl StoreWriter {
    pub(in crate::index) fn new(draft: &Draft) -> io::Result<Self> {
        Ok(Self { columns: ColumnWriters::new(draft)? })
    }

    /// Writes and empties a block, and gives the numbers of its copies in the order of their adding.
    pub fn write(&mut self, CompressedBlock(block): CompressedBlock) -> io::Result<Vec<CopyId>> {
        let columns = &mut self.columns;
        let heads_start = columns.heads.count() as u64;
        let block_start = columns.texts.count() as u64;
        let mut ids = Vec::with_capacity(block.copies.len());
        for copy in block.copies.drain(..) {
            ids.push(CopyId(columns.copies.count() as u32));
            let head_start = heads_start + copy.head_start;
            columns.copies.push(StoredCopy { head_start, block_start, ..copy })?;
        }
        columns.heads.extend(&block.heads)?;
        block.fields.end_block(heads_start as usize);
        columns.texts.extend(&block.compressed)?;
        if let Some(text_hashes) = &mut columns.text_hashes {
            text_hashes.extend(&block.text_hashes)?;
        }
        block.text_hashes.clear();
        if let Some(twin_keys) = &mut columns.twin_keys {
            twin_keys.extend(&block.twin_keys)?;
        }
        block.twin_keys.clear();
        block.heads.clear();
        block.texts.clear();
        block.compressed.clear();
        block.compressed.shrink_to(LONG_TEXT_BYTES);
        Ok(ids)
    }

    /// The copies of the base and all that have been written since.
    pub fn reader(&mut self) -> io::Result<Store> {
        Ok(Store { columns: self.columns.map()? })
    }

    pub(in crate::index) fn finish(self, draft: &mut Draft) -> io::Result<()> {
        self.columns.finish(draft)
    }
}

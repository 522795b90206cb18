//! The data and the subnodes of a node, from the blocks that hold them.

use std::collections::BTreeMap;
use std::io::Read;

use flate2::read::ZlibDecoder;

use super::file::{self, Node, PagePath, PstFile};
use crate::ingest::fault::Fault;
use crate::ingest::formats::binary::{MessageSize, damaged, little_endian, number, slice, u16_at};
use crate::ingest::unpack::Meter;

/// The bit in the id of a block that lists other blocks. Such a block is never enciphered.
const INTERNAL_BLOCK: u64 = 2;

/// The first byte of such a block. The second is its level, and then comes its number of entries.
const DATA_LIST: u8 = 1;
const SUBNODE_LIST: u8 = 2;

/// Lists of lists are as far as the format goes.
const MAX_LIST_DEPTH: usize = 2;

/// The subnodes of a node, by their ids.
pub type Subnodes = BTreeMap<u32, Node>;

/// Reads the blocks of one item, within the limits on its size and on the growth of its file.
pub struct BlockReader<'a> {
    pub file: &'a PstFile,
    meter: &'a Meter,
    path: PagePath,
    pub size: MessageSize,
    /// Whether a block did not match its checksum. Most of its bytes are still right.
    pub has_bad_checksum: bool,
}

impl<'a> BlockReader<'a> {
    pub fn new(file: &'a PstFile, meter: &'a Meter) -> Self {
        let size = MessageSize::default();
        Self { file, meter, path: PagePath::new(), size, has_bad_checksum: false }
    }

    /// The data that starts at a block, as the blocks that it is stored in.
    pub fn data(&mut self, block_id: u64) -> Result<Vec<Vec<u8>>, Fault> {
        let mut blocks = Vec::new();
        if block_id != 0 {
            self.add_data(block_id, 0, &mut blocks)?;
        }
        Ok(blocks)
    }

    fn add_data(&mut self, id: u64, depth: usize, blocks: &mut Vec<Vec<u8>>) -> Result<(), Fault> {
        let block = self.block(id)?;
        if id & INTERNAL_BLOCK == 0 {
            blocks.push(block);
            return Ok(());
        }
        if depth >= MAX_LIST_DEPTH || block.first() != Some(&DATA_LIST) {
            return Err(damaged());
        }
        // The size of all the data comes before the entries.
        for entry in entries(&block, 8, self.file.layout.id_bytes)? {
            self.add_data(little_endian(entry), depth + 1, blocks)?;
        }
        Ok(())
    }

    pub fn subnodes(&mut self, node: &Node) -> Result<Subnodes, Fault> {
        let mut subnodes = Subnodes::new();
        if node.subnodes != 0 {
            self.add_subnodes(node.subnodes, 0, &mut subnodes)?;
        }
        Ok(subnodes)
    }

    fn add_subnodes(&mut self, id: u64, depth: usize, found: &mut Subnodes) -> Result<(), Fault> {
        let id_bytes = self.file.layout.id_bytes;
        let block = self.block(id)?;
        match block[..] {
            [SUBNODE_LIST, 0, ..] => {
                for entry in entries(&block, id_bytes, 3 * id_bytes)? {
                    let node = Node::parse(entry, id_bytes)?;
                    found.insert(node.id, node);
                }
            }
            [SUBNODE_LIST, ..] if depth < MAX_LIST_DEPTH => {
                for entry in entries(&block, id_bytes, 2 * id_bytes)? {
                    self.add_subnodes(little_endian(&entry[id_bytes..]), depth + 1, found)?;
                }
            }
            _ => return Err(damaged()),
        }
        Ok(())
    }

    fn block(&mut self, id: u64) -> Result<Vec<u8>, Fault> {
        let layout = self.file.layout;
        let entry = self.file.find_block(id, &mut self.path)?;
        let offset = number(&entry, layout.id_bytes, layout.id_bytes)?;
        let length = usize::from(u16_at(&entry, 2 * layout.id_bytes)?);
        let padded = (length + layout.block_trailer_bytes).next_multiple_of(layout.block_alignment);
        let mut bytes = self.file.read(offset, padded)?;

        let trailer = &bytes[padded - layout.block_trailer_bytes..];
        let stated_checksum = number(trailer, layout.checksum_at, 4)?;
        let full_length =
            if layout.has_compression { usize::from(u16_at(trailer, 18)?) } else { length };
        bytes.truncate(length);
        self.has_bad_checksum |= stated_checksum != file::checksum(&bytes);
        self.size.add(padded.max(full_length))?;
        self.meter.count(padded.max(full_length) as u64)?;

        if id & INTERNAL_BLOCK == 0 {
            self.file.cipher.decode(&mut bytes, id & !1);
        }
        if full_length > length {
            let mut full = vec![0; full_length];
            ZlibDecoder::new(&bytes[..]).read_exact(&mut full).map_err(|_| damaged())?;
            return Ok(full);
        }
        Ok(bytes)
    }
}

/// The entries of a block that lists others.
fn entries(
    block: &[u8],
    start: usize,
    entry_bytes: usize,
) -> Result<impl Iterator<Item = &[u8]>, Fault> {
    let count = usize::from(u16_at(block, 2)?);
    Ok(slice(block, start, count * entry_bytes)?.chunks_exact(entry_bytes))
}

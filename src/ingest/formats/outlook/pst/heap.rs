//! The heap in a node's data, and the list of properties or the table that is stored on it.

use super::blocks::{BlockReader, Subnodes};
use super::file::{NODE_TYPE_BITS, Node};
use crate::ingest::fault::Fault;
use crate::ingest::formats::binary::{damaged, slice, u16_at, u32_at};
use crate::ingest::formats::mail::mapi::named::NamedIds;
use crate::ingest::formats::mail::mapi::properties::Properties;
use crate::ingest::formats::mail::mapi::tags;

/// The third and fourth bytes of a heap: its signature, and what it holds.
const PROPERTY_HEAP: &[u8] = b"\xEC\xBC";
const TABLE_HEAP: &[u8] = b"\xEC\x7C";

/// A property's record has its id, its type, and four bytes that are its value or lead to it. The
/// records above those in the tree have an id and the heap id of further records.
const RECORD_BYTES: usize = 8;
const BRANCH_BYTES: usize = 6;

/// There are no more ids than this, so a tree with more records leads in a circle.
const MAX_PROPERTIES: usize = 1 << 16;

/// Where a table's header has its columns, and the size of each.
const COLUMNS_AT: usize = 22;
const COLUMN_BYTES: usize = 8;

/// A property, before its value has been fetched.
pub struct Record {
    pub id: u16,
    pub value_type: u16,
    /// The value itself if it is short, and else a heap id or the id of a subnode.
    pub cell: Vec<u8>,
}

pub struct Heap {
    blocks: Vec<Vec<u8>>,
    index_bits: u32,
    pub subnodes: Subnodes,
}

impl Heap {
    pub fn read(node: &Node, reader: &mut BlockReader) -> Result<Self, Fault> {
        Ok(Self {
            blocks: reader.data(node.data)?,
            index_bits: reader.file.layout.heap_index_bits,
            subnodes: reader.subnodes(node)?,
        })
    }

    /// The item with this heap id. Each block ends with the offsets of its items.
    fn item(&self, id: u32) -> Result<&[u8], Fault> {
        let place = (id >> NODE_TYPE_BITS.count_ones()) as usize;
        let index = place & ((1 << self.index_bits) - 1);
        if index == 0 {
            return Ok(&[]);
        }
        let block = self.blocks.get(place >> self.index_bits).ok_or_else(damaged)?;
        let map = usize::from(u16_at(block, 0)?);
        if index > usize::from(u16_at(block, map)?) {
            return Err(damaged());
        }
        let start = u16_at(block, map + 2 + 2 * index)?;
        let end = u16_at(block, map + 4 + 2 * index)?;
        block.get(usize::from(start)..usize::from(end)).ok_or_else(damaged)
    }

    /// The item from which all others are reached, if the heap is of this kind.
    fn root(&self, kind: &[u8]) -> Result<&[u8], Fault> {
        let first = self.blocks.first().ok_or_else(damaged)?;
        if slice(first, 2, 2)? != kind {
            return Err(damaged());
        }
        self.item(u32_at(first, 4)?)
    }

    /// The bytes that a heap id or the id of a subnode leads to, block by block.
    fn follow(&self, id: u32, reader: &mut BlockReader) -> Result<Vec<Vec<u8>>, Fault> {
        if id & NODE_TYPE_BITS != 0 {
            return reader.data(self.subnodes.get(&id).ok_or_else(damaged)?.data);
        }
        let item = self.item(id)?;
        reader.size.add(item.len())?;
        Ok(vec![item.to_vec()])
    }

    /// The value of a type whose size varies, or that does not fit in its cell.
    pub fn long_value(&self, record: &Record, reader: &mut BlockReader) -> Result<Vec<u8>, Fault> {
        Ok(self.follow(u32_at(&record.cell, 0)?, reader)?.concat())
    }

    /// The records of a heap of properties.
    pub fn records(&self) -> Result<Vec<Record>, Fault> {
        let header = self.root(PROPERTY_HEAP)?;
        let mut items = vec![self.item(u32_at(header, 4)?)?];
        let branch_levels = header[3];
        for _ in 0..branch_levels {
            let branches = items.iter().flat_map(|item| item.chunks_exact(BRANCH_BYTES));
            let below = branches.take(MAX_PROPERTIES).map(|branch| self.item(u32_at(branch, 2)?));
            items = below.collect::<Result<_, _>>()?;
        }
        let mut records = Vec::new();
        for bytes in items.iter().flat_map(|item| item.chunks_exact(RECORD_BYTES)) {
            if records.len() >= MAX_PROPERTIES {
                return Err(damaged());
            }
            let cell = bytes[4..].to_vec();
            records.push(Record { id: u16_at(bytes, 0)?, value_type: u16_at(bytes, 2)?, cell });
        }
        Ok(records)
    }

    /// Fetches the value of a record, and adds it to the properties.
    pub fn add_value(
        &self,
        record: &Record,
        properties: &mut Properties,
        named_ids: &NamedIds,
        reader: &mut BlockReader,
    ) -> Result<(), Fault> {
        reader.size.add(0)?;
        let Some(id) = named_ids.translate(record.id) else { return Ok(()) };
        let single_type = record.value_type & !tags::TYPE_LIST;
        if record.value_type == single_type {
            let is_in_cell = tags::fixed_size(single_type).is_some_and(|n| n <= record.cell.len());
            let value =
                if is_in_cell { record.cell.clone() } else { self.long_value(record, reader)? };
            properties.add(id, single_type, value);
        } else if id == tags::CATEGORIES {
            // No other list is of use.
            for value in split_list(&self.long_value(record, reader)?)? {
                reader.size.add(value.len())?;
                properties.add(id, single_type, value.to_vec());
            }
        }
        Ok(())
    }

    /// The rows of a table.
    pub fn rows(&self, reader: &mut BlockReader) -> Result<Vec<Properties>, Fault> {
        let header = self.root(TABLE_HEAP)?;
        // A row ends with a bit for each column, which says whether it has a value.
        let bits_at = usize::from(u16_at(header, 6)?);
        let row_bytes = usize::from(u16_at(header, 8)?);
        let columns = slice(header, COLUMNS_AT, usize::from(header[1]) * COLUMN_BYTES)?;
        if row_bytes <= bits_at {
            return Err(damaged());
        }
        let mut rows = Vec::new();
        for block in self.follow(u32_at(header, 14)?, reader)? {
            for row in block.chunks_exact(row_bytes) {
                reader.size.add(columns.len())?;
                let mut properties = Properties::default();
                for column in columns.chunks_exact(COLUMN_BYTES) {
                    if let Some(record) = cell_of(row, column, &row[bits_at..])? {
                        self.add_value(&record, &mut properties, &NamedIds::default(), reader)?;
                    }
                }
                rows.push(properties);
            }
        }
        Ok(rows)
    }
}

/// A column is described by its type, its id, the offset and size of its cell, and its bit.
fn cell_of(row: &[u8], column: &[u8], bits: &[u8]) -> Result<Option<Record>, Fault> {
    let bit = usize::from(column[7]);
    if slice(bits, bit / 8, 1)?[0] & 0x80 >> (bit % 8) == 0 {
        return Ok(None);
    }
    let cell = slice(row, usize::from(u16_at(column, 4)?), usize::from(column[6]))?.to_vec();
    Ok(Some(Record { id: u16_at(column, 2)?, value_type: u16_at(column, 0)?, cell }))
}

/// A list of strings is their number, their offsets, and then their bytes.
fn split_list(list: &[u8]) -> Result<Vec<&[u8]>, Fault> {
    if list.is_empty() {
        return Ok(Vec::new());
    }
    let mut values = Vec::new();
    let mut rest = list;
    for index in (0..u32_at(list, 0)? as usize).rev() {
        let start = u32_at(list, 4 + 4 * index)? as usize;
        let (before, value) = rest.split_at_checked(start).ok_or_else(damaged)?;
        values.push(value);
        rest = before;
    }
    values.reverse();
    Ok(values)
}

//! The fields of a head, which follow the rest of it. Most of a mailbox's fields recur from message to
//! message, so one that has been written already is only pointed to.

use std::ops::Range;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::index::error::Damaged;
use crate::index::storage::Column;

/// A writer forgets the fields that it knows when they are this many, which bounds its memory.
const MAX_KNOWN_FIELDS: usize = 1 << 16;

/// The order of the variants is part of the format.
#[derive(Serialize, Deserialize)]
enum StoredField<'a> {
    Written {
        name: &'a str,
        value: &'a str,
    },
    /// Where in the column of heads it is `Written`.
    Earlier(Range<usize>),
}

/// Writes fields to one block of heads after another.
#[derive(Default)]
pub struct FieldWriter {
    /// By hash of a written field: where it lies in the column.
    known: HashMap<u64, Range<usize>>,
    /// The same within the block that has no place in the column yet.
    in_block: Vec<(u64, Range<usize>)>,
}

impl FieldWriter {
    pub fn write(&mut self, name: &str, value: &str, block: &mut Vec<u8>) -> postcard::Result<()> {
        let start = block.len();
        postcard::to_io(&StoredField::Written { name, value }, &mut *block)?;
        let hash = xxh3_64(&block[start..]);
        if let Some(earlier) = self.known.get(&hash) {
            block.truncate(start);
            postcard::to_io(&StoredField::Earlier(earlier.clone()), block)?;
        } else {
            self.in_block.push((hash, start..block.len()));
        }
        Ok(())
    }

    /// Takes note of where in the column the block starts.
    pub fn end_block(&mut self, block_start: usize) {
        if self.known.len() >= MAX_KNOWN_FIELDS {
            self.known.clear();
        }
        for (hash, range) in self.in_block.drain(..) {
            self.known.insert(hash, block_start + range.start..block_start + range.end);
        }
    }
}

/// Appends the names and values of the fields in some bytes of `heads`.
pub fn read_fields<'a>(
    mut bytes: &'a [u8],
    heads: &'a Column<u8>,
    fields: &mut Vec<(&'a str, &'a str)>,
) -> Result<(), Damaged> {
    while !bytes.is_empty() {
        let mut field;
        (field, bytes) = postcard::take_from_bytes(bytes).map_err(|_| Damaged)?;
        if let StoredField::Earlier(range) = field {
            field = postcard::from_bytes(heads.slice(range)?).map_err(|_| Damaged)?;
        }
        let StoredField::Written { name, value } = field else { return Err(Damaged) };
        fields.push((name, value));
    }
    Ok(())
}

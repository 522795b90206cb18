//! Properties that are known by a set and a name, and have another id in each file.

use std::collections::HashMap;

use super::tags;
use crate::ingest::formats::binary::{little_endian, slice, u32_at};

const GUID_BYTES: usize = 16;
const ENTRY_BYTES: usize = 8;

/// How the GUIDs of the sets for appointments, tasks and contacts start. Their properties are named
/// by numbers, which no two of these sets share.
const ITEM_SETS: [u32; 3] = [0x0006_2002, 0x0006_2003, 0x0006_2004];

/// Entries count the GUIDs from here, since lower numbers stand for built-in sets.
const FIRST_GUID_INDEX: usize = 3;

/// Our id for the property that a set knows by a number.
pub fn by_number(guid: &[u8], number: u32) -> Option<u16> {
    let id = u16::try_from(number).ok()?;
    let is_known = ITEM_SETS.contains(&u32_at(guid, 0).ok()?) && id >= tags::FIRST_NAMED;
    if is_known { Some(id) } else { None }
}

/// Our id for the property that has this name, in UTF-16.
pub fn by_name(name: &[u8]) -> Option<u16> {
    let keywords = b"K\0e\0y\0w\0o\0r\0d\0s\0";
    if matches!(name.strip_prefix(keywords), Some([] | [0, 0])) {
        return Some(tags::CATEGORIES);
    }
    None
}

/// The ids that one PST or `.msg` file uses, each with ours.
#[derive(Default)]
pub struct NamedIds(HashMap<u16, u16>);

impl NamedIds {
    /// The ids of the properties that hold the GUIDs, the entries and the strings.
    pub const PARTS: [u16; 3] = [2, 3, 4];

    pub fn parse([guids, entries, strings]: [&[u8]; 3]) -> Self {
        let mut ids = HashMap::new();
        for entry in entries.chunks_exact(ENTRY_BYTES) {
            let own_id = tags::FIRST_NAMED | little_endian(&entry[6..]) as u16;
            if let Some(id) = id_of_entry(entry, guids, strings) {
                ids.insert(own_id, id);
            }
        }
        Self(ids)
    }

    /// Our id for one of the file's, or `None` for a named property that we have no use for.
    pub fn translate(&self, id: u16) -> Option<u16> {
        if id < tags::FIRST_NAMED { Some(id) } else { self.0.get(&id).copied() }
    }
}

fn id_of_entry(entry: &[u8], guids: &[u8], strings: &[u8]) -> Option<u16> {
    let number_or_offset = little_endian(&entry[..4]) as usize;
    let set_and_kind = little_endian(&entry[4..6]) as usize;
    let is_string = set_and_kind & 1 == 1;
    if is_string {
        let length = u32_at(strings, number_or_offset).ok()?;
        return by_name(slice(strings, number_or_offset + 4, length as usize).ok()?);
    }
    let guid_index = (set_and_kind >> 1).checked_sub(FIRST_GUID_INDEX)?;
    by_number(guids.get(guid_index * GUID_BYTES..)?, number_or_offset as u32)
}

//! The hashes that ids are made from, and by which documents are recognised. They are part of the
//! formats of indexes and of the user's store.

use std::path::Path;

use foldhash::HashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::documents::key_of;
use super::error::Damaged;
use super::reader::Index;
use super::store::{Facts, link_hash};
use crate::document::{Kind, Row};

const HASHED_ID_DIGITS: usize = 12;

/// An id of hexadecimal digits. Equal documents take one seed after another.
pub fn hashed_id(hash: u64, seed: u64) -> String {
    format!("{:0HASHED_ID_DIGITS$x}", xxh3_64_with_seed(&hash.to_le_bytes(), seed) >> 16)
}

/// A hash of a document's text, or of its title if it has no text.
pub fn text_hash(title: Option<&str>, text: &str) -> u64 {
    link_hash(if text.is_empty() { title.or(Some(text)) } else { Some(text) })
}

/// A hash of a file's path, and of a member's name if the file is an archive.
pub fn place_hash(path: &Path, member: Option<&str>) -> u64 {
    xxh3_64_with_seed(path.as_os_str().as_encoded_bytes(), link_hash(member))
}

impl Facts {
    /// A hash of the title, the author and the date.
    pub fn heading(&self) -> u64 {
        let parts = [
            u64::from(self.subject).to_le_bytes(),
            self.author.to_le_bytes(),
            self.date.to_le_bytes(),
        ];
        xxh3_64(parts.as_flattened())
    }
}

/// The ids that version 0.1.0 gave to records and files, from all that they say. Saved trails and
/// users' scripts hold them.
#[derive(Default)]
pub struct FormerIds(HashMap<u64, Row>);

impl FormerIds {
    pub fn of(index: &Index) -> Result<Self, Damaged> {
        let mut rows = HashMap::default();
        for &row in index.live() {
            let facts = index.documents().facts(row)?;
            if !facts.is(Kind::Message) {
                rows.entry(key_of(&hashed_id(facts.content, 0))).or_insert(row);
            }
        }
        Ok(Self(rows))
    }

    /// Looks up just one id.
    pub fn find(index: &Index, id: &str) -> Result<Option<Row>, Damaged> {
        if id.len() != HASHED_ID_DIGITS {
            return Ok(None);
        }
        Ok(Self::of(index)?.row_of(id))
    }

    pub fn row_of(&self, id: &str) -> Option<Row> {
        self.0.get(&key_of(id)).copied()
    }
}

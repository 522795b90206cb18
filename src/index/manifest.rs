//! The record of one commit. It travels as the payload of tantivy's `meta.json`, so that one rename
//! commits the postings and our columns together.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::analysis::Language;

/// The version of everything that an index stores.
pub const FORMAT: u32 = 1;

/// The committed part of one file.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct FileExtent {
    /// The commit that started the file.
    pub commit: u64,
    pub bytes: u64,
    pub fingerprint: u64,
}

impl FileExtent {
    pub fn file_name(&self, name: &str) -> String {
        format!("{name}.{}.col", self.commit)
    }
}

pub type Extents = BTreeMap<String, FileExtent>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Manifest {
    /// The format version; its name also tells our payload from another program's.
    pub buckshot: u32,
    pub commit: u64,
    pub extents: Extents,
    #[serde(flatten)]
    pub about: About,
}

/// What is known of a collection without reading its columns.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct About {
    pub name: String,
    pub duplicates: usize,
    /// How many rows there were when the model was learned. Updates added the later ones.
    pub modelled: usize,
    /// How many documents have come or gone since then.
    pub changed: usize,
    /// How many updates have added postings since then.
    pub updates: usize,
    pub language: Language,
    /// How many documents there are in each language.
    pub languages: Vec<u32>,
    pub has_threads: bool,
    pub has_dates: bool,
    /// Whether some text had to be put together from another index's terms.
    pub has_stems: bool,
}

//! The record of one commit. It travels as the payload of tantivy's `meta.json`, so that one rename
//! commits the postings and our columns together.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::checksums::CheckedFile;
use crate::index::about::About;

/// The version of everything that an index stores, and of the analysis that its words and terms came
/// from. An index of an earlier format is opened only to be upgraded.
pub const FORMAT: u32 = 2;
pub const FIRST_FORMAT_WITH_CHECKSUMS: u32 = 2;

/// How many bytes at each end of a file its fingerprint covers. This is part of the format.
const FINGERPRINT_BYTES: usize = 256;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    /// The format version. Its name also tells our payload from another program's.
    pub buckshot: u32,
    /// Counts the commits, so that each can name its new files apart from those in use.
    pub commit: u64,
    /// By name of a column: its file.
    #[serde(rename = "extents")]
    pub files: BTreeMap<String, ColumnFile>,
    /// By name of a file, be it a column's or a segment's: where its checksums are.
    #[serde(default)]
    pub checked_files: BTreeMap<String, CheckedFile>,
    #[serde(flatten)]
    pub about: About,
}

/// The committed part of one column's file.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ColumnFile {
    /// The commit that started the file.
    pub commit: u64,
    pub bytes: u64,
    pub fingerprint: u64,
}

pub fn file_name(column: &str, commit: u64) -> String {
    format!("{column}.{commit}.col")
}

/// A hash of both ends of a file's first `bytes`, by which a file that has been replaced or cut
/// short is noticed on opening.
pub fn fingerprint(file: &File, bytes: u64) -> io::Result<u64> {
    let length = bytes.min(FINGERPRINT_BYTES as u64);
    let mut ends = [0; 2 * FINGERPRINT_BYTES];
    let (first, last) = ends.split_at_mut(FINGERPRINT_BYTES);
    file.read_exact_at(&mut first[..length as usize], 0)?;
    file.read_exact_at(&mut last[..length as usize], bytes - length)?;
    Ok(xxh3_64(&ends))
}

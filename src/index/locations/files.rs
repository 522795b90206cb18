//! What an index remembers of each file, by which an update tells what has changed. The order of
//! the fields of these types is part of the format.

use std::ffi::OsString;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use crate::document::Skipped;

/// A file's position in the list of one commit's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct FileId(u32);

impl FileId {
    pub fn new(position: usize) -> Self {
        Self(position as u32)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A file as it was when it was read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FileRecord {
    pub path: OsString,
    /// The source of those of its documents that name no better one.
    pub source: String,
    pub size: u64,
    /// A number that is different after every change of the file.
    pub stamp: i64,
    pub resume: Option<ResumePoint>,
    pub remarks: Remarks,
    /// Something was skipped for a reason outside the file, such as a missing permission.
    pub is_worth_retrying: bool,
}

/// Where the reading of a file may go on, if the file has only grown.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ResumePoint {
    pub offset: u64,
    /// A hash of all the bytes before it.
    pub hash: u64,
}

/// What could not be read, and what was chosen where a file left a choice.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Remarks {
    pub skipped: Vec<Skipped>,
    pub notes: Vec<String>,
}

//! What goes into a reading, and what comes out of it.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::document::{Document, Locator, Skipped};

/// A file to be read, or a folder that is read as one thing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    /// The absolute path, or `-` for standard input.
    pub path: PathBuf,
    /// The name of its folder, list or newsgroup: the source of documents that name no better one.
    pub source: String,
    /// Its size in bytes; 0 for a stream.
    pub size: u64,
    /// A number that is different after every change. A stream has always just changed.
    pub stamp: i64,
}

impl Input {
    /// Whether a file or folder is as it was when its input had this stamp. A folder's stamp is that
    /// of the files in it, which are not looked at.
    pub fn is_unchanged(meta: &Metadata, stamp: i64) -> bool {
        meta.is_dir() || file_stamp(meta) == stamp
    }

    /// Whether it can be read only once, as standard input and pipes can.
    pub fn is_stream(&self) -> bool {
        self.size == 0 && is_stream(&self.path)
    }
}

pub fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

/// Whether a path is standard input, a pipe or a device.
pub fn is_stream(path: &Path) -> bool {
    is_standard_input(path) || path.metadata().is_ok_and(|meta| !meta.is_file() && !meta.is_dir())
}

/// A file's `Input::stamp`. Programs can put back a file's modification time, as `cp -p` and `tar`
/// do, but not the time at which its inode changed.
pub fn file_stamp(meta: &Metadata) -> i64 {
    let parts =
        [meta.mtime(), meta.mtime_nsec(), meta.ctime(), meta.ctime_nsec(), meta.ino() as i64];
    xxh3_64(parts.map(i64::to_le_bytes).as_flattened()) as i64
}

/// A time in nanoseconds since 1970.
pub fn nanoseconds(time: SystemTime) -> i64 {
    match time.duration_since(UNIX_EPOCH) {
        Ok(after) => after.as_nanos() as i64,
        Err(before) => (before.duration().as_nanos() as i64).wrapping_neg(),
    }
}

/// What a walk over the sources found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Listing {
    /// The inputs without repeats, sorted by path, but with other programs' indexes at the end.
    pub inputs: Vec<Input>,
    /// What was passed over without being opened.
    pub skipped: Vec<Skipped>,
}

/// Where the reading of a file that only grows may resume. Indexes store this form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checkpoint {
    /// The start of the last message or record, which may have been incomplete.
    pub offset: u64,
    /// A hash of all the bytes before it.
    pub hash: u64,
}

/// One input to read.
#[derive(Clone, Copy, Debug)]
pub struct Task<'a> {
    /// The file.
    pub input: &'a Input,
    /// Where an earlier reading of it ended.
    pub resume: Option<Checkpoint>,
}

/// One copy of a document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    /// The document.
    pub document: Document,
    /// Its lists, newsgroups, folders, labels or feed: at least one, the main one first.
    pub sources: Vec<String>,
    /// Where in its input it lies.
    pub locator: Locator,
}

/// How the reading of one input went.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    /// What could not be read. After a resumed reading, only what follows `resumed_at`.
    pub skipped: Vec<Skipped>,
    /// What was chosen on the user's behalf. They name no path, so that equal notes merge.
    pub notes: Vec<String>,
    /// Where a later reading may resume.
    pub checkpoint: Option<Checkpoint>,
    /// Copies that start before this offset were not read again, and still stand.
    pub resumed_at: Option<u64>,
    /// Something was skipped for a reason outside the file, such as a missing permission or program.
    pub is_worth_retrying: bool,
    /// Its documents hold indexed terms, which may be stems, in place of their text.
    pub has_stems: bool,
}

/// Takes each document with the index of its task, from any thread and in any order.
pub type Sink<'a> = dyn Fn(usize, Found) -> anyhow::Result<()> + Sync + 'a;

//! Bytes to documents. Knows nothing of analysis or of the index.
//!
//! [`list`] finds the files. [`read`] takes off their compression (`stream`), recognises each by
//! its content (`format`), and either cuts it into messages or records that are parsed in parallel
//! (`batches`) or reads it as one document.

mod archive;
mod batches;
mod format;
mod formats;
mod limits;
mod names;
mod options;
mod original;
mod parallel;
mod reading;
mod sampling;
mod stream;
#[cfg(test)]
mod tests;
mod text;
mod walk;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::document::{Document, Extent, Skipped};

pub use formats::mail::{Attachment, attachments};
pub use formats::records::document_from_fields;
pub use options::{DateOrder, Options};
pub use original::{original, originals};
pub use reading::read;
pub use sampling::sample;
pub use walk::list;

/// A file to be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    /// The absolute path, or `-` for standard input.
    pub path: PathBuf,
    /// The name of its folder, list or newsgroup: the source of documents that name no better one.
    pub source: String,
    /// Its size in bytes; 0 for a stream.
    pub size: u64,
    /// When it last changed, in nanoseconds since 1970. A stream has always just changed.
    pub modified: i64,
}

impl Input {
    /// Whether it can be read only once, as standard input and pipes can.
    pub fn is_stream(&self) -> bool {
        self.size == 0 && is_stream(&self.path)
    }
}

fn is_stream(path: &Path) -> bool {
    path == Path::new("-") || path.metadata().is_ok_and(|meta| !meta.is_file() && !meta.is_dir())
}

/// What a walk over the sources found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Listing {
    /// The files, sorted by path and without repeats.
    pub inputs: Vec<Input>,
    /// What was passed over without being opened.
    pub skipped: Vec<Skipped>,
}

/// Where the reading of a file that only grows may resume.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checkpoint {
    /// The start of the last message or record, which may have been incomplete.
    pub offset: u64,
    /// A hash of all the bytes before it.
    pub hash: u64,
}

/// One file to read.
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
    /// Where in the file it lies.
    pub extent: Extent,
}

/// How the reading of one file went.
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
}

/// Takes each document with the index of its task, from any thread and in any order.
pub type Sink<'a> = dyn Fn(usize, Found) -> anyhow::Result<()> + Sync + 'a;

/// A document, with the sources that it names itself and any notes on how it was read.
#[derive(Debug, Default)]
struct Parsed {
    document: Document,
    sources: Vec<String>,
    notes: Vec<String>,
}

impl From<Document> for Parsed {
    fn from(document: Document) -> Self {
        Self { document, ..Self::default() }
    }
}

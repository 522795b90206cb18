//! What a build is asked to do, and what it answers.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::dedupe::IdMemory;
use super::origin::Origin;
use crate::document::Skipped;
use crate::index::VectorPosting;
use crate::ingest::Found;

/// What to build, and how.
pub struct Job<'a> {
    pub folder: PathBuf,
    pub origin: &'a Origin,
    pub amount: Amount,
    /// Read everything and learn the model again, whatever has changed.
    pub rebuild: bool,
    /// An index of up to this size is verified whole, and a larger one as far as it is read.
    pub verified_bytes: usize,
    /// Whether the index must outlast a power cut.
    pub durable: bool,
    pub observer: Observer<'a>,
    /// Where the ids of plain files are kept beyond this index.
    pub id_memory: Option<&'a dyn IdMemory>,
}

/// Is shown every document as it is read, with the position of its file in the listing.
pub type Observer<'a> = Option<&'a (dyn Fn(usize, &Found) + Sync)>;

impl<'a> Job<'a> {
    pub fn new(folder: &Path, origin: &'a Origin, amount: Amount) -> Self {
        let folder = folder.to_owned();
        Self {
            folder,
            origin,
            amount,
            rebuild: false,
            verified_bytes: 0,
            durable: false,
            observer: None,
            id_memory: None,
        }
    }

    pub fn observed_by(self, observer: Observer<'a>) -> Self {
        Self { observer, ..self }
    }
}

/// How much of the sources to read.
pub enum Amount {
    All,
    /// About this many bytes, from across them.
    Sample(u64),
    /// Just these documents, each with the position of its file in the listing.
    Given(Vec<(usize, Found)>),
}

/// How many documents a run added and removed. An edited document counts as both.
#[derive(Clone, Copy, Debug, Default)]
pub struct Changes {
    pub added: usize,
    pub removed: usize,
}

/// Refuses more documents than an index can number.
pub fn check_document_count(count: usize) -> anyhow::Result<()> {
    ensure!(
        count <= VectorPosting::ROW_LIMIT,
        "a collection can hold at most 16,777,216 documents; index a part of the sources"
    );
    Ok(())
}

/// Nothing could be read.
#[derive(Debug, thiserror::Error)]
pub struct NoDocuments {
    pub name: String,
    pub skipped: Vec<Skipped>,
}

/// With more than this many files named, the first line of the error would scroll out of sight.
const MAX_SKIPPED_SHOWN: usize = 20;

impl fmt::Display for NoDocuments {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "no documents in {}", self.name)?;
        for Skipped { path, reason } in self.skipped.iter().take(MAX_SKIPPED_SHOWN) {
            write!(out, "\n  skipped {path}: {reason}")?;
        }
        if self.skipped.len() > MAX_SKIPPED_SHOWN {
            write!(out, "\n  and {} more", self.skipped.len() - MAX_SKIPPED_SHOWN)?;
        }
        Ok(())
    }
}

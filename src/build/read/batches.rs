//! Batches of words, which wait in memory or on disk until the whole collection has been seen.

use std::fs::File;
use std::io::{self, Seek, SeekFrom};
use std::sync::Mutex;

use crate::analysis::TokenBatch;
use crate::build::locks::lock;
use crate::index::CopyId;

enum Storage {
    Memory(TokenBatch),
    /// Its offset in the scratch file.
    Disk(u64),
}

struct WaitingBatch {
    storage: Storage,
    /// The stored copy behind each of its texts.
    copies: Vec<CopyId>,
}

/// A full batch that has been written out to save memory.
pub struct SpilledBatch(WaitingBatch);

/// All the batches of a run, numbered from 0.
pub struct Batches {
    batches: Vec<WaitingBatch>,
    file: Mutex<File>,
}

impl Batches {
    pub fn new(scratch_file: File) -> Self {
        Self { batches: Vec::new(), file: Mutex::new(scratch_file) }
    }

    /// Writes a batch to disk, from any thread. It gets its number from [`Self::add_spilled`].
    pub fn spill(&self, batch: &TokenBatch, copies: Vec<CopyId>) -> io::Result<SpilledBatch> {
        let mut file = lock(&self.file);
        let storage = Storage::Disk(file.stream_position()?);
        batch.write(&mut *file)?;
        Ok(SpilledBatch(WaitingBatch { storage, copies }))
    }

    pub fn add_spilled(&mut self, SpilledBatch(batch): SpilledBatch) {
        self.batches.push(batch);
    }

    /// Adds a batch that stays in memory.
    pub fn add(&mut self, batch: TokenBatch, copies: Vec<CopyId>) {
        self.batches.push(WaitingBatch { storage: Storage::Memory(batch), copies });
    }

    pub fn count(&self) -> usize {
        self.batches.len()
    }

    /// The stored copy behind each text of a batch.
    pub fn copies(&self, number: usize) -> &[CopyId] {
        &self.batches[number].copies
    }

    /// Works on a batch, which is in memory at least for that long.
    pub fn with_batch<T>(
        &self,
        number: usize,
        work: impl FnOnce(&TokenBatch) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        match &self.batches[number].storage {
            Storage::Memory(batch) => work(batch),
            Storage::Disk(offset) => work(&self.load(*offset)?),
        }
    }

    fn load(&self, offset: u64) -> io::Result<TokenBatch> {
        let mut file = lock(&self.file);
        file.seek(SeekFrom::Start(offset))?;
        TokenBatch::read(&mut *file)
    }
}

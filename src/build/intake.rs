//! Taking documents in from many threads at once: each is stored, and split into words once.

use std::fs::File;
use std::io::{self, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use rayon::prelude::*;

use super::facts::facts;
use crate::analysis::{Batch, Tokeniser};
use crate::document::Document;
use crate::index::{Block, ColumnWriters, Sighting};

/// How many words all threads together hold in memory, and the bounds for one. A full batch goes to
/// disk, and later becomes one tantivy segment.
const WORDS_IN_MEMORY: usize = 24 << 20;
const BATCH_WORDS: (usize, usize) = (1 << 20, 6 << 20);

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn unlock<T>(mutex: Mutex<T>) -> T {
    mutex.into_inner().unwrap_or_else(PoisonError::into_inner)
}

/// A batch that waits, in memory or on disk, until the whole collection has been seen.
pub struct Spool {
    place: Place,
    /// The stored copy behind each of its texts.
    pub copies: Vec<u32>,
}

enum Place {
    Memory(Batch),
    Disk(u64),
}

/// All the batches of a run.
pub struct Spools {
    pub spools: Vec<Spool>,
    file: Mutex<File>,
}

impl Spools {
    pub fn hold(&mut self, batch: Batch, copies: Vec<u32>) {
        self.spools.push(Spool { place: Place::Memory(batch), copies });
    }

    pub fn with<T>(&self, spool: &Spool, work: impl FnOnce(&Batch) -> T) -> io::Result<T> {
        match spool.place {
            Place::Memory(ref batch) => Ok(work(batch)),
            Place::Disk(offset) => {
                let mut file = lock(&self.file);
                file.seek(SeekFrom::Start(offset))?;
                let batch = Batch::read(&mut *file)?;
                drop(file);
                Ok(work(&batch))
            }
        }
    }
}

#[derive(Default)]
struct Worker {
    block: Block,
    /// The sightings of the block's documents, whose copies have no numbers yet.
    waiting: Vec<Sighting>,
    sightings: Vec<Sighting>,
    tokeniser: Tokeniser,
    copies: Vec<u32>,
    spools: Vec<Spool>,
}

pub struct Intake<'a> {
    columns: Mutex<&'a mut ColumnWriters>,
    /// By content hash: the copies that the index holds already.
    known: HashMap<u64, u32>,
    workers: Vec<Mutex<Worker>>,
    spill: Mutex<File>,
    batch_words: usize,
}

impl<'a> Intake<'a> {
    pub fn new(
        folder: &Path,
        columns: &'a mut ColumnWriters,
        known: HashMap<u64, u32>,
    ) -> io::Result<Self> {
        let threads = rayon::current_num_threads();
        Ok(Self {
            columns: Mutex::new(columns),
            known,
            workers: (0..threads).map(|_| Mutex::default()).collect(),
            spill: Mutex::new(tempfile::tempfile_in(folder)?),
            batch_words: (WORDS_IN_MEMORY / threads).clamp(BATCH_WORDS.0, BATCH_WORDS.1),
        })
    }

    pub fn add(&self, document: &Document, sighting: Sighting) -> anyhow::Result<()> {
        let facts = facts(document);
        let worker = &mut *lock(
            &self.workers[rayon::current_thread_index().unwrap_or(0) % self.workers.len()],
        );
        if let Some(&copy) = self.known.get(&facts.content) {
            worker.sightings.push(Sighting { copy, ..sighting });
            return Ok(());
        }
        worker.block.add(document, facts)?;
        worker.waiting.push(sighting);
        worker.tokeniser.add(document);
        let batch_is_full = worker.tokeniser.batch.token_count() >= self.batch_words;
        if batch_is_full || worker.block.is_full() {
            self.write_block(worker)?;
        }
        if batch_is_full {
            let batch = std::mem::take(&mut worker.tokeniser).batch;
            let mut spill = lock(&self.spill);
            let place = Place::Disk(spill.stream_position()?);
            batch.write(&mut *spill)?;
            worker.spools.push(Spool { place, copies: std::mem::take(&mut worker.copies) });
        }
        Ok(())
    }

    fn write_block(&self, worker: &mut Worker) -> io::Result<()> {
        if !worker.waiting.is_empty() {
            worker.block.compress()?;
            let copies = worker.block.write(&mut lock(&self.columns))?;
            let numbered = worker.waiting.drain(..).zip(copies.clone());
            worker.sightings.extend(numbered.map(|(sighting, copy)| Sighting { copy, ..sighting }));
            worker.copies.extend(copies);
        }
        Ok(())
    }

    pub fn finish(self) -> io::Result<(Vec<Sighting>, Spools)> {
        self.workers.par_iter().try_for_each(|worker| self.write_block(&mut lock(worker)))?;
        let mut sightings = Vec::new();
        let mut spools = Spools { spools: Vec::new(), file: self.spill };
        for mut worker in self.workers.into_iter().map(unlock) {
            sightings.append(&mut worker.sightings);
            spools.spools.append(&mut worker.spools);
            spools.hold(worker.tokeniser.batch, worker.copies);
        }
        Ok((sightings, spools))
    }
}

//! Taking documents in from many threads at once: each is stored, and split into words once.

use std::io;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use foldhash::HashMap;
use rayon::prelude::*;

use super::batches::{Batches, SpilledBatch};
use super::facts::{facts_of, twin_key};
use crate::analysis::Tokeniser;
use crate::build::job::check_document_count;
use crate::build::locks::{into_inner, lock};
use crate::index::{
    CopyBlock, CopyId, Facts, FileId, IndexWriter, LONG_TEXT_BYTES, Location, MemberId, NameTable,
    ScratchArray, SourceSetId, StoreWriter,
};
use crate::ingest::Found;

/// How many words all threads together hold in memory. A full batch goes to disk, and later
/// becomes one tantivy segment.
const WORDS_IN_MEMORY: usize = 24 << 20;
/// Smaller batches would leave searches too many segments to visit.
const MIN_BATCH_WORDS: usize = 1 << 20;
/// Larger ones would take too much memory while their occurrences are sorted into a segment.
const MAX_BATCH_WORDS: usize = 6 << 20;
/// A text takes as much memory as this many words, besides its own.
const WORDS_PER_TEXT: usize = 12;

/// A location whose copy has no number yet.
#[derive(Clone, Copy)]
struct PendingLocation {
    start: u64,
    end: u64,
    hash: u64,
    file: FileId,
    member: MemberId,
    sources: SourceSetId,
}

impl PendingLocation {
    fn of_copy(self, copy: CopyId) -> Location {
        let Self { start, end, hash, file, member, sources } = self;
        Location { start, end, hash, file, member, sources, copy }
    }
}

/// What one thread has taken in.
#[derive(Default)]
struct Worker {
    block: CopyBlock,
    /// By document of `block`: where it was found.
    pending: Vec<PendingLocation>,
    /// Those that have a copy, and have not yet gone to disk.
    locations: Vec<Location>,
    tokeniser: Tokeniser,
    /// By text of the tokeniser's batch: its copy, as far as blocks have been written.
    copies: Vec<CopyId>,
    spilled: Vec<SpilledBatch>,
}

pub struct Intake<'a> {
    store: Mutex<&'a mut StoreWriter>,
    /// By content hash: the copies that the base holds already.
    known_copies: HashMap<u64, CopyId>,
    names: Mutex<NameTable>,
    /// They wait on disk, so that too many documents are refused before they fill the memory.
    locations: Mutex<ScratchArray<Location>>,
    count: AtomicUsize,
    workers: Vec<Mutex<Worker>>,
    batches: Batches,
    batch_words: usize,
}

impl<'a> Intake<'a> {
    pub fn new(writer: &'a mut IndexWriter) -> io::Result<Self> {
        let stored = writer.store.reader()?;
        let copies = (0..stored.copy_count()).map(CopyId::new);
        let known_copies = copies.map(|copy| (stored.facts(copy).content, copy)).collect();
        let threads = rayon::current_num_threads();
        Ok(Self {
            store: Mutex::new(&mut writer.store),
            known_copies,
            names: Mutex::default(),
            locations: Mutex::new(writer.scratch.array()?),
            count: AtomicUsize::new(0),
            workers: (0..threads).map(|_| Mutex::default()).collect(),
            batches: Batches::new(writer.scratch.file()?),
            batch_words: (WORDS_IN_MEMORY / threads).clamp(MIN_BATCH_WORDS, MAX_BATCH_WORDS),
        })
    }

    pub fn add(&self, file: FileId, found: &Found) -> anyhow::Result<()> {
        self.add_with_facts(file, found, facts_of(&found.document))
    }

    pub fn add_with_facts(&self, file: FileId, found: &Found, facts: Facts) -> anyhow::Result<()> {
        check_document_count(self.count.fetch_add(1, Ordering::Relaxed) + 1)?;
        let location = self.locate(file, found);
        // A caller from outside the pool shares the first worker, which is why each has a lock.
        let thread = rayon::current_thread_index().unwrap_or(0);
        let worker = &mut *lock(&self.workers[thread % self.workers.len()]);
        if let Some(&copy) = self.known_copies.get(&facts.content) {
            worker.locations.push(location.of_copy(copy));
            return Ok(());
        }

        if found.document.text.len() >= LONG_TEXT_BYTES {
            self.write_block(worker)?;
        }
        worker.block.add(&found.document, facts, twin_key(&found.document))?;
        worker.pending.push(location);
        if worker.block.is_full() {
            self.write_block(worker)?;
        }
        worker.tokeniser.add(&found.document);
        let batch = &worker.tokeniser.batch;
        if batch.token_count() + batch.texts.len() * WORDS_PER_TEXT >= self.batch_words {
            self.write_block(worker)?;
            let batch = std::mem::take(&mut worker.tokeniser).batch;
            let copies = std::mem::take(&mut worker.copies);
            worker.spilled.push(self.batches.spill(&batch, copies)?);
        }
        Ok(())
    }

    fn locate(&self, file: FileId, found: &Found) -> PendingLocation {
        let locator = &found.locator;
        let mut names = lock(&self.names);
        PendingLocation {
            start: locator.start(),
            end: locator.end(),
            hash: locator.hash,
            file,
            member: names.member(locator.member.as_deref()),
            sources: names.source_set(&found.sources),
        }
    }

    fn write_block(&self, worker: &mut Worker) -> io::Result<()> {
        if worker.block.is_empty() {
            return Ok(());
        }
        let compressed = worker.block.compress()?;
        let copies = lock(&self.store).write(compressed)?;
        for (location, copy) in worker.pending.drain(..).zip(copies) {
            worker.locations.push(location.of_copy(copy));
            worker.copies.push(copy);
        }
        lock(&self.locations).append(&worker.locations)?;
        worker.locations.clear();
        Ok(())
    }

    /// The locations of all that was added, the names in them, and the words of the new copies.
    pub fn finish(self) -> io::Result<(Vec<Location>, NameTable, Batches)> {
        self.workers.par_iter().try_for_each(|worker| self.write_block(&mut lock(worker)))?;
        let mut locations = into_inner(self.locations).finish()?.to_vec();
        let mut batches = self.batches;
        for mut worker in self.workers.into_iter().map(into_inner) {
            locations.append(&mut worker.locations);
            for spilled in worker.spilled {
                batches.add_spilled(spilled);
            }
            batches.add(worker.tokeniser.batch, worker.copies);
        }
        Ok((locations, into_inner(self.names), batches))
    }
}

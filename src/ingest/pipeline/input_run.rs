//! The state of a reading: what all its inputs share, and what is gathered for each.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use anyhow::anyhow;

use super::people::PeopleFiles;
use crate::document::{Position, Skipped};
use crate::ingest::fault::Fault;
use crate::ingest::globs::Globs;
use crate::ingest::input::{Checkpoint, Found, Input, Outcome, Sink, is_standard_input};
use crate::ingest::options::Options;
use crate::ingest::stream::{CountingReader, Stream};
use crate::ingest::unpack::{Meter, Unpacked, unpack};
use crate::progress::Progress;

/// How many of an input's bad records are named one by one. The index stores every name, and a
/// file in the wrong format may have millions.
const MAX_NAMED_RECORDS: usize = 1000;

/// What all the inputs of one reading share.
pub struct Run<'a> {
    pub options: &'a Options,
    pub globs: Globs,
    pub people_files: PeopleFiles,
    progress: &'a Progress,
    sink: &'a Sink<'a>,
    /// The first error that ends the whole run.
    error: OnceLock<anyhow::Error>,
}

impl<'a> Run<'a> {
    pub fn new(
        options: &'a Options,
        progress: &'a Progress,
        sink: &'a Sink<'a>,
    ) -> anyhow::Result<Self> {
        let globs = Globs::new(&options.glob)?;
        let people_files = PeopleFiles::default();
        Ok(Self { options, globs, people_files, progress, sink, error: OnceLock::new() })
    }

    /// Ends the run with this error, unless it has ended already.
    pub fn fail(&self, error: anyhow::Error) {
        self.error.get_or_init(|| error);
    }

    pub fn finish(self) -> anyhow::Result<()> {
        if let Some(error) = self.error.into_inner() {
            return Err(error);
        }
        Ok(self.progress.check()?)
    }
}

/// Which of an input's documents are wanted.
pub enum Portion {
    All {
        resume: Option<Checkpoint>,
    },
    /// Those that start in the windows or, where the input cannot seek, its first `bytes`.
    Sample {
        windows: Vec<Range<u64>>,
        bytes: u64,
    },
}

/// Which record of an item could not be read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum BadRecord {
    AtLine(usize),
    Numbered(u64),
}

/// Something that could not be read. The order of the fields is the order in which they are listed.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Failure {
    path: String,
    /// `None` is the item as a whole.
    record: Option<BadRecord>,
    reason: String,
}

impl From<Failure> for Skipped {
    fn from(Failure { path, record, reason }: Failure) -> Self {
        let reason = match record {
            Some(BadRecord::AtLine(line)) => format!("line {line}: {reason}"),
            Some(BadRecord::Numbered(number)) => format!("record {number}: {reason}"),
            None => reason,
        };
        Self { path, reason }
    }
}

/// What the threads gather as they read one input.
#[derive(Default)]
struct Gathered {
    outcome: Outcome,
    /// A set, since every message of a mailbox may bring a note of its own.
    notes: BTreeSet<String>,
    failures: Vec<Failure>,
    unnamed_records: u64,
}

/// The reading of one input, with all the members that it may have.
pub struct InputRun<'a> {
    pub run: &'a Run<'a>,
    pub input: &'a Input,
    pub portion: Portion,
    pub meter: Meter,
    /// The number by which the sink knows the input.
    index: usize,
    sampled_bytes: AtomicU64,
    gathered: Mutex<Gathered>,
}

impl<'a> InputRun<'a> {
    pub fn new(run: &'a Run<'a>, index: usize, input: &'a Input, portion: Portion) -> Self {
        Self {
            run,
            input,
            portion,
            meter: Meter::default(),
            index,
            sampled_bytes: AtomicU64::new(0),
            gathered: Mutex::default(),
        }
    }

    /// Opens the input at its start. A folder opens as a stream that ends at once in an error.
    pub fn open(&self) -> Result<Unpacked<'_>, Fault> {
        let reader: Box<dyn Read> = if is_standard_input(&self.input.path) {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(&self.input.path)?)
        };
        let mut offset = 0;
        let on_read = move |count| {
            offset += count;
            self.advance_to(offset);
            Ok(())
        };
        unpack(Stream::new(CountingReader { reader, on_read }, self.input.size), &self.meter)
    }

    pub fn is_sample(&self) -> bool {
        match self.portion {
            Portion::All { .. } => false,
            Portion::Sample { .. } => true,
        }
    }

    /// Fails with `Fault::Stopped` once no more of this input is wanted.
    pub fn check(&self) -> Result<(), Fault> {
        self.run.progress.check()?;
        let has_enough = match self.portion {
            Portion::All { .. } => false,
            Portion::Sample { bytes, .. } => self.sampled_bytes.load(Relaxed) >= bytes,
        };
        if has_enough || self.run.error.get().is_some() {
            return Err(Fault::Stopped);
        }
        Ok(())
    }

    /// Records that the input has been read up to `offset`. Bytes that are read twice count once.
    pub fn advance_to(&self, offset: u64) {
        let new_bytes = self.meter.reach(offset);
        if !self.is_sample() {
            self.run.progress.advance(new_bytes);
        }
    }

    /// Gives the sink a document. `path` names its file or member, should the sink panic.
    pub fn send(&self, found: Found, path: impl FnOnce() -> String) {
        if self.is_sample() {
            self.sampled_bytes.fetch_add(sample_size(&found), Relaxed);
        } else {
            self.run.progress.count_documents(1);
        }
        // A panic in the sink is no fault of the file's, so it must not pass for a skipped record.
        match catch_unwind(AssertUnwindSafe(|| (self.run.sink)(self.index, found))) {
            Ok(Ok(())) => {}
            Ok(Err(error)) => self.run.fail(error),
            Err(_) => self.run.fail(anyhow!("internal error on a document of {}", path())),
        }
    }

    /// Names an item, or one record of it, as not read.
    pub fn record_fault(&self, path: String, record: Option<BadRecord>, fault: &Fault) {
        let mut gathered = self.gathered();
        if record.is_none() {
            gathered.outcome.is_worth_retrying |= fault.is_worth_retrying();
        } else if gathered.failures.len() >= MAX_NAMED_RECORDS {
            gathered.unnamed_records += 1;
            return;
        }
        gathered.failures.push(Failure { path, record, reason: fault.reason() });
    }

    pub fn note(&self, note: String) {
        self.gathered().notes.insert(note);
    }

    pub fn update_outcome(&self, update: impl FnOnce(&mut Outcome)) {
        update(&mut self.gathered().outcome);
    }

    fn gathered(&self) -> MutexGuard<'_, Gathered> {
        self.gathered.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The outcome, in an order that does not depend on the threads.
    pub fn finish(self) -> Outcome {
        self.advance_to(self.input.size);
        let Gathered { mut outcome, notes, mut failures, unnamed_records } =
            self.gathered.into_inner().unwrap_or_else(PoisonError::into_inner);
        failures.sort();
        outcome.skipped = failures.into_iter().map(Skipped::from).collect();
        if unnamed_records > 0 {
            outcome.skipped.push(Skipped {
                path: self.input.path.display().to_string(),
                reason: format!("{unnamed_records} more records could not be read"),
            });
        }
        outcome.notes = Vec::from_iter(notes);
        outcome
    }
}

/// How much of a sample's budget a document uses.
pub fn sample_size(found: &Found) -> u64 {
    match found.locator.position() {
        Position::Bytes(range) => range.end - range.start,
        Position::Number(_) => found.document.text.len() as u64,
    }
}

//! Reading files: from a path to the sink, with a record of what went wrong on the way.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use anyhow::{Result, anyhow, bail, ensure};
use xxhash_rust::xxh3::xxh3_64;

use super::batches::{self, Position, Splitter};
use super::format::{self, Format, Many, Source};
use super::formats::mail::public_inbox;
use super::names::Globs;
use super::stream::{GLANCE, Meter, Stream, Watched};
use super::{
    Checkpoint, Found, Input, Options, Outcome, Parsed, Sink, Task, archive, names, parallel,
    sampling,
};
use crate::document::{Extent, Skipped};
use crate::progress::Progress;

/// How many of a file's bad records are named one by one.
const NAMED_FAULTS: usize = 1000;

/// Reads every task's file on the current rayon pool, and gives an outcome for each. A bad file or
/// record is recorded there; only cancellation and the sink's errors end the run.
pub fn read(
    tasks: &[Task],
    options: &Options,
    progress: &Progress,
    sink: &Sink,
) -> Result<Vec<Outcome>> {
    let run = Run::new(options, progress, sink)?;
    let outcomes: Vec<OnceLock<Outcome>> = tasks.iter().map(|_| OnceLock::new()).collect();
    parallel::for_each(tasks.len(), |index| {
        let Task { input, resume } = tasks[index];
        outcomes[index].get_or_init(|| run.read(index, input, Portion::All { resume }));
    });
    run.finish()?;
    Ok(outcomes.into_iter().map(|outcome| outcome.into_inner().unwrap_or_default()).collect())
}

/// Which of a file's documents are wanted.
pub enum Portion {
    All {
        resume: Option<Checkpoint>,
    },
    /// Those that start in the windows or, where the file cannot seek, its first `bytes`.
    Sample {
        windows: Vec<Range<u64>>,
        bytes: u64,
    },
}

/// What all the files of one reading share.
pub struct Run<'a> {
    options: &'a Options,
    globs: Globs,
    progress: &'a Progress,
    sink: &'a Sink<'a>,
    sink_error: OnceLock<anyhow::Error>,
}

impl<'a> Run<'a> {
    pub fn new(options: &'a Options, progress: &'a Progress, sink: &'a Sink<'a>) -> Result<Self> {
        Ok(Self {
            options,
            globs: Globs::new(&options.glob)?,
            progress,
            sink,
            sink_error: OnceLock::new(),
        })
    }

    pub fn read(&self, index: usize, input: &Input, portion: Portion) -> Outcome {
        let file = FileRun {
            run: self,
            index,
            input,
            portion,
            meter: Meter::default(),
            delivered: AtomicU64::new(0),
            unnamed_faults: AtomicU64::new(0),
            outcome: Mutex::default(),
        };
        let name = input.path.file_name().unwrap_or_default().to_string_lossy();
        let item = Item { file: &file, member: None, name: &name, source: &input.source, depth: 0 };
        item.attempt(|| item.read_file());
        file.advance_to(input.size);
        let unnamed = file.unnamed_faults.load(Relaxed);
        let mut outcome = std::mem::take(&mut *file.outcome());
        // By length first, so that line 9 comes before line 10.
        let order = |skipped: &Skipped| {
            (skipped.path.clone(), skipped.reason.find(':'), skipped.reason.clone())
        };
        outcome.skipped.sort_by_cached_key(order);
        if unnamed > 0 {
            let reason = format!("{unnamed} more records could not be read");
            outcome.skipped.push(Skipped { path: item.path(), reason });
        }
        outcome.notes.sort();
        outcome
    }

    pub fn finish(self) -> Result<()> {
        self.sink_error.into_inner().map_or(Ok(()), Err)?;
        Ok(self.progress.check()?)
    }
}

/// The reading of one file, with all the members that it may have.
pub struct FileRun<'a> {
    run: &'a Run<'a>,
    index: usize,
    input: &'a Input,
    portion: Portion,
    pub meter: Meter,
    delivered: AtomicU64,
    unnamed_faults: AtomicU64,
    outcome: Mutex<Outcome>,
}

impl FileRun<'_> {
    /// Fails once no more of this file is wanted.
    pub fn check(&self) -> Result<()> {
        self.run.progress.check()?;
        let enough = matches!(self.portion, Portion::Sample { bytes, .. } if self.delivered.load(Relaxed) >= bytes);
        ensure!(!enough && self.run.sink_error.get().is_none(), "stopped");
        Ok(())
    }

    fn outcome(&self) -> MutexGuard<'_, Outcome> {
        self.outcome.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Records that the file has been read up to `offset`. Bytes that are read twice count once.
    pub fn advance_to(&self, offset: u64) {
        let before = self.meter.packed.fetch_max(offset, Relaxed);
        if matches!(self.portion, Portion::All { .. }) {
            self.run.progress.advance(offset.saturating_sub(before));
        }
    }

    fn open(&self) -> Result<Stream<'_>> {
        let Input { path, size, .. } = self.input;
        let reader: Box<dyn Read> = if path == Path::new("-") {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(path)?)
        };
        let mut offset = 0;
        let watch = move |count| {
            offset += count;
            self.advance_to(offset);
            Ok(())
        };
        Ok(Stream::new(Watched(reader, watch), *size).unwrapped(&self.meter)?)
    }
}

/// A file, or a member of one.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub file: &'a FileRun<'a>,
    pub member: Option<&'a str>,
    /// The file name, without its folders.
    pub name: &'a str,
    /// The source of its documents, unless they name their own.
    pub source: &'a str,
    /// How many archives it lies within.
    pub depth: usize,
}

/// The reason given for an item whose parser panicked.
pub const PANICKED: &str = "its parser failed on it";

/// Runs a parser, turning a panic into an error.
fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(anyhow!(PANICKED)))
}

impl Item<'_> {
    fn path(&self) -> String {
        let path = self.file.input.path.display();
        self.member.map_or_else(|| path.to_string(), |member| format!("{path}/{member}"))
    }

    /// Names the item, or a part of it, as not read.
    pub fn skip(&self, reason: String) {
        let mut outcome = self.file.outcome();
        if outcome.skipped.len() < NAMED_FAULTS || !reason.starts_with("line ") {
            outcome.skipped.push(Skipped { path: self.path(), reason });
        } else {
            self.file.unnamed_faults.fetch_add(1, Relaxed);
        }
    }

    fn note(&self, note: String) {
        let notes = &mut self.file.outcome().notes;
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    /// Does the work of reading the item, and names the item as skipped if that fails.
    pub fn attempt(&self, work: impl FnOnce() -> Result<()>) {
        if self.file.check().is_ok()
            && let Err(error) = guarded(work)
        {
            // Being told to stop is no fault of the item's.
            if self.file.check().is_ok() {
                let mut causes =
                    error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
                self.file.outcome().is_worth_retrying |=
                    causes.any(|cause| cause.raw_os_error().is_some());
                self.skip(format!("{error:#}"));
            }
        }
    }

    /// Parses the document that lies in `bytes` at offset `start`, and gives it to the sink.
    pub fn deliver(
        &self,
        bytes: &[u8],
        start: u64,
        parse: impl FnOnce() -> Result<Option<Parsed>>,
    ) -> Result<()> {
        let FileRun { run, index, portion, delivered, .. } = self.file;
        self.file.check()?;
        let Some(Parsed { document, mut sources, notes }) = guarded(parse)? else { return Ok(()) };
        notes.into_iter().for_each(|note| self.note(note));
        // A cross-posted article is filed under the group in whose folder it was found.
        if sources.is_empty()
            || document
                .field("newsgroups")
                .any(|groups| groups.split([',', ' ']).any(|group| group == self.source))
        {
            sources = vec![self.source.to_owned()];
        }
        let size = bytes.len() as u64;
        let member = self.member.map(str::to_owned);
        let extent = Extent { member, bytes: start..start + size, hash: xxh3_64(bytes) };
        match portion {
            Portion::All { .. } => run.progress.count_documents(1),
            Portion::Sample { .. } => _ = delivered.fetch_add(size, Relaxed),
        }
        // A panic in the sink is no fault of the file's, so it must not pass for a skipped record.
        let found = Found { document, sources, extent };
        let sunk = catch_unwind(AssertUnwindSafe(|| (run.sink)(*index, found)));
        if let Err(error) =
            sunk.unwrap_or_else(|_| Err(anyhow!("internal error on a document of {}", self.path())))
        {
            run.sink_error.get_or_init(|| error);
        }
        Ok(())
    }

    /// Whether the `--glob` patterns let a member in. All are, if the archive itself was asked for.
    pub fn admits(&self, member: &str) -> bool {
        let (globs, within) = (&self.file.run.globs, archive::path_within(self.member, member));
        !globs.excludes(Path::new(&within)) && globs.includes(&self.file.input.path.join(within))
    }

    /// The file, if the item is all of one and `stream` gives its bytes as they lie on disk.
    fn seekable(&self, stream: &Stream) -> Option<&Path> {
        let input = self.file.input;
        (stream.is_plain && self.member.is_none() && input.size > 0).then_some(&input.path)
    }

    fn read_file(&self) -> Result<()> {
        let Input { path, size, .. } = self.file.input;
        let mut stream = self.file.open()?;
        // Trying first spares every ordinary file a system call.
        if stream.peek(1).is_empty() && path.is_dir() {
            let ids = public_inbox::messages(path)?;
            return archive::read(self, self.source, |visit| {
                public_inbox::visit(path, &ids, *size, visit)
            });
        }
        self.read_stream(stream)
    }

    /// Reads a stream whose compression has been taken off.
    pub fn read_stream(&self, mut stream: Stream) -> Result<()> {
        let options = self.file.run.options;
        match format::recognise(&mut stream, self.name, options)? {
            Format::One(format) => {
                let bytes = stream.whole()?;
                self.deliver(&bytes, 0, || format.parse(&bytes, self.name, options).map(Some))
            }
            Format::Many(Many { splitter, start, notes, source }) => {
                notes.into_iter().for_each(|note| self.note(note));
                let source = match &source {
                    Source::File => names::file_source(self.name, self.source),
                    Source::Folder => self.source,
                    Source::Named(name) => name,
                };
                Item { source, ..*self }.read_many(&*splitter, stream, start as u64)
            }
            Format::Archive(archive) => {
                let (file, top) = (self.seekable(&stream), names::title(self.name));
                let top = if top.is_empty() { self.source } else { top };
                archive::read(self, top, |visit| {
                    archive.visit(stream, file, &self.file.meter, visit)
                })
            }
        }
    }

    fn read_many(&self, splitter: &dyn Splitter, mut stream: Stream, start: u64) -> Result<()> {
        let input = self.file.input;
        let can_seek = self.seekable(&stream).is_some();
        let settled = splitter.settled_after().filter(|_| can_seek);
        let mut position = Position::default();
        match &self.file.portion {
            Portion::Sample { windows, .. }
                if can_seek && splitter.find_start(stream.peek(8 * GLANCE)).is_some() =>
            {
                return sampling::read_windows(self, splitter, &input.path, windows, start);
            }
            &Portion::All { resume: Some(resume) }
                if settled.is_some() && resume.offset > start =>
            {
                position.skip(&mut stream, resume.offset);
                let next = [b"\n", stream.peek(GLANCE)].concat();
                if position.checkpoint() != resume || splitter.find_start(&next) != Some(1) {
                    let mut stream = self.file.open()?;
                    position = Position::default();
                    position.skip(&mut stream, start);
                    return self.read_rest(splitter, stream, position, settled);
                }
                self.file.outcome().resumed_at = Some(resume.offset);
            }
            _ => position.skip(&mut stream, start),
        }
        self.read_rest(splitter, stream, position, settled)
    }

    fn read_rest(
        &self,
        splitter: &dyn Splitter,
        mut stream: Stream,
        position: Position,
        settled: Option<u64>,
    ) -> Result<()> {
        let Some(last) = batches::read(self, splitter, &mut stream, position, u64::MAX)? else {
            bail!("holds no records");
        };
        if settled.is_some_and(|settled| last.offset >= settled) {
            self.file.outcome().checkpoint = Some(last);
        }
        Ok(())
    }
}

//! The pipeline from sources to a committed index, for a new one and for an update alike: read,
//! merge copies, thread, analyse, derive vectors, commit.

mod analyse;
mod catalogue;
mod facts;
mod foreign;
mod intake;
mod merge;
mod nearness;
mod origin;
mod people;
mod reading;
mod rows;
mod threads;
mod vectors;
mod vocabulary;

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
pub use foreign::STEMS;
use merge::{Merged, Past};
pub use origin::{Origin, Remarks};
use people::People;
use rayon::prelude::*;
pub use reading::{Amount, list};
use reading::{Reading, Survey};

use crate::analysis::Language;
use crate::document::Skipped;
use crate::index::{self, About, Claim, Holder, Index, NO_DATE, OpenError, Store, Writer};
use crate::ingest::{Found, Input, Listing};
use crate::progress::Progress;

#[allow(dead_code)] // SHIM
pub type Observer<'a> = Onlooker<'a>;

/// The model is learned again once one document in this many has come or gone.
const RELEARN_AFTER_ONE_IN: usize = 10;
/// Every update adds a segment that searches must visit, so this many call for a fresh start too.
const MOST_UPDATES: usize = 100;

/// What to build, and how.
pub struct Job<'a> {
    pub folder: PathBuf,
    pub origin: &'a Origin,
    pub amount: Amount,
    /// Read everything and learn the model again, whatever has changed.
    pub rebuild: bool,
    /// Whether the index must outlast a power cut.
    pub durable: bool,
    pub onlooker: Onlooker<'a>,
}

/// Is shown every document as it is read, with the number of its file.
pub type Onlooker<'a> = Option<&'a (dyn Fn(usize, &Found) + Sync)>;

impl<'a> Job<'a> {
    #[allow(dead_code)] // SHIM
    pub fn observed_by(self, observer: Observer<'a>) -> Self {
        Self { onlooker: observer, ..self }
    }

    pub fn new(folder: &Path, origin: &'a Origin, amount: Amount) -> Self {
        Self {
            folder: folder.to_owned(),
            origin,
            amount,
            rebuild: false,
            durable: false,
            onlooker: None,
        }
    }
}

/// How many documents a run added and removed. An edited document counts as both.
#[derive(Clone, Copy, Debug, Default)]
pub struct Changes {
    pub added: usize,
    pub removed: usize,
}

/// Nothing could be read.
#[derive(Debug, thiserror::Error)]
pub struct NoDocuments {
    name: String,
    skipped: Vec<Skipped>,
}

impl std::fmt::Display for NoDocuments {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        const NAMED: usize = 20;
        write!(out, "no documents in {}", self.name)?;
        for Skipped { path, reason } in self.skipped.iter().take(NAMED) {
            write!(out, "\n  skipped {path}: {reason}")?;
        }
        match self.skipped.len().saturating_sub(NAMED) {
            0 => Ok(()),
            more => write!(out, "\n  and {more} more"),
        }
    }
}

/// Brings the index in `job.folder` up to date with the listed files, and opens it.
pub fn update(job: Job, listing: Listing, progress: &Progress) -> anyhow::Result<(Index, Changes)> {
    let mut claim = None;
    let mut listing = listing;
    // The first round takes no lock, so that an index that is up to date opens beside a writer.
    let (claim, last, survey, reusable) = loop {
        let last = open_last(&job.folder)?;
        let survey = Survey::new(listing, last.as_ref())?;
        let reusable = !job.rebuild
            && last.as_ref().is_some_and(|last| {
                Origin::of(last).is_ok_and(|was| was.reading == job.origin.reading)
            });
        let is_current = |last: &Index| {
            reusable
                && !survey.has_retries()
                && survey.finds_no_change(last)
                && Origin::of(last).is_ok_and(|was| was == *job.origin)
        };
        match (last, claim) {
            (Some(last), _) if is_current(&last) => return Ok((last, Changes::default())),
            (last, Some(claim)) => break (claim, last, survey, reusable),
            (_, None) => {
                (claim, listing) = (Some(Claim::new(&job.folder, progress)?), survey.listing)
            }
        }
    };

    let run = Run { job: &job, claim: &claim, last: last.as_ref(), survey: &survey, progress };
    // A stream can be read only once, so no attempt may be made that could be given up.
    let appended = if reusable && !survey.listing.inputs.iter().any(Input::is_stream) {
        run.write(true)
    } else {
        Ok(None)
    };
    let written = appended
        .and_then(|changes| changes.map_or_else(|| run.write(false), |changes| Ok(Some(changes))));
    let index = Index::open(&job.folder);
    // Leftovers only waste space, so a failure here must not hide the outcome.
    if matches!(index, Ok(_) | Err(OpenError::Unfinished(_))) {
        index::tidy(&claim, index.as_ref().ok()).ok();
    }
    let changes = written.map_err(|error| match error.downcast_ref::<std::io::Error>() {
        Some(_) => error.context(format!("cannot write the index in {}", job.folder.display())),
        None => error,
    })?;
    Ok((index?, changes.unwrap_or_default()))
}

/// The last commit, unless there is none or it is beyond use.
fn open_last(folder: &Path) -> anyhow::Result<Option<Index>> {
    if !index::is_index(folder) {
        return Ok(None);
    }
    match Index::open(folder) {
        Ok(index) => Ok(index.searcher().is_ok().then_some(index)),
        Err(OpenError::Unfinished(_) | OpenError::Damaged(..)) => Ok(None),
        Err(error) => Err(error.into()),
    }
}

/// The collection as it is now, which the later stages all work from.
struct Contents<'a> {
    store: Store<'a>,
    /// The commit that is being added to.
    base: Option<&'a Index>,
    documents: Vec<Merged>,
    /// By document: the earliest document of its thread, which stands for the thread.
    threads: Vec<u32>,
    /// By thread: how many documents it has.
    thread_sizes: Vec<u32>,
    /// The documents that need a row, thread by thread.
    new: Vec<u32>,
}

impl<'a> Contents<'a> {
    fn new(documents: Vec<Merged>, store: Store<'a>, base: Option<&'a Index>) -> Self {
        let threads = threads::threads(&documents, store);
        let mut thread_sizes = vec![0; documents.len()];
        threads.iter().for_each(|&thread| thread_sizes[thread as usize] += 1);
        let mut new: Vec<_> = (documents.par_iter().zip(&threads).enumerate())
            .filter(|(_, (document, _))| document.row.is_none())
            .map(|(at, (document, &thread))| {
                (thread, threads::precedence(store.facts(document.copy), document.key), at as u32)
            })
            .collect();
        new.par_sort_unstable();
        Self {
            store,
            base,
            documents,
            threads,
            thread_sizes,
            new: new.into_iter().map(|(.., at)| at).collect(),
        }
    }

    fn has_threads(&self) -> bool {
        self.thread_sizes.iter().any(|&size| size > 1)
    }

    /// The threads that have new documents, each with its part of `new`.
    fn new_threads(&self) -> Vec<(u32, Range<usize>)> {
        let thread = |&at: &u32| self.threads[at as usize];
        let mut end = 0;
        let threads = self.new.chunk_by(|a, b| thread(a) == thread(b)).map(|same| {
            end += same.len();
            (thread(&same[0]), end - same.len()..end)
        });
        threads.collect()
    }
}

struct Run<'a> {
    job: &'a Job<'a>,
    claim: &'a Claim,
    last: Option<&'a Index>,
    survey: &'a Survey,
    progress: &'a Progress,
}

impl Run<'_> {
    /// Writes and commits. An `append` gives up, with `None`, if too much has changed for the model.
    fn write(&self, append: bool) -> anyhow::Result<Option<Changes>> {
        let Self { job, last, survey, progress, .. } = *self;
        let base = last.filter(|_| append);
        let mut writer = Writer::new(self.claim, last, append, job.durable)?;
        let Reading { files, mut sightings, names, spools, remarks } =
            reading::read(survey, job, base, &mut writer, progress)?;
        if sightings.is_empty() {
            bail!(NoDocuments { name: job.origin.name(), skipped: remarks.skipped });
        }

        let was_in_vain = |base: &Index| {
            survey.finds_no_change(base)
                && remarks.skipped == Remarks::of(base).skipped
                && Origin::of(base).is_ok_and(|was| was == *job.origin)
        };
        if base.is_some_and(was_in_vain) {
            return Ok(Some(Changes::default()));
        }

        progress.begin("threading", 0);
        let columns = &mut writer.columns;
        let (stored, heads, texts) =
            (columns.stored.map()?, columns.heads.map()?, columns.texts.map()?);
        writer.flush_ahead();
        let store = Store { stored: &stored, heads: &heads, texts: &texts };
        let past = last.map(|index| Past { index, renumbered: &survey.renumbered });
        let mut documents = merge::merge(&mut sightings, &names, store, past)?;
        let kept = documents.iter().filter(|document| document.row.is_some()).count();
        let changes = Changes {
            added: documents.len() - kept,
            removed: last.map_or(0, |last| last.live().len()) - kept,
        };
        let mut about = match base {
            Some(base) => base.about().clone(),
            None => About { modelled: documents.len(), ..About::default() },
        };
        if append {
            about.changed += changes.added + changes.removed;
            about.updates += usize::from(changes.added > 0);
            if about.changed * RELEARN_AFTER_ONE_IN > about.modelled || about.updates > MOST_UPDATES
            {
                return Ok(None);
            }
        } else if let Some(last) = last {
            for document in &mut documents {
                document.id = document
                    .row
                    .take()
                    .map_or(std::mem::take(&mut document.id), |row| last.id(row).into());
            }
        }
        let rows = base.map_or(documents.len(), |base| base.rows() + changes.added);
        (rows <= Holder::ROW_LIMIT)
            .then_some(())
            .context("a collection can hold at most 16,777,216 documents")?;

        let contents = Contents::new(documents, store, base);
        let people = People::new(&contents, &mut writer.columns)?;
        let counted = analyse::analyse(spools, &contents, &people, &mut writer, progress)?;
        writer.flush_ahead();
        let rows = rows::write(&contents, &counted, &people, &mut writer, progress)?;
        catalogue::write(&contents, &rows, &sightings, names, &files, &mut writer.columns)?;
        job.origin.write(&remarks, &mut writer.columns.origin)?;

        about.name = job.origin.name();
        about.duplicates = sightings.len() - contents.documents.len();
        about.language = counted.usual_language;
        about.has_stems =
            files.iter().any(|file| file.remarks.notes.iter().any(|note| note == STEMS));
        about.has_threads = contents.has_threads();
        about.has_dates = writer.columns.dates.map()?.iter().any(|&date| date != NO_DATE);
        about.languages.resize(Language::COUNT, 0);
        (0..rows.len()).for_each(|new| about.languages[counted.language(new).index()] += 1);
        progress.check()?;
        writer.commit(about)?;
        Ok(Some(changes))
    }
}

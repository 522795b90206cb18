//! Taking the stages in turn, under the lock of the index.

use std::path::Path;

use anyhow::bail;

use super::affected::Affected;
use super::contents::Contents;
use super::dedupe::Earlier;
use super::job::{Amount, Changes, Job, NoDocuments, check_document_count};
use super::origin::Origin;
use super::plan::{BuildPlan, LastCommit, Survey, has_outgrown_its_model};
use super::read::{self, Reading};
use super::{analyse, catalogue, compare, dedupe, derive, omissions, people};
use crate::document::Kind;
use crate::index::{self, About, Damaged, Index, IndexWriter, OpenError, Store, WriteLock};
use crate::ingest::{self, Listing};
use crate::progress::Progress;

/// The files of the sources.
pub fn list(origin: &Origin, progress: &Progress) -> anyhow::Result<Listing> {
    progress.begin("looking at the files", 0);
    ingest::list(&origin.sources, &origin.reading, progress)
}

/// Brings the index in `job.folder` up to date with the listed files, and opens it.
pub fn update(
    mut job: Job,
    listing: &Listing,
    progress: &Progress,
) -> anyhow::Result<(Index, Changes)> {
    // The first look takes no lock, so that an index that is up to date opens beside a writer.
    if let Some(last) = LastCommit::open(&job.folder)?
        && let BuildPlan::UpToDate = Survey::new(listing, Some(&last)).plan(&job)
        && last.index.is_sound(job.verified_bytes, progress)?
    {
        if let Some(lock) = WriteLock::if_abandoned(&job.folder) {
            tidy_and_open(&lock).ok();
        }
        return Ok((last.index, Changes::default()));
    }

    let lock = WriteLock::new(&job.folder, progress)?;
    let last = LastCommit::open(&job.folder)?.filter(|last| last.index.check_references().is_ok());
    if let Some(last) = &last
        && !job.rebuild
    {
        // A damaged index may still give the documents their ids.
        job.rebuild = !last.index.is_sound(job.verified_bytes, progress)?;
    }
    let survey = Survey::new(listing, last.as_ref());
    let outcome = BuildRun { job: &job, lock: &lock, survey: &survey, progress }.follow_plan();
    let (index, changes) = open_outcome(outcome, &lock)?;
    if let Some(memory) = job.id_memory {
        memory.remember(&index);
    }
    Ok((index, changes))
}

impl Job<'_> {
    /// Analyses the stored copies of the index in `old` again, which needs none of its sources, and
    /// commits them in today's format to the locked folder. That may be `old` itself.
    pub fn upgrade(
        old: &Path,
        lock: &WriteLock,
        durable: bool,
        progress: &Progress,
    ) -> anyhow::Result<Index> {
        if let Some(earlier) = LastCommit::open(lock.folder())?
            && !earlier.index.is_outdated()
            && earlier.index.is_sound(0, progress)?
        {
            return Ok(earlier.index);
        }
        let last = LastCommit::read(Index::open(old)?)?;
        last.index.check_references()?;
        let listing = last.listing();
        let survey = Survey::new(&listing, Some(&last));
        let job = Job { durable, ..Job::new(lock.folder(), &last.origin, Amount::All) };
        let outcome = BuildRun { job: &job, lock, survey: &survey, progress }.upgrade(&last.index);
        let (index, _) = open_outcome(outcome, lock)?;
        Ok(index)
    }
}

/// Clears up after a run, whether or not it committed, and opens the index if it did.
fn open_outcome(
    outcome: anyhow::Result<Changes>,
    lock: &WriteLock,
) -> anyhow::Result<(Index, Changes)> {
    let index = tidy_and_open(lock);
    match outcome {
        Ok(changes) => Ok((index?, changes)),
        Err(error) if is_failure_to_write(&error) => {
            Err(error.context(format!("cannot write the index in {}", lock.folder().display())))
        }
        Err(error) => Err(error),
    }
}

/// A source that can't be read is skipped, so any other failure of a file is the index's.
fn is_failure_to_write(error: &anyhow::Error) -> bool {
    error.is::<std::io::Error>() || error.is::<tantivy::TantivyError>()
}

fn tidy_and_open(lock: &WriteLock) -> Result<Index, OpenError> {
    let index = Index::open(lock.folder());
    if let Ok(_) | Err(OpenError::Unfinished(_)) = index {
        // Leftovers only waste space, so a failure here must not hide the outcome.
        index::remove_unused_files(lock, index.as_ref().ok()).ok();
    }
    index
}

struct BuildRun<'a> {
    job: &'a Job<'a>,
    lock: &'a WriteLock,
    survey: &'a Survey<'a>,
    progress: &'a Progress,
}

impl BuildRun<'_> {
    fn follow_plan(&self) -> anyhow::Result<Changes> {
        match self.survey.plan(self.job) {
            BuildPlan::UpToDate => Ok(Changes::default()),
            BuildPlan::Rebuild => self.rebuild(),
            BuildPlan::Append(last) => match Damaged::catch(|| self.append(last)) {
                Ok(Some(changes)) => Ok(changes),
                Ok(None) => self.rebuild(),
                Err(error) if error.is::<Damaged>() => self.rebuild(),
                Err(error) => Err(error),
            },
        }
    }

    /// Gives up, with `None`, if too much turns out to have changed for the model.
    fn append(&self, last: &LastCommit) -> anyhow::Result<Option<Changes>> {
        let base = &last.index;
        let mut writer = IndexWriter::new(self.lock, Some(base), self.job.durable)?;
        let mut reading =
            read::read(self.survey, self.job, Some(base), &mut writer, self.progress)?;
        let retries_failed_again = self.survey.finds_no_change()
            && reading.remarks.skipped == last.skipped
            && last.origin == *self.job.origin;
        if retries_failed_again {
            return Ok(Some(Changes::default()));
        }

        let store = self.finish_reading(&mut writer)?;
        let affected = Affected::find(base, &store, &mut reading)?;
        let deduped = dedupe::dedupe(
            &mut reading.locations,
            &reading.names,
            &store,
            self.survey,
            Some(Earlier { index: base, rows: &affected.rows }),
            self.job.id_memory,
        )?;
        let changes = deduped.changes;
        let mut about = base.about().clone();
        about.changed += changes.added + changes.removed;
        if changes.added > 0 {
            about.updates += 1;
        }
        if has_outgrown_its_model(&about) {
            return Ok(None);
        }
        let contents =
            Contents::new(deduped.documents, &reading.locations, &store, Some(base), affected)?;
        self.index_and_commit(&contents, reading, about, writer)?;
        Ok(Some(changes))
    }

    fn rebuild(&self) -> anyhow::Result<Changes> {
        let mut writer = IndexWriter::new(self.lock, None, self.job.durable)?;
        let reading = read::read(self.survey, self.job, None, &mut writer, self.progress)?;
        if reading.locations.is_empty() {
            bail!(NoDocuments { name: self.job.origin.name(), skipped: reading.remarks.skipped });
        }
        self.index_afresh(reading, About::default(), writer)
    }

    fn upgrade(&self, old: &Index) -> anyhow::Result<Changes> {
        let mut writer = IndexWriter::new(self.lock, None, self.job.durable)?;
        let reading = read::read_stored(old, &mut writer, self.progress)?;
        self.index_afresh(reading, About { is_upgraded: true, ..About::default() }, writer)
    }

    fn index_afresh(
        &self,
        mut reading: Reading,
        mut about: About,
        mut writer: IndexWriter,
    ) -> anyhow::Result<Changes> {
        let store = self.finish_reading(&mut writer)?;
        let mut dedupe_beside = |survey: &Survey| {
            let mut deduped = dedupe::dedupe(
                &mut reading.locations,
                &reading.names,
                &store,
                survey,
                survey.last.map(|last| Earlier { index: &last.index, rows: last.index.live() }),
                self.job.id_memory,
            )?;
            if let Some(last) = survey.last {
                deduped.give_up_rows(&last.index)?;
            }
            Ok(deduped)
        };
        let deduped = match Damaged::catch(|| dedupe_beside(self.survey)) {
            // The last commit can't say which ids it gave, so they are given as if for the first time.
            Err(error) if error.is::<Damaged>() => {
                dedupe_beside(&Survey::new(self.survey.listing, None))?
            }
            result => result?,
        };
        about.modelled = deduped.documents.len();
        let affected = Affected::default();
        let contents =
            Contents::new(deduped.documents, &reading.locations, &store, None, affected)?;
        self.index_and_commit(&contents, reading, about, writer)?;
        Ok(deduped.changes)
    }

    fn finish_reading(&self, writer: &mut IndexWriter) -> anyhow::Result<Store> {
        self.progress.begin("threading", 0);
        let store = writer.store.reader()?;
        writer.flush_ahead();
        Ok(store)
    }

    fn index_and_commit(
        &self,
        contents: &Contents,
        reading: Reading,
        mut about: About,
        mut writer: IndexWriter,
    ) -> anyhow::Result<()> {
        check_document_count(contents.row_count())?;
        let Reading { files, locations, unread, names, batches, mut remarks, has_stems } = reading;
        let origin = self.job.origin;

        let analysis = analyse::analyse(batches, contents, &mut writer, self.progress)?;
        writer.flush_ahead();
        about.language = analysis.usual_language;
        about.language_lead = analysis.language_lead;
        for new in 0..contents.new_count() {
            about.count_language(analysis.counts.language(new));
            about.has_plain_files |= contents.facts(contents.new_document(new)).is(Kind::File);
        }

        let new_rows = derive::derive(contents, analysis, &mut writer, self.progress)?;
        writer.documents.write_addressed(&people::addressed_rows(contents, &new_rows)?)?;
        let rows = contents.rows(&new_rows);
        catalogue::write_threads(contents, &rows, &locations, &mut writer.documents)?;
        let documents = writer.written_documents()?;
        let write_locations = || {
            let out = &mut writer.locations;
            catalogue::write_locations(contents, &rows, &locations, &unread, names, out)
        };
        let compare = || compare::write(contents, &rows, &documents, &mut writer.documents);
        let (location_count, compared) = rayon::join(write_locations, compare);
        compared?;
        writer.locations.write_files(&files)?;
        omissions::update_counts(&mut about.omissions, contents)?;
        remarks.notes.splice(..0, omissions::notes(&about.omissions));
        writer.locations.write_origin(&origin.sources, &origin.reading, &remarks)?;

        about.name = origin.name();
        about.duplicates = location_count? - contents.collection_size();
        about.has_stems = has_stems;
        about.has_threads = documents.threads().is_some();
        about.has_dates = documents.has_dates();
        self.progress.check()?;
        self.lock.write_spare_origin(&origin.sources, &origin.reading)?;
        writer.commit(about)
    }
}

//! Reading the files that the base does not hold as they are now.

mod batches;
mod facts;
mod intake;
mod records;
mod stored;
mod thread_subject;
mod unread;

pub use batches::Batches;
use intake::Intake;
use rayon::prelude::*;
pub use stored::read_stored;
pub use unread::Unread;

use super::job::{Amount, Job};
use super::plan::Survey;
use crate::index::{FileId, FileRecord, Index, IndexWriter, Location, NameTable, Remarks};
use crate::ingest::{self, Checkpoint, Found, Input, Outcome, Task};
use crate::progress::Progress;

/// What the sources hold now.
pub struct Reading {
    pub files: Vec<FileRecord>,
    /// Of every copy that was read now, in no particular order.
    pub locations: Vec<Location>,
    /// Where the base's locations still stand.
    pub unread: Unread,
    pub names: NameTable,
    /// The words of the copies that were stored now.
    pub batches: Batches,
    pub remarks: Remarks,
    /// Whether some text had to be put together from another index's terms.
    pub has_stems: bool,
}

/// Reads what `base` does not hold already, and stores it.
pub fn read(
    survey: &Survey,
    job: &Job,
    base: Option<&Index>,
    writer: &mut IndexWriter,
    progress: &Progress,
) -> anyhow::Result<Reading> {
    let intake = Intake::new(writer)?;
    let outcomes = read_files(survey, job, base, &intake, progress)?;
    let (locations, names, batches) = intake.finish()?;
    let unread = if base.is_some() { Unread::new(survey, &outcomes) } else { Unread::default() };
    let has_stems = outcomes.iter().any(|(_, outcome)| outcome.has_stems);
    let files = records::file_records(survey, base.is_some(), outcomes);
    let remarks = records::all_remarks(&files, &survey.listing.skipped);
    Ok(Reading { files, locations, unread, names, batches, remarks, has_stems })
}

/// Gives the documents to `intake`, and says how it went for each file that was read in full.
fn read_files(
    survey: &Survey,
    job: &Job,
    base: Option<&Index>,
    intake: &Intake,
    progress: &Progress,
) -> anyhow::Result<Vec<(FileId, Outcome)>> {
    let files: Vec<FileId> =
        survey.files().filter(|&file| needs_reading(survey, base, file)).collect();
    let tasks: Vec<Task> = files.iter().map(|&file| task(survey, base, file)).collect();
    progress.begin("reading", tasks.iter().map(|task| task.input.size).sum());

    let take = |file: FileId, found: &Found| {
        if let Some(observer) = job.observer {
            observer(file.index(), found);
        }
        intake.add(file, found)
    };
    let sink = |task: usize, found: Found| take(files[task], &found);
    let options = &job.origin.reading;
    match &job.amount {
        Amount::All => {
            let outcomes = ingest::read(&tasks, options, progress, &sink)?;
            Ok(files.iter().copied().zip(outcomes).collect())
        }
        Amount::Sample(bytes) => {
            let inputs: Vec<Input> = tasks.iter().map(|task| task.input.clone()).collect();
            ingest::sample(&inputs, *bytes, options, progress, &sink)?;
            Ok(Vec::new())
        }
        Amount::Given(documents) => {
            documents.par_iter().try_for_each(|(file, found)| take(FileId::new(*file), found))?;
            Ok(Vec::new())
        }
    }
}

fn needs_reading(survey: &Survey, base: Option<&Index>, file: FileId) -> bool {
    let Some(base) = base else { return true };
    if !survey.is_unchanged(file) || survey.is_worth_retrying(file) {
        return true;
    }
    // The base does not say which of its inputs had only stems. Those are other programs' indexes,
    // which are folders, so reading the folders again shows whether any is left.
    base.about().has_stems && survey.input(file).path.is_dir()
}

fn task<'a>(survey: &Survey<'a>, base: Option<&Index>, file: FileId) -> Task<'a> {
    let input = survey.input(file);
    let mut resume = None;
    if base.is_some()
        && let Some(record) = survey.record(file)
        && record.source == input.source
        && !survey.can_read_more(file)
    {
        resume = record.resume.map(|point| Checkpoint { offset: point.offset, hash: point.hash });
    }
    Task { input, resume }
}

//! Which files need reading, and reading them.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use foldhash::HashMap;
use rayon::prelude::*;

use super::intake::{Intake, Spools, lock, unlock};
use super::origin::{FileRecord, Origin, Remarks};
use super::{Job, foreign};
use crate::document::Skipped;
use crate::index::{Index, NO_MEMBER, Sighting, Writer};
use crate::ingest::{self, Found, Input, Listing, Task};
use crate::progress::Progress;

/// Strings by number.
#[derive(Default)]
pub struct Names {
    numbers: HashMap<String, u32>,
    pub names: Vec<String>,
}

impl Names {
    pub fn number(&mut self, name: &str) -> u32 {
        self.numbers.get(name).copied().unwrap_or_else(|| {
            self.numbers.insert(name.to_owned(), self.names.len() as u32);
            self.names.push(name.to_owned());
            self.names.len() as u32 - 1
        })
    }

    pub fn name(&self, number: u32) -> Option<&str> {
        self.names.get(number as usize).map(String::as_str)
    }
}

/// Today's files beside those of the last commit.
pub struct Survey {
    pub listing: Listing,
    /// By input: its record in the last commit.
    before: Vec<Option<FileRecord>>,
    /// By file of the last commit: its number now.
    pub renumbered: Vec<Option<u32>>,
}

impl Survey {
    pub fn new(listing: Listing, last: Option<&Index>) -> anyhow::Result<Self> {
        let mut before = vec![None; listing.inputs.len()];
        let mut renumbered = Vec::new();
        if let Some(last) = last {
            let numbers: HashMap<_, _> =
                listing.inputs.iter().map(|input| input.path.as_os_str()).zip(0..).collect();
            for file in 0..last.columns.files.count() {
                let record = FileRecord::read(last, file)?;
                let now: Option<u32> = numbers.get(record.path.as_os_str()).copied();
                renumbered.push(now);
                if let Some(now) = now {
                    before[now as usize] = Some(record);
                }
            }
        }
        Ok(Self { listing, before, renumbered })
    }

    fn is_unchanged(&self, file: usize) -> bool {
        self.before[file]
            .as_ref()
            .is_some_and(|record| record.describes(&self.listing.inputs[file]))
    }

    /// Whether a file could not be read for a reason that may have passed.
    fn is_worth_retrying(&self, file: usize) -> bool {
        self.before[file].as_ref().is_some_and(|record| record.is_worth_retrying)
    }

    pub fn has_retries(&self) -> bool {
        (0..self.before.len()).any(|file| self.is_worth_retrying(file))
    }

    /// Whether the last commit was made from just these files, as they are now.
    pub fn finds_no_change(&self, last: &Index) -> bool {
        let mut skipped = self.listing.skipped.clone();
        skipped
            .extend(self.before.iter().flatten().flat_map(|record| record.remarks.skipped.clone()));
        skipped.sort();
        self.renumbered.iter().all(Option::is_some)
            && (0..self.before.len()).all(|file| self.is_unchanged(file))
            && skipped == Remarks::of(last).skipped
    }
}

/// How much of the sources to read.
pub enum Amount {
    All,
    /// About this many bytes, from across them.
    Sample(u64),
    /// Just these documents, each with the number of its file.
    Given(Vec<(usize, Found)>),
}

/// What the sources hold now.
pub struct Reading {
    pub files: Vec<FileRecord>,
    pub sightings: Vec<Sighting>,
    pub names: Names,
    pub spools: Spools,
    pub remarks: Remarks,
}

/// Reads what `base` does not hold already, and stores it.
pub fn read(
    survey: &Survey,
    job: &Job,
    base: Option<&Index>,
    writer: &mut Writer,
    progress: &Progress,
) -> anyhow::Result<Reading> {
    let (inputs, origin) = (&survey.listing.inputs, job.origin);
    let before = |file: usize| survey.before[file].as_ref().filter(|_| base.is_some());
    let wanted = (0..inputs.len()).filter(|&file| {
        base.is_none() || !survey.is_unchanged(file) || survey.is_worth_retrying(file)
    });
    let is_index = |input: &Input| {
        origin.sources.binary_search(&input.path).is_ok() && foreign::input(&input.path).is_some()
    };
    let (indexes, wanted): (Vec<usize>, Vec<usize>) =
        wanted.partition(|&file| is_index(&inputs[file]));
    let task = |&file: &usize| {
        let input = &inputs[file];
        Task {
            input,
            resume: before(file)
                .filter(|record| record.has_source_of(input))
                .and_then(|r| r.checkpoint),
        }
    };
    let tasks: Vec<Task> = wanted.iter().map(task).collect();
    progress.begin("reading", tasks.iter().map(|task| task.input.size).sum());

    let known = base.iter().flat_map(|base| {
        base.columns
            .sightings
            .items
            .iter()
            .map(|old| (base.store().facts(old.copy).content, old.copy))
    });
    let intake = Intake::new(&writer.folder, &mut writer.columns, known.collect())?;
    let names = Mutex::new(Names::default());
    let take = |file: usize, found: Found| {
        job.onlooker.inspect(|onlooker| onlooker(file, &found));
        let Found { document, sources, extent } = found;
        let sources =
            sources.iter().map(|source| source.replace('\n', " ")).collect::<Vec<_>>().join("\n");
        let mut names = lock(&names);
        let member = extent.member.map_or(NO_MEMBER, |member| names.number(&member));
        let (file, sources) = (file as u32, names.number(&sources));
        drop(names);
        let (start, end) = (extent.bytes.start, extent.bytes.end);
        intake.add(
            &document,
            Sighting { start, end, hash: extent.hash, file, member, sources, copy: 0 },
        )
    };
    let sink = |task: usize, found| take(wanted[task], found);
    let mut outcomes = Vec::new();
    match &job.amount {
        Amount::Given(documents) => {
            documents.par_iter().cloned().try_for_each(|(file, found)| take(file, found))?
        }
        Amount::All => {
            outcomes.extend(wanted.iter().copied().zip(ingest::read(
                &tasks,
                &origin.reading,
                progress,
                &sink,
            )?));
            for file in indexes {
                outcomes.push((
                    file,
                    foreign::read(&inputs[file], &origin.reading, progress, |found| {
                        take(file, found)
                    })?,
                ));
            }
        }
        Amount::Sample(bytes) => {
            let raw: Vec<Input> = tasks.iter().map(|task| task.input.clone()).collect();
            ingest::sample(&raw, *bytes, &origin.reading, progress, &sink)?;
        }
    }
    let (mut sightings, spools) = intake.finish()?;
    let mut names = unlock(names);

    let record = |(file, input)| before(file).cloned().unwrap_or_else(|| FileRecord::new(input));
    let mut files: Vec<FileRecord> = inputs.par_iter().enumerate().map(record).collect();
    // By file: the offset below which the last commit's sightings still stand.
    let mut standing = vec![u64::MAX; inputs.len()];
    for (file, outcome) in outcomes {
        let earlier = std::mem::replace(&mut files[file], FileRecord::new(&inputs[file])).remarks;
        let mut remarks = if outcome.resumed_at.is_some() { earlier } else { Remarks::default() };
        remarks.skipped.extend(outcome.skipped);
        remarks.skipped.sort();
        remarks.skipped.dedup();
        remarks.notes.extend(outcome.notes);
        remarks.notes.dedup();
        (files[file].checkpoint, files[file].remarks) = (outcome.checkpoint, remarks);
        files[file].is_worth_retrying = outcome.is_worth_retrying;
        standing[file] = outcome.resumed_at.unwrap_or(0);
    }
    if let Some(base) = base {
        let mut renamed = vec![None; base.columns.names.count()];
        let mut rename = |old: u32| match renamed.get_mut(old as usize) {
            Some(new) => {
                *new.get_or_insert_with(|| names.number(base.columns.names.text(old as usize)))
            }
            None => NO_MEMBER,
        };
        sightings.extend(base.columns.sightings.items.iter().filter_map(|old| {
            let file = survey.renumbered[old.file as usize]
                .filter(|&file| old.start < standing[file as usize])?;
            Some(Sighting {
                file,
                member: rename(old.member),
                sources: rename(old.sources),
                ..*old
            })
        }));
    }
    let remarks = gather_remarks(&files, &survey.listing.skipped);
    Ok(Reading { files, sightings, names, spools, remarks })
}

/// All the files' remarks, with a note that several files share said once.
fn gather_remarks(files: &[FileRecord], unlisted: &[Skipped]) -> Remarks {
    let mut skipped = unlisted.to_vec();
    let mut notes = std::collections::BTreeMap::<&str, Vec<&Path>>::new();
    for file in files {
        skipped.extend_from_slice(&file.remarks.skipped);
        file.remarks
            .notes
            .iter()
            .for_each(|note| notes.entry(note).or_default().push(file.path.as_ref()));
    }
    skipped.sort();
    let said = notes.into_iter().map(|(note, paths)| {
        let name = paths[0].file_name().unwrap_or_default().to_string_lossy();
        match paths.len() {
            1 => format!("{name}: {note}"),
            files => format!("{name} and {} more: {note}", files - 1),
        }
    });
    Remarks { skipped, notes: said.collect() }
}

/// The files of the sources.
pub fn list(origin: &Origin, progress: &Progress) -> anyhow::Result<Listing> {
    progress.begin("looking at the files", 0);
    let indexes: Vec<Input> =
        origin.sources.iter().filter_map(|source| foreign::input(source)).collect();
    let is_raw = |source: &&PathBuf| indexes.iter().all(|index| index.path != **source);
    let raw: Vec<PathBuf> = origin.sources.iter().filter(is_raw).cloned().collect();
    let mut listing = ingest::list(&raw, &origin.reading, progress)?;
    listing.inputs.extend(indexes);
    Ok(listing)
}

//! Comparing today's files with the last commit, and choosing what to do about the difference.

use std::path::Path;

use foldhash::HashMap;

use super::job::Job;
use super::origin::Origin;
use crate::document::Skipped;
use crate::index::{self, About, Damaged, FileId, FileRecord, Index, OpenError};
use crate::ingest::{self, Input, Listing};

/// The model is learned again once one document in this many has come or gone. Until then its
/// weights describe most of the collection, and the cost of a rebuild is spread over many changes.
const RELEARN_AFTER_ONE_IN: usize = 10;
/// Every update adds a segment that searches must visit, so this many call for a rebuild too.
const MAX_UPDATES: usize = 100;

pub enum BuildPlan<'a> {
    UpToDate,
    /// Read only what has changed, and add it to this commit under its model.
    Append(&'a LastCommit),
    /// Read everything and learn the model again.
    Rebuild,
}

/// Whether an index has changed so much since its model was learned that it must be rebuilt. This
/// is known only once the changed files have been read.
pub fn has_outgrown_its_model(about: &About) -> bool {
    // Short texts are taken to be in the usual language, so it decides which forms of a word match.
    let language_may_differ = about.changed > 0 && about.changed >= about.language_lead;
    about.changed * RELEARN_AFTER_ONE_IN > about.modelled
        || about.updates > MAX_UPDATES
        || language_may_differ
}

/// The index as it is, with what it remembers of its sources.
pub struct LastCommit {
    pub index: Index,
    pub origin: Origin,
    pub skipped: Vec<Skipped>,
    files: Vec<FileRecord>,
}

impl LastCommit {
    /// `None` if there is no commit or it is damaged, in which case the index is made afresh.
    pub fn open(folder: &Path) -> anyhow::Result<Option<Self>> {
        if !index::is_index(folder) {
            return Ok(None);
        }
        let index = match Index::open(folder) {
            Ok(index) => index,
            Err(OpenError::Unfinished(_) | OpenError::Damaged(..)) => return Ok(None),
            Err(error @ (OpenError::Newer { .. } | OpenError::Unreadable(..))) => {
                return Err(error.into());
            }
        };
        Ok(Self::read(index).ok())
    }

    pub fn read(index: Index) -> Result<Self, Damaged> {
        Ok(Self {
            origin: Origin::of(&index)?,
            skipped: index.locations().remarks()?.skipped,
            files: index.locations().files()?,
            index,
        })
    }

    /// Its files as they were when they were read.
    pub fn listing(&self) -> Listing {
        let input = |record: &FileRecord| Input {
            path: record.path.clone().into(),
            source: record.source.clone(),
            size: record.size,
            stamp: record.stamp,
        };
        Listing { inputs: self.files.iter().map(input).collect(), skipped: Vec::new() }
    }
}

/// Today's files beside those of the last commit.
pub struct Survey<'a> {
    pub listing: &'a Listing,
    pub last: Option<&'a LastCommit>,
    /// By file of today: its record in the last commit.
    records: Vec<Option<&'a FileRecord>>,
    /// By file of the last commit: its number today.
    renumbered: Vec<Option<FileId>>,
}

impl<'a> Survey<'a> {
    pub fn new(listing: &'a Listing, last: Option<&'a LastCommit>) -> Self {
        let mut records = vec![None; listing.inputs.len()];
        let mut renumbered = Vec::new();
        if let Some(last) = last {
            let paths = listing.inputs.iter().map(|input| input.path.as_os_str());
            let by_path: HashMap<_, FileId> = paths.zip((0..).map(FileId::new)).collect();
            for record in &last.files {
                let today = by_path.get(record.path.as_os_str()).copied();
                renumbered.push(today);
                if let Some(file) = today {
                    records[file.index()] = Some(record);
                }
            }
        }
        Self { listing, last, records, renumbered }
    }

    pub fn plan(&self, job: &Job) -> BuildPlan<'a> {
        let Some(last) = self.last else { return BuildPlan::Rebuild };
        let is_read_differently =
            last.index.has_outdated_documents() || last.origin.reading != job.origin.reading;
        if job.rebuild || is_read_differently {
            return BuildPlan::Rebuild;
        }
        let has_retries = self.files().any(|file| self.is_worth_retrying(file));
        if last.origin == *job.origin && !has_retries && self.finds_no_change() {
            return BuildPlan::UpToDate;
        }
        // An append may be given up for a rebuild, but a stream can be read only once.
        if self.listing.inputs.iter().any(Input::is_stream) {
            return BuildPlan::Rebuild;
        }
        BuildPlan::Append(last)
    }

    /// Today's files.
    pub fn files(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.listing.inputs.len()).map(FileId::new)
    }

    pub fn input(&self, file: FileId) -> &'a Input {
        &self.listing.inputs[file.index()]
    }

    /// What the last commit says of one of today's files.
    pub fn record(&self, file: FileId) -> Option<&'a FileRecord> {
        self.records[file.index()]
    }

    /// Today's number for a file of the last commit, unless it is gone.
    pub fn renumber(&self, old: FileId) -> Option<FileId> {
        self.renumbered[old.index()]
    }

    /// The same for each file of the last commit in turn.
    pub fn renumbered(&self) -> &[Option<FileId>] {
        &self.renumbered
    }

    pub fn is_unchanged(&self, file: FileId) -> bool {
        let Some(record) = self.record(file) else { return false };
        let input = self.input(file);
        record.source == input.source && record.size == input.size && record.stamp == input.stamp
    }

    /// Whether a file could not be read for a reason that may have passed.
    pub fn is_worth_retrying(&self, file: FileId) -> bool {
        self.record(file).is_some_and(|record| record.is_worth_retrying) || self.can_read_more(file)
    }

    /// Whether a program that was missing for a file's attachments has been installed since.
    pub fn can_read_more(&self, file: FileId) -> bool {
        self.record(file).is_some_and(|record| ingest::can_read_more(&record.remarks.notes))
    }

    /// Whether the last commit was made from just these files, as they would be read now.
    pub fn finds_no_change(&self) -> bool {
        let Some(last) = self.last else { return false };
        if self.files().any(|file| self.can_read_more(file)) {
            return false;
        }
        if self.renumbered.contains(&None) || !self.files().all(|file| self.is_unchanged(file)) {
            return false;
        }
        let mut skipped = self.listing.skipped.clone();
        for record in &last.files {
            skipped.extend_from_slice(&record.remarks.skipped);
        }
        skipped.sort();
        skipped == last.skipped
    }
}

//! Where the documents came from: the files that were read, and each document's places in them.
//!
//! A live row has at least one location, and the first is that of the copy which stands for it. A
//! deleted row has none. Every commit numbers the files and names afresh.

mod files;
mod names;
mod spare;
mod writer;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::str::Split;

use bytemuck::{Pod, Zeroable};
pub use files::{FileId, FileRecord, Remarks, ResumePoint};
pub use names::{MemberId, NameTable, SourceSetId};
use rayon::prelude::*;
use serde::de::DeserializeOwned;
pub use writer::LocationsWriter;

use super::error::{Damaged, check};
use super::storage::{Column, Commit, Lists, columns, expect_length};
use super::store::{CopyId, Store};
use crate::document::{Locator, Place, Row};

columns! {
    /// By row: where it was found.
    locations: Lists<Location> = Rewrite "sightings",
    /// By row: the sources of all its copies.
    source_sets: Column<SourceSetId> = Rewrite "sources",
    /// The names of archive members and of sets of sources.
    names: Lists<u8> = Rewrite "names",
    /// By file: its [`FileRecord`], encoded with postcard.
    files: Lists<u8> = Rewrite "files",
    /// The three records below.
    origin: Lists<u8> = Rewrite "origin",
}

/// Fewer records are decoded sooner than the other threads start.
const MIN_FILES_FOR_THREADS: usize = 4096;

/// The paths that the user named, encoded with postcard.
const PATHS_RECORD: usize = 0;
/// How they were read, as JSON.
const OPTIONS_RECORD: usize = 1;
/// The [`Remarks`] on all files together, as JSON.
const REMARKS_RECORD: usize = 2;

/// One place where one copy of a document was found.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Location {
    /// These three are the numbers of a [`Locator`].
    pub start: u64,
    pub end: u64,
    pub hash: u64,
    pub file: FileId,
    pub member: MemberId,
    pub sources: SourceSetId,
    pub copy: CopyId,
}

/// Sorts documents as their sources have them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ReadingOrder<'a> {
    file: FileId,
    member: Option<&'a str>,
    start: u64,
}

impl ReadingOrder<'_> {
    /// Whether both are of one file, or of one member of an archive.
    pub fn is_in_same_file(&self, other: &Self) -> bool {
        self.file == other.file && self.member == other.member
    }
}

pub struct Locations {
    columns: Columns,
}

impl Locations {
    pub(super) fn open(commit: &Commit, rows: usize) -> io::Result<Self> {
        let columns = Columns::open(commit)?;
        expect_length("sightings", columns.locations.count(), rows)?;
        expect_length("sources", columns.source_sets.len(), rows)?;
        Ok(Self { columns })
    }

    pub(super) fn check_references(&self, live: &[Row], store: &Store) -> Result<(), Damaged> {
        let name_count = self.columns.names.texts()?.len();
        for location in self.all() {
            check(location.file.index() < self.columns.files.count())?;
            check(location.member.index().is_none_or(|member| member < name_count))?;
            check(location.sources.index() < name_count)?;
            store.checked_facts(location.copy)?;
        }
        for &row in live {
            self.first(row)?;
        }
        Ok(())
    }

    pub(super) fn verify_names(&self) -> Result<(), Damaged> {
        self.columns.names.texts().map(drop)
    }

    pub(super) fn verify_record(&self, row: Row) -> Result<(), Damaged> {
        self.columns.source_sets.item(row.index())?;
        for location in self.columns.locations.get(row.index())? {
            self.columns.files.get(location.file.index())?;
        }
        Ok(())
    }

    /// The locations of all documents.
    pub fn all(&self) -> &[Location] {
        self.columns.locations.items()
    }

    /// Where each copy of a document was found.
    pub fn of(&self, row: Row) -> Result<&[Location], Damaged> {
        self.columns.locations.get(row.index())
    }

    /// Where the copy that stands for a live row was found.
    pub fn first(&self, row: Row) -> Result<&Location, Damaged> {
        self.columns.locations.get(row.index())?.first().ok_or(Damaged)
    }

    #[inline]
    pub(super) fn has_any(&self, row: Row) -> Result<bool, Damaged> {
        Ok(!self.columns.locations.get(row.index())?.is_empty())
    }

    /// Everywhere that a document was found, the copy that stands for it first.
    pub fn places(&self, row: Row) -> Result<Vec<Place>, Damaged> {
        let mut places = Vec::new();
        for location in self.columns.locations.get(row.index())? {
            let path = PathBuf::from(self.file(location.file)?.path);
            let member = self.member_name(location.member)?.map(str::to_owned);
            let locator = Locator::from_stored(member, location.start, location.end, location.hash);
            places.push(Place { path, locator });
        }
        Ok(places)
    }

    pub fn reading_order(&self, row: Row) -> Result<ReadingOrder<'_>, Damaged> {
        let first = self.first(row)?;
        let member = self.member_name(first.member)?;
        Ok(ReadingOrder { file: first.file, member, start: first.start })
    }

    /// The path inside an archive.
    pub fn member_name(&self, member: MemberId) -> Result<Option<&str>, Damaged> {
        member.index().map(|name| self.columns.names.text(name)).transpose()
    }

    #[inline]
    pub fn source_set(&self, row: Row) -> SourceSetId {
        self.columns.source_sets[row.index()]
    }

    /// The set of sources that every document has, where that is known without looking at them.
    pub fn only_source_set(&self) -> Option<SourceSetId> {
        if self.columns.names.count() == 1 { Some(SourceSetId::FIRST) } else { None }
    }

    /// Every number that may be a set of sources, in rising order. Some are archive members.
    pub fn source_sets(&self) -> Vec<SourceSetId> {
        SourceSetId::all(self.columns.names.count())
    }

    /// The sources in a set, the main one first.
    pub fn source_names(&self, set: SourceSetId) -> Result<Split<'_, char>, Damaged> {
        Ok(names::split_sources(self.joined_source_names(set)?))
    }

    /// The same as one text.
    pub fn joined_source_names(&self, set: SourceSetId) -> Result<&str, Damaged> {
        self.columns.names.text(set.index())
    }

    /// A document's sources, the main one first.
    pub fn sources(&self, row: Row) -> Result<Split<'_, char>, Damaged> {
        self.source_names(self.source_set(row))
    }

    fn file(&self, file: FileId) -> Result<FileRecord, Damaged> {
        postcard::from_bytes(self.columns.files.get(file.index())?).map_err(|_| Damaged)
    }

    /// By file: its record.
    pub fn files(&self) -> Result<Vec<FileRecord>, Damaged> {
        let files = 0..self.columns.files.count();
        let record_of = |file: usize| self.file(FileId::new(file));
        if files.len() < MIN_FILES_FOR_THREADS {
            return files.map(record_of).collect();
        }
        files.into_par_iter().map(record_of).collect()
    }

    /// Whether a path is one of the files that were read, or a folder with some in it.
    pub fn holds_source(&self, path: &Path) -> Result<bool, Damaged> {
        let Ok(path) = path.canonicalize() else { return Ok(false) };
        Ok(self.files()?.iter().any(|file| Path::new(&file.path).starts_with(&path)))
    }

    /// The files and folders that the index was asked to hold.
    pub fn named_paths(&self) -> Result<Vec<PathBuf>, Damaged> {
        let bytes = self.columns.origin.get(PATHS_RECORD)?;
        let paths: Vec<OsString> = postcard::from_bytes(bytes).map_err(|_| Damaged)?;
        Ok(paths.into_iter().map(PathBuf::from).collect())
    }

    /// The options that the files were read with, which mean nothing to the index itself.
    pub fn reading_options<T: DeserializeOwned>(&self) -> Result<T, Damaged> {
        serde_json::from_slice(self.columns.origin.get(OPTIONS_RECORD)?).map_err(|_| Damaged)
    }

    /// The remarks on all files together.
    pub fn remarks(&self) -> Result<Remarks, Damaged> {
        serde_json::from_slice(self.columns.origin.get(REMARKS_RECORD)?).map_err(|_| Damaged)
    }
}

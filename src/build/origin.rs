//! What an index remembers of its sources, by which it tells what has changed.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::document::{Extent, Place, Row, Skipped};
use crate::index::{Index, ListsWriter, Sighting};
use crate::ingest::{self, Checkpoint, Input};

/// What to index.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Origin {
    /// Absolute paths, sorted.
    pub sources: Vec<PathBuf>,
    pub reading: ingest::Options,
}

/// What could not be read, and what was chosen where a file left a choice.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Remarks {
    pub skipped: Vec<Skipped>,
    pub notes: Vec<String>,
}

impl Origin {
    pub fn of(index: &Index) -> anyhow::Result<Self> {
        let sources: Vec<OsString> = postcard::from_bytes(index.columns.origin.get(0))?;
        let reading = serde_json::from_slice(index.columns.origin.get(1))?;
        Ok(Self { sources: sources.into_iter().map(PathBuf::from).collect(), reading })
    }

    pub fn write(&self, remarks: &Remarks, column: &mut ListsWriter<u8>) -> anyhow::Result<()> {
        let sources: Vec<_> = self.sources.iter().map(|source| source.as_os_str()).collect();
        column.push(&postcard::to_stdvec(&sources)?)?;
        column.push(&serde_json::to_vec(&self.reading)?)?;
        Ok(column.push(&serde_json::to_vec(remarks)?)?)
    }

    /// A short name for the collection.
    pub fn name(&self) -> String {
        let name = |path: &Path| match path.file_name() {
            _ if path == Path::new("-") => "standard input".to_owned(),
            name => name.unwrap_or(path.as_os_str()).to_string_lossy().into_owned(),
        };
        match self.sources.as_slice() {
            [] => String::new(),
            [only] => name(only),
            [first, second] => format!("{} + {}", name(first), name(second)),
            [first, rest @ ..] => format!("{} + {} more", name(first), rest.len()),
        }
    }
}

impl Remarks {
    pub fn of(index: &Index) -> Self {
        serde_json::from_slice(index.columns.origin.get(2)).unwrap_or_default()
    }
}

/// A file as it was when it was read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FileRecord {
    pub path: OsString,
    source: String,
    size: u64,
    modified: i64,
    pub checkpoint: Option<Checkpoint>,
    pub remarks: Remarks,
    pub is_worth_retrying: bool,
}

impl FileRecord {
    pub fn new(input: &Input) -> Self {
        let Input { path, source, size, modified } = input.clone();
        Self {
            path: path.into(),
            source,
            size,
            modified,
            checkpoint: None,
            remarks: Remarks::default(),
            is_worth_retrying: false,
        }
    }

    pub fn read(index: &Index, file: usize) -> anyhow::Result<Self> {
        Ok(postcard::from_bytes(index.columns.files.get(file))?)
    }

    pub fn has_source_of(&self, input: &Input) -> bool {
        self.source == input.source
    }

    pub fn describes(&self, input: &Input) -> bool {
        self.has_source_of(input) && (self.size, self.modified) == (input.size, input.modified)
    }
}

/// Everywhere that a document was found, the copy that the index shows first.
pub fn places(index: &Index, row: Row) -> Vec<Place> {
    let place = |sighting: &Sighting| {
        let member = index.member(sighting).map(str::to_owned);
        Some(Place {
            path: FileRecord::read(index, sighting.file as usize).ok()?.path.into(),
            extent: Extent { member, bytes: sighting.start..sighting.end, hash: sighting.hash },
        })
    };
    index.columns.sightings.get(row.index()).iter().filter_map(place).collect()
}

/// Whether a path is one of the files that an index was made from, or a folder with some in it.
pub fn is_source(index: &Index, path: &Path) -> bool {
    let Ok(path) = path.canonicalize() else { return false };
    let mut files =
        (0..index.columns.files.count()).filter_map(|file| FileRecord::read(index, file).ok());
    files.any(|file| Path::new(&file.path).starts_with(&path))
}

#[allow(dead_code)] // SHIM
impl crate::index::Locations<'_> {
    pub fn places(self, row: Row) -> Result<Vec<Place>, crate::index::Damaged> {
        Ok(places(self.0, row))
    }
    pub fn holds_source(self, path: &Path) -> Result<bool, crate::index::Damaged> {
        Ok(is_source(self.0, path))
    }
    pub fn remarks(self) -> Result<Remarks, crate::index::Damaged> {
        Ok(Remarks::of(self.0))
    }
}

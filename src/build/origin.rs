//! What an index is made from.

use std::path::{Path, PathBuf};

use crate::index::{Damaged, Index};
use crate::ingest;

/// What to index.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Origin {
    /// Absolute paths, sorted.
    pub sources: Vec<PathBuf>,
    pub reading: ingest::Options,
}

impl Origin {
    /// What an index was made from.
    pub fn of(index: &Index) -> Result<Self, Damaged> {
        let locations = index.locations();
        Ok(Self { sources: locations.named_paths()?, reading: locations.reading_options()? })
    }

    /// A short name for the collection.
    pub fn name(&self) -> String {
        match self.sources.as_slice() {
            [] => String::new(),
            [only] => short_name(only),
            [first, second] => format!("{} + {}", short_name(first), short_name(second)),
            [first, rest @ ..] => format!("{} + {} more", short_name(first), rest.len()),
        }
    }
}

fn short_name(path: &Path) -> String {
    if path == Path::new("-") {
        return "standard input".to_owned();
    }
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

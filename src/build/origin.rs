//! What an index is made from.

use std::path::{Path, PathBuf};

use anyhow::bail;

use crate::index::{Damaged, Index, OpenError};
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

    /// What the index in a folder was made from, even if it is damaged.
    pub fn of_folder(folder: &Path) -> anyhow::Result<Self> {
        let damage = match Index::open(folder) {
            Ok(index) => match Self::of(&index) {
                Ok(origin) => return Ok(origin),
                Err(Damaged) => "it is damaged".to_owned(),
            },
            Err(OpenError::Damaged(_, damage)) => damage,
            Err(OpenError::Unfinished(_)) => "it was never finished".to_owned(),
            Err(error @ (OpenError::Newer { .. } | OpenError::Unreadable(..))) => {
                return Err(error.into());
            }
        };
        let Some((sources, reading)) = Index::spare_origin(folder) else {
            let folder = folder.display();
            bail!(
                "the index in {folder} does not say what it was made from ({damage}); run `buckshot index SOURCE --index {folder}`"
            );
        };
        Ok(Self { sources, reading })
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

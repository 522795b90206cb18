//! Reading what was last committed.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use super::directory::SegmentDirectory;
use super::folder::META;
use super::manifest::{ColumnFile, FORMAT, Manifest, file_name, fingerprint};
use crate::index::about::About;
use crate::index::error::OpenError;

/// One version of `meta.json`, and so of the whole index.
#[derive(Clone)]
pub struct Commit {
    folder: PathBuf,
    meta: Arc<[u8]>,
    pub(super) manifest: Manifest,
}

/// The part of tantivy's `meta.json` that is ours.
#[derive(Deserialize)]
struct MetaFile {
    payload: String,
}

/// The part of a manifest that every format has.
#[derive(Deserialize)]
struct Version {
    buckshot: u32,
}

impl Commit {
    pub fn read(folder: &Path) -> Result<Self, OpenError> {
        let meta = fs::read(folder.join(META)).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => OpenError::Unfinished(folder.into()),
            _ => OpenError::Unreadable(folder.into(), error),
        })?;
        let garbled = |error: serde_json::Error| {
            OpenError::Damaged(folder.into(), format!("{META}: {error}"))
        };
        let MetaFile { payload } = serde_json::from_slice(&meta).map_err(garbled)?;
        let Version { buckshot: found } = serde_json::from_str(&payload).map_err(garbled)?;
        if found > FORMAT {
            return Err(OpenError::Newer { folder: folder.into(), found, known: FORMAT });
        }
        let manifest = serde_json::from_str(&payload).map_err(garbled)?;
        Ok(Self { folder: folder.to_owned(), meta: meta.into(), manifest })
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.meta == other.meta
    }

    /// Tells this commit from any other, of whichever index.
    pub fn hash(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(&self.meta)
    }

    pub fn is_outdated(&self) -> bool {
        self.manifest.buckshot < FORMAT
    }

    pub fn about(&self) -> &About {
        &self.manifest.about
    }

    /// The folder as tantivy should see it to open this commit's segments.
    pub fn segment_directory(&self) -> io::Result<SegmentDirectory> {
        SegmentDirectory::new(&self.folder, self.meta.clone())
    }

    pub(super) fn has_column(&self, name: &str) -> bool {
        self.manifest.files.contains_key(name)
    }

    /// A column's file, and how many of its bytes belong to this commit.
    pub(super) fn open_column(&self, name: &str) -> io::Result<(File, u64)> {
        let Some(&ColumnFile { commit, bytes, fingerprint: expected }) =
            self.manifest.files.get(name)
        else {
            return Err(not_as_written(name));
        };
        let file = File::open(self.folder.join(file_name(name, commit)))?;
        match fingerprint(&file, bytes) {
            Ok(found) if found == expected => Ok((file, bytes)),
            Ok(_) => Err(not_as_written(name)),
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Err(not_as_written(name)),
            Err(error) => Err(error),
        }
    }
}

pub fn not_as_written(column: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("`{column}` is not as it was written"))
}

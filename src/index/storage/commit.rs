//! Reading what was last committed.

use std::fs::{self, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use super::checksums::{Checksums, is_intact};
use super::directory::SegmentDirectory;
use super::draft::OpenFile;
use super::folder::META;
use super::manifest::{
    ColumnFile, FIRST_FORMAT_WITH_CHECKSUMS, FORMAT, Manifest, file_name, fingerprint,
};
use crate::index::about::About;
use crate::index::error::OpenError;
use crate::progress::Progress;

/// One version of `meta.json`, and so of the whole index.
#[derive(Clone)]
pub struct Commit {
    folder: PathBuf,
    meta: Arc<[u8]>,
    pub(super) manifest: Manifest,
    pub(super) checksums: Option<Arc<Checksums>>,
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
        Self::open_latest(folder, Ok)
    }

    /// Opens the last commit, and whatever `open` wants of its files.
    pub fn open_latest<T>(
        folder: &Path,
        open: impl Fn(Self) -> io::Result<T>,
    ) -> Result<T, OpenError> {
        let mut meta = read_meta(folder)?;
        loop {
            let manifest = parse_manifest(folder, &meta)?;
            let error = match Self::new(folder, meta.clone(), manifest).and_then(&open) {
                Ok(opened) => return Ok(opened),
                Err(error) => error,
            };
            // A writer may have committed meanwhile, and removed the files of the commit before.
            let latest = read_meta(folder)?;
            if latest == meta {
                return Err(OpenError::from_io(folder, error));
            }
            meta = latest;
        }
    }

    fn new(folder: &Path, meta: Arc<[u8]>, manifest: Manifest) -> io::Result<Self> {
        let mut checksums = None;
        if manifest.buckshot >= FIRST_FORMAT_WITH_CHECKSUMS {
            checksums = Some(Checksums::open(folder, &manifest)?);
        }
        Ok(Self { folder: folder.to_owned(), meta, manifest, checksums })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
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

    /// How many bytes [`Self::verify`] reads.
    pub fn checked_bytes(&self) -> usize {
        self.checksums.as_ref().map_or(0, |checksums| checksums.bytes())
    }

    pub fn has_met_damage(&self) -> bool {
        self.checksums.as_ref().is_some_and(|checksums| checksums.has_met_damage())
    }

    pub fn verify(&self, progress: &Progress) -> anyhow::Result<()> {
        match &self.checksums {
            Some(checksums) => checksums.verify_all(progress),
            None => Ok(()),
        }
    }

    /// The folder as tantivy should see it to open this commit's segments.
    pub fn segment_directory(&self) -> io::Result<SegmentDirectory> {
        SegmentDirectory::new(&self.folder, self.meta.clone(), self.checksums.clone())
    }

    pub(super) fn has_column(&self, name: &str) -> bool {
        self.manifest.files.contains_key(name)
    }

    pub(super) fn open_column(&self, name: &str, options: &OpenOptions) -> io::Result<OpenFile> {
        let Some(&ColumnFile { commit, bytes, fingerprint: expected }) =
            self.manifest.files.get(name)
        else {
            return Err(not_as_written(name));
        };
        let file_name = file_name(name, commit);
        let mut verifier = None;
        if let Some(checksums) = &self.checksums {
            verifier = Some(Arc::new(checksums.verifier(&file_name)?));
        }
        let file = options.open(self.folder.join(file_name))?;
        match fingerprint(&file, bytes) {
            Ok(found) if found == expected => Ok(OpenFile { file, bytes, commit, verifier }),
            Ok(_) => Err(not_as_written(name)),
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Err(not_as_written(name)),
            Err(error) => Err(error),
        }
    }
}

fn read_meta(folder: &Path) -> Result<Arc<[u8]>, OpenError> {
    match fs::read(folder.join(META)) {
        Ok(meta) => Ok(meta.into()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            Err(OpenError::Unfinished(folder.into()))
        }
        Err(error) => Err(OpenError::Unreadable(folder.into(), error)),
    }
}

fn parse_manifest(folder: &Path, meta: &[u8]) -> Result<Manifest, OpenError> {
    let damaged = || OpenError::from_io(folder, not_as_written(META));
    let MetaFile { payload } = serde_json::from_slice(meta).map_err(|_| damaged())?;
    let Version { buckshot: found } = serde_json::from_str(&payload).map_err(|_| damaged())?;
    // This comes before the checksum, which a newer format may keep in another way.
    if found > FORMAT {
        return Err(OpenError::Newer { folder: folder.into(), found, known: FORMAT });
    }
    if !is_intact(meta).unwrap_or(found < FIRST_FORMAT_WITH_CHECKSUMS) {
        return Err(damaged());
    }
    serde_json::from_str(&payload).map_err(|_| damaged())
}

pub fn not_as_written(name: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("`{name}` is not as it was written"))
}

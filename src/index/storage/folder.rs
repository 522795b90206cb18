//! An index's folder: whose it is, and who may write to it.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail};
use memmap2::{Mmap, MmapOptions};

use super::commit::not_as_written;
use crate::files::{create_private_folder, is_unsupported};
use crate::progress::Progress;

/// Marks a folder as one of our indexes, and is locked by whoever writes to it.
const MARKER: &str = "buckshot-index";
/// tantivy's list of segments, which carries our manifest.
pub const META: &str = "meta.json";
/// An index holds the text of its documents, so only its owner may read it.
const OWNER_ONLY: u32 = 0o600;
/// The lock is polled rather than waited for, so that the wait can be cancelled.
const LOCK_POLL_INTERVAL: Duration = Duration::from_millis(50);

pub fn is_index(folder: &Path) -> bool {
    folder.join(MARKER).is_file()
}

/// Creates a file. An old one is unlinked rather than emptied, since a reader may have it mapped.
pub fn create_private_file(path: &Path) -> io::Result<File> {
    remove_if_present(path)?;
    OpenOptions::new().read(true).write(true).create_new(true).mode(OWNER_ONLY).open(path)
}

fn remove_if_present(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result,
    }
}

/// Maps the first `bytes` of a file, which must have that many.
#[allow(unsafe_code, reason = "no safe call maps a file, and reading it all would be slow")]
pub fn map_start(file: &File, bytes: usize, name: &str) -> io::Result<Mmap> {
    if file.metadata()?.len() < bytes as u64 {
        return Err(not_as_written(name));
    }
    // SAFETY: written bytes are never changed or cut off while they can be mapped. A file is
    // only appended to, or unlinked and replaced.
    unsafe { MmapOptions::new().len(bytes).map(file) }
}

/// An empty file by which one run tells the next that the index needs attention.
#[derive(Clone, Copy)]
pub enum Mark {
    /// A reader has met damage.
    Suspect,
    /// A writer has started, and has not yet removed the files that are no longer used.
    Untidy,
}

impl Mark {
    fn path(self, folder: &Path) -> PathBuf {
        match self {
            Self::Suspect => folder.join("suspect"),
            Self::Untidy => folder.join("untidy"),
        }
    }

    pub fn is_set(self, folder: &Path) -> bool {
        self.path(folder).exists()
    }

    pub fn set(self, folder: &Path) -> io::Result<()> {
        create_private_file(&self.path(folder)).map(drop)
    }

    pub fn clear(self, folder: &Path) -> io::Result<()> {
        remove_if_present(&self.path(folder))
    }
}

/// The sole right to write to an index, until it is dropped.
pub struct WriteLock {
    folder: PathBuf,
    _marker: File,
}

impl WriteLock {
    /// Locks an index or an empty folder, waiting for any other writer to finish. On a file system
    /// without locks it goes ahead.
    pub fn new(folder: &Path, progress: &Progress) -> anyhow::Result<Self> {
        create_private_folder(folder)?;
        let is_empty = fs::read_dir(folder)?.next().is_none();
        if !is_empty && !is_index(folder) {
            bail!(
                "{} is not empty and is not a buckshot index; choose another folder",
                folder.display()
            );
        }
        let marker = OpenOptions::new()
            .append(true)
            .create(true)
            .mode(OWNER_ONLY)
            .open(folder.join(MARKER))
            .with_context(|| format!("cannot write to {}", folder.display()))?;
        loop {
            match marker.try_lock() {
                Ok(()) => break,
                Err(TryLockError::Error(error)) if is_unsupported(&error) => break,
                Err(TryLockError::Error(error)) => {
                    return Err(error).with_context(|| format!("cannot lock {}", folder.display()));
                }
                Err(TryLockError::WouldBlock) => {
                    progress.begin("waiting for another buckshot that is writing this index", 0);
                    progress.check()?;
                    std::thread::sleep(LOCK_POLL_INTERVAL);
                }
            }
        }
        Ok(Self { folder: folder.to_owned(), _marker: marker })
    }

    /// Locks an index that a killed writer left files in, if it is certain that none is at work.
    pub fn if_abandoned(folder: &Path) -> Option<Self> {
        if !Mark::Untidy.is_set(folder) {
            return None;
        }
        let marker = OpenOptions::new().append(true).open(folder.join(MARKER)).ok()?;
        marker.try_lock().ok()?;
        Some(Self { folder: folder.to_owned(), _marker: marker })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }
}

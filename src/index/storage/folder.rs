//! An index's folder: whose it is, and who may write to it.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail};

use crate::files::create_private_folder;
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
    if let Err(error) = fs::remove_file(path)
        && error.kind() != io::ErrorKind::NotFound
    {
        return Err(error);
    }
    OpenOptions::new().read(true).write(true).create_new(true).mode(OWNER_ONLY).open(path)
}

/// The sole right to write to an index, until it is dropped.
pub struct WriteLock {
    folder: PathBuf,
    _marker: File,
}

impl WriteLock {
    /// Locks an index or an empty folder, waiting for any other writer to finish.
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
                Ok(()) => return Ok(Self { folder: folder.to_owned(), _marker: marker }),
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
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }
}

//! Folders that last for one run at most.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Context;

/// A thread may add a file while a folder is being deleted, so that is tried more than once.
const REMOVAL_ATTEMPTS: usize = 3;

fn existing_folders() -> MutexGuard<'static, Vec<PathBuf>> {
    static FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    FOLDERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A private folder that is deleted when this is dropped, or by [`remove_temporary_folders`].
pub struct TemporaryFolder(PathBuf);

impl TemporaryFolder {
    pub fn new() -> anyhow::Result<Self> {
        let folder = tempfile::Builder::new()
            .prefix("buckshot-")
            .permissions(Permissions::from_mode(0o700))
            .tempdir()
            .context("cannot create a temporary folder")?
            .keep();
        existing_folders().push(folder.clone());
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for TemporaryFolder {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.0).ok();
        existing_folders().retain(|folder| *folder != self.0);
    }
}

/// Deletes the temporary folders that are still in use. This is for a program that is about to exit
/// without waiting for its threads.
pub fn remove_temporary_folders() {
    for folder in existing_folders().drain(..) {
        for _ in 0..REMOVAL_ATTEMPTS {
            if fs::remove_dir_all(&folder).is_ok() {
                break;
            }
        }
    }
}

//! Folders that last for one run at most. Each is locked while it is in use, so that a later run can
//! tell which ones a killed run has left, and remove them.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Context;

use super::create_private_folder;

/// Hidden, so that a draft that lies among the sources is not read as one.
const PREFIX: &str = ".buckshot-temporary-";
const LOCK: &str = "lock";
const CONTENTS: &str = "contents";
/// A thread may add a file while a folder is being deleted, so that is tried more than once.
const REMOVAL_ATTEMPTS: usize = 3;

fn existing_folders() -> MutexGuard<'static, Vec<PathBuf>> {
    static FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    FOLDERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A private folder that is deleted when this is dropped, or by [`remove_temporary_folders`].
pub struct TemporaryFolder {
    /// Holds the lock's file and `contents`.
    outer: PathBuf,
    contents: PathBuf,
    lock: Option<File>,
}

impl TemporaryFolder {
    /// A new one in the system's folder for such things.
    pub fn new() -> anyhow::Result<Self> {
        let parent = std::env::temp_dir();
        Self::within(&parent)
            .with_context(|| format!("cannot create a temporary folder in {}", parent.display()))
    }

    /// A new one in `parent`, from which any abandoned ones are removed first.
    pub fn within(parent: &Path) -> anyhow::Result<Self> {
        remove_abandoned_folders(parent);
        // Only the kind of error is kept, as the random name would mean nothing to the user.
        let outer = tempfile::Builder::new()
            .prefix(PREFIX)
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(parent)
            .map_err(|error| io::Error::from(error.kind()))?
            .keep();
        existing_folders().push(outer.clone());
        let mut folder = Self { contents: outer.join(CONTENTS), outer, lock: None };
        folder.lock = lock(&folder.outer)?;
        create_private_folder(&folder.contents)?;
        Ok(folder)
    }

    /// The folder, which is empty at first. It may be renamed, and then stays.
    pub fn path(&self) -> &Path {
        &self.contents
    }
}

/// `None` on a file system without locks, where no other run will remove the folder.
fn lock(folder: &Path) -> io::Result<Option<File>> {
    // It gets its name only once it is locked, or another run could take it for abandoned.
    let unnamed = folder.join("unlocked");
    let file = File::create_new(&unnamed)?;
    if file.try_lock().is_err() {
        return Ok(None);
    }
    fs::rename(unnamed, folder.join(LOCK))?;
    Ok(Some(file))
}

impl Drop for TemporaryFolder {
    fn drop(&mut self) {
        // A network file system does not delete a file that is open.
        self.lock = None;
        fs::remove_dir_all(&self.outer).ok();
        existing_folders().retain(|folder| *folder != self.outer);
    }
}

/// Deletes the temporary folders in `parent` whose runs have ended. One that can't be deleted only
/// wastes space, so it is no reason to fail.
pub fn remove_abandoned_folders(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let is_ours = entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry.file_type().is_ok_and(|kind| kind.is_dir());
        if is_ours && is_abandoned(&entry.path()) {
            fs::remove_dir_all(entry.path()).ok();
        }
    }
}

fn is_abandoned(folder: &Path) -> bool {
    let lock = folder.join(LOCK);
    // Where a lock belongs to the process, as on NFS, a run could take its own a second time.
    if existing_folders().iter().any(|own| own.file_name() == folder.file_name()) || !lock.is_file()
    {
        return false;
    }
    File::options().write(true).open(lock).is_ok_and(|file| file.try_lock().is_ok())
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

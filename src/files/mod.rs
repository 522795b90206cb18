//! Folders that hold a user's documents or work: private ones, temporary ones and Maildirs.

mod maildir;
mod temporary;

use std::fs::{DirBuilder, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;

use anyhow::Context;
pub use maildir::{maildir_files, maildir_name};
use nix::errno::Errno;
pub use temporary::{TemporaryFolder, remove_abandoned_folders, remove_temporary_folders};

/// Creates a folder, and any missing parents, that only the owner can read.
pub fn create_private_folder(folder: &Path) -> anyhow::Result<()> {
    let created = DirBuilder::new().recursive(true).mode(0o700).create(folder);
    created.with_context(|| format!("cannot create {}", folder.display()))
}

/// Waits until a file, or the names in a folder, are on the disk, if the file system can tell.
pub fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        Err(error) if is_unsupported(&error) => Ok(()),
        result => result,
    }
}

/// Whether an error says that the file system has no locks or syncs, as some network ones do not.
pub fn is_unsupported(error: &io::Error) -> bool {
    let codes = [Errno::ENOLCK, Errno::ENOSYS, Errno::ENOTSUP, Errno::EOPNOTSUPP, Errno::EINVAL];
    error.raw_os_error().is_some_and(|code| codes.contains(&Errno::from_raw(code)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_feature_is_told_from_a_failure() {
        for lacking in [Errno::ENOLCK, Errno::EINVAL, Errno::ENOSYS, Errno::EOPNOTSUPP] {
            assert!(is_unsupported(&lacking.into()), "{lacking}");
        }
        for failure in [Errno::EIO, Errno::ENOSPC, Errno::EDQUOT] {
            assert!(!is_unsupported(&failure.into()), "{failure}");
        }
    }
}

//! Making sure that what was written is on the disk, so that it outlasts a power cut.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::folder::is_unsupported;

/// A smaller file takes so little time to sync that it can wait for the commit.
const FLUSH_AHEAD_FROM_BYTES: u64 = 1 << 20;
/// A sync is mostly waiting, so several at once overlap on any number of cores.
const SYNC_THREADS: usize = 16;

pub fn sync_large_files(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.metadata()?.len() > FLUSH_AHEAD_FROM_BYTES {
            sync_file(&entry.path())?;
        }
    }
    Ok(())
}

pub fn sync_files(paths: &[PathBuf]) -> io::Result<()> {
    std::thread::scope(|scope| {
        let mut threads = Vec::new();
        for share in paths.chunks(paths.len().div_ceil(SYNC_THREADS)) {
            threads.push(scope.spawn(move || share.iter().try_for_each(|path| sync_file(path))));
        }
        for thread in threads {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        }
        Ok(())
    })
}

fn sync_file(path: &Path) -> io::Result<()> {
    where_supported(File::open(path)?.sync_data())
}

/// Syncs the names in a folder, which syncing their files does not.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    where_supported(File::open(folder)?.sync_all())
}

fn where_supported(result: io::Result<()>) -> io::Result<()> {
    match result {
        Err(error) if is_unsupported(&error) => Ok(()),
        result => result,
    }
}

#[cfg(test)]
mod tests {
    use nix::errno::Errno;

    use super::*;

    #[test]
    fn a_sync_that_is_not_supported_is_passed_over_and_one_that_fails_is_not() {
        for lacking in [Errno::EINVAL, Errno::ENOSYS, Errno::EOPNOTSUPP] {
            assert!(where_supported(Err(lacking.into())).is_ok(), "{lacking}");
        }
        for failure in [Errno::EIO, Errno::ENOSPC, Errno::EDQUOT] {
            assert!(where_supported(Err(failure.into())).is_err(), "{failure}");
        }
    }
}

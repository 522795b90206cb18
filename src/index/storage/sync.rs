//! Making sure that what was written is on the disk, so that it outlasts a power cut.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::files;

/// A smaller file takes so little time to sync that it can wait for the commit.
const FLUSH_AHEAD_FROM_BYTES: u64 = 1 << 20;
/// A sync is mostly waiting, so several at once overlap on any number of cores.
const SYNC_THREADS: usize = 16;

pub fn sync_large_files(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.metadata()?.len() > FLUSH_AHEAD_FROM_BYTES {
            sync_path(&entry.path())?;
        }
    }
    Ok(())
}

pub fn sync_files(paths: &[PathBuf]) -> io::Result<()> {
    std::thread::scope(|scope| {
        let mut threads = Vec::new();
        for share in paths.chunks(paths.len().div_ceil(SYNC_THREADS)) {
            threads.push(scope.spawn(move || share.iter().try_for_each(|path| sync_path(path))));
        }
        for thread in threads {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        }
        Ok(())
    })
}

/// Syncs a file, or the names in a folder, which syncing their files does not.
pub fn sync_path(path: &Path) -> io::Result<()> {
    files::sync(&File::open(path)?)
}

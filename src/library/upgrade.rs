//! Opening an index of an earlier format that was named without its sources.

use std::path::Path;

use super::folders::cache_folder;
use crate::build::Job;
use crate::files::TemporaryFolder;
use crate::index::{Index, WriteLock};
use crate::progress::Progress;

/// The index in `folder`, in today's format. An earlier one is upgraded where it lies. If it can't
/// be written to, an upgraded copy is kept in the cache, and with `no_cache` only for this run.
pub fn open_upgraded(folder: &Path, no_cache: bool, progress: &Progress) -> anyhow::Result<Index> {
    let index = Index::open(folder)?;
    if !index.is_outdated() {
        return Ok(index);
    }
    if !no_cache {
        let copy_name = format!("upgraded-{:016x}", index.commit_hash());
        let copy = cache_folder().ok().map(|cache| cache.join(copy_name));
        for target in [Some(folder), copy.as_deref()].into_iter().flatten() {
            if let Ok(lock) = WriteLock::new(target, progress) {
                return Job::upgrade(folder, &lock, true, progress);
            }
            progress.check()?;
        }
    }
    let temporary = TemporaryFolder::new()?;
    let lock = WriteLock::new(temporary.path(), progress)?;
    let upgraded = Job::upgrade(folder, &lock, false, progress)?;
    // The files are about to be deleted.
    upgraded.postings()?;
    Ok(upgraded)
}

//! The indexes in the user's cache folder.

use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::folders::cache_folder;
use super::store::{SavedFileIds, import_old_sessions};
use crate::build::{IdMemory, Origin};
use crate::index::{self, Index, WriteLock};
use crate::progress::Progress;

/// An index in the cache.
#[derive(Clone, Debug)]
pub struct CachedIndex {
    pub folder: PathBuf,
    /// What it was made from. This is empty if the index is unfinished or damaged.
    pub sources: Vec<PathBuf>,
    pub documents: usize,
    /// Its size on disk.
    pub bytes: u64,
}

impl CachedIndex {
    /// All of them, sorted by name.
    pub fn list() -> anyhow::Result<Vec<Self>> {
        let mut folders: Vec<PathBuf> =
            entries(&cache_folder()?).map(|entry| entry.path()).collect();
        folders.retain(|folder| index::is_index(folder));
        folders.sort();
        Ok(folders.into_iter().map(Self::inspect).collect())
    }

    /// An index that does not open is still described, so that it can be removed.
    fn inspect(folder: PathBuf) -> Self {
        let files = entries(&folder).filter_map(|entry| entry.metadata().ok());
        let bytes = files.map(|file| file.len()).sum();
        let mut cached = Self { folder, sources: Vec::new(), documents: 0, bytes };
        if let Ok(index) = Index::open(&cached.folder) {
            cached.documents = index.live().len();
            if let Ok(origin) = Origin::of(&index) {
                cached.sources = origin.sources;
            }
        }
        cached
    }

    /// The name of its folder.
    pub fn name(&self) -> String {
        self.folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Whether a user's word is its name, its folder or one of its sources.
    pub fn matches(&self, given: &Path) -> bool {
        if given == Path::new(&self.name()) {
            return true;
        }
        // A source that has been deleted has no canonical path.
        let path = given.canonicalize().or_else(|_| std::path::absolute(given));
        path.is_ok_and(|path| path == self.folder || self.sources.contains(&path))
    }

    /// Deletes it, once nobody is writing to it.
    pub fn remove(&self, progress: &Progress) -> anyhow::Result<()> {
        // An index of version 0.1.0 is all that knows what its ids meant.
        import_old_sessions();
        if let Ok(index) = Index::open(&self.folder)
            && index.is_outdated()
        {
            SavedFileIds { key: Some(self.name()) }.remember(&index);
        }
        let _lock = WriteLock::new(&self.folder, progress)?;
        fs::remove_dir_all(&self.folder)
            .with_context(|| format!("cannot remove {}", self.folder.display()))
    }
}

/// A folder that does not exist has no entries.
fn entries(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

//! Where things are kept: cached indexes, saved sessions, and indexes that last for one run.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::Context;
use directories::ProjectDirs;

use crate::build::Origin;
use crate::index::{self, Claim, Index};
use crate::progress::Progress;

fn project() -> anyhow::Result<ProjectDirs> {
    ProjectDirs::from("", "", "buckshot")
        .context("there is no home folder; set HOME, or use --index or --no-cache")
}

/// The folder for saved sessions, which only its owner can read.
pub fn state_folder() -> anyhow::Result<PathBuf> {
    let project = project()?;
    let folder = project.state_dir().unwrap_or(project.data_local_dir());
    index::create_private(folder)?;
    Ok(folder.to_owned())
}

/// A file name that stands for some sources and the way they are read.
pub fn key(origin: &Origin) -> String {
    let mut identity = super::flags::reading(&origin.reading).join("\0").into_bytes();
    for source in &origin.sources {
        identity.push(0);
        identity.extend(source.as_os_str().as_encoded_bytes());
    }
    let name = origin.name().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    format!("{:.32}-{:012x}", name.trim_matches('-'), xxhash_rust::xxh3::xxh3_64(&identity) >> 16)
        .trim_start_matches('-')
        .to_owned()
}

pub fn cached_folder(origin: &Origin) -> anyhow::Result<PathBuf> {
    Ok(project()?.cache_dir().join(key(origin)))
}

/// An index in the user's cache folder.
#[derive(Clone, Debug)]
pub struct Cached {
    /// Where it lies.
    pub folder: PathBuf,
    /// What it was made from; nothing if it does not open.
    pub sources: Vec<PathBuf>,
    /// How many documents it has.
    pub documents: usize,
    /// How much room it takes.
    pub bytes: u64,
}

impl Cached {
    /// All of them, by name.
    pub fn list() -> anyhow::Result<Vec<Self>> {
        let entries = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
        let mut folders: Vec<PathBuf> = entries(project()?.cache_dir())
            .map(|entry| entry.path())
            .filter(|path| index::is_index(path))
            .collect();
        folders.sort();
        let describe = |folder: PathBuf| {
            let index = Index::open(&folder).ok();
            Self {
                sources: index
                    .as_ref()
                    .and_then(|index| Origin::of(index).ok())
                    .unwrap_or_default()
                    .sources,
                documents: index.map_or(0, |index| index.live().len()),
                bytes: entries(&folder)
                    .filter_map(|entry| entry.metadata().ok())
                    .map(|file| file.len())
                    .sum(),
                folder,
            }
        };
        Ok(folders.into_iter().map(describe).collect())
    }

    /// Deletes it, once nobody is writing to it.
    pub fn remove(&self, progress: &Progress) -> anyhow::Result<()> {
        let _claim = Claim::new(&self.folder, progress)?;
        fs::remove_dir_all(&self.folder)
            .with_context(|| format!("cannot remove {}", self.folder.display()))
    }
}

static TEMPORARY: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A private folder that is deleted when this is dropped, or by [`remove_temporary`].
pub struct Temporary(pub PathBuf);

impl Temporary {
    pub fn new() -> anyhow::Result<Self> {
        let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
        let folder = tempfile::Builder::new().prefix("buckshot-").permissions(private).tempdir();
        let folder = folder.context("cannot create a temporary folder")?.keep();
        TEMPORARY.lock().unwrap_or_else(PoisonError::into_inner).push(folder.clone());
        Ok(Self(folder))
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.0).ok();
        TEMPORARY.lock().unwrap_or_else(PoisonError::into_inner).retain(|folder| *folder != self.0);
    }
}

/// Deletes the temporary indexes that are still being built or used. For a program that is about
/// to exit without waiting for its threads.
pub fn remove_temporary() {
    for folder in TEMPORARY.lock().unwrap_or_else(PoisonError::into_inner).drain(..) {
        // A thread may add a file while the others are being deleted.
        (0..3).find_map(|_| fs::remove_dir_all(&folder).ok());
    }
}

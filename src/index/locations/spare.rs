//! A second copy of what an index was made from. It lies outside the commit, so that an index that
//! no longer opens can still be made again.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::index::Index;
use crate::index::storage::{WriteLock, create_private_file};

/// Holds the named paths, and the reading options as JSON, together encoded with postcard.
const FILE_NAME: &str = "spare-origin";

impl WriteLock {
    pub fn write_spare_origin(
        &self,
        named_paths: &[PathBuf],
        reading_options: &impl Serialize,
    ) -> anyhow::Result<()> {
        let paths: Vec<_> = named_paths.iter().map(|path| path.as_os_str()).collect();
        let bytes = postcard::to_stdvec(&(paths, serde_json::to_string(reading_options)?))?;
        Ok(create_private_file(&self.folder().join(FILE_NAME))?.write_all(&bytes)?)
    }
}

impl Index {
    /// The named paths and reading options of the index in a folder, if its spare copy can be read.
    pub fn spare_origin<T: DeserializeOwned>(folder: &Path) -> Option<(Vec<PathBuf>, T)> {
        let bytes = std::fs::read(folder.join(FILE_NAME)).ok()?;
        let (paths, options): (Vec<OsString>, &str) = postcard::from_bytes(&bytes).ok()?;
        let paths = paths.into_iter().map(PathBuf::from).collect();
        Some((paths, serde_json::from_str(options).ok()?))
    }
}

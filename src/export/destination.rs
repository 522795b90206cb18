//! Where an export goes. A file appears whole or not at all, and replaces nothing unasked.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::ensure;

use crate::files::{TemporaryFolder, sync};

/// The export's path is taken.
#[derive(Debug, thiserror::Error)]
#[error("{0} already exists")]
pub struct AlreadyExists(pub PathBuf);

/// Where an export goes.
pub enum Destination<'a> {
    /// A new file, or for Maildir a new folder.
    Path {
        /// Its path.
        path: PathBuf,
        /// Whether a file there may be replaced, or a Maildir there added to.
        overwrite: bool,
    },
    /// Standard output, a pipe or the like.
    Writer(&'a mut dyn Write),
}

impl Destination<'_> {
    /// Lets `contents` write to the destination, and returns what that returns.
    pub(super) fn write<T>(
        self,
        contents: impl FnOnce(&mut dyn Write) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        match self {
            Self::Writer(out) => write_buffered(out, contents),
            Self::Path { path, overwrite } => {
                // A link is followed, so that the file it leads to is replaced and the link stays.
                let path = path.canonicalize().unwrap_or(path);
                write_file(&path, overwrite, contents).map_err(|error| naming(&path, error))
            }
        }
    }
}

fn write_buffered<T>(
    out: &mut dyn Write,
    contents: impl FnOnce(&mut dyn Write) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    let result = contents(&mut out)?;
    out.flush()?;
    Ok(result)
}

fn write_file<T>(
    path: &Path,
    overwrite: bool,
    contents: impl FnOnce(&mut dyn Write) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    if let Ok(existing) = path.metadata() {
        // A device or a named pipe has nothing to lose, and must stay what it is.
        if !existing.is_file() {
            return write_buffered(&mut File::options().write(true).open(path)?, contents);
        }
        ensure!(overwrite, AlreadyExists(path.to_owned()));
    }
    let folder = TemporaryFolder::within(parent_folder(path))?;
    let draft = folder.path().join("draft");
    let mut file = File::options().write(true).create_new(true).mode(0o600).open(&draft)?;
    let result = write_buffered(&mut file, contents)?;
    // A network file system may say only now that it is full.
    sync(&file)?;
    if overwrite {
        fs::rename(draft, path)?;
    } else {
        rename_unless_taken(draft, path)?;
    }
    Ok(result)
}

fn rename_unless_taken(draft: PathBuf, path: &Path) -> anyhow::Result<()> {
    match tempfile::TempPath::try_from_path(draft)?.persist_noclobber(path) {
        Ok(()) => Ok(()),
        Err(failure) if failure.error.kind() == io::ErrorKind::AlreadyExists => {
            Err(AlreadyExists(path.to_owned()).into())
        }
        Err(failure) => Err(failure.error.into()),
    }
}

pub fn parent_folder(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if folder != Path::new("") => folder,
        _ => Path::new("."),
    }
}

/// Adds the export's path to a failure to write it. Failures to read a source never end an export.
pub fn naming(path: &Path, error: anyhow::Error) -> anyhow::Error {
    if error.is::<io::Error>() {
        error.context(format!("cannot write {}", path.display()))
    } else {
        error
    }
}

//! Where an export goes. A file appears whole or not at all, and replaces nothing unasked.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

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
                write_file(&path, overwrite, contents)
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
    let cannot_write = || format!("cannot write {}", path.display());
    if let Ok(existing) = path.metadata() {
        // A device or a named pipe has nothing to lose, and must stay what it is.
        if !existing.is_file() {
            let mut device = File::options().write(true).open(path).with_context(cannot_write)?;
            return write_buffered(&mut device, contents);
        }
        ensure!(overwrite, AlreadyExists(path.to_owned()));
    }
    let folder = match path.parent() {
        Some(folder) if folder != Path::new("") => folder,
        _ => Path::new("."),
    };
    // Only the kind of error is kept, as the draft's random name would mean nothing to the user.
    let mut draft = tempfile::Builder::new()
        .prefix(".buckshot-")
        .tempfile_in(folder)
        .map_err(|error| io::Error::from(error.kind()))
        .with_context(cannot_write)?;
    let result = write_buffered(draft.as_file_mut(), contents)?;
    let renamed = if overwrite { draft.persist(path) } else { draft.persist_noclobber(path) };
    match renamed.map_err(|failure| failure.error) {
        Ok(_) => Ok(result),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            Err(AlreadyExists(path.to_owned()).into())
        }
        Err(error) => Err(error).with_context(cannot_write),
    }
}

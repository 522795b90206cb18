//! Where an export goes. A file appears whole or not at all, and replaces nothing unasked.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;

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
    pub(crate) fn write(
        self,
        contents: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let buffered = |out: &mut dyn Write| {
            let mut out = BufWriter::with_capacity(1 << 16, out);
            contents(&mut out)?;
            anyhow::Ok(out.flush()?)
        };
        let (path, overwrite) = match self {
            Self::Writer(out) => return buffered(out),
            Self::Path { path, overwrite } => (path.canonicalize().unwrap_or(path), overwrite),
        };
        let unwritable = || format!("cannot write {}", path.display());
        match path.metadata() {
            // A device or a named pipe has nothing to lose, and must stay what it is.
            Ok(taken) if !taken.is_file() => {
                return buffered(
                    &mut File::options().write(true).open(&path).with_context(unwritable)?,
                );
            }
            Ok(_) if !overwrite => return Err(AlreadyExists(path).into()),
            _ => {}
        }
        let folder =
            path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        let mut draft = tempfile::Builder::new()
            .prefix(".buckshot-")
            .tempfile_in(folder)
            .map_err(|error| io::Error::from(error.kind()))
            .with_context(unwritable)?;
        buffered(draft.as_file_mut())?;
        let placed = if overwrite { draft.persist(&path) } else { draft.persist_noclobber(&path) };
        match placed.map_err(|failure| failure.error) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                Err(AlreadyExists(path).into())
            }
            placed => placed.map(drop).with_context(unwritable),
        }
    }
}

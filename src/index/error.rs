//! What can be wrong with an index.

use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};

/// Why an index did not open.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("the index in {0} was never finished; run `buckshot index SOURCE --index {0}` again")]
    Unfinished(PathBuf),
    #[error(
        "the index in {folder} was made by a newer buckshot (format {found}; this one reads format {known}); upgrade to open it"
    )]
    Newer { folder: PathBuf, found: u32, known: u32 },
    #[error("the index in {0} is damaged ({1}); make it again with `buckshot index {0} --rebuild`")]
    Damaged(PathBuf, String),
    #[error("cannot read the index in {0}: {1}")]
    Unreadable(PathBuf, io::Error),
}

impl OpenError {
    /// A committed file that is missing or has the wrong contents is damage. Any other failure may
    /// pass, so it must not lead to the index being made again.
    pub(super) fn from_io(folder: &Path, error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::InvalidData => {
                Self::Damaged(folder.into(), error.to_string())
            }
            _ => Self::Unreadable(folder.into(), error),
        }
    }
}

/// An index that opened has turned out not to be as it was written. Opening reads next to nothing,
/// so whatever reads stored bytes can still find this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the index is damaged; make it again with `buckshot index --rebuild`")]
pub struct Damaged;

impl Damaged {
    /// Leaves code that has no way to return an error, such as tantivy or an inner loop. This is not
    /// a panic: it prints nothing, and its payload is the error, as an `anyhow::Error`.
    #[cold]
    pub(super) fn unwind(self) -> ! {
        panic::resume_unwind(Box::new(anyhow::Error::new(self)))
    }

    /// Runs work that reads an index, and returns any damage that it meets as an error.
    pub fn catch<T>(work: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<T> {
        match panic::catch_unwind(AssertUnwindSafe(work)) {
            Ok(result) => result,
            Err(payload) => match payload.downcast::<anyhow::Error>() {
                Ok(error) => Err(*error),
                Err(other) => panic::resume_unwind(other),
            },
        }
    }
}

/// Fails unless something that every sound index has is true.
pub fn check(is_sound: bool) -> Result<(), Damaged> {
    if is_sound { Ok(()) } else { Err(Damaged) }
}

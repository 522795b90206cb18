//! Why something could not be read.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::limits;
use crate::progress::Cancelled;

/// Why a file, an archive member or a record could not be read. Its text is shown to the user after
/// the path, so it does not repeat the path.
///
/// `?` turns an `io::Error` or an `anyhow::Error` into `Unavailable` if the operating system
/// reported it, and into `Damaged` otherwise.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    /// There is nothing in it but white space.
    #[error("empty")]
    Empty,

    /// It is in a format of many records, and has none.
    #[error("holds no records")]
    NoRecords,

    /// It is something that we do not read. The text says what it is and, if possible, what to do.
    #[error("{0}")]
    Unsupported(String),

    /// It is larger than `limits::DOCUMENT_BYTES`.
    #[error("larger than the limit of {} MB for one document", limits::DOCUMENT_BYTES >> 20)]
    TooLarge,

    /// It is past another of the limits, which the text names.
    #[error("{0}")]
    OverLimit(String),

    /// Its content is not what its format allows.
    #[error(transparent)]
    Damaged(anyhow::Error),

    /// The cause lies outside the file, such as a missing permission or program. The file is tried
    /// again at the next update, even if it has not changed.
    #[error(transparent)]
    Unavailable(anyhow::Error),

    /// It is no longer what was indexed.
    #[error("it has changed since it was indexed")]
    Changed,

    /// Its parser panicked, which is a bug of ours.
    #[error("its parser failed on it")]
    Panicked,

    /// No more of it is wanted. This only unwinds the reader, and is never shown.
    #[error("stopped")]
    Stopped,

    /// The whole run must end with this error, instead of going on without the file.
    #[error(transparent)]
    Fatal(anyhow::Error),
}

impl Fault {
    /// Damage that has no underlying error.
    pub fn damaged(reason: impl Into<String>) -> Self {
        Self::Damaged(anyhow::Error::msg(reason.into()))
    }

    /// The text for the user, with every underlying cause.
    pub fn reason(&self) -> String {
        format!("{self:#}")
    }

    /// Whether reading the same bytes again might succeed.
    pub fn is_worth_retrying(&self) -> bool {
        matches!(self, Self::Unavailable(_))
    }
}

/// Runs a parser, so that a bug in it costs one document instead of the run.
pub fn catch_panic<T>(work: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(Fault::Panicked))
}

impl From<anyhow::Error> for Fault {
    fn from(error: anyhow::Error) -> Self {
        // A downcast sees through context and drops it, so only a bare fault is unwrapped.
        let is_bare_fault = error.chain().next().is_some_and(|outermost| outermost.is::<Self>());
        if is_bare_fault {
            error.downcast().unwrap_or_else(Self::Damaged)
        } else if error.chain().any(lies_outside_the_file) {
            Self::Unavailable(error)
        } else {
            Self::Damaged(error)
        }
    }
}

fn lies_outside_the_file(cause: &(dyn std::error::Error + 'static)) -> bool {
    if let Some(error) = cause.downcast_ref::<io::Error>() {
        return error.raw_os_error().is_some();
    }
    cause.downcast_ref::<Fault>().is_some_and(Fault::is_worth_retrying)
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        // A fault travels inside an `io::Error` when it arises in an implementation of `Read`.
        match error.downcast::<Self>() {
            Ok(fault) => fault,
            Err(error) => anyhow::Error::new(error).into(),
        }
    }
}

impl From<Cancelled> for Fault {
    fn from(_: Cancelled) -> Self {
        Self::Stopped
    }
}

#[cfg(test)]
mod tests {
    use anyhow::anyhow;

    use super::*;

    #[test]
    fn only_errors_of_the_operating_system_are_worth_retrying() {
        let denied = || io::Error::from_raw_os_error(13);
        assert!(Fault::from(denied()).is_worth_retrying());
        assert!(Fault::from(anyhow!(denied()).context("a PDF")).is_worth_retrying());
        assert!(Fault::from(anyhow!(Fault::from(denied())).context("a PDF")).is_worth_retrying());
        assert!(!Fault::from(io::Error::other("a bad checksum")).is_worth_retrying());
        assert!(!Fault::from(anyhow!("never closed")).is_worth_retrying());
    }

    #[test]
    fn a_fault_keeps_its_kind_and_its_causes_inside_other_errors() {
        assert!(matches!(io::Error::other(Fault::TooLarge).into(), Fault::TooLarge));
        assert!(matches!(anyhow!(Fault::Empty).into(), Fault::Empty));
        let explained = Fault::from(anyhow!(Fault::Empty).context("its first sheet"));
        assert_eq!(explained.reason(), "its first sheet: empty");
    }
}

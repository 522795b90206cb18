//! How long work reports its progress and learns that it is no longer wanted.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

/// The work was cancelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

/// A handle shared by a piece of work and whoever watches it. Clones refer to the same work.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<ProgressState>);

#[derive(Debug, Default)]
struct ProgressState {
    cancelled: Arc<AtomicBool>,
    stage: Mutex<&'static str>,
    done: AtomicU64,
    total: AtomicU64,
    documents: AtomicU64,
}

/// Progress at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Status {
    /// What is being done, such as "reading"; empty before the first stage.
    pub stage: &'static str,
    /// How much of the stage is done, from 0 to 1, if its size is known.
    pub fraction: Option<f64>,
    /// How many documents have been read so far.
    pub documents: u64,
}

impl Progress {
    /// Asks the work to stop.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// A handle for a side task, which is cancelled with this work but counts for itself.
    pub fn apart(&self) -> Self {
        Self(Arc::new(ProgressState {
            cancelled: self.0.cancelled.clone(),
            ..ProgressState::default()
        }))
    }

    /// Fails once the work has been cancelled. Cheap enough for an inner loop.
    #[inline]
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.0.cancelled.load(Relaxed) { Err(Cancelled) } else { Ok(()) }
    }

    /// Starts a stage of `total` units; 0 means that its size is unknown.
    pub fn begin(&self, stage: &'static str, total: u64) {
        *self.0.stage.lock().unwrap_or_else(PoisonError::into_inner) = stage;
        self.0.done.store(0, Relaxed);
        self.0.total.store(total, Relaxed);
    }

    /// Records that more units of the stage are done.
    pub fn advance(&self, units: u64) {
        self.0.done.fetch_add(units, Relaxed);
    }

    /// Records that more documents have been read.
    pub fn count_documents(&self, documents: u64) {
        self.0.documents.fetch_add(documents, Relaxed);
    }

    /// The progress so far.
    pub fn status(&self) -> Status {
        let done = self.0.done.load(Relaxed);
        let total = self.0.total.load(Relaxed);
        let fraction = if total > 0 { Some((done as f64 / total as f64).min(1.0)) } else { None };
        Status {
            stage: *self.0.stage.lock().unwrap_or_else(PoisonError::into_inner),
            fraction,
            documents: self.0.documents.load(Relaxed),
        }
    }
}

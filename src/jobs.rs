//! Work in the background. In each lane the newest request cancels the last, and lanes never wait
//! for each other. Knows nothing of what a job does.

use std::any::Any;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use rayon::ThreadPoolBuilder;

use crate::progress::{Cancelled, Progress};

/// Called from a lane's thread whenever a job has ended.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// Where a lane's parallel work runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pool {
    /// On rayon's global pool, beside indexing.
    Shared,
    /// On threads of its own, so that it never queues behind other work.
    Own,
}

/// How a job ended.
#[derive(Debug)]
pub enum Outcome<T> {
    Done(T),
    /// It returned an error or panicked.
    Failed(anyhow::Error),
    Cancelled,
}

/// The job that a lane is waiting for.
pub struct Running<T> {
    /// What it does, such as "scattering".
    pub label: &'static str,
    pub progress: Progress,
    pub since: Instant,
    outcome: Receiver<Outcome<T>>,
}

/// A thread that runs one job at a time.
pub struct Lane<T> {
    queue: Sender<Box<dyn FnOnce() + Send>>,
    wake: Wake,
    running: Option<Running<T>>,
}

impl<T: Send + 'static> Lane<T> {
    pub fn new(pool: Pool, wake: Wake) -> io::Result<Self> {
        let (queue, tasks) = channel::<Box<dyn FnOnce() + Send>>();
        let threads = rayon::current_num_threads();
        let pool = (pool == Pool::Own)
            .then(|| ThreadPoolBuilder::new().num_threads(threads).build())
            .transpose()
            .map_err(io::Error::other)?;
        thread::Builder::new().spawn(move || {
            for task in tasks {
                match &pool {
                    Some(pool) => pool.install(task),
                    None => task(),
                }
            }
        })?;
        Ok(Self { queue, wake, running: None })
    }

    /// Cancels the lane's last job and starts this one.
    pub fn start(
        &mut self,
        label: &'static str,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
    ) {
        self.cancel();
        let (report, outcome) = channel();
        let progress = Progress::default();
        let (watched, wake) = (progress.clone(), self.wake.clone());
        // A closed channel means that nobody wants this result any more.
        let _ = self.queue.send(Box::new(move || {
            if report.send(run(work, &watched)).is_ok() {
                wake();
            }
        }));
        self.running = Some(Running { label, progress, since: Instant::now(), outcome });
    }

    /// Asks the job to stop, and forgets it: its result will never be seen.
    pub fn cancel(&mut self) {
        if let Some(running) = self.running.take() {
            running.progress.cancel();
        }
    }

    pub fn running(&self) -> Option<&Running<T>> {
        self.running.as_ref()
    }

    /// The newest job's outcome, once.
    pub fn poll(&mut self) -> Option<Outcome<T>> {
        let outcome = self.running.as_ref()?.outcome.try_recv().ok()?;
        self.running = None;
        Some(outcome)
    }

    /// Waits until every job has ended, cancelled ones too, or patience has run out.
    pub fn drain(&self, patience: Duration) {
        let (reached, end) = channel::<()>();
        let _ = self.queue.send(Box::new(move || drop(reached)));
        let _ = end.recv_timeout(patience);
    }
}

fn run<T>(work: impl FnOnce(&Progress) -> Result<T>, progress: &Progress) -> Outcome<T> {
    let result = catch_unwind(AssertUnwindSafe(|| {
        progress.check()?;
        work(progress)
    }));
    match result {
        Ok(Ok(value)) => Outcome::Done(value),
        Ok(Err(error)) if error.is::<Cancelled>() => Outcome::Cancelled,
        Ok(Err(error)) => Outcome::Failed(error),
        Err(panic) => Outcome::Failed(anyhow!("internal error: {}", panic_message(&*panic))),
    }
}

fn panic_message(panic: &(dyn Any + Send)) -> &str {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic")
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATIENCE: Duration = Duration::from_secs(60);

    fn lane() -> Lane<u32> {
        Lane::new(Pool::Own, Arc::new(|| ())).unwrap()
    }

    fn until_cancelled(progress: &Progress) -> Result<u32> {
        loop {
            progress.check()?;
            thread::sleep(Duration::from_millis(1));
        }
    }

    fn outcome(lane: &mut Lane<u32>) -> Outcome<u32> {
        lane.drain(PATIENCE);
        lane.poll().unwrap()
    }

    #[test]
    fn the_newest_job_cancels_the_last_and_is_reported_once() {
        let mut lane = lane();
        lane.start("endless", until_cancelled);
        lane.start("stale", |_| Ok(1));
        lane.start("newest", |_| Ok(2));
        assert!(matches!(outcome(&mut lane), Outcome::Done(2)));
        assert!(lane.poll().is_none() && lane.running().is_none());
    }

    #[test]
    fn a_panic_fails_the_job_and_spares_the_lane() {
        let mut lane = lane();
        lane.start("broken", |_| panic!("out of shot"));
        let Outcome::Failed(error) = outcome(&mut lane) else { panic!("no failure") };
        assert_eq!(error.to_string(), "internal error: out of shot");
        lane.start("sound", |_| Ok(3));
        assert!(matches!(outcome(&mut lane), Outcome::Done(3)));
    }

    #[test]
    fn lanes_do_not_wait_for_each_other() {
        let (mut slow, mut quick) = (lane(), lane());
        slow.start("endless", until_cancelled);
        quick.start("quick", |_| Ok(4));
        assert!(matches!(outcome(&mut quick), Outcome::Done(4)));
        slow.running().unwrap().progress.cancel();
        assert!(matches!(outcome(&mut slow), Outcome::Cancelled));
    }
}

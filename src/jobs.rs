//! Work in the background. In each lane the newest request cancels the last, and lanes never wait
//! for each other. Knows nothing of what a job does.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use rayon::ThreadPoolBuilder;

use crate::progress::{Cancelled, Progress, Status};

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
pub enum JobOutcome<T> {
    Done(T),
    /// It returned an error or panicked.
    Failed(anyhow::Error),
    Cancelled,
}

/// What the screen shows of a running job.
#[derive(Clone, Copy)]
pub struct JobStatus {
    /// What it does, such as "scattering".
    pub label: &'static str,
    pub elapsed: Duration,
    pub progress: Status,
}

/// The job that a lane is waiting for.
struct RunningJob<T> {
    label: &'static str,
    progress: Progress,
    started: Instant,
    outcome: Receiver<JobOutcome<T>>,
}

type QueuedJob = Box<dyn FnOnce() + Send>;

/// A thread that runs one job at a time.
pub struct Lane<T> {
    queue: Sender<QueuedJob>,
    wake: Wake,
    running: Option<RunningJob<T>>,
}

impl<T: Send + 'static> Lane<T> {
    pub fn new(pool: Pool, wake: Wake) -> Result<Self> {
        let own_pool = match pool {
            Pool::Shared => None,
            Pool::Own => {
                Some(ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build()?)
            }
        };
        let (queue, jobs) = channel::<QueuedJob>();
        thread::Builder::new().spawn(move || {
            for job in jobs {
                match &own_pool {
                    Some(pool) => pool.install(job),
                    None => job(),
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
        self.start_with(label, Progress::default(), work);
    }

    /// The same for a job that shares its progress, and so its cancelling, with other work.
    pub fn start_with(
        &mut self,
        label: &'static str,
        progress: Progress,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
    ) {
        self.cancel();
        let (sender, outcome) = channel();
        let job_progress = progress.clone();
        let wake = self.wake.clone();
        let _ = self.queue.send(Box::new(move || {
            // A closed channel means that nobody wants this result any more.
            if sender.send(run(work, &job_progress)).is_ok() {
                wake();
            }
        }));
        self.running = Some(RunningJob { label, progress, started: Instant::now(), outcome });
    }

    /// Asks the job to stop, and forgets it: its result will never be seen.
    pub fn cancel(&mut self) {
        if let Some(running) = self.running.take() {
            running.progress.cancel();
        }
    }

    /// Forgets the job but lets it go on. Whoever gets its progress can still cancel it.
    pub fn release(&mut self) -> Option<Progress> {
        self.running.take().map(|running| running.progress)
    }

    /// Whether there is a job whose outcome has not been taken yet.
    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub fn status(&self) -> Option<JobStatus> {
        let job = self.running.as_ref()?;
        Some(JobStatus {
            label: job.label,
            elapsed: job.started.elapsed(),
            progress: job.progress.status(),
        })
    }

    /// The newest job's outcome, once.
    pub fn poll(&mut self) -> Option<JobOutcome<T>> {
        let outcome = self.running.as_ref()?.outcome.try_recv().ok()?;
        self.running = None;
        Some(outcome)
    }

    /// Waits until every job has ended, cancelled ones too, or the timeout has passed.
    pub fn drain(&self, timeout: Duration) {
        let (reached, end) = channel::<()>();
        let _ = self.queue.send(Box::new(move || drop(reached)));
        let _ = end.recv_timeout(timeout);
    }
}

fn run<T>(work: impl FnOnce(&Progress) -> Result<T>, progress: &Progress) -> JobOutcome<T> {
    let result = catch_unwind(AssertUnwindSafe(|| {
        progress.check()?;
        work(progress)
    }));
    match result {
        Ok(Ok(value)) => JobOutcome::Done(value),
        Ok(Err(error)) if error.is::<Cancelled>() => JobOutcome::Cancelled,
        Ok(Err(error)) => JobOutcome::Failed(error),
        // Damage to an index unwinds with an ordinary error as its payload.
        Err(panic) => match panic.downcast::<anyhow::Error>() {
            Ok(error) => JobOutcome::Failed(*error),
            Err(panic) => JobOutcome::Failed(anyhow!("internal error: {}", panic_message(&*panic))),
        },
    }
}

fn panic_message(panic: &(dyn Any + Send)) -> &str {
    if let Some(message) = panic.downcast_ref::<String>() {
        return message;
    }
    panic.downcast_ref::<&str>().copied().unwrap_or("a panic")
}

#[cfg(test)]
mod tests {
    use super::*;

    const TIMEOUT: Duration = Duration::from_secs(60);

    fn lane() -> Lane<u32> {
        Lane::new(Pool::Own, Arc::new(|| ())).unwrap()
    }

    fn until_cancelled(progress: &Progress) -> Result<u32> {
        loop {
            progress.check()?;
            thread::sleep(Duration::from_millis(1));
        }
    }

    fn outcome(lane: &mut Lane<u32>) -> JobOutcome<u32> {
        lane.drain(TIMEOUT);
        lane.poll().unwrap()
    }

    #[test]
    fn the_newest_job_cancels_the_last_and_is_reported_once() {
        let mut lane = lane();
        lane.start("endless", until_cancelled);
        lane.start("stale", |_| Ok(1));
        lane.start("newest", |_| Ok(2));
        assert!(matches!(outcome(&mut lane), JobOutcome::Done(2)));
        assert!(lane.poll().is_none() && !lane.is_running());
    }

    #[test]
    fn a_panic_fails_the_job_and_spares_the_lane() {
        let mut lane = lane();
        lane.start("broken", |_| panic!("out of shot"));
        let JobOutcome::Failed(error) = outcome(&mut lane) else { panic!("no failure") };
        assert_eq!(error.to_string(), "internal error: out of shot");
        lane.start("sound", |_| Ok(3));
        assert!(matches!(outcome(&mut lane), JobOutcome::Done(3)));
    }

    #[test]
    fn lanes_do_not_wait_for_each_other() {
        let mut slow = lane();
        let mut quick = lane();
        slow.start("endless", until_cancelled);
        quick.start("quick", |_| Ok(4));
        assert!(matches!(outcome(&mut quick), JobOutcome::Done(4)));
        slow.running.as_ref().unwrap().progress.cancel();
        assert!(matches!(outcome(&mut slow), JobOutcome::Cancelled));
    }
}

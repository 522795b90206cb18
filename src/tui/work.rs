//! The task that the user is waiting for, and the keys that they type meanwhile.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::Result;

use super::command::{BackgroundTask, Command};
use super::cursor::Movement;
use super::terminal::Event;
use crate::browse::Settings;
use crate::config::Action;
use crate::jobs::{JobOutcome, JobStatus, Lane, Pool, Wake};

/// Keys that follow a step this closely are meant for its result, and wait for it. Later ones are
/// meant for the screen that is still showing.
pub const TYPE_AHEAD_WINDOW: Duration = Duration::from_millis(300);
/// Work that ends sooner than this shows no progress. Any other does, within a frame of its key.
pub const PROGRESS_DELAY: Duration = Duration::from_millis(12);
/// How long cancelled work gets to clean up when the program ends.
pub const CLEANUP_TIMEOUT: Duration = Duration::from_secs(3);
/// A key that is held down is queued only this often, so that it does not pile up steps.
const MAX_QUEUED_REPEATS: usize = 2;

enum WorkState {
    /// Nothing is running, and the browser may start a task of its own, such as loading a set.
    Idle,
    /// A task failed or was cancelled, so only the user starts the next one.
    Halted,
    Running {
        /// Whether a frame has been drawn since the task started.
        frame_drawn: bool,
        /// The settings that it scatters with, for the next adjustment to build on.
        new_settings: Option<Settings>,
        /// Whether to return to `Halted` when it ends.
        was_halted: bool,
        yields_to_keys: bool,
    },
}

pub struct Work {
    lane: Lane<Command>,
    state: WorkState,
    /// Events that wait for the running task.
    typed_ahead: VecDeque<Event>,
}

impl Work {
    pub fn new(wake: Wake) -> Result<Self> {
        let lane = Lane::new(Pool::Own, wake)?;
        Ok(Self { lane, state: WorkState::Idle, typed_ahead: VecDeque::new() })
    }

    /// Starts a task in place of the running one.
    pub fn start(&mut self, task: BackgroundTask) {
        self.stop();
        self.state = WorkState::Running {
            frame_drawn: false,
            new_settings: task.new_settings,
            was_halted: !self.is_idle(),
            yields_to_keys: task.yields_to_keys,
        };
        self.lane.start_with(task.label, task.progress, task.run);
    }

    /// Stops the running task, and returns to the state before it.
    pub fn stop(&mut self) {
        self.lane.cancel();
        if let WorkState::Running { was_halted, .. } = self.state {
            self.state = if was_halted { WorkState::Halted } else { WorkState::Idle };
        }
    }

    /// Stops the running task if the user has not asked for it.
    pub fn yield_to_key(&mut self) {
        if let WorkState::Running { yields_to_keys: true, .. } = self.state {
            self.stop();
        }
    }

    /// Stops the running task, and keeps the browser from starting another by itself.
    pub fn halt(&mut self) {
        self.lane.cancel();
        self.state = WorkState::Halted;
    }

    /// Lets the browser start tasks by itself again.
    pub fn resume(&mut self) {
        match &mut self.state {
            WorkState::Idle | WorkState::Halted => self.state = WorkState::Idle,
            WorkState::Running { was_halted, .. } => *was_halted = false,
        }
    }

    /// The command that the task returned, once it has ended.
    pub fn poll(&mut self) -> Option<Command> {
        match self.lane.poll()? {
            JobOutcome::Done(command) => {
                self.stop();
                Some(command)
            }
            JobOutcome::Failed(error) => {
                // These keys were meant for a result that never came.
                self.typed_ahead.clear();
                self.halt();
                Some(Command::ShowError(error))
            }
            JobOutcome::Cancelled => {
                self.halt();
                None
            }
        }
    }

    pub fn is_idle(&self) -> bool {
        matches!(self.state, WorkState::Idle)
    }

    pub fn is_running(&self) -> bool {
        matches!(self.state, WorkState::Running { .. })
    }

    /// Whether the task has run for so long that keys are no longer meant for its result.
    pub fn is_slow(&self) -> bool {
        self.status().is_some_and(|job| job.elapsed >= TYPE_AHEAD_WINDOW)
    }

    pub fn status(&self) -> Option<JobStatus> {
        self.lane.status()
    }

    /// The settings that the running task scatters with, if it changes them.
    pub fn new_settings(&self) -> Option<&Settings> {
        match &self.state {
            WorkState::Idle | WorkState::Halted => None,
            WorkState::Running { new_settings, .. } => new_settings.as_ref(),
        }
    }

    pub fn record_frame(&mut self) {
        if let WorkState::Running { frame_drawn, .. } = &mut self.state {
            *frame_drawn = true;
        }
    }

    fn awaits_first_frame(&self) -> bool {
        matches!(self.state, WorkState::Running { frame_drawn: false, .. })
    }

    /// Whether a key pressed just after the task started can be meant for the screen that is still
    /// showing, rather than for the task's result.
    pub fn allows_at_once(&self, action: Option<Action>) -> bool {
        let Some(action) = action else { return false };
        if self.awaits_first_frame() {
            return false;
        }
        if [Action::More, Action::Fewer, Action::Seed].contains(&action) {
            // One adjustment builds on the last, and replaces its task.
            return self.new_settings().is_some();
        }
        action == Action::Cancel || Movement::of(action).is_some()
    }

    pub fn has_typed_ahead(&self) -> bool {
        !self.typed_ahead.is_empty()
    }

    /// Keeps an event until the task has ended.
    pub fn type_ahead(&mut self, event: Event) {
        let repeats = self.typed_ahead.iter().rev().take_while(|&&last| last == event).count();
        // Input that comes all at once is a paste or a script, whose repeats are meant.
        let came_at_once = self.awaits_first_frame() || matches!(event, Event::Pasted(_));
        if repeats < MAX_QUEUED_REPEATS || came_at_once {
            self.typed_ahead.push_back(event);
        }
    }

    /// The oldest event that was typed ahead, once no task is running.
    pub fn next_typed_ahead(&mut self) -> Option<Event> {
        if self.is_running() { None } else { self.typed_ahead.pop_front() }
    }

    pub fn discard_typed_ahead(&mut self) {
        self.typed_ahead.clear();
    }

    /// Blocks until the task has ended.
    #[cfg(test)]
    pub fn wait(&self) {
        self.lane.drain(Duration::from_secs(60));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use anyhow::bail;

    use super::*;
    use crate::config::Key;

    const ENTER: Event = Event::Key(Key::Enter);

    fn running() -> Work {
        let mut work = Work::new(Arc::new(|| ())).unwrap();
        work.start(BackgroundTask::new("testing", |_| Ok(Command::Nothing)));
        work
    }

    fn finish(work: &mut Work) -> Option<Command> {
        work.wait();
        work.poll()
    }

    #[test]
    fn a_failure_drops_typed_keys_and_halts_until_it_is_resumed() {
        let mut work = running();
        work.start(BackgroundTask::new("failing", |_| bail!("no luck")));
        work.type_ahead(ENTER);
        assert!(matches!(finish(&mut work), Some(Command::ShowError(_))));
        assert!(!work.is_idle() && !work.is_running() && !work.has_typed_ahead());

        work.start(BackgroundTask::new("asked for", |_| Ok(Command::Undo)));
        assert!(matches!(finish(&mut work), Some(Command::Undo)));
        assert!(!work.is_idle());
        work.resume();
        assert!(work.is_idle());
    }

    #[test]
    fn a_held_key_is_queued_twice_but_a_script_in_full() {
        for (frame_drawn, expected) in [(true, MAX_QUEUED_REPEATS), (false, 5)] {
            let mut work = running();
            if frame_drawn {
                work.record_frame();
            }
            for _ in 0..5 {
                work.type_ahead(ENTER);
            }
            assert_eq!(work.next_typed_ahead(), None);
            finish(&mut work);
            assert_eq!(std::iter::from_fn(|| work.next_typed_ahead()).count(), expected);
        }
    }

    #[test]
    fn only_moves_and_further_adjustments_overtake_a_task() {
        let mut work = running();
        assert!(!work.allows_at_once(Some(Action::Down)));
        work.record_frame();
        assert!(work.allows_at_once(Some(Action::Down)));
        assert!(!work.allows_at_once(Some(Action::Open)));
        assert!(!work.allows_at_once(Some(Action::More)));

        let mut task = BackgroundTask::new("scattering", |_| Ok(Command::Nothing));
        task.new_settings = Some(Settings::default());
        work.start(task);
        work.record_frame();
        assert!(work.allows_at_once(Some(Action::More)));
    }
}

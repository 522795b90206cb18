//! Gathering panes, which the browser starts on while the user is still reading them.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;

use super::command::{BackgroundTask, Command};
use super::features::steps;
use super::history::{HistoryEntry, Presentation};
use super::selection::Selection;
use crate::browse::{Algorithm, PanePart, View};
use crate::jobs::{Lane, Pool};
use crate::progress::Progress;

const LABEL: &str = "scattering";

/// A gather of some panes or topics. It is worked out once, and clones share the result.
#[derive(Clone)]
pub struct Gather {
    from: View,
    parts: Vec<PanePart>,
    /// What the trail will call it. Of the user's work, only a pane's name can change the result.
    name: String,
    selection: Selection,
    /// Locked while it is being worked out, so that a second caller waits for the first.
    result: Arc<Mutex<Option<View>>>,
}

impl Gather {
    pub fn new(from: &View, parts: Vec<PanePart>, name: String, selection: Selection) -> Self {
        Self { from: from.clone(), parts, name, selection, result: Arc::default() }
    }

    fn is_same(&self, other: &Self) -> bool {
        self.from.is_same(&other.from) && self.parts == other.parts && self.name == other.name
    }

    /// The classical methods can take minutes and hundreds of megabytes, and while there is only a
    /// preview the cores are needed for indexing.
    fn is_worth_preparing(&self) -> bool {
        self.from.settings().params.algorithm == Algorithm::Buckshot
            && !self.from.collection().is_preview()
    }

    fn load(&self, progress: &Progress) -> Result<HistoryEntry> {
        let mut result = self.result.lock().unwrap_or_else(PoisonError::into_inner);
        let view = match &*result {
            Some(view) => view.clone(),
            None => result.insert(self.selection.resolve(progress)?).clone(),
        };
        // The view keeps its panes, so only the first call takes long.
        HistoryEntry::load(view, Presentation::BySize, progress)
    }

    pub fn into_task(self) -> BackgroundTask {
        BackgroundTask::new(LABEL, move |progress| {
            let entry = self.load(progress)?;
            // What was chosen in a preview may have been set aside since.
            if entry.view().is_empty() {
                return Ok(Command::say(steps::NOTHING_MATCHES));
            }
            Ok(Command::Push(entry))
        })
    }
}

/// Works out the one gather that the user is most likely to ask for next.
pub struct GatherAhead {
    /// Its job is never polled, so it counts as running until it is cancelled or taken over, and is
    /// not started twice. If it fails, so will the gather, which then reports it.
    lane: Lane<()>,
    prepared: Option<Gather>,
}

impl GatherAhead {
    pub fn new() -> Result<Self> {
        // Nothing on the screen changes when the job ends, so nobody is woken.
        Ok(Self { lane: Lane::new(Pool::Own, Arc::new(|| ()))?, prepared: None })
    }

    fn has_prepared(&self, gather: &Gather) -> bool {
        self.prepared.as_ref().is_some_and(|prepared| prepared.is_same(gather))
    }

    /// Stops the job unless it works on this gather. A finished result is kept.
    pub fn stop_unless(&mut self, gather: Option<&Gather>) {
        if !gather.is_some_and(|gather| self.has_prepared(gather)) {
            self.lane.cancel();
        }
    }

    /// Starts on a gather, unless that has been done.
    pub fn prepare(&mut self, gather: Gather) {
        self.stop_unless(Some(&gather));
        if self.lane.is_running() || !gather.is_worth_preparing() {
            return;
        }
        let gather = self.take_prepared(gather);
        self.prepared = Some(gather.clone());
        self.lane.start(LABEL, move |progress| gather.load(progress).map(drop));
    }

    /// The task for a gather that the user has asked for. It takes over what has been done for it,
    /// and cancelling the task cancels that work too.
    pub fn take_over(&mut self, gather: Gather) -> BackgroundTask {
        self.stop_unless(Some(&gather));
        let progress = self.lane.release().unwrap_or_default();
        BackgroundTask { progress, ..self.take_prepared(gather).into_task() }
    }

    /// The same gather, with whatever has been done for it.
    fn take_prepared(&mut self, gather: Gather) -> Gather {
        self.prepared.take().filter(|prepared| prepared.is_same(&gather)).unwrap_or(gather)
    }

    /// Whether a job has been started, and neither cancelled nor taken over.
    #[cfg(test)]
    pub fn has_started(&self) -> bool {
        self.lane.is_running()
    }

    /// Waits for the job, and gives the view that it made.
    #[cfg(test)]
    pub fn wait(&self) -> Option<View> {
        self.lane.drain(std::time::Duration::from_secs(60));
        self.prepared.as_ref()?.result.lock().unwrap().clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Action;
    use crate::tui::testing::ScreenTest;

    fn focused_gather(test: &mut ScreenTest) -> Gather {
        let Command::Gather(gather) = test.press(Action::Open) else { panic!("no gather") };
        gather
    }

    #[test]
    fn a_gather_takes_over_the_work_that_is_under_way() {
        let mut test = ScreenTest::panes();
        let mut ahead = GatherAhead::new().unwrap();
        let expected = focused_gather(&mut test);
        // The job cannot get far while this is held.
        let held = expected.result.lock().unwrap();
        ahead.prepare(expected.clone());
        let task = ahead.take_over(focused_gather(&mut test));
        ahead.stop_unless(None);
        drop(held);
        ahead.wait();

        let made_ahead = expected.result.lock().unwrap().clone().expect("the job went on");
        // Any work of the task's own would end in an error now.
        task.progress.cancel();
        let Ok(Command::Push(entry)) = (task.run)(&task.progress) else { panic!("it began again") };
        assert!(entry.view().is_same(&made_ahead));
    }

    #[test]
    fn cancelling_the_gather_or_choosing_another_stops_the_work() {
        let is_scattered = |gather: &Gather| {
            let cancelled = Progress::default();
            cancelled.cancel();
            gather.load(&cancelled).is_ok()
        };
        let mut test = ScreenTest::panes();
        let mut ahead = GatherAhead::new().unwrap();
        let first = focused_gather(&mut test);
        test.press(Action::Right);
        let second = focused_gather(&mut test);

        let held = [&first, &second].map(|gather| gather.result.lock().unwrap());
        ahead.prepare(first.clone());
        ahead.prepare(second.clone());
        ahead.take_over(focused_gather(&mut test)).progress.cancel();
        drop(held);
        ahead.wait();
        assert!(!is_scattered(&first) && !is_scattered(&second));

        ahead.prepare(first.clone());
        ahead.wait();
        assert!(is_scattered(&first));
    }
}

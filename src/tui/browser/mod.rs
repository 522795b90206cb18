//! Browsing one collection: events in, commands executed, frames out.

mod banner;
mod changes;
mod execute;
mod frame;
mod header;
mod input;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use anyhow::{Result, anyhow};

use super::autosave::{Autosave, StoredSessions};
use super::changes::Changes;
use super::command::{BackgroundTask, Command, Effect};
use super::dialogs::Dialog;
use super::features::{aside, steps};
use super::gather::{Gather, GatherAhead};
use super::paint::ClickTargets;
use super::screens::PanesScreen;
use super::state::BrowserState;
use super::work::{CLEANUP_TIMEOUT, Work};
use crate::browse::Collection;
use crate::jobs::{JobOutcome, JobStatus, Lane, Pool, Wake};

/// A message that replaces the hints until the next key.
struct Notice {
    text: String,
    is_error: bool,
}

pub struct Browser {
    state: BrowserState,
    work: Work,
    ahead: GatherAhead,
    /// An export goes on while the user browses.
    exports: Lane<Command>,
    autosave: Autosave,
    changes: Changes,
    /// Whether the last thing done was to make a change that the key for undoing a step undoes.
    undo_restores: bool,
    last_announcement: String,
    dialog: Option<Dialog>,
    notice: Option<Notice>,
    /// What could be clicked in the last frame.
    targets: ClickTargets,
    effects: VecDeque<Effect>,
}

impl Browser {
    pub fn new(state: BrowserState, wake: &Wake) -> Result<Self> {
        Ok(Self {
            state,
            work: Work::new(wake.clone())?,
            ahead: GatherAhead::new()?,
            exports: Lane::new(Pool::Shared, wake.clone())?,
            autosave: Autosave::new(wake.clone())?,
            changes: Changes::new(wake.clone()),
            undo_restores: false,
            last_announcement: String::new(),
            dialog: None,
            notice: None,
            targets: ClickTargets::default(),
            effects: VecDeque::new(),
        })
    }

    /// Takes in the complete index and its saved sessions. With `has_scope`, the command line chose
    /// the set, so the last trail is neither offered nor overwritten by it.
    pub fn indexing_finished(
        &mut self,
        collection: Collection,
        sessions: Result<Option<StoredSessions>>,
        has_scope: bool,
    ) {
        if let Some(warning) = collection.warnings().first() {
            self.show_error(anyhow!("{warning}"));
        }
        if let Err(error) = self.changes.start_saving(&collection) {
            self.show_error(error.context("changes will not be saved"));
        }
        self.state.set_complete(collection);
        if let Err(error) = self.start_saving(sessions, has_scope) {
            self.show_error(error.context("the trail will not be saved"));
        }
    }

    fn start_saving(
        &mut self,
        sessions: Result<Option<StoredSessions>>,
        has_scope: bool,
    ) -> Result<()> {
        let Some(sessions) = sessions? else { return Ok(()) };
        let took_steps = !has_scope && self.state.history().can_undo();
        if let Some(last) = sessions.last() {
            self.state.restore_queries(&last.queries);
        }
        self.autosave.enable(sessions);
        if took_steps {
            self.autosave.record_change();
        }
        if !has_scope && !took_steps {
            self.autosave.offer_to_resume();
        }
        Ok(())
    }

    /// Takes in whatever work has ended, and starts what is due.
    pub fn advance(&mut self) {
        if let Some(error) = self.autosave.take_error() {
            self.show_error(error.context("the trail is not being saved"));
        }
        match self.exports.poll() {
            Some(JobOutcome::Done(command)) => self.finish_task(command),
            Some(JobOutcome::Failed(error)) => {
                // Keys that were typed ahead would clear the message before it is seen.
                self.work.discard_typed_ahead();
                self.show_error(error);
            }
            Some(JobOutcome::Cancelled) | None => {}
        }
        if let Some(command) = self.work.poll() {
            self.finish_task(command);
        }
        self.load_current_set();
        while let Some(event) = self.work.next_typed_ahead() {
            self.dispatch(event);
        }
        if let Some(Dialog::Search(search)) = &mut self.dialog {
            let command = search.refresh();
            self.execute(command);
        }
        self.ahead.stop_unless(self.likely_gather().as_ref());
        self.announce_changes();
        self.autosave.save_changes(&self.state);
    }

    /// Starts on the gather that the user may ask for next.
    pub fn gather_ahead(&mut self) {
        if let Some(gather) = self.likely_gather() {
            self.ahead.prepare(gather);
        }
    }

    /// There is none while anything that the user has asked for needs the cores.
    fn likely_gather(&self) -> Option<Gather> {
        if !self.work.is_idle() || self.exports.is_running() || self.is_typing() {
            return None;
        }
        self.state.screen().downcast_ref::<PanesScreen>()?.chosen_gather(&self.state.context())
    }

    fn finish_task(&mut self, command: Command) {
        // A click that was held back must not land on what is no longer there.
        self.targets.clear();
        self.execute(command);
    }

    /// Loads a set that has been reached but not yet shown, or that is still on the preview.
    fn load_current_set(&mut self) {
        if !self.work.is_idle() {
            return;
        }
        if self.needs_refresh() {
            return self.execute(aside::refresh(&self.state));
        }
        if let Some(presentation) = self.state.current().pending_presentation() {
            // Loading would replace a screen that was opened meanwhile, so it waits until that closes.
            if !self.state.current().below().is_empty() {
                return;
            }
            return self.execute(steps::load_pending(&self.state, presentation));
        }
        if self.may_leave_preview() {
            self.work.start(BackgroundTask {
                yields_to_keys: true,
                ..steps::completing_task(&self.state)
            });
        }
    }

    /// The complete index has other panes, so they never replace those that the user is choosing from.
    fn may_leave_preview(&self) -> bool {
        let is_ready =
            self.state.view().collection().is_preview() && self.state.complete().is_some();
        let panes = self.state.screen().downcast_ref::<PanesScreen>();
        let is_left_alone = self.dialog.is_none() && !self.work.has_typed_ahead();
        is_ready && is_left_alone && panes.is_some_and(PanesScreen::is_untouched)
    }

    /// The job to show progress for.
    pub fn job(&self) -> Option<JobStatus> {
        self.work.status().or(self.exports.status())
    }

    pub fn next_effect(&mut self) -> Option<Effect> {
        self.effects.pop_front()
    }

    fn say(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice { text: text.into(), is_error: false });
    }

    fn show_error(&mut self, error: anyhow::Error) {
        self.notice = Some(Notice { text: format!("{error:#}"), is_error: true });
    }

    /// Saves the session and stops all other work.
    pub fn finish(mut self) -> Result<()> {
        self.work.stop();
        self.ahead.stop_unless(None);
        self.exports.cancel();
        let saved = self.changes.finish().and(self.autosave.finish(&self.state));
        self.exports.drain(CLEANUP_TIMEOUT);
        saved
    }
}

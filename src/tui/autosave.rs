//! Saving the trail and the queries as they change, for the next run to resume.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::screens::ListScreen;
use super::selection::Selection;
use super::state::BrowserState;
use crate::browse::{Collection, SavedPlace};
use crate::jobs::{JobOutcome, Lane, Pool, Wake};
use crate::library::{self, Session, TrailStore};
use crate::progress::Progress;

/// How long quitting waits for the session to be written.
const SAVE_TIMEOUT: Duration = Duration::from_secs(30);

/// Where a collection's sessions are kept, and the one that its last run ended with.
pub struct StoredSessions {
    store: TrailStore,
    last: Option<Arc<Session>>,
}

impl StoredSessions {
    /// Also records the visit. There are none for a collection of which nothing is to be kept.
    pub fn load(collection: &Collection) -> Result<Option<Self>> {
        let Some(store) = TrailStore::of(collection) else { return Ok(None) };
        let last = store.last()?.map(Arc::new);
        // The list of recent collections is not worth giving up the trail for.
        library::record_visit(collection).ok();
        Ok(Some(Self { store, last }))
    }

    pub fn last(&self) -> Option<&Session> {
        self.last.as_deref()
    }
}

/// A cheap copy of the browser's state, which a job can turn into a session.
#[derive(Clone)]
pub struct SessionDraft {
    set: Selection,
    listed: bool,
    queries: Vec<String>,
    place: Option<SavedPlace>,
}

impl SessionDraft {
    pub fn new(state: &BrowserState) -> Self {
        Self {
            set: state.whole_set(),
            listed: !state.current().opens_as_panes(),
            queries: state.queries().to_vec(),
            place: None,
        }
    }

    /// The list that a document is being read from, even if it is only of some panes.
    fn of_reading(state: &BrowserState) -> Option<Self> {
        let list = state.current().find::<ListScreen>()?;
        let id = state.view().collection().try_id(list.focused_row()?).ok()?.to_owned();
        let place = Some(SavedPlace { order: list.order(), id });
        Some(Self { set: state.in_view(), listed: true, place, ..Self::new(state) })
    }

    pub fn finish(self, progress: &Progress) -> Result<Session> {
        let view = self.set.resolve(progress)?;
        Ok(Session { place: self.place, ..Session::new(&view, self.listed, self.queries)? })
    }
}

pub struct Autosave {
    lane: Lane<()>,
    /// There are none while indexing, if nothing is to be kept, or if they could not be read.
    sessions: Option<StoredSessions>,
    /// The last run's session, until the user takes a step of their own.
    offered: Option<Arc<Session>>,
    /// Where the user last read, if they have taken no step since. Leaving the program leads back
    /// through the screens before it, and this is the place that is worth coming back to.
    reading: Option<SessionDraft>,
    has_changes: bool,
}

impl Autosave {
    pub fn new(wake: Wake) -> Result<Self> {
        let lane = Lane::new(Pool::Shared, wake)?;
        Ok(Self { lane, sessions: None, offered: None, reading: None, has_changes: false })
    }

    /// Starts saving. Only changes that are recorded from now on are saved.
    pub fn enable(&mut self, sessions: StoredSessions) {
        self.sessions = Some(sessions);
        self.has_changes = false;
    }

    pub fn store(&self) -> Option<&TrailStore> {
        Some(&self.sessions.as_ref()?.store)
    }

    /// The last run's session, if it has any steps to resume.
    pub fn resumable(&self) -> Option<Arc<Session>> {
        let last = self.sessions.as_ref()?.last.as_ref()?;
        if last.heading.steps > 0 { Some(last.clone()) } else { None }
    }

    /// The session that the banner offers to resume.
    pub fn offered(&self) -> Option<&Session> {
        self.offered.as_deref()
    }

    pub fn offer_to_resume(&mut self) {
        self.offered = self.resumable();
    }

    pub fn record_step(&mut self) {
        self.offered = None;
        self.reading = None;
    }

    /// A long trail is slow to save, so later moves in the same list are saved only at the end.
    pub fn record_reading(&mut self, state: &BrowserState) {
        self.offered = None;
        self.has_changes |= self.reading.is_none();
        self.reading = SessionDraft::of_reading(state);
    }

    pub fn record_change(&mut self) {
        self.has_changes = true;
    }

    /// Starts writing the session if it has changed.
    pub fn save_changes(&mut self, state: &BrowserState) {
        if !self.has_changes {
            return;
        }
        let Some(store) = self.store().cloned() else { return };
        self.has_changes = false;
        let offered = self.offered.clone();
        let draft = self.reading.clone().unwrap_or_else(|| SessionDraft::new(state));
        self.lane.start("saving", move |progress| {
            let mut session = draft.finish(progress)?;
            // Until the user goes somewhere else, the trail worth keeping is still last time's.
            if let Some(offered) = offered {
                session = Session { queries: session.queries, ..(*offered).clone() };
            }
            store.save_last(&session)
        });
    }

    /// Why the latest save failed, once.
    pub fn take_error(&mut self) -> Option<anyhow::Error> {
        match self.lane.poll()? {
            JobOutcome::Failed(error) => Some(error),
            JobOutcome::Done(()) | JobOutcome::Cancelled => None,
        }
    }

    /// Saves any last changes, and waits until they are written.
    pub fn finish(mut self, state: &BrowserState) -> Result<()> {
        self.has_changes |= self.reading.is_some();
        self.save_changes(state);
        self.lane.drain(SAVE_TIMEOUT);
        match self.take_error() {
            Some(error) => Err(error.context("the trail was not saved")),
            None => Ok(()),
        }
    }
}

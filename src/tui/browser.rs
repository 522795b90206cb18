//! The state of browsing one collection: the stops on the trail, the basket, and work in flight.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use ratatui::layout::Rect;

use super::app::{Effect, PARTING};
use super::commands::Kept;
use super::overlays::Overlay;
use super::paint::Target;
use super::screens::{Form, Scene, Show, Stop};
use super::terminal::Event;
use crate::browse::{Collection, Settings, View};
use crate::config::{Action, Keymap, Screen};
use crate::jobs::{Lane, Outcome, Pool, Running, Wake};
use crate::progress::Progress;

/// How long quitting waits for the trail to be written.
const SAVING: Duration = Duration::from_secs(30);

/// What a finished job does to the browser, on the drawing thread.
pub type Sequel = Box<dyn FnOnce(&mut Browser) + Send>;

pub struct Notice {
    pub text: String,
    pub is_error: bool,
}

pub struct Browser {
    pub keys: Keymap,
    /// Undo and redo move `at` along these.
    stops: Vec<Stop>,
    at: usize,
    /// The ids of the collected documents.
    pub basket: Arc<BTreeSet<String>>,
    /// Earlier searches, the latest first.
    pub queries: Vec<String>,
    /// The complete collection, once it is indexed. Stops may still be on its preview.
    pub complete: Option<Collection>,
    pub kept: Kept,
    pub unsaved: bool,

    pub overlay: Option<Overlay>,
    pub notice: Option<Notice>,
    /// The screens whose sidebar is hidden.
    pub plain: Vec<Screen>,
    pub form: Form,
    /// Where the last frame had its screen, and what could be clicked in it.
    pub body: Rect,
    pub targets: Vec<(Rect, Target)>,
    pub effects: VecDeque<Effect>,

    /// What the user is waiting for.
    pub work: Lane<Sequel>,
    pub exports: Lane<Sequel>,
    pub saves: Lane<()>,
    /// Whether a frame has been drawn since `work` began.
    pub seen: bool,
    /// Events typed ahead of `work`.
    pub held: VecDeque<Event>,
    /// The settings that `work` is scattering with, for the next adjustment to build on.
    pub aimed: Option<Settings>,
    /// Work failed or was cancelled here, so none starts again unasked.
    pub stalled: bool,
}

impl Browser {
    pub fn new(view: View, keys: Keymap, wake: &Wake) -> Result<Self> {
        let mut browser = Self {
            keys,
            stops: Vec::new(),
            at: 0,
            basket: Arc::default(),
            queries: Vec::new(),
            complete: None,
            kept: Kept::default(),
            unsaved: false,
            overlay: None,
            notice: None,
            plain: Vec::new(),
            form: Form::default(),
            body: Rect::new(0, 1, 80, 22),
            targets: Vec::new(),
            effects: VecDeque::new(),
            work: Lane::new(Pool::Own, wake.clone())?,
            exports: Lane::new(Pool::Shared, wake.clone())?,
            saves: Lane::new(Pool::Shared, wake.clone())?,
            seen: false,
            held: VecDeque::new(),
            aimed: None,
            stalled: false,
        };
        browser.follow(Stop::pending(view, Show::Panes));
        browser.unsaved = false;
        Ok(browser)
    }

    pub fn stop(&self) -> &Stop {
        &self.stops[self.at]
    }

    pub fn stop_mut(&mut self) -> &mut Stop {
        &mut self.stops[self.at]
    }

    /// The stop, with what its screens need to lay themselves out.
    pub fn stage(&mut self) -> (&mut Stop, Scene<'_>) {
        let scene = Scene { area: self.body, basket: &self.basket, plain: &self.plain };
        (&mut self.stops[self.at], scene)
    }

    pub fn view(&self) -> &View {
        &self.stop().view
    }

    pub fn can_undo(&self) -> bool {
        self.at > 0
    }

    /// Goes on to a new stop, in place of any that were undone.
    pub fn push(&mut self, stop: Stop) {
        self.stops.truncate(self.at + 1);
        self.stops.push(stop);
        self.kept.offered = false;
        self.go_to(self.stops.len() - 1);
    }

    /// Goes to a stop by way of every step that led to it, so that each can be undone.
    pub fn follow(&mut self, stop: Stop) {
        let earlier = std::iter::successors(stop.view.parent(), |view| view.parent());
        let skipped = usize::from(!self.stops.is_empty());
        for view in Vec::from_iter(earlier).into_iter().rev().skip(skipped) {
            let show = if view.is_ranked() { Show::List } else { Show::Panes };
            self.push(Stop::pending(view.clone(), show));
        }
        self.push(stop);
    }

    fn go_to(&mut self, at: usize) {
        self.work.cancel();
        (self.at, self.unsaved, self.stalled) = (at, true, false);
    }

    pub fn undo(&mut self) {
        match self.at.checked_sub(1) {
            Some(at) => self.go_to(at),
            None => self.say("This is the start of the trail."),
        }
    }

    pub fn redo(&mut self) {
        match self.at + 1 {
            at if at < self.stops.len() => self.go_to(at),
            _ => self.say("There is nothing to redo."),
        }
    }

    pub fn say(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice { text: text.into(), is_error: false });
    }

    pub fn complain(&mut self, error: anyhow::Error) {
        self.notice = Some(Notice { text: format!("{error:#}"), is_error: true });
    }

    /// The name of an action's first key, for a message.
    pub fn key(&self, action: Action) -> String {
        let unbound = || format!("the unbound `{}`", action.entry().name);
        self.keys.keys(action).first().map_or_else(unbound, ToString::to_string)
    }

    /// Does `work` in the background in place of whatever the user was waiting for, and `then`
    /// with its result. The current stop is still the same then.
    pub fn start<T: Send + 'static>(
        &mut self,
        label: &'static str,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
        then: impl FnOnce(&mut Browser, T) + Send + 'static,
    ) {
        (self.seen, self.aimed) = (false, None);
        self.work.start(label, |progress| {
            let result = work(progress)?;
            Ok(Box::new(|browser: &mut Browser| then(browser, result)))
        });
    }

    /// The job to show progress for.
    pub fn job(&self) -> Option<&Running<Sequel>> {
        self.work.running().or(self.exports.running())
    }

    /// Takes in whatever work has ended, and starts what is due.
    pub fn advance(&mut self) {
        if let Some(Outcome::Failed(error)) = self.saves.poll() {
            self.complain(error.context("the trail is not being saved"));
        }
        for outcome in [self.exports.poll(), self.work.poll()].into_iter().flatten() {
            match outcome {
                Outcome::Done(sequel) => {
                    // A click that was held back must not land on what is no longer there.
                    self.targets.clear();
                    sequel(self);
                }
                Outcome::Failed(error) => {
                    self.held.clear();
                    self.stalled = true;
                    self.complain(error);
                }
                Outcome::Cancelled => self.stalled = true,
            }
        }
        self.settle();
        while self.work.running().is_none()
            && let Some(event) = self.held.pop_front()
        {
            self.dispatch(event);
        }
        self.search_as_typed();
        self.save();
    }

    /// Works out a stop that has been reached but not yet shown, or is still on the preview.
    pub fn settle(&mut self) {
        if self.work.running().is_some() || self.stalled {
            return;
        }
        let stop = self.stop();
        let outgrown = stop.view.collection().is_preview() && self.complete.is_some();
        if stop.pending.is_some() {
            self.reload();
        } else if outgrown && stop.screen() == Screen::Panes && self.overlay.is_none() {
            self.leave_preview();
        }
    }

    pub fn finish(mut self) -> Result<()> {
        self.work.cancel();
        self.exports.cancel();
        self.save();
        self.saves.drain(SAVING);
        self.exports.drain(PARTING);
        match self.saves.poll() {
            Some(Outcome::Failed(error)) => Err(error.context("the trail was not saved")),
            _ => Ok(()),
        }
    }
}

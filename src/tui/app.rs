//! The program around the browser: choosing a collection, opening it, and ending.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use anyhow::{Result, bail};
use ratatui::layout::Rect;

use super::autosave::StoredSessions;
use super::browser::Browser;
use super::command::{Command, Effect};
use super::paint::Canvas;
use super::state::BrowserState;
use super::terminal::Event;
use super::welcome::{self, Welcome};
use super::work::{CLEANUP_TIMEOUT, PROGRESS_DELAY, TYPE_AHEAD_WINDOW};
use super::{Exit, Start, StartingSteps};
use crate::browse::{Collection, CommandPrinter, Settings, View};
use crate::config::{Action, Key, Keymap};
use crate::jobs::{JobOutcome, Lane, Pool, Wake};
use crate::library::{self, Request};

/// How often progress is drawn. Without progress to show, nothing is drawn unasked.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
const MIN_COLUMNS: u16 = 24;
const MIN_ROWS: u16 = 7;

/// A collection that is being opened.
struct OpeningCollection {
    request: Request,
    previews: Receiver<Collection>,
}

/// A collection whose index is complete.
struct OpenedCollection {
    view: View,
    /// Whether the command line gave steps to start from.
    has_scope: bool,
    sessions: Result<Option<StoredSessions>>,
}

pub struct App {
    keys: Keymap,
    settings: Settings,
    scope: Option<StartingSteps>,
    print_command: CommandPrinter,
    wake: Wake,
    /// There is none if the collection was named on the command line.
    welcome: Option<Welcome>,
    lane: Lane<OpenedCollection>,
    opening: Option<OpeningCollection>,
    /// Events that are meant for the browser, which is not there yet.
    typed_ahead: Vec<Event>,
    browser: Option<Browser>,
    /// The browser's collection, once its index is complete.
    collection: Option<Collection>,
    effects: VecDeque<Effect>,
    /// Why the collection named on the command line could not be opened.
    failure: Option<anyhow::Error>,
}

impl App {
    pub fn new(keys: Keymap, start: Start, wake: Wake) -> Result<Self> {
        let mut app = Self {
            keys,
            settings: start.settings,
            scope: start.scope,
            print_command: start.print_command,
            welcome: None,
            lane: Lane::new(Pool::Shared, wake.clone())?,
            wake,
            opening: None,
            typed_ahead: Vec::new(),
            browser: None,
            collection: None,
            effects: VecDeque::new(),
            failure: None,
        };
        match start.request {
            Some(request) => app.open(request),
            None => app.welcome = Some(Welcome::load()),
        }
        Ok(app)
    }

    fn open(&mut self, request: Request) {
        let (sender, previews) = channel();
        self.opening = Some(OpeningCollection { request: request.clone(), previews });
        let settings = self.settings.clone();
        let scope = self.scope.take();
        let wake = self.wake.clone();
        self.lane.start("opening", move |progress| {
            let send_preview = |preview| {
                let _ = sender.send(preview);
                wake();
            };
            let view = if let Some(scope) = &scope {
                let collection = library::open(&request, progress)?;
                scope(View::root(&collection, settings), progress)?
            } else {
                let collection = library::open_with_preview(&request, progress, &send_preview)?;
                View::root(&collection, settings)
            };
            // The first frame needs the report, so it is worked out here and cached.
            view.collection().report();
            let sessions = StoredSessions::load(view.collection());
            Ok(OpenedCollection { view, has_scope: scope.is_some(), sessions })
        });
    }

    /// Takes in whatever work has ended, and starts what is due.
    pub fn advance(&mut self) {
        if let Err(error) = self.poll_opening().and_then(|()| self.reopen_if_damaged()) {
            self.opening = None;
            self.typed_ahead.clear();
            if let Some(welcome) = &mut self.welcome {
                welcome.show_error(&error);
                self.browser = None;
            } else {
                self.failure = Some(error);
                self.effects.push_back(Effect::Exit(Exit::Quit));
            }
        }
        if let Some(browser) = &mut self.browser {
            browser.advance();
            for event in self.typed_ahead.drain(..) {
                browser.handle(event);
            }
        }
    }

    fn poll_opening(&mut self) -> Result<()> {
        let Some(opening) = &self.opening else { return Ok(()) };
        match self.lane.poll() {
            Some(JobOutcome::Done(opened)) => {
                let collection = opened.view.collection().clone();
                let mut browser = match self.browser.take() {
                    Some(showing_preview) => showing_preview,
                    None => self.new_browser(opened.view)?,
                };
                self.collection = Some(collection.clone());
                browser.indexing_finished(collection, opened.sessions, opened.has_scope);
                self.browser = Some(browser);
                self.opening = None;
            }
            Some(JobOutcome::Failed(error)) => return Err(error),
            Some(JobOutcome::Cancelled) => bail!("opening was cancelled"),
            None => {
                if let Ok(preview) = opening.previews.try_recv() {
                    let view = View::root(&preview, self.settings.clone());
                    self.browser = Some(self.new_browser(view)?);
                }
            }
        }
        Ok(())
    }

    fn reopen_if_damaged(&mut self) -> Result<()> {
        let Some(damaged) = self.collection.take_if(|collection| collection.needs_mending()) else {
            return Ok(());
        };
        if let Some(browser) = self.browser.take() {
            browser.finish()?;
        }
        self.open(Request { rebuild: true, ..damaged.request().clone() });
        Ok(())
    }

    fn new_browser(&self, view: View) -> Result<Browser> {
        Browser::new(BrowserState::new(view, self.keys.clone(), self.print_command), &self.wake)
    }

    pub fn handle(&mut self, event: Event) {
        let action = event.action(&self.keys);
        // A plain character may be text for one of the browser's prompts.
        let may_be_text = matches!(event, Event::Key(Key::Char(_))) && self.browser.is_some();
        if event == Event::Key(Key::Ctrl('c')) {
            self.effects.push_back(Effect::Exit(Exit::Interrupted));
        } else if action == Some(Action::Suspend) && !may_be_text {
            self.effects.push_back(Effect::Suspend);
        } else if action == Some(Action::Redraw) && !may_be_text {
            self.effects.push_back(Effect::Redraw);
        } else if let Some(browser) = &mut self.browser {
            browser.handle(event);
        } else {
            self.handle_before_browsing(event, action);
        }
    }

    fn handle_before_browsing(&mut self, event: Event, action: Option<Action>) {
        let just_started = self.lane.status().is_some_and(|job| job.elapsed < TYPE_AHEAD_WINDOW);
        let continues_typing = just_started && !self.typed_ahead.is_empty();
        if action == Some(Action::Back) && !continues_typing {
            self.effects.push_back(Effect::Exit(Exit::Quit));
        } else if action == Some(Action::Cancel) && self.welcome.is_some() {
            self.opening = None;
            self.lane.cancel();
        } else if just_started {
            self.typed_ahead.push(event);
        } else if self.opening.is_none()
            && let Some(welcome) = &mut self.welcome
            && let Some(request) = welcome.handle(event, action)
        {
            self.open(request);
        }
    }

    pub fn next_effect(&mut self) -> Option<Effect> {
        self.effects.pop_front().or_else(|| self.browser.as_mut()?.next_effect())
    }

    /// Reports how a program that had the terminal ended.
    pub fn program_ended(&mut self, result: Result<Option<String>>) {
        let Some(browser) = &mut self.browser else { return };
        match result {
            Ok(Some(message)) => browser.execute(Command::Say(message)),
            Ok(None) => {}
            Err(error) => browser.execute(Command::ShowError(error)),
        }
    }

    /// How soon to draw again if nothing happens.
    pub fn next_frame_in(&self) -> Option<Duration> {
        if let Some(job) = self.browser.as_ref().and_then(Browser::job) {
            return Some(PROGRESS_DELAY.checked_sub(job.elapsed).unwrap_or(PROGRESS_INTERVAL));
        }
        if self.lane.is_running() { Some(PROGRESS_INTERVAL) } else { None }
    }

    pub fn draw(&mut self, area: Rect) -> Canvas {
        let mut canvas = Canvas::new(area);
        let job = self.lane.status();
        if area.width < MIN_COLUMNS || area.height < MIN_ROWS {
            canvas.put_centered(area, vec!["too small".into()]);
        } else if let Some(browser) = &mut self.browser {
            browser.draw(&mut canvas, job.map(|job| job.progress));
        } else if let (Some(opening), Some(job)) = (&self.opening, job) {
            welcome::draw_opening(&mut canvas, &self.keys, &opening.request, job);
        } else if let Some(welcome) = &mut self.welcome {
            welcome.draw(&mut canvas, &self.keys);
        }
        canvas
    }

    /// Starts the work that must not hold up a frame.
    pub fn frame_shown(&mut self) {
        if let Some(browser) = &mut self.browser {
            browser.gather_ahead();
        }
    }

    /// Saves the session and stops all other work. Fails if the collection could not be opened.
    pub fn finish(mut self) -> Result<()> {
        self.lane.cancel();
        let saved = self.browser.map_or(Ok(()), Browser::finish);
        self.lane.drain(CLEANUP_TIMEOUT);
        match self.failure {
            Some(error) => Err(error),
            None => saved,
        }
    }
}

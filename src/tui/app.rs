//! The program around the browser: choosing a collection, opening it, and ending.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use anyhow::Result;
use ratatui::layout::Rect;

use super::browser::Browser;
use super::commands::Kept;
use super::dispatch::TYPE_AHEAD;
use super::external::Guest;
use super::paint::Canvas;
use super::terminal::Event;
use super::welcome::{self, Welcome};
use super::{Exit, Scope, Start, chrome};
use crate::browse::{Collection, Request, Settings, View};
use crate::config::{Action, Key, Keymap};
use crate::jobs::{Lane, Outcome, Pool, Wake};

/// The screen is only drawn again unasked while there is progress to show.
const TICK: Duration = Duration::from_millis(100);
/// How long cancelled work gets to clear up after itself.
pub const PARTING: Duration = Duration::from_secs(3);
const SMALLEST: (u16, u16) = (24, 7);

/// Something to be done to the terminal or the process.
pub enum Effect {
    Exit(Result<Exit>),
    Copy(String),
    Redraw,
    Suspend,
    Run(Guest),
}

/// A complete collection.
struct Opened {
    view: View,
    scoped: bool,
    kept: Kept,
}

pub struct App {
    keys: Keymap,
    settings: Settings,
    scope: Option<Scope>,
    wake: Wake,
    /// There is none if the collection was named on the command line.
    welcome: Option<Welcome>,
    opening: Lane<Opened>,
    /// What is being opened, and where its preview will arrive.
    awaited: Option<(Request, Receiver<Collection>)>,
    typed_ahead: Vec<Event>,
    browser: Option<Browser>,
    effects: VecDeque<Effect>,
}

impl App {
    pub fn new(keys: Keymap, start: Start, wake: Wake) -> Result<Self> {
        let mut app = Self {
            keys,
            settings: start.settings,
            scope: start.scope,
            welcome: start.request.is_none().then(Welcome::new),
            opening: Lane::new(Pool::Shared, wake.clone())?,
            wake,
            awaited: None,
            typed_ahead: Vec::new(),
            browser: None,
            effects: VecDeque::new(),
        };
        if let Some(request) = start.request {
            app.open(request);
        }
        Ok(app)
    }

    fn open(&mut self, request: Request) {
        let (previews, arrivals) = channel();
        self.awaited = Some((request.clone(), arrivals));
        let (settings, scope, wake) = (self.settings.clone(), self.scope.take(), self.wake.clone());
        self.opening.start("opening", move |progress| {
            let hand_over = |preview| {
                let _ = previews.send(preview);
                wake();
            };
            let view = match &scope {
                Some(scope) => {
                    scope(View::root(&Collection::open(&request, progress)?, settings), progress)?
                }
                None => View::root(
                    &Collection::open_with_preview(&request, progress, &hand_over)?,
                    settings,
                ),
            };
            // The first frame asks for the report, which is worked out only once.
            view.collection().report();
            Ok(Opened { kept: Kept::load(view.collection()), view, scoped: scope.is_some() })
        });
    }

    /// Takes in whatever work has ended, and starts what is due.
    pub fn advance(&mut self) {
        if let Err(error) = self.receive() {
            self.awaited = None;
            self.typed_ahead.clear();
            match (&mut self.welcome, &mut self.browser) {
                (Some(welcome), browser) => {
                    (welcome.error, *browser) = (Some(format!("{error:#}")), None);
                }
                (None, _) => self.effects.push_back(Effect::Exit(Err(error))),
            }
        }
        if let Some(browser) = &mut self.browser {
            browser.advance();
            self.typed_ahead.drain(..).for_each(|event| browser.handle(event));
        }
    }

    fn receive(&mut self) -> Result<()> {
        let Some((_, previews)) = &self.awaited else { return Ok(()) };
        let browse = |view| Browser::new(view, self.keys.clone(), &self.wake);
        match self.opening.poll() {
            Some(Outcome::Done(Opened { view, scoped, kept })) => {
                let browser = self.browser.take().map_or_else(|| browse(view.clone()), Ok)?;
                self.browser.insert(browser).complete_with(
                    view.collection().clone(),
                    kept,
                    !scoped,
                );
                self.awaited = None;
            }
            Some(Outcome::Failed(error)) => return Err(error),
            Some(Outcome::Cancelled) => anyhow::bail!("opening was cancelled"),
            None => {
                if let Ok(preview) = previews.try_recv() {
                    self.browser = Some(browse(View::root(&preview, self.settings.clone()))?);
                }
            }
        }
        Ok(())
    }

    pub fn handle(&mut self, event: Event) {
        let action = if let Event::Key(key) = event { self.keys.action(key) } else { None };
        let typing = matches!(event, Event::Key(Key::Char(_))) && self.browser.is_some();
        let just_begun = self.opening.running().is_some_and(|job| job.since.elapsed() < TYPE_AHEAD);
        let effect = match (action, &mut self.browser) {
            _ if event == Event::Key(Key::Ctrl('c')) => Effect::Exit(Ok(Exit::Interrupted)),
            (Some(Action::Suspend), _) if !typing => Effect::Suspend,
            (Some(Action::Redraw), _) if !typing => Effect::Redraw,
            (_, Some(browser)) => return browser.handle(event),
            (Some(Action::Back), _) if self.typed_ahead.is_empty() => Effect::Exit(Ok(Exit::Quit)),
            (Some(Action::Cancel), _) if self.welcome.is_some() => {
                self.awaited = None;
                return self.opening.cancel();
            }
            _ if just_begun => return self.typed_ahead.push(event),
            (Some(Action::Back), _) => Effect::Exit(Ok(Exit::Quit)),
            _ => {
                let welcome = self.welcome.as_mut().filter(|_| self.awaited.is_none());
                if let Some(request) = welcome.and_then(|welcome| welcome.handle(event, action)) {
                    self.open(request);
                }
                return;
            }
        };
        self.effects.push_back(effect);
    }

    pub fn next_effect(&mut self) -> Option<Effect> {
        self.effects.pop_front().or_else(|| self.browser.as_mut()?.effects.pop_front())
    }

    /// Reports how a program that had the terminal ended.
    pub fn tell(&mut self, outcome: Result<Option<String>>) {
        match (&mut self.browser, outcome) {
            (Some(browser), Ok(Some(news))) => browser.say(news),
            (Some(browser), Err(error)) => browser.complain(error),
            _ => {}
        }
    }

    /// How soon to draw again if nothing happens.
    pub fn tick(&self) -> Option<Duration> {
        let job = self.browser.as_ref().and_then(|browser| browser.job());
        let next =
            job.map(|job| super::chrome::QUIET.checked_sub(job.since.elapsed()).unwrap_or(TICK));
        next.or(self.opening.running().map(|_| TICK))
    }

    pub fn draw(&mut self, area: Rect) -> Canvas {
        let mut canvas = Canvas::new(area);
        let opening = self.opening.running();
        match (&mut self.browser, self.awaited.as_ref().zip(opening), &mut self.welcome) {
            _ if area.width < SMALLEST.0 || area.height < SMALLEST.1 => {
                canvas.put_centered(area, vec!["too small".into()]);
            }
            (Some(browser), ..) => {
                chrome::draw(browser, &mut canvas, opening.map(|job| job.progress.status()));
            }
            (_, Some(((request, _), job)), _) => {
                welcome::draw_opening(&mut canvas, &self.keys, request, job);
            }
            (.., Some(welcome)) => welcome.draw(&mut canvas, &self.keys),
            _ => {}
        }
        canvas
    }

    /// Stops all work, except for saving the trail.
    pub fn finish(mut self) -> Result<()> {
        self.opening.cancel();
        let saved = self.browser.map_or(Ok(()), Browser::finish);
        self.opening.drain(PARTING);
        saved
    }
}

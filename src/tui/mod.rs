//! The browser. One loop sleeps, takes every waiting event, and sends what changed; anything slow
//! runs as a job. It sees only `browse`, `jobs` and `config`.

mod app;
mod browser;
mod chrome;
mod commands;
mod cursor;
mod dispatch;
mod external;
mod overlays;
mod paint;
mod screens;
mod terminal;
mod welcome;

use std::env;

use anyhow::Result;

use crate::browse::{Request, Settings, View};
use crate::config::Config;
use crate::progress::Progress;
use app::{App, Effect};
use terminal::{Ended, Terminal};

/// Takes the root view to the one to start from.
pub type Scope = Box<dyn Fn(View, &Progress) -> Result<View> + Send + Sync>;

/// What the browser opens with.
pub struct Start {
    /// Without one, the browser offers recent collections and the demo.
    pub request: Option<Request>,
    pub settings: Settings,
    /// Applied to the complete index, so with it there is no preview and no offer to resume.
    pub scope: Option<Scope>,
}

/// How the browser ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Quit,
    /// By Ctrl-C, a signal, or the loss of the terminal.
    Interrupted,
}

/// Runs the browser until the user leaves it.
pub fn run(config: Config, start: Start) -> Result<Exit> {
    let mut terminal = Terminal::open(config.mouse)?;
    let mut app = App::new(config.keys.clone(), start, terminal.waker())?;
    let exit = drive(&mut app, &mut terminal, &config).unwrap_or(Ok(Exit::Interrupted));
    drop(terminal);
    let saved = app.finish();
    exit.and_then(|exit| saved.map(|()| exit))
}

fn drive(app: &mut App, terminal: &mut Terminal, config: &Config) -> Result<Result<Exit>, Ended> {
    let no_color = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    loop {
        app.advance();
        while let Some(effect) = app.next_effect() {
            match effect {
                Effect::Exit(exit) => return Ok(exit),
                Effect::Copy(text) => terminal.copy(&text)?,
                Effect::Redraw => terminal.invalidate(),
                Effect::Suspend => terminal.suspend()?,
                Effect::Run(guest) => app.tell(terminal.lend(guest.lingers(), || guest.run())?),
            }
        }
        let mut canvas = app.draw(terminal.area());
        paint::style::apply(config.theme, no_color, &mut canvas.buffer);
        terminal.show(canvas.buffer, canvas.cursor)?;
        for event in terminal.wait(app.tick())? {
            app.handle(event);
        }
    }
}

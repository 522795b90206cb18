//! The browser. One loop waits, handles every waiting event, and sends what changed on the screen.
//!
//! A key goes to the open dialog or else to the top screen, which returns a `Command`. Only the
//! `Browser` executes commands. Anything slow is a `Task`, which runs in the background and also
//! returns a `Command`. Screens, dialogs and features never change the browser themselves.

mod app;
mod autosave;
mod browser;
mod changes;
mod command;
mod cursor;
mod dialogs;
mod external;
mod features;
mod gather;
mod hints;
mod history;
mod marks;
mod paint;
mod screens;
mod selection;
mod state;
mod terminal;
#[cfg(test)]
mod testing;
mod welcome;
mod work;

use anyhow::Result;

use crate::browse::{CommandPrinter, Settings, View};
use crate::config::Config;
use crate::library::Damaged;
use crate::library::Request;
use crate::progress::Progress;
use app::App;
use command::Effect;
use paint::style::Look;
use terminal::{Terminal, TerminalClosed};

/// Takes the view of the whole collection to the one to start from.
pub type StartingSteps = Box<dyn Fn(View, &Progress) -> Result<View> + Send + Sync>;

/// What the browser opens with.
pub struct Start {
    /// Without one, the browser offers recent collections and the demo.
    pub request: Option<Request>,
    pub settings: Settings,
    /// Applied to the complete index, so with it there is no preview and no offer to resume.
    pub scope: Option<StartingSteps>,
    /// Writes the command line that gives a view.
    pub print_command: CommandPrinter,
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
    let exit = Damaged::catch(|| {
        Ok(event_loop(&mut app, &mut terminal, &config).unwrap_or(Exit::Interrupted))
    });
    drop(terminal);
    app.finish()?;
    exit
}

fn event_loop(
    app: &mut App,
    terminal: &mut Terminal,
    config: &Config,
) -> Result<Exit, TerminalClosed> {
    let look = Look::new(config.theme);
    loop {
        app.advance();
        while let Some(effect) = app.next_effect() {
            match effect {
                Effect::Exit(exit) => return Ok(exit),
                Effect::Copy(text) => terminal.copy(&text)?,
                Effect::Redraw => terminal.invalidate(),
                Effect::Suspend => terminal.suspend()?,
                Effect::Run(program) => {
                    let result = terminal.hand_over(program.waits_for_key(), || program.run())?;
                    app.program_ended(result);
                }
            }
        }
        let (mut buffer, cursor) = app.draw(terminal.area()).finish();
        paint::style::apply(look, &mut buffer);
        paint::emoji::simplify(&mut buffer);
        terminal.show(buffer, cursor)?;
        app.frame_shown();
        for event in terminal.wait(app.next_frame_in())? {
            app.handle(event);
        }
    }
}

//! The terminal: its modes, frames out and events in. It is restored on every way out.

mod input;
mod pace;
mod sleep;

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::os::fd::{AsFd, AsRawFd};
use std::time::{Duration, Instant};
use std::{env, panic, thread};

use anyhow::{Context, Result, ensure};
use crossterm::clipboard::CopyToClipboard;
use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::queue;
use crossterm::terminal::{
    BeginSynchronizedUpdate, Clear, ClearType, EndSynchronizedUpdate, disable_raw_mode,
    enable_raw_mode,
};
use ratatui::backend::{Backend, CrosstermBackend};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

pub use input::Event;

use crate::jobs::Wake;
use input::Decoder;
use pace::Pace;
use sleep::Sleeper;

/// The alternate screen, no cursor, no wrapping at the margin, and bracketed paste.
const ENTER: &[u8] = b"\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h";
/// Clicks and the wheel. Motion is not asked for: it would cross the link for nothing.
const MOUSE: &[u8] = b"\x1b[?1000h\x1b[?1006h";
const LEAVE: &[u8] = b"\x1b[?1006l\x1b[?1000l\x1b[?2004l\x1b[?7h\x1b[0m\x1b[?25h\x1b[?1049l";

const NO_TERMINAL: &str = "the browser needs a terminal (over ssh, add -t); `buckshot scatter` prints clusters without one";

/// The session is over: a signal asked for it, or the terminal has gone.
#[derive(Debug)]
pub struct Ended;

impl From<io::Error> for Ended {
    fn from(_: io::Error) -> Self {
        Ended
    }
}

pub struct Terminal {
    keys: File,
    /// Standard output without its line buffer, so that a frame is one write.
    screen: File,
    sleeper: Sleeper,
    decoder: Decoder,
    /// Only over SSH.
    pace: Option<Pace>,
    mouse: bool,
    /// What is on the screen, if that is known.
    shown: Option<(Buffer, Option<Position>)>,
    area: Rect,
}

impl Terminal {
    pub fn open(mouse: bool) -> Result<Self> {
        let dumb = env::var_os("TERM").is_some_and(|term| term == "dumb");
        ensure!(io::stdout().is_terminal() && !dumb, NO_TERMINAL);
        let keys = match io::stdin() {
            stdin if stdin.is_terminal() => unbuffered(stdin)?,
            _ => File::open("/dev/tty").context(NO_TERMINAL)?,
        };
        let remote = env::var_os("SSH_CONNECTION").is_some();
        let mut terminal = Self {
            keys,
            screen: unbuffered(io::stdout())?,
            sleeper: Sleeper::new()?,
            decoder: Decoder::new(Duration::from_millis(if remote { 250 } else { 120 })),
            pace: remote.then(Pace::default),
            mouse,
            shown: None,
            area: Rect::ZERO,
        };
        catch_panics();
        terminal.enter().context(NO_TERMINAL)?;
        Ok(terminal)
    }

    pub fn waker(&self) -> Wake {
        self.sleeper.waker()
    }

    pub fn area(&self) -> Rect {
        self.area
    }

    fn enter(&mut self) -> io::Result<()> {
        enable_raw_mode()?;
        self.invalidate();
        self.screen.write_all(&[ENTER, if self.mouse { MOUSE } else { b"" }].concat())
    }

    fn leave(&mut self) {
        // A receipt still on its way would be typed into the shell.
        while let Some(until) = self.pace.as_ref().and_then(|p| p.owed_until(Instant::now())) {
            if self.read(Some(until)).is_err() {
                break;
            }
        }
        restore();
    }

    /// Forgets what is on the screen, so that the next frame is whole.
    pub fn invalidate(&mut self) {
        let size = crossterm::terminal::window_size().ok().map(|size| (size.columns, size.rows));
        // A serial line reports no size.
        let (width, height) = size.filter(|&size| size != (0, 0)).unwrap_or((80, 24));
        self.area = Rect::new(0, 0, width.min(1000), height.min(500));
        self.shown = None;
    }

    fn paused_until(&self) -> Option<Instant> {
        self.pace.as_ref()?.paused_until(Instant::now())
    }

    /// Sends what differs from the last frame, if anything, as one synchronized write.
    pub fn show(&mut self, frame: Buffer, cursor: Option<Position>) -> Result<(), Ended> {
        let same = self.shown.as_ref().is_some_and(|(old, at)| (old, *at) == (&frame, cursor));
        if same || self.paused_until().is_some() {
            return Ok(());
        }
        let mut bytes = Vec::new();
        queue!(bytes, BeginSynchronizedUpdate)?;
        let old = match self.shown.take() {
            Some((old, None)) => old,
            Some((old, Some(_))) => queue!(bytes, Hide).map(|()| old)?,
            None => {
                queue!(bytes, Hide, Clear(ClearType::All)).map(|()| Buffer::empty(frame.area))?
            }
        };
        CrosstermBackend::new(&mut bytes).draw(old.diff_iter(&frame))?;
        if let Some(Position { x, y }) = cursor {
            queue!(bytes, MoveTo(x, y), Show)?;
        }
        if self.pace.as_mut().is_some_and(|pace| pace.send(Instant::now())) {
            bytes.extend(pace::REQUEST);
        }
        queue!(bytes, EndSynchronizedUpdate)?;
        self.shown = Some((frame, cursor));
        Ok(self.screen.write_all(&bytes)?)
    }

    /// Sleeps until something happens, and returns every event that is waiting.
    pub fn wait(&mut self, timeout: Option<Duration>) -> Result<Vec<Event>, Ended> {
        let tick = timeout.map(|timeout| Instant::now() + timeout);
        let until = [tick, self.decoder.deadline(), self.paused_until()];
        let events = self.read(until.into_iter().flatten().min())?;
        if self.sleeper.terminated.take() || self.sleeper.interrupted.take() {
            return Err(Ended);
        }
        if self.sleeper.continued.take() {
            // While this process was stopped, the shell put its own modes back.
            disable_raw_mode()?;
            self.enter()?;
        }
        if self.sleeper.resized.take() {
            self.invalidate();
        }
        Ok(events)
    }

    fn read(&mut self, until: Option<Instant>) -> Result<Vec<Event>, Ended> {
        let timeout = until.map(|until| until.saturating_duration_since(Instant::now()));
        if !self.sleeper.sleep(self.keys.as_raw_fd(), timeout)? {
            return Ok(Vec::from_iter(self.decoder.expire(Instant::now())));
        }
        let mut bytes = [0; 4096];
        let events = match self.keys.read(&mut bytes)? {
            0 => return Err(Ended),
            length => self.decoder.feed(&bytes[..length], Instant::now()),
        };
        if let Some(pace) = &mut self.pace {
            pace.receive(self.decoder.receipts);
        }
        Ok(events)
    }

    /// Asks the terminal to put text on the clipboard (OSC 52).
    pub fn copy(&mut self, text: &str) -> Result<(), Ended> {
        let mut bytes = Vec::new();
        queue!(bytes, CopyToClipboard::to_clipboard_from(text))?;
        Ok(self.screen.write_all(&bytes)?)
    }

    pub fn suspend(&mut self) -> Result<(), Ended> {
        self.lend(false, sleep::suspend)
    }

    /// Hands the terminal over while `guest` runs. With `linger`, its output stays until a key.
    pub fn lend<T>(&mut self, linger: bool, guest: impl FnOnce() -> T) -> Result<T, Ended> {
        self.leave();
        let result = guest();
        self.sleeper.interrupted.take();
        self.sleeper.continued.take();
        if linger {
            enable_raw_mode()?;
            self.screen.write_all(b"\r\nPress a key to return to buckshot.")?;
            while self.read(self.decoder.deadline())?.is_empty() {
                if self.sleeper.terminated.take() {
                    return Err(Ended);
                }
            }
            self.screen.write_all(b"\r\x1b[K")?;
        }
        self.enter()?;
        // A signal's wake-up may have been used up above.
        self.waker()();
        Ok(result)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if !thread::panicking() {
            self.leave();
        }
    }
}

fn unbuffered(stream: impl AsFd) -> io::Result<File> {
    Ok(stream.as_fd().try_clone_to_owned()?.into())
}

/// Errors are ignored: a terminal that has gone needs no restoring.
fn restore() {
    let _ = unbuffered(io::stdout()).and_then(|mut screen| screen.write_all(LEAVE));
    let _ = disable_raw_mode();
}

/// A panic on the drawing thread restores the terminal before it is reported. One on any other
/// thread is caught there and shown as an error, so it must not write over the screen.
fn catch_panics() {
    let (drawing, report) = (thread::current().id(), panic::take_hook());
    panic::set_hook(Box::new(move |panic| {
        if thread::current().id() == drawing {
            restore();
            report(panic);
        }
    }));
}

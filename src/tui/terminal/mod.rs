//! The terminal: its modes, frames out and events in. It is restored on every way out.

mod clipboard;
mod input;
mod throttle;
mod wait;

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};
use std::{env, panic, thread};

use anyhow::{Context, Result, ensure};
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
use input::InputDecoder;
use throttle::{STATUS_REQUEST, Throttle};
use wait::Waiter;

/// The alternate screen, no cursor, no wrapping at the margin, and bracketed paste.
const ENTER_MODES: &[u8] = b"\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h";
/// Clicks and the wheel. Motion is not asked for: it would cross the link for nothing.
const MOUSE_MODES: &[u8] = b"\x1b[?1000h\x1b[?1006h";
const LEAVE_MODES: &[u8] = b"\x1b[?1006l\x1b[?1000l\x1b[?2004l\x1b[?7h\x1b[0m\x1b[?25h\x1b[?1049l";

/// How long a lone escape byte waits for the rest of a sequence, locally and over SSH.
const ESCAPE_TIMEOUT: Duration = Duration::from_millis(120);
const REMOTE_ESCAPE_TIMEOUT: Duration = Duration::from_millis(250);
/// How long the rest of a paste is waited for before what has come is shown.
const PASTE_TIMEOUT: Duration = Duration::from_millis(100);
/// For a terminal that reports no size, such as a serial line.
const DEFAULT_SIZE: (u16, u16) = (80, 24);
/// These limits keep a terminal that reports an absurd size from making frames huge.
const MAX_COLUMNS: u16 = 1000;
const MAX_ROWS: u16 = 500;

const NO_TERMINAL: &str = "the browser needs a terminal (over ssh, add -t); `buckshot scatter` prints clusters without one";

/// The session is over: a signal asked for it, or the terminal has gone.
#[derive(Debug)]
pub struct TerminalClosed;

impl From<io::Error> for TerminalClosed {
    fn from(_: io::Error) -> Self {
        TerminalClosed
    }
}

#[derive(PartialEq)]
struct Frame {
    buffer: Buffer,
    cursor: Option<Position>,
}

pub struct Terminal {
    keys: File,
    /// Standard output without its line buffer, so that a frame is one write.
    screen: File,
    waiter: Waiter,
    decoder: InputDecoder,
    /// Only over SSH.
    throttle: Option<Throttle>,
    mouse: bool,
    /// What is on the screen, if that is known.
    shown: Option<Frame>,
    area: Rect,
}

impl Terminal {
    pub fn open(mouse: bool) -> Result<Self> {
        let dumb = env::var_os("TERM").is_some_and(|term| term == "dumb");
        ensure!(io::stdout().is_terminal() && !dumb, NO_TERMINAL);
        let keys = if io::stdin().is_terminal() {
            unbuffered(io::stdin())?
        } else {
            File::open("/dev/tty").context(NO_TERMINAL)?
        };
        let remote = env::var_os("SSH_CONNECTION").is_some();
        let mut terminal = Self {
            keys,
            screen: unbuffered(io::stdout())?,
            waiter: Waiter::new()?,
            decoder: InputDecoder::new(if remote { REMOTE_ESCAPE_TIMEOUT } else { ESCAPE_TIMEOUT }),
            throttle: remote.then(Throttle::default),
            mouse,
            shown: None,
            area: Rect::ZERO,
        };
        catch_panics();
        terminal.enter().context(NO_TERMINAL)?;
        Ok(terminal)
    }

    pub fn waker(&self) -> Wake {
        self.waiter.waker()
    }

    pub fn area(&self) -> Rect {
        self.area
    }

    fn enter(&mut self) -> io::Result<()> {
        enable_raw_mode()?;
        self.invalidate();
        self.screen.write_all(&[ENTER_MODES, if self.mouse { MOUSE_MODES } else { b"" }].concat())
    }

    fn leave(&mut self) {
        // A status reply still on its way would be typed into the shell.
        while let Some(until) = self.reply_deadline() {
            if self.read(Some(until)).is_err() {
                break;
            }
        }
        restore();
    }

    /// Forgets what is on the screen, so that the next frame is whole.
    pub fn invalidate(&mut self) {
        let (columns, rows) = match crossterm::terminal::window_size() {
            Ok(size) if size.columns > 0 || size.rows > 0 => (size.columns, size.rows),
            _ => DEFAULT_SIZE,
        };
        self.area = Rect::new(0, 0, columns.min(MAX_COLUMNS), rows.min(MAX_ROWS));
        self.shown = None;
    }

    fn reply_deadline(&self) -> Option<Instant> {
        self.throttle.as_ref()?.reply_deadline(Instant::now())
    }

    fn paused_until(&self) -> Option<Instant> {
        self.throttle.as_ref()?.paused_until(Instant::now())
    }

    /// Sends what differs from the last frame, if anything, as one synchronized write.
    pub fn show(&mut self, buffer: Buffer, cursor: Option<Position>) -> Result<(), TerminalClosed> {
        let frame = Frame { buffer, cursor };
        if self.shown.as_ref() == Some(&frame) || self.paused_until().is_some() {
            return Ok(());
        }
        let mut bytes = Vec::new();
        queue!(bytes, BeginSynchronizedUpdate)?;
        let old = match self.shown.take() {
            Some(old) => {
                if old.cursor.is_some() {
                    queue!(bytes, Hide)?;
                }
                old.buffer
            }
            None => {
                queue!(bytes, Hide, Clear(ClearType::All))?;
                Buffer::empty(frame.buffer.area)
            }
        };
        CrosstermBackend::new(&mut bytes).draw(old.diff_iter(&frame.buffer))?;
        if let Some(Position { x, y }) = cursor {
            queue!(bytes, MoveTo(x, y), Show)?;
        }
        if let Some(throttle) = &mut self.throttle
            && throttle.record_frame(Instant::now())
        {
            bytes.extend(STATUS_REQUEST);
        }
        queue!(bytes, EndSynchronizedUpdate)?;
        self.shown = Some(frame);
        Ok(self.screen.write_all(&bytes)?)
    }

    /// Sleeps until something happens, and returns every event that is waiting.
    pub fn wait(&mut self, timeout: Option<Duration>) -> Result<Vec<Event>, TerminalClosed> {
        let tick = timeout.map(|timeout| Instant::now() + timeout);
        let until = [tick, self.decoder.deadline(), self.paused_until()];
        let mut events = self.read(until.into_iter().flatten().min())?;
        if !events.is_empty() {
            // A long paste comes in pieces, and each would start a search of its own.
            let paste_deadline = Instant::now() + PASTE_TIMEOUT;
            while self.decoder.is_pasting() && Instant::now() < paste_deadline {
                events.extend(self.read(Some(paste_deadline))?);
            }
        }
        if self.waiter.signals().terminated.take() || self.waiter.signals().interrupted.take() {
            return Err(TerminalClosed);
        }
        if self.waiter.signals().continued.take() {
            // While this process was stopped, the shell put its own modes back.
            disable_raw_mode()?;
            self.enter()?;
        }
        if self.waiter.signals().resized.take() {
            self.invalidate();
        }
        Ok(events)
    }

    fn read(&mut self, until: Option<Instant>) -> Result<Vec<Event>, TerminalClosed> {
        let timeout = until.map(|until| until.saturating_duration_since(Instant::now()));
        if !self.waiter.wait(self.keys.as_fd(), timeout)? {
            return Ok(Vec::from_iter(self.decoder.expire(Instant::now())));
        }
        let mut bytes = [0; 4096];
        let events = match self.keys.read(&mut bytes)? {
            0 => return Err(TerminalClosed),
            length => self.decoder.feed(&bytes[..length], Instant::now()),
        };
        if let Some(throttle) = &mut self.throttle {
            throttle.record_replies(self.decoder.status_replies());
        }
        Ok(events)
    }

    /// Asks the terminal to put text on the clipboard (OSC 52).
    pub fn copy(&mut self, text: &str) -> Result<(), TerminalClosed> {
        if clipboard::may_spill() {
            self.invalidate();
        }
        Ok(self.screen.write_all(&clipboard::request(text)?)?)
    }

    pub fn suspend(&mut self) -> Result<(), TerminalClosed> {
        self.hand_over(false, wait::suspend_process_group)
    }

    /// Hands the terminal over while `program` runs. With `wait_for_key`, its output stays on
    /// the screen until a key is pressed.
    pub fn hand_over<T>(
        &mut self,
        wait_for_key: bool,
        program: impl FnOnce() -> T,
    ) -> Result<T, TerminalClosed> {
        self.leave();
        let result = program();
        self.waiter.signals().interrupted.take();
        self.waiter.signals().continued.take();
        if wait_for_key {
            enable_raw_mode()?;
            self.screen.write_all(b"\r\nPress a key to return to buckshot.")?;
            while self.read(self.decoder.deadline())?.is_empty() {
                if self.waiter.signals().terminated.take() {
                    return Err(TerminalClosed);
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
    let _ = unbuffered(io::stdout()).and_then(|mut screen| screen.write_all(LEAVE_MODES));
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

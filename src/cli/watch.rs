//! Watching over a command: its progress on a terminal, and the signals that end it.

use std::ffi::c_int;
use std::fs;
use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::library::remove_temporary_folders;
use crate::progress::{Progress, Status};
use crate::text::counted;

/// Work that ends sooner than this shows no progress at all.
const REDRAW_INTERVAL: Duration = Duration::from_millis(150);
/// How long cancelled work gets to clean up after itself.
const GRACE_PERIOD: Duration = Duration::from_millis(500);
const BAR_WIDTH: usize = 20;
const ERASE_REST_OF_LINE: &str = "\x1b[K";

/// Cancels the work at the first signal, and ends the process if that is not enough.
pub fn cancel_on_signal(progress: &Progress) -> io::Result<()> {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let heeded =
        [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&signal| !is_ignored(signal, &status));
    let mut signals = Signals::new(heeded)?;
    let progress = progress.clone();
    std::thread::Builder::new().spawn(move || {
        if let Some(signal) = signals.forever().next() {
            progress.cancel();
            std::thread::sleep(GRACE_PERIOD);
            remove_temporary_folders();
            std::process::exit(128 + signal);
        }
    })?;
    Ok(())
}

/// Whether the program was started with a signal ignored, as `nohup` starts it with SIGHUP.
fn is_ignored(signal: c_int, process_status: &str) -> bool {
    let mask = process_status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    match mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()) {
        Some(mask) => mask & (1 << (signal - 1)) != 0,
        // Only Linux tells. `nohup` always leaves the terminal, and without a handler the signal
        // does whatever the caller chose.
        None => signal == SIGHUP && !io::stderr().is_terminal(),
    }
}

/// Runs some work, showing its progress if it takes a while and standard error is a terminal.
pub fn with_progress<T>(progress: &Progress, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    let (running, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || show_until(&finished, progress));
        // Dropping the sender ends the display, also if the work panics.
        let _running = running;
        work()
    })
}

fn show_until(finished: &Receiver<()>, progress: &Progress) {
    let mut shown = String::new();
    while finished.recv_timeout(REDRAW_INTERVAL) == Err(RecvTimeoutError::Timeout) {
        let line = status_line(progress.status());
        if line != shown {
            write!(io::stderr(), "\r{line}{ERASE_REST_OF_LINE}").ok();
            shown = line;
        }
    }
    if !shown.is_empty() {
        write!(io::stderr(), "\r{ERASE_REST_OF_LINE}").ok();
    }
}

fn status_line(Status { stage, fraction, documents }: Status) -> String {
    let mut line = stage.to_string();
    if let Some(fraction) = fraction {
        let bar = "#".repeat((fraction * BAR_WIDTH as f64) as usize);
        line += &format!(" [{bar:BAR_WIDTH$}] {:3.0}%", fraction * 100.0);
    }
    if documents > 0 {
        line += &format!("  {}", counted(documents as usize, "document"));
    }
    line
}

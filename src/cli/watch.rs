//! Watching over a command: its progress on a terminal, and the signals that end it.

use std::io::{IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::browse::{counted, remove_temporary};
use crate::progress::{Progress, Status};

const TICK: Duration = Duration::from_millis(150);
/// How long cancelled work gets to clean up after itself.
const GRACE: Duration = Duration::from_millis(500);
const BAR: usize = 20;

/// Cancels the work at the first signal, and ends the process if that is not enough.
pub fn cancel_on_signal(progress: &Progress) -> std::io::Result<()> {
    let (mut signals, progress) = (Signals::new([SIGINT, SIGTERM, SIGHUP])?, progress.clone());
    std::thread::Builder::new().spawn(move || {
        if let Some(signal) = signals.forever().next() {
            progress.cancel();
            std::thread::sleep(GRACE);
            remove_temporary();
            std::process::exit(128 + signal);
        }
    })?;
    Ok(())
}

/// Runs some work, showing its progress if it takes a while and stderr is a terminal.
pub fn with_progress<T>(progress: &Progress, work: impl FnOnce() -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return work();
    }
    let (running, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let mut shown = String::new();
            while finished.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                let line = line(progress.status());
                if line != shown {
                    write!(std::io::stderr(), "\r{line}\x1b[K").ok();
                    shown = line;
                }
            }
            if !shown.is_empty() {
                write!(std::io::stderr(), "\r\x1b[K").ok();
            }
        });
        let _running = running;
        work()
    })
}

fn line(Status { stage, fraction, documents }: Status) -> String {
    let bar = fraction.map(|fraction| {
        format!(
            " [{:BAR$}] {:3.0}%",
            "#".repeat((fraction * BAR as f64) as usize),
            fraction * 100.0
        )
    });
    let documents =
        (documents > 0).then(|| format!("  {}", counted(documents as usize, "document")));
    format!("{stage}{}{}", bar.unwrap_or_default(), documents.unwrap_or_default())
}

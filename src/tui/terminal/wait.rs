//! Waiting for a key, a signal or a finished job, without waking up in between.

use std::io::{self, Read, Write};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use nix::errno::Errno;
use nix::sys::select::{FD_SETSIZE, FdSet, select};
use nix::sys::signal::{Signal, kill};
use nix::sys::time::{TimeVal, TimeValLike};
use nix::unistd::Pid;
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGWINCH};
use signal_hook::{SigId, flag, low_level};

use crate::jobs::Wake;

/// Records that a signal has arrived.
#[derive(Default)]
pub struct SignalFlag(Arc<AtomicBool>);

impl SignalFlag {
    /// Whether the signal has arrived since the last call.
    pub fn take(&self) -> bool {
        self.0.swap(false, SeqCst)
    }
}

#[derive(Default)]
pub struct Signals {
    /// Ctrl-C from outside raw mode, which may have been meant for a child process.
    pub interrupted: SignalFlag,
    pub terminated: SignalFlag,
    pub resized: SignalFlag,
    pub continued: SignalFlag,
}

pub struct Waiter {
    /// Signals and jobs write a byte to `sender`, which makes `receiver` readable.
    sender: Arc<UnixStream>,
    receiver: UnixStream,
    handlers: Vec<SigId>,
    signals: Signals,
}

impl Waiter {
    pub fn new() -> io::Result<Self> {
        let (sender, receiver) = UnixStream::pair()?;
        sender.set_nonblocking(true)?;
        receiver.set_nonblocking(true)?;
        let signals = Signals::default();
        let mut handlers = Vec::new();
        for (signal, SignalFlag(arrived)) in [
            (SIGINT, &signals.interrupted),
            (SIGQUIT, &signals.interrupted),
            (SIGTERM, &signals.terminated),
            (SIGHUP, &signals.terminated),
            (SIGWINCH, &signals.resized),
            (SIGCONT, &signals.continued),
        ] {
            handlers.push(flag::register(signal, arrived.clone())?);
            handlers.push(low_level::pipe::register(signal, sender.try_clone()?)?);
        }
        Ok(Self { sender: Arc::new(sender), receiver, handlers, signals })
    }

    pub fn signals(&self) -> &Signals {
        &self.signals
    }

    /// A function that ends the wait, from any thread.
    pub fn waker(&self) -> Wake {
        let sender = self.sender.clone();
        Arc::new(move || {
            // If the socket is full, the wait is about to end anyway.
            let _ = (&*sender).write(&[0]);
        })
    }

    /// Waits, and returns whether the terminal is readable. A closed terminal counts as readable.
    pub fn wait(&self, terminal: BorrowedFd, timeout: Option<Duration>) -> io::Result<bool> {
        let mut readable = FdSet::new();
        for descriptor in [terminal, self.receiver.as_fd()] {
            if descriptor.as_raw_fd() as usize >= FD_SETSIZE {
                return Err(io::Error::other("too many files are open"));
            }
            readable.insert(descriptor);
        }
        let mut timeout = timeout.map(|time| TimeVal::microseconds(time.as_micros() as i64));
        // This is `select` because `poll` does not work on /dev/tty on macOS.
        match select(None, &mut readable, None, None, timeout.as_mut()) {
            Ok(_) => {}
            Err(Errno::EINTR) => return Ok(false),
            Err(error) => return Err(error.into()),
        }
        let _ = (&self.receiver).read(&mut [0; 256]);
        Ok(readable.contains(terminal))
    }
}

impl Drop for Waiter {
    fn drop(&mut self) {
        for &handler in &self.handlers {
            low_level::unregister(handler);
        }
    }
}

/// Stops the shell's whole job, as Ctrl-Z does outside raw mode, and returns when it continues.
pub fn suspend_process_group() {
    // Process id 0 stands for our own group, which we may always signal.
    let _ = kill(Pid::from_raw(0), Signal::SIGTSTP);
}

//! Sleeping until a key, a signal or a finished job, with no wake-up in between.

use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;
use std::{mem, ptr};

use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGWINCH};
use signal_hook::{SigId, flag, low_level};

use crate::jobs::Wake;

/// Whether a signal has come.
#[derive(Default)]
pub struct Flag(Arc<AtomicBool>);

impl Flag {
    pub fn take(&self) -> bool {
        self.0.swap(false, SeqCst)
    }
}

pub struct Sleeper {
    /// Signals and jobs write a byte to `bell`, which makes `alarm` readable.
    bell: Arc<UnixStream>,
    alarm: UnixStream,
    handlers: Vec<SigId>,
    /// Ctrl-C from outside raw mode, which may have been meant for a child.
    pub interrupted: Flag,
    pub terminated: Flag,
    pub resized: Flag,
    pub continued: Flag,
}

impl Sleeper {
    pub fn new() -> io::Result<Self> {
        let (bell, alarm) = UnixStream::pair()?;
        bell.set_nonblocking(true)?;
        alarm.set_nonblocking(true)?;
        let [interrupted, terminated, resized, continued] = <[Flag; 4]>::default();
        let mut handlers = Vec::new();
        for (signal, Flag(raised)) in [
            (SIGINT, &interrupted),
            (SIGQUIT, &interrupted),
            (SIGTERM, &terminated),
            (SIGHUP, &terminated),
            (SIGWINCH, &resized),
            (SIGCONT, &continued),
        ] {
            handlers.push(flag::register(signal, raised.clone())?);
            handlers.push(low_level::pipe::register(signal, bell.try_clone()?)?);
        }
        let bell = Arc::new(bell);
        Ok(Self { bell, alarm, handlers, interrupted, terminated, resized, continued })
    }

    pub fn waker(&self) -> Wake {
        let bell = self.bell.clone();
        // If the socket is full, the sleeper is about to wake anyway.
        Arc::new(move || drop((&*bell).write(&[0])))
    }

    /// Sleeps, and says whether the terminal can be read, as a terminal that has gone also can.
    pub fn sleep(&self, terminal: RawFd, timeout: Option<Duration>) -> io::Result<bool> {
        let alarm = self.alarm.as_raw_fd();
        let highest = terminal.max(alarm);
        if highest as usize >= libc::FD_SETSIZE {
            return Err(io::Error::other("too many files are open"));
        }
        let mut timeout = timeout.map(|time| libc::timeval {
            tv_sec: time.as_secs() as _,
            tv_usec: time.subsec_micros() as _,
        });
        let timeout = timeout.as_mut().map_or(ptr::null_mut(), ptr::from_mut);
        // SAFETY: zeroes are an empty set, both descriptors are open and fit in it, and the
        // pointers are null or outlive the call. It is `select` since macOS can't poll /dev/tty.
        let (status, readable) = unsafe {
            let mut set: libc::fd_set = mem::zeroed();
            libc::FD_SET(terminal, &mut set);
            libc::FD_SET(alarm, &mut set);
            let none = ptr::null_mut();
            let status = libc::select(highest + 1, &mut set, none, none, timeout);
            (status, libc::FD_ISSET(terminal, &set))
        };
        if status < 0 {
            let error = io::Error::last_os_error();
            return if error.kind() == io::ErrorKind::Interrupted { Ok(false) } else { Err(error) };
        }
        let _ = (&self.alarm).read(&mut [0; 256]);
        Ok(readable)
    }
}

impl Drop for Sleeper {
    fn drop(&mut self) {
        for &handler in &self.handlers {
            low_level::unregister(handler);
        }
    }
}

/// Stops the shell's whole job, as Ctrl-Z does outside raw mode, and returns when it continues.
pub fn suspend() {
    // SAFETY: `kill` touches no memory. The standard library can't signal a process group.
    unsafe { libc::kill(0, libc::SIGTSTP) };
}

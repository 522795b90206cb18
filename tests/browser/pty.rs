//! Runs the binary in a pseudo-terminal and reads its screen. Tests wait for what they expect,
//! with a deadline.

use std::fs;
use std::io::{Read, Write};
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use tempfile::TempDir;

pub const ENTER: &str = "\r";
pub const ESC: &str = "\x1b";
pub const FRAME_START: &str = "\x1b[?2026h";
pub const FRAME_END: &str = "\x1b[?2026l";
/// Opens `club.mbox`, which every home has.
pub const CLUB: &str = "buckshot club.mbox -k 4";
const DEADLINE: Duration = Duration::from_secs(30);

/// A home folder, which is also the working folder.
pub struct Home(TempDir);

impl Home {
    pub fn new() -> Self {
        let home = Self(tempfile::tempdir().unwrap());
        home.write("club.mbox", crate::archive::club());
        home
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// Nothing of the tester's environment, and our binary first on the path.
    fn variables(&self) -> [(&str, String); 4] {
        let binary = PathBuf::from(env!("CARGO_BIN_EXE_buckshot"));
        let path =
            format!("{}:{}", binary.parent().unwrap().display(), std::env::var("PATH").unwrap());
        let home = self.0.path().display().to_string();
        [
            ("PATH", path),
            ("HOME", home),
            ("TERM", "xterm-256color".into()),
            ("LANG", "C.UTF-8".into()),
        ]
    }

    /// Runs a shell script without a terminal, and returns all that it printed.
    pub fn output(&self, script: &str) -> String {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", script]).env_clear().envs(self.variables()).current_dir(&self.0);
        let output = shell.output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    }

    /// Runs a command at 100x30 and waits for the first pane.
    pub fn browse(&self, command: &str) -> Session {
        let session = self.start(&format!("exec env {command}"), 100, 30);
        session.expect("[1]");
        session
    }

    pub fn start(&self, script: &str, columns: u16, rows: u16) -> Session {
        let pair = native_pty_system().openpty(size(columns, rows)).unwrap();
        let mut command = CommandBuilder::new("sh");
        command.args(["-c", script]);
        command.cwd(self.0.path());
        command.env_clear();
        self.variables().into_iter().for_each(|(name, value)| command.env(name, value));
        let child = pair.slave.spawn_command(command).unwrap();

        let parser = vt100::Parser::new(rows.try_into().unwrap(), columns.try_into().unwrap(), 0);
        let output = Output { parser, bytes: Vec::new(), closed: false };
        let output = Arc::new((Mutex::new(output), Condvar::new()));
        let (mut source, shared) = (pair.master.try_clone_reader().unwrap(), output.clone());
        let reader = thread::spawn(move || {
            let mut buffer = [0; 1 << 16];
            loop {
                let length = source.read(&mut buffer).unwrap_or(0);
                let mut output = shared.0.lock().unwrap();
                output.parser.process(&buffer[..length]);
                output.bytes.extend(&buffer[..length]);
                output.closed |= length == 0;
                shared.1.notify_all();
                if output.closed {
                    break;
                }
            }
        });
        let keys = pair.master.take_writer().unwrap();
        Session { child, output, line: Some(Line { master: pair.master, keys, reader }) }
    }
}

fn size(cols: u16, rows: u16) -> PtySize {
    PtySize { rows, cols, ..PtySize::default() }
}

pub struct Output {
    pub parser: vt100::Parser,
    pub bytes: Vec<u8>,
    closed: bool,
}

impl Output {
    pub fn sent(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }

    pub fn screen(&self) -> String {
        let screen = self.parser.screen();
        let rows = screen.rows(0, screen.size().1.get());
        rows.map(|row| format!("{}\n", row.trim_end())).collect()
    }

    fn is_between_frames(&self) -> bool {
        let last = |mark: &str| memchr::memmem::rfind(&self.bytes, mark.as_bytes());
        last(FRAME_END) >= last(FRAME_START)
    }
}

struct Line {
    master: Box<dyn MasterPty + Send>,
    keys: Box<dyn Write + Send>,
    reader: JoinHandle<()>,
}

pub struct Session {
    pub child: Box<dyn Child + Send + Sync>,
    output: Arc<(Mutex<Output>, Condvar)>,
    line: Option<Line>,
}

impl Session {
    pub fn send(&mut self, keys: &str) -> &mut Self {
        self.line.as_mut().unwrap().keys.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn look<T>(&self, at: impl FnOnce(&Output) -> T) -> T {
        at(&self.output.0.lock().unwrap())
    }

    /// Waits for a whole frame of which something holds, and returns the screen.
    #[track_caller]
    pub fn until(&self, what: &str, holds: impl Fn(&Output) -> bool) -> String {
        let is_met = |output: &Output| output.is_between_frames() && holds(output);
        let (lock, changed) = &*self.output;
        let waiting = |output: &mut Output| !is_met(output) && !output.closed;
        let output = changed.wait_timeout_while(lock.lock().unwrap(), DEADLINE, waiting).unwrap().0;
        let (met, screen) = (is_met(&output), output.screen());
        drop(output);
        assert!(met, "waited in vain for {what}:\n{screen}");
        screen
    }

    #[track_caller]
    pub fn expect(&self, text: &str) -> String {
        self.until(text, |output| output.screen().contains(text))
    }

    #[track_caller]
    pub fn expect_no(&self, text: &str) -> String {
        self.until(&format!("the end of {text}"), |output| !output.screen().contains(text))
    }

    pub fn resize(&mut self, columns: u16, rows: u16) {
        // The emulator can't be smaller than a wide character, and needs a second row to scroll.
        let [height, width] = [rows, columns].map(|cells| cells.max(2).try_into().unwrap());
        self.output.0.lock().unwrap().parser.screen_mut().set_size(height, width);
        self.line.as_ref().unwrap().master.resize(size(columns, rows)).unwrap();
    }

    /// Closes our end of the terminal, as a dropped connection does.
    pub fn hang_up(&mut self) {
        self.output.0.lock().unwrap().closed = true;
        // The reader lets go once it has something to read.
        self.send("\x0c");
        self.line.take().unwrap().reader.join().unwrap();
    }

    /// Waits for the program to end with the terminal restored, and returns its status.
    #[track_caller]
    pub fn end(&mut self) -> u32 {
        self.until("the end", |output| output.closed);
        self.assert_restored();
        self.child.wait().unwrap().exit_code()
    }

    #[track_caller]
    pub fn assert_restored(&self) {
        let screen = self.look(|output| output.parser.screen().clone());
        assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        if let Some(modes) = self.line.as_ref().unwrap().master.get_termios() {
            let typed_lines = libc::ICANON | libc::ECHO;
            assert_eq!(modes.local_flags.bits() & typed_lines, typed_lines);
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}

/// Waits for something that happens off the screen.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < DEADLINE, "waited in vain for {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

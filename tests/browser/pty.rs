//! Runs the binary in a pseudo-terminal and reads its screen. Tests wait for what they expect,
//! with a deadline.

use std::fs;
use std::io::{Read, Write};
use std::process::Command;
use std::sync::{Arc, Condvar, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use nix::libc::{ECHO, ICANON};
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::support::Home;

pub const ENTER: &str = "\r";
pub const ESC: &str = "\x1b";
pub const FRAME_START: &str = "\x1b[?2026h";
pub const FRAME_END: &str = "\x1b[?2026l";
/// Opens `club.mbox`, which `Home::with_club` writes.
pub const CLUB: &str = "buckshot club.mbox -k 4";
const DEADLINE: Duration = Duration::from_secs(30);

/// The scratch home of all tests, with what the browser's tests add to it.
impl Home {
    /// A home whose working folder holds `club.mbox`.
    pub fn with_club() -> Self {
        let home = Self::new();
        home.write("club.mbox", crate::archive::club());
        home
    }

    /// A file's text, which is empty if the file is not there yet.
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    fn shell(&self, script: &str) -> Command {
        let mut shell = self.program("sh");
        shell.args(["-c", script]).env("TERM", "xterm-256color").env("LANG", "C.UTF-8");
        shell
    }

    /// Runs a shell script without a terminal, and returns all that it printed.
    pub fn output(&self, script: &str) -> String {
        let output = self.shell(script).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    }

    /// The text that a session last sent to the clipboard.
    pub fn clipboard(&self, session: &Session) -> String {
        let sent = session.look(TerminalOutput::sent);
        let (_, rest) = sent.rsplit_once("\x1b]52;c;").unwrap();
        self.write("clipboard", rest.split(['\x1b', '\x07']).next().unwrap());
        self.output("base64 -d <clipboard")
    }

    /// Runs a command at 100x30 and waits for the first pane.
    pub fn browse(&self, command: &str) -> Session {
        let session = self.start(&format!("exec env {command}"), 100, 30);
        session.expect("[1]");
        session
    }

    pub fn start(&self, script: &str, columns: u16, rows: u16) -> Session {
        let pair = native_pty_system().openpty(size(columns, rows)).unwrap();
        let child = pair.slave.spawn_command(for_pty(&self.shell(script))).unwrap();

        let parser = vt100::Parser::new(rows.try_into().unwrap(), columns.try_into().unwrap(), 0);
        let output = TerminalOutput { parser, bytes: Vec::new(), closed: false };
        let output = Arc::new((Mutex::new(output), Condvar::new()));
        let source = pair.master.try_clone_reader().unwrap();
        let shared = output.clone();
        let reader = thread::spawn(move || read_until_closed(source, &shared));
        let keys = pair.master.take_writer().unwrap();
        Session {
            child,
            output,
            connection: Some(Connection { master: pair.master, keys, reader }),
        }
    }
}

/// The same command, in the form that a pseudo-terminal starts.
fn for_pty(command: &Command) -> CommandBuilder {
    let mut builder = CommandBuilder::new(command.get_program());
    builder.args(command.get_args());
    builder.cwd(command.get_current_dir().unwrap());
    builder.env_clear();
    for (name, value) in command.get_envs() {
        builder.env(name, value.unwrap());
    }
    builder
}

fn read_until_closed(mut source: impl Read, (output, changed): &(Mutex<TerminalOutput>, Condvar)) {
    let mut buffer = [0; 1 << 16];
    loop {
        let length = source.read(&mut buffer).unwrap_or(0);
        let mut output = output.lock().unwrap();
        output.parser.process(&buffer[..length]);
        output.bytes.extend(&buffer[..length]);
        output.closed |= length == 0;
        changed.notify_all();
        if output.closed {
            break;
        }
    }
}

fn size(cols: u16, rows: u16) -> PtySize {
    PtySize { rows, cols, ..PtySize::default() }
}

pub struct TerminalOutput {
    pub parser: vt100::Parser,
    pub bytes: Vec<u8>,
    closed: bool,
}

impl TerminalOutput {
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

struct Connection {
    master: Box<dyn MasterPty + Send>,
    keys: Box<dyn Write + Send>,
    reader: JoinHandle<()>,
}

pub struct Session {
    pub child: Box<dyn Child + Send + Sync>,
    output: Arc<(Mutex<TerminalOutput>, Condvar)>,
    connection: Option<Connection>,
}

impl Session {
    pub fn send(&mut self, keys: &str) -> &mut Self {
        self.connection.as_mut().unwrap().keys.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn look<T>(&self, at: impl FnOnce(&TerminalOutput) -> T) -> T {
        at(&self.output.0.lock().unwrap())
    }

    /// Waits for a whole frame of which something holds, and returns the screen.
    #[track_caller]
    pub fn until(&self, what: &str, holds: impl Fn(&TerminalOutput) -> bool) -> String {
        let is_met = |output: &TerminalOutput| output.is_between_frames() && holds(output);
        let (lock, changed) = &*self.output;
        let waiting = |output: &mut TerminalOutput| !is_met(output) && !output.closed;
        let output = changed.wait_timeout_while(lock.lock().unwrap(), DEADLINE, waiting).unwrap().0;
        let met = is_met(&output);
        let screen = output.screen();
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
        self.connection.as_ref().unwrap().master.resize(size(columns, rows)).unwrap();
    }

    /// Closes our end of the terminal, as a dropped connection does.
    pub fn hang_up(&mut self) {
        self.output.0.lock().unwrap().closed = true;
        // The reader lets go once it has something to read.
        self.send("\x0c");
        self.connection.take().unwrap().reader.join().unwrap();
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
        if let Some(modes) = self.connection.as_ref().unwrap().master.get_termios() {
            let typed_lines = ICANON | ECHO;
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

//! The browser in a pseudo-terminal of 120x40: how soon a key is answered, and how soon its work is done.

use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use portable_pty::{Child, CommandBuilder, PtySize, native_pty_system};

use crate::{BINARY, Bench, report};

const FRAME_END: &[u8] = b"\x1b[?2026l";
/// A busy browser draws more often than this.
const SILENCE: Duration = Duration::from_millis(600);

struct BrowserProcess {
    child: Box<dyn Child + Send + Sync>,
    keys: Box<dyn Write + Send>,
    /// Each frame, with when its last byte came.
    frames: Receiver<(Instant, Vec<u8>)>,
}

impl BrowserProcess {
    fn start(bench: &Bench, args: &[&str]) -> Result<Self> {
        let terminal =
            native_pty_system().openpty(PtySize { rows: 40, cols: 120, ..PtySize::default() })?;
        let mut command = CommandBuilder::new(BINARY);
        command.args(args);
        command.cwd(bench.home.path());
        command.env("TERM", "xterm-256color");
        for (name, value) in bench.variables() {
            command.env(name, value);
        }
        let child = terminal.slave.spawn_command(command)?;
        let keys = terminal.master.take_writer()?;
        let mut screen = terminal.master.try_clone_reader()?;
        let (sender, frames) = mpsc::channel();
        std::thread::spawn(move || {
            let mut buffer = [0; 1 << 16];
            let mut frame = Vec::new();
            while let Ok(length @ 1..) = screen.read(&mut buffer) {
                frame.extend(&buffer[..length]);
                if frame.ends_with(FRAME_END) {
                    sender.send((Instant::now(), std::mem::take(&mut frame))).ok();
                }
            }
        });
        Ok(Self { child, keys, frames })
    }

    fn wait_for_panes(&self) -> Result<Instant> {
        for (came, frame) in &self.frames {
            if memchr::memmem::find(&frame, b"[1]").is_some() {
                return Ok(came);
            }
        }
        bail!("no panes came")
    }

    /// When the last frame came, once they have stopped.
    fn settle(&self) -> Option<Instant> {
        std::iter::from_fn(|| self.frames.recv_timeout(SILENCE).ok()).last().map(|(came, _)| came)
    }

    /// Sends keys, and gives the time to the next frame and its size.
    fn press(&mut self, keys: &str) -> Result<(Duration, usize)> {
        self.frames.try_iter().for_each(drop);
        let start = Instant::now();
        self.keys.write_all(keys.as_bytes())?;
        let (came, frame) = self
            .frames
            .recv_timeout(Duration::from_secs(60))
            .with_context(|| format!("no frame after {keys:?}"))?;
        Ok((came.saturating_duration_since(start), frame.len()))
    }

    /// The slowest and the largest answer to moving between panes.
    fn worst_move(&mut self) -> Result<(Duration, usize)> {
        let mut slowest = Duration::ZERO;
        let mut largest = 0;
        for keys in ["l", "h"].repeat(10) {
            let (time, bytes) = self.press(keys)?;
            slowest = slowest.max(time);
            largest = largest.max(bytes);
            std::thread::sleep(Duration::from_millis(35));
        }
        Ok((slowest, largest))
    }
}

impl Drop for BrowserProcess {
    fn drop(&mut self) {
        self.keys.write_all(b"\x03").ok();
        self.child.wait().ok();
    }
}

pub fn measure(bench: &Bench) -> Result<()> {
    let start = Instant::now();
    let mut browser = BrowserProcess::start(bench, &[bench.corpus(), "--index", "browser"])?;
    report("browser: first panes of a new archive", browser.wait_for_panes()? - start, "");
    report("browser: slowest of 20 moves meanwhile", browser.worst_move()?.0, "");
    bench.run(&["index", bench.corpus(), "--index", "browser"])?;
    drop(browser);

    let (word, _) = bench.subjects()?;
    let start = Instant::now();
    let mut browser = BrowserProcess::start(bench, &["browser", "--no-cache"])?;
    report("browser: first panes of an index", browser.wait_for_panes()? - start, "");
    browser.settle();
    let (slowest, bytes) = browser.worst_move()?;
    report("browser: slowest of 20 moves", slowest, &format!("{bytes} bytes at most"));
    browser.press("r")?;
    report("browser: the same during a scatter", browser.worst_move()?.0, "");
    browser.settle();

    let search = format!("/{word}\r");
    for (name, keys, back) in [
        ("gather, after reading the panes", "\r", "u"),
        ("gather, at once after marking two", "23\r", "u23"),
        ("more clusters", "+", "u"),
        ("other weighting", "w", "u"),
        ("more like a pane", "m", "u"),
        ("search", &search, "u"),
        ("tree", "t", "q"),
        ("timeline", "D", "q"),
        ("people", "O", "q"),
        ("filter by author", "f2", "\x1b"),
        ("list everything", "*d", ""),
        ("sort it", "o", ""),
        ("go to its end", "G", ""),
        ("read", "\r", ""),
    ] {
        let start = Instant::now();
        let (answered, _) = browser.press(keys)?;
        let done = browser.settle().map_or(answered, |last| last - start);
        report(
            &format!("browser: {name}"),
            done,
            &format!("answered in {:.1} ms", answered.as_secs_f64() * 1e3),
        );
        browser.keys.write_all(back.as_bytes())?;
        browser.settle();
    }
    Ok(std::fs::remove_dir_all(bench.path("browser"))?)
}

//! Times every feature on any corpus: through the commands, through the browser in a
//! pseudo-terminal, and in process. See `docs/performance.md`.

mod browser;
mod commands;
mod grow;
mod library;
mod readers;

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};

const BINARY: &str = env!("CARGO_BIN_EXE_buckshot");
/// A measurement is repeated until it has taken this long, or has this many runs.
const TIME_PER_MEASUREMENT: Duration = Duration::from_millis(700);
const MAX_RUNS: usize = 21;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// Indexing, updating, opening, scattering and searching
    Core,
    /// The other commands: algorithms, trees, filters and exports
    Commands,
    /// Each reader, on the same documents in its format
    Readers,
    /// Keys in the browser
    Browser,
    /// The library in process
    Library,
}

#[derive(Parser)]
struct Args {
    /// Folders or files to measure on, one after another [default: the demo]
    corpora: Vec<PathBuf>,
    /// Run only these parts
    #[arg(long, value_enum, value_delimiter = ',')]
    only: Vec<Part>,
    /// Instead of measuring, write the first corpus here as JSON Lines, grown --times times
    #[arg(long, value_name = "FILE")]
    grow: Option<PathBuf>,
    #[arg(long, default_value_t = 10)]
    times: usize,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

/// One corpus, and a scratch home for the program.
struct Bench {
    corpus: PathBuf,
    home: tempfile::TempDir,
}

impl Bench {
    fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    fn command(&self, args: &[impl AsRef<OsStr>]) -> Command {
        let mut command = Command::new(BINARY);
        command.args(args).current_dir(self.home.path()).stderr(Stdio::null());
        command.envs(self.variables());
        command
    }

    fn variables(&self) -> [(&'static str, PathBuf); 4] {
        ["XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"]
            .map(|name| (name, self.path(name)))
    }

    fn run(&self, args: &[&str]) -> Result<()> {
        let status = self.command(args).stdout(Stdio::null()).status()?;
        ensure!(matches!(status.code(), Some(0 | 1)), "{args:?} ended with {status}");
        Ok(())
    }

    fn time(&self, name: &str, args: &[&str]) -> Result<()> {
        report(name, median(|_| self.run(args))?, "");
        Ok(())
    }

    fn corpus(&self) -> &str {
        self.corpus.to_str().unwrap_or_default()
    }

    /// The first line of JSON that a command prints.
    fn json(&self, args: &[&str]) -> Result<serde_json::Value> {
        let printed = self.command(args).arg("--json").output()?.stdout;
        Ok(serde_json::from_slice(printed.split(|&byte| byte == b'\n').next().unwrap_or_default())?)
    }

    /// A word and a document from the middle of the corpus, to search for.
    fn subjects(&self) -> Result<(String, String)> {
        let scatter = self.json(&["scatter", self.corpus()])?;
        let pane = &scatter["clusters"][scatter["clusters"].as_array().map_or(0, Vec::len) / 2];
        let text = |value: &serde_json::Value| value.as_str().unwrap_or_default().to_owned();
        Ok((first_word_of_label(pane).to_owned(), text(&pane["examples"][0]["id"])))
    }
}

fn first_word_of_label(pane: &serde_json::Value) -> &str {
    pane["label"].as_str().unwrap_or_default().split(' ').next().unwrap_or_default()
}

/// The median time of `work(0)`, `work(1)` and so on.
fn median(mut work: impl FnMut(usize) -> Result<()>) -> Result<Duration> {
    let mut times = Vec::new();
    while times.len() < MAX_RUNS && times.iter().sum::<Duration>() < TIME_PER_MEASUREMENT {
        let start = Instant::now();
        work(times.len())?;
        times.push(start.elapsed());
    }
    times.sort();
    Ok(times[times.len() / 2])
}

fn report(name: &str, time: Duration, remark: &str) {
    println!("  {name:42}{:11.2} ms  {remark}", time.as_secs_f64() * 1e3);
    std::io::stdout().flush().ok();
}

fn main() -> Result<()> {
    let mut args = Args::parse();
    if args.corpora.is_empty() {
        args.corpora.push(Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/demo.mbox"));
    }
    for corpus in &args.corpora {
        let bench = Bench { corpus: corpus.canonicalize()?, home: tempfile::tempdir()? };
        if let Some(file) = &args.grow {
            return grow::write(&bench, file, args.times);
        }
        println!("{}", corpus.display());
        let parts = [Part::Core, Part::Commands, Part::Readers, Part::Library, Part::Browser];
        for part in parts {
            if args.only.is_empty() || args.only.contains(&part) {
                measure(part, &bench)?;
            }
        }
    }
    Ok(())
}

fn measure(part: Part, bench: &Bench) -> Result<()> {
    match part {
        Part::Core => commands::core(bench),
        Part::Commands => commands::others(bench),
        Part::Readers => readers::measure(bench),
        Part::Library => library::measure(bench),
        Part::Browser => browser::measure(bench),
    }
}

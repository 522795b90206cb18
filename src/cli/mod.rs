//! The command line: arguments in, a browser or printed results out. Only this module uses clap.

mod args;
mod browser;
mod choices;
mod clusters;
mod documents;
mod eval;
mod hits;
mod index;
mod invocation;
mod manual;
mod messages;
mod output;
mod people;
mod scope;
mod tags;
mod time;
mod trails;
mod watch;

use std::ffi::OsString;
use std::io::{self, BufWriter, Write};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use anyhow::bail;
use args::{Cli, CliCommand};
use clap::Parser;
use invocation::{ExitStatus, Invocation};
use messages::warn;
use output::StandardOutput;
pub use scope::command_line;

use crate::library::Damaged;
use crate::progress::{Cancelled, Progress};
use crate::{config, ingest, library};

/// Runs the program on its arguments.
pub fn main() -> ExitCode {
    let arguments = args::with_default_command(std::env::args_os().collect());
    let Cli { command, general } = args::parse_or_exit(&arguments);
    let invocation =
        Invocation { general, progress: Progress::default(), has_named_sources: false.into() };
    let result = catch_panic(|| {
        prepare(&command, &invocation)?;
        run_past_damage(command, &arguments, &invocation)
    });
    library::remove_temporary_folders();
    let status = result.unwrap_or_else(|error| report_error(&error, &invocation.progress));
    if status == ExitStatus::NothingMatched {
        warn("nothing matched");
    }
    ExitCode::from(status as u8)
}

fn prepare(command: &CliCommand, invocation: &Invocation) -> anyhow::Result<()> {
    if let Some(threads) = invocation.general.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build_global()?;
    }
    // The browser handles signals itself, as it must restore the terminal.
    if !matches!(command, CliCommand::Browse(_) | CliCommand::Demo(_)) {
        watch::cancel_on_signal(&invocation.progress)?;
    }
    Ok(())
}

/// Runs a command, and once more if it met damage before it printed anything. The damaged index has
/// been marked by then, so opening it by its sources makes it again.
fn run_past_damage(
    command: CliCommand,
    arguments: &[OsString],
    invocation: &Invocation,
) -> anyhow::Result<ExitStatus> {
    let mut stdout = StandardOutput::new();
    match run_buffered(command, invocation, &mut stdout) {
        Err(error) if error.is::<Damaged>() && invocation.has_named_sources.load(Relaxed) => {}
        result => return result,
    }
    if stdout.has_printed() || arguments.iter().any(names_a_stream) {
        bail!("the index is damaged; run this command again to rebuild it");
    }
    warn("the index is damaged, and is being made again");
    run_buffered(Cli::parse_from(arguments).command, invocation, &mut stdout)
}

/// Whether an argument, or the value in `--flag=value`, is something that can be read only once.
fn names_a_stream(argument: &OsString) -> bool {
    let argument = argument.to_string_lossy();
    let value = argument.split_once('=').map_or(&*argument, |(_, value)| value);
    ingest::is_stream(Path::new(value))
}

fn run_buffered(
    command: CliCommand,
    invocation: &Invocation,
    stdout: &mut StandardOutput,
) -> anyhow::Result<ExitStatus> {
    let mut out = BufWriter::with_capacity(1 << 16, stdout);
    match Damaged::catch(|| run(command, invocation, &mut out)) {
        Ok(status) => {
            out.flush()?;
            Ok(status)
        }
        Err(error) => {
            if error.is::<Damaged>() {
                // Dropping the buffer whole would print what it holds.
                drop(out.into_parts());
            }
            Err(error)
        }
    }
}

fn run(
    command: CliCommand,
    invocation: &Invocation,
    out: &mut dyn Write,
) -> anyhow::Result<ExitStatus> {
    match command {
        CliCommand::Browse(args) => browser::browse(args, invocation),
        CliCommand::Demo(args) => browser::demo(args, invocation),
        CliCommand::Index(args) => index::index(args, invocation, out),
        CliCommand::Scatter(args) => clusters::scatter(args, invocation, out),
        CliCommand::Search(args) => hits::search(args, invocation, out),
        CliCommand::Similar(args) => hits::similar(args, invocation, out),
        CliCommand::Show(args) => documents::show(args, invocation, out),
        CliCommand::Export(args) => documents::export(args, invocation, out),
        CliCommand::Tag(args) => tags::tag(args, invocation, out),
        CliCommand::Tags(args) => tags::tags(args, invocation, out),
        CliCommand::Trails(args) => trails::trails(args, invocation, out),
        CliCommand::Timeline(args) => time::timeline(args, invocation, out),
        CliCommand::Threads(args) => time::threads(args, invocation, out),
        CliCommand::Tree(args) => clusters::tree(args, invocation, out),
        CliCommand::People(args) => people::people(args, invocation, out),
        CliCommand::Compare(args) => people::compare(args, invocation, out),
        CliCommand::Eval(args) => eval::eval(args, invocation, out),
        CliCommand::Cache { action } => index::cache(action, invocation, out),
        CliCommand::Completions { shell } => done(manual::write_completions(shell, out)),
        CliCommand::Man => done(manual::write_page(out)),
        CliCommand::Config => done(out.write_all(config::EXAMPLE.as_bytes())),
    }
}

fn done(written: io::Result<()>) -> anyhow::Result<ExitStatus> {
    written?;
    Ok(ExitStatus::Done)
}

/// Prints an error, unless it is only that the user or the next program in a pipe has had enough.
fn report_error(error: &anyhow::Error, progress: &Progress) -> ExitStatus {
    if error.is::<Cancelled>() || progress.check().is_err() {
        return ExitStatus::Interrupted;
    }
    if error.chain().any(is_broken_pipe) {
        return ExitStatus::Done;
    }
    warn(&format!("{error:#}"));
    ExitStatus::Failed
}

fn is_broken_pipe(cause: &(dyn std::error::Error + 'static)) -> bool {
    let kind = match cause.downcast_ref::<serde_json::Error>() {
        Some(json_error) => json_error.io_error_kind(),
        None => cause.downcast_ref::<io::Error>().map(io::Error::kind),
    };
    kind == Some(io::ErrorKind::BrokenPipe)
}

/// Turns a panic into an error. One that is caught further in, as a parser's is, prints nothing.
fn catch_panic(work: impl FnOnce() -> anyhow::Result<ExitStatus>) -> anyhow::Result<ExitStatus> {
    static LAST_PANIC: Mutex<String> = Mutex::new(String::new());
    let last_panic = || LAST_PANIC.lock().unwrap_or_else(PoisonError::into_inner);
    panic::set_hook(Box::new(move |panic| *last_panic() = panic.to_string()));
    match panic::catch_unwind(AssertUnwindSafe(work)) {
        Ok(result) => result,
        Err(_) => bail!("internal error: {}", last_panic()),
    }
}

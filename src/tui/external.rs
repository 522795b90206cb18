//! Other programs that borrow the terminal: a pager, an editor, or a command to pipe to.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::{env, thread};

use anyhow::{Context, Result, ensure};

/// Writes the documents, and says what there is to say about them.
pub type Feed = Box<dyn FnOnce(&mut dyn Write) -> Result<String> + Send>;

pub enum Guest {
    Pager(String),
    Editor(String),
    Pipe { command: String, feed: Feed },
}

impl Guest {
    /// Whether its output should stay on the screen until a key is pressed.
    pub fn lingers(&self) -> bool {
        matches!(self, Guest::Pipe { .. })
    }

    /// Runs it to its end, and returns any news for the user.
    pub fn run(self) -> Result<Option<String>> {
        match self {
            Guest::Pager(text) => view(&["PAGER"], "less", &text).map(|()| None),
            Guest::Editor(text) => view(&["VISUAL", "EDITOR"], "vi", &text).map(|()| None),
            Guest::Pipe { command, feed } => pipe(&command, feed).map(Some),
        }
    }
}

fn shell(script: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", script, "sh"]);
    shell
}

fn check(command: &str, status: ExitStatus) -> Result<()> {
    ensure!(status.code() != Some(127), "`{command}` was not found");
    ensure!(status.success(), "`{command}` ended with {status}");
    Ok(())
}

/// Opens a private, temporary copy of the text in the first program that a variable names.
fn view(variables: &[&str], otherwise: &str, text: &str) -> Result<()> {
    let named = variables.iter().flat_map(env::var).find(|name| !name.trim().is_empty());
    let program = named.as_deref().unwrap_or(otherwise);
    let mut file = tempfile::Builder::new().prefix("buckshot-").suffix(".txt").tempfile()?;
    file.write_all(text.as_bytes())?;
    let mut command = shell(&format!("{program} \"$1\""));
    // Standard input may have been the collection.
    if !io::stdin().is_terminal() {
        command.stdin(File::open("/dev/tty")?);
    }
    check(program, command.arg(file.path()).status().context("can't start sh")?)
}

fn pipe(command: &str, feed: Feed) -> Result<String> {
    let mut child = shell(command).stdin(Stdio::piped()).spawn().context("can't start sh")?;
    let mut input = BufWriter::new(child.stdin.take().context("the command has no input")?);
    // On a thread of its own, a panic while reading a source is an error like any other.
    let feeding = thread::spawn(move || {
        let news = feed(&mut input)?;
        input.flush()?;
        Ok(news)
    });
    check(command, child.wait()?)?;
    match feeding.join().unwrap_or_else(|_| Err(anyhow::anyhow!("internal error while piping"))) {
        Err(error) if error.chain().any(is_broken_pipe) => {
            Ok(format!("`{command}` ended before it had read everything."))
        }
        fed => fed,
    }
}

fn is_broken_pipe(error: &(dyn std::error::Error + 'static)) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe)
}

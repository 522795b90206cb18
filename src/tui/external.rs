//! Other programs that borrow the terminal: a pager, an editor, or a command to pipe to.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::{env, thread};

use anyhow::{Context, Result, bail, ensure};

/// These end without waiting once they have printed the last page.
const PRINTING_PAGERS: [&str; 4] = ["cat", "more", "bat", "batcat"];

/// Writes documents to a command, and returns a message for the user.
pub type PipeWriter = Box<dyn FnOnce(&mut dyn Write) -> Result<String> + Send>;

pub enum ExternalProgram {
    Pager(String),
    Editor(String),
    Pipe { command: String, write: PipeWriter },
}

impl ExternalProgram {
    /// Whether its output should stay on the screen until a key is pressed.
    pub fn waits_for_key(&self) -> bool {
        match self {
            Self::Pager(_) => PRINTING_PAGERS.contains(&program_name(&pager())),
            Self::Editor(_) => false,
            Self::Pipe { .. } => true,
        }
    }

    /// Runs it to its end, and returns any message for the user.
    pub fn run(self) -> Result<Option<String>> {
        match self {
            Self::Pager(text) => open_copy(&pager(), &text).map(|()| None),
            Self::Editor(text) => {
                open_copy(&chosen_program(&["VISUAL", "EDITOR"], "vi"), &text).map(|()| None)
            }
            Self::Pipe { command, write } => pipe(&command, write).map(Some),
        }
    }
}

fn shell(script: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", script, "sh"]);
    shell
}

fn check_status(command: &str, status: ExitStatus) -> Result<()> {
    ensure!(status.code() != Some(127), "`{command}` was not found");
    ensure!(status.success(), "`{command}` ended with {status}");
    Ok(())
}

/// The command in the first of these variables that is set.
fn chosen_program(variables: &[&str], fallback: &str) -> String {
    let named = variables.iter().flat_map(env::var).find(|name| !name.trim().is_empty());
    named.unwrap_or_else(|| fallback.to_owned())
}

fn pager() -> String {
    let pager = chosen_program(&["PAGER"], "less");
    // With -F, which many have in `LESS`, it would end at once on a short text.
    if program_name(&pager) == "less" { format!("{pager} -+F") } else { pager }
}

/// The program that a simple command runs, without its folder. It is empty for any other command.
fn program_name(command: &str) -> &str {
    if command.contains(['|', '>', ';', '&']) {
        return "";
    }
    let path = command.split_whitespace().next().unwrap_or_default();
    path.rsplit('/').next().unwrap_or_default()
}

/// Opens a private, temporary copy of the text in a program.
fn open_copy(program: &str, text: &str) -> Result<()> {
    let mut file = tempfile::Builder::new().prefix("buckshot-").suffix(".txt").tempfile()?;
    file.write_all(text.as_bytes())?;
    let mut command = shell(&format!("{program} \"$1\""));
    // Standard input may have been the collection.
    if !io::stdin().is_terminal() {
        command.stdin(File::open("/dev/tty")?);
    }
    check_status(program, command.arg(file.path()).status().context("can't start sh")?)
}

fn pipe(command: &str, write: PipeWriter) -> Result<String> {
    let mut child = shell(command).stdin(Stdio::piped()).spawn().context("can't start sh")?;
    let mut input = BufWriter::new(child.stdin.take().context("the command has no input")?);
    // On a thread of its own, a panic while reading a source is an error like any other.
    let writer = thread::spawn(move || -> Result<String> {
        let message = write(&mut input)?;
        input.flush()?;
        Ok(message)
    });
    check_status(command, child.wait()?)?;
    let Ok(written) = writer.join() else { bail!("internal error while piping") };
    match written {
        Err(error) if error.chain().any(is_broken_pipe) => {
            Ok(format!("`{command}` ended before it had read everything."))
        }
        other => other,
    }
}

fn is_broken_pipe(error: &(dyn std::error::Error + 'static)) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe)
}

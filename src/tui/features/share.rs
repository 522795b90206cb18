//! Handing documents to other programs: a pipe, a pager, the clipboard, or a command line.

use std::io::Write;

use anyhow::Result;

use super::steps;
use crate::browse::{Collection, CommandPrinter, Row, View};
use crate::config::Action;
use crate::export::{self, Destination, ExportOptions, Foreword, Format};
use crate::progress::Progress;
use crate::text::{counted, inert};
use crate::tui::command::{Command, Effect};
use crate::tui::dialogs::{LineEditor, Prompt, TextPage};
use crate::tui::external::ExternalProgram;
use crate::tui::paint::style::PLAIN;
use crate::tui::paint::text;
use crate::tui::screens::{ReaderOptions, document_text};
use crate::tui::state::BrowserState;

/// Terminals ignore a longer OSC 52 sequence, without saying so.
pub const MAX_COPY_BYTES: usize = 74_000;
/// `None` is plain text, as the reader shows it.
const PIPE_FORMATS: [Option<Format>; 4] =
    [None, Some(Format::Mbox), Some(Format::Jsonl), Some(Format::Csv)];

pub fn ask_for_pipe(state: &BrowserState) -> Command {
    let set = state.marked_or_in_view();
    if set.is_sample() {
        return steps::refuse_sample(state);
    }
    let modes = PIPE_FORMATS.map(|format| match format {
        Some(format) => format!("{format} to"),
        None => "text to".to_owned(),
    });
    let editor = LineEditor::new("pipe", format!("a shell command for {}", set.describe()))
        .with_modes(modes.into());
    let print_command = state.print_command();
    Command::dialog(Prompt::with_mode(editor, move |command, mode| {
        Command::task("piping", move |progress| {
            let view = set.resolve(progress)?;
            let write = Box::new(move |out: &mut dyn Write| match PIPE_FORMATS[mode] {
                Some(format) => pipe_export(&view, format, print_command, out),
                None => pipe_text(&view, out),
            });
            Ok(Command::Effect(Effect::Run(ExternalProgram::Pipe { command, write })))
        })
    }))
}

fn pipe_text(view: &View, out: &mut dyn Write) -> Result<String> {
    for &row in view.rows() {
        writeln!(out, "{}", document_text(view.collection(), row, ReaderOptions::default())?)?;
    }
    Ok(piped_message(view.len()))
}

fn pipe_export(
    view: &View,
    format: Format,
    print_command: CommandPrinter,
    out: &mut dyn Write,
) -> Result<String> {
    let options =
        ExportOptions { format, vectors: false, foreword: Foreword::default(), print_command };
    let exported = export::export(view, &options, Destination::Writer(out), &Progress::default())?;
    let mut lines = vec![piped_message(exported.documents)];
    lines.extend(exported.problems);
    Ok(lines.join("\n"))
}

fn piped_message(documents: usize) -> String {
    format!("Piped {}.", counted(documents, "document"))
}

/// Opens a copy of a document, with its quotes unfolded, in the user's editor or pager.
pub fn open_outside(
    collection: &Collection,
    row: Row,
    options: ReaderOptions,
    in_editor: bool,
) -> Command {
    let collection = collection.clone();
    let options = ReaderOptions { quotes_folded: false, ..options };
    Command::task("opening", move |_| {
        let text = document_text(&collection, row, options)?;
        let program =
            if in_editor { ExternalProgram::Editor(text) } else { ExternalProgram::Pager(text) };
        Ok(Command::Effect(Effect::Run(program)))
    })
}

/// Puts a text on the terminal's clipboard. `what` names it in the message.
pub fn copy(what: &str, text: &str) -> Command {
    let text = inert(text);
    if text.len() > MAX_COPY_BYTES {
        return Command::say(
            "That is too much for a terminal's clipboard; export or pipe it instead.",
        );
    }
    let message = format!("Sent {what} to the terminal's clipboard.");
    Command::Effect(Effect::Copy(text.into_owned())).then(Command::Say(message))
}

pub fn show_command_line(state: &BrowserState) -> Command {
    if state.view().collection().is_preview() {
        let key = state.keys().name(Action::Resume);
        return Command::Say(format!(
            "There is no command for a preview. Once indexing is done, {key} switches to the complete index."
        ));
    }
    let set = state.in_view();
    let print_command = state.print_command();
    Command::task("composing", move |progress| {
        let command_line = print_command(&set.resolve(progress)?);
        let copied = copy("the command", &command_line);
        let layout = move |width| text::paragraph(&command_line, width, PLAIN);
        Ok(copied.then(Command::dialog(TextPage::new("The command line for this set", layout))))
    })
}

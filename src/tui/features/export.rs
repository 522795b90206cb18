//! Writing documents to files. Nothing is overwritten unasked.

use std::path::{self, Path, PathBuf};

use anyhow::Result;

use super::{collect, steps};
use crate::browse::{CommandPrinter, Step, View, typed_note};
use crate::choice::Choice;
use crate::export::{self, AlreadyExists, Destination, ExportOptions, Exported, Foreword, Format};
use crate::progress::Progress;
use crate::text::counted;
use crate::tui::command::{BackgroundTask, Command};
use crate::tui::dialogs::{LineEditor, Menu, MenuItem, Prompt, TextPage};
use crate::tui::selection::Selection;
use crate::tui::state::BrowserState;

/// Limits on a suggested file name.
const MAX_NAME_WORDS: usize = 5;
const MAX_NAME_BYTES: usize = 80;

/// Asks what to export, in which format, and where to.
pub fn ask(state: &BrowserState) -> Command {
    let in_view = state.marked_or_in_view();
    if collect::basket_selection(state).count() == 0 || state.shows_basket() {
        return ask_format(in_view, state);
    }
    let mut choices = Vec::new();
    for set in [collect::basket_selection(state), in_view] {
        choices.push((MenuItem::new(set.describe(), ""), ask_format(set, state)));
    }
    Command::dialog(Menu::one("Export", choices))
}

fn ask_format(set: Selection, state: &BrowserState) -> Command {
    if set.is_sample() {
        return steps::refuse_sample(state);
    }
    let name = if set.is_basket() { "basket".into() } else { suggested_name(state.view()) };
    let mut choices = Vec::new();
    for &format in Format::ALL {
        let command = ask_path(set.clone(), format, &name, state.print_command());
        choices.push((MenuItem::for_choice(format, None), command));
    }
    Command::dialog(Menu::one(format!("Export {}", set.describe()), choices))
}

fn ask_path(set: Selection, format: Format, name: &str, print_command: CommandPrinter) -> Command {
    let advice = format!("{} as {format}", set.describe());
    let mut modes = vec!["to".to_owned()];
    if format.is_report() {
        modes.push("with a title and notes to".to_owned());
    }
    let editor = LineEditor::new("export", advice)
        .with_default(format!("{name}.{}", format.extension()))
        .with_modes(modes);
    Command::dialog(Prompt::with_mode(editor, move |path, mode| {
        let foreword = Foreword::default();
        let options = ExportOptions { format, vectors: false, foreword, print_command };
        let export = FileExport { set, options, path: typed_path(&path), overwrite: false };
        if mode == 0 { export.start() } else { ask_title(export) }
    }))
}

fn ask_title(mut export: FileExport) -> Command {
    let editor = LineEditor::new("title", "the report's title; leave it empty to use the trail");
    Command::dialog(Prompt::allowing_empty(editor, move |title| {
        export.options.foreword.title = typed_note(&title);
        ask_note(export)
    }))
}

/// Asks for paragraphs until one is empty.
fn ask_note(mut export: FileExport) -> Command {
    let number = export.options.foreword.notes.len() + 1;
    let advice = "a note to put under the title; leave it empty to write the report";
    let editor = LineEditor::new(format!("paragraph {number}"), advice);
    Command::dialog(Prompt::allowing_empty(editor, move |note| {
        let Some(note) = typed_note(&note) else { return export.start() };
        export.options.foreword.notes.push(note);
        ask_note(export)
    }))
}

/// A plain name from the last step that says what the set is about.
fn suggested_name(view: &View) -> String {
    let mut views = std::iter::successors(Some(view), |view| view.parent());
    let named = views.find(|view| view.step().is_some_and(Step::names_a_subject));
    file_name(&named.and_then(|view| view.crumbs().pop()).unwrap_or_default())
}

/// The first words of a crumb. It ends with a whole part of a label, unless the first is too long.
fn file_name(crumb: &str) -> String {
    let crumb = crumb.to_lowercase();
    let mut words = Vec::new();
    for part in crumb.split(['·', '+', ',']) {
        let more = part.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        if !words.is_empty() && words.len() + more.clone().count() > MAX_NAME_WORDS {
            break;
        }
        words.extend(more.take(MAX_NAME_WORDS));
    }
    let name = words.join("-");
    if name.is_empty() || name.len() > MAX_NAME_BYTES { "export".into() } else { name }
}

struct FileExport {
    set: Selection,
    options: ExportOptions,
    path: PathBuf,
    overwrite: bool,
}

impl FileExport {
    fn start(self) -> Command {
        Command::StartExport(BackgroundTask::new("exporting", |progress| self.write(progress)))
    }

    fn write(self, progress: &Progress) -> Result<Command> {
        let view = self.set.resolve(progress)?;
        let destination = Destination::Path { path: self.path.clone(), overwrite: self.overwrite };
        match export::export(&view, &self.options, destination, progress) {
            Ok(exported) => Ok(self.report(&exported)),
            Err(error) if error.is::<AlreadyExists>() && !self.overwrite => {
                let name = self.path.display().to_string();
                Ok(confirm_overwrite(&name, Self { overwrite: true, ..self }.start()))
            }
            Err(error) => Err(error),
        }
    }

    fn report(&self, exported: &Exported) -> Command {
        let documents = counted(exported.documents, "document");
        let mut message = format!("Exported {documents} to {}", self.path.display());
        if exported.documents < self.set.count() {
            message += &format!(", of the {} chosen", self.set.count());
        }
        if exported.problems.is_empty() {
            return Command::Say(message);
        }
        let title = format!("Exported, with {}", counted(exported.problems.len(), "problem"));
        Command::dialog(TextPage::plain(
            title,
            format!("{message}\n\n{}", exported.problems.join("\n")),
        ))
    }
}

/// Asks before executing a command that overwrites something.
pub fn confirm_overwrite(name: &str, overwrite: Command) -> Command {
    let choices = vec![
        (MenuItem::new("keep it", name), Command::say("Nothing was written.")),
        (MenuItem::new("overwrite it", ""), overwrite),
    ];
    Command::dialog(Menu::one("That exists already", choices))
}

/// A path as typed, with `~` for the home folder, made absolute so that messages say where it is.
pub fn typed_path(typed: &str) -> PathBuf {
    let mut path = PathBuf::from(typed);
    if let Ok(rest) = Path::new(typed).strip_prefix("~")
        && let Some(home) = std::env::home_dir()
    {
        path = home.join(rest);
    }
    path::absolute(&path).unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_named_by_whole_parts_of_a_label() {
        assert_eq!(file_name("crude oil · car sales · natural gas"), "crude-oil-car-sales");
        assert_eq!(file_name("oil… + Wheat"), "oil-wheat");
        assert_eq!(file_name("like \"a b c d e f\""), "like-a-b-c-d");
    }
}

//! A view as the shell command that gives it again.

use std::path::PathBuf;

use super::flag::CommandWords;
use super::plan::print_plan;
use super::reading;
use crate::browse::{Request, TakenStep, Trail, View};
use crate::library;
use crate::text::inert_line;

/// Longer steps go into a file. Linux limits one argument to 128 KiB, and a whole command is one
/// argument to `sh -c` or `ssh`. The browser's clipboard takes 74,000 bytes.
const MAX_STEP_BYTES: usize = 64_000;
const PREVIEW_WARNING: &str = " # these panes came from a preview, and will differ";

/// A shell command that prints a view's panes; for the demo, one that opens it. Steps that don't fit
/// on a command line are saved in a file that the command names.
pub fn command_line(view: &View) -> String {
    let command = quote_words(&opening_words(view.collection().request()));
    let mut line = match step_flags(view) {
        Some(flags) => format!("{command} {flags}"),
        None => with_trail_file(&command, view),
    };
    if view.collection().is_preview() {
        line.push_str(PREVIEW_WARNING);
    }
    line
}

/// The command without its steps.
fn opening_words(request: &Request) -> CommandWords {
    let mut words = CommandWords::default();
    words.push("buckshot");
    if let Some(index) = &request.index {
        words.push("scatter");
        words.push(index.to_string_lossy());
    } else {
        words.push(if request.sources.is_empty() { "demo" } else { "scatter" });
        for source in &request.sources {
            words.push(source.to_string_lossy());
        }
        reading::print(&request.reading, &mut words);
    }
    words.push_if(request.no_cache, "--no-cache");
    words
}

/// The settings and steps as flags, if they can be shown, copied and run as they are.
fn step_flags(view: &View) -> Option<String> {
    let flags = quote_words(&print_plan(view.initial_settings(), &view.steps()).ok()?);
    let has_control_characters = inert_line(&flags) != flags;
    if flags.len() > MAX_STEP_BYTES || has_control_characters {
        return None;
    }
    Some(flags)
}

fn with_trail_file(command: &str, view: &View) -> String {
    // Without their members, the steps are taken afresh, as flags are.
    let bare = |step| TakenStep { step, label: String::new(), members: None };
    let steps = view.steps().into_iter().cloned().map(bare).collect();
    let trail = Trail { settings: view.initial_settings().clone(), steps };
    if let Some(file) = save(&trail, view) {
        return format!("{command} --trail {}", quote(&file.to_string_lossy()));
    }
    // `printf` is built into the shell, so the limits on arguments don't apply to it.
    let json = serde_json::json!(trail).to_string();
    format!("printf %s {} | {command} --trail /dev/stdin", quote(&json))
}

/// `None` if nothing may be kept for the collection, or the state folder can't be written.
fn save(trail: &Trail, view: &View) -> Option<PathBuf> {
    library::save_trail_file(trail, view.collection()).ok().flatten()
}

fn quote_words(words: &CommandWords) -> String {
    words.0.iter().map(|word| quote(word)).collect::<Vec<_>>().join(" ")
}

/// A word as a POSIX shell must be given it.
fn quote(word: &str) -> String {
    let is_plain =
        |character: char| character.is_ascii_alphanumeric() || "-_./,:=+@".contains(character);
    // zsh expands a word that starts with `=`.
    if !word.is_empty() && !word.starts_with('=') && word.chars().all(is_plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

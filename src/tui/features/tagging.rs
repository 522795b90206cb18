//! Giving tags, notes and names to what is on the screen.

use anyhow::Result;

use super::{aside, steps};
use crate::browse::{ASIDE, Collection, Edit, Row, Settings, View, difference, typed_note};
use crate::config::{Action, Keymap};
use crate::progress::Progress;
use crate::text::counted;
use crate::tui::changes::Change;
use crate::tui::command::Command;
use crate::tui::dialogs::{LineEditor, Prompt};
use crate::tui::selection::Selection;
use crate::tui::state::BrowserState;

/// Asks for a tag to give to what is chosen, or to everything in view.
pub fn ask_for_tag(state: &BrowserState) -> Command {
    let mut sets = Vec::from_iter(state.chosen());
    if let Some(row) = state.focused_document() {
        let collection = state.view().collection();
        // Damage is reported by whatever reads the thread.
        let thread = collection.thread_outline(row).unwrap_or_default();
        let rows = thread.into_iter().map(|(row, _)| row).collect();
        sets.push(state.context().all_of(collection).rows(rows).named("its thread"));
    }
    sets.push(state.in_view());
    sets.dedup_by_key(|set| set.count());
    sets.retain(|set| set.count() > 0 && !set.is_sample());
    if sets.is_empty() {
        return steps::refuse_sample(state);
    }
    let annotations = state.fullest_collection().annotations();
    let names: Vec<String> = annotations.tags().map(|(name, _)| name.to_owned()).collect();
    let advice = if names.is_empty() {
        "a name for the tag"
    } else {
        "↑ offers your tags; if all have it, it is removed"
    };
    let editor = LineEditor::new("tag", advice)
        .with_suggestions(names)
        .with_modes(sets.iter().map(Selection::describe).collect());
    let keys = state.keys().clone();
    let settings = state.view().settings().clone();
    Command::dialog(Prompt::with_mode(editor, move |name, mode| {
        let set = sets.swap_remove(mode);
        Command::task("tagging", move |progress| toggle(&set, &name, &settings, &keys, progress))
    }))
}

/// Gives documents a tag, or takes it away if all of them have it.
fn toggle(
    set: &Selection,
    name: &str,
    settings: &Settings,
    keys: &Keymap,
    progress: &Progress,
) -> Result<Command> {
    let (collection, rows) = set.documents(progress)?;
    let annotations = collection.annotations();
    let tag = annotations.tag_name(name)?;
    if tag == ASIDE {
        return aside::confirm(&View::root(&collection, settings.clone()), rows, keys);
    }
    let new = difference(&rows, annotations.rows(&tag));
    if new.is_empty() {
        let description = format!("took the tag {tag} from {}", counted(rows.len(), "document"));
        return Ok(Command::Change(Change::removal(&collection, &tag, rows, description, keys)));
    }
    let description = format!("tagged {} {tag}", counted(new.len(), "document"));
    let change = Change::new(&collection, vec![Edit::Add { tag, rows }], description);
    let advice = format!("{} lists your tags", keys.name(Action::Tags));
    Ok(Command::Change(change.with_advice(advice)))
}

/// Asks for a line of text in place of `current`. `change` is given none if it was wiped out.
fn ask_for_text(
    label: &str,
    advice: &str,
    current: Option<&str>,
    change: impl FnOnce(Option<String>) -> Change + Send + 'static,
) -> Command {
    let advice = match current {
        Some(_) => format!("{advice}; to delete it, press ctrl-u and enter"),
        None => advice.to_owned(),
    };
    let current = current.map(str::to_owned);
    let editor = LineEditor::new(label, advice).with_text(current.as_deref().unwrap_or_default());
    Command::dialog(Prompt::allowing_empty(editor, move |text| {
        let text = typed_note(&text);
        if text == current { Command::Nothing } else { Command::Change(change(text)) }
    }))
}

fn saved_or_deleted(text: Option<&String>, what: &str) -> String {
    format!("{} {what}", if text.is_some() { "saved" } else { "deleted" })
}

pub fn ask_for_document_note(collection: &Collection, row: Row) -> Command {
    let annotations = collection.annotations();
    let collection = collection.clone();
    ask_for_text("note", "a note on this document", annotations.note(row), move |note| {
        let description = saved_or_deleted(note.as_ref(), "the note");
        Change::new(&collection, vec![Edit::NoteDocument { row, note }], description)
    })
}

pub fn ask_for_tag_note(collection: &Collection, tag: &str) -> Command {
    let annotations = collection.annotations();
    let current = annotations.tag_note(tag);
    let collection = collection.clone();
    let tag = tag.to_owned();
    ask_for_text("note", &format!("a note on the tag {tag}"), current, move |note| {
        let description = saved_or_deleted(note.as_ref(), &format!("the note on {tag}"));
        Change::new(&collection, vec![Edit::NoteTag { tag, note }], description)
    })
}

/// `rows` are the documents of the pane.
pub fn ask_for_pane_name(collection: &Collection, rows: &[Row]) -> Command {
    if collection.is_preview() {
        return Command::say("Panes can be named once indexing is done.");
    }
    let current = collection.pane_name(rows);
    let collection = collection.clone();
    let rows = rows.to_vec();
    ask_for_text("name", "your own name for this pane", current.as_deref(), move |name| {
        let description = saved_or_deleted(name.as_ref(), "the pane's name");
        Change::new(&collection, collection.naming_pane(&rows, name), description)
    })
}

pub fn ask_for_tag_name(collection: &Collection, tag: &str) -> Command {
    let editor = LineEditor::new("name", format!("a new name for the tag {tag}")).with_text(tag);
    let collection = collection.clone();
    let tag = tag.to_owned();
    Command::dialog(Prompt::new(editor, move |name| {
        if name == tag {
            return Command::Nothing;
        }
        match collection.annotations().renaming(&tag, &name) {
            Ok(edit) => Command::Change(Change::new(
                &collection,
                vec![edit],
                format!("renamed {tag} to {name}"),
            )),
            Err(error) => Command::ShowError(error),
        }
    }))
}

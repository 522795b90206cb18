//! Resuming the last run's trail, and trails with names.

use std::sync::Arc;

use anyhow::Result;

use super::export::confirm_overwrite;
use super::steps;
use crate::browse::{Collection, Edit, View};
use crate::config::{Action, Keymap};
use crate::library::{Session, TrailStore};
use crate::text::format_date;
use crate::tui::autosave::{Autosave, SessionDraft};
use crate::tui::changes::Change;
use crate::tui::command::Command;
use crate::tui::dialogs::{LineEditor, Menu, MenuItem, Prompt};
use crate::tui::history::{HistoryEntry, Presentation};
use crate::tui::screens::{ListPlace, ListScreen};
use crate::tui::state::BrowserState;

pub enum TrailCommand {
    /// Resumes the last run's trail or, on a preview, switches to the complete index.
    Resume,
    ShowMenu,
    /// Saves the current trail under this name, in place of any that has it.
    Save(String),
}

pub fn run(command: TrailCommand, state: &BrowserState, autosave: &Autosave) -> Command {
    match command {
        TrailCommand::Resume => resume(state, autosave),
        TrailCommand::ShowMenu => {
            with_store(state, autosave, |store| show_menu(store, autosave.resumable(), state))
        }
        TrailCommand::Save(name) => with_store(state, autosave, |store| save(store, name, state)),
    }
}

fn with_store(
    state: &BrowserState,
    autosave: &Autosave,
    command: impl FnOnce(TrailStore) -> Command,
) -> Command {
    if let Some(store) = autosave.store() {
        command(store.clone())
    } else if state.complete().is_some() {
        Command::say("No trails are kept for this collection.")
    } else {
        Command::say("Trails can be kept once indexing is done.")
    }
}

fn resume(state: &BrowserState, autosave: &Autosave) -> Command {
    let Some(collection) = state.complete() else {
        return Command::say("Indexing is not done yet.");
    };
    if state.view().collection().is_preview() {
        return steps::leave_preview(state);
    }
    match autosave.resumable() {
        Some(last) => replay(collection, move || Ok(last)),
        None => Command::say("There is no trail from last time."),
    }
}

fn replay(
    collection: &Collection,
    load: impl FnOnce() -> Result<Arc<Session>> + Send + 'static,
) -> Command {
    let collection = collection.clone();
    Command::task("resuming", move |progress| {
        let session = load()?;
        let view = View::replay(&collection, &session.trail, progress)?;
        if let Some(place) = &session.place {
            let place = ListPlace { order: place.order, row: collection.row_with_id(&place.id)? };
            let list = ListScreen::load_at(&view, place, progress)?;
            return Ok(Command::PushTrail(HistoryEntry::new(view, list)));
        }
        let is_listed = session.listed || view.is_empty();
        let presentation = if is_listed { Presentation::List } else { Presentation::Panes };
        Ok(Command::PushTrail(HistoryEntry::load(view, presentation, progress)?))
    })
}

fn show_menu(store: TrailStore, last: Option<Arc<Session>>, state: &BrowserState) -> Command {
    let collection = state.fullest_collection().clone();
    let keys = state.keys().clone();
    Command::task("listing", move |_| {
        let named = store.named()?;
        let names = named.keys().cloned().collect();
        let mut choices = vec![(
            MenuItem::new("name this trail…", ""),
            ask_name(names, &keys.name(Action::Trails)),
        )];
        if let Some(last) = last {
            let item = MenuItem::new("last time", last.heading.describe());
            choices.push((item, replay(&collection, move || Ok(last))));
        }
        let mut deletions = Vec::new();
        for (name, summary) in named {
            let detail = format!("{}  {}", format_date(summary.saved), summary.describe());
            deletions.push((MenuItem::new(&name, &detail), delete(&collection, &name, &keys)));
            let item = MenuItem::new(&name, detail);
            let store = store.clone();
            choices.push((item, replay(&collection, move || store.load(&name).map(Arc::new))));
        }
        if !deletions.is_empty() {
            let menu = Menu::one("Delete which trail?", deletions);
            choices.push((MenuItem::new("delete a trail…", ""), Command::dialog(menu)));
        }
        Ok(Command::dialog(Menu::one("Trails", choices)))
    })
}

fn delete(collection: &Collection, name: &str, keys: &Keymap) -> Command {
    let edit = Edit::Trail { name: name.to_owned(), is_deleted: true };
    let change = Change::new(collection, vec![edit], format!("deleted the trail {name}"));
    Command::Change(change.offering_undo(keys))
}

fn ask_name(taken: Vec<String>, trails_key: &str) -> Command {
    let advice = format!("{trails_key} opens it again, and so does --trail NAME");
    Command::dialog(Prompt::new(LineEditor::new("name", advice), move |name| {
        let save = Command::Trail(TrailCommand::Save(name.clone()));
        if taken.contains(&name) { confirm_overwrite(&name, save) } else { save }
    }))
}

fn save(store: TrailStore, name: String, state: &BrowserState) -> Command {
    let draft = SessionDraft::new(state);
    Command::task("saving", move |progress| {
        store.save(&name, &draft.finish(progress)?)?;
        Ok(Command::Say(format!("Saved the trail as {name}.")))
    })
}

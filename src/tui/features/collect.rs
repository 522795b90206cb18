//! Collecting documents in the basket, and listing it.

use super::steps;
use crate::browse::{ASIDE, BASKET, Collection, Edit, Row, difference};
use crate::config::{Action, Keymap};
use crate::text::counted;
use crate::tui::changes::Change;
use crate::tui::command::Command;
use crate::tui::history::HistoryEntry;
use crate::tui::screens::ListScreen;
use crate::tui::selection::Selection;
use crate::tui::state::BrowserState;

/// Puts what is chosen into the basket, or takes it out if all of it is there.
pub fn toggle_chosen(state: &BrowserState) -> Command {
    let Some(chosen) = state.chosen() else { return Command::Nothing };
    if chosen.is_sample() {
        return steps::refuse_sample(state);
    }
    let keys = state.keys().clone();
    Command::task("collecting", move |progress| {
        let (collection, rows) = chosen.documents(progress)?;
        let new = difference(&rows, collection.annotations().rows(BASKET));
        if new.is_empty() {
            return Ok(take_out(&collection, rows, &keys));
        }
        let description = format!("put {} into the basket", counted(new.len(), "document"));
        let edit = Edit::Add { tag: BASKET.to_owned(), rows };
        let advice = format!("{} lists it", keys.name(Action::Basket));
        Ok(Command::Change(Change::new(&collection, vec![edit], description).with_advice(advice)))
    })
}

pub fn take_out(collection: &Collection, rows: Vec<Row>, keys: &Keymap) -> Command {
    let description = format!("took {} out of the basket", counted(rows.len(), "document"));
    Command::Change(Change::removal(collection, BASKET, rows, description, keys))
}

/// The documents of the basket that are not set aside.
pub fn basket_selection(state: &BrowserState) -> Selection {
    let collection = state.fullest_collection();
    let annotations = collection.annotations();
    let rows = difference(annotations.rows(BASKET), annotations.rows(ASIDE));
    state.context().all_of(collection).rows(rows).named_basket()
}

pub fn show_basket(state: &BrowserState) -> Command {
    if basket_selection(state).count() == 0 {
        let key = state.keys().name(Action::Collect);
        return Command::Say(format!("The basket is empty; {key} collects panes and documents."));
    }
    list_basket(state)
}

/// Lists the basket as it is now, in place of an earlier list of it.
pub fn list_basket(state: &BrowserState) -> Command {
    let basket = basket_selection(state);
    let is_shown = state.shows_basket();
    Command::task("listing", move |progress| {
        let view = basket.resolve(progress)?;
        let list = ListScreen::load_basket(&view, progress)?;
        let entry = HistoryEntry::new(view, list);
        Ok(if is_shown { Command::Replace(entry) } else { Command::Push(entry) })
    })
}

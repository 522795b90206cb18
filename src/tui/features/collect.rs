//! Collecting documents in the basket, and listing it.

use super::steps;
use crate::config::Action;
use crate::tui::command::Command;
use crate::tui::history::HistoryEntry;
use crate::tui::screens::ListScreen;
use crate::tui::selection::{SelectedPart, Selection};
use crate::tui::state::BrowserState;

/// Puts what is chosen into the basket, or takes it out if all of it is there.
pub fn toggle_chosen(state: &BrowserState) -> Command {
    let Some(chosen) = state.chosen() else { return Command::Nothing };
    if chosen.is_sample() {
        return steps::refuse_sample(state);
    }
    Command::task("collecting", move |progress| Ok(Command::ToggleInBasket(chosen.ids(progress)?)))
}

pub fn basket_selection(state: &BrowserState) -> Selection {
    let basket = state.basket();
    let everything = state.context().all_of(state.fullest_collection());
    everything.part(SelectedPart::Basket(basket.clone()), basket.len()).named_basket()
}

pub fn show_basket(state: &BrowserState) -> Command {
    if state.basket().is_empty() {
        let key = state.keys().name(Action::Collect);
        return Command::Say(format!("The basket is empty; {key} collects panes and documents."));
    }
    let basket = basket_selection(state);
    let is_shown = state.shows_basket();
    Command::task("listing", move |progress| {
        let view = basket.resolve(progress)?;
        let list = ListScreen::load_basket(&view, progress)?;
        let entry = HistoryEntry::new(view, list);
        Ok(if is_shown { Command::Replace(entry) } else { Command::Push(entry) })
    })
}

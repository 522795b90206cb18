//! Narrowing a set by source, author, date or any field.

use super::steps;
use crate::browse::{Facet, Step};
use crate::tui::command::Command;
use crate::tui::dialogs::{LineEditor, Menu, MenuItem, Prompt};
use crate::tui::history::Presentation;
use crate::tui::state::BrowserState;

pub const PERIOD_ADVICE: &str = "such as 2004, 2004-03..2005, 2010.. or ..1999-06-30";

pub enum FilterCommand {
    /// Asks what to filter by.
    AskFacet,
    /// Counts the values of a facet, and asks which to keep.
    AskValues { name: String, facet: Facet },
    /// Applies a filter to what is in view.
    Apply(Step),
}

pub fn run(command: FilterCommand, state: &BrowserState) -> Command {
    match command {
        FilterCommand::AskFacet => ask_facet(state),
        FilterCommand::AskValues { name, facet } => ask_values(name, facet, state),
        FilterCommand::Apply(step) => {
            let presentation =
                state.screen().preferred_presentation().unwrap_or(Presentation::BySize);
            steps::take_step(state.in_view(), step, presentation)
        }
    }
}

fn ask_facet(state: &BrowserState) -> Command {
    let mut choices = vec![
        facet_choice("source", "list, newsgroup, folder or feed", Facet::Source),
        facet_choice("author", "", Facet::Author),
        facet_choice("year", "", Facet::Year),
        facet_choice("month", "", Facet::Month),
        (MenuItem::new("date range", ""), ask_dates()),
    ];
    if state.context().annotations.tags().next().is_some() {
        choices.push(facet_choice("tag", "your own", Facet::Tag));
    }
    for name in state.view().field_names() {
        choices.push(facet_choice(&name, "field", Facet::Field(name.clone())));
    }
    Command::dialog(Menu::one("Filter by", choices))
}

fn facet_choice(name: &str, detail: &str, facet: Facet) -> (MenuItem, Command) {
    let command = FilterCommand::AskValues { name: name.to_owned(), facet };
    (MenuItem::new(name, detail), Command::Filter(command))
}

fn ask_values(name: String, facet: Facet, state: &BrowserState) -> Command {
    let within = state.in_view();
    Command::task("counting", move |progress| {
        let mut choices = Vec::new();
        for value in within.resolve(progress)?.facet(&facet, progress)? {
            let is_period = facet == Facet::Year || facet == Facet::Month;
            let label = if is_period { period_in_words(&value.value) } else { value.value.clone() };
            choices.push((MenuItem::counted(label, value.count), value.value));
        }
        if choices.is_empty() {
            return Ok(Command::Say(format!("No document in this set has a {name}.")));
        }
        Ok(Command::dialog(Menu::many(format!("Keep which {name}?"), choices, move |values| {
            Command::Filter(FilterCommand::Apply(facet.filter(values)))
        })))
    })
}

fn period_in_words(period: &str) -> String {
    match period.split_once("..") {
        None => period.to_owned(),
        Some(("", last)) => format!("{last} or earlier"),
        Some((first, "")) => format!("{first} or later"),
        Some((first, last)) => format!("{first} to {last}"),
    }
}

/// A period as it was typed at a prompt, in the form that steps and queries take.
pub fn typed_period(text: &str) -> String {
    text.replace(" to ", "..").replace(' ', "")
}

fn ask_dates() -> Command {
    let editor = LineEditor::new("dates", PERIOD_ADVICE);
    Command::dialog(Prompt::new(editor, |range| {
        Command::Filter(FilterCommand::Apply(Step::dates(typed_period(&range))))
    }))
}

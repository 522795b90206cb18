//! Choosing the two sides of a comparison.

use super::filter::{PERIOD_ADVICE, typed_period};
use crate::browse::{EmptySide, Facet, FacetValue, NO_AUTHORS, Selector};
use crate::tui::command::Command;
use crate::tui::dialogs::{LineEditor, Menu, MenuItem, Prompt};
use crate::tui::screens::CompareScreen;
use crate::tui::selection::Selection;

pub fn ask(set: Selection) -> Command {
    let choice = |name, detail, command| (MenuItem::new(name, detail), command);
    let queries = "any search, such as slugs or source:garden";
    let choices = vec![
        choice("periods", "years, months or ranges", ask_periods(set.clone())),
        choice(
            "queries",
            "any two searches",
            ask_typed(set.clone(), "query", queries, Selector::query),
        ),
        choice("tags", "your own", ask_values(set.clone(), Facet::Tag)),
        choice("people", "what each wrote", ask_values(set, Facet::Author)),
    ];
    Command::dialog(Menu::one("Compare two", choices))
}

fn open(set: Selection, first: Selector, second: Selector) -> Command {
    Command::task("comparing", move |progress| {
        match set.resolve(progress)?.compare([first, second], progress) {
            Ok(comparison) => {
                Ok(Command::OpenScreen(Box::new(CompareScreen::new(comparison, progress)?)))
            }
            Err(error) if error.is::<EmptySide>() => Ok(Command::Say(format!("There is {error}."))),
            Err(error) => Err(error),
        }
    })
}

fn ask_periods(set: Selection) -> Command {
    Command::task("counting", move |progress| {
        if set.resolve(progress)?.period().is_none() {
            return Ok(Command::say("No document in this set has a date."));
        }
        Ok(ask_typed(set, "period", PERIOD_ADVICE, |typed| Selector::period(&typed_period(typed))))
    })
}

fn ask_typed(
    set: Selection,
    thing: &'static str,
    advice: &'static str,
    selector: fn(&str) -> Selector,
) -> Command {
    let editor = LineEditor::new(format!("first {thing}"), advice);
    Command::dialog(Prompt::new(editor, move |first| {
        let first = selector(&first);
        let advice =
            format!("to compare with {}; leave it empty to compare with the rest", first.name);
        let editor = LineEditor::new(format!("second {thing}"), advice);
        Command::dialog(Prompt::allowing_empty(editor, move |second| {
            let second = if second.is_empty() { first.rest() } else { selector(&second) };
            open(set, first, second)
        }))
    }))
}

/// Offers the set's tags or people.
fn ask_values(set: Selection, facet: Facet) -> Command {
    Command::task("counting", move |progress| {
        let is_tag = facet == Facet::Tag;
        let mut choices = Vec::new();
        for FacetValue { value, count } in set.resolve(progress)?.facet(&facet, progress)? {
            let selector = if is_tag { Selector::tag(&value) } else { Selector::person(&value) };
            choices.push((MenuItem::counted(value, count), selector));
        }
        if choices.is_empty() {
            let no_tags = "No document in this set has a tag.";
            return Ok(Command::say(if is_tag { no_tags } else { NO_AUTHORS }));
        }
        let title = "Mark two, or choose one to compare with the rest";
        Ok(Command::dialog(Menu::many(title, choices, move |chosen| open_chosen(set, &chosen))))
    })
}

/// Compares two, or one with the rest.
pub fn open_chosen(set: Selection, chosen: &[Selector]) -> Command {
    match chosen {
        [only] => open(set, only.clone(), only.rest()),
        [first, second] => open(set, first.clone(), second.clone()),
        _ => Command::say("Only two can be compared; mark just those."),
    }
}

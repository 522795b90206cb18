//! "More like this", and widening a set or a search.

use super::steps;
use crate::browse::{Like, SearchOptions, Step, Via};
use crate::tui::command::Command;
use crate::tui::dialogs::{LineEditor, Menu, MenuItem, Prompt};
use crate::tui::history::Presentation;
use crate::tui::screens::ScreenContext;
use crate::tui::state::BrowserState;

/// Lists the documents of the whole collection that are most like something.
pub fn find(state: &BrowserState, like: Like) -> Command {
    let anywhere = state.view().parent().is_some();
    let step = Step::Similar { like, anywhere, via: Via::Index };
    steps::take_step(state.whole_set(), step, Presentation::List)
}

/// Repeats the search that gave the current list, with the ids that the user has judged.
pub fn refine(wanted: Vec<String>, unwanted: Vec<String>, context: &ScreenContext) -> Command {
    let Some(mut step) = context.view.step().cloned() else { return Command::Nothing };
    if let Step::Similar { like, .. } = &mut step {
        like.ids.retain(|id| !unwanted.contains(id));
        like.ids.extend(wanted);
        like.unwanted.extend(unwanted);
    }
    steps::take_step(context.previous_set(), step, Presentation::List)
}

pub fn ask_for_text() -> Command {
    let editor = LineEditor::new(
        "more like",
        "type or paste a text; searches the whole collection, not only this set",
    );
    Command::dialog(Prompt::new(editor, |text| {
        Command::FindSimilar(Like { text: Some(text), ..Like::default() })
    }))
}

pub fn ask_how_to_widen(state: &BrowserState) -> Command {
    let presentation = state.screen().preferred_presentation().unwrap_or(Presentation::Panes);
    let mut choices = vec![(
        MenuItem::new("whole threads", "add the other messages of each thread"),
        steps::take_step(state.marked_or_in_view(), Step::Threads, presentation),
    )];
    if let Some(step) = state.view().step()
        && let Some(options) = step.search_options()
    {
        let searched = state.context().previous_set();
        let searched_everything = searched.count() == state.view().collection().len();
        for (item, options) in other_ways_to_search(options, searched_everything) {
            let mut step = step.clone();
            step.set_search_options(options);
            choices.push((item, steps::take_step(searched.clone(), step, presentation)));
        }
    }
    Command::dialog(Menu::one("Widen", choices))
}

fn other_ways_to_search(
    options: SearchOptions,
    searched_everything: bool,
) -> Vec<(MenuItem, SearchOptions)> {
    let mut ways = Vec::new();
    if !searched_everything {
        let item = if options.anywhere {
            MenuItem::new("the previous set", "the same search, within that set")
        } else {
            MenuItem::new("everything", "the same search in the whole collection")
        };
        ways.push((item, SearchOptions { anywhere: !options.anywhere, ..options }));
    }
    let (item, via) = match options.via {
        Via::Index => {
            (MenuItem::new("via clusters", "rank clusters, then their documents"), Via::Clusters)
        }
        Via::Clusters => (MenuItem::new("via the index", "rank all documents"), Via::Index),
    };
    ways.push((item, SearchOptions { via, ..options }));
    ways
}

//! Setting documents aside, after showing what would go, and taking them back.

use anyhow::Result;
use ratatui::text::{Line, Span};

use super::{collect, steps};
use crate::browse::{ASIDE, Collection, Edit, Regular, Row, Step, View, difference, sorted};
use crate::config::Keymap;
use crate::progress::Progress;
use crate::text::{counted, grouped};
use crate::tui::changes::Change;
use crate::tui::command::Command;
use crate::tui::dialogs::{Menu, MenuItem};
use crate::tui::history::{HistoryEntry, Presentation};
use crate::tui::paint::style::{ERROR, FAINT, PLAIN};
use crate::tui::paint::text;
use crate::tui::screens::ListScreen;
use crate::tui::selection::ids_of;
use crate::tui::state::BrowserState;

/// With these many of each, the question fits a terminal of 24 rows.
const REGULARS_SHOWN: usize = 5;
const EXAMPLES_SHOWN: usize = 5;
/// Leaves the question inside a terminal of 80 columns.
const MAX_LINE_WIDTH: usize = 72;

/// Asks what to set aside, if the screen offers a choice.
pub fn ask(state: &BrowserState) -> Command {
    let Some(chosen) = state.chosen() else { return Command::Nothing };
    let collection = state.view().collection();
    if collection.is_preview() {
        return steps::refuse_sample(state);
    }
    let keys = state.keys().clone();
    let label = chosen.describe();
    let everything = state.context().all_of(collection);
    let these = Command::task("counting", move |progress| {
        confirm(&everything.resolve(progress)?, chosen.documents(progress)?.1, &keys)
    });
    let focused = state.focused_document();
    let Some(row) = focused.filter(|&row| !collection.annotations().has(ASIDE, row)) else {
        return these;
    };

    let mut choices = vec![(MenuItem::new(label, ""), these)];
    if let Some(author) = collection.summary(row).author {
        let from_sender = find_and_confirm(state, move |all, _| all.rows_from_sender_of(row));
        choices.push((MenuItem::new("everything from its sender", author), from_sender));
    }
    let alike = find_and_confirm(state, move |all, progress| all.rows_much_like(row, progress));
    choices.push((MenuItem::new("everything like it", collection.summary(row).title), alike));
    Command::dialog(Menu::one("Set aside", choices))
}

fn find_and_confirm(
    state: &BrowserState,
    find: impl FnOnce(&View, &Progress) -> Result<Vec<Row>> + Send + 'static,
) -> Command {
    let everything = state.context().all_of(state.view().collection());
    let keys = state.keys().clone();
    Command::task("searching", move |progress| {
        let everything = everything.resolve(progress)?;
        confirm(&everything, find(&everything, progress)?, &keys)
    })
}

/// Shows what would go and asks whether it should, or takes the documents back if all have gone.
pub fn confirm(everything: &View, rows: Vec<Row>, keys: &Keymap) -> Result<Command> {
    let collection = everything.collection();
    let annotations = collection.annotations();
    let going = difference(&sorted(&rows), annotations.rows(ASIDE));
    if going.is_empty() {
        let description = format!("took back {}", counted(rows.len(), "document"));
        return Ok(Command::Change(Change::removal(collection, ASIDE, rows, description, keys)));
    }
    if going.len() + annotations.rows(ASIDE).len() == collection.len() {
        return Ok(Command::say(steps::NOTHING_LEFT));
    }

    let regulars = collection.regulars_among(&going)?;
    let by_regulars: Vec<Row> = regulars.iter().flat_map(|regular| regular.rows.clone()).collect();
    let by_regulars = sorted(&by_regulars);
    let others = difference(&going, &by_regulars);
    let mut choices = Vec::new();
    if !by_regulars.is_empty() && !others.is_empty() {
        let label = format!("set aside the other {}, and keep theirs", grouped(others.len()));
        choices.push((MenuItem::new(label, ""), set_aside(collection, others.clone(), keys)));
    }
    let label = if going.len() == 1 {
        "set it aside".into()
    } else {
        format!("set aside all {}", grouped(going.len()))
    };
    choices.push((MenuItem::new(label, ""), set_aside(collection, going.clone(), keys)));
    if !by_regulars.is_empty() && !others.is_empty() {
        let item = MenuItem::new("list the regulars' documents first", "");
        choices.push((item, list(everything, by_regulars.clone(), "by regulars")));
    }
    if going.len() > 1 {
        let item = MenuItem::new("list them all first", "");
        choices.push((item, list(everything, going.clone(), "to set aside")));
    }

    let mut lines = describe_regulars(&regulars, by_regulars.len());
    lines.extend(examples(collection, &rows));
    let title = format!("Set aside {}?", counted(going.len(), "document"));
    Ok(Command::dialog(Menu::one(title, choices).with_introduction(lines)))
}

fn describe_regulars(regulars: &[Regular], documents: usize) -> Vec<Line<'static>> {
    if regulars.is_empty() {
        return vec![text::styled("Nothing here is from a regular correspondent.", PLAIN)];
    }
    let verb = if documents == 1 { "is" } else { "are" };
    let warning = format!(
        "{} {verb} from {}:",
        grouped(documents),
        counted(regulars.len(), "regular correspondent")
    );
    let mut lines = vec![text::styled(warning, ERROR)];
    for regular in regulars.iter().take(REGULARS_SHOWN) {
        let count =
            format!("{:>9}  {}", grouped(regular.rows.len()), text::author_name(&regular.author));
        let total = Span::styled(format!("  of {} in all", grouped(regular.total)), FAINT);
        lines.push(text::clip(vec![count.into(), total].into(), MAX_LINE_WIDTH));
    }
    if regulars.len() > REGULARS_SHOWN {
        let rest = grouped(regulars.len() - REGULARS_SHOWN);
        lines.push(text::styled(format!("{:9}  and {rest} more", ""), FAINT));
    }
    lines
}

/// Titles from across the documents, the last among them, since that is the least alike in a ranking.
fn examples(collection: &Collection, rows: &[Row]) -> Vec<Line<'static>> {
    let count = rows.len().min(EXAMPLES_SHOWN);
    let heading = if rows.len() > count { "For example:" } else { "Going:" };
    let mut lines = vec![text::styled(heading, PLAIN)];
    for example in 0..count {
        let row = rows[example * (rows.len() - 1) / (count - 1).max(1)];
        let title = text::styled(format!("  {}", collection.summary(row).title), FAINT);
        let line = text::clip(title, MAX_LINE_WIDTH);
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
    lines
}

fn set_aside(collection: &Collection, rows: Vec<Row>, keys: &Keymap) -> Command {
    let description = format!("set aside {}", counted(rows.len(), "document"));
    let edit = Edit::Add { tag: ASIDE.to_owned(), rows };
    Command::Change(Change::new(collection, vec![edit], description).offering_undo(keys))
}

fn list(everything: &View, rows: Vec<Row>, name: &'static str) -> Command {
    let everything = everything.clone();
    Command::task("listing", move |progress| {
        let step =
            Step::Previewed { name: name.to_owned(), ids: ids_of(everything.collection(), &rows)? };
        let view = everything.apply(step, progress)?;
        Ok(Command::Push(HistoryEntry::load(view, Presentation::List, progress)?))
    })
}

/// Makes the current set again, without what is set aside now. A list keeps its order and its place.
pub fn refresh(state: &BrowserState) -> Command {
    if state.shows_basket() {
        return collect::list_basket(state);
    }
    let current = state.current();
    let list = current.find::<ListScreen>();
    let place = list.map(|list| list.place(&state.context().annotations));
    // The panes under a list are about to change, so the list becomes a step of its own.
    let listed_panes = list.filter(|_| current.opens_as_panes()).map(|_| state.in_view());
    let original = current.original_view().clone();
    // A set that was left empty is shown as the one before it, until its documents come back.
    let was_emptied = current.view().steps().len() < original.steps().len();
    let is_listed = if was_emptied { original.is_ranked() } else { !current.opens_as_panes() };
    let presentation = if is_listed { Presentation::List } else { Presentation::Panes };
    Command::task("scattering", move |progress| {
        let is_new_step = listed_panes.is_some();
        let original = match listed_panes {
            Some(panes) => panes.resolve(progress)?,
            None => original,
        };
        let view = original.without_aside(progress)?;
        let is_whole = view.steps().len() == original.steps().len();
        let entry = match place {
            Some(place) if is_whole => {
                HistoryEntry::new(view.clone(), ListScreen::load_at(&view, place, progress)?)
            }
            None if is_whole => HistoryEntry::load(view, presentation, progress)?,
            Some(_) | None => HistoryEntry::load(view, Presentation::BySize, progress)?,
        };
        Ok(Command::Refresh { entry: entry.made_from(original), is_new_step })
    })
}

//! Going from one set to the next, and from a preview to the complete index.

use anyhow::Result;

use crate::browse::{Step, View};
use crate::config::Action;
use crate::progress::Progress;
use crate::text::grouped;
use crate::tui::command::{BackgroundTask, Command};
use crate::tui::history::{HistoryEntry, Presentation};
use crate::tui::screens::{ListScreen, Screen};
use crate::tui::selection::Selection;
use crate::tui::state::BrowserState;

pub const NOTHING_LEFT: &str = "That would leave nothing.";
pub const NOTHING_MATCHES: &str = "Nothing matches.";

/// Makes a selection the current set.
pub fn go_to(selection: Selection, presentation: Presentation) -> Command {
    push_view(presentation, move |progress| selection.resolve(progress))
}

/// Goes to a selection: as a list for the key that lists documents, and otherwise as suits its size.
pub fn gather_or_list(action: Action, selection: Selection) -> Command {
    let is_listed = action == Action::Documents;
    go_to(selection, if is_listed { Presentation::List } else { Presentation::BySize })
}

/// Applies a step to a selection, and makes the result the current set.
pub fn take_step(from: Selection, step: Step, presentation: Presentation) -> Command {
    push_view(presentation, move |progress| from.apply(step, progress))
}

fn push_view(
    presentation: Presentation,
    make_view: impl FnOnce(&Progress) -> Result<View> + Send + 'static,
) -> Command {
    let label = if presentation == Presentation::List { "searching" } else { "scattering" };
    Command::task(label, move |progress| {
        let view = make_view(progress)?;
        if view.is_empty() {
            return Ok(Command::say(NOTHING_MATCHES));
        }
        Ok(Command::Push(HistoryEntry::load(view, presentation, progress)?))
    })
}

/// Loads the current set, which was reached without being shown.
pub fn load_pending(state: &BrowserState, presentation: Presentation) -> Command {
    let set = state.whole_set();
    let label = if presentation == Presentation::List { "listing" } else { "scattering" };
    Command::task(label, move |progress| {
        Ok(Command::Replace(HistoryEntry::load(set.resolve(progress)?, presentation, progress)?))
    })
}

/// Moves what is in view from the preview to the complete index.
pub fn leave_preview(state: &BrowserState) -> Command {
    let entry = state.current();
    // The pane that was listed is not among those of the complete index, so it becomes a step.
    if let Some(list) = entry.find::<ListScreen>()
        && list.lists_panes()
    {
        return go_to(list.in_view(&state.context()), Presentation::List);
    }
    Command::StartTask(completing_task(state))
}

/// Shows the current set of a preview afresh, with all its documents.
pub fn completing_task(state: &BrowserState) -> BackgroundTask {
    let set = state.whole_set();
    let (presentation, subject) = if state.current().opens_as_panes() {
        (Presentation::Panes, "these are the final panes, of")
    } else {
        (Presentation::List, "the list has")
    };
    BackgroundTask::new("completing", move |progress| {
        let entry = HistoryEntry::load(set.resolve(progress)?, presentation, progress)?;
        let size = grouped(entry.view().len());
        let message = format!("Indexing is done: {subject} all {size} documents.");
        Ok(Command::Replace(entry).then(Command::Say(message)))
    })
}

/// Explains that part of a preview cannot be taken away as if it were the whole.
pub fn refuse_sample(state: &BrowserState) -> Command {
    if state.complete().is_none() {
        return Command::say(
            "This is only a sample, until indexing is done. Marked documents can be taken now.",
        );
    }
    let key = state.keys().name(Action::Resume);
    Command::Say(format!("This is only a sample; {key} switches to the complete index."))
}

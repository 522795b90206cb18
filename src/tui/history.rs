//! The sets that the user has visited, each with the screens that are open on it.

use anyhow::Result;

use super::screens::{self, ListScreen, PanesScreen, PendingScreen, Screen};
use crate::browse::View;
use crate::progress::Progress;

/// A set of up to this many documents is easier to read as a list than as panes.
const MAX_LISTED_SET: usize = 12;

/// Which screen a set opens in.
#[derive(Clone, Copy, PartialEq)]
pub enum Presentation {
    Panes,
    List,
    /// A list if the set is very small, and otherwise panes.
    BySize,
}

/// One set, with a stack of screens. Undo returns to it as it was left.
pub struct HistoryEntry {
    view: View,
    /// The view as it was before documents were set aside, to which they can return.
    original_view: View,
    /// The screens under the top one, the lowest first.
    below: Vec<Box<dyn Screen>>,
    top: Box<dyn Screen>,
}

impl HistoryEntry {
    pub fn new(view: View, screen: impl Screen) -> Self {
        Self { original_view: view.clone(), view, below: Vec::new(), top: Box::new(screen) }
    }

    /// An entry that is loaded only when the user arrives at it.
    pub fn pending(view: View, presentation: Presentation) -> Self {
        Self::new(view, PendingScreen::new(presentation))
    }

    /// Scatters or lists the set, which is work for a task.
    pub fn load(view: View, presentation: Presentation, progress: &Progress) -> Result<Self> {
        let is_listed = match presentation {
            Presentation::Panes => false,
            Presentation::List => true,
            Presentation::BySize => view.len() <= MAX_LISTED_SET,
        };
        if is_listed {
            let list = ListScreen::load(&view, Vec::new(), None, progress)?;
            Ok(Self::new(view, list))
        } else {
            let panes = PanesScreen::new(view.scatter(progress)?);
            Ok(Self::new(view, panes))
        }
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    pub fn original_view(&self) -> &View {
        &self.original_view
    }

    /// Records that its view is `original_view` without what has been set aside since.
    pub fn made_from(self, original_view: View) -> Self {
        Self { original_view, ..self }
    }

    pub fn top(&self) -> &dyn Screen {
        self.top.as_ref()
    }

    pub fn below(&self) -> &[Box<dyn Screen>] {
        &self.below
    }

    /// The top screen to change, with the view and the screens below it to read.
    pub fn split_top(&mut self) -> (&mut dyn Screen, &View, &[Box<dyn Screen>]) {
        (self.top.as_mut(), &self.view, &self.below)
    }

    /// The open screen of this type, wherever it is in the stack.
    pub fn find<S: Screen>(&self) -> Option<&S> {
        self.top.downcast_ref().or_else(|| screens::find(&self.below))
    }

    pub fn find_mut<S: Screen>(&mut self) -> Option<&mut S> {
        let mut screens = self.below.iter_mut().chain([&mut self.top]);
        screens.find_map(|screen| screen.downcast_mut())
    }

    /// How the set is to be shown, if it has not been loaded yet.
    pub fn pending_presentation(&self) -> Option<Presentation> {
        self.find::<PendingScreen>().map(PendingScreen::presentation)
    }

    /// Whether the set opens as panes, or else as a list.
    pub fn opens_as_panes(&self) -> bool {
        self.find::<PanesScreen>().is_some()
            || self.pending_presentation() == Some(Presentation::Panes)
    }

    /// Puts a screen on top. It replaces one of its own kind.
    pub fn open(&mut self, screen: Box<dyn Screen>) {
        let old = std::mem::replace(&mut self.top, screen);
        if old.kind() == self.top.kind() {
            self.top.continue_from(old.as_ref());
        } else {
            self.below.push(old);
        }
    }

    /// Closes the top screen. Returns false, and changes nothing, if it is the only one.
    pub fn close_top(&mut self) -> bool {
        let Some(next) = self.below.pop() else { return false };
        self.top = next;
        true
    }
}

/// Undo and redo move along the entries.
pub struct History {
    /// Never empty.
    entries: Vec<HistoryEntry>,
    position: usize,
}

impl History {
    /// Starts at a view, with an entry for each view before it.
    pub fn new(view: View) -> Self {
        let mut entries = earlier_entries(&view);
        let position = entries.len();
        entries.push(HistoryEntry::pending(view, Presentation::Panes));
        Self { entries, position }
    }

    pub fn current(&self) -> &HistoryEntry {
        &self.entries[self.position]
    }

    pub fn current_mut(&mut self) -> &mut HistoryEntry {
        &mut self.entries[self.position]
    }

    /// Goes on to a new entry, in place of any that were undone.
    pub fn push(&mut self, entry: HistoryEntry) {
        self.position += 1;
        self.entries.truncate(self.position);
        self.entries.push(entry);
    }

    /// Goes on to an entry by way of every step that led to it from the whole collection.
    pub fn push_trail(&mut self, entry: HistoryEntry) {
        for earlier in earlier_entries(&entry.view).into_iter().skip(1) {
            self.push(earlier);
        }
        self.push(entry);
    }

    pub fn can_undo(&self) -> bool {
        self.position > 0
    }

    /// Returns whether there was a step to undo.
    pub fn undo(&mut self) -> bool {
        if !self.can_undo() {
            return false;
        }
        self.position -= 1;
        true
    }

    /// Returns whether there was a step to redo.
    pub fn redo(&mut self) -> bool {
        if self.position + 1 == self.entries.len() {
            return false;
        }
        self.position += 1;
        true
    }
}

/// A pending entry for each view that led to this one, starting with the whole collection.
fn earlier_entries(view: &View) -> Vec<HistoryEntry> {
    let mut entries = Vec::new();
    for earlier in std::iter::successors(view.parent(), |view| view.parent()) {
        let presentation =
            if earlier.is_ranked() { Presentation::List } else { Presentation::Panes };
        entries.push(HistoryEntry::pending(earlier.clone(), presentation));
    }
    entries.reverse();
    entries
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::browse::Step;
    use crate::tui::testing::demo;

    fn gather(view: &View, pane: usize) -> View {
        view.apply(Step::Gather { panes: vec![pane] }, &Progress::default()).unwrap()
    }

    #[test]
    fn a_new_step_replaces_the_steps_that_were_undone() {
        let root = demo();
        let mut history = History::new(gather(&root, 1));
        assert!(history.undo() && !history.undo());
        assert_eq!(history.current().view().len(), root.len());

        history.push(HistoryEntry::pending(gather(&root, 2), Presentation::Panes));
        assert!(!history.redo());
        assert!(history.undo() && history.redo());
        assert_eq!(history.current().view().step(), Some(&Step::Gather { panes: vec![2] }));
    }

    #[test]
    fn every_step_of_a_trail_can_be_undone() {
        let root = demo();
        let first = gather(&root, 1);
        let mut history = History::new(root);
        history.push_trail(HistoryEntry::pending(gather(&first, 1), Presentation::List));
        assert!(history.undo());
        assert_eq!(history.current().view().rows(), first.rows());
        assert!(history.undo() && !history.can_undo());
    }
}

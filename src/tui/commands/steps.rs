//! Gathering, dropping and listing: the moves from one set, or one screen, to the next.

use std::collections::BTreeSet;

use super::selection::Selection;
use crate::browse::{Direction, Order, Step, grouped};
use crate::config::Screen;
use crate::tui::browser::Browser;
use crate::tui::screens::{List, Show, Stop, Tree};

impl Browser {
    /// Makes a selection the current set, after a further step if one is given.
    pub(super) fn go(&mut self, from: Selection, step: Option<Step>, show: Show) {
        let label = if show == Show::List { "searching" } else { "scattering" };
        let work = move |progress: &_| {
            let view = from.resolve(progress)?;
            let view = step.map_or(Ok(view.clone()), |step| view.apply(step, progress))?;
            (!view.is_empty()).then(|| Stop::load(view, show, progress)).transpose()
        };
        self.start(label, work, |browser, stop| match stop {
            Some(stop) => browser.push(stop),
            None => browser.say("Nothing matches."),
        });
    }

    pub fn gather(&mut self) {
        let Some(chosen) = self.chosen() else {
            self.stalled = false;
            return;
        };
        // Scattering the only pane, or documents without words, would show the same again.
        let grid = self.stop().grid.as_ref().filter(|_| self.stop().screen() == Screen::Panes);
        let indivisible = grid.is_some_and(|grid| {
            let panes = &grid.scatter.panes;
            panes.len() == 1 || grid.chosen().iter().all(|number| panes[number - 1].wordless)
        });
        if indivisible { self.list_documents() } else { self.go(chosen, None, Show::Either) }
    }

    pub fn drop_chosen(&mut self) {
        let Some(chosen) = self.chosen() else { return };
        let left = self.in_view().count - chosen.count;
        let stop = self.stop_mut();
        match (&mut stop.list, &stop.grid) {
            (Some(list), _) if list.is_similar(&stop.view) => list.mark_unwanted(),
            (Some(list), _) if list.is_basket => self.take_out_of_basket(),
            _ if left == 0 => self.say("That would leave nothing."),
            (Some(_), _) => self.drop_from_list(Self::push),
            (None, Some(grid)) => {
                let step = Step::Drop { panes: grid.chosen() };
                self.go(self.whole_set(), Some(step), Show::Either);
            }
            (None, None) => {}
        }
    }

    /// Makes a stop of the list without what is chosen.
    pub(super) fn drop_from_list(
        &mut self,
        then: impl FnOnce(&mut Browser, Stop) + Send + 'static,
    ) {
        let Some(list) = &self.stop().list else { return };
        let list = list.without(&BTreeSet::from_iter(list.chosen()));
        let rest = self.rows(list.listing.rows.clone(), "the rest");
        let was_preview = self.view().collection().is_preview();
        let work = move |progress: &_| match rest.resolve(progress)? {
            // The complete index has other rows.
            view if view.collection().is_preview() != was_preview => {
                Stop::load(view, Show::List, progress)
            }
            view => Ok(Stop { list: Some(list), pending: None, ..Stop::pending(view, Show::List) }),
        };
        self.start("listing", work, then);
    }

    pub fn list_documents(&mut self) {
        if self.stop().screen() == Screen::Tree {
            return self.chosen().into_iter().for_each(|nodes| self.go(nodes, None, Show::List));
        }
        let panes = self.stop().grid.as_ref().map(|grid| grid.chosen()).unwrap_or_default();
        self.list(panes, None);
    }

    fn list(&mut self, panes: Vec<usize>, order: Option<Order>) {
        let view = self.view().clone();
        let work = move |progress: &_| List::load(&view, panes, order, progress);
        self.start("listing", work, |browser, mut list| {
            let stop = browser.stop_mut();
            if let Some(old) = stop.list.take() {
                (list.marks, list.unwanted, list.is_basket) =
                    (old.marks, old.unwanted, old.is_basket);
            }
            (stop.list, stop.pending) = (Some(list), None);
        });
    }

    pub fn reorder(&mut self) {
        let Some(list) = &self.stop().list else { return };
        let order = match list.order {
            Order::Centrality => Order::Date,
            Order::Date if self.view().is_ranked() => Order::Score,
            Order::Date | Order::Score => Order::Centrality,
        };
        self.list(list.panes.clone(), Some(order));
    }

    pub fn scatter_list(&mut self) {
        self.go(self.marked_or_in_view(), None, Show::Panes);
    }

    /// Shows the tree, or builds the one in view the other way.
    pub fn grow_tree(&mut self) {
        let direction = match self.stop().tree.as_ref().map(|tree| tree.direction) {
            Some(Direction::TopDown) => Direction::BottomUp,
            _ => Direction::TopDown,
        };
        let view = self.view().clone();
        let work = move |progress: &_| Ok(Tree::new(view.tree(direction, progress)?, direction));
        self.start("building the tree", work, |browser, tree| browser.stop_mut().tree = Some(tree));
    }

    /// Works out the current stop, which was reached without being shown.
    pub fn reload(&mut self) {
        let (set, show) = (self.whole_set(), self.stop().pending.unwrap_or(Show::Panes));
        let work = move |progress: &_| Stop::load(set.resolve(progress)?, show, progress);
        let label = if show == Show::List { "listing" } else { "scattering" };
        self.start(label, work, |browser, stop| *browser.stop_mut() = stop);
    }

    /// Moves the current stop from the preview to the complete index: the same panes in the same
    /// order, with the focus and the marks where they were.
    pub fn leave_preview(&mut self) {
        let set = self.whole_set();
        let show = if self.stop().grid.is_some() { Show::Panes } else { Show::List };
        let work = move |progress: &_| Stop::load(set.resolve(progress)?, show, progress);
        self.start("completing", work, move |browser, mut stop| {
            if let (Some(old), Some(grid)) = (&browser.stop().grid, &mut stop.grid) {
                grid.take_place(old);
            }
            let (size, what) =
                (grouped(stop.view.len()), if show == Show::Panes { "panes" } else { "list" });
            *browser.stop_mut() = stop;
            browser
                .say(format!("Indexing is done: the same {what}, now with all {size} documents."));
        });
    }
}

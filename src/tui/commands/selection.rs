//! The documents that a key is aimed at.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;

use crate::browse::{Collection, Row, Step, View, counted};
use crate::config::{Action, Screen};
use crate::progress::Progress;
use crate::tui::browser::Browser;

const BASKET: &str = "the basket";

/// Part of a view, which a job can turn into a view of its own.
#[derive(Clone)]
pub struct Selection {
    view: View,
    complete: Option<Collection>,
    part: Part,
    pub count: usize,
    /// Such as "the marked panes".
    name: &'static str,
}

#[derive(Clone)]
enum Part {
    All,
    Step(Step),
    Rows(Vec<Row>),
    Ids(Arc<BTreeSet<String>>),
}

impl Selection {
    /// The selection as a view, on the complete index if there is one by now.
    pub fn resolve(&self, progress: &Progress) -> Result<View> {
        let carried = |view: &View| match &self.complete {
            Some(complete) if view.collection().is_preview() => view.carry_over(complete, progress),
            _ => Ok(view.clone()),
        };
        let step = match &self.part {
            Part::All => return carried(&self.view),
            // Panes keep their numbers on the complete index, but a tree's nodes do not.
            Part::Step(step @ Step::Nodes { .. }) => {
                return carried(&self.view.apply(step.clone(), progress)?);
            }
            Part::Step(step) => step.clone(),
            Part::Rows(rows) => Step::Ids { ids: ids(self.view.collection(), rows) },
            Part::Ids(ids) => Step::Ids { ids: ids.iter().cloned().collect() },
        };
        carried(&self.view)?.apply(step, progress)
    }

    pub fn ids(&self, progress: &Progress) -> Result<Vec<String>> {
        if let Part::Rows(rows) = &self.part {
            return Ok(ids(self.view.collection(), rows));
        }
        let view = self.resolve(progress)?;
        Ok(ids(view.collection(), view.rows()))
    }

    /// Such as "1,204 documents (the marked panes)".
    pub fn describe(&self) -> String {
        format!("{} ({})", counted(self.count, "document"), self.name)
    }

    pub fn is_basket(&self) -> bool {
        self.name == BASKET
    }

    /// Whether it stands for more documents than the preview holds.
    fn is_sample(&self) -> bool {
        self.view.collection().is_preview() && matches!(self.part, Part::All | Part::Step(_))
    }
}

pub fn ids(collection: &Collection, rows: &[Row]) -> Vec<String> {
    rows.iter().map(|&row| collection.id(row).to_owned()).collect()
}

impl Browser {
    fn select(&self, part: Part, count: usize, name: &'static str) -> Selection {
        Selection { view: self.view().clone(), complete: self.complete.clone(), part, count, name }
    }

    /// Documents that need not be in the current set.
    fn select_anywhere(&self, part: Part, count: usize, name: &'static str) -> Selection {
        let collection = match part {
            Part::Ids(_) => self.complete.as_ref().unwrap_or(self.view().collection()),
            _ => self.view().collection(),
        };
        let view = View::root(collection, self.view().settings().clone());
        Selection { view, ..self.select(part, count, name) }
    }

    pub(super) fn whole_set(&self) -> Selection {
        self.select(Part::All, self.view().len(), "this set")
    }

    /// The set that the current one was made from.
    pub(super) fn previous_set(&self) -> Selection {
        let view = self.view().parent().unwrap_or(self.view()).clone();
        Selection { count: view.len(), view, ..self.whole_set() }
    }

    pub(super) fn basket_set(&self) -> Selection {
        self.select_anywhere(Part::Ids(self.basket.clone()), self.basket.len(), BASKET)
    }

    pub(super) fn rows(&self, rows: Vec<Row>, name: &'static str) -> Selection {
        let count = rows.len();
        self.select(Part::Rows(rows), count, name)
    }

    /// Everything on the screen: the documents listed, or else the whole set.
    pub(super) fn in_view(&self) -> Selection {
        match self.stop().list.as_ref().filter(|_| self.stop().tree.is_none()) {
            Some(list) if !list.panes.is_empty() => {
                let step = Step::Gather { panes: list.panes.clone() };
                self.select(Part::Step(step), list.listing.rows.len(), "this list")
            }
            Some(list) if list.is_basket => Selection { name: BASKET, ..self.whole_set() },
            Some(_) => Selection { name: "this list", ..self.whole_set() },
            None => self.whole_set(),
        }
    }

    /// What is marked, or else what has the focus.
    pub(super) fn chosen(&self) -> Option<Selection> {
        let stop = self.stop();
        let name = |marked, focused| if self.has_marks() { marked } else { focused };
        let selection = match stop.screen() {
            Screen::Panes => {
                let grid = stop.grid.as_ref()?;
                let panes = grid.chosen();
                let count = grid.size_of(&panes);
                self.select(
                    Part::Step(Step::Gather { panes }),
                    count,
                    name("the marked panes", "this pane"),
                )
            }
            Screen::Tree => {
                let tree = stop.tree.as_ref()?;
                let (nodes, count) = tree.chosen();
                let step = Step::Nodes { direction: tree.direction, nodes };
                self.select(Part::Step(step), count, name("the marked nodes", "this node"))
            }
            Screen::List => self.rows(stop.list.as_ref()?.chosen(), name("marked", "this line")),
            Screen::Reader => {
                self.select_anywhere(Part::Rows(vec![stop.reader.as_ref()?.row]), 1, "this one")
            }
        };
        (selection.count > 0).then_some(selection)
    }

    /// What is marked, or else everything on the screen.
    pub(super) fn marked_or_in_view(&self) -> Selection {
        let narrow = self.has_marks() || self.stop().screen() == Screen::Reader;
        self.chosen().filter(|_| narrow).unwrap_or_else(|| self.in_view())
    }

    fn has_marks(&self) -> bool {
        let stop = self.stop();
        match stop.screen() {
            Screen::Panes => stop.grid.as_ref().is_some_and(|grid| !grid.marks.is_empty()),
            Screen::List => stop.list.as_ref().is_some_and(|list| !list.marks.is_empty()),
            Screen::Tree => stop.tree.as_ref().is_some_and(|tree| !tree.marks.is_empty()),
            Screen::Reader => false,
        }
    }

    /// The document being read, or else the one under the list's cursor.
    pub fn focused_document(&self) -> Option<Row> {
        let stop = self.stop();
        stop.reader.as_ref().map(|reader| reader.row).or_else(|| stop.list.as_ref()?.focused())
    }

    /// Refuses to take away a sample as if it were the whole.
    pub(super) fn is_whole(&mut self, selection: &Selection) -> bool {
        if selection.is_sample() {
            self.say(match self.complete {
                None => "This is only a sample, until indexing is done. Marked documents can be \
                         taken now."
                    .to_owned(),
                Some(_) => format!(
                    "This is only a sample; {} switches to the complete index.",
                    self.key(Action::Resume)
                ),
            });
        }
        !selection.is_sample()
    }
}

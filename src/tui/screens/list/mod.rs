//! A list of documents, grouped by thread.

mod draw;
mod keys;
mod lines;
mod preview;
mod progress;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use anyhow::Result;

use super::{MouseButton, Screen, ScreenContext, ScreenHeader};
use crate::browse::{Highlighter, Order, PanePart, READ, Row, Step, Subjects, View, split_label};
use crate::config::{Action, ScreenKind};
use crate::progress::Progress;
use crate::tui::command::Command;
use crate::tui::hints::{self, Hint};
use crate::tui::history::Presentation;
use crate::tui::paint::Canvas;
use crate::tui::selection::{SelectedPart, Selection};
use lines::ListLines;
use preview::DocumentPreview;
pub use progress::ListPlace;

/// How many of a pane's terms are highlighted in its documents.
const HIGHLIGHTED_TERMS: usize = 6;

pub struct ListScreen {
    lines: ListLines,
    subjects: Subjects,
    source: ListSource,
    marks: BTreeSet<Row>,
    /// Among the hits of "more like this", those to steer away from.
    unwanted: BTreeSet<Row>,
    /// The query's words and the panes' terms.
    highlighted_words: Vec<String>,
    /// The last one that was drawn.
    preview: Option<DocumentPreview>,
}

/// Which documents of its view a list holds.
#[derive(Clone, PartialEq)]
enum ListSource {
    WholeSet,
    /// The whole set, which is the basket.
    Basket,
    Panes {
        parts: Vec<PanePart>,
        label: String,
    },
}

impl ListScreen {
    /// Opens a list of these panes and topics or, with none, of the whole set.
    pub fn open(view: &View, parts: Vec<PanePart>, order: Option<Order>) -> Command {
        let view = view.clone();
        Command::task("listing", move |progress| {
            Ok(Command::OpenScreen(Box::new(Self::load(&view, parts, order, progress)?)))
        })
    }

    pub fn load(
        view: &View,
        parts: Vec<PanePart>,
        order: Option<Order>,
        progress: &Progress,
    ) -> Result<Self> {
        let order = match order {
            Some(order) => order,
            None if !parts.is_empty() => Order::Centrality,
            None if view.is_ranked() => Order::Score,
            None => Order::Date,
        };
        let mut documents = view.list_parts(&parts, order, progress)?;
        view.collection().order_threads_for_reading(&mut documents)?;
        let are_repeats = view.collection().fold_repeats(&mut documents);
        let lines = ListLines::new(documents, are_repeats, order);
        let subjects = Subjects::of(view.collection())?;
        if parts.is_empty() {
            return Ok(Self::new(lines, subjects, ListSource::WholeSet, Vec::new()));
        }
        let scatter = view.scatter(progress)?;
        let mut words = Vec::new();
        for &part in &parts {
            let pane = &scatter.panes[part.pane - 1];
            if !pane.wordless {
                let label = scatter.part(part)?.label;
                words.extend(split_label(&label).into_iter().map(|(text, _)| text.to_owned()));
                let terms = pane.terms.iter().take(HIGHLIGHTED_TERMS);
                words.extend(terms.map(|term| term.text.clone()));
            }
        }
        let label = view.name_of_parts(&scatter, &parts)?;
        Ok(Self::new(lines, subjects, ListSource::Panes { parts, label }, words))
    }

    /// Lists a view that holds the documents of the basket.
    pub fn load_basket(view: &View, progress: &Progress) -> Result<Self> {
        Ok(Self { source: ListSource::Basket, ..Self::load(view, Vec::new(), None, progress)? })
    }

    fn new(
        lines: ListLines,
        subjects: Subjects,
        source: ListSource,
        highlighted_words: Vec<String>,
    ) -> Self {
        Self {
            lines,
            subjects,
            source,
            marks: BTreeSet::new(),
            unwanted: BTreeSet::new(),
            highlighted_words,
            preview: None,
        }
    }

    pub fn is_basket(&self) -> bool {
        self.source == ListSource::Basket
    }

    /// Whether it holds only some panes of its view.
    pub fn lists_panes(&self) -> bool {
        matches!(self.source, ListSource::Panes { .. })
    }

    /// Whether the list is the result of "more like this", which marks can refine.
    fn is_similar(&self, view: &View) -> bool {
        self.source == ListSource::WholeSet && view.step().and_then(Step::like).is_some()
    }

    fn has_feedback(&self) -> bool {
        !self.marks.is_empty() || !self.unwanted.is_empty()
    }

    /// The document after or before the one under the cursor.
    pub fn neighbour(&self, forward: bool) -> Option<Row> {
        self.lines.neighbour(forward)
    }

    /// Puts the cursor on a document, if it is listed.
    pub fn reveal(&mut self, row: Row) {
        self.lines.reveal(row);
    }

    /// Finds the words to highlight in a document.
    pub fn highlighter(&self, view: &View, row: Row) -> Highlighter {
        let mut words = self.highlighted_words.clone();
        words.extend(view.shared_terms(row));
        view.highlighter(row, &words)
    }

    /// The marked documents, or else those under the cursor.
    fn chosen_rows(&self) -> Vec<Row> {
        if self.marks.is_empty() {
            self.lines.under_cursor()
        } else {
            self.marks.iter().copied().collect()
        }
    }
}

impl Screen for ListScreen {
    fn kind(&self) -> ScreenKind {
        ScreenKind::List
    }

    fn draw(&mut self, canvas: &mut Canvas, context: &ScreenContext) {
        self.draw_list_and_preview(canvas, context);
    }

    fn header(&self, context: &ScreenContext) -> ScreenHeader {
        let mut header = ScreenHeader::of(context.view);
        header.documents = self.lines.rows().len();
        header.marks = self.marks.len();
        match &self.source {
            ListSource::WholeSet => {}
            ListSource::Basket => {
                header.crumbs.truncate(1);
                header.crumbs.push("basket".into());
            }
            ListSource::Panes { label, .. } => header.crumbs.push(label.clone()),
        }
        header
    }

    fn hints(&self, context: &ScreenContext) -> Vec<Hint> {
        use Action::*;
        /// The hints that only some lists have come after back, read and mark.
        const EXTRA: usize = 3;
        let actions = [
            Back, Open, Mark, Scatter, Similar, Export, Search, Tag, Fold, Collect, Note, Aside,
            Order, Widen, Filter,
        ];
        let mut hints = hints::from_table(self.kind(), &actions);
        if self.is_similar(context.view) {
            hints.retain(|&(action, _)| action != Similar);
            hints.insert(EXTRA, (Drop, "unwanted"));
            hints.insert(
                EXTRA + 1,
                (Similar, if self.has_feedback() { "refine" } else { "similar" }),
            );
        } else if self.is_basket() {
            hints.insert(EXTRA, (Drop, "take out"));
        } else if context.annotations.count_among(READ, self.lines.rows()) > 0 {
            hints.insert(EXTRA, (NextUnread, "unread"));
        }
        hints
    }

    fn handle(&mut self, action: Action, context: &ScreenContext) -> Option<Command> {
        self.handle_action(action, context)
    }

    fn click(&mut self, index: usize, button: MouseButton, _: &ScreenContext) -> Command {
        self.lines.cursor_mut().click(index, button)
    }

    fn marked(&self, context: &ScreenContext) -> Option<Selection> {
        if self.marks.is_empty() {
            return None;
        }
        Some(context.whole_set().rows(self.chosen_rows()).named("marked"))
    }

    fn focused(&self, context: &ScreenContext) -> Option<Selection> {
        Some(context.whole_set().rows(self.lines.under_cursor()).named("this line"))
    }

    fn in_view(&self, context: &ScreenContext) -> Selection {
        let list = context.whole_set().named("this list");
        match &self.source {
            ListSource::WholeSet => list,
            ListSource::Basket => list.named_basket(),
            ListSource::Panes { parts, .. } => {
                let step = Step::gather(parts.clone());
                list.part(SelectedPart::Step(step), self.lines.rows().len())
            }
        }
    }

    fn preferred_presentation(&self) -> Option<Presentation> {
        Some(Presentation::List)
    }

    /// One list replaces another only to show the same documents in another order.
    fn continue_from(&mut self, old: &dyn Screen) {
        if let Some(old) = old.downcast_ref::<Self>() {
            self.source = old.source.clone();
            self.marks = old.marks.clone();
            self.unwanted = old.unwanted.clone();
        }
    }
}

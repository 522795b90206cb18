//! A list of documents whose threads fold: what is in it, and where the cursor is.

use std::collections::BTreeSet;
use std::ops::Range;

use anyhow::Result;

use super::preview::Preview;
use super::toggle;
use crate::browse::{Listing, Order, Row, Step, View};
use crate::config::Action;
use crate::progress::Progress;
use crate::tui::cursor::Cursor;

/// How many of a pane's terms are highlighted in its documents.
const TELLING_TERMS: usize = 6;

/// One line of the list: a document, or a folded thread.
#[derive(Clone, Copy)]
pub struct Entry {
    thread: u32,
    /// Of the document shown, in the listing.
    position: u32,
}

pub struct List {
    pub listing: Listing,
    /// The numbers of the panes listed; none for the whole set.
    pub panes: Vec<usize>,
    pub order: Order,
    pub cursor: Cursor,
    pub marks: BTreeSet<Row>,
    /// Among the hits of "more like this": those to steer away from.
    pub unwanted: BTreeSet<Row>,
    pub is_basket: bool,
    /// The query's words and the panes' terms, to highlight.
    words: Vec<String>,
    pub(super) entries: Vec<Entry>,
    pub(super) preview: Option<Preview>,
    /// By thread.
    unfolded: Vec<bool>,
}

impl List {
    pub fn load(
        view: &View,
        panes: Vec<usize>,
        order: Option<Order>,
        progress: &Progress,
    ) -> Result<Self> {
        let order = order.unwrap_or(match (panes.is_empty(), view.is_ranked()) {
            (false, _) => Order::Centrality,
            (true, true) => Order::Score,
            (true, false) => Order::Date,
        });
        let mut words = view.words();
        if !panes.is_empty() {
            let scatter = view.scatter(progress)?;
            let listed = panes.iter().filter_map(|number| scatter.panes.get(number - 1));
            for pane in listed.filter(|pane| !pane.wordless) {
                words.push(pane.label.clone());
                words.extend(pane.terms.iter().take(TELLING_TERMS).map(|term| term.text.clone()));
            }
        }
        Ok(Self::new(view.list(&panes, order, progress)?, panes, order, words))
    }

    fn new(listing: Listing, panes: Vec<usize>, order: Order, words: Vec<String>) -> Self {
        let mut list = Self {
            // Folded, a single thread would be a list of one line.
            unfolded: vec![listing.threads.len() == 1; listing.threads.len()],
            listing,
            panes,
            order,
            cursor: Cursor::default(),
            marks: BTreeSet::new(),
            unwanted: BTreeSet::new(),
            is_basket: false,
            words,
            entries: Vec::new(),
            preview: None,
        };
        list.lay_out(0);
        list
    }

    /// Works out the lines again, and puts the cursor on the one that holds this position.
    fn lay_out(&mut self, position: usize) {
        self.entries.clear();
        let scores = self.listing.scores.as_ref().filter(|_| self.order == Order::Score);
        for (thread, members) in self.listing.threads.iter().enumerate() {
            let entry = |at: usize| Entry { thread: thread as u32, position: at as u32 };
            if members.contains(&position) {
                let offset = if self.unfolded[thread] { position - members.start } else { 0 };
                self.cursor.at = self.entries.len() + offset;
            }
            if self.unfolded[thread] {
                self.entries.extend(members.clone().map(entry));
            } else {
                // A folded thread shows its best hit, or else its first message.
                let best = scores.and_then(|scores| {
                    members.clone().rev().max_by(|&a, &b| scores[a].total_cmp(&scores[b]))
                });
                self.entries.push(entry(best.unwrap_or(members.start)));
            }
        }
    }

    /// The list without some documents, and otherwise as it is.
    pub fn without(&self, dropped: &BTreeSet<Row>) -> Self {
        let old = &self.listing;
        let mut listing =
            Listing { scores: old.scores.as_ref().map(|_| Vec::new()), ..Listing::default() };
        let (mut unfolded, mut place) = (Vec::new(), 0);
        let cursor = self.entry().map_or(0, Entry::position);
        for (members, &open) in old.threads.iter().zip(&self.unfolded) {
            let start = listing.rows.len();
            for at in members.clone().filter(|&at| !dropped.contains(&old.rows[at])) {
                place += usize::from(at < cursor);
                listing.rows.push(old.rows[at]);
                listing.scores.iter_mut().zip(&old.scores).for_each(|(new, old)| new.push(old[at]));
            }
            if listing.rows.len() > start {
                listing.threads.push(start..listing.rows.len());
                unfolded.push(open);
            }
        }
        let last = listing.rows.len().saturating_sub(1);
        let mut list = Self::new(listing, Vec::new(), self.order, self.words.clone());
        (list.unfolded, list.cursor, list.is_basket) = (unfolded, self.cursor, self.is_basket);
        list.lay_out(place.min(last));
        list
    }

    pub(super) fn thread_of(&self, entry: Entry) -> Range<usize> {
        self.listing.threads[entry.thread as usize].clone()
    }

    pub(super) fn is_unfolded(&self, entry: Entry) -> bool {
        self.unfolded[entry.thread as usize]
    }

    /// The documents that a line stands for.
    pub(super) fn rows_of(&self, entry: Entry) -> &[Row] {
        let alone = entry.position()..entry.position() + 1;
        &self.listing.rows[if self.is_unfolded(entry) { alone } else { self.thread_of(entry) }]
    }

    fn entry(&self) -> Option<Entry> {
        self.entries.get(self.cursor.at).copied()
    }

    /// The document shown under the cursor.
    pub fn focused(&self) -> Option<Row> {
        self.entry().map(|entry| self.listing.rows[entry.position()])
    }

    /// The documents that the line under the cursor stands for.
    pub fn under_cursor(&self) -> Vec<Row> {
        self.entry().map(|entry| self.rows_of(entry).to_vec()).unwrap_or_default()
    }

    /// The marked documents, or else those under the cursor.
    pub fn chosen(&self) -> Vec<Row> {
        if self.marks.is_empty() { self.under_cursor() } else { Vec::from_iter(self.marks.clone()) }
    }

    /// The document after or before the one under the cursor, folded away or not.
    pub fn neighbour(&self, forward: bool) -> Option<Row> {
        let position = self.entry()?.position().checked_add_signed(if forward { 1 } else { -1 })?;
        self.listing.rows.get(position).copied()
    }

    /// Puts the cursor on a document, if it is listed, unfolding its thread if need be.
    pub fn reveal(&mut self, row: Row) {
        if self.focused() != Some(row)
            && let Some(position) = self.listing.rows.iter().position(|&listed| listed == row)
        {
            let thread = self.listing.threads.partition_point(|members| members.end <= position);
            self.unfolded[thread] = true;
            self.lay_out(position);
        }
    }

    /// What to highlight in a document.
    pub fn words_for(&self, view: &View, row: Row) -> Vec<String> {
        [&self.words[..], &view.shared_terms(row)].concat()
    }

    /// Whether the list is the result of "more like this", which marks can refine.
    pub fn is_similar(&self, view: &View) -> bool {
        self.panes.is_empty() && matches!(view.step(), Some(Step::Similar { .. }))
    }

    pub fn mark_unwanted(&mut self) {
        let rows = self.under_cursor();
        self.marks.retain(|row| !rows.contains(row));
        toggle(&mut self.unwanted, rows);
        self.act(Action::Down);
    }

    pub fn act(&mut self, action: Action) {
        let Some(entry) = self.entry() else { return };
        match action {
            Action::Mark => {
                let rows = self.under_cursor();
                self.unwanted.retain(|row| !rows.contains(row));
                toggle(&mut self.marks, rows);
                self.act(Action::Down);
            }
            Action::MarkAll => {
                self.unwanted.clear();
                let none = self.marks.is_empty();
                self.marks = self.listing.rows.iter().copied().filter(|_| none).collect();
            }
            Action::Fold | Action::Left | Action::Right => {
                let unfolded = &mut self.unfolded[entry.thread as usize];
                *unfolded = action == Action::Right || action == Action::Fold && !*unfolded;
                self.lay_out(entry.position());
            }
            Action::FoldAll => {
                let all_folded = self.entries.len() == self.unfolded.len();
                self.unfolded.fill(all_folded);
                self.lay_out(entry.position());
            }
            _ => self.cursor.go(action, self.entries.len()),
        }
    }
}

impl Entry {
    pub fn position(self) -> usize {
        self.position as usize
    }
}

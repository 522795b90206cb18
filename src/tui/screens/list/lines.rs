//! The lines of a list, whose threads and repeats fold, and the cursor on them.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::browse::{DocumentList, Order, Row};
use crate::tui::cursor::Cursor;

/// One line: a document, or a folded thread. It is small, since a list may have millions.
#[derive(Clone, Copy)]
pub struct ListLine {
    thread: u32,
    position: u32,
}

impl ListLine {
    fn new(thread: usize, position: usize) -> Self {
        Self { thread: thread as u32, position: position as u32 }
    }

    /// Where the document that it shows is among the list's documents.
    pub fn position(self) -> usize {
        self.position as usize
    }
}

pub struct ListLines {
    documents: DocumentList,
    order: Order,
    /// For each thread: whether it is a group of repeats, which folds as a thread does.
    are_repeats: Vec<bool>,
    /// For each thread.
    unfolded: Vec<bool>,
    lines: Vec<ListLine>,
    cursor: Cursor,
}

impl ListLines {
    pub fn new(documents: DocumentList, are_repeats: Vec<bool>, order: Order) -> Self {
        // Folded, a single thread would be a list of one line.
        let unfolded = vec![are_repeats == [false]; documents.threads.len()];
        let mut list = Self {
            documents,
            order,
            are_repeats,
            unfolded,
            lines: Vec::new(),
            cursor: Cursor::default(),
        };
        list.lay_out(0);
        list
    }

    /// Works out the lines again, and puts the cursor on the one that holds this position.
    fn lay_out(&mut self, position: usize) {
        self.lines.clear();
        for (thread, members) in self.documents.threads.iter().enumerate() {
            if members.contains(&position) {
                let offset = if self.unfolded[thread] { position - members.start } else { 0 };
                self.cursor.set_position(self.lines.len() + offset);
            }
            if self.unfolded[thread] {
                self.lines.extend(members.clone().map(|member| ListLine::new(thread, member)));
            } else {
                self.lines.push(ListLine::new(thread, self.representative(members)));
            }
        }
    }

    /// The member that a folded thread shows: its best hit, or else its first message.
    fn representative(&self, members: &Range<usize>) -> usize {
        let mut best = members.start;
        if self.order == Order::Score
            && let Some(scores) = &self.documents.scores
        {
            for member in members.clone() {
                if scores[member] > scores[best] {
                    best = member;
                }
            }
        }
        best
    }

    /// The list without some documents, with the same order, folds and place.
    pub fn without(&self, dropped: &BTreeSet<Row>) -> Self {
        let old = &self.documents;
        let mut kept = Vec::new();
        let mut threads = Vec::new();
        let mut unfolded = Vec::new();
        let mut are_repeats = Vec::new();
        for (thread, members) in old.threads.iter().enumerate() {
            let start = kept.len();
            kept.extend(members.clone().filter(|&position| !dropped.contains(&old.rows[position])));
            if kept.len() > start {
                threads.push(start..kept.len());
                unfolded.push(self.unfolded[thread]);
                are_repeats.push(self.are_repeats[thread] && kept.len() - start > 1);
            }
        }
        let documents = old.rearranged(&kept, threads);
        let mut list = Self {
            documents,
            order: self.order,
            are_repeats,
            unfolded,
            lines: Vec::new(),
            cursor: self.cursor,
        };

        let old_position = self.position();
        let position = kept.partition_point(|&position| position < old_position);
        list.lay_out(position.min(kept.len().saturating_sub(1)));
        list
    }

    pub fn order(&self) -> Order {
        self.order
    }

    /// Every document, whether it is folded away or not.
    pub fn rows(&self) -> &[Row] {
        &self.documents.rows
    }

    pub fn thread_count(&self) -> usize {
        self.documents.threads.len()
    }

    /// How many documents are folded under an earlier copy, or could be.
    pub fn repeat_count(&self) -> usize {
        let threads = self.documents.threads.iter().zip(&self.are_repeats);
        threads.filter(|&(_, &are_repeats)| are_repeats).map(|(group, _)| group.len() - 1).sum()
    }

    pub fn is_in_repeats(&self, line: ListLine) -> bool {
        self.are_repeats[line.thread as usize]
    }

    pub fn lines(&self) -> &[ListLine] {
        &self.lines
    }

    pub fn cursor(&self) -> &Cursor {
        &self.cursor
    }

    pub fn cursor_mut(&mut self) -> &mut Cursor {
        &mut self.cursor
    }

    /// The positions of the documents in a line's thread.
    pub fn thread_of(&self, line: ListLine) -> Range<usize> {
        self.documents.threads[line.thread as usize].clone()
    }

    pub fn is_unfolded(&self, line: ListLine) -> bool {
        self.unfolded[line.thread as usize]
    }

    /// The documents that a line stands for.
    pub fn rows_of(&self, line: ListLine) -> &[Row] {
        if self.is_unfolded(line) {
            &self.rows()[line.position()..=line.position()]
        } else {
            &self.rows()[self.thread_of(line)]
        }
    }

    fn focused_line(&self) -> Option<ListLine> {
        self.lines.get(self.cursor.position()).copied()
    }

    /// Where the document under the cursor is among the list's documents.
    pub fn position(&self) -> usize {
        self.focused_line().map_or(0, ListLine::position)
    }

    /// The document shown under the cursor.
    pub fn focused_row(&self) -> Option<Row> {
        Some(self.rows()[self.focused_line()?.position()])
    }

    /// The documents that the line under the cursor stands for.
    pub fn under_cursor(&self) -> Vec<Row> {
        match self.focused_line() {
            Some(line) => self.rows_of(line).to_vec(),
            None => Vec::new(),
        }
    }

    /// The document after or before the one under the cursor, whether it is folded away or not.
    pub fn neighbour(&self, forward: bool) -> Option<Row> {
        let position = self.focused_line()?.position();
        let neighbour = if forward { position + 1 } else { position.checked_sub(1)? };
        self.rows().get(neighbour).copied()
    }

    /// Puts the cursor on a document, if it is listed, and unfolds its thread if need be.
    pub fn reveal(&mut self, row: Row) {
        if self.focused_row() != Some(row)
            && let Some(position) = self.rows().iter().position(|&listed| listed == row)
        {
            let thread = self.documents.threads.partition_point(|members| members.end <= position);
            self.unfolded[thread] |=
                position != self.representative(&self.documents.threads[thread]);
            self.lay_out(position);
        }
    }

    /// Unfolds or folds the thread under the cursor.
    pub fn set_unfolded(&mut self, unfolded: bool) {
        let Some(line) = self.focused_line() else { return };
        self.unfolded[line.thread as usize] = unfolded;
        self.lay_out(line.position());
    }

    pub fn toggle_fold(&mut self) {
        let Some(line) = self.focused_line() else { return };
        self.set_unfolded(!self.is_unfolded(line));
    }

    /// Unfolds every thread if all are folded, and otherwise folds them all.
    pub fn toggle_all_folds(&mut self) {
        let Some(line) = self.focused_line() else { return };
        let all_folded = self.lines.len() == self.thread_count();
        self.unfolded.fill(all_folded);
        self.lay_out(line.position());
    }
}

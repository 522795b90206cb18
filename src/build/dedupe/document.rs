//! A document once its copies have been merged.

use std::ops::Range;

use crate::document::Row;
use crate::index::{CopyId, Location, key_of};

/// One document of the collection as it is now.
#[derive(Debug)]
pub struct MergedDocument {
    /// The stored copy that stands for it.
    pub copy: CopyId,
    /// The hash of its id, once it has one.
    pub key: u64,
    state: State,
    /// Its part of the sorted locations, that of `copy` first.
    locations: Range<u32>,
}

#[derive(Debug)]
enum State {
    /// It has no id yet. No document leaves this stage so.
    Unnamed,
    /// It is in the last commit with the same content, and keeps its row and id.
    Kept(Row),
    /// It needs a row, and has this id.
    Named(Box<str>),
}

impl MergedDocument {
    pub(super) fn new(own: Range<usize>, locations: &[Location]) -> Self {
        Self {
            copy: locations[own.start].copy,
            key: 0,
            state: State::Unnamed,
            locations: own.start as u32..own.end as u32,
        }
    }

    pub(super) fn keep_row(&mut self, row: Row, key: u64) {
        self.state = State::Kept(row);
        self.key = key;
    }

    pub(super) fn set_id(&mut self, id: &str) {
        self.state = State::Named(id.into());
        self.key = key_of(id);
    }

    pub(super) fn clear_id(&mut self) {
        self.state = State::Unnamed;
        self.key = 0;
    }

    pub(super) fn has_id(&self) -> bool {
        match self.state {
            State::Unnamed => false,
            State::Kept(_) | State::Named(_) => true,
        }
    }

    /// The row that it keeps.
    pub fn row(&self) -> Option<Row> {
        match self.state {
            State::Kept(row) => Some(row),
            State::Unnamed | State::Named(_) => None,
        }
    }

    /// The id of a document that needs a row.
    pub fn new_id(&self) -> &str {
        match &self.state {
            State::Named(id) => id,
            State::Unnamed | State::Kept(_) => panic!("only a new document carries its id"),
        }
    }

    /// Its own among all the sorted locations.
    pub fn locations<'a>(&self, all: &'a [Location]) -> &'a [Location] {
        &all[self.locations.start as usize..self.locations.end as usize]
    }
}

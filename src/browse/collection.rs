//! An open collection, and what can be asked of its documents one by one.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, ensure};
use foldhash::HashMap;

use super::folders::Temporary;
use super::open::Request;
use crate::build::{self, Changes, Remarks};
use crate::document::{Document, Kind, Place, Row, Skipped};
use crate::index::Index;
use crate::ingest::{self, Attachment};
use crate::{digest, search};

pub(super) struct Opened {
    pub index: Index,
    pub request: Request,
    pub key: Option<String>,
    pub changes: Changes,
    pub is_preview: bool,
    pub report: OnceLock<Report>,
    /// The demo's file, which the reader may ask for.
    pub _files: Option<Temporary>,
}

impl Opened {
    pub fn new(index: Index, request: Request) -> Self {
        Self {
            index,
            request,
            key: None,
            changes: Changes::default(),
            is_preview: false,
            report: OnceLock::new(),
            _files: None,
        }
    }
}

/// What went into a collection.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// How many documents it has.
    pub documents: usize,
    /// How many of them this run added.
    pub added: usize,
    /// How many this run removed.
    pub removed: usize,
    /// How many further copies of its messages were found.
    pub duplicates: usize,
    /// What could not be read.
    pub skipped: Vec<Skipped>,
    /// What was chosen where a file left a choice.
    pub notes: Vec<String>,
}

/// A document as a line of a list.
#[derive(Clone, Debug)]
pub struct Summary {
    /// Its id.
    pub id: String,
    /// Its title, or else the start of its text.
    pub title: String,
    /// Who wrote it.
    pub author: Option<String>,
    /// Seconds since 1970.
    pub date: Option<i64>,
    /// Its main source.
    pub source: String,
    /// The same for all documents of one thread.
    pub thread: Row,
}

/// The documents of an index. Clones share it, and it is not touched by later updates.
#[derive(Clone)]
pub struct Collection(Arc<Opened>);

impl Collection {
    pub(super) fn new(opened: Opened) -> Self {
        Self(Arc::new(opened))
    }

    pub(super) fn index(&self) -> &Index {
        &self.0.index
    }

    /// A short name for it.
    pub fn name(&self) -> &str {
        &self.index().about().name
    }

    /// How many documents it has.
    pub fn len(&self) -> usize {
        self.index().live().len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether it is only a sample, shown while the whole is indexed.
    pub fn is_preview(&self) -> bool {
        self.0.is_preview
    }

    /// The request that opens it again, from any folder.
    pub fn request(&self) -> &Request {
        &self.0.request
    }

    /// Whether it was opened by its sources, rather than as a ready index.
    pub(crate) fn has_raw_sources(&self) -> bool {
        self.request().sources.first().is_some_and(|source| !crate::index::is_index(source))
    }

    /// A file name for its saved sessions, unless none may be kept.
    pub(crate) fn key(&self) -> Option<&str> {
        self.0.key.as_deref()
    }

    /// What went into it.
    pub fn report(&self) -> &Report {
        self.0.report.get_or_init(|| {
            let (Remarks { skipped, notes }, Changes { added, removed }) =
                (Remarks::of(self.index()), self.0.changes);
            Report {
                documents: self.len(),
                added,
                removed,
                duplicates: self.index().about().duplicates,
                skipped,
                notes,
            }
        })
    }

    /// Why its labels may look odd.
    pub fn caveat(&self) -> Option<&str> {
        self.index().about().has_stems.then_some(build::STEMS)
    }

    /// The document with an id.
    pub fn row_of(&self, id: &str) -> Option<Row> {
        self.index().row_of(id)
    }

    /// The document with an id or, failing that, a Message-ID.
    pub fn find(&self, id: &str) -> anyhow::Result<Row> {
        let found = search::with_id(self.index(), id);
        ensure!(
            found.len() < 2,
            "{} documents have `{id}`; search for `id:{id}` to see their ids",
            found.len()
        );
        found.first().copied().with_context(|| format!("no document has the id `{id}`"))
    }

    /// A document's id.
    pub fn id(&self, row: Row) -> &str {
        self.index().id(row)
    }

    /// A document as a line of a list.
    pub fn summary(&self, row: Row) -> Summary {
        let index = self.index();
        Summary {
            id: index.id(row).to_owned(),
            title: digest::title(index, row, false),
            author: index.author(row).map(str::to_owned),
            date: index.date(row),
            source: index.sources(row).next().unwrap_or_default().to_owned(),
            thread: index.thread(row),
        }
    }

    /// A document's title without `Re:` and list tags.
    pub fn subject(&self, row: Row) -> String {
        digest::title(self.index(), row, true)
    }

    /// A whole document.
    pub fn document(&self, row: Row) -> anyhow::Result<Document> {
        self.index().store().reader().document(self.index().copy(row))
    }

    /// Everywhere that a document was found.
    pub fn places(&self, row: Row) -> Vec<Place> {
        build::places(self.index(), row)
    }

    /// A document's bytes as its source has them.
    pub fn original(&self, row: Row) -> anyhow::Result<Vec<u8>> {
        let mut copies = self.places(row).into_iter().map(|place| ingest::original(&place));
        let first = copies.next().context("the index does not say where it came from")?;
        first.or_else(|error| copies.find_map(Result::ok).ok_or(error))
    }

    /// A message's attachments, read from its source.
    pub fn attachments(&self, row: Row) -> anyhow::Result<Vec<Attachment>> {
        let is_message = self.index().store().facts(self.index().copy(row)).is(Kind::Message);
        Ok(if is_message { ingest::attachments(&self.original(row)?) } else { Vec::new() })
    }

    /// Where any form of some words stands in a text.
    pub(crate) fn highlights(&self, text: &str, words: &[String]) -> Vec<Range<usize>> {
        search::highlights(self.index(), text, words)
    }

    /// A document's thread in reading order, each message with its depth.
    pub fn thread(&self, row: Row) -> Vec<(Row, usize)> {
        let index = self.index();
        let (first, live) = (index.thread(row), index.live());
        let is_own = |&row: &Row| index.thread(row) == first;
        let mut messages: Vec<Row> = match index.about().changed {
            // Without updates, a thread's rows are adjacent.
            0 => live[first.index()..].iter().copied().take_while(is_own).collect(),
            _ => live.iter().copied().filter(is_own).collect(),
        };
        messages.sort_by_key(|&row| index.date(row));

        // Only an earlier message can be a parent, which rules out loops.
        let mut places = HashMap::<u64, usize>::default();
        let mut children = vec![Vec::new(); messages.len()];
        for (at, &row) in messages.iter().enumerate() {
            let facts = index.store().facts(index.copy(row));
            if at > 0 {
                children
                    [places.get(&facts.parent).filter(|_| facts.parent != 0).copied().unwrap_or(0)]
                .push(at);
            }
            places.entry(facts.own_id).or_insert(at);
        }
        let (mut outline, mut waiting) = (Vec::new(), vec![(0, 0)]);
        while let Some((at, depth)) = waiting.pop() {
            outline.push((messages[at], depth));
            waiting.extend(children[at].iter().rev().map(|&child| (child, depth + 1)));
        }
        outline
    }
}

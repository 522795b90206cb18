//! An open collection, and what can be asked of its documents one by one.

use std::any::Any;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, ensure};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::build::{self, Changes, Remarks};
use crate::document::{Document, Row, Skipped};
use crate::index::{Head, Index};
use crate::{digest, ingest, search};

/// What to open.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Request {
    /// Files, folders, `-` or one index. With none, and no `index`, the built-in demo.
    pub sources: Vec<PathBuf>,
    /// Where to keep the index, if not in the cache.
    pub index: Option<PathBuf>,
    /// Leave no index or session behind.
    pub no_cache: bool,
    /// Read everything and learn the model again.
    pub rebuild: bool,
    /// How to read the sources.
    pub reading: ingest::Options,
}

/// How a collection came to be open.
#[derive(Default)]
pub(crate) struct Provenance {
    pub request: Request,
    /// The name under which the user's work on it is kept, unless none may be.
    pub key: Option<String>,
    /// What opening it changed in its index.
    pub changes: Changes,
    pub is_preview: bool,
    /// Temporary source files, which are deleted when this is dropped.
    pub _sources_guard: Option<Box<dyn Any + Send + Sync>>,
}

/// What went into a collection.
#[derive(Clone, Debug, Default)]
pub struct IndexingReport {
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
pub struct DocumentSummary {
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
pub struct Collection(Arc<CollectionData>);

struct CollectionData {
    index: Index,
    provenance: Provenance,
    report: OnceLock<IndexingReport>,
}

impl Collection {
    pub(crate) fn new(index: Index, provenance: Provenance) -> Self {
        Self(Arc::new(CollectionData { index, provenance, report: OnceLock::new() }))
    }

    pub(crate) fn index(&self) -> &Index {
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
        self.0.provenance.is_preview
    }

    /// The request that opens it again, from any folder.
    pub fn request(&self) -> &Request {
        &self.0.provenance.request
    }

    /// Whether it was opened by its sources, rather than as a ready index.
    pub(crate) fn has_raw_sources(&self) -> bool {
        self.request().sources.first().is_some_and(|source| !crate::index::is_index(source))
    }

    /// The name under which the user's work on it is kept, unless none may be.
    pub(crate) fn key(&self) -> Option<&str> {
        self.0.provenance.key.as_deref()
    }

    /// What went into it.
    pub fn report(&self) -> &IndexingReport {
        self.0.report.get_or_init(|| {
            let Remarks { skipped, notes } = Remarks::of(self.index());
            let Changes { added, removed } = self.0.provenance.changes;
            let duplicates = self.index().about().duplicates;
            IndexingReport { documents: self.len(), added, removed, duplicates, skipped, notes }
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

    pub(super) fn find_all(&self, ids: &[String]) -> anyhow::Result<Vec<Row>> {
        ids.iter().map(|id| self.find(id)).collect()
    }

    /// A document's id.
    pub fn id(&self, row: Row) -> &str {
        self.index().id(row)
    }

    /// A hash of a document's id, which is the same in every index.
    pub(crate) fn id_hash(&self, row: Row) -> u64 {
        self.index().key(row)
    }

    /// A document's date in seconds since 1970.
    pub fn date(&self, row: Row) -> Option<i64> {
        self.index().date(row)
    }

    /// A document as a line of a list.
    pub fn summary(&self, row: Row) -> DocumentSummary {
        let index = self.index();
        DocumentSummary {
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

    /// All of a document but its text.
    pub(crate) fn head(&self, row: Row) -> anyhow::Result<Head<'_>> {
        self.index().store().head(self.index().copy(row))
    }

    /// A whole document.
    pub fn document(&self, row: Row) -> anyhow::Result<Document> {
        self.index().store().reader().document(self.index().copy(row))
    }

    /// Where any form of some words stands in a text.
    pub(crate) fn highlights(&self, text: &str, words: &[String]) -> Vec<Range<usize>> {
        search::highlights(self.index(), text, words)
    }

    /// A document's thread in reading order, each message with its depth.
    pub fn thread(&self, row: Row) -> Vec<(Row, usize)> {
        let messages = self.thread_by_date(row);
        let replies = self.replies(&messages);
        let mut outline = Vec::new();
        let mut stack = vec![(0, 0)];
        while let Some((message, depth)) = stack.pop() {
            outline.push((messages[message], depth));
            stack.extend(replies[message].iter().rev().map(|&reply| (reply, depth + 1)));
        }
        outline
    }

    fn thread_by_date(&self, row: Row) -> Vec<Row> {
        let index = self.index();
        let thread = index.thread(row);
        let is_in_thread = |&row: &Row| index.thread(row) == thread;
        let mut messages: Vec<Row> = if index.about().changed == 0 {
            // Without updates, a thread's rows are adjacent.
            index.live()[thread.index()..].iter().copied().take_while(is_in_thread).collect()
        } else {
            index.live().iter().copied().filter(is_in_thread).collect()
        };
        messages.sort_by_key(|&row| index.date(row));
        messages
    }

    /// For each message of a thread, the positions of its replies. A message whose parent is
    /// unknown replies to the first. Only an earlier message can be a parent, which rules out loops.
    fn replies(&self, messages: &[Row]) -> Vec<Vec<usize>> {
        let index = self.index();
        let mut position_by_id = HashMap::<u64, usize>::default();
        let mut replies = vec![Vec::new(); messages.len()];
        for (position, &row) in messages.iter().enumerate() {
            let facts = index.store().facts(index.copy(row));
            if position > 0 {
                let parent = position_by_id.get(&facts.parent).copied().unwrap_or(0);
                replies[parent].push(position);
            }
            // Zero stands for no id.
            if facts.own_id != 0 {
                position_by_id.entry(facts.own_id).or_insert(position);
            }
        }
        replies
    }
}

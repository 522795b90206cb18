//! An open collection, and what can be asked of its documents one by one.

use std::any::Any;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};

use super::annotations::Annotations;
use super::correspondents::AddressBook;
use crate::build::Changes;
use crate::document::{Document, Row, Skipped};
use crate::index::{Damaged, DocumentHead, FormerIds, Index};
use crate::{digest, ingest, search};

/// What a screen shows in place of an id that can't be read.
const DAMAGED_ID: &str = "(damaged)";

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
    former_ids: OnceLock<FormerIds>,
    address_book: OnceLock<Result<AddressBook, Damaged>>,
    annotations: RwLock<Arc<Annotations>>,
    warnings: OnceLock<Vec<String>>,
}

impl Collection {
    pub(crate) fn new(index: Index, provenance: Provenance) -> Self {
        Self(Arc::new(CollectionData {
            index,
            provenance,
            report: OnceLock::new(),
            former_ids: OnceLock::new(),
            address_book: OnceLock::new(),
            annotations: RwLock::default(),
            warnings: OnceLock::new(),
        }))
    }

    pub(crate) fn index(&self) -> &Index {
        &self.0.index
    }

    pub(super) fn address_book(&self) -> Result<&AddressBook, Damaged> {
        let book = self.0.address_book.get_or_init(|| AddressBook::new(self.index()));
        book.as_ref().map_err(|_| Damaged)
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

    /// The user's tags and notes on it, as they are now.
    pub fn annotations(&self) -> Arc<Annotations> {
        self.0.annotations.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Makes it show these tags and notes. Views that exist already keep their documents.
    pub fn set_annotations(&self, annotations: Arc<Annotations>) {
        *self.0.annotations.write().unwrap_or_else(PoisonError::into_inner) = annotations;
    }

    /// Which of the user's work could not be read when it was opened, and why.
    pub fn warnings(&self) -> &[String] {
        self.0.warnings.get().map_or(&[], Vec::as_slice)
    }

    pub(crate) fn set_warnings(&self, warnings: Vec<String>) {
        self.0.warnings.get_or_init(|| warnings);
    }

    /// What went into it.
    pub fn try_report(&self) -> anyhow::Result<IndexingReport> {
        let remarks = self.index().locations().remarks()?;
        let Changes { added, removed } = self.0.provenance.changes;
        Ok(IndexingReport {
            documents: self.len(),
            added,
            removed,
            duplicates: self.index().about().duplicates,
            skipped: remarks.skipped,
            notes: remarks.notes,
        })
    }

    /// The same for a screen, which can't fail. It is read once, and damage becomes its only note.
    pub fn report(&self) -> &IndexingReport {
        self.0.report.get_or_init(|| {
            self.try_report().unwrap_or_else(|error| IndexingReport {
                documents: self.len(),
                notes: vec![error.to_string()],
                ..IndexingReport::default()
            })
        })
    }

    /// Why its labels may look odd.
    pub fn caveat(&self) -> Option<&str> {
        self.index().about().has_stems.then_some(ingest::STEMS_NOTE)
    }

    /// The document that has an id, or had it in version 0.1.0.
    pub fn row_with_id(&self, id: &str) -> anyhow::Result<Option<Row>> {
        if let Some(row) = self.index().documents().row_of(id)? {
            return Ok(Some(row));
        }
        if let Some(former_ids) = self.0.former_ids.get() {
            return Ok(former_ids.row_of(id));
        }
        let former_ids = FormerIds::of(self.index())?;
        Ok(self.0.former_ids.get_or_init(|| former_ids).row_of(id))
    }

    /// The document with an id or, failing that, a Message-ID.
    pub fn find(&self, id: &str) -> anyhow::Result<Row> {
        if let Some(row) = self.row_with_id(id)? {
            return Ok(row);
        }
        let found = search::find_id(self.index(), id)?;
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
    pub fn try_id(&self, row: Row) -> anyhow::Result<&str> {
        Ok(self.index().documents().id(row)?)
    }

    /// The same for a screen, which can't fail, and shows damage in place of the id.
    pub fn id(&self, row: Row) -> &str {
        self.try_id(row).unwrap_or(DAMAGED_ID)
    }

    /// The ids of some documents.
    pub fn ids(&self, rows: &[Row]) -> anyhow::Result<Vec<&str>> {
        rows.iter().map(|&row| self.try_id(row)).collect()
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
    pub fn try_summary(&self, row: Row) -> anyhow::Result<DocumentSummary> {
        let index = self.index();
        Ok(DocumentSummary {
            id: self.try_id(row)?.to_owned(),
            title: digest::full_title(index, row)?,
            author: index.documents().author(row)?.map(str::to_owned),
            date: index.date(row),
            source: index.locations().sources(row)?.next().unwrap_or_default().to_owned(),
            thread: index.thread(row),
        })
    }

    /// The same for a screen, which can't fail, and shows damage in place of the title.
    pub fn summary(&self, row: Row) -> DocumentSummary {
        self.try_summary(row).unwrap_or_else(|error| DocumentSummary {
            id: self.id(row).to_owned(),
            title: error.to_string(),
            author: None,
            date: self.date(row),
            source: String::new(),
            thread: self.index().thread(row),
        })
    }

    /// All of a document but its text.
    pub(crate) fn head(&self, row: Row) -> anyhow::Result<DocumentHead<'_>> {
        Ok(self.index().documents().head(row)?)
    }

    /// As many whole characters of a document's text as fit in `bytes`. The rest is not read.
    pub fn opening(&self, row: Row, bytes: usize) -> anyhow::Result<String> {
        Ok(self.index().documents().reader().opening(row, bytes)?)
    }

    /// A whole document.
    pub fn document(&self, row: Row) -> anyhow::Result<Document> {
        Ok(self.index().documents().reader().document(row)?)
    }
}

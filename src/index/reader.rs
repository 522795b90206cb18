//! Opening an index.

use std::io;
use std::path::Path;

use rayon::prelude::*;

use super::about::About;
use super::documents::Documents;
use super::error::{Damaged, OpenError, check};
use super::locations::Locations;
use super::postings::{LazyPostings, Postings};
use super::similarity::SimilarityIndex;
use super::storage::{Commit, Mark};
use super::store::Store;
use super::vocabulary::Vocabulary;
use crate::document::Row;
use crate::progress::Progress;

/// One commit of an index. Opening it maps its files and reads next to nothing.
pub struct Index {
    pub(super) commit: Commit,
    documents: Documents,
    locations: Locations,
    vocabulary: Vocabulary,
    similarity: SimilarityIndex,
    postings: LazyPostings,
}

impl Index {
    pub fn open(folder: &Path) -> Result<Self, OpenError> {
        Commit::open_latest(folder, Self::open_commit)
    }

    fn open_commit(commit: Commit) -> io::Result<Self> {
        let documents = Documents::open(&commit)?;
        let vocabulary = Vocabulary::open(&commit)?;
        let rows = documents.row_count();
        Ok(Self {
            locations: Locations::open(&commit, rows)?,
            similarity: SimilarityIndex::open(&commit, rows, vocabulary.term_count())?,
            postings: LazyPostings::open(&commit, rows)?,
            documents,
            vocabulary,
            commit,
        })
    }

    /// Whether it is fit to be used and added to. All of it is verified if it has no more than
    /// `affordable_bytes`, or if a reader has met damage in it. Otherwise little is read.
    pub fn is_sound(&self, affordable_bytes: usize, progress: &Progress) -> anyhow::Result<bool> {
        let folder = self.commit.folder();
        let is_suspect = Mark::Suspect.is_set(folder);
        if is_suspect || self.commit.checked_bytes() <= affordable_bytes {
            match self.commit.verify(progress) {
                Ok(()) => {}
                Err(error) if error.is::<Damaged>() => return Ok(false),
                Err(error) => return Err(error),
            }
        }
        if is_suspect {
            // Where the mark can't be removed, it only costs time.
            Mark::Suspect.clear(folder).ok();
        }
        Ok(self.postings().is_ok())
    }

    /// Whether anything that was read from it has been found damaged.
    pub fn has_met_damage(&self) -> bool {
        self.commit.has_met_damage()
    }

    /// Verifies all that the records of some documents are read from.
    pub fn verify_records(&self, rows: &[Row]) -> Result<(), Damaged> {
        self.locations.verify_names()?;
        rows.par_iter().try_for_each(|&row| {
            self.documents.verify_record(row)?;
            self.locations.verify_record(row)
        })
    }

    /// For an index without checksums, checks every number by which one column refers to another,
    /// as far as an upgrade follows them.
    pub fn check_references(&self) -> Result<(), Damaged> {
        if !self.is_outdated() {
            return Ok(());
        }
        self.documents.check_references()?;
        self.locations.check_references(self.live(), self.documents.store())
    }

    /// Whether it has an earlier format. Its stored copies, ids and locations can be read, but its
    /// words and terms are not those that a query or an update would make today.
    pub fn is_outdated(&self) -> bool {
        self.commit.is_outdated()
    }

    /// Whether an earlier version read its sources, and may have found other documents in them.
    pub fn has_outdated_documents(&self) -> bool {
        self.is_outdated() || self.about().is_upgraded
    }

    /// Tells this commit from any other, of whichever index.
    pub fn commit_hash(&self) -> u64 {
        self.commit.hash()
    }

    pub fn store(&self) -> &Store {
        self.documents.store()
    }

    pub fn about(&self) -> &About {
        self.commit.about()
    }

    pub fn documents(&self) -> &Documents {
        &self.documents
    }

    pub fn locations(&self) -> &Locations {
        &self.locations
    }

    pub fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    pub fn similarity(&self) -> &SimilarityIndex {
        &self.similarity
    }

    /// The postings are opened on first use. From then on they outlast any update of the index.
    pub fn postings(&self) -> anyhow::Result<Postings<'_>> {
        self.postings.get()
    }

    /// Whether a row's document is still in the collection.
    #[inline]
    pub fn is_live(&self, row: Row) -> Result<bool, Damaged> {
        let row_count = self.documents.row_count();
        check(row.index() < row_count)?;
        if self.documents.live_count() == row_count {
            return Ok(true);
        }
        self.locations.has_any(row)
    }

    // The rest is shorthand for what nearly every caller asks of the parts.

    /// The rows that have not been deleted, in rising order.
    #[inline]
    pub fn live(&self) -> &[Row] {
        self.documents.live()
    }

    /// A hash of a document's id.
    #[inline]
    pub fn key(&self, row: Row) -> u64 {
        self.documents.key(row)
    }

    /// Seconds since 1970.
    #[inline]
    pub fn date(&self, row: Row) -> Option<i64> {
        self.documents.date(row)
    }

    /// The first row of a row's thread.
    #[inline]
    pub fn thread(&self, row: Row) -> Row {
        self.documents.thread(row)
    }
}

//! Opening an index.

use std::io;
use std::path::Path;

use super::about::About;
use super::documents::Documents;
use super::error::{Damaged, OpenError, check};
use super::locations::Locations;
use super::postings::{LazyPostings, Postings};
use super::similarity::SimilarityIndex;
use super::storage::Commit;
use super::store::Store;
use super::vocabulary::Vocabulary;
use crate::document::Row;
use crate::vector::Vectors;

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
        let mut commit = Commit::read(folder)?;
        loop {
            let error = match Self::open_commit(commit.clone()) {
                Ok(index) => return Ok(index),
                Err(error) => error,
            };
            // A writer may have committed meanwhile, and removed the files of the commit before.
            let latest = Commit::read(folder)?;
            if latest.is_same_as(&commit) {
                return Err(OpenError::from_io(folder, error));
            }
            commit = latest;
        }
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

    /// Checks every number by which one column refers to another, as far as an update follows
    /// them, so that damage is not carried into the next commit. It reads every row.
    pub fn check_references(&self) -> Result<(), Damaged> {
        self.documents.check_references()?;
        self.locations.check_references(self.live(), self.documents.store())?;
        self.vocabulary.check_references()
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
        if self.live().len() == row_count {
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

    #[inline]
    pub fn vectors(&self) -> Vectors<'_> {
        self.similarity.vectors()
    }
}

//! Writing the next commit of an index.

use super::about::About;
use super::documents::{Documents, DocumentsWriter};
use super::locations::LocationsWriter;
use super::postings::{self, PostingsWriter};
use super::reader::Index;
use super::scratch::Scratch;
use super::similarity::SimilarityWriter;
use super::storage::{self, Draft, WriteLock};
use super::store::StoreWriter;
use super::vocabulary::VocabularyWriter;

/// The writers of an index's parts. Nothing that they write can be seen before [`Self::commit`].
pub struct IndexWriter {
    pub store: StoreWriter,
    pub documents: DocumentsWriter,
    pub locations: LocationsWriter,
    pub vocabulary: VocabularyWriter,
    pub similarity: SimilarityWriter,
    pub postings: PostingsWriter,
    pub scratch: Scratch,
    draft: Draft,
}

impl IndexWriter {
    /// Starts a commit that adds to `base`, or that starts from nothing if there is none. A
    /// throwaway index need not be `durable`, which is to outlast a power cut.
    pub fn new(lock: &WriteLock, base: Option<&Index>, durable: bool) -> anyhow::Result<Self> {
        let base = base.map(|index| &index.commit);
        let draft = Draft::new(lock, base, postings::schema(), durable)?;
        Ok(Self {
            store: StoreWriter::new(&draft)?,
            documents: DocumentsWriter::new(&draft)?,
            locations: LocationsWriter::new(&draft)?,
            vocabulary: VocabularyWriter::new(&draft)?,
            similarity: SimilarityWriter::new(&draft)?,
            postings: PostingsWriter::new(&draft)?,
            scratch: Scratch::new(lock.folder()),
            draft,
        })
    }

    /// The documents as far as they have been written, which must include their threads.
    pub fn written_documents(&mut self) -> std::io::Result<Documents> {
        self.documents.reader(self.store.reader()?)
    }

    /// Has the disk start on what was written so far, so that the commit has less to wait for.
    pub fn flush_ahead(&self) {
        self.draft.flush_ahead();
    }

    /// Makes all that was written the index.
    pub fn commit(self, about: About) -> anyhow::Result<()> {
        let mut draft = self.draft;
        self.store.finish(&mut draft)?;
        self.documents.finish(&mut draft)?;
        self.locations.finish(&mut draft)?;
        self.vocabulary.finish(&mut draft)?;
        self.similarity.finish(&mut draft)?;
        let segments = self.postings.finish(&mut draft)?;
        draft.commit(segments, about)
    }
}

/// Deletes the files of ours that the committed index, if there is one, does not use.
pub fn remove_unused_files(lock: &WriteLock, index: Option<&Index>) -> anyhow::Result<()> {
    storage::remove_unused_files(lock, index.map(|index| &index.commit))
}

//! An index on disk: opening one, reading it, and writing the next commit. It takes documents, and
//! knows nothing of the formats that they came in.
//!
//! | Part | Answers |
//! |---|---|
//! | `store` | What does this copy of a document say? |
//! | `documents` | Which documents are there, and what are their ids, dates, authors and threads? |
//! | `locations` | Which files were read, and where in them does a document lie? |
//! | `vocabulary` | Which terms are there, and how common is each? |
//! | `similarity` | Which terms does a document have, and which documents are near it? |
//! | `postings` | Where does this word stand? |
//!
//! Each part declares its own columns, and has a reader and a writer that keep them private.
//! `storage` knows how columns lie in files, and nothing of what they mean.

mod about;
mod documents;
mod error;
mod ids;
mod locations;
mod order;
mod postings;
mod reader;
mod repeats;
mod scratch;
mod similarity;
mod storage;
mod store;
mod vocabulary;
mod writer;

pub use about::About;
pub use documents::{
    AuthorId, DocumentReader, Documents, DocumentsWriter, MessageTraits, NewDocument, PersonId,
    ThreadRows, key_of,
};
pub use error::{Damaged, OpenError};
pub use ids::{FormerIds, hashed_id, place_hash};
pub use locations::{
    FileId, FileRecord, Location, Locations, LocationsWriter, MemberId, NameTable, Remarks,
    ResumePoint, SourceSetId,
};
pub use postings::{NewSegment, Postings, zone_field};
pub use reader::Index;
pub use scratch::{MappedArray, MappedVectors, Scratch, ScratchArray};
pub use similarity::{CentroidCell, FineCluster, SimilarityWriter, VectorPosting, unit_weights};
pub use storage::{WriteLock, is_index};
pub use store::{
    CopyBlock, CopyId, DocumentHead, Facts, LONG_TEXT_BYTES, Store, StoreWriter, StoredDate,
    link_hash,
};
pub use vocabulary::{TermTable, TermWeight, VocabularyWriter};
pub use writer::{IndexWriter, remove_unused_files};

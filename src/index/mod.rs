//! Writing and opening an index: tantivy's postings, and our memory-mapped columns beside them.
//! It takes documents, and knows nothing of the formats that they came in.

mod column;
mod columns;
pub mod counts;
mod folder;
pub mod foreign;
mod manifest;
mod postings;
mod readers;
mod store;
mod writer;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::Context;
pub use column::{Column, ColumnWriter, Lists, ListsWriter};
pub use columns::{
    CentroidCell, ColumnWriters, Columns, Holder, NO_AUTHOR, NO_DATE, NO_MEMBER, Sighting,
    TermWeight, nearest_clusters, unit_weights,
};
#[allow(unused_imports)] // SHIM
pub use folder::{Claim as WriteLock, create_private as create_private_folder};
pub use folder::{Claim, is_index};
use folder::{META, Snapshot};
pub use manifest::About;
use manifest::{FORMAT, Manifest};
pub use postings::{Zone, write_segment};
#[allow(unused_imports)] // SHIM
pub use readers::{AuthorId, Damaged, DocumentReader, Locations, SourceSetId};
use serde::Deserialize;
pub use store::{Block, Facts, Head, Reader, Store, link_hash};
use tantivy::{ReloadPolicy, Searcher};
pub use writer::{Writer, tidy};

use crate::analysis::{Count, TermKey};
use crate::document::Row;
use crate::vector::{TermId, Vectors};

/// Why an index did not open.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("the index in {0} was never finished; run `buckshot index SOURCE --index {0}` again")]
    Unfinished(PathBuf),
    #[error(
        "the index in {0} was made by a newer buckshot (format {1}; this one reads format {FORMAT}); upgrade to open it"
    )]
    Newer(PathBuf, u32),
    #[error(
        "the index in {0} is damaged ({1}); run `buckshot index SOURCE --index {0}` to make it again"
    )]
    Damaged(PathBuf, String),
    #[error("cannot read the index in {0}: {1}")]
    Unreadable(PathBuf, io::Error),
}

/// A hash of a document's id, by which it is found, sampled and ordered.
pub fn key_of(id: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(id.as_bytes())
}

/// One commit of an index. Opening it maps its files and reads next to nothing.
pub struct Index {
    pub columns: Columns,
    manifest: Manifest,
    snapshot: Snapshot,
    searcher: OnceLock<Searcher>,
}

#[allow(dead_code)] // SHIM
impl Index {
    pub fn open(folder: &Path) -> Result<Self, OpenError> {
        let read_meta = || {
            std::fs::read(folder.join(META)).map_err(|error| match error.kind() {
                io::ErrorKind::NotFound => OpenError::Unfinished(folder.into()),
                _ => OpenError::Unreadable(folder.into(), error),
            })
        };
        loop {
            let meta = read_meta()?;
            match Self::open_commit(folder, &meta) {
                // A writer committed meanwhile, and removed the files of the commit before.
                Err(OpenError::Damaged(..)) if read_meta()? != meta => {}
                opened => return opened,
            }
        }
    }

    fn open_commit(folder: &Path, meta: &[u8]) -> Result<Self, OpenError> {
        #[derive(Deserialize)]
        struct Meta {
            payload: String,
        }
        #[derive(Deserialize)]
        struct Version {
            buckshot: u32,
        }
        let garbled = |error: serde_json::Error| {
            OpenError::Damaged(folder.into(), format!("{META}: {error}"))
        };
        let Meta { payload } = serde_json::from_slice(meta).map_err(garbled)?;
        let Version { buckshot } = serde_json::from_str(&payload).map_err(garbled)?;
        if buckshot > FORMAT {
            return Err(OpenError::Newer(folder.into(), buckshot));
        }
        let manifest: Manifest = serde_json::from_str(&payload).map_err(garbled)?;
        let columns =
            Columns::open(folder, &manifest.extents).map_err(|error| match error.kind() {
                io::ErrorKind::NotFound | io::ErrorKind::InvalidData => {
                    OpenError::Damaged(folder.into(), error.to_string())
                }
                _ => OpenError::Unreadable(folder.into(), error),
            })?;
        let snapshot = Snapshot::new(folder, meta.to_vec())
            .map_err(|error| OpenError::Unreadable(folder.into(), error))?;
        Ok(Self { columns, manifest, snapshot, searcher: OnceLock::new() })
    }

    pub fn about(&self) -> &About {
        &self.manifest.about
    }

    /// The postings, opened on first use. From then on they outlast any update of the index.
    pub fn searcher(&self) -> anyhow::Result<&Searcher> {
        if let Some(searcher) = self.searcher.get() {
            return Ok(searcher);
        }
        let open = || {
            tantivy::Index::open(self.snapshot.clone())?
                .reader_builder()
                .reload_policy(ReloadPolicy::Manual)
                .try_into()
        };
        let reader = open()
            .context("the index is damaged; make it again with `buckshot index --rebuild`")?;
        Ok(self.searcher.get_or_init(|| reader.searcher()))
    }

    /// The documents' rows, in rising order.
    pub fn live(&self) -> &[Row] {
        &self.columns.live
    }

    /// How many rows there are, deleted ones too.
    pub fn rows(&self) -> usize {
        self.columns.keys.len()
    }

    pub fn is_live(&self, row: Row) -> bool {
        self.live().len() == self.rows() || !self.columns.sightings.get(row.index()).is_empty()
    }

    pub fn id(&self, row: Row) -> &str {
        self.columns.ids.text(row.index())
    }

    pub fn key(&self, row: Row) -> u64 {
        self.columns.keys[row.index()]
    }

    pub fn row_of(&self, id: &str) -> Option<Row> {
        let order = &self.columns.key_order;
        let found = order.binary_search_by_key(&key_of(id), |&row| self.key(row));
        found.ok().map(|at| order[at]).filter(|&row| self.id(row) == id)
    }

    pub fn date(&self, row: Row) -> Option<i64> {
        Some(self.columns.dates[row.index()]).filter(|&date| date != NO_DATE)
    }

    pub fn author(&self, row: Row) -> Option<&str> {
        let author = self.columns.authors[row.index()];
        (author != NO_AUTHOR).then(|| self.columns.author_names.text(author as usize))
    }

    /// The sources that a value of the `sources` column stands for, the main one first.
    pub fn source_names(&self, sources: u32) -> impl Iterator<Item = &str> {
        self.columns.names.text(sources as usize).split('\n')
    }

    pub fn sources(&self, row: Row) -> impl Iterator<Item = &str> {
        self.source_names(self.columns.sources[row.index()])
    }

    /// The archive member that a sighting lies in.
    pub fn member(&self, sighting: &Sighting) -> Option<&str> {
        (sighting.member != NO_MEMBER).then(|| self.columns.names.text(sighting.member as usize))
    }

    /// The first row of a row's thread.
    pub fn thread(&self, row: Row) -> Row {
        if self.about().has_threads { self.columns.threads[row.index()] } else { row }
    }

    pub fn store(&self) -> Store<'_> {
        Store {
            stored: &self.columns.stored,
            heads: &self.columns.heads,
            texts: &self.columns.texts,
        }
    }

    /// The stored copy that stands for a row.
    pub fn copy(&self, row: Row) -> u32 {
        self.columns.copies[row.index()]
    }

    pub fn counts(&self, row: Row) -> impl Iterator<Item = Count> {
        counts::decode(self.columns.counts.get(row.index()))
    }

    pub fn vectors(&self) -> Vectors<'_> {
        let lists = &self.columns.vectors;
        Vectors {
            starts: &lists.starts,
            entries: &lists.items,
            terms: self.columns.term_keys.len(),
        }
    }

    /// A row's vector as "more like this" weighs it, of length one.
    pub fn weights(&self, row: Row) -> impl Iterator<Item = (TermId, f32)> {
        let salience = &self.columns.salience[..];
        unit_weights(self.columns.vectors.get(row.index()), |term| salience[term])
    }

    pub fn term(&self, key: TermKey) -> Option<TermId> {
        let (order, keys) = (&self.columns.term_order, &self.columns.term_keys);
        order.binary_search_by_key(&key, |term| keys[term.index()]).ok().map(|at| order[at])
    }

    /// A term as it is usually written.
    pub fn spelling(&self, term: TermId) -> &str {
        self.columns.spellings.text(term.index())
    }
}

//! Everything that an index stores beside its postings.

use std::fs::File;
use std::io;
use std::path::Path;

use bytemuck::{Pod, Zeroable};

use super::column::{Column, Lists, Part, Target};
use super::manifest::Extents;
use super::store::Stored;
use crate::analysis::{Language, Learned, TermKey};
use crate::document::Row;
use crate::vector::{Entry, TermId};

/// Declares each column once for reading, writing and committing.
macro_rules! columns {
    (
        appended { $($(#[$appended_doc:meta])* $appended:ident: $appended_type:ty,)* }
        rewritten { $($(#[$rewritten_doc:meta])* $rewritten:ident: $rewritten_type:ty,)* }
    ) => {
        #[derive(Debug)]
        pub struct Columns {
            $($(#[$appended_doc])* pub $appended: $appended_type,)*
            $($(#[$rewritten_doc])* pub $rewritten: $rewritten_type,)*
        }

        pub struct ColumnWriters {
            $(pub $appended: <$appended_type as Part>::Writer,)*
            $(pub $rewritten: <$rewritten_type as Part>::Writer,)*
        }

        impl Columns {
            pub fn open(folder: &Path, extents: &Extents) -> io::Result<Self> {
                Ok(Self {
                    $($appended: Part::open(folder, stringify!($appended), extents)?,)*
                    $($rewritten: Part::open(folder, stringify!($rewritten), extents)?,)*
                })
            }
        }

        impl ColumnWriters {
            pub fn new(target: Target) -> io::Result<Self> {
                let anew = Target { previous: &Extents::new(), ..target };
                Ok(Self {
                    $($appended: <$appended_type>::writer(stringify!($appended), target)?,)*
                    $($rewritten: <$rewritten_type>::writer(stringify!($rewritten), anew)?,)*
                })
            }

            pub fn finish(self, extents: &mut Extents) -> io::Result<Vec<File>> {
                let mut files = Vec::new();
                $(files.append(&mut <$appended_type>::finish(self.$appended, extents)?);)*
                $(files.append(&mut <$rewritten_type>::finish(self.$rewritten, extents)?);)*
                Ok(files)
            }
        }
    };
}

columns! {
    appended {
        /// Every copy of a document that was read.
        stored: Column<Stored>,
        /// Each copy without its text.
        heads: Column<u8>,
        /// The texts, in compressed blocks.
        texts: Column<u8>,

        /// By row: its id.
        ids: Lists<u8>,
        /// By row: a hash of its id.
        keys: Column<u64>,
        /// By row: the stored copy that stands for it.
        copies: Column<u32>,
        /// By row: its date, or `NO_DATE`.
        dates: Column<i64>,
        /// By row: its place in `author_names`, or `NO_AUTHOR`.
        authors: Column<u32>,
        author_names: Lists<u8>,
        languages: Column<Language>,
        /// By row: its full term counts, from which its vector is derived.
        counts: Lists<u8>,
        vectors: Lists<Entry>,
        /// By row: its fine cluster. The modelled rows are sorted by it.
        fine: Column<u32>,
        /// The row of each of tantivy's documents, segment after segment.
        addresses: Column<Row>,

        term_keys: Column<TermKey>,
        term_weights: Column<TermWeight>,
        /// By term: what it counts for when documents are compared.
        salience: Column<f32>,
        spellings: Lists<u8>,

        boilerplate: Column<Learned>,
        phrases: Column<[u32; 2]>,
        /// By term: the modelled rows whose vectors hold it.
        holders: Lists<Holder>,
        /// The centroids of the fine clusters, sorted by term.
        centroids: Column<CentroidCell>,
    }
    rewritten {
        /// The rows that have not been deleted, in rising order.
        live: Column<Row>,
        /// The live rows, sorted by key.
        key_order: Column<Row>,
        /// The terms, sorted by key.
        term_order: Column<TermId>,
        /// By row: the first row of its thread.
        threads: Column<Row>,
        /// By row: the earliest message of its thread.
        roots: Column<Row>,
        /// By row: its sources, as a place in `names`.
        sources: Column<u32>,
        /// By row: where it was found. A deleted row has no sightings.
        sightings: Lists<Sighting>,
        /// Archive members, and sets of sources joined by line breaks.
        names: Lists<u8>,
        /// The files that were read, sorted by path.
        files: Lists<u8>,
        /// How the index was asked for, and what was skipped.
        origin: Lists<u8>,
    }
}

pub const NO_DATE: i64 = i64::MIN;
pub const NO_AUTHOR: u32 = u32::MAX;
pub const NO_MEMBER: u32 = u32::MAX;

/// One place where a document was found.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Sighting {
    pub start: u64,
    pub end: u64,
    pub hash: u64,
    pub file: u32,
    /// A place in `names`, or `NO_MEMBER`.
    pub member: u32,
    /// A place in `names`.
    pub sources: u32,
    pub copy: u32,
}

/// How common a term was when it entered the vocabulary.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct TermWeight {
    pub idf: f32,
    /// How many documents hold it, below a flag for a sender's name.
    documents: u32,
}

impl TermWeight {
    const NAME: u32 = 1 << 31;

    pub fn new(documents: u32, of: usize, is_name: bool) -> Self {
        let idf = ((1.0 + of as f32) / (1.0 + documents as f32)).ln() + 1.0;
        Self { idf, documents: documents | if is_name { Self::NAME } else { 0 } }
    }

    pub fn documents(self) -> u32 {
        self.documents & !Self::NAME
    }

    pub fn is_name(self) -> bool {
        self.documents & Self::NAME != 0
    }
}

/// A vector's damped counts times the weights of their terms, scaled to length one.
pub fn unit_weights(
    vector: &[Entry],
    of_term: impl Fn(usize) -> f32,
) -> impl Iterator<Item = (TermId, f32)> {
    let weight = move |entry: &Entry| entry.damped() * of_term(entry.term().index());
    let scale = vector.iter().map(|entry| weight(entry).powi(2)).sum::<f32>().sqrt().recip();
    vector.iter().map(move |entry| (entry.term(), weight(entry) * scale))
}

/// A row that holds a term, above 8 bits of the term's weight in it.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(transparent)]
pub struct Holder(u32);

impl Holder {
    /// The most rows that an index can have.
    pub const ROW_LIMIT: usize = 1 << 24;

    #[inline]
    pub fn new(row: Row, weight: f32) -> Self {
        Self(row.0 << 8 | ((weight * 255.0 + 0.5) as u32).clamp(1, 255))
    }

    #[inline]
    pub fn row(self) -> Row {
        Row(self.0 >> 8)
    }

    /// In 255ths.
    #[inline]
    pub fn weight(self) -> u8 {
        self.0 as u8
    }
}

/// One term of one fine cluster's centroid.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct CentroidCell {
    pub term: TermId,
    pub cluster: u32,
    pub weight: f32,
}

/// The fine clusters that share a term with a vector, nearest first.
pub fn nearest_clusters(
    centroids: &[CentroidCell],
    vector: impl Iterator<Item = (TermId, f32)>,
) -> Vec<u32> {
    let mut scores = Vec::<f32>::new();
    for (term, weight) in vector {
        let first = centroids.partition_point(|cell| cell.term < term);
        for cell in centroids[first..].iter().take_while(|cell| cell.term == term) {
            scores.resize(scores.len().max(cell.cluster as usize + 1), 0.0);
            scores[cell.cluster as usize] += weight * cell.weight;
        }
    }
    let mut clusters: Vec<u32> =
        (0..scores.len() as u32).filter(|&c| scores[c as usize] > 0.0).collect();
    clusters.sort_by(|&a, &b| scores[b as usize].total_cmp(&scores[a as usize]));
    clusters
}

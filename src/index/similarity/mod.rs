//! What documents are compared by: their term counts and vectors, and the two ways to find near
//! ones without comparing all, which are the inverted vectors and the fine clusters.
//!
//! The rows that the model was learned from are sorted by fine cluster, and only they are in the
//! inverted vectors. Rows that updates added follow them.

mod counts;
mod writer;

use std::io;

use bytemuck::{Pod, Zeroable};
use counts::TermCounts;
use rayon::prelude::*;
pub use writer::SimilarityWriter;

use super::error::{Damaged, check};
use super::storage::{Column, Commit, Lists, columns, expect_length};
use crate::document::Row;
use crate::vector::{Entry, TermId, Vectors};

/// Fewer vectors are verified sooner than another thread wakes.
const MIN_ROWS_PER_THREAD: usize = 4096;

columns! {
    /// By row: its full term counts, from which its vector is derived.
    counts: Lists<u8> = Append "counts",
    /// By row: its heaviest terms.
    vectors: Lists<Entry> = Append "vectors",
    /// By row: its fine cluster.
    fine_clusters: Column<FineCluster> = Append "fine",
    /// By term: what it counts for when documents are compared.
    salience: Column<f32> = Append "salience",
    /// By term that the model has: the modelled rows whose vectors hold it.
    inverted: Lists<VectorPosting> = Append "holders",
    /// The centroids of the fine clusters, sorted by term.
    centroids: Column<CentroidCell> = Append "centroids",
}

/// The number of one of the many small clusters that are made when indexing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct FineCluster(pub u32);

impl FineCluster {
    /// Where a document without terms goes. It sorts after every cluster.
    pub const NONE: Self = Self(u32::MAX);
}

/// One term of one fine cluster's centroid.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct CentroidCell {
    pub term: TermId,
    pub cluster: FineCluster,
    pub weight: f32,
}

/// A row whose vector holds a term, in 24 bits, above the term's weight there, in 8 bits.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(transparent)]
pub struct VectorPosting(u32);

impl VectorPosting {
    /// The most rows that an index can have.
    pub const ROW_LIMIT: usize = 1 << 24;

    /// `weight` is between 0 and 1.
    #[inline]
    pub fn new(row: Row, weight: f32) -> Self {
        let rounded = (weight * 255.0 + 0.5) as u32;
        Self(row.0 << 8 | rounded.clamp(1, 255))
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

/// A vector's damped counts times the weights of their terms, scaled to length one.
pub fn unit_weights(
    vector: &[Entry],
    term_weight: impl Fn(TermId) -> f32,
) -> impl Iterator<Item = (TermId, f32)> {
    let weight = move |entry: &Entry| entry.damped() * term_weight(entry.term());
    let squares: f32 = vector.iter().map(|entry| weight(entry).powi(2)).sum();
    let scale = squares.sqrt().recip();
    vector.iter().map(move |entry| (entry.term(), weight(entry) * scale))
}

pub struct SimilarityIndex {
    columns: Columns,
    modelled: usize,
}

impl SimilarityIndex {
    pub(super) fn open(commit: &Commit, rows: usize, terms: usize) -> io::Result<Self> {
        let columns = Columns::open(commit)?;
        expect_length("counts", columns.counts.count(), rows)?;
        expect_length("vectors", columns.vectors.count(), rows)?;
        expect_length("fine", columns.fine_clusters.len(), rows)?;
        expect_length("salience", columns.salience.len(), terms)?;
        Ok(Self { columns, modelled: commit.about().modelled })
    }

    fn term_count(&self) -> usize {
        self.columns.salience.len()
    }

    /// All of a document's terms with their counts, in rising order of the terms.
    #[inline]
    pub fn term_counts(&self, row: Row) -> TermCounts<'_> {
        TermCounts::new(self.columns.counts.get(row.index()), self.term_count())
    }

    /// A row's heaviest terms.
    #[inline]
    pub fn vector(&self, row: Row) -> &[Entry] {
        self.columns.vectors.get(row.index()).unwrap_or_else(|damage| damage.unwind())
    }

    /// The vectors of some rows. Those of other rows are not verified, and must not be read.
    pub fn vectors_of(&self, rows: &[Row]) -> Result<Vectors<'_>, Damaged> {
        let lists = &self.columns.vectors;
        rows.par_chunks(MIN_ROWS_PER_THREAD).try_for_each(|chunk| {
            for run in chunk.chunk_by(|row, next| row.0 + 1 == next.0) {
                lists.verify(run[0].index()..run[0].index() + run.len())?;
            }
            Ok(())
        })?;
        let (starts, entries) = lists.unverified();
        Ok(Vectors { starts, entries, terms: self.term_count() })
    }

    /// A row's vector as "more like this" weighs it, of length one.
    pub fn weights(&self, row: Row) -> impl Iterator<Item = (TermId, f32)> {
        unit_weights(self.vector(row), |term| self.columns.salience[term.index()])
    }

    /// How many rows the model was learned from.
    pub fn modelled_count(&self) -> usize {
        self.modelled
    }

    /// Splits rows, which are in rising order, into the modelled ones and those added since.
    pub fn split_modelled<'a>(&self, rows: &'a [Row]) -> (&'a [Row], &'a [Row]) {
        rows.split_at(rows.partition_point(|row| row.index() < self.modelled))
    }

    /// The modelled rows whose vectors hold a term, in rising order.
    pub fn postings(&self, term: TermId) -> Result<&[VectorPosting], Damaged> {
        let was_added_by_an_update = term.index() >= self.columns.inverted.count();
        if was_added_by_an_update {
            return Ok(&[]);
        }
        self.columns.inverted.get(term.index())
    }

    #[inline]
    pub fn fine_cluster(&self, row: Row) -> FineCluster {
        self.columns.fine_clusters[row.index()]
    }

    /// The fine clusters that share a term with a vector, nearest first.
    pub fn nearest_clusters(
        &self,
        vector: impl Iterator<Item = (TermId, f32)>,
    ) -> Result<Vec<FineCluster>, Damaged> {
        let centroids = &self.columns.centroids;
        let mut scores = Vec::<f32>::new();
        for (term, weight) in vector {
            let first = centroids.partition_point(|cell| cell.term < term);
            let end = centroids.partition_point(|cell| cell.term <= term);
            for cell in centroids.slice(first..end)? {
                let cluster = cell.cluster.0 as usize;
                if cluster >= scores.len() {
                    // There are never more clusters than rows.
                    check(cluster < self.modelled)?;
                    scores.resize(cluster + 1, 0.0);
                }
                scores[cluster] += weight * cell.weight;
            }
        }
        let score = |cluster: &FineCluster| scores[cluster.0 as usize];
        let all = (0..scores.len() as u32).map(FineCluster);
        let mut clusters: Vec<FineCluster> = all.filter(|cluster| score(cluster) > 0.0).collect();
        clusters.sort_by(|a, b| score(b).total_cmp(&score(a)));
        Ok(clusters)
    }
}

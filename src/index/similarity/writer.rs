//! Adding the counts and vectors of new rows, and the model that finds near documents.

use std::io;

use rayon::slice::ParallelSliceMut;

use super::{CentroidCell, ColumnWriters, FineCluster, VectorPosting, counts};
use crate::analysis::TermCount;
use crate::index::scratch::MappedVectors;
use crate::index::storage::Draft;
use crate::progress::Progress;
use crate::vector::Entry;

pub struct SimilarityWriter {
    columns: ColumnWriters,
}

impl SimilarityWriter {
    pub(in crate::index) fn new(draft: &Draft) -> io::Result<Self> {
        Ok(Self { columns: ColumnWriters::new(draft)? })
    }

    /// Adds a row for each of `clusters`. The functions are given a position in that list.
    pub fn add_rows<'a, C: Iterator<Item = TermCount>>(
        &mut self,
        clusters: &[FineCluster],
        vector_of: impl Fn(usize) -> &'a [Entry] + Sync,
        counts_of: impl Fn(usize) -> C + Sync,
        progress: &Progress,
    ) -> anyhow::Result<()> {
        self.columns.fine_clusters.extend(clusters)?;
        self.columns.vectors.extend_parallel(clusters.len(), |positions, out| {
            for position in positions {
                out.items.extend_from_slice(vector_of(position));
                out.end_list();
            }
            Ok(())
        })?;
        self.columns.counts.extend_parallel(clusters.len(), |positions, out| {
            let mut row_counts = Vec::new();
            for position in positions {
                row_counts.clear();
                row_counts.extend(counts_of(position));
                counts::encode(&mut row_counts, &mut out.items)?;
                out.end_list();
            }
            Ok(progress.check()?)
        })
    }

    /// The vectors of all the rows so far.
    pub fn vectors(&mut self) -> io::Result<MappedVectors> {
        Ok(MappedVectors(self.columns.vectors.map()?))
    }

    /// Adds the salience of the next terms. Every term must have one by the commit.
    pub fn add_salience(&mut self, salience: &[f32]) -> io::Result<()> {
        self.columns.salience.extend(salience)
    }

    /// Adds the postings of the next terms, given one after another with where each term's end.
    pub fn add_postings(&mut self, postings: &[VectorPosting], ends: &[usize]) -> io::Result<()> {
        self.columns.inverted.append(postings, ends)
    }

    /// Writes the cells of all centroids, which only a commit that starts from nothing does.
    pub fn write_centroids(&mut self, mut cells: Vec<CentroidCell>) -> io::Result<()> {
        cells.par_sort_unstable_by_key(|cell| (cell.term, cell.cluster));
        self.columns.centroids.extend(&cells)
    }

    pub(in crate::index) fn finish(self, draft: &mut Draft) -> io::Result<()> {
        self.columns.finish(draft)
    }
}

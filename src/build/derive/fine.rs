//! Putting the new documents into fine clusters.

use std::ops::Range;

use rayon::prelude::*;

use crate::build::contents::Contents;
use crate::cluster::{self, UNCLUSTERED};
use crate::document::Row;
use crate::index::{Damaged, FineCluster, Index, TermWeight, unit_weights};
use crate::progress::Progress;
use crate::vector::Vectors;

/// By new document: its fine cluster. In `vectors`, a new document's position serves as its row.
pub fn clusters_of_new_documents(
    contents: &Contents,
    vectors: Vectors,
    weights: &[TermWeight],
    progress: &Progress,
) -> anyhow::Result<Vec<FineCluster>> {
    let mut thread_firsts = Vec::with_capacity(contents.new_count());
    for (_, new_documents) in contents.new_threads() {
        thread_firsts.resize(new_documents.end, Row(new_documents.start as u32));
    }
    let rows: Vec<Row> = (0..contents.new_count() as u32).map(Row).collect();
    let clusters = match contents.base {
        Some(base) => nearest_existing(base, vectors, &rows, weights)?,
        None => cluster_afresh(contents, vectors, &rows, &thread_firsts, progress)?,
    };
    // A thread's rows must be adjacent, so all follow its first.
    Ok(thread_firsts.iter().map(|first| clusters[first.index()]).collect())
}

fn nearest_existing(
    base: &Index,
    vectors: Vectors,
    rows: &[Row],
    weights: &[TermWeight],
) -> Result<Vec<FineCluster>, Damaged> {
    let nearest = |&row: &Row| {
        let vector = unit_weights(vectors.row(row), |term| weights[term.index()].idf);
        let clusters = base.similarity().nearest_clusters(vector)?;
        Ok(clusters.first().copied().unwrap_or(FineCluster::NONE))
    };
    rows.par_iter().map(nearest).collect()
}

fn cluster_afresh(
    contents: &Contents,
    vectors: Vectors,
    rows: &[Row],
    thread_firsts: &[Row],
    progress: &Progress,
) -> anyhow::Result<Vec<FineCluster>> {
    let keys: Vec<u64> = (0..rows.len()).map(|new| contents.new_document(new).key).collect();
    let threads = if contents.threads.has_any() { Some(thread_firsts) } else { None };
    let input = cluster::Input { vectors, rows, keys: &keys, threads, banned: &[], features: &[] };
    let as_fine_cluster = |label: u32| match label {
        UNCLUSTERED => FineCluster::NONE,
        label => FineCluster(label),
    };
    Ok(cluster::fine(&input, progress)?.assignment.into_iter().map(as_fine_cluster).collect())
}

/// A fine cluster with its rows, which are adjacent.
pub struct ClusterRows {
    pub cluster: FineCluster,
    range: Range<u32>,
}

impl ClusterRows {
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row> {
        self.range.clone().map(Row)
    }
}

/// Each fine cluster with its rows, given the cluster of every row.
pub fn groups(sorted_clusters: &[FineCluster]) -> Vec<ClusterRows> {
    let mut groups = Vec::new();
    let mut start = 0;
    for same in sorted_clusters.chunk_by(|a, b| a == b) {
        let end = start + same.len() as u32;
        if same[0] != FineCluster::NONE {
            groups.push(ClusterRows { cluster: same[0], range: start..end });
        }
        start = end;
    }
    groups
}

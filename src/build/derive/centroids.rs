//! The centroids of the fine clusters.

use std::cmp::Ordering;

use foldhash::HashMap;
use rayon::prelude::*;

use super::fine::ClusterRows;
use crate::index::{CentroidCell, unit_weights};
use crate::vector::{TermId, Vectors};

/// A centroid keeps only its heaviest terms, twice as many as a document may have. Whole centroids
/// would be nearly as large as the vectors, and searching them would save nothing.
const MAX_CENTROID_TERMS: usize = 256;

/// The cells of all centroids, each of which has length one.
pub fn cells(vectors: Vectors, groups: &[ClusterRows], salience: &[f32]) -> Vec<CentroidCell> {
    groups.par_iter().flat_map_iter(|group| centroid(vectors, group, salience)).collect()
}

fn centroid(vectors: Vectors, group: &ClusterRows, salience: &[f32]) -> Vec<CentroidCell> {
    let mut sums = HashMap::<TermId, f32>::default();
    for row in group.rows() {
        for (term, weight) in unit_weights(vectors.row(row), |term| salience[term.index()]) {
            *sums.entry(term).or_default() += weight;
        }
    }
    let cluster = group.cluster;
    let mut cells: Vec<CentroidCell> =
        sums.into_iter().map(|(term, weight)| CentroidCell { term, cluster, weight }).collect();
    if cells.len() > MAX_CENTROID_TERMS {
        cells.select_nth_unstable_by(MAX_CENTROID_TERMS, heavier_first);
        cells.truncate(MAX_CENTROID_TERMS);
    }
    // A sum of floats depends on their order, which must not be that of the hash map.
    cells.sort_unstable_by(heavier_first);
    let length = cells.iter().map(|cell| cell.weight.powi(2)).sum::<f32>().sqrt();
    for cell in &mut cells {
        cell.weight /= length;
    }
    cells
}

fn heavier_first(a: &CentroidCell, b: &CentroidCell) -> Ordering {
    b.weight.total_cmp(&a.weight).then(a.term.cmp(&b.term))
}

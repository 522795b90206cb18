//! A partition as a list of documents for each cluster.

use crate::cluster::Partition;
use crate::document::Row;

/// One cluster's documents in rising order, and how central each is.
#[derive(Clone, Debug, Default)]
pub struct Members {
    pub rows: Vec<Row>,
    pub centrality: Vec<f32>,
}

impl Members {
    /// The members of each cluster, and last those of none.
    pub fn of(rows: &[Row], partition: &Partition) -> Vec<Self> {
        let (rows, centrality) = rayon::join(
            || group_by_cluster(rows, partition),
            || group_by_cluster(&partition.centrality, partition),
        );
        let groups = std::iter::zip(rows, centrality);
        groups.map(|(rows, centrality)| Self { rows, centrality }).collect()
    }
}

/// Turns values by position into values by cluster. The unclustered ones come last.
fn group_by_cluster<T: Copy>(values: &[T], partition: &Partition) -> Vec<Vec<T>> {
    let even_share = values.len() / (partition.clusters + 1);
    let mut groups = Vec::new();
    groups.resize_with(partition.clusters + 1, || Vec::with_capacity(even_share * 3 / 2));
    for (&value, &cluster) in values.iter().zip(&partition.assignment) {
        groups[(cluster as usize).min(partition.clusters)].push(value);
    }
    groups
}

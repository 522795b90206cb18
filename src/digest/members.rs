//! The documents of a cluster.

use crate::cluster::Partition;
use crate::document::Row;

/// One cluster's documents. Every list of rows is in rising order.
#[derive(Clone, Debug, Default)]
pub struct Members {
    pub rows: Vec<Row>,
    /// Smaller clusters within it, which are named as its topics. It may have none.
    pub subclusters: Vec<Vec<Row>>,
    /// Whether it is the one cluster that robots' mail was put into.
    pub is_robots: bool,
}

/// The rows of each cluster of a partition, and last those of none.
pub fn rows_by_cluster(rows: &[Row], partition: &Partition) -> Vec<Vec<Row>> {
    let even_share = rows.len() / (partition.clusters + 1);
    let mut groups = Vec::new();
    groups.resize_with(partition.clusters + 1, || Vec::with_capacity(even_share * 3 / 2));
    for (&row, &cluster) in rows.iter().zip(&partition.assignment) {
        groups[(cluster as usize).min(partition.clusters)].push(row);
    }
    groups
}

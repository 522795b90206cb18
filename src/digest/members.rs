//! The documents of a cluster.

use crate::cluster::Partition;
use crate::document::Row;
use crate::index::Index;

/// One cluster's documents. Every list of rows is in rising order.
#[derive(Clone, Debug, Default)]
pub struct Members {
    pub rows: Vec<Row>,
    /// Smaller clusters within it, which are named as its topics. It may have none.
    pub subclusters: Vec<Vec<Row>>,
    /// How many of its documents the subclusters lack, because only a sample was split.
    pub left_out: usize,
    /// Whether it alone among its siblings is mostly robots' mail.
    pub is_robots: bool,
}

impl Members {
    /// How many of its documents one document of a subcluster stands for.
    pub fn subcluster_scale(&self) -> f32 {
        self.rows.len() as f32 / (self.rows.len() - self.left_out).max(1) as f32
    }

    /// The size of a subcluster. An estimate is rounded down, so that it does not look exact and
    /// the estimates add up to no more than the cluster.
    pub fn subcluster_size(&self, subcluster: usize) -> usize {
        let counted = self.subclusters[subcluster].len();
        if self.left_out == 0 {
            return counted;
        }
        let estimate = counted * self.rows.len() / (self.rows.len() - self.left_out);
        if estimate < 100 { estimate } else { estimate / 100 * 100 }
    }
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

/// Sets `is_robots`. Where several clusters are robots', saying so would not tell them apart.
pub fn mark_robots(index: &Index, clusters: &mut [Members]) {
    let documents = index.documents();
    if !documents.has_robots() {
        return;
    }
    let mut of_robots = Vec::new();
    for cluster in clusters {
        let robots = cluster.rows.iter().filter(|&&row| documents.is_robot(row)).count();
        if 2 * robots > cluster.rows.len() {
            of_robots.push(cluster);
        }
    }
    if let [only] = &mut of_robots[..] {
        only.is_robots = true;
    }
}

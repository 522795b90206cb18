//! Search by clusters: the fine clusters are ranked first, and only the best of them are read.

use super::probe::Probe;
use crate::document::Row;
use crate::index::{Index, nearest_clusters};

/// Clusters are read until they make up one in this many of the documents searched, or `FEWEST`.
const ONE_IN: usize = 20;
const FEWEST: usize = 200;

/// Those of `rows` that are in the fine clusters nearest to the probe, in rising order.
pub fn members_near(index: &Index, probe: &Probe, rows: &[Row]) -> Vec<Row> {
    let cluster_of = |row: &Row| index.columns.fine[row.index()];
    let (sorted, added) =
        rows.split_at(rows.partition_point(|row| row.index() < index.about().modelled));
    let mut members = Vec::new();
    for cluster in nearest_clusters(&index.columns.centroids, probe.terms()) {
        let first = sorted.partition_point(|row| cluster_of(row) < cluster);
        members.extend(sorted[first..].iter().take_while(|row| cluster_of(row) == cluster));
        members.extend(added.iter().filter(|row| cluster_of(row) == cluster));
        if members.len() >= FEWEST.max(rows.len() / ONE_IN) {
            break;
        }
    }
    members.sort_unstable();
    members
}

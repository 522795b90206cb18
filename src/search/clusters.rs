//! Search by clusters: the fine clusters are ranked first, and only the best of them are read.

use super::probe::Probe;
use crate::document::Row;
use crate::index::{Damaged, Index};

/// Clusters are read until they make up one in this many of the documents searched. Reading more
/// finds more of the nearest documents, and saves less over comparing all.
const READ_ONE_IN: usize = 20;
/// In a small set that share would not fill a few pages of hits, so at least this many are read.
const MIN_DOCUMENTS_READ: usize = 200;

/// Those of `rows` that are in the fine clusters nearest to the probe.
pub fn members_near(index: &Index, probe: &Probe, rows: &[Row]) -> Result<Vec<Row>, Damaged> {
    let similarity = index.similarity();
    let cluster_of = |row: &Row| similarity.fine_cluster(*row);
    let (sorted_by_cluster, added) = similarity.split_modelled(rows);
    let enough = MIN_DOCUMENTS_READ.max(rows.len() / READ_ONE_IN);
    let mut members = Vec::new();
    for cluster in similarity.nearest_clusters(probe.terms())? {
        let first = sorted_by_cluster.partition_point(|row| cluster_of(row) < cluster);
        members
            .extend(sorted_by_cluster[first..].iter().take_while(|row| cluster_of(row) == cluster));
        members.extend(added.iter().filter(|row| cluster_of(row) == cluster));
        if members.len() >= enough {
            break;
        }
    }
    members.sort_unstable();
    Ok(members)
}

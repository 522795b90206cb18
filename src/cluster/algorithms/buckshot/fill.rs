//! Makes up k clusters where the fit left fewer, as it may in a small set.

use std::cmp::Reverse;

use super::units::{Units, fingerprint};
use crate::cluster::UNCLUSTERED;
use crate::cluster::shared::assignment::Assignment;
use crate::progress::{Cancelled, Progress};

/// A unit, in the order that puts its copies next to it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Member {
    fingerprint: u64,
    key: u64,
    unit: usize,
}

/// Starts each empty cluster with the unit that fits least in the largest cluster that can spare
/// it, along with that unit's copies.
pub fn fill_empty_clusters(
    units: &Units,
    assignment: &mut Assignment,
    k: usize,
    progress: &Progress,
) -> Result<(), Cancelled> {
    let Assignment { labels, scores } = assignment;
    let mut is_used = vec![false; k];
    for &label in labels.iter() {
        if label != UNCLUSTERED {
            is_used[label as usize] = true;
        }
    }
    if !is_used.contains(&false) {
        return Ok(());
    }

    let mut clusters = vec![Vec::new(); k];
    for unit in units.all() {
        progress.check()?;
        if units.is_usable(unit) {
            clusters[labels[unit as usize] as usize].push(Member {
                fingerprint: fingerprint(&units.entries(unit)),
                key: units.key(unit),
                unit: unit as usize,
            });
        }
    }
    // Each cluster becomes a list of groups of copies, the best fit first.
    let mut groups_by_cluster = Vec::new();
    for members in &mut clusters {
        members.sort_unstable();
        let mut groups: Vec<_> = members.chunk_by(|a, b| a.fingerprint == b.fingerprint).collect();
        groups.sort_by_key(|copies| (Reverse(scores[copies[0].unit].to_bits()), copies[0].key));
        groups_by_cluster.push(groups);
    }

    for empty in (0..k).filter(|&label| !is_used[label]) {
        progress.check()?;
        let can_spare = groups_by_cluster.iter_mut().filter(|groups| groups.len() > 1);
        let largest = can_spare.max_by_key(|groups| groups.len());
        let Some(copies) = largest.and_then(Vec::pop) else { break };
        for member in copies {
            labels[member.unit] = empty as u32;
        }
    }
    Ok(())
}

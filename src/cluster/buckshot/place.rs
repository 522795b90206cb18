//! The one pass over the whole set.

use std::cmp::Reverse;

use fearless_simd::{Level, dispatch, f32x8, prelude::*};

use super::mixture::Mixture;
use super::units::{Units, fingerprint};
use crate::cluster::UNCLUSTERED;
use crate::cluster::centroid::Assignment;
use crate::progress::{Cancelled, Progress};
use crate::vector::LANES;

/// Added to a text's length, so that a few lucky words do not make it the most central.
const DOUBT: f32 = 20.0;

/// Gives every unit the cluster that its terms vote for.
pub fn place(
    units: &Units,
    mixture: &Mixture,
    progress: &Progress,
) -> Result<Assignment, Cancelled> {
    let (space, votes, level) = (&mixture.evidence.space, mixture.votes(), Level::new());
    Assignment::choose(
        units.all().len(),
        progress,
        || (),
        |(), unit| {
            dispatch!(level, simd => {
                let members = units.members(unit as u32);
                if !members.clone().any(|position| units.input.is_usable(position)) {
                    return (UNCLUSTERED, 0.0);
                }
                let (mut label, mut best, mut length) = (0, 0.0, 0);
                for block in 0..votes.k().div_ceil(LANES) {
                    let mut sums = f32x8::splat(simd, 0.0);
                    length = 0;
                    for position in members.clone() {
                        let entries = units.input.entries(position);
                        length += entries.len();
                        for entry in entries {
                            let line = votes.block(space.slot(entry.term()) as usize, block);
                            sums += f32x8::from_slice(simd, line) * entry.damped();
                        }
                    }
                    let top = sums.reduce_max();
                    if top > best {
                        let lane = sums.simd_eq(top).to_bitmask().trailing_zeros();
                        (label, best) = ((block * LANES) as u32 + lane, top);
                    }
                }
                (label, best / (length as f32 + DOUBT))
            })
        },
    )
}

/// Makes up k clusters if the fit left fewer, as it may in a small set. Each new cluster is the
/// unit that fits least in the largest cluster that can spare it, along with its copies.
pub fn fill(
    units: &Units,
    assignment: &mut Assignment,
    k: usize,
    progress: &Progress,
) -> Result<(), Cancelled> {
    let Assignment { labels, scores } = assignment;
    let mut used = vec![false; k];
    labels.iter().filter(|&&label| label != UNCLUSTERED).for_each(|&l| used[l as usize] = true);
    let vacant: Vec<u32> = (0..k as u32).filter(|&label| !used[label as usize]).collect();
    if vacant.is_empty() {
        return Ok(());
    }

    let mut clusters = vec![Vec::new(); k];
    for (unit, key) in units.all().filter_map(|unit| Some((unit as usize, units.key(unit)?))) {
        progress.check()?;
        let print = fingerprint(&units.entries(unit as u32));
        clusters[labels[unit] as usize].push((print, key, unit));
    }
    // A cluster becomes a list of groups of copies, the best fit first.
    clusters.iter_mut().for_each(|members| members.sort_unstable());
    let grouped = clusters.iter().map(|members| {
        let mut groups: Vec<_> = members.chunk_by(|a, b| a.0 == b.0).collect();
        groups.sort_by_key(|copies| (Reverse(scores[copies[0].2].to_bits()), copies[0].1));
        groups
    });
    let mut grouped: Vec<_> = grouped.collect();
    for label in vacant {
        progress.check()?;
        let largest = grouped.iter_mut().filter(|groups| groups.len() > 1).max_by_key(|g| g.len());
        let Some(copies) = largest.and_then(Vec::pop) else { break };
        copies.iter().for_each(|&(_, _, unit)| labels[unit] = label);
    }
    Ok(())
}

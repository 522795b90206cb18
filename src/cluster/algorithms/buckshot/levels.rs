//! Very many clusters, found by splitting a set into groups and then splitting each group. A unit
//! meets about twice the square root of k clusters on its way, and not all k.

use rayon::prelude::*;

use super::mixture::Mixture;
use super::place::place;
use super::training::TrainingSample;
use super::tuning::{ROUGH_BUDGET, ROUGH_PASSES, SHARPNESS};
use super::units::Units;
use crate::cluster::shared::assignment::Assignment;
use crate::cluster::shared::labels::members;
use crate::cluster::shared::sample::Random;
use crate::progress::{Cancelled, Progress};

/// By unit: one of up to k clusters.
pub fn in_two_levels(
    units: &Units,
    k: usize,
    seed: u64,
    progress: &Progress,
) -> Result<Assignment, Cancelled> {
    let mut assignment = rough(units, k.isqrt(), seed, progress)?;
    let mut groups = members(&assignment.labels);
    groups.retain(|group| !group.is_empty());
    let shares = share_out(k, &groups);
    let split =
        |(group, &share): (&Vec<u32>, &usize)| rough(&units.select(group), share, seed, progress);
    let splits: Vec<Assignment> =
        groups.par_iter().zip(&shares).map(split).collect::<Result<_, _>>()?;

    let mut first_label = 0;
    for ((group, split), share) in groups.iter().zip(splits).zip(shares) {
        for (index, &unit) in group.iter().enumerate() {
            assignment.labels[unit as usize] = first_label + split.labels[index];
            assignment.scores[unit as usize] = split.scores[index];
        }
        first_label += share as u32;
    }
    Ok(assignment)
}

/// By group: how many of k clusters it gets. Each has one, and the rest go by their sizes.
fn share_out(k: usize, groups: &[Vec<u32>]) -> Vec<usize> {
    let mut clusters_left = k - groups.len();
    let mut units_left: usize = groups.iter().map(Vec::len).sum();
    let mut shares = Vec::new();
    for group in groups {
        let extra = (clusters_left * group.len() + units_left / 2) / units_left;
        shares.push(1 + extra);
        clusters_left -= extra;
        units_left -= group.len();
    }
    shares
}

/// Up to k clusters from one short attempt, without merging.
fn rough(units: &Units, k: usize, seed: u64, progress: &Progress) -> Result<Assignment, Cancelled> {
    let sample = TrainingSample::draw(units, k * ROUGH_BUDGET, seed, progress)?;
    let rows = sample.matrix.rows();
    let mut mixture = Mixture::random(&sample, k.min(rows).max(1), rows, &mut Random::new(seed));
    for _ in 0..ROUGH_PASSES {
        mixture.pass(rows, SHARPNESS, progress)?;
    }
    place(units, &mixture, progress)
}

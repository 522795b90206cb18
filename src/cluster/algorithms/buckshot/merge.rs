//! Joins clusters bottom-up, each time the two whose union loses the least information.

use fearless_simd::{Level, dispatch, f32x8, prelude::*};

use super::mixture::{Block, Mixture, gain, inverse};
use crate::progress::{Cancelled, Progress};
use crate::vector::{LANES, Table};

/// A cluster with less than this part of an even share of the rows is joined first. A clump of
/// near-copies holds much information, but nobody wants a pane for it.
const TINY: f32 = 0.12;
/// Unless it has this part of an even share of the weight and is [`varied`], as a few books among
/// many notes are.
const WEIGHTY: f32 = 0.25;

/// The mixture with its clusters joined until k are left.
pub fn merge<'a>(
    mixture: &Mixture<'a>,
    k: usize,
    progress: &Progress,
) -> Result<Mixture<'a>, Cancelled> {
    let (mut counts, mut masses) = (mixture.counts.clone(), mixture.masses.clone());
    let surprises = &mixture.evidence.surprises;
    let mut alive: Vec<_> = (0..mixture.k()).collect();
    let mut targets = alive.clone();
    let mut sizes = mixture.sizes();
    let tiny = TINY * sizes.iter().sum::<f32>() / k as f32;
    let weighty = WEIGHTY * masses.as_flattened().iter().sum::<f32>() / k as f32;
    let is_substantial =
        |a: usize| sizes[a] < tiny && masses.as_flattened()[a] >= weighty && varied(mixture, a);
    let substantial: Vec<bool> = (0..mixture.k()).map(is_substantial).collect();
    // The fit of each cluster's union with each one up to itself.
    let mut fits = Vec::new();
    for &cluster in &alive {
        progress.check()?;
        fits.push(unions(&counts, &masses[..=cluster / LANES], surprises, cluster));
    }
    while alive.len() > k {
        progress.check()?;
        // A cluster's union with itself has its distribution, and twice its fit.
        let loss = |a: usize, b: usize| (fits[a][a] + fits[b][b]) / 2.0 - fits[a][b];
        let stands = |a: usize| sizes[a] >= tiny || substantial[a];
        let cost = |a: usize, b: usize| (stands(a) && stands(b), loss(a, b), a, b);
        let costs = alive
            .iter()
            .enumerate()
            .flat_map(|(i, &a)| alive[..i].iter().map(move |&b| cost(a, b)));
        let cheapest = costs.reduce(|x, y| if y < x { y } else { x });
        let Some((_, _, gone, kept)) = cheapest else { break };
        for column in 0..counts.columns() {
            let line = counts.line_mut(column);
            line[kept] += line[gone];
        }
        masses.as_flattened_mut()[kept] += masses.as_flattened()[gone];
        sizes[kept] += sizes[gone];
        alive.retain(|&cluster| cluster != gone);
        targets.iter_mut().filter(|target| **target == gone).for_each(|target| *target = kept);
        let joined = unions(&counts, &masses, surprises, kept);
        for &other in &alive {
            fits[other.max(kept)][other.min(kept)] = joined[other];
        }
    }
    let targets: Vec<_> = targets.iter().map(|t| alive.partition_point(|a| a < t)).collect();
    Ok(mixture.regrouped(&targets, k))
}

/// Whether a cluster's weight is spread over clearly more terms than any one row has.
fn varied(mixture: &Mixture, cluster: usize) -> bool {
    let longest = mixture.evidence.matrix.iter().map(<[_]>::len).max().unwrap_or(0);
    let counts = (0..mixture.counts.columns()).map(|column| mixture.counts.line(column)[cluster]);
    let squares: f32 = counts.map(|count| count * count).sum();
    mixture.masses.as_flattened()[cluster].powi(2) >= 1.25 * longest as f32 * squares
}

/// For each cluster in `masses`: how well its union with `cluster` predicts the union's counts.
fn unions(counts: &Table, masses: &[Block], surprises: &[f32], cluster: usize) -> Vec<f64> {
    let (mut fits, own_mass) = (Vec::new(), masses.as_flattened()[cluster]);
    dispatch!(Level::new(), simd => for (block, masses) in masses.iter().enumerate() {
        let scale = inverse(f32x8::from_slice(simd, masses) + own_mass);
        let mut sums = f32x8::splat(simd, 0.0);
        for (column, &surprise) in surprises.iter().enumerate() {
            let own = counts.block(column, cluster / LANES)[cluster % LANES];
            let union = f32x8::from_slice(simd, counts.block(column, block)) + own;
            sums += gain(union * scale, surprise) * union;
        }
        fits.extend(sums.to_array().map(f64::from));
    });
    fits
}

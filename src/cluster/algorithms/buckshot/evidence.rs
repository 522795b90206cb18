//! The sample that clusters are fitted to, weighted by how topical each term is within it.

use foldhash::HashSet;
use rayon::prelude::*;

use super::units::{Units, fingerprint};
use crate::cluster::shared::sample::rank;
use crate::cluster::shared::space::Space;
use crate::cluster::{Input, Similarity};
use crate::document::Row;
use crate::progress::{Cancelled, Progress};
use crate::vector::{Cell, Matrix, Vectors};

/// A unit costs as much time as this many entries, besides its own.
const OVERHEAD: usize = 20;
/// A row of n times the weight counts n to this power times as much.
const LENGTH_POWER: f32 = 0.8;
/// Every cluster starts with this much of the whole sample's distribution over terms.
const BACKGROUND: f32 = 1.0;
/// And with this much of the uniform one, which keeps rare terms from deciding by chance.
const UNIFORM: f32 = 1.0;
/// The background grows up to this many times where the sample speaks for a much larger set.
const MOST_CAUTION: f32 = 6.0;
/// The power to which a term's burstiness is raised, in texts of `LONG` terms or more.
const BURST_POWER: f32 = 1.9;
/// Shorter texts than this seldom repeat a word except from their title, which says less.
const LONG: f32 = 50.0;
/// Ordinary occurrences credited to each term, so that a rare one needs more to seem bursty.
const BURST_DOUBT: f32 = 5.0;

/// Distinct units in seeded order, as weighted rows over the terms that at least two of them hold.
pub struct Evidence {
    pub space: Space,
    pub matrix: Matrix,
    /// By row: the sum of its weights.
    pub masses: Vec<f32>,
    /// By column: the factor on a term's damped count.
    pub weights: Vec<f32>,
    /// By column: one over the probability that every cluster gives the term before it has seen it.
    pub surprises: Vec<f32>,
    /// What one pass over the rows costs, in entries.
    pub cost: usize,
}

impl Evidence {
    /// Draws units until they cost `budget` entries.
    pub fn draw(
        units: &Units,
        budget: usize,
        seed: u64,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let (drawn, cost) = afford(units, budget, seed);
        let read = |&unit: &u32| {
            let entries = progress.check().map(|()| units.entries(unit))?;
            Ok((fingerprint(&entries), entries))
        };
        let read: Vec<_> = drawn.par_iter().map(read).collect::<Result<_, _>>()?;

        // Copies count once, or a robot's repeated notice would earn a cluster.
        let (mut starts, mut entries, mut seen) =
            (vec![0], Vec::with_capacity(cost), HashSet::default());
        for (_, vector) in read.into_iter().filter(|(print, _)| seen.insert(*print)) {
            entries.extend_from_slice(&vector);
            starts.push(entries.len() as u32);
        }
        let positions: Vec<_> = (0..seen.len() as u32).collect();
        let vectors = Vectors { starts: &starts, entries: &entries, ..units.input.vectors };
        let rows: &[Row] = bytemuck::cast_slice(&positions);
        let sample = Input { vectors, rows, banned: &[], ..*units.input };
        let space = Space::new(&sample, &positions, 2, Similarity::Dot, progress)?;
        let caution = (units.all().len() as f32 / drawn.len() as f32).sqrt().min(MOST_CAUTION);
        Self::weigh(&sample, space, BACKGROUND * caution, cost, progress)
    }

    fn weigh(
        sample: &Input,
        space: Space,
        background: f32,
        cost: usize,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let weights = topicality(sample, &space);
        let (mut matrix, mut masses) =
            (Matrix::with_capacity(space.columns(), sample.vectors.entries.len()), Vec::new());
        let (mut row, mut totals) = (Vec::new(), vec![0.0; space.columns()]);
        for &unit in sample.rows {
            progress.check()?;
            row.clear();
            row.extend(sample.vectors.row(unit).iter().filter_map(|entry| {
                let column = space.slot(entry.term()).checked_sub(1)?;
                Some(Cell { column, weight: entry.damped() * weights[column as usize] })
            }));
            let mass = row.iter().map(|cell| cell.weight).sum::<f32>();
            let scale = mass.max(f32::MIN_POSITIVE).powf(LENGTH_POWER - 1.0);
            for cell in &mut row {
                cell.weight *= scale;
                totals[cell.column as usize] += cell.weight;
            }
            matrix.push(row.iter().copied());
            masses.push(mass * scale);
        }
        let (mass, columns) = (masses.iter().sum::<f32>(), totals.len() as f32);
        let surprises =
            totals.iter().map(|total| 1.0 / (background * total / mass + UNIFORM / columns));
        Ok(Self { surprises: surprises.collect(), space, matrix, masses, weights, cost })
    }
}

/// The first units in seeded order that `budget` pays for, and their cost.
fn afford(units: &Units, budget: usize, seed: u64) -> (Vec<u32>, usize) {
    // Ranks are uniform, so only the units below a limit need sorting, unless most are unusable.
    let most = (budget / OVERHEAD) as u64;
    let mut limit = (u64::MAX / units.all().len().max(1) as u64).saturating_mul(most);
    loop {
        let ranked = units
            .all()
            .into_par_iter()
            .with_min_len(1 << 14)
            .map(|unit| (rank(units.key(unit), seed), unit));
        let mut ranked: Vec<_> = ranked.filter(|&(rank, _)| rank <= limit).collect();
        ranked.sort_unstable();
        let (mut drawn, mut cost) = (Vec::new(), 0);
        for &(_, unit) in &ranked {
            if cost < budget && units.is_usable(unit) {
                cost += units.length(unit) + OVERHEAD;
                drawn.push(unit);
            }
        }
        if cost >= budget || limit == u64::MAX {
            return (drawn, cost);
        }
        limit = limit.saturating_mul(4);
    }
}

/// By column: how much a term says about what a text is about.
///
/// A text repeats the words of its subject and uses other words once, so a term gains by being
/// repeated more than the terms beside it. Rarity only marks down the commonest terms, since it is
/// the fairly common ones that hold a topic together. The longer the texts, the more of their
/// common terms are mere style, and the further down the marking reaches.
fn topicality(sample: &Input, space: &Space) -> Vec<f32> {
    let mut counts = vec![(BURST_DOUBT, BURST_DOUBT); space.columns() + 1];
    for entries in sample.rows.iter().map(|&unit| sample.vectors.row(unit)) {
        let mean = entries.iter().map(|entry| entry.damped()).sum::<f32>() / entries.len() as f32;
        for entry in entries {
            let (found, expected) = &mut counts[space.slot(entry.term()) as usize];
            *found += entry.damped();
            *expected += mean;
        }
    }
    let units = sample.rows.len() as f32 + 1.0;
    let length = sample.vectors.entries.len() as f32 / units;
    let (rare, power) = (length.clamp(4.0, 64.0), BURST_POWER * (length / LONG).min(1.0));
    let weight = |(&holders, (found, expected)): (&u32, &(f32, f32))| {
        (units / holders as f32).min(rare).log(rare) * (found / expected).powf(power)
    };
    space.frequencies().iter().zip(&counts[1..]).map(weight).collect()
}

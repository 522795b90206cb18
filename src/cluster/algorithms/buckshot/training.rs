//! The sample that clusters are fitted to, weighted by how topical each term is within it.

use foldhash::HashSet;
use rayon::prelude::*;

use super::tuning::{
    BURST_FULL_LENGTH, BURST_POWER, BURST_PRIOR, LENGTH_POWER, MAX_SMOOTHING, UNIT_COST,
};
use super::units::{Units, fingerprint};
use crate::cluster::shared::sample::rank;
use crate::cluster::shared::space::TermSpace;
use crate::cluster::{Input, Similarity};
use crate::document::Row;
use crate::progress::{Cancelled, Progress};
use crate::vector::{Cell, Matrix, Vectors};

/// Distinct units in seeded order, as weighted rows over the terms that at least two of them hold.
pub struct TrainingSample {
    pub space: TermSpace,
    pub matrix: Matrix,
    /// By row: the sum of its weights.
    pub masses: Vec<f32>,
    /// By slot of the space: the factor on a term's damped count.
    pub weights: Vec<f32>,
    /// By column: one over the probability that every cluster gives the term before it has seen it.
    pub inverse_priors: Vec<f32>,
    /// What one pass over the rows costs, in entries.
    pub cost: usize,
}

impl TrainingSample {
    /// Draws units until they cost `budget` entries.
    pub fn draw(
        units: &Units,
        budget: usize,
        seed: u64,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let (drawn, cost) = units_within_budget(units, budget, seed);
        let read = |&unit: &u32| {
            progress.check()?;
            let entries = units.entries(unit);
            Ok((fingerprint(&entries), entries))
        };
        let vectors: Vec<_> = drawn.par_iter().map(read).collect::<Result<_, _>>()?;

        // Copies count once, or a robot's repeated notice would earn a cluster.
        let mut seen = HashSet::default();
        let mut starts = vec![0];
        let mut entries = Vec::with_capacity(cost);
        for (fingerprint, vector) in vectors {
            if seen.insert(fingerprint) {
                entries.extend_from_slice(&vector);
                starts.push(entries.len() as u32);
            }
        }

        let positions: Vec<u32> = (0..seen.len() as u32).collect();
        let rows: &[Row] = bytemuck::cast_slice(&positions);
        let vectors = Vectors { starts: &starts, entries: &entries, ..units.input.vectors };
        let sample = Input { vectors, rows, banned: &[], ..*units.input };
        let space = TermSpace::new(&sample, &positions, 2, Similarity::Dot, progress)?;
        let units_per_drawn = units.all().len() as f32 / drawn.len() as f32;
        let smoothing = units_per_drawn.sqrt().min(MAX_SMOOTHING);
        Self::weigh(&sample, space, smoothing, cost, progress)
    }

    fn weigh(
        sample: &Input,
        space: TermSpace,
        smoothing: f32,
        cost: usize,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let weights = topicality(sample, &space);
        let mut matrix = Matrix::with_capacity(space.columns(), sample.vectors.entries.len());
        let mut masses = Vec::with_capacity(sample.rows.len());
        let mut column_totals = vec![0.0; space.columns()];
        let mut cells = Vec::new();
        for &row in sample.rows {
            progress.check()?;
            let entries = sample.vectors.row(row);
            cells.resize(entries.len(), Cell::default());
            // Which terms are in the space cannot be predicted, so each is written and only those kept.
            let mut count = 0;
            for entry in entries {
                let slot = space.slot(entry.term());
                let weight = entry.damped() * weights[slot as usize];
                cells[count] = Cell { column: slot.wrapping_sub(1), weight };
                count += usize::from(slot != 0);
            }
            cells.truncate(count);
            let mass: f32 = cells.iter().map(|cell| cell.weight).sum();
            let scale = mass.max(f32::MIN_POSITIVE).powf(LENGTH_POWER - 1.0);
            for cell in &mut cells {
                cell.weight *= scale;
                column_totals[cell.column as usize] += cell.weight;
            }
            matrix.push(cells.iter().copied());
            masses.push(mass * scale);
        }

        // The uniform part keeps rare terms from deciding by chance, and gains 0.015 in NMI.
        let uniform = 1.0 / column_totals.len() as f32;
        let total_mass: f32 = masses.iter().sum();
        let inverse_prior = |total: &f32| 1.0 / (smoothing * total / total_mass + uniform);
        let inverse_priors = column_totals.iter().map(inverse_prior).collect();
        Ok(Self { space, matrix, masses, weights, inverse_priors, cost })
    }
}

/// The first units in seeded order that `budget` pays for, and their cost.
fn units_within_budget(units: &Units, budget: usize, seed: u64) -> (Vec<u32>, usize) {
    // Ranks are uniform, so only the units below a limit need sorting, unless most are unusable.
    let max_units = (budget / UNIT_COST) as u64;
    let mut limit = (u64::MAX / units.all().len().max(1) as u64).saturating_mul(max_units);
    loop {
        let mut ranked: Vec<(u64, u32)> = units
            .all()
            .into_par_iter()
            .with_min_len(1 << 14)
            .map(|unit| (rank(units.key(unit), seed), unit))
            .filter(|&(rank, _)| rank <= limit)
            .collect();
        ranked.sort_unstable();

        let mut drawn = Vec::new();
        let mut cost = 0;
        for &(_, unit) in &ranked {
            if cost < budget && units.is_usable(unit) {
                cost += units.length(unit) + UNIT_COST;
                drawn.push(unit);
            }
        }
        if cost >= budget || limit == u64::MAX {
            return (drawn, cost);
        }
        limit = limit.saturating_mul(4);
    }
}

/// A term's damped counts in the sample, beside those of an ordinary term in the same texts.
#[derive(Clone, Copy)]
struct Repeats {
    found: f32,
    expected: f32,
}

/// By slot: how much a term says about what a text is about.
///
/// A text repeats the words of its subject and uses other words once, so a term gains by being
/// repeated more than the terms beside it. Rarity only marks down the commonest terms, since it is
/// the fairly common ones that hold a topic together. The longer the texts, the more of their
/// common terms are mere style, and the further down the marking reaches.
fn topicality(sample: &Input, space: &TermSpace) -> Vec<f32> {
    let prior = Repeats { found: BURST_PRIOR, expected: BURST_PRIOR };
    let mut repeats_by_slot = vec![prior; space.columns() + 1];
    for &row in sample.rows {
        let entries = sample.vectors.row(row);
        let mean = entries.iter().map(|entry| entry.damped()).sum::<f32>() / entries.len() as f32;
        for entry in entries {
            let repeats = &mut repeats_by_slot[space.slot(entry.term()) as usize];
            repeats.found += entry.damped();
            repeats.expected += mean;
        }
    }

    let units = sample.rows.len() as f32 + 1.0;
    let mean_length = sample.vectors.entries.len() as f32 / units;
    // A term that fewer than one unit in this many holds is not marked down at all.
    let rare = mean_length.clamp(4.0, 64.0);
    let power = BURST_POWER * (mean_length / BURST_FULL_LENGTH).min(1.0);
    let mut weights = vec![0.0];
    for (&frequency, repeats) in space.frequencies().iter().zip(&repeats_by_slot[1..]) {
        let rarity = (units / frequency as f32).min(rare).log(rare);
        let burstiness = repeats.found / repeats.expected;
        weights.push(rarity * burstiness.powf(power));
    }
    weights
}

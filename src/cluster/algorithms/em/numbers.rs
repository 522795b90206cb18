//! Numeric features as points, and k-means on them, from which the Gaussian mixture starts.

use crate::cluster::algorithms::kmeans::draw;
use crate::cluster::shared::sample::{Random, lowest, rank};
use crate::cluster::{Input, UNCLUSTERED};
use crate::progress::{Cancelled, Progress};

const STARTS: usize = 8;
const PASSES: usize = 10;

/// The numeric features of a set. A value that is not finite is missing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Features<'a> {
    columns: &'a [Vec<f64>],
}

impl<'a> Features<'a> {
    pub fn new(input: &Input<'a>) -> Self {
        Self { columns: input.features }
    }

    /// Whether the document at a position has a value or a term to be clustered by.
    pub fn is_usable(&self, input: &Input, position: u32) -> bool {
        input.is_usable(position) || self.values(position).any(f64::is_finite)
    }

    /// The positions of up to `count` usable documents, in seeded order.
    pub fn sample(&self, input: &Input, count: usize, seed: u64) -> Vec<u32> {
        let usable = (0..input.rows.len() as u32).filter(|&p| self.is_usable(input, p));
        lowest(usable.map(|position| (rank(input.key(position), seed), position)), count)
    }

    /// The documents at `positions`, with each feature scaled to mean zero and variance one there.
    pub fn points(&self, positions: &[u32]) -> Points {
        let scale = |(index, column): (usize, &Vec<f64>)| {
            Scale::new(index, positions.iter().map(|&position| column[position as usize]).collect())
        };
        let scales = self.columns.iter().enumerate().filter_map(scale).collect();
        let mut points = Points { scales, values: Vec::new(), count: positions.len() };
        points.values = positions.iter().flat_map(|&p| self.point(&points, p)).collect();
        points
    }

    /// Any document's values on the scales of `points`.
    pub fn point(&self, points: &Points, position: u32) -> impl Iterator<Item = f64> {
        let value = move |scale: &Scale| self.columns[scale.column][position as usize];
        points.scales.iter().map(move |scale| scale.apply(value(scale)))
    }

    fn values(&self, position: u32) -> impl Iterator<Item = f64> {
        self.columns.iter().map(move |column| column[position as usize])
    }
}

#[derive(Clone, Copy, Debug)]
struct Scale {
    column: usize,
    /// The largest magnitude. Dividing by it first keeps squares from overflowing.
    unit: f64,
    mean: f64,
    deviation: f64,
}

impl Scale {
    /// None for a feature that does not vary, and so says nothing.
    fn new(column: usize, mut values: Vec<f64>) -> Option<Self> {
        values.retain(|value| value.is_finite());
        values.iter().find(|&&value| value != values[0])?;
        let unit = values.iter().fold(0.0, |unit, value| value.abs().max(unit));
        let count = values.len() as f64;
        let mean = values.iter().map(|value| value / unit).sum::<f64>() / count;
        let squares: f64 = values.iter().map(|value| (value / unit - mean).powi(2)).sum();
        Some(Self { column, unit, mean, deviation: (squares / count).sqrt() })
    }

    fn apply(&self, value: f64) -> f64 {
        // A wild value from outside the sample must still have a finite density.
        let standard = ((value / self.unit - self.mean) / self.deviation).clamp(-1e9, 1e9);
        if value.is_finite() { standard } else { f64::NAN }
    }
}

/// Standardised values, point by point. NaN is a missing value.
#[derive(Clone, Debug)]
pub struct Points {
    scales: Vec<Scale>,
    values: Vec<f64>,
    count: usize,
}

impl Points {
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn dimensions(&self) -> usize {
        self.scales.len()
    }

    pub fn point(&self, index: usize) -> &[f64] {
        &self.values[index * self.dimensions()..][..self.dimensions()]
    }

    /// Over the features that both have.
    pub fn square_distance(&self, index: usize, other: &[f64]) -> f64 {
        // `max` turns NaN into zero.
        self.point(index).iter().zip(other).map(|(a, b)| (a - b).powi(2).max(0.0)).sum()
    }

    /// No two points are further apart than this.
    pub fn diameter(&self) -> f64 {
        let reach = self.values.iter().fold(0.0, |reach, value| value.abs().max(reach));
        2.0 * reach * (self.dimensions() as f64).sqrt()
    }

    /// By point: a label of its own for each of up to k points that differ, by k-means++.
    pub fn seeds(&self, k: usize, random: &mut Random) -> Vec<u32> {
        let (mut labels, mut distances) =
            (vec![UNCLUSTERED; self.count], vec![f32::MAX; self.count]);
        for label in 0..k as u32 {
            let Some([seed]) = draw(&distances, random) else { break };
            labels[seed] = label;
            let centre = self.means(&[(seed, 0)], 1).remove(0);
            for (index, distance) in distances.iter_mut().enumerate() {
                *distance = distance.min(self.square_distance(index, &centre) as f32);
            }
        }
        labels
    }

    /// The tightest of several runs of k-means.
    pub fn kmeans(
        &self,
        k: usize,
        random: &mut Random,
        progress: &Progress,
    ) -> Result<Vec<u32>, Cancelled> {
        let mut best = (f64::INFINITY, Vec::new());
        for _ in 0..STARTS {
            let seeds = self.seeds(k, random).into_iter().enumerate();
            let mut labels: Vec<_> = seeds.filter(|seed| seed.1 != UNCLUSTERED).collect();
            let (k, mut spread) = (labels.len(), 0.0);
            for _ in 0..PASSES {
                progress.check()?;
                let means = self.means(&labels, k);
                (labels, spread) = (Vec::with_capacity(self.count), 0.0);
                for index in 0..self.count {
                    let distances = means.iter().map(|mean| self.square_distance(index, mean));
                    if let Some((distance, label)) =
                        distances.zip(0..).min_by(|a, b| a.0.total_cmp(&b.0))
                    {
                        labels.push((index, label));
                        spread += distance;
                    }
                }
            }
            if spread < best.0 {
                best = (spread, labels.into_iter().map(|(_, label)| label).collect());
            }
        }
        Ok(best.1)
    }

    /// The mean of each of k clusters; the overall mean, zero, where a cluster has no value.
    fn means(&self, labels: &[(usize, u32)], k: usize) -> Vec<Vec<f64>> {
        let mut sums = vec![vec![(0.0, 0.0); self.dimensions()]; k];
        for &(index, label) in labels {
            let values = sums[label as usize].iter_mut().zip(self.point(index));
            for ((sum, count), value) in values.filter(|(_, value)| !value.is_nan()) {
                *sum += value;
                *count += 1.0;
            }
        }
        let mean = |&(sum, count): &(f64, f64)| sum / count.max(1.0);
        sums.iter().map(|sums| sums.iter().map(mean).collect()).collect()
    }
}

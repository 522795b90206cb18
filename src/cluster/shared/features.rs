//! The numeric features of documents, as points on a common scale.

use super::sample::sample_from;
use crate::cluster::Input;

/// In standard deviations. A wild value from outside the sample must still have a finite density.
const MAX_STANDARD_SCORE: f64 = 1e9;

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
        input.is_usable(position)
            || self.columns.iter().any(|column| column[position as usize].is_finite())
    }

    /// The positions of up to `count` usable documents, in seeded order.
    pub fn sample(&self, input: &Input, count: usize, seed: u64) -> Vec<u32> {
        let usable =
            (0..input.rows.len() as u32).filter(|&position| self.is_usable(input, position));
        sample_from(input, usable, count, seed)
    }

    /// The documents at `positions`, with each feature scaled to mean zero and variance one there.
    pub fn points(&self, positions: &[u32]) -> Points {
        let mut scales = Vec::new();
        for (index, column) in self.columns.iter().enumerate() {
            let values = positions.iter().map(|&position| column[position as usize]).collect();
            if let Some(scale) = FeatureScale::new(index, values) {
                scales.push(scale);
            }
        }
        let values =
            positions.iter().flat_map(|&position| self.scaled(&scales, position)).collect();
        Points { scales, values, count: positions.len() }
    }

    /// Any document's values on the scales of `points`.
    pub fn point(&self, points: &Points, position: u32) -> Vec<f64> {
        self.scaled(&points.scales, position).collect()
    }

    fn scaled(&self, scales: &[FeatureScale], position: u32) -> impl Iterator<Item = f64> {
        scales.iter().map(move |scale| scale.apply(self.columns[scale.column][position as usize]))
    }
}

/// How one feature is standardised.
#[derive(Clone, Copy, Debug)]
struct FeatureScale {
    column: usize,
    /// The largest magnitude. Dividing by it first keeps squares from overflowing.
    unit: f64,
    mean: f64,
    deviation: f64,
}

impl FeatureScale {
    /// `None` for a feature that does not vary, and so says nothing.
    fn new(column: usize, mut values: Vec<f64>) -> Option<Self> {
        values.retain(|value| value.is_finite());
        if values.iter().all(|&value| value == values[0]) {
            return None;
        }
        let unit = largest_magnitude(&values);
        let count = values.len() as f64;
        let mean = values.iter().map(|value| value / unit).sum::<f64>() / count;
        let squares: f64 = values.iter().map(|value| (value / unit - mean).powi(2)).sum();
        Some(Self { column, unit, mean, deviation: (squares / count).sqrt() })
    }

    fn apply(&self, value: f64) -> f64 {
        if !value.is_finite() {
            return f64::NAN;
        }
        let score = (value / self.unit - self.mean) / self.deviation;
        score.clamp(-MAX_STANDARD_SCORE, MAX_STANDARD_SCORE)
    }
}

fn largest_magnitude(values: &[f64]) -> f64 {
    values.iter().map(|value| value.abs()).fold(0.0, f64::max)
}

/// Standardised values, point by point. NaN is a missing value.
#[derive(Clone, Debug)]
pub struct Points {
    scales: Vec<FeatureScale>,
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

    /// The squared distance of a point from `other`, over the features that both have.
    pub fn squared_distance(&self, index: usize, other: &[f64]) -> f64 {
        // `max` turns NaN into zero.
        self.point(index).iter().zip(other).map(|(a, b)| (a - b).powi(2).max(0.0)).sum()
    }

    /// No two points are further apart than this.
    pub fn diameter(&self) -> f64 {
        2.0 * largest_magnitude(&self.values) * (self.dimensions() as f64).sqrt()
    }
}

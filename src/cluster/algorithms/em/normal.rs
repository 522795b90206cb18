//! The normal distribution of one feature within one cluster.

use std::f64::consts::TAU;

/// As a share of the feature's variance. Without it, a cluster of equal values is infinitely dense.
const MIN_VARIANCE: f64 = 1e-6;
/// A cluster with less weight than this is in effect one document, such as a seed. It has no
/// spread of its own, so it takes the feature's.
const MIN_WEIGHT_FOR_VARIANCE: f64 = 1.5;

/// The weighted count, sum and sum of squares of some standardised values.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moments {
    weight: f64,
    sum: f64,
    sum_of_squares: f64,
}

impl Moments {
    #[inline]
    pub fn add(&mut self, value: f64, weight: f64) {
        self.weight += weight;
        self.sum += weight * value;
        self.sum_of_squares += weight * value * value;
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Normal {
    mean: f64,
    variance: f64,
    log_density_at_mean: f64,
}

impl Normal {
    pub fn fit(moments: &Moments) -> Self {
        let mean = moments.sum / moments.weight.max(f64::MIN_POSITIVE);
        let variance = if moments.weight < MIN_WEIGHT_FOR_VARIANCE {
            1.0
        } else {
            (moments.sum_of_squares / moments.weight - mean * mean).max(MIN_VARIANCE)
        };
        Self { mean, variance, log_density_at_mean: -(TAU * variance).ln() / 2.0 }
    }

    /// The square of a value's distance from the mean, in standard deviations.
    #[inline]
    pub fn squared_score(&self, value: f64) -> f64 {
        (value - self.mean).powi(2) / self.variance
    }

    #[inline]
    pub fn log_density(&self, value: f64) -> f64 {
        self.log_density_at_mean - self.squared_score(value) / 2.0
    }
}

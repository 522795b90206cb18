//! How far clusters compete for the same rows.
//!
//! Two halves of one topic both fit the rows of either, whatever their sizes, so the rows' shares
//! in them rise and fall together. Two small topics have no rows in common, however little
//! information their union would lose.

use super::mixture::Lanes;

/// A share below this adds too little to be worth a line of products.
const MIN_SHARE: f32 = 0.002;

/// The weighted sums, over the rows, of the products of their shares in each two clusters.
pub struct Overlap {
    /// By cluster and cluster.
    products: Vec<Vec<f32>>,
}

impl Overlap {
    pub fn new(k: usize) -> Self {
        Self { products: vec![vec![0.0; k]; k] }
    }

    /// Adds a row that has these shares.
    #[inline(always)]
    pub fn add(&mut self, shares: &[Lanes], weight: f32) {
        let shares = shares.as_flattened();
        for (products, &share) in self.products.iter_mut().zip(shares) {
            if share >= MIN_SHARE {
                for (product, other) in products.iter_mut().zip(shares) {
                    *product += weight * share * other;
                }
            }
        }
    }

    /// The covariance of the shares in each two clusters, whose true sizes are `masses`.
    ///
    /// A vague cluster has a little of every row, and so more shares than it has members. Each
    /// cluster's shares are therefore scaled to add up to its mass.
    pub fn covariance(&self, masses: &[f32]) -> Covariance {
        let k = self.products.len();
        let product =
            |a: usize, b: usize| f64::from(self.products[a][b] + self.products[b][a]) / 2.0;
        let masses: Vec<f64> = masses[..k].iter().map(|&mass| f64::from(mass.max(1.0))).collect();
        let mut scales = Vec::new();
        for (a, mass) in masses.iter().enumerate() {
            let shares: f64 = (0..k).map(|b| product(a, b)).sum();
            scales.push(mass / shares.max(1.0));
        }
        let scaled = |a: usize, b: usize| product(a, b) * scales[a] * scales[b];

        let total_mass: f64 = masses.iter().sum();
        let sums: Vec<f64> = (0..k).map(|a| (0..k).map(|b| scaled(a, b)).sum()).collect();
        let total: f64 = sums.iter().sum();
        let mut values = vec![vec![0.0; k]; k];
        for a in 0..k {
            for b in 0..k {
                let share_a = masses[a] / total_mass;
                let share_b = masses[b] / total_mass;
                let by_chance = sums[a] * share_b + sums[b] * share_a - total * share_a * share_b;
                values[a][b] = scaled(a, b) - by_chance;
            }
        }
        Covariance(values)
    }
}

/// By cluster and cluster: the covariance of the rows' shares in them.
pub struct Covariance(Vec<Vec<f64>>);

impl Covariance {
    /// From -1 to 1. It is zero if either cluster is empty.
    pub fn correlation(&self, a: usize, b: usize) -> f64 {
        let variances = self.0[a][a] * self.0[b][b];
        if variances > 0.0 { self.0[a][b] / variances.sqrt() } else { 0.0 }
    }

    /// Makes `kept` stand for the union of two clusters, in which a row's share is the sum.
    pub fn merge(&mut self, absorbed: usize, kept: usize) {
        for line in &mut self.0 {
            line[kept] += line[absorbed];
        }
        for other in 0..self.0.len() {
            self.0[kept][other] += self.0[absorbed][other];
        }
    }
}

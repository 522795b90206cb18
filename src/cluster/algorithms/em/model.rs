//! A mixture in which each term is a Bernoulli variable and each number a normal one, all
//! independent within a cluster, fitted by expectation maximisation.

use std::f64::consts::TAU;

use rayon::prelude::*;

use super::numbers::Points;
use crate::cluster::shared::weighted::cluster_count;
use crate::progress::{Cancelled, Progress};
use crate::vector::{Cell, DenseVectors, Matrix};

const MOST_STEPS: usize = 200;
/// The fit is stable when a step shifts less than this share of the documents' membership.
const STABLE: f64 = 2e-5;
/// The same with terms, where steps cost more and a few documents drift for hundreds of them.
const STABLE_WITH_TERMS: f64 = 2e-3;
/// Smaller memberships add nothing to an `f32` sum, and nearly all are smaller.
const NEGLIGIBLE: f32 = 1e-8;
/// As a share of the feature's variance. Without it, a cluster of equal values is infinitely dense.
const VARIANCE_FLOOR: f64 = 1e-6;

/// The documents that a mixture is fitted to.
#[derive(Clone, Copy, Debug)]
pub struct EmData<'a> {
    /// Weights of one, for the terms that each document holds.
    pub terms: &'a Matrix,
    pub points: &'a Points,
}

#[derive(Clone, Debug)]
pub struct EmModel {
    /// By cluster: ln p.
    priors: Vec<f64>,
    /// By cluster: the log-probability of a document with no terms, so that a document costs only
    /// the terms that it has.
    all_absent: Vec<f64>,
    /// ln q - ln(1 - q): what a term adds by being present.
    log_odds: DenseVectors,
    /// By cluster, and then by feature.
    normals: Vec<Vec<Normal>>,
}

#[derive(Clone, Copy, Debug)]
struct Normal {
    mean: f64,
    variance: f64,
    /// The log-density at the mean.
    peak: f64,
}

impl EmModel {
    /// Fits a mixture from the clusters in `labels`, which need not cover every document. Also
    /// returns its log-likelihood.
    pub fn fit(
        data: EmData,
        labels: &[u32],
        progress: &Progress,
    ) -> Result<(Self, f64), Cancelled> {
        let k = cluster_count(labels).max(1);
        let mut memberships = certain(labels, k);
        let stable = if data.terms.columns() > 0 { STABLE_WITH_TERMS } else { STABLE };
        let mut steps = 0;
        loop {
            steps += 1;
            let model = Self::maximise(data, &memberships, k, progress)?;
            let (next, likelihood) = model.expect(data, progress)?;
            let shifts = next.iter().zip(&memberships).map(|(a, b)| f64::from((a - b).abs()));
            if steps == MOST_STEPS || shifts.sum::<f64>() <= 2.0 * stable * labels.len() as f64 {
                return Ok((model, likelihood));
            }
            memberships = next;
        }
    }

    pub fn k(&self) -> usize {
        self.priors.len()
    }

    /// Writes ln P(cluster | document) for each cluster to `logs`, and returns ln P(document).
    pub fn posterior(&self, terms: &[Cell], point: &[f64], logs: &mut [f32]) -> f64 {
        self.log_odds.products(terms, logs);
        let joint = |(cluster, &present): (usize, &f32)| {
            // A document with numbers but no text has missing terms, not absent ones.
            let absent =
                if terms.is_empty() && !point.is_empty() { 0.0 } else { self.all_absent[cluster] };
            let density: f64 =
                self.known(cluster, point).map(|(n, square)| n.peak - square / 2.0).sum();
            self.priors[cluster] + absent + f64::from(present) + density
        };
        let joints: Vec<_> = logs.iter().enumerate().map(joint).collect();
        let total = log_sum(joints.iter().copied());
        logs.iter_mut().zip(joints).for_each(|(log, joint)| *log = (joint - total) as f32);
        total
    }

    /// One at the cluster's mean, falling toward zero with the distance in standard deviations.
    pub fn closeness(&self, cluster: usize, point: &[f64]) -> f32 {
        (1.0 / (1.0 + self.known(cluster, point).map(|(_, square)| square).sum::<f64>())) as f32
    }

    /// For each value that is not missing: its distribution, and its squared standard score.
    fn known(&self, cluster: usize, point: &[f64]) -> impl Iterator<Item = (&Normal, f64)> {
        let known = self.normals[cluster].iter().zip(point).filter(|(_, value)| !value.is_nan());
        known.map(|(normal, value)| (normal, (value - normal.mean).powi(2) / normal.variance))
    }

    /// The E step: P(cluster | document) by document and then cluster, and the log-likelihood.
    fn expect(&self, data: EmData, progress: &Progress) -> Result<(Vec<f32>, f64), Cancelled> {
        let mut memberships = vec![0.0; data.terms.rows() * self.k()];
        let documents = memberships.par_chunks_mut(self.k()).enumerate().with_min_len(256);
        let likelihoods = documents.map(|(row, shares)| {
            progress.check()?;
            let likelihood = self.posterior(data.terms.row(row), data.points.point(row), shares);
            shares
                .iter_mut()
                .for_each(|share| *share = if *share < -30.0 { 0.0 } else { share.exp() });
            Ok(likelihood)
        });
        let likelihood = likelihoods.collect::<Result<Vec<_>, _>>()?.iter().sum();
        Ok((memberships, likelihood))
    }

    /// The M step.
    fn maximise(
        data: EmData,
        memberships: &[f32],
        k: usize,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let mut table = DenseVectors::new(data.terms.columns(), k);
        let (mut sizes, mut texts) = (vec![1e-9; k], vec![0.0; k]);
        let mut moments = vec![vec![[0.0; 3]; data.points.dimensions()]; k];
        for (row, (terms, shares)) in data.terms.iter().zip(memberships.chunks(k)).enumerate() {
            progress.check()?;
            let point = data.points.point(row);
            for (cluster, &share) in shares.iter().enumerate().filter(|(_, s)| **s > NEGLIGIBLE) {
                table.add(cluster, terms, share);
                let share = f64::from(share);
                sizes[cluster] += share;
                texts[cluster] += if terms.is_empty() && !point.is_empty() { 0.0 } else { share };
                for (sums, x) in moments[cluster].iter_mut().zip(point).filter(|m| !m.1.is_nan()) {
                    *sums = [sums[0] + share, sums[1] + share * x, sums[2] + share * x * x];
                }
            }
        }
        let total: f64 = sizes.iter().sum();
        let priors: Vec<_> = sizes.iter().map(|size| size / total).collect();
        let logs = |cluster: usize, holders: f32| {
            let q =
                ((priors[cluster] + f64::from(holders)) / (texts[cluster] + 1.0)).min(1.0 - 1e-9);
            let absent = (1.0 - q).ln();
            ((q.ln() - absent) as f32, absent)
        };
        // Most terms are in no document of a given cluster.
        let unheld: Vec<_> = (0..k).map(|cluster| logs(cluster, 0.0)).collect();
        let mut all_absent = vec![0.0; k];
        for column in 0..table.columns() {
            for (cluster, value) in table.line_mut(column).iter_mut().enumerate() {
                let (odds, absent) =
                    if *value == 0.0 { unheld[cluster] } else { logs(cluster, *value) };
                *value = odds;
                all_absent[cluster] += absent;
            }
        }
        Ok(Self {
            priors: priors.into_iter().map(f64::ln).collect(),
            all_absent,
            log_odds: table,
            normals: moments
                .into_iter()
                .map(|m| m.into_iter().map(Normal::new).collect())
                .collect(),
        })
    }
}

impl Normal {
    /// From the weighted count, sum and sum of squares of standardised values.
    fn new([count, sum, squares]: [f64; 3]) -> Self {
        let mean = sum / count.max(f64::MIN_POSITIVE);
        // A lone document, such as a seed, has no spread of its own, so it takes the feature's.
        let variance =
            if count < 1.5 { 1.0 } else { (squares / count - mean * mean).max(VARIANCE_FLOOR) };
        Self { mean, variance, peak: -(TAU * variance).ln() / 2.0 }
    }
}

/// Memberships of one in the labelled cluster, and zero elsewhere.
fn certain(labels: &[u32], k: usize) -> Vec<f32> {
    labels.iter().flat_map(|&label| (0..k as u32).map(move |c| f32::from(c == label))).collect()
}

/// The logarithm of the sum of numbers that are given as logarithms.
pub fn log_sum(logs: impl Iterator<Item = f64> + Clone) -> f64 {
    let top = logs.clone().fold(f64::NEG_INFINITY, f64::max);
    top + logs.map(|log| log - top).filter(|&gap| gap > -40.0).map(f64::exp).sum::<f64>().ln()
}

#[cfg(test)]
mod tests {
    use super::super::Features;
    use super::*;
    use crate::cluster::UNCLUSTERED;

    fn assert_near(actual: impl Iterator<Item = f64>, expected: &[f64]) {
        let actual: Vec<_> = actual.collect();
        let near = |(a, b): (&f64, &f64)| (a - b).abs() < 2e-6;
        assert!(
            actual.len() == expected.len() && actual.iter().zip(expected).all(near),
            "{actual:?}"
        );
    }

    #[test]
    fn one_step_on_four_documents_gives_the_worked_values() {
        let mut terms = Matrix::new(4);
        for columns in [&[0, 1][..], &[0], &[2, 3], &[1, 2]] {
            terms.push(columns.iter().map(|&column| Cell { column, weight: 1.0 }));
        }
        let data = EmData { terms: &terms, points: &Features::default().points(&[0, 1, 2, 3]) };
        let progress = Progress::default();
        let first_q = |model: &EmModel| {
            let q = |column| 1.0 / (1.0 + f64::from(-model.log_odds.line(column)[0]).exp());
            [0, 1, 2, 3].map(q).into_iter()
        };

        let seeds = certain(&[0, UNCLUSTERED, 1, UNCLUSTERED], 2);
        let start = EmModel::maximise(data, &seeds, 2, &progress).unwrap();
        assert_near(first_q(&start), &[0.75, 0.75, 0.25, 0.25]);

        let (memberships, _) = start.expect(data, &progress).unwrap();
        let first = memberships.iter().step_by(2).map(|&share| f64::from(share));
        assert_near(first, &[0.987805, 0.9, 0.012195, 0.5]);

        let next = EmModel::maximise(data, &memberships, 2, &progress).unwrap();
        assert_near(next.priors.iter().map(|prior| 4.0 * prior.exp()), &[2.4, 1.6]);
        assert_near(first_q(&next), &[0.731707, 0.614060, 0.327116, 0.180057]);
    }
}

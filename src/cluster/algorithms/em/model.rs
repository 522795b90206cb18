//! A mixture in which each term is a Bernoulli variable and each number a normal one, all
//! independent within a cluster, fitted by expectation maximisation.

use rayon::prelude::*;

use super::normal::{Moments, Normal};
use crate::cluster::shared::features::Points;
use crate::cluster::shared::labels::cluster_count;
use crate::progress::{Cancelled, Progress};
use crate::vector::{Cell, DenseVectors, Matrix};

/// A bound on the time taken, for a fit that does not become stable.
const MAX_STEPS: usize = 200;
/// The fit is stable when a step shifts less than this share of the documents' membership.
const STABLE_SHIFT: f64 = 2e-5;
/// The same with terms, where steps cost more and a few documents drift for hundreds of them.
const STABLE_SHIFT_WITH_TERMS: f64 = 2e-3;
/// Smaller memberships add nothing to an `f32` sum, and nearly all are smaller.
const NEGLIGIBLE_MEMBERSHIP: f32 = 1e-8;
/// A membership with a lower logarithm is far below that, and is taken as zero to save an `exp`.
const NEGLIGIBLE_LOG_MEMBERSHIP: f32 = -30.0;
/// A number whose logarithm is this far below another's adds nothing to it in an `f64`.
const NEGLIGIBLE_LOG_RATIO: f64 = -40.0;
/// Keeps probabilities away from zero and one, where their logarithms would be infinite.
const EPSILON: f64 = 1e-9;
/// Fewer documents are not worth handing to another thread.
const MIN_ROWS_PER_TASK: usize = 256;

/// The documents that a mixture is fitted to.
#[derive(Clone, Copy, Debug)]
pub struct EmData<'a> {
    /// Weights of one, for the terms that each document holds.
    pub terms: &'a Matrix,
    pub points: &'a Points,
}

/// A fitted model, and how well it explains the data.
pub struct EmFit {
    pub model: EmModel,
    pub log_likelihood: f64,
}

#[derive(Clone, Debug)]
pub struct EmModel {
    /// By cluster: the logarithm of its share of the documents.
    log_priors: Vec<f64>,
    /// By cluster: the log-probability that all terms are absent. Starting from this, a document
    /// costs only the terms that it has.
    log_all_absent: Vec<f64>,
    /// By term and cluster: what the term adds by being present. That is ln q - ln(1 - q), where q
    /// is the probability that a member holds it.
    log_odds: DenseVectors,
    /// By cluster, and then by feature.
    normals: Vec<Vec<Normal>>,
}

impl EmModel {
    /// Fits a mixture from the clusters in `labels`, which need not cover every document.
    pub fn fit(data: EmData, labels: &[u32], progress: &Progress) -> Result<EmFit, Cancelled> {
        let k = cluster_count(labels).max(1);
        let has_terms = data.terms.columns() > 0;
        let stable_shift = if has_terms { STABLE_SHIFT_WITH_TERMS } else { STABLE_SHIFT };
        // Membership that shifts is counted twice: where it leaves and where it arrives.
        let stable_change = 2.0 * stable_shift * labels.len() as f64;
        let mut memberships = hard_memberships(labels, k);
        let mut steps = 0;
        loop {
            steps += 1;
            let model = Self::maximise(data, &memberships, k, progress)?;
            let (next, log_likelihood) = model.expect(data, progress)?;
            let change: f64 =
                next.iter().zip(&memberships).map(|(a, b)| f64::from((a - b).abs())).sum();
            if steps == MAX_STEPS || change <= stable_change {
                return Ok(EmFit { model, log_likelihood });
            }
            memberships = next;
        }
    }

    pub fn k(&self) -> usize {
        self.log_priors.len()
    }

    /// Writes ln P(cluster | document) for each cluster to `logs`, and returns ln P(document).
    pub fn posterior(&self, terms: &[Cell], point: &[f64], logs: &mut [f32]) -> f64 {
        self.log_odds.products(terms, logs);
        let has_text = has_text(terms, point);
        let mut log_joints = Vec::with_capacity(logs.len());
        for (cluster, &present) in logs.iter().enumerate() {
            let absent = if has_text { self.log_all_absent[cluster] } else { 0.0 };
            let known = self.known_values(cluster, point);
            let density: f64 = known.map(|(normal, &value)| normal.log_density(value)).sum();
            log_joints.push(self.log_priors[cluster] + absent + f64::from(present) + density);
        }
        let log_total = log_sum_exp(log_joints.iter().copied());
        for (log, log_joint) in logs.iter_mut().zip(log_joints) {
            *log = (log_joint - log_total) as f32;
        }
        log_total
    }

    /// Each of a point's values that is not missing, with its distribution in a cluster.
    fn known_values<'a>(
        &'a self,
        cluster: usize,
        point: &'a [f64],
    ) -> impl Iterator<Item = (&'a Normal, &'a f64)> {
        self.normals[cluster].iter().zip(point).filter(|(_, value)| !value.is_nan())
    }

    /// The E step: P(cluster | document) by document and then cluster, and the log-likelihood.
    fn expect(&self, data: EmData, progress: &Progress) -> Result<(Vec<f32>, f64), Cancelled> {
        let mut memberships = vec![0.0; data.terms.rows() * self.k()];
        let rows = memberships.par_chunks_mut(self.k()).enumerate().with_min_len(MIN_ROWS_PER_TASK);
        let by_row = rows.map(|(row, shares)| {
            progress.check()?;
            let log_likelihood =
                self.posterior(data.terms.row(row), data.points.point(row), shares);
            for share in shares {
                *share = if *share < NEGLIGIBLE_LOG_MEMBERSHIP { 0.0 } else { share.exp() };
            }
            Ok(log_likelihood)
        });
        // They are summed in order, so that the number of threads changes nothing.
        let by_row = by_row.collect::<Result<Vec<f64>, _>>()?;
        Ok((memberships, by_row.iter().sum()))
    }

    /// The M step: the model that best explains the memberships.
    fn maximise(
        data: EmData,
        memberships: &[f32],
        k: usize,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        // Each of these is by cluster, with a document counted by its membership.
        let mut term_counts = DenseVectors::new(data.terms.columns(), k);
        let mut sizes = vec![EPSILON; k];
        let mut text_counts = vec![0.0; k];
        let mut moments = vec![vec![Moments::default(); data.points.dimensions()]; k];
        for (row, (terms, shares)) in data.terms.iter().zip(memberships.chunks(k)).enumerate() {
            progress.check()?;
            let point = data.points.point(row);
            for (cluster, &share) in shares.iter().enumerate() {
                if share <= NEGLIGIBLE_MEMBERSHIP {
                    continue;
                }
                term_counts.add(cluster, terms, share);
                let share = f64::from(share);
                sizes[cluster] += share;
                if has_text(terms, point) {
                    text_counts[cluster] += share;
                }
                for (moments, &value) in moments[cluster].iter_mut().zip(point) {
                    if !value.is_nan() {
                        moments.add(value, share);
                    }
                }
            }
        }

        let total: f64 = sizes.iter().sum();
        let priors: Vec<f64> = sizes.iter().map(|size| size / total).collect();
        let (log_odds, log_all_absent) = fit_terms(term_counts, &text_counts, &priors);
        let fit_normals = |moments: &Vec<Moments>| moments.iter().map(Normal::fit).collect();
        Ok(Self {
            log_priors: priors.into_iter().map(f64::ln).collect(),
            log_all_absent,
            log_odds,
            normals: moments.iter().map(fit_normals).collect(),
        })
    }
}

/// Turns the terms' counts into the model's `log_odds`, and returns those with `log_all_absent`.
fn fit_terms(
    mut counts: DenseVectors,
    text_counts: &[f64],
    priors: &[f64],
) -> (DenseVectors, Vec<f64>) {
    let log_odds_and_absent = |cluster: usize, count: f32| {
        // The prior smooths the count, so that no term is impossible.
        let present = (priors[cluster] + f64::from(count)) / (text_counts[cluster] + 1.0);
        let present = present.min(1.0 - EPSILON);
        let log_absent = (1.0 - present).ln();
        ((present.ln() - log_absent) as f32, log_absent)
    };
    // Most terms are in no document of a given cluster, so that case is worked out only once.
    let for_zero: Vec<_> =
        (0..priors.len()).map(|cluster| log_odds_and_absent(cluster, 0.0)).collect();
    let mut log_all_absent = vec![0.0; priors.len()];
    for column in 0..counts.columns() {
        for (cluster, value) in counts.line_mut(column).iter_mut().enumerate() {
            let (log_odds, log_absent) = if *value == 0.0 {
                for_zero[cluster]
            } else {
                log_odds_and_absent(cluster, *value)
            };
            *value = log_odds;
            log_all_absent[cluster] += log_absent;
        }
    }
    (counts, log_all_absent)
}

/// A document with numbers but no terms has no text: its terms are unknown, not absent.
#[inline]
fn has_text(terms: &[Cell], point: &[f64]) -> bool {
    !terms.is_empty() || point.is_empty()
}

/// Memberships of one in the labelled cluster, and zero elsewhere.
fn hard_memberships(labels: &[u32], k: usize) -> Vec<f32> {
    let mut memberships = vec![0.0; labels.len() * k];
    for (shares, &label) in memberships.chunks_mut(k).zip(labels) {
        if let Some(share) = shares.get_mut(label as usize) {
            *share = 1.0;
        }
    }
    memberships
}

/// The logarithm of the sum of numbers that are given as logarithms.
pub fn log_sum_exp(logs: impl Iterator<Item = f64> + Clone) -> f64 {
    // Dividing by the largest first keeps the numbers from vanishing.
    let largest = logs.clone().fold(f64::NEG_INFINITY, f64::max);
    let log_ratios = logs.map(|log| log - largest).filter(|&ratio| ratio > NEGLIGIBLE_LOG_RATIO);
    largest + log_ratios.map(f64::exp).sum::<f64>().ln()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluster::UNCLUSTERED;
    use crate::cluster::shared::features::Features;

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

        let seeds = hard_memberships(&[0, UNCLUSTERED, 1, UNCLUSTERED], 2);
        let start = EmModel::maximise(data, &seeds, 2, &progress).unwrap();
        assert_near(first_q(&start), &[0.75, 0.75, 0.25, 0.25]);

        let (memberships, _) = start.expect(data, &progress).unwrap();
        let first = memberships.iter().step_by(2).map(|&share| f64::from(share));
        assert_near(first, &[0.987805, 0.9, 0.012195, 0.5]);

        let next = EmModel::maximise(data, &memberships, 2, &progress).unwrap();
        assert_near(next.log_priors.iter().map(|prior| 4.0 * prior.exp()), &[2.4, 1.6]);
        assert_near(first_q(&next), &[0.731707, 0.614060, 0.327116, 0.180057]);
    }
}

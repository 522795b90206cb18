//! Soft clustering by expectation maximisation: `em` over the terms that documents hold, and
//! `gaussian` over numeric features as well.

mod model;
mod normal;
mod start;
#[cfg(test)]
mod tests;

use rayon::prelude::*;

use self::model::{EmData, EmFit, EmModel, log_sum_exp};
use super::kmeans;
use crate::cluster::shared::features::{Features, Points};
use crate::cluster::shared::sample::Random;
use crate::cluster::shared::space::TermSpace;
use crate::cluster::shared::weighted::sample_note;
use crate::cluster::{Input, Params, Partition, UNCLUSTERED, WeightedSample};
use crate::progress::{Cancelled, Progress};
use crate::vector::{Cell, Matrix, largest};

/// A term is left out if fewer than one document in this many holds it. Rare terms tie a document
/// to whichever cluster it starts in.
const RARE_ONE_IN: usize = 400;
/// The number of clusters is chosen on a sample this small, since it is fitted once for every k.
const CHOOSE_K_SAMPLE_SIZE: usize = 2_000;
/// Each further k costs another fit, and leaves fewer points to estimate each cluster from.
const MAX_CLUSTERS_TRIED: usize = 12;

/// A mixture over terms alone.
pub fn em(
    input: &Input,
    k: usize,
    params: &Params,
    progress: &Progress,
) -> Result<Partition, Cancelled> {
    cluster_softly(input, Features::default(), k, params, progress)
}

/// A mixture over terms and numeric features.
pub fn gaussian(
    input: &Input,
    k: usize,
    params: &Params,
    progress: &Progress,
) -> Result<Partition, Cancelled> {
    cluster_softly(input, Features::new(input), k, params, progress)
}

/// The number of clusters that the Bayesian information criterion gives the numeric features, if
/// any of them varies.
pub fn choose_k(input: &Input, seed: u64, progress: &Progress) -> Result<Option<usize>, Cancelled> {
    let features = Features::new(input);
    let points = features.points(&features.sample(input, CHOOSE_K_SAMPLE_SIZE, seed));
    if points.dimensions() == 0 {
        return Ok(None);
    }
    let mut no_terms = Matrix::new(0);
    for _ in 0..points.count() {
        no_terms.push([]);
    }
    let data = EmData { terms: &no_terms, points: &points };
    let criterion_and_k = |k| {
        let labels = start::kmeans_on_points(&points, k, &mut Random::new(seed), progress)?;
        let EmFit { model, log_likelihood } = EmModel::fit(data, &labels, progress)?;
        // Each cluster has a share, and a mean and a variance for each feature. Shares add up to one.
        let parameters = model.k() * (2 * points.dimensions() + 1) - 1;
        let criterion = parameters as f64 * (points.count() as f64).ln() - 2.0 * log_likelihood;
        Ok((criterion, model.k()))
    };
    let candidates = (1..MAX_CLUSTERS_TRIED + 1).into_par_iter();
    let scored = candidates.map(criterion_and_k).collect::<Result<Vec<_>, _>>()?;
    let best = scored.into_iter().min_by(|(a, _), (b, _)| a.total_cmp(b));
    Ok(best.map(|(_, k)| k))
}

fn cluster_softly(
    input: &Input,
    features: Features,
    k: usize,
    params: &Params,
    progress: &Progress,
) -> Result<Partition, Cancelled> {
    let positions = features.sample(input, kmeans::sample_size(k), params.seed);
    let sample = WeightedSample::new(input, positions, params.similarity, progress)?;
    let min_frequency = (sample.positions.len() / RARE_ONE_IN).max(1) as u32;
    let encoder = EmEncoder {
        input,
        space: TermSpace::new(
            input,
            &sample.positions,
            min_frequency,
            params.similarity,
            progress,
        )?,
        features,
        points: features.points(&sample.positions),
    };
    let terms = encoder.term_matrix(&sample.positions);
    let data = EmData { terms: &terms, points: &encoder.points };

    let mut fits = Vec::new();
    for labels in start::starting_labels(&sample, data.points, k, params, progress)? {
        fits.push(EmModel::fit(data, &labels, progress)?);
    }
    let best = fits.into_iter().max_by(|a, b| a.log_likelihood.total_cmp(&b.log_likelihood));
    let Some(EmFit { model, .. }) = best else { return Ok(Partition::default()) };

    let (labels, log_probabilities) = classify_all(&encoder, &model, progress)?;
    let mut partition = Partition::new(input, labels.clone());
    partition.log_probabilities =
        Some(renumber(&log_probabilities, model.k(), &labels, &partition));
    partition.note = sample_note(sample.positions.len(), &labels);
    Ok(partition)
}

/// Turns the documents of a set into what the model takes.
struct EmEncoder<'a> {
    input: &'a Input<'a>,
    /// The terms that are not rare.
    space: TermSpace,
    features: Features<'a>,
    /// The sample's features, which set the scale for all documents.
    points: Points,
}

impl EmEncoder<'_> {
    /// Replaces `row` by a weight of one for each term of the space that a document holds.
    fn terms(&self, position: u32, row: &mut Vec<Cell>) {
        self.space.weigh(self.input.entries(position), row);
        for cell in row {
            cell.weight = 1.0;
        }
    }

    fn term_matrix(&self, positions: &[u32]) -> Matrix {
        let mut matrix = Matrix::new(self.space.columns());
        let mut row = Vec::new();
        for &position in positions {
            self.terms(position, &mut row);
            matrix.push(row.iter().copied());
        }
        matrix
    }
}

/// Gives every document of the set its most probable component. Also returns, by position and
/// then by component, ln P(component | document).
fn classify_all(
    encoder: &EmEncoder,
    model: &EmModel,
    progress: &Progress,
) -> Result<(Vec<u32>, Vec<f32>), Cancelled> {
    let classify = |terms: &mut Vec<Cell>, (position, logs): (usize, &mut [f32])| {
        progress.check()?;
        let position = position as u32;
        if !encoder.features.is_usable(encoder.input, position) {
            return Ok(UNCLUSTERED);
        }
        encoder.terms(position, terms);
        let point = encoder.features.point(&encoder.points, position);
        model.posterior(terms, &point, logs);
        let (label, _) = largest(logs);
        Ok(label as u32)
    };
    let mut logs = vec![f32::NEG_INFINITY; encoder.input.rows.len() * model.k()];
    let documents = logs.par_chunks_mut(model.k()).enumerate();
    let labels = documents.map_init(Vec::new, classify).collect::<Result<Vec<_>, _>>()?;
    Ok((labels, logs))
}

/// Puts the model's k log-probabilities for each document in the partition's order. A component
/// that won no document is not a cluster, so the others share out its probability.
fn renumber(logs: &[f32], k: usize, labels: &[u32], partition: &Partition) -> Vec<f32> {
    let mut component_by_cluster = vec![0; partition.clusters];
    for (&label, &cluster) in labels.iter().zip(&partition.assignment) {
        if label != UNCLUSTERED {
            component_by_cluster[cluster as usize] = label as usize;
        }
    }
    let lost_components = partition.clusters < k;
    let mut renumbered = Vec::with_capacity(labels.len() * partition.clusters);
    for (logs, &label) in logs.chunks(k).zip(labels) {
        let kept = component_by_cluster.iter().map(|&component| logs[component]);
        let log_total = if lost_components && label != UNCLUSTERED {
            log_sum_exp(kept.clone().map(f64::from)) as f32
        } else {
            0.0
        };
        renumbered.extend(kept.map(|log| log - log_total));
    }
    renumbered
}

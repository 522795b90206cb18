//! Soft clustering: `em` over the terms that documents hold, and `gaussian` over numbers as well.

mod model;
mod numbers;

use model::{EmData, EmModel, log_sum};
pub use numbers::Features;
use numbers::Points;
use rayon::prelude::*;

use crate::cluster::algorithms::kmeans::{refine, sample_limit, seeds};
use crate::cluster::shared::assignment::Assignment;
use crate::cluster::shared::nearest::Centroids;
use crate::cluster::shared::sample::Random;
use crate::cluster::shared::space::TermSpace;
use crate::cluster::shared::weighted::{WeightedSample, sample_note};
use crate::cluster::{Algorithm, Init, Input, Params, Partition, UNCLUSTERED};
use crate::progress::{Cancelled, Progress};
use crate::vector::{Cell, Matrix, largest};

const KMEANS_PASSES: usize = 8;
/// A term is left out if fewer than one document in this many holds it. Rare terms tie a document
/// to whichever cluster it starts in.
const RARE: usize = 400;
/// The number of clusters is chosen on this many documents.
const COUNT_SAMPLE: usize = 2_000;
const MOST_CLUSTERS_TRIED: usize = 12;

pub fn mixture(
    input: &Input,
    k: usize,
    params: &Params,
    progress: &Progress,
) -> Result<Partition, Cancelled> {
    let gaussian = params.algorithm == Algorithm::Gaussian;
    let numbers = if gaussian { Features::new(input) } else { Features::default() };
    let positions = numbers.sample(input, sample_limit(k), params.seed);
    let set = WeightedSample::new(input, positions, params.similarity, progress)?;
    let fewest = (set.positions.len() / RARE).max(1) as u32;
    let space = TermSpace::new(input, &set.positions, fewest, params.similarity, progress)?;
    let (mut terms, mut row) = (Matrix::new(space.columns()), Vec::new());
    for &position in &set.positions {
        presence(input, &space, position, &mut row);
        terms.push(row.iter().copied());
    }
    let points = numbers.points(&set.positions);

    let mut fits = Vec::new();
    for labels in starts(&set, &points, k, params, progress)? {
        fits.push(EmModel::fit(EmData { terms: &terms, points: &points }, &labels, progress)?);
    }
    let Some((model, _)) = fits.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)) else {
        return Ok(Partition::default());
    };

    let mut logs = vec![f32::NEG_INFINITY; input.rows.len() * model.k()];
    let documents = logs.par_chunks_mut(model.k()).enumerate();
    let chosen = documents.map_init(Vec::new, |row, (position, logs)| {
        progress.check()?;
        if !numbers.is_usable(input, position as u32) {
            return Ok((UNCLUSTERED, 0.0));
        }
        presence(input, &space, position as u32, row);
        let point: Vec<_> = numbers.point(&points, position as u32).collect();
        model.posterior(row, &point, logs);
        let (label, _) = largest(logs);
        Ok((label as u32, model.closeness(label, &point)))
    });
    let (labels, mut scores): (Vec<_>, _) =
        chosen.collect::<Result<Vec<_>, _>>()?.into_iter().unzip();
    if set.matrix.columns() > 0 {
        let sampled: Vec<_> = set.positions.iter().map(|&p| labels[p as usize]).collect();
        let centroids = Centroids::new(&set.matrix, &sampled, params.similarity);
        scores = centroids.place(input, &set.space, &labels, progress)?.scores;
    }
    let partition = Partition::new(input, Assignment { labels: labels.clone(), scores });
    Ok(Partition {
        log_probabilities: Some(renumber(&logs, model.k(), &labels, &partition)),
        note: sample_note(set.positions.len(), &labels),
        ..partition
    })
}

/// The number of clusters that the Bayesian information criterion gives the numeric features, if
/// any of them varies.
pub fn best_count(
    input: &Input,
    seed: u64,
    progress: &Progress,
) -> Result<Option<usize>, Cancelled> {
    let numbers = Features::new(input);
    let points = numbers.points(&numbers.sample(input, COUNT_SAMPLE, seed));
    if points.dimensions() == 0 {
        return Ok(None);
    }
    let mut terms = Matrix::new(0);
    (0..points.count()).for_each(|_| terms.push([]));
    let scored = (1..MOST_CLUSTERS_TRIED + 1).into_par_iter().map(|k| {
        let labels = points.kmeans(k, &mut Random::new(seed), progress)?;
        let (model, likelihood) =
            EmModel::fit(EmData { terms: &terms, points: &points }, &labels, progress)?;
        let parameters = model.k() * (2 * points.dimensions() + 1) - 1;
        Ok((parameters as f64 * (points.count() as f64).ln() - 2.0 * likelihood, model.k()))
    });
    let scored = scored.collect::<Result<Vec<_>, _>>()?;
    Ok(scored.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, k)| k))
}

/// Labels to start from: by the terms, by the numbers, or one of each.
fn starts(
    set: &WeightedSample,
    points: &Points,
    k: usize,
    params: &Params,
    progress: &Progress,
) -> Result<Vec<Vec<u32>>, Cancelled> {
    let (mut starts, mut random) = (Vec::new(), Random::new(params.seed));
    if points.dimensions() > 0 {
        starts.push(match params.init {
            Init::Kmeans => points.kmeans(k, &mut random, progress)?,
            Init::Seeds => points.seeds(k, &mut random),
        });
    }
    if set.matrix.columns() > 0 || starts.is_empty() {
        let seeds = seeds(&set.matrix, k, &mut random, progress)?;
        starts.push(match params.init {
            Init::Kmeans => refine(&set.matrix, seeds, KMEANS_PASSES, params.similarity, progress)?,
            Init::Seeds => seeds,
        });
    }
    Ok(starts)
}

/// Replaces `row` by a weight of one for each term of the space that a document holds.
fn presence(input: &Input, space: &TermSpace, position: u32, row: &mut Vec<Cell>) {
    space.weigh(input.entries(position), row);
    row.iter_mut().for_each(|cell| cell.weight = 1.0);
}

/// Puts the model's k log-probabilities for each document in the partition's order. A component
/// that won no document is no cluster, so the others share out its probability.
fn renumber(logs: &[f32], k: usize, labels: &[u32], partition: &Partition) -> Vec<f32> {
    let mut components = vec![0; partition.clusters];
    for (&label, &cluster) in
        labels.iter().zip(&partition.assignment).filter(|l| *l.0 != UNCLUSTERED)
    {
        components[cluster as usize] = label as usize;
    }
    let mut renumbered = Vec::with_capacity(labels.len() * components.len());
    for (logs, &label) in logs.chunks(k).zip(labels) {
        let kept = components.iter().map(|&component| logs[component]);
        let whole = components.len() == k || label == UNCLUSTERED;
        let total = if whole { 0.0 } else { log_sum(kept.clone().map(f64::from)) as f32 };
        renumbered.extend(kept.map(|log| log - total));
    }
    renumbered
}

#[cfg(test)]
mod tests;

//! How similar each document is to each cluster: what the internal measures are made of.

use crate::cluster::algorithms::em::Features;
use crate::cluster::shared::nearest::Centroids;
use crate::cluster::shared::sample::sample;
use crate::cluster::shared::weighted::{WeightedSample, members};
use crate::cluster::{Input, Similarity};
use crate::progress::{Cancelled, Progress};
use crate::vector::Matrix;

/// Term vectors cost a document one product for each cluster, but numbers one for each document.
const TEXT_SAMPLE: usize = 50_000;
const NUMBER_SAMPLE: usize = 4_000;

/// One document's similarities to the other documents, summed by cluster.
#[derive(Clone, Copy, Debug)]
pub struct Affinity<'a> {
    /// Its cluster.
    pub own: usize,
    /// By cluster: the sum of its similarities to the members other than itself.
    pub sums: &'a [f32],
    /// By cluster: how many members were looked at, itself included.
    pub sizes: &'a [usize],
}

/// Visits the clustered documents, or a sample of a large set. Similarity is the cosine; for
/// numbers without text it falls from one to zero with the distance.
pub fn affinities(
    input: &Input,
    assignment: &[u32],
    progress: &Progress,
    mut visit: impl FnMut(Affinity),
) -> Result<(), Cancelled> {
    let clustered = |position: &u32| assignment[*position as usize] != crate::cluster::UNCLUSTERED;
    let labels = |positions: &[u32]| -> Vec<_> {
        positions.iter().map(|&position| assignment[position as usize]).collect()
    };
    let positions: Vec<_> = sample(input, TEXT_SAMPLE, 0).into_iter().filter(clustered).collect();
    if !positions.is_empty() {
        let set = WeightedSample::new(input, positions, Similarity::Cosine, progress)?;
        return of_rows(&set.matrix, &labels(&set.positions), progress, visit);
    }
    let numbers = Features::new(input);
    let positions: Vec<_> =
        numbers.sample(input, NUMBER_SAMPLE, 0).into_iter().filter(clustered).collect();
    let (labels, points) = (labels(&positions), numbers.points(&positions));
    let (sizes, diameter) = (sizes(&labels), points.diameter().max(f64::MIN_POSITIVE));
    for (a, &own) in labels.iter().enumerate() {
        progress.check()?;
        let mut sums = vec![0.0; sizes.len()];
        for (b, &label) in labels.iter().enumerate().filter(|&(b, _)| b != a) {
            let distance = points.square_distance(a, points.point(b)).sqrt();
            sums[label as usize] += (1.0 - distance / diameter) as f32;
        }
        visit(Affinity { own: own as usize, sums: &sums, sizes: &sizes });
    }
    Ok(())
}

/// Visits rows of length one. The sum of a row's cosines with a cluster is its product with the
/// cluster's sum, so no pair is ever looked at.
pub fn of_rows(
    matrix: &Matrix,
    labels: &[u32],
    progress: &Progress,
    mut visit: impl FnMut(Affinity),
) -> Result<(), Cancelled> {
    let (means, sizes) = (Centroids::new(matrix, labels, Similarity::Dot), sizes(labels));
    let mut sums = vec![0.0; means.k()];
    for (row, &own) in matrix.iter().zip(labels) {
        progress.check()?;
        means.products(row, &mut sums);
        sums.iter_mut().zip(&sizes).for_each(|(sum, &size)| *sum *= size as f32);
        sums[own as usize] = (sums[own as usize] - 1.0).max(0.0);
        visit(Affinity { own: own as usize, sums: &sums, sizes: &sizes });
    }
    Ok(())
}

fn sizes(labels: &[u32]) -> Vec<usize> {
    members(labels).iter().map(Vec::len).collect()
}

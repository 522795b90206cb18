//! k-means: from seeds that differ, assign and take centroids until nothing moves.

use crate::cluster::shared::assignment::Assignment;
use crate::cluster::shared::sample::Random;
use crate::cluster::shared::weighted::{WeightedSample, cluster_count};
use crate::cluster::{Input, Params, Partition, Similarity, UNCLUSTERED};
use crate::progress::{Cancelled, Progress};
use crate::vector::{DenseVectors, Matrix, largest, length};

/// The cosine settles long before this; the scalar product need never settle.
const MOST_PASSES: usize = 100;
/// Documents tried for each seed: one vector operation scores them all.
const CANDIDATES: usize = 8;
/// Seeds are drawn from, and judged on, this many rows.
const SEED_ROWS: usize = 2_000;
/// Documents with a higher cosine than this count as copies.
const SAME: f32 = 0.9999;

pub fn kmeans(
    input: &Input,
    k: usize,
    params: &Params,
    progress: &Progress,
) -> Result<Partition, Cancelled> {
    let set = WeightedSample::sample(input, sample_limit(k), params, progress)?;
    let seeds = seeds(&set.matrix, k, &mut Random::new(params.seed), progress)?;
    let labels = refine(&set.matrix, seeds, MOST_PASSES, params.similarity, progress)?;
    set.partition(input, &labels, progress)
}

/// The most documents that an iterative method fits k clusters to. More would barely move them.
pub fn sample_limit(k: usize) -> usize {
    (3_200_000 / k.max(1)).clamp(10_000, 50_000)
}

/// By row: a label of its own for each of up to k rows that differ, and `UNCLUSTERED` for the rest.
pub fn seeds(
    matrix: &Matrix,
    k: usize,
    random: &mut Random,
    progress: &Progress,
) -> Result<Vec<u32>, Cancelled> {
    let first = matrix.rows().min(SEED_ROWS.max(2 * k));
    let mut rows = spread_out(matrix, first, k, random, progress)?;
    if rows.len() < k && first < matrix.rows() {
        rows = spread_out(matrix, matrix.rows(), k, random, progress)?;
    }
    let mut labels = vec![UNCLUSTERED; matrix.rows()];
    (0..).zip(rows).for_each(|(label, row)| labels[row] = label);
    Ok(labels)
}

/// Greedy k-means++ on the first `count` rows: of a few rows drawn by their distance from the
/// seeds so far, the next seed is the one that brings the most rows nearer.
fn spread_out(
    matrix: &Matrix,
    count: usize,
    k: usize,
    random: &mut Random,
    progress: &Progress,
) -> Result<Vec<usize>, Cancelled> {
    let rows = || matrix.iter().take(count);
    let scales: Vec<_> = rows().map(|row| 1.0 / length(row).max(f32::MIN_POSITIVE)).collect();
    let mut distances: Vec<_> = rows().map(|row| if row.is_empty() { 0.0 } else { 1.0 }).collect();
    let mut table = DenseVectors::new(matrix.columns(), CANDIDATES);
    let (mut seeds, mut cosines) = (Vec::new(), vec![[0.0; CANDIDATES]; count]);
    while seeds.len() < k {
        progress.check()?;
        let Some(candidates) = draw::<CANDIDATES>(&distances, random) else { break };
        let load = |table: &mut DenseVectors, sign: f32| {
            for (slot, &row) in candidates.iter().enumerate() {
                table.add(slot, matrix.row(row), sign * scales[row]);
            }
        };
        load(&mut table, 1.0);
        let mut gains = [0.0; CANDIDATES];
        for (i, (row, cosines)) in rows().zip(&mut cosines).enumerate() {
            table.products(row, cosines);
            for (gain, cosine) in gains.iter_mut().zip(cosines) {
                *cosine *= scales[i];
                *gain += (distances[i] - (1.0 - *cosine)).max(0.0);
            }
        }
        load(&mut table, -1.0);
        let (best, _) = largest(&gains);
        for (distance, cosine) in distances.iter_mut().zip(cosines.iter().map(|all| all[best])) {
            *distance = if cosine > SAME { 0.0 } else { distance.min(1.0 - cosine) };
        }
        distances[candidates[best]] = 0.0;
        seeds.push(candidates[best]);
    }
    Ok(seeds)
}

/// Indexes drawn in proportion to their weights, unless those are all zero.
pub fn draw<const N: usize>(weights: &[f32], random: &mut Random) -> Option<[usize; N]> {
    let running = weights.iter().scan(0.0, |sum, &weight| {
        *sum += f64::from(weight);
        Some(*sum)
    });
    let running: Vec<_> = running.collect();
    let total = running.last().copied().filter(|&total| total > 0.0)?;
    Some(std::array::from_fn(|_| {
        let point = f64::from(random.fraction()) * total;
        running.partition_point(|&sum| sum <= point)
    }))
}

/// Up to `passes` k-means passes from the clusters in `labels`, which need not cover every row.
pub fn refine(
    matrix: &Matrix,
    mut labels: Vec<u32>,
    passes: usize,
    similarity: Similarity,
    progress: &Progress,
) -> Result<Vec<u32>, Cancelled> {
    let mut sums = Sums::new(matrix, &labels);
    labels.resize(matrix.rows(), UNCLUSTERED);
    for _ in 0..passes {
        let divisors = match similarity {
            Similarity::Cosine => sums.table.lengths(),
            Similarity::Dot => sums.sizes.iter().map(|&size| size as f32).collect(),
        };
        let scales: Vec<_> = divisors.iter().map(|d| 1.0 / d.max(f32::MIN_POSITIVE)).collect();
        let scratch = || vec![0.0; scales.len()];
        let nearest = Assignment::choose(matrix.rows(), progress, scratch, |scores, row| {
            sums.table.products(matrix.row(row), scores);
            scores.iter_mut().zip(&scales).for_each(|(score, scale)| *score *= scale);
            let (best, score) = largest(scores);
            let stays = scores.get(labels[row] as usize).is_some_and(|&own| own >= score);
            (if stays { labels[row] } else { best as u32 }, score)
        })?;
        let mut moved = false;
        for (row, (label, &to)) in labels.iter_mut().zip(&nearest.labels).enumerate() {
            moved |= sums.relabel(matrix, row, label, to);
        }
        if !moved {
            break;
        }
    }
    Ok(labels)
}

/// The sum of each cluster's rows. Late passes move few rows, so it is updated, not made again.
pub struct Sums {
    pub table: DenseVectors,
    pub sizes: Vec<u32>,
}

impl Sums {
    pub fn new(matrix: &Matrix, labels: &[u32]) -> Self {
        let k = cluster_count(labels).max(1);
        let mut sums = Self { table: DenseVectors::new(matrix.columns(), k), sizes: vec![0; k] };
        for (row, &label) in labels.iter().enumerate() {
            sums.relabel(matrix, row, &mut { UNCLUSTERED }, label);
        }
        sums
    }

    /// Moves a row to a cluster and says whether it did. The last row of a cluster stays.
    pub fn relabel(&mut self, matrix: &Matrix, row: usize, label: &mut u32, to: u32) -> bool {
        if *label == to || self.sizes.get(*label as usize) == Some(&1) {
            return false;
        }
        if *label != UNCLUSTERED {
            self.table.add(*label as usize, matrix.row(row), -1.0);
            self.sizes[*label as usize] -= 1;
        }
        self.table.add(to as usize, matrix.row(row), 1.0);
        self.sizes[to as usize] += 1;
        *label = to;
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluster::shared::centroid::centroids;
    use crate::cluster::testing::Planted;

    #[test]
    fn the_result_is_stable_under_an_obvious_pass() {
        let (set, progress) = (Planted::new(3, 80), Progress::default());
        let matrix = WeightedSample::sample(&set.input(), 240, &Params::default(), &progress)
            .unwrap()
            .matrix;
        let seeds = seeds(&matrix, 7, &mut Random::new(0), &progress).unwrap();
        let labels = refine(&matrix, seeds, MOST_PASSES, Similarity::Cosine, &progress).unwrap();
        let table = centroids(&matrix, &labels, 7, Similarity::Cosine);
        for (row, label) in matrix.iter().zip(labels) {
            let mut cosines = [0.0; 7];
            table.products(row, &mut cosines);
            assert_eq!(largest(&cosines).0, label as usize);
        }
    }

    #[test]
    fn one_odd_document_among_thousands_of_copies_becomes_a_seed() {
        let set =
            Planted::of((0..3 * SEED_ROWS as u32).map(|i| vec![i / (3 * SEED_ROWS as u32 - 1)]));
        for seed in 0..4 {
            let params = Params { seed, ..Params::default() };
            assert_eq!(kmeans(&set.input(), 5, &params, &Progress::default()).unwrap().clusters, 2);
        }
    }
}

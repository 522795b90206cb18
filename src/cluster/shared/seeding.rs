//! Choosing documents that differ, for clusters to grow from.

use super::sample::Random;
use crate::cluster::UNCLUSTERED;
use crate::progress::{Cancelled, Progress};
use crate::vector::{DenseVectors, Matrix, largest, length, reciprocal};

/// Documents tried for each seed: as many as one vector operation scores.
const CANDIDATES: usize = 8;
/// Seeds are drawn from, and judged on, this many rows, since each seed takes a pass over them.
const SEED_ROWS: usize = 2_000;
/// Documents with a higher cosine than this are copies that rounding has set apart.
const COPY_COSINE: f32 = 0.9999;

/// By row: a label of its own for each of up to k rows that differ, and `UNCLUSTERED` for the rest.
pub fn choose_seeds(
    matrix: &Matrix,
    k: usize,
    random: &mut Random,
    progress: &Progress,
) -> Result<Vec<u32>, Cancelled> {
    let first_rows = matrix.rows().min(SEED_ROWS.max(2 * k));
    let mut seeds = kmeans_plus_plus(matrix, first_rows, k, random, progress)?;
    if seeds.len() < k && first_rows < matrix.rows() {
        // The first rows were nearly all copies, but later ones may differ.
        seeds = kmeans_plus_plus(matrix, matrix.rows(), k, random, progress)?;
    }
    let mut labels = vec![UNCLUSTERED; matrix.rows()];
    for (label, row) in seeds.into_iter().enumerate() {
        labels[row] = label as u32;
    }
    Ok(labels)
}

/// Greedy k-means++ on the first `count` rows: of a few rows drawn by their distance from the
/// seeds so far, the next seed is the one that brings the most rows nearer.
fn kmeans_plus_plus(
    matrix: &Matrix,
    count: usize,
    k: usize,
    random: &mut Random,
    progress: &Progress,
) -> Result<Vec<usize>, Cancelled> {
    let rows = || matrix.iter().take(count);
    // By row: what scales it to length one, and its distance from the nearest seed. A row at
    // distance zero is never drawn.
    let scales: Vec<f32> = rows().map(|row| reciprocal(length(row))).collect();
    let mut distances: Vec<f32> =
        rows().map(|row| if row.is_empty() { 0.0 } else { 1.0 }).collect();
    let mut candidate_vectors = DenseVectors::new(matrix.columns(), CANDIDATES);
    let mut cosines_by_row = vec![[0.0; CANDIDATES]; count];
    let mut seeds = Vec::new();
    while seeds.len() < k {
        progress.check()?;
        let Some(candidates) = random.weighted_indexes::<CANDIDATES>(&distances) else { break };
        for (slot, &row) in candidates.iter().enumerate() {
            candidate_vectors.add(slot, matrix.row(row), scales[row]);
        }
        let mut gains = [0.0; CANDIDATES];
        for (row, (cells, cosines)) in rows().zip(&mut cosines_by_row).enumerate() {
            candidate_vectors.products(cells, cosines);
            for (gain, cosine) in gains.iter_mut().zip(cosines) {
                *cosine *= scales[row];
                *gain += (distances[row] - (1.0 - *cosine)).max(0.0);
            }
        }
        // Subtracting the candidates again is much quicker than clearing every column.
        for (slot, &row) in candidates.iter().enumerate() {
            candidate_vectors.add(slot, matrix.row(row), -scales[row]);
        }

        let (best, _) = largest(&gains);
        for (distance, cosines) in distances.iter_mut().zip(&cosines_by_row) {
            let cosine = cosines[best];
            *distance = if cosine > COPY_COSINE { 0.0 } else { distance.min(1.0 - cosine) };
        }
        distances[candidates[best]] = 0.0;
        seeds.push(candidates[best]);
    }
    Ok(seeds)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluster::Params;
    use crate::cluster::algorithms::kmeans::kmeans;
    use crate::cluster::testing::Planted;

    #[test]
    fn one_odd_document_among_thousands_of_copies_becomes_a_seed() {
        let mut documents = vec![vec![0]; 3 * SEED_ROWS - 1];
        documents.push(vec![1]);
        let set = Planted::of(documents);
        for seed in 0..4 {
            let params = Params { seed, ..Params::default() };
            assert_eq!(kmeans(&set.input(), 5, &params, &Progress::default()).unwrap().clusters, 2);
        }
    }
}

//! The parts of the model that find near documents quickly: what each term counts for, who holds it, and the centroids
//! of the fine clusters.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use foldhash::HashMap;
use rayon::prelude::*;

use crate::cluster::UNCLUSTERED;
use crate::document::Row;
use crate::index::{CentroidCell, Holder, Lists, ListsWriter, TermWeight, unit_weights};
use crate::progress::Progress;
use crate::vector::{Entry, TermId};

const CENTROID_TERMS: usize = 256;
/// A term is taken to be spread by chance until it has about this many pairs of documents.
const CHANCE_PAIRS: f32 = 20.0;
/// How many holders are sorted in memory at once.
const HOLDERS_IN_MEMORY: usize = 64 << 20;

/// Each fine cluster with its rows, which `fine` has sorted by cluster.
fn clusters(fine: &[u32]) -> Vec<(u32, Range<usize>)> {
    let mut start = 0;
    let clusters = fine.chunk_by(|a, b| a == b).filter(|same| same[0] != UNCLUSTERED).map(|same| {
        start += same.len();
        (same[0], start - same.len()..start)
    });
    clusters.collect()
}

/// What a term counts for when documents are compared. Rarity counts for less than in tf-idf, and
/// instead a term counts the more, the more it keeps to a few fine clusters. `clumping` is how many
/// times more often than by chance two of its documents share one.
pub fn salience(weight: TermWeight, clumping: f32) -> f32 {
    let documents = weight.documents() as f32;
    weight.idf.powf(0.4) * clumping.ln_1p().sqrt() * documents / (documents + 1.0)
}

/// The [`salience`] of every term.
pub fn saliences(vectors: &Lists<Entry>, fine: &[u32], weights: &[TermWeight]) -> Vec<f32> {
    // Whole numbers, whose sum does not depend on the order in which threads add them.
    let sums: Vec<[AtomicU64; 2]> = weights.iter().map(|_| Default::default()).collect();
    clusters(fine).into_par_iter().for_each(|(_, rows)| {
        let mut counts = HashMap::<TermId, u64>::default();
        rows.clone()
            .flat_map(|row| vectors.get(row))
            .for_each(|entry| *counts.entry(entry.term()).or_default() += 1);
        for (term, count) in counts {
            let [holders, pairs] = &sums[term.index()];
            holders.fetch_add(count, Relaxed);
            if count > 1 {
                pairs.fetch_add(
                    count * (count - 1) * fine.len() as u64 / rows.len() as u64,
                    Relaxed,
                );
            }
        }
    });
    let of_term = |([holders, pairs], &weight): ([AtomicU64; 2], &TermWeight)| {
        let (holders, pairs) = (holders.into_inner() as f32, pairs.into_inner() as f32);
        salience(weight, (pairs + CHANCE_PAIRS) / (holders * (holders - 1.0) + CHANCE_PAIRS))
    };
    sums.into_par_iter().zip(weights).map(of_term).collect()
}

/// The centroids of the fine clusters.
pub fn centroids(vectors: &Lists<Entry>, fine: &[u32], salience: &[f32]) -> Vec<CentroidCell> {
    let centroid = |(cluster, rows): (u32, Range<usize>)| {
        let mut sums = HashMap::<TermId, f32>::default();
        let cells = rows.flat_map(|row| unit_weights(vectors.get(row), |term| salience[term]));
        cells.for_each(|(term, weight)| *sums.entry(term).or_default() += weight);
        let mut cells: Vec<_> =
            sums.into_iter().map(|(term, weight)| CentroidCell { term, cluster, weight }).collect();
        let heavier = |a: &CentroidCell, b: &CentroidCell| {
            b.weight.total_cmp(&a.weight).then(a.term.cmp(&b.term))
        };
        if cells.len() > CENTROID_TERMS {
            cells.select_nth_unstable_by(CENTROID_TERMS, heavier);
            cells.truncate(CENTROID_TERMS);
        }
        cells.sort_unstable_by(heavier);
        let length = cells.iter().map(|cell| cell.weight.powi(2)).sum::<f32>().sqrt();
        cells.into_iter().map(move |cell| CentroidCell { weight: cell.weight / length, ..cell })
    };
    let mut cells: Vec<_> = clusters(fine).into_par_iter().flat_map_iter(centroid).collect();
    cells.par_sort_unstable_by_key(|cell| (cell.term, cell.cluster));
    cells
}

/// Inverts the vectors, a range of terms at a time.
pub fn write_holders(
    vectors: &Lists<Entry>,
    salience: &[f32],
    column: &mut ListsWriter<Holder>,
    progress: &Progress,
) -> anyhow::Result<()> {
    let mut sizes = vec![0usize; salience.len()];
    let (scales, ()) = rayon::join(
        || {
            // A unit vector's first weight gives the scale of all the others.
            let scale = |vector: &[Entry]| {
                let (term, weight) = unit_weights(vector, |term| salience[term]).next()?;
                Some(weight / (vector[0].damped() * salience[term.index()]))
            };
            (0..vectors.count())
                .into_par_iter()
                .map(|row| scale(vectors.get(row)).unwrap_or(0.0))
                .collect::<Vec<f32>>()
        },
        || vectors.items.iter().for_each(|entry| sizes[entry.term().index()] += 1),
    );
    let threads = rayon::current_num_threads();
    let share = vectors.items.len().min(HOLDERS_IN_MEMORY) / threads + 1;
    let (mut ranges, mut start, mut held) = (Vec::new(), 0, 0);
    for (term, size) in sizes.iter().enumerate() {
        held += size;
        if held >= share || term + 1 == sizes.len() {
            ranges.push(start..term + 1);
            (start, held) = (term + 1, 0);
        }
    }

    let invert = |terms: &Range<usize>| {
        let mut total = 0;
        let mut ends: Vec<usize> = sizes[terms.clone()]
            .iter()
            .map(|size| {
                total += size;
                total - size
            })
            .collect();
        let mut holders = vec![Holder::default(); total];
        for (row, scale) in scales.iter().enumerate() {
            for entry in vectors.get(row) {
                let term = entry.term().index();
                if let Some(end) = ends.get_mut(term.wrapping_sub(terms.start)) {
                    holders[*end] =
                        Holder::new(Row(row as u32), entry.damped() * salience[term] * scale);
                    *end += 1;
                }
            }
        }
        (holders, ends)
    };
    for round in ranges.chunks(threads) {
        progress.check()?;
        for (holders, ends) in round.par_iter().map(invert).collect::<Vec<_>>() {
            column.append(&holders, &ends)?;
        }
    }
    Ok(())
}

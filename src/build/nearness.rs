//! The parts of the model that find near documents quickly: who holds each term, and the centroids
//! of the fine clusters.

use std::ops::Range;

use foldhash::HashMap;
use rayon::prelude::*;

use crate::cluster::UNCLUSTERED;
use crate::document::Row;
use crate::index::{CentroidCell, Holder, Lists, ListsWriter, TermWeight, unit_weights};
use crate::progress::Progress;
use crate::vector::{Entry, TermId};

const CENTROID_TERMS: usize = 256;
/// How many holders are sorted in memory at once.
const HOLDERS_IN_MEMORY: usize = 64 << 20;

/// The centroids of the fine clusters, by which `fine` is sorted.
pub fn centroids(
    vectors: &Lists<Entry>,
    fine: &[u32],
    weights: &[TermWeight],
) -> Vec<CentroidCell> {
    let mut start = 0;
    let clusters = fine.chunk_by(|a, b| a == b).filter(|same| same[0] != UNCLUSTERED).map(|same| {
        start += same.len();
        (same[0], start - same.len()..start)
    });
    let centroid = |(cluster, rows): (u32, Range<usize>)| {
        let mut sums = HashMap::<TermId, f32>::default();
        let cells = rows.flat_map(|row| unit_weights(vectors.get(row), weights));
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
    let mut cells: Vec<_> =
        clusters.collect::<Vec<_>>().into_par_iter().flat_map_iter(centroid).collect();
    cells.par_sort_unstable_by_key(|cell| (cell.term, cell.cluster));
    cells
}

/// Inverts the vectors, a range of terms at a time.
pub fn write_holders(
    vectors: &Lists<Entry>,
    weights: &[TermWeight],
    column: &mut ListsWriter<Holder>,
    progress: &Progress,
) -> anyhow::Result<()> {
    let mut sizes = vec![0usize; weights.len()];
    let (scales, ()) = rayon::join(
        || {
            // A unit vector's first weight gives the scale of all the others.
            let scale = |vector: &[Entry]| {
                let (term, weight) = unit_weights(vector, weights).next()?;
                Some(weight / (vector[0].damped() * weights[term.index()].idf))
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
                        Holder::new(Row(row as u32), entry.damped() * weights[term].idf * scale);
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

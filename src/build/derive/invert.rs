//! Inverting the vectors: for each term, the rows that hold it.

use std::ops::Range;

use rayon::prelude::*;

use crate::document::Row;
use crate::index::{SimilarityWriter, VectorPosting, unit_weights};
use crate::progress::Progress;
use crate::vector::{Entry, Vectors};

/// How many postings all threads together sort at once, which is 256 MiB of them. A larger
/// collection takes several passes over its vectors, each for some of the terms.
const POSTINGS_IN_MEMORY: usize = 64 << 20;

pub fn write_postings(
    vectors: Vectors,
    row_count: usize,
    salience: &[f32],
    writer: &mut SimilarityWriter,
    progress: &Progress,
) -> anyhow::Result<()> {
    let rows = (0..row_count as u32).into_par_iter().map(Row);
    let (scales, sizes) = rayon::join(
        || rows.map(|row| unit_scale(vectors.row(row), salience)).collect(),
        || postings_per_term(vectors),
    );
    let inverter = Inverter { vectors, salience, scales, sizes };
    let threads = rayon::current_num_threads();
    let postings_per_thread = vectors.entries.len().min(POSTINGS_IN_MEMORY) / threads + 1;
    for round in inverter.term_ranges(postings_per_thread).chunks(threads) {
        progress.check()?;
        let parts: Vec<_> = round.par_iter().map(|terms| inverter.invert(terms)).collect();
        for (postings, ends) in parts {
            writer.add_postings(&postings, &ends)?;
        }
    }
    Ok(())
}

/// What scales a vector to length one. Its first weight gives that for all the others.
fn unit_scale(vector: &[Entry], salience: &[f32]) -> f32 {
    match unit_weights(vector, |term| salience[term.index()]).next() {
        Some((term, weight)) => weight / (vector[0].damped() * salience[term.index()]),
        None => 0.0,
    }
}

fn postings_per_term(vectors: Vectors) -> Vec<usize> {
    let mut sizes = vec![0; vectors.terms];
    for entry in vectors.entries {
        sizes[entry.term().index()] += 1;
    }
    sizes
}

struct Inverter<'a> {
    vectors: Vectors<'a>,
    salience: &'a [f32],
    /// By row: its [`unit_scale`].
    scales: Vec<f32>,
    /// By term: how many postings it has.
    sizes: Vec<usize>,
}

impl Inverter<'_> {
    /// Cuts the vocabulary into ranges that have about so many postings each.
    fn term_ranges(&self, postings_per_range: usize) -> Vec<Range<usize>> {
        let mut ranges = Vec::new();
        let mut start = 0;
        let mut postings = 0;
        for (term, size) in self.sizes.iter().enumerate() {
            postings += size;
            if postings >= postings_per_range || term + 1 == self.sizes.len() {
                ranges.push(start..term + 1);
                start = term + 1;
                postings = 0;
            }
        }
        ranges
    }

    /// A counting sort: the postings of some terms, term by term, and where each term's end.
    fn invert(&self, terms: &Range<usize>) -> (Vec<VectorPosting>, Vec<usize>) {
        let mut cursors = Vec::with_capacity(terms.len());
        let mut total = 0;
        for size in &self.sizes[terms.clone()] {
            cursors.push(total);
            total += size;
        }
        let mut postings = vec![VectorPosting::default(); total];
        for (row, scale) in (0..).map(Row).zip(&self.scales) {
            for entry in self.vectors.row(row) {
                let term = entry.term().index();
                // A term below the range wraps around, so that one comparison tests both ends.
                if let Some(cursor) = cursors.get_mut(term.wrapping_sub(terms.start)) {
                    let weight = entry.damped() * self.salience[term] * scale;
                    postings[*cursor] = VectorPosting::new(row, weight);
                    *cursor += 1;
                }
            }
        }
        (postings, cursors)
    }
}

//! Documents with scores, and ranking them.

use std::cmp::Reverse;

use crate::document::Row;
use crate::index::Index;

/// A document that was found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The document.
    pub row: Row,
    /// Higher is better.
    pub score: f32,
}

/// The best `count` hits in order. Of equals the newer comes first, and then the hash of the id
/// decides.
pub fn best(index: &Index, mut hits: Vec<Hit>, count: usize) -> Vec<Hit> {
    let tie = |hit: &Hit| (Reverse(index.date(hit.row)), index.key(hit.row));
    let order = |a: &Hit, b: &Hit| b.score.total_cmp(&a.score).then_with(|| tie(a).cmp(&tie(b)));
    if count < hits.len() {
        hits.select_nth_unstable_by(count, order);
        hits.truncate(count);
    }
    hits.sort_unstable_by(order);
    hits
}

pub fn rows_of(hits: &[Hit]) -> Vec<Row> {
    hits.iter().map(|hit| hit.row).collect()
}

/// Sums the scores that several lists give to each document, in time that grows with their length.
pub struct ScoreSums {
    row_count: usize,
    /// The hits so far, while they are few.
    listed: Vec<Hit>,
    /// Empty until then.
    by_row: Vec<Option<f32>>,
}

impl ScoreSums {
    /// Hits are sorted while there are fewer than one for this many rows. From there on, a pass over
    /// all rows is quicker.
    const ROWS_PER_LISTED_HIT: usize = 16;

    pub fn new(row_count: usize) -> Self {
        Self { row_count, listed: Vec::new(), by_row: Vec::new() }
    }

    /// The hits may be in any order, and may name a row several times.
    pub fn add(&mut self, hits: &[Hit]) {
        if self.by_row.is_empty() {
            if (self.listed.len() + hits.len()) * Self::ROWS_PER_LISTED_HIT <= self.row_count {
                return self.listed.extend_from_slice(hits);
            }
            self.by_row = vec![None; self.row_count];
        }
        for hit in self.listed.drain(..).chain(hits.iter().copied()) {
            let sum = &mut self.by_row[hit.row.index()];
            *sum = Some(sum.unwrap_or(0.0) + hit.score);
        }
    }

    /// One hit for each document, in row order.
    pub fn finish(self) -> Vec<Hit> {
        let mut hits = self.listed;
        // The sort is stable, so that scores are summed in the same order either way.
        hits.sort_by_key(|hit| hit.row);
        hits.dedup_by(|next, kept| {
            let is_same_row = next.row == kept.row;
            if is_same_row {
                kept.score += next.score;
            }
            is_same_row
        });
        for (row, sum) in (0..).zip(self.by_row) {
            if let Some(score) = sum {
                hits.push(Hit { row: Row(row), score });
            }
        }
        hits
    }
}

/// One hit for each document of a list that is in any order, with the sum of its scores.
pub fn summed(index: &Index, hits: &[Hit]) -> Vec<Hit> {
    let mut sums = ScoreSums::new(index.documents().row_count());
    sums.add(hits);
    sums.finish()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn few_and_many_hits_are_summed_alike(
            lists in vec(vec((0..20u32, 0..9u8), 0..12), 0..6),
            row_count in 20..800usize,
        ) {
            let mut sums = ScoreSums::new(row_count);
            let mut expected = BTreeMap::<Row, f32>::new();
            for list in lists {
                let hit = |(row, score)| Hit { row: Row(row), score: f32::from(score) / 7.0 };
                let hits: Vec<Hit> = list.into_iter().map(hit).collect();
                sums.add(&hits);
                for hit in hits {
                    *expected.entry(hit.row).or_default() += hit.score;
                }
            }
            let expected = expected.into_iter().map(|(row, score)| Hit { row, score });
            prop_assert_eq!(sums.finish(), expected.collect::<Vec<_>>());
        }
    }
}

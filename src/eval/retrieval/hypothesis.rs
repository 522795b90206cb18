//! The cluster hypothesis: documents relevant to one query resemble each other more than they
//! resemble the rest.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};

use crate::cluster::sample::{lowest, rank, sample};
use crate::cluster::{Input, InvertedMatrix, Similarity, WeightedSample};
use crate::progress::{Cancelled, Progress};

/// The work grows with the number of pairs, so "the rest" of a larger set is a sample of this size.
const MAX_OTHERS: usize = 5_000;
/// For the same reason, at most this many of a query's relevant documents are compared.
const MAX_RELEVANT: usize = 200;

/// The two distributions of cosines, pooled over the queries.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hypothesis {
    /// Between two documents relevant to one query.
    pub relevant: Histogram,
    /// Between a relevant document and one that is not.
    pub other: Histogram,
}

/// Cosines in bins of equal width from zero up. The last bin takes all that are higher.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Histogram {
    counts: [u64; Self::BINS],
    sum: f64,
}

impl Histogram {
    pub const BINS: usize = 16;
    pub const WIDTH: f64 = 0.02;

    pub fn pairs(&self) -> u64 {
        self.counts.iter().sum()
    }

    pub fn mean(&self) -> f64 {
        self.sum / self.pairs().max(1) as f64
    }

    /// The share of the pairs that each bin holds.
    pub fn shares(&self) -> [f64; Self::BINS] {
        self.counts.map(|count| count as f64 / self.pairs().max(1) as f64)
    }

    fn add(&mut self, cosine: f32) {
        self.counts[((f64::from(cosine) / Self::WIDTH) as usize).min(Self::BINS - 1)] += 1;
        self.sum += f64::from(cosine);
    }
}

impl Hypothesis {
    /// Tests it, given the positions of each query's relevant documents.
    pub fn new(
        input: &Input,
        queries: &[BTreeSet<u32>],
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let samples: Vec<Vec<u32>> =
            queries.iter().map(|relevant| sample_of_relevant(input, relevant)).collect();
        // The matrix has the sample of the whole set first, and then the other relevant documents.
        let mut positions = sample(input, MAX_OTHERS, 0);
        let other_rows = 0..positions.len();
        let mut row_by_position: HashMap<u32, usize> = positions.iter().copied().zip(0..).collect();
        for &position in samples.iter().flatten() {
            if let Entry::Vacant(entry) = row_by_position.entry(position) {
                entry.insert(positions.len());
                positions.push(position);
            }
        }
        let set = WeightedSample::new(input, positions, Similarity::Cosine, progress)?;
        let inverted = InvertedMatrix::new(&set.matrix);

        let mut hypothesis = Self::default();
        let mut cosines = vec![0.0; set.matrix.rows()];
        for (relevant, sample) in queries.iter().zip(&samples) {
            let relevant_rows: Vec<usize> =
                sample.iter().map(|position| row_by_position[position]).collect();
            let irrelevant_rows: Vec<usize> =
                other_rows.clone().filter(|&row| !relevant.contains(&set.positions[row])).collect();
            for (number, &row) in relevant_rows.iter().enumerate() {
                progress.check()?;
                inverted.products(set.matrix.row(row), &mut cosines);
                for &earlier in &relevant_rows[..number] {
                    hypothesis.relevant.add(cosines[earlier]);
                }
                for &irrelevant in &irrelevant_rows {
                    hypothesis.other.add(cosines[irrelevant]);
                }
            }
        }
        Ok(hypothesis)
    }

    /// The area that the two histograms share: zero if they lie apart, one if they are the same.
    pub fn overlap(&self) -> f64 {
        self.relevant.shares().into_iter().zip(self.other.shares()).map(|(a, b)| a.min(b)).sum()
    }
}

fn sample_of_relevant(input: &Input, relevant: &BTreeSet<u32>) -> Vec<u32> {
    let usable = relevant.iter().filter(|&&position| input.is_usable(position));
    lowest(usable.map(|&position| (rank(input.key(position), 0), position)), MAX_RELEVANT)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluster::testing::Planted;

    #[test]
    fn holds_for_topics_and_fails_for_an_arbitrary_choice() {
        let set = Planted::new(5, 20);
        let test =
            |relevant| Hypothesis::new(&set.input(), &[relevant], &Progress::default()).unwrap();
        let topic = test((0..100).step_by(5).collect());
        assert_eq!([topic.relevant.pairs(), topic.other.pairs()], [20 * 19 / 2, 20 * 80]);
        assert!(topic.relevant.mean() > 3.0 * topic.other.mean() && topic.overlap() < 0.4);
        assert!(test((0..20).collect()).overlap() > 0.85);
    }
}

//! The cluster hypothesis: documents relevant to one query resemble each other more than they
//! resemble the rest.

use std::collections::{BTreeSet, HashMap};

use crate::cluster::sample::{lowest, rank, sample};
use crate::cluster::{Input, Postings, Similarity, Weighted};
use crate::progress::{Cancelled, Progress};

/// "The rest" of a larger set is a sample of this many documents.
const OTHERS: usize = 5_000;
/// A query with more relevant documents than this is represented by a sample of them.
const RELEVANT: usize = 200;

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
        let choose = |relevant: &BTreeSet<u32>| {
            let usable = relevant.iter().filter(|&&position| input.is_usable(position));
            lowest(usable.map(|&position| (rank(input.key(position), 0), position)), RELEVANT)
        };
        let chosen: Vec<_> = queries.iter().map(choose).collect();
        let mut positions = sample(input, OTHERS, 0);
        let others = positions.len();
        let mut rows: HashMap<_, _> = positions.iter().copied().zip(0..).collect();
        for &position in chosen.iter().flatten() {
            rows.entry(position).or_insert_with(|| {
                positions.push(position);
                positions.len() - 1
            });
        }
        let set = Weighted::new(input, positions, Similarity::Cosine, progress)?;
        let postings = Postings::new(&set.matrix);

        let (mut hypothesis, mut cosines) = (Self::default(), vec![0.0; set.matrix.rows()]);
        for (relevant, chosen) in queries.iter().zip(&chosen) {
            let rest: Vec<_> =
                (0..others).filter(|&r| !relevant.contains(&set.positions[r])).collect();
            for (index, position) in chosen.iter().enumerate() {
                progress.check()?;
                postings.products(set.matrix.row(rows[position]), &mut cosines);
                chosen[..index]
                    .iter()
                    .for_each(|fellow| hypothesis.relevant.add(cosines[rows[fellow]]));
                rest.iter().for_each(|&row| hypothesis.other.add(cosines[row]));
            }
        }
        Ok(hypothesis)
    }

    /// The area that the two histograms share: zero if they lie apart, one if they are the same.
    pub fn overlap(&self) -> f64 {
        self.relevant.shares().into_iter().zip(self.other.shares()).map(|(a, b)| a.min(b)).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluster::planted::Planted;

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

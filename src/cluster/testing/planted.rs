//! Generated sets with known topics, for tests.

use crate::cluster::shared::sample::{Random, rank};
use crate::cluster::{Input, Partition};
use crate::document::Row;
use crate::vector::{Entry, TermId, Vectors};

/// Terms that belong to each topic, and to the background that all topics share.
const TOPIC_TERMS: usize = 40;
/// The words that a document draws from its topic, and from the background.
const TOPIC_WORDS: usize = 12;
const BACKGROUND_WORDS: usize = 8;

/// Owns what an `Input` borrows.
#[derive(Clone, Debug, Default)]
pub struct Planted {
    pub starts: Vec<u32>,
    pub entries: Vec<Entry>,
    pub rows: Vec<Row>,
    pub keys: Vec<u64>,
    /// By position: the topic.
    pub topics: Vec<u32>,
}

impl Planted {
    /// `each` documents on each of `topics` topics, interleaved.
    pub fn new(topics: usize, each: usize) -> Self {
        let mut random = Random::new(1);
        let mut documents = Vec::new();
        let mut topic_by_position = Vec::new();
        for document in 0..topics * each {
            let topic = document % topics;
            let mut terms = Vec::new();
            for _ in 0..TOPIC_WORDS {
                terms.push(((1 + topic) * TOPIC_TERMS + random.below(TOPIC_TERMS)) as u32);
            }
            for _ in 0..BACKGROUND_WORDS {
                terms.push(random.below(TOPIC_TERMS) as u32);
            }
            documents.push(terms);
            topic_by_position.push(topic as u32);
        }
        Self { topics: topic_by_position, ..Self::of(documents) }
    }

    /// Documents given as their terms, a term once for each occurrence.
    pub fn of(documents: impl IntoIterator<Item = Vec<u32>>) -> Self {
        let mut set = Self { starts: vec![0], ..Self::default() };
        for (row, mut terms) in (0..).zip(documents) {
            terms.sort_unstable_by(|a, b| b.cmp(a));
            let entry = |run: &[u32]| Entry::new(TermId(run[0]), run.len() as u32 * Entry::ONCE);
            set.entries.extend(terms.chunk_by(|a, b| a == b).map(entry));
            set.starts.push(set.entries.len() as u32);
            set.rows.push(Row(row));
            set.keys.push(rank(row.into(), 99));
        }
        set
    }

    /// The whole set, with no threads, bans or features.
    pub fn input(&self) -> Input<'_> {
        let terms = self.entries.iter().map(|entry| entry.term().index() + 1).max().unwrap_or(0);
        Input {
            vectors: Vectors { starts: &self.starts, entries: &self.entries, terms },
            rows: &self.rows,
            keys: &self.keys,
            threads: None,
            banned: &[],
            features: &[],
        }
    }

    /// The share of the documents that are on their cluster's commonest topic.
    pub fn purity(&self, partition: &Partition) -> f64 {
        let mut counts = vec![vec![0u32; self.topics.len()]; partition.clusters];
        for (&cluster, &topic) in partition.assignment.iter().zip(&self.topics) {
            counts[cluster as usize][topic as usize] += 1;
        }
        let agreeing: u32 = counts.iter().filter_map(|topics| topics.iter().max()).sum();
        f64::from(agreeing) / self.topics.len() as f64
    }
}

//! How telling each term is of a cluster or a topic, estimated from a sample of its documents.

use std::ops::Range;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::sample::ClusterSample;
use crate::choice::choice;
use crate::index::Index;
use crate::vector::{Entry, TermId};

/// In a sample of more threads than this, a term that only one of them has is ignored.
const SMALL_SAMPLE: u32 = 12;

choice! {
    /// How the terms of a digest are weighted.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    pub enum Weighting {
        /// By how much they set a pane apart from the others
        #[default]
        Information = "information",
        /// By how often they occur in the pane
        Frequency = "frequency",
    }
}

/// A term of a group of documents.
#[derive(Clone, Debug)]
pub struct WeightedTerm {
    pub term: TermId,
    pub weight: f32,
    /// Of the documents that are about it, the share that is in the group.
    pub precision: f32,
    /// How often it occurs in one of them, on average and damped.
    pub emphasis: f32,
    /// Of the documents of the collection that mention it, the share that do so in their title.
    pub title_share: f32,
    /// How many of the group's sampled threads mention it.
    pub threads: u32,
    /// The group's sampled documents that mention it, in rising order.
    pub documents: Vec<usize>,
    column: usize,
}

/// How often a group of documents uses each term of a sample.
pub struct Usage<'a> {
    sample: &'a ClusterSample,
    documents: Range<usize>,
    usual_length: f32,
    /// How many documents the group stands for.
    size: f32,
    /// By column.
    tallies: Vec<TermTally>,
}

/// Sums over the documents that mention a term. All but `threads` are weighted.
#[derive(Clone, Copy, Default)]
struct TermTally {
    threads: u32,
    last_thread: u32,
    mentions: f32,
    /// How many documents are about it: each counts as far as the term stands out in it.
    documents: f32,
    occurrences: f32,
    damped: f32,
}

/// The documents that a group is compared with.
pub struct Background {
    /// By column: how many of them are about it.
    documents: Vec<f32>,
    size: f32,
    /// Added to every count, since a term that the sample missed may be in the other documents.
    prior: f32,
}

impl<'a> Usage<'a> {
    /// `usual_length` is that of the documents of the whole set.
    pub fn new(sample: &'a ClusterSample, documents: Range<usize>, usual_length: f32) -> Self {
        let mut tallies = vec![TermTally::default(); sample.terms.len()];
        for document in &sample.documents[documents.clone()] {
            let relative_length = document.length / usual_length;
            for mention in sample.mentions(document) {
                let tally = &mut tallies[mention.column as usize];
                if tally.last_thread != document.thread {
                    tally.last_thread = document.thread;
                    tally.threads += 1;
                }
                let count = mention.quarters as f32 / Entry::ONCE as f32;
                tally.mentions += document.weight;
                // A long text mentions everything once. Allowing for that gains 0.04.
                tally.documents += document.weight * count / (count + relative_length);
                tally.occurrences += document.weight * count;
                tally.damped += document.weight * Entry::new(TermId(0), mention.quarters).damped();
            }
        }
        let size = sample.weight_of(documents.clone());
        Self { sample, documents, usual_length, size, tallies }
    }

    /// A part of the group, and its background, which is the rest of the group beside the group's own.
    pub fn part(&self, documents: Range<usize>, background: &Background) -> (Self, Background) {
        let part = Self::new(self.sample, documents, self.usual_length);
        let mut outside = background.documents.clone();
        for (column, outside) in outside.iter_mut().enumerate() {
            *outside += (self.tallies[column].documents - part.tallies[column].documents).max(0.0);
        }
        let size = background.size + self.size - part.size;
        (part, Background { documents: outside, size, prior: background.prior })
    }

    /// The group's `count` heaviest terms, heaviest first.
    pub fn heaviest(
        &self,
        index: &Index,
        background: &Background,
        weighting: Weighting,
        count: usize,
    ) -> Vec<WeightedTerm> {
        let min_threads =
            if self.sample.threads_in(&self.documents) > SMALL_SAMPLE { 2 } else { 1 };
        let mut terms = Vec::new();
        for (column, tally) in self.tallies.iter().enumerate() {
            if tally.threads >= min_threads {
                terms.push(self.weigh(index, column, background, weighting));
            }
        }
        let heavier_first = |a: &WeightedTerm, b: &WeightedTerm| {
            let by_emphasis = b.emphasis.total_cmp(&a.emphasis);
            b.weight.total_cmp(&a.weight).then(by_emphasis).then(a.term.cmp(&b.term))
        };
        if terms.len() > count {
            terms.select_nth_unstable_by(count, heavier_first);
            terms.truncate(count);
        }
        terms.sort_unstable_by(heavier_first);
        for term in &mut terms {
            term.title_share = index.vocabulary().weight(term.term).title_share();
        }
        self.find_documents(&mut terms);
        terms
    }

    fn weigh(
        &self,
        index: &Index,
        column: usize,
        background: &Background,
        weighting: Weighting,
    ) -> WeightedTerm {
        let tally = self.tallies[column];
        let term = self.sample.terms[column];
        let inside = tally.documents;
        let outside = background.documents[column];
        let mut precision = 1.0;
        let weight = if weighting == Weighting::Frequency {
            tally.occurrences
        } else if background.size > 0.0 {
            precision = inside / (inside + outside + background.prior);
            information(inside, self.size, outside, background.size, background.prior)
        } else {
            tally.damped * index.vocabulary().weight(term).idf
        };
        let emphasis = tally.damped / tally.mentions;
        WeightedTerm {
            term,
            weight,
            precision,
            emphasis,
            title_share: 0.0,
            threads: tally.threads,
            documents: Vec::new(),
            column,
        }
    }

    fn find_documents(&self, terms: &mut [WeightedTerm]) {
        let mut places = vec![None; self.tallies.len()];
        for (place, term) in terms.iter().enumerate() {
            places[term.column] = Some(place as u16);
        }
        for number in self.documents.clone() {
            for mention in self.sample.mentions(&self.sample.documents[number]) {
                if let Some(place) = places[mention.column as usize] {
                    terms[usize::from(place)].documents.push(number);
                }
            }
        }
    }
}

/// What all the clusters of a set use together.
pub struct SetUsage {
    /// By term: how many documents are about it.
    documents: HashMap<TermId, f32>,
    size: f32,
    prior: f32,
}

impl SetUsage {
    pub fn new(clusters: &[Usage]) -> Self {
        let mut set = Self { documents: HashMap::default(), size: 0.0, prior: 0.0 };
        set.documents.reserve(clusters.iter().map(|usage| usage.tallies.len()).sum::<usize>() / 2);
        set.prior = 1.0 / clusters.len() as f32;
        for usage in clusters {
            for (&term, tally) in usage.sample.terms.iter().zip(&usage.tallies) {
                *set.documents.entry(term).or_default() += tally.documents;
            }
            set.size += usage.size;
            let mean_weight = usage.size / usage.documents.len().max(1) as f32;
            set.prior = set.prior.max((mean_weight - 1.0) / 2.0);
        }
        set
    }

    /// The documents of the other clusters.
    pub fn others_than(&self, cluster: &Usage) -> Background {
        let mut documents = Vec::with_capacity(cluster.tallies.len());
        for (term, tally) in cluster.sample.terms.iter().zip(&cluster.tallies) {
            documents.push((self.documents[term] - tally.documents).max(0.0));
        }
        Background { documents, size: self.size - cluster.size, prior: self.prior }
    }

    /// The rest of the collection, for a cluster of `rows` documents that has no siblings. It is
    /// empty if the cluster is most of the collection.
    pub fn rest_of_collection(&self, index: &Index, cluster: &Usage, rows: usize) -> Background {
        let mut rest = self.others_than(cluster);
        if 2 * rows > index.live().len() {
            return rest;
        }
        // Threads count for less in the cluster, so they must in the collection too.
        let scale = cluster.size / rows as f32;
        rest.size = (index.live().len() - rows) as f32 * scale;
        for (column, &term) in cluster.sample.terms.iter().enumerate() {
            let everywhere = index.vocabulary().weight(term).documents() as f32 * scale;
            let tally = cluster.tallies[column];
            let strength = tally.documents / tally.mentions;
            rest.documents[column] = (everywhere - tally.mentions).max(0.0) * strength;
        }
        rest
    }
}

/// The relative information of a term that `inside` of a group's `size` documents hold, and
/// `outside` of the `rest`.
fn information(inside: f32, size: f32, outside: f32, rest: f32, prior: f32) -> f32 {
    inside * ((inside + prior) * (rest + 1.0) / ((outside + prior) * (size + 1.0))).ln()
}

#[cfg(test)]
mod tests {
    #[test]
    fn information_has_its_worked_value() {
        assert!((super::information(30.0, 100.0, 10.0, 900.0, 1.0 / 5.0) - 98.2152).abs() < 1e-3);
    }
}

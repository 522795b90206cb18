//! How telling each term is of each cluster, estimated from a sample of its documents.

use foldhash::HashMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::choice::choice;
use crate::document::Row;
use crate::index::{Damaged, Index};
use crate::vector::{Entry, TermId};

/// How many documents are read for all clusters together, and the fewest for one.
const SAMPLE: usize = 2500;
const FEWEST: usize = 150;
/// How many messages stand for a thread, where threads are counted.
const MOST_OF_A_THREAD: usize = 3;
/// From this many threads a cluster on, threads are counted, so that no long one names a cluster.
const MANY_THREADS: usize = 6;
/// How many of a cluster's terms go on to be chosen from.
const CANDIDATES: usize = 64;

choice! {
    /// How the terms of a digest are weighted.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    pub enum Weighting {
        /// By how much they set a cluster apart from its siblings
        #[default]
        Information = "information",
        /// By how often they occur in it
        Frequency = "frequency",
    }
}

#[derive(Clone, Copy, Debug)]
pub struct WeightedTerm {
    pub term: TermId,
    pub weight: f32,
    /// How many of the sampled documents hold it.
    pub documents: u32,
    /// How often it occurs in one of them, on average and damped.
    pub emphasis: f32,
    /// The first and the last of them.
    pub ends: [u32; 2],
}

#[derive(Clone, Copy, Default)]
struct TermTally {
    documents: u32,
    quarters: u32,
    damped: f32,
    first_unit: u32,
    last_unit: u32,
}

struct ClusterSample {
    terms: HashMap<TermId, TermTally>,
    /// How many documents it stands for.
    size: f32,
    /// How many of them each sampled one stands for.
    scale: f32,
}

impl ClusterSample {
    /// With `by_thread`, the first messages of a thread count as one document.
    fn new(index: &Index, rows: &[Row], most: usize, by_thread: bool) -> Result<Self, Damaged> {
        let together = |a: &Row, b: &Row| index.thread(*a) == index.thread(*b);
        let size = if by_thread { rows.chunk_by(together).count() } else { rows.len() };
        let step = size.div_ceil(most).max(1);
        // Rows are ordered by fine cluster and then by hash, so even steps give a stratified sample.
        let sampled: Vec<&[Row]> = match by_thread {
            true => rows.chunk_by(together).step_by(step).collect(),
            false => rows.chunks(step).map(|rows| &rows[..1]).collect(),
        };
        let mut terms = HashMap::<TermId, TermTally>::with_capacity_and_hasher(
            sampled.len() * 12,
            Default::default(),
        );
        for (unit, number) in sampled.iter().zip(1..) {
            let unit = &unit[..unit.len().min(MOST_OF_A_THREAD)];
            for count in unit.iter().flat_map(|&row| index.similarity().term_counts(row)) {
                let count = count?;
                // Less than one occurrence is a word that was only quoted.
                if count.quarters < Entry::ONCE {
                    continue;
                }
                let tally = terms
                    .entry(TermId(count.term))
                    .or_insert(TermTally { first_unit: number, ..TermTally::default() });
                if tally.last_unit != number {
                    tally.last_unit = number;
                    tally.documents += 1;
                }
                tally.quarters = tally.quarters.saturating_add(count.quarters);
                tally.damped += Entry::new(TermId(0), count.quarters).damped() / unit.len() as f32;
            }
        }
        Ok(Self { terms, size: size as f32, scale: size as f32 / sampled.len().max(1) as f32 })
    }
}

/// The relative information of a term that `inside` of a cluster's `size` documents hold, and
/// `outside` of the `rest`. `prior` is 1/k.
fn information(inside: f32, size: f32, outside: f32, rest: f32, prior: f32) -> f32 {
    inside * (((inside + prior) / (size + 1.0)).ln() - ((outside + prior) / (rest + 1.0)).ln())
}

/// Each cluster's heaviest terms, heaviest first.
pub fn weigh(
    index: &Index,
    clusters: &[&[Row]],
    weighting: Weighting,
) -> Result<Vec<Vec<WeightedTerm>>, Damaged> {
    let most = FEWEST.max(SAMPLE / clusters.len().max(2));
    let mut threads =
        clusters.iter().flat_map(|rows| rows.chunk_by(|&a, &b| index.thread(a) == index.thread(b)));
    let by_thread = weighting == Weighting::Information
        && index.about().has_threads
        && threads.nth(MANY_THREADS * clusters.len()).is_some();
    let samples: Vec<ClusterSample> = clusters
        .par_iter()
        .map(|rows| ClusterSample::new(index, rows, most, by_thread))
        .collect::<Result<_, _>>()?;
    let room = samples.iter().map(|sample| sample.terms.len()).sum::<usize>() / 2;
    let mut everywhere = HashMap::<TermId, f32>::with_capacity_and_hasher(room, Default::default());
    for sample in &samples {
        sample.terms.iter().for_each(|(&term, tally)| {
            *everywhere.entry(term).or_default() += tally.documents as f32 * sample.scale
        });
    }
    let total: f32 = samples.iter().map(|sample| sample.size).sum();
    let collection = index.live().len() as f32;
    // A term that the sample did not meet may still be in the documents that were passed over.
    let unseen = samples.iter().map(|sample| (sample.scale - 1.0) / 2.0).fold(0.0, f32::max);
    let prior = unseen.max(1.0 / clusters.len() as f32);

    let heaviest = |(sample, rows): (&ClusterSample, &&[Row])| {
        let fewest = if sample.size > 20.0 { 2 } else { 1 };
        let weighted = sample.terms.iter().filter(|(_, tally)| tally.documents >= fewest).map(
            |(&term, tally)| {
                let inside = tally.documents as f32 * sample.scale;
                let known = || index.vocabulary().weight(term);
                let weight = match weighting {
                    Weighting::Frequency => {
                        tally.quarters as f32 / Entry::ONCE as f32 * sample.scale
                    }
                    _ if clusters.len() > 1 => information(
                        inside,
                        sample.size,
                        (everywhere[&term] - inside).max(0.0),
                        total - sample.size,
                        prior,
                    ),
                    _ if rows.len() * 2 > index.live().len() => {
                        tally.damped * sample.scale * known().idf
                    }
                    _ => information(
                        inside,
                        sample.size,
                        (known().documents() as f32 - inside).max(0.0),
                        collection - sample.size,
                        prior,
                    ),
                };
                WeightedTerm {
                    term,
                    weight,
                    documents: tally.documents,
                    ends: [tally.first_unit, tally.last_unit],
                    emphasis: tally.damped / tally.documents as f32,
                }
            },
        );
        let mut weighted: Vec<WeightedTerm> = weighted.collect();
        let order = |a: &WeightedTerm, b: &WeightedTerm| {
            b.weight
                .total_cmp(&a.weight)
                .then(b.emphasis.total_cmp(&a.emphasis))
                .then(a.term.cmp(&b.term))
        };
        if weighted.len() > CANDIDATES {
            weighted.select_nth_unstable_by(CANDIDATES, order);
            weighted.truncate(CANDIDATES);
        }
        weighted.sort_unstable_by(order);
        weighted
    };
    Ok(samples.par_iter().zip(clusters).map(heaviest).collect())
}

#[cfg(test)]
mod tests {
    #[test]
    fn information_has_its_worked_value() {
        assert!((super::information(30.0, 100.0, 10.0, 900.0, 1.0 / 5.0) - 98.2152).abs() < 1e-3);
    }
}

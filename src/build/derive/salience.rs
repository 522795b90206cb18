//! What a term counts for when documents are compared. Terms that occur in only a few fine clusters
//! get the highest weights, since they are the ones that name a topic.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use foldhash::HashMap;
use rayon::prelude::*;

use super::fine::ClusterRows;
use crate::index::TermWeight;
use crate::vector::{TermId, Vectors};

/// With the full idf of tf-idf, rare words outweigh topical ones, so it is raised to this power.
const IDF_POWER: f32 = 0.4;
/// Two documents that happen to share a cluster prove nothing. So every term starts with this many
/// pairs of documents that are spread by chance, which its own pairs must outweigh.
const PRIOR_PAIRS: f32 = 20.0;
/// The clumping of a term that is spread by chance.
const NO_CLUMPING: f32 = 1.0;

/// `clumping` is how many times more often than by chance two of its documents share a cluster.
fn salience(weight: TermWeight, clumping: f32) -> f32 {
    let documents = weight.documents() as f32;
    weight.idf.powf(IDF_POWER) * clumping.ln_1p().sqrt() * documents / (documents + 1.0)
}

/// The salience of terms that an update adds, whose spread over the clusters is not known.
pub fn of_added_terms(weights: &[TermWeight]) -> Vec<f32> {
    weights.iter().map(|&weight| salience(weight, NO_CLUMPING)).collect()
}

/// How one term is spread. Sums of whole numbers do not depend on the order of the threads.
#[derive(Default)]
struct TermSpread {
    /// How many vectors hold it.
    documents: AtomicU64,
    /// How many ordered pairs of them share a cluster, each divided by that cluster's share of
    /// all rows.
    pairs: AtomicU64,
}

pub fn of_all_terms(
    vectors: Vectors,
    groups: &[ClusterRows],
    row_count: usize,
    weights: &[TermWeight],
) -> Vec<f32> {
    let spreads: Vec<TermSpread> = weights.iter().map(|_| TermSpread::default()).collect();
    groups.par_iter().for_each(|group| {
        let mut counts = HashMap::<TermId, u64>::default();
        for row in group.rows() {
            for entry in vectors.row(row) {
                *counts.entry(entry.term()).or_default() += 1;
            }
        }
        let cluster_size = group.rows().len() as u64;
        for (term, count) in counts {
            let spread = &spreads[term.index()];
            spread.documents.fetch_add(count, Relaxed);
            if count > 1 {
                let pairs = count * (count - 1);
                spread.pairs.fetch_add(pairs * row_count as u64 / cluster_size, Relaxed);
            }
        }
    });
    let of_term = |(spread, &weight): (TermSpread, &TermWeight)| {
        let documents = spread.documents.into_inner() as f32;
        let pairs = spread.pairs.into_inner() as f32;
        let pairs_by_chance = documents * (documents - 1.0);
        salience(weight, (pairs + PRIOR_PAIRS) / (pairs_by_chance + PRIOR_PAIRS))
    };
    spreads.into_par_iter().zip(weights).map(of_term).collect()
}

//! "More like this": the nearest documents by cosine, ranked again by what they have in common.

use rayon::prelude::*;

use super::probe::Probe;
use super::{Hit, best, clusters};
use crate::document::Row;
use crate::index::Index;

/// Up to this many documents are simply all compared.
const FEW: usize = 1500;
/// How many of the nearest documents are ranked again, at least.
const CANDIDATES: usize = 150;
/// How many holders are read for a probe. Its lightest terms, which have the most, go unread.
const HOLDER_BUDGET: usize = 600_000;
/// How many of the nearest documents say what the neighbourhood is about.
const NEIGHBOURS: usize = 20;
/// How much of what a document lacks in cosine it can make up by fitting the neighbourhood.
const NEIGHBOURHOOD_SHARE: f32 = 0.6;
/// From this cosine on a document is a near-copy, which nothing further away may overtake.
const NEAR_COPY: f32 = 0.7;

/// How the candidates of a search are found.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    serde::Serialize,
    serde::Deserialize,
    clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Via {
    /// Among all documents, by their words
    #[default]
    #[value(alias = "vector")]
    Index,
    /// Among the documents of the nearest fine clusters only
    Clusters,
}

/// The `count` documents among `rows` that are most like the probe, best first, without those `given`.
pub fn similar(
    index: &Index,
    probe: &Probe,
    given: &[Row],
    rows: &[Row],
    via: Via,
    count: usize,
) -> Vec<Hit> {
    let wanted = count.max(CANDIDATES).saturating_add(given.len());
    let candidates = match via {
        Via::Clusters => clusters::members_near(index, probe, rows),
        Via::Index if rows.len() <= FEW.max(wanted) => rows.to_vec(),
        Via::Index => nearest_by_holders(index, probe, rows, wanted),
    };
    let mut hits = cosines(index, probe, &candidates);
    hits.retain(|hit| given.binary_search(&hit.row).is_err());
    let mut hits = best(index, hits, wanted);

    let nearest = hits.iter().take(NEIGHBOURS);
    let neighbourhood =
        Probe::sum(nearest.flat_map(|hit| {
            index.weights(hit.row).map(|(term, weight)| (term, weight * hit.score))
        }));
    for hit in &mut hits {
        let fit = if hit.score >= NEAR_COPY { 1.0 } else { neighbourhood.cosine(index, hit.row) };
        hit.score = (hit.score + (1.0 - hit.score) * NEIGHBOURHOOD_SHARE * fit).min(1.0);
    }
    best(index, hits, count)
}

/// The documents that share a term with the probe, each with its cosine.
pub fn cosines(index: &Index, probe: &Probe, rows: &[Row]) -> Vec<Hit> {
    let hit = |&row: &Row| {
        Some(Hit { row, score: probe.cosine(index, row) }).filter(|hit| hit.score > 0.0)
    };
    // Waking other threads takes longer than a few documents do.
    if rows.len() <= FEW {
        rows.iter().filter_map(hit).collect()
    } else {
        rows.par_iter().filter_map(hit).collect()
    }
}

/// About the nearest `count` of the modelled rows, by rounded weights, and all the rows added since.
fn nearest_by_holders(index: &Index, probe: &Probe, rows: &[Row], count: usize) -> Vec<Row> {
    let (holders, modelled) = (&index.columns.holders, index.about().modelled);
    let mut scores = vec![0.0f32; modelled];
    let mut read = 0;
    for (term, weight) in probe.terms().filter(|(term, _)| term.index() < holders.count()) {
        let holders = holders.get(term.index());
        if read == 0 || read + holders.len() <= HOLDER_BUDGET.max(modelled) {
            read += holders.len();
            holders
                .iter()
                .for_each(|holder| scores[holder.row().index()] += weight * holder.weight());
        }
    }
    let (old, added) = rows.split_at(rows.partition_point(|row| row.index() < modelled));
    let (mut kept, mut floor) = (Vec::new(), f32::MIN_POSITIVE);
    for &row in old {
        if scores[row.index()] >= floor {
            kept.push(Hit { row, score: scores[row.index()] });
            if kept.len() >= 4 * count {
                kept.select_nth_unstable_by(count, |a, b| {
                    b.score.total_cmp(&a.score).then(a.row.cmp(&b.row))
                });
                floor = kept[count].score.next_up();
                kept.truncate(count + 1);
            }
        }
    }
    best(index, kept, count + count / 4)
        .iter()
        .map(|hit| hit.row)
        .chain(added.iter().copied())
        .collect()
}

//! "More like this": the nearest documents by cosine, ranked again by what they have in common.

use rayon::prelude::*;

use super::probe::Probe;
use super::{Hit, best, clusters};
use crate::choice::choice;
use crate::document::Row;
use crate::index::Index;

/// Up to this many documents are simply all compared.
const FEW: usize = 1500;
/// How many of the nearest documents are ranked again, at least.
const CANDIDATES: usize = 50;
/// How many holders are read for a probe. Its lightest terms, which have the most, go unread.
const HOLDER_BUDGET: usize = 150_000;
/// How many of the nearest documents say what the neighbourhood is about.
const NEIGHBOURS: usize = 16;
/// How much of what a document lacks in cosine it can make up by fitting the neighbourhood.
const NEIGHBOURHOOD_SHARE: f32 = 0.6;
/// From this cosine on a document is a near-copy, which nothing further away may overtake.
const NEAR_COPY: f32 = 0.7;

choice! {
    /// How the candidates of a search are found.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
    #[derive(clap::ValueEnum)] // SHIM
    #[serde(rename_all = "lowercase")]
    pub enum Via {
        /// Among all documents, by their words
        #[default]
        Index = "index",
        /// Among the documents of the nearest fine clusters only
        Clusters = "clusters",
    }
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
    for (rank, hit) in hits.iter_mut().enumerate() {
        // A neighbour gets no credit for fitting its own share of the neighbourhood.
        let own = if rank < NEIGHBOURS { hit.score } else { 0.0 };
        let fit = if hit.score >= NEAR_COPY {
            1.0
        } else {
            neighbourhood.cosine_without(index, hit.row, own)
        };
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
    // Cosines in 65,536ths, which take half the memory of floats.
    let mut scores = vec![0u16; modelled];
    let mut read = 0;
    for (term, weight) in probe.terms().filter(|(term, _)| term.index() < holders.count()) {
        let (holders, weight) = (holders.get(term.index()), (weight * 65_536.0) as u32);
        if read == 0 || read + holders.len() <= HOLDER_BUDGET.max(modelled / 3) {
            read += holders.len();
            for holder in holders {
                let score = &mut scores[holder.row().index()];
                *score = score
                    .saturating_add((weight * u32::from(holder.weight())).div_ceil(256) as u16);
            }
        }
    }
    let (old, added) = rows.split_at(rows.partition_point(|row| row.index() < modelled));
    let (mut kept, mut floor) = (Vec::new(), 0);
    let mut consider = |row: Row, score: u16| {
        if score > floor {
            kept.push(Hit { row, score: score.into() });
            if kept.len() / 4 >= count {
                kept.select_nth_unstable_by(count, |a, b| {
                    b.score.total_cmp(&a.score).then(a.row.cmp(&b.row))
                });
                floor = kept[count].score as u16;
                kept.truncate(count + 1);
            }
        }
    };
    if old.len() == modelled {
        // All rows, whose list need not be read.
        scores.iter().zip(0..).for_each(|(&score, row)| consider(Row(row), score));
    } else {
        old.iter().for_each(|&row| consider(row, scores[row.index()]));
    }
    best(index, kept, count + count / 4)
        .iter()
        .map(|hit| hit.row)
        .chain(added.iter().copied())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::build::{self, Amount, Job, Origin};
    use crate::cluster::sample::Random;
    use crate::progress::Progress;

    #[test]
    fn the_holders_find_the_nearest_by_brute_force() {
        let (folder, progress, mut random) =
            (tempfile::tempdir().unwrap(), Progress::default(), Random::new(1));
        let mut text = || (0..12).map(|_| format!("w{}x ", random.below(300))).collect::<String>();
        let source = folder.path().join("a.jsonl");
        std::fs::write(
            &source,
            (0..2000).map(|_| format!("{{\"text\": \"{}\"}}\n", text())).collect::<String>(),
        )
        .unwrap();
        let origin = Origin { sources: vec![source], ..Origin::default() };
        let job = Job::new(&folder.path().join("index"), &origin, Amount::All);
        let (index, _) =
            build::update(job, build::list(&origin, &progress).unwrap(), &progress).unwrap();
        for row in (0..20).map(Row) {
            let probe = Probe::of_rows(&index, &[row]);
            let nearest = |among: &[Row]| best(&index, cosines(&index, &probe, among), 40);
            assert_eq!(
                nearest(&nearest_by_holders(&index, &probe, index.live(), 60)),
                nearest(index.live())
            );
        }
    }
}

//! "More like this": the nearest documents by cosine, ranked again by what they have in common.

use rayon::prelude::*;

use super::clusters;
use super::hit::{Hit, best, rows_of};
use super::probe::Probe;
use super::via::Via;
use crate::document::Row;
use crate::index::{Damaged, Index};

/// Up to this many documents are simply all compared, on one thread. Reading postings or waking
/// other threads would take longer.
const FEW_DOCUMENTS: usize = 1500;
/// At least this many of the nearest documents are ranked again, so that a short list can gain
/// documents from below its end.
const MIN_CANDIDATES: usize = 50;
/// How many postings are read for a probe, unless one for every third document is more. The terms
/// that go unread are its lightest, which have the most postings and change a cosine least.
const POSTINGS_BUDGET: usize = 150_000;
const DOCUMENTS_PER_POSTING_READ: usize = 3;
/// How many of the nearest documents say what the neighbourhood is about. Fewer would repeat the
/// quirks of single documents, and more would drift off the topic.
const NEIGHBOURS: usize = 16;
/// How much of what a document lacks in cosine it can make up by fitting the neighbourhood. It is
/// below one, so that being like the probe itself always counts.
const NEIGHBOURHOOD_SHARE: f32 = 0.6;
/// From this cosine on a document is a near-copy, which nothing further away may overtake.
const NEAR_COPY_COSINE: f32 = 0.7;

/// The `count` documents that are most like the probe, best first, without those `given`. They are
/// among some rows, or else among all that are live.
pub fn similar(
    index: &Index,
    probe: &Probe,
    given: &[Row],
    among: Option<&[Row]>,
    via: Via,
    count: usize,
) -> Result<Vec<Hit>, Damaged> {
    let wanted = count.max(MIN_CANDIDATES).saturating_add(given.len());
    // The list of all rows is long, so it is read only where it is needed.
    let rows = || among.unwrap_or_else(|| index.live());
    let size = among.map_or(index.documents().live_count(), <[Row]>::len);
    let candidates = match via {
        Via::Clusters => clusters::members_near(index, probe, rows())?,
        Via::Index if size <= FEW_DOCUMENTS.max(wanted) => rows().to_vec(),
        Via::Index if size == index.documents().row_count() => {
            candidates_among_all(index, probe, wanted)?
        }
        Via::Index => candidates_among(index, probe, rows(), wanted)?,
    };
    let mut hits = cosines(index, probe, &candidates);
    hits.retain(|hit| given.binary_search(&hit.row).is_err());
    let mut hits = best(index, hits, wanted);
    raise_by_neighbourhood(index, &mut hits);
    Ok(best(index, hits, count))
}

/// Raises each hit by how well it fits the best ones together. They come best first.
fn raise_by_neighbourhood(index: &Index, hits: &mut [Hit]) {
    let mut parts = Vec::new();
    for hit in hits.iter().take(NEIGHBOURS) {
        let weights = index.similarity().weights(hit.row);
        parts.extend(weights.map(|(term, weight)| (term, weight * hit.score)));
    }
    let neighbourhood = Probe::sum(parts);
    for (rank, hit) in hits.iter_mut().enumerate() {
        // A neighbour gets no credit for fitting its own share of the neighbourhood.
        let own_share = if rank < NEIGHBOURS { hit.score } else { 0.0 };
        let fit = if hit.score >= NEAR_COPY_COSINE {
            1.0
        } else {
            neighbourhood.cosine_without(index, hit.row, own_share)
        };
        hit.score = (hit.score + (1.0 - hit.score) * NEIGHBOURHOOD_SHARE * fit).min(1.0);
    }
}

/// The documents that share a term with the probe, each with its cosine.
pub fn cosines(index: &Index, probe: &Probe, rows: &[Row]) -> Vec<Hit> {
    let hit = |&row: &Row| Hit { row, score: probe.cosine(index, row) };
    let shares_a_term = |hit: &Hit| hit.score > 0.0;
    if rows.len() <= FEW_DOCUMENTS {
        rows.iter().map(hit).filter(shares_a_term).collect()
    } else {
        rows.par_iter().map(hit).filter(shares_a_term).collect()
    }
}

/// About the nearest `count` of the modelled rows, and all the rows added since.
fn candidates_among(
    index: &Index,
    probe: &Probe,
    rows: &[Row],
    count: usize,
) -> Result<Vec<Row>, Damaged> {
    let scores = rough_cosines(index, probe)?;
    let (modelled, added) = index.similarity().split_modelled(rows);
    let mut top = TopScores::new(count);
    for &row in modelled {
        top.offer(row, scores[row.index()]);
    }
    let mut candidates = top.into_rows(index);
    candidates.extend_from_slice(added);
    Ok(candidates)
}

/// The same among all rows, where most stretches of scores can be passed over at a glance.
fn candidates_among_all(index: &Index, probe: &Probe, count: usize) -> Result<Vec<Row>, Damaged> {
    const STRETCH: usize = 64;
    let scores = rough_cosines(index, probe)?;
    let mut top = TopScores::new(count);
    for (stretch, first_row) in scores.chunks(STRETCH).zip((0..).step_by(STRETCH)) {
        if stretch.iter().copied().fold(0, u16::max) > top.floor {
            for (&score, row) in stretch.iter().zip(first_row..) {
                top.offer(Row(row), score);
            }
        }
    }
    let mut candidates = top.into_rows(index);
    candidates.extend((scores.len() as u32..index.documents().row_count() as u32).map(Row));
    Ok(candidates)
}

/// By modelled row: its cosine by rounded weights, in 65,536ths, which take half the memory of
/// floats.
fn rough_cosines(index: &Index, probe: &Probe) -> Result<Vec<u16>, Damaged> {
    let similarity = index.similarity();
    let mut scores = vec![0u16; similarity.modelled_count()];
    let budget = POSTINGS_BUDGET.max(scores.len() / DOCUMENTS_PER_POSTING_READ);
    let mut read = 0;
    for (term, weight) in probe.terms() {
        let postings = similarity.postings(term)?;
        if read > 0 && read + postings.len() > budget {
            continue;
        }
        read += postings.len();
        let weight = (weight * 65_536.0) as u32;
        for posting in postings {
            let product = (weight * u32::from(posting.weight())).div_ceil(256);
            let score = scores.get_mut(posting.row().index()).ok_or(Damaged)?;
            *score = score.saturating_add(product as u16);
        }
    }
    Ok(scores)
}

/// Keeps at least the `count` highest of the scores that it is offered.
struct TopScores {
    count: usize,
    hits: Vec<Hit>,
    /// More than `count` hits are known to have this score or a higher one.
    floor: u16,
}

impl TopScores {
    fn new(count: usize) -> Self {
        Self { count, hits: Vec::new(), floor: 0 }
    }

    /// The scores are rough, so a quarter more are kept for the exact cosine to choose from.
    fn into_rows(self, index: &Index) -> Vec<Row> {
        rows_of(&best(index, self.hits, self.count + self.count / 4))
    }

    #[inline]
    fn offer(&mut self, row: Row, score: u16) {
        if score > self.floor {
            self.hits.push(Hit { row, score: score.into() });
            // Pruning only now and then costs less than keeping a heap in order.
            if self.hits.len() / 4 >= self.count {
                self.prune();
            }
        }
    }

    fn prune(&mut self) {
        let higher_first = |a: &Hit, b: &Hit| b.score.total_cmp(&a.score).then(a.row.cmp(&b.row));
        self.hits.select_nth_unstable_by(self.count, higher_first);
        self.floor = self.hits[self.count].score as u16;
        self.hits.truncate(self.count + 1);
    }
}

#[cfg(test)]
mod tests {
    use std::fmt::Write;

    use xxhash_rust::xxh3::xxh3_64;

    use super::*;
    use crate::build::{self, Amount, Job, Origin};
    use crate::progress::Progress;

    /// 2,000 records, each of 12 words out of 300.
    fn records() -> String {
        let mut lines = String::new();
        for record in 0..2000u64 {
            let word = |place: u64| xxh3_64(&(record * 12 + place).to_le_bytes()) % 300;
            let text: String = (0..12).map(|place| format!("w{}x ", word(place))).collect();
            writeln!(lines, "{{\"text\": \"{text}\"}}").unwrap();
        }
        lines
    }

    #[test]
    fn the_postings_find_what_comparing_all_documents_finds() {
        let folder = tempfile::tempdir().unwrap();
        let progress = Progress::default();
        let source = folder.path().join("a.jsonl");
        std::fs::write(&source, records()).unwrap();
        let origin = Origin { sources: vec![source], ..Origin::default() };
        let job = Job::new(&folder.path().join("index"), &origin, Amount::All);
        let listing = build::list(&origin, &progress).unwrap();
        let (index, _) = build::update(job, &listing, &progress).unwrap();

        for row in (0..20).map(Row) {
            let probe = Probe::of_rows(&index, &[row]);
            let nearest = |among: &[Row]| best(&index, cosines(&index, &probe, among), 40);
            let candidates = candidates_among_all(&index, &probe, 60).unwrap();
            assert_eq!(nearest(&candidates), nearest(index.live()));
            let half = &index.live()[..1000];
            assert_eq!(
                nearest(&candidates_among(&index, &probe, half, 60).unwrap()),
                nearest(half)
            );
        }
    }
}

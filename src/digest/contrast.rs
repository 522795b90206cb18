//! What sets a group of documents apart from the collection, or from another group.

use std::hash::Hash;

use foldhash::HashMap;

use super::labels::PART_SEPARATOR;
use super::members::Members;
use super::naming::{self, Study};
use super::sample::ClusterSample;
use super::terms::{Wording, terms_beside};
use crate::document::Row;
use crate::index::{Damaged, Index, PersonId};
use crate::vector::TermId;

/// A screen names some twenty groups at once, which together should cost no more than its panes.
const GROUP_SAMPLE: usize = 300;
/// Two such samples take about as long to read as those of a screen of panes.
const SAMPLED_THREADS: usize = 1500;
const DOCUMENTS_PER_THREAD: usize = 2;
/// In large groups even a slight difference is beyond chance, but it would tell a reader nothing.
const MIN_RATIO: f64 = 1.25;
/// Of two groups that differ in nothing, fewer than one pair in this many is said to differ.
const COMPARISONS_PER_FALSE_FIND: f64 = 20.0;
/// A value that fewer threads have can't differ beyond chance, and so is not counted as a test.
const MIN_TESTED_THREADS: usize = 5;

/// The terms that tell some documents from the rest of the collection, the most telling first.
pub fn telling_terms(
    index: &Index,
    rows: &[Row],
    wording: Wording,
) -> Result<Vec<String>, Damaged> {
    let group = [Members { rows: rows.to_vec(), ..Members::default() }];
    let samples = [ClusterSample::read(index, &group[0], GROUP_SAMPLE, wording.weighting)?];
    let studies = naming::study(index, &group, &samples, wording)?;
    let mut terms = Vec::new();
    // Without candidates, the label is only a stand-in.
    if !studies[0].group.candidates.is_empty() {
        for name in naming::names(index, &group, &studies, &[]) {
            terms.extend(name.label.split(PART_SEPARATOR).map(str::to_owned));
            terms.extend(name.terms.into_iter().map(|term| term.text));
        }
    }
    Ok(terms)
}

/// For each of two groups, the terms that it uses more than the other does, beyond chance.
pub fn contrasting_terms(
    index: &Index,
    groups: [&[Row]; 2],
    wording: Wording,
) -> Result<[Vec<String>; 2], Damaged> {
    let groups =
        groups.map(|rows| Members { rows: some_threads(index, rows), ..Members::default() });
    let read = |group: &Members| ClusterSample::read(index, group, usize::MAX, wording.weighting);
    let (first, second) = rayon::join(|| read(&groups[0]), || read(&groups[1]));
    let samples = [first?, second?];
    let (studies, contrast) = rayon::join(
        || naming::study(index, &groups, &samples, wording),
        || Contrast::new([0, 1].map(|side| threads_by_term(index, &samples[side]))),
    );
    let studies = studies?;
    let min_evidence = contrast.min_evidence();
    let terms_of = |side: usize, study: &Study| {
        let mut candidates = study.group.candidates.clone();
        candidates.retain(|term| contrast.evidence(side, term.weighted.term) >= min_evidence);
        terms_beside(&[], &candidates).into_iter().map(|term| term.text).collect()
    };
    Ok([0, 1].map(|side| terms_of(side, &studies[side])))
}

/// The first few documents of evenly spread threads. Sampling documents instead would read more of
/// each thread in the smaller group, whose threads would then seem to use every term more.
fn some_threads(index: &Index, rows: &[Row]) -> Vec<Row> {
    let threads: Vec<&[Row]> = rows.chunk_by(|&a, &b| index.thread(a) == index.thread(b)).collect();
    let size = threads.len().min(SAMPLED_THREADS);
    let sampled = (0..size).map(|number| threads[number * threads.len() / size]);
    sampled.flat_map(|thread| thread.iter().take(DOCUMENTS_PER_THREAD)).copied().collect()
}

/// For each of two groups, the people who write more in it than in the other, beyond chance. Those
/// for whom that is clearest come first.
pub fn contrasting_people(index: &Index, groups: [&[Row]; 2]) -> [Vec<PersonId>; 2] {
    let (first, second) =
        rayon::join(|| threads_by_person(index, groups[0]), || threads_by_person(index, groups[1]));
    let contrast = Contrast::new([first, second]);
    let min_evidence = contrast.min_evidence();
    [0, 1].map(|side| {
        let people = contrast.sides[side].counts.keys();
        let mut found: Vec<(f64, PersonId)> =
            people.map(|&person| (contrast.evidence(side, person), person)).collect();
        found.retain(|&(evidence, _)| evidence >= min_evidence);
        found.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        found.into_iter().map(|(_, person)| person).collect()
    })
}

/// How many of a group's threads have each value. The messages of a thread share their words and
/// their writers, so counting messages would take one long thread for a trend.
struct ThreadCounts<T> {
    counts: HashMap<T, usize>,
    threads: usize,
}

fn threads_by_term(index: &Index, sample: &ClusterSample) -> ThreadCounts<TermId> {
    let mut documents: Vec<_> = sample.documents.iter().collect();
    documents.sort_by_key(|document| index.thread(document.row));
    let mut counts = vec![0; sample.terms.len()];
    let mut last_threads = vec![0; sample.terms.len()];
    let mut threads = 0;
    for thread in documents.chunk_by(|a, b| index.thread(a.row) == index.thread(b.row)) {
        threads += 1;
        for mention in thread.iter().flat_map(|document| sample.mentions(document)) {
            let column = mention.column as usize;
            if last_threads[column] != threads {
                last_threads[column] = threads;
                counts[column] += 1;
            }
        }
    }
    ThreadCounts { counts: sample.terms.iter().copied().zip(counts).collect(), threads }
}

fn threads_by_person(index: &Index, rows: &[Row]) -> ThreadCounts<PersonId> {
    let mut writers = Vec::with_capacity(rows.len());
    for &row in rows {
        writers.extend(index.documents().person(row).map(|person| (index.thread(row), person)));
    }
    writers.sort_unstable();
    writers.dedup();
    let threads = writers.chunk_by(|a, b| a.0 == b.0).count();
    ThreadCounts { counts: super::tally(writers.into_iter().map(|(_, person)| person)), threads }
}

struct Contrast<T> {
    sides: [ThreadCounts<T>; 2],
    /// By side: its threads, counted as more where they are fuller. Otherwise longer texts would
    /// seem to use every term more.
    trials: [usize; 2],
}

impl<T: Copy + Eq + Hash> Contrast<T> {
    fn new(sides: [ThreadCounts<T>; 2]) -> Self {
        let totals = sides.each_ref().map(|side| side.counts.values().sum::<usize>() as f64);
        let fullness = [0, 1].map(|side| totals[side] / sides[side].threads.max(1) as f64);
        let least = fullness[0].min(fullness[1]);
        let trials = [0, 1].map(|side| {
            let scaled = if least > 0.0 { (totals[side] / least) as usize } else { 0 };
            scaled.max(sides[side].threads)
        });
        Self { sides, trials }
    }

    fn count(&self, side: usize, value: T) -> usize {
        self.sides[side].counts.get(&value).copied().unwrap_or(0)
    }

    /// The G statistic of the value being commoner on this side, or 0 if it is not.
    fn evidence(&self, side: usize, value: T) -> f64 {
        let [own, other] = [side, 1 - side].map(|side| self.count(side, value));
        let [own_trials, other_trials] = [side, 1 - side].map(|side| self.trials[side]);
        let [own_threads, other_threads] = [side, 1 - side].map(|side| self.sides[side].threads);
        let is_commoner = |own_size: usize, other_size: usize| {
            (own * other_size) as f64 > MIN_RATIO * (other * own_size) as f64
        };
        if !is_commoner(own_trials, other_trials) || !is_commoner(own_threads, other_threads) {
            return 0.0;
        }
        let pooled = log_likelihood(own + other, own_trials + other_trials);
        2.0 * (log_likelihood(own, own_trials) + log_likelihood(other, other_trials) - pooled)
    }

    /// The more values are tested, the more of them differ by chance, so the bar rises with them.
    fn min_evidence(&self) -> f64 {
        let [first, second] = &self.sides;
        let only_second = second.counts.keys().filter(|value| !first.counts.contains_key(value));
        let is_tested =
            |value: &&T| self.count(0, **value) + self.count(1, **value) >= MIN_TESTED_THREADS;
        let tests = first.counts.keys().chain(only_second).filter(is_tested).count();
        2.0 * (tests.max(1) as f64 * COMPARISONS_PER_FALSE_FIND).ln()
    }
}

/// Of `hits` among `trials`, at the rate that they show.
fn log_likelihood(hits: usize, trials: usize) -> f64 {
    let part = |count: usize| match count {
        0 => 0.0,
        _ => count as f64 * (count as f64 / trials as f64).ln(),
    };
    part(hits) + part(trials - hits)
}

//! Finding the documents that a query asks for, part by part.

use foldhash::HashMap;
use rayon::prelude::*;

use super::hit::{Hit, ScoreSums, rows_of, summed};
use super::probe::Probe;
use super::query::{Query, Words};
use super::via::Via;
use super::{clusters, conditions, similar, words};
use crate::document::Row;
use crate::index::Index;
use crate::progress::Progress;

/// This many words of a query are looked up side by side. That keeps the cores busy, and bounds how
/// many lists of hits are in memory at once.
const WORDS_AT_ONCE: usize = 32;

/// What a search found, and at what cost.
pub struct SearchResults {
    /// In row order.
    pub hits: Vec<Hit>,
    /// How many documents were given a score.
    pub scored: usize,
}

/// The documents among `rows` that a query finds. By clusters, its words are a vector to be near
/// to rather than conditions to meet.
pub fn search(
    index: &Index,
    query: &Query,
    rows: &[Row],
    via: Via,
    progress: &Progress,
) -> anyhow::Result<SearchResults> {
    let wanted: Vec<&str> = query.wanted().iter().map(|words| words.text.as_str()).collect();
    if via == Via::Index || wanted.is_empty() {
        let hits = matches(index, query, rows, progress)?;
        return Ok(SearchResults { scored: hits.len(), hits });
    }
    let probe = Probe::of_text(index, &wanted.join(" "));
    let allowed = rows_of(&matches(index, &query.without_wanted_words(), rows, progress)?);
    let members = clusters::members_near(index, &probe, &allowed)?;
    Ok(SearchResults { hits: similar::cosines(index, &probe, &members), scored: members.len() })
}

/// How many of `rows` a query would find beyond its `hits` if it searched lists' tags and footers too.
pub fn count_footer_hits(
    index: &Index,
    query: &Query,
    rows: &[Row],
    hits: &[Hit],
    progress: &Progress,
) -> anyhow::Result<usize> {
    // Only a document with some word in its tag or footer can be among them, and few have one.
    let in_footers = query.wanted().into_iter().filter_map(Words::in_footers);
    let any_in_footers = Query::Or(in_footers.map(Query::Words).collect());
    let candidates = rows_of(&matches(index, &any_in_footers, rows, progress)?);
    let candidates = without(&candidates, hits);
    if candidates.is_empty() || query.is_any_of_its_words() {
        return Ok(candidates.len());
    }
    Ok(matches(index, &query.with_footers(), &candidates, progress)?.len())
}

pub fn matches(
    index: &Index,
    query: &Query,
    rows: &[Row],
    progress: &Progress,
) -> anyhow::Result<Vec<Hit>> {
    progress.check()?;
    let evaluator = Evaluator { index, progress };
    match query {
        Query::Words(_) => evaluator.any_of(&[query], rows),
        Query::Condition(condition) => Ok(unscored(conditions::select(index, condition, rows)?)),
        Query::Not(part) => Ok(unscored(without(rows, &matches(index, part, rows, progress)?))),
        Query::Or(parts) => evaluator.any_of(&Vec::from_iter(parts), rows),
        Query::And(parts) => evaluator.all_of(parts, rows),
    }
}

struct Evaluator<'a> {
    index: &'a Index,
    progress: &'a Progress,
}

impl Evaluator<'_> {
    fn any_of(&self, parts: &[&Query], rows: &[Row]) -> anyhow::Result<Vec<Hit>> {
        let (words, others) = split_off_words(parts);
        let mut sums = ScoreSums::new(self.index.documents().row_count());
        if !rows.is_empty() {
            for some in words.chunks(WORDS_AT_ONCE) {
                for hits in self.find_each(some, rows, |hits| hits)? {
                    sums.add(&hits);
                }
            }
        }
        for part in others {
            sums.add(&matches(self.index, part, rows, self.progress)?);
        }
        Ok(sums.finish())
    }

    fn all_of(&self, parts: &[Query], rows: &[Row]) -> anyhow::Result<Vec<Hit>> {
        let (words, mut others) = split_off_words(&Vec::from_iter(parts));
        // Words go first: they are quick to find, and leave the conditions less to look at.
        others.sort_by_key(|part| part.wanted().is_empty());
        let mut hits = unscored(rows.iter().copied());
        for some in words.chunks(WORDS_AT_ONCE) {
            if hits.is_empty() {
                break;
            }
            for found in self.find_each(some, &rows_of(&hits), |hits| summed(self.index, &hits))? {
                intersect(&mut hits, &found);
            }
        }
        // These are looked at even if nothing is left, since one may be an error.
        let mut unwanted = Vec::new();
        for part in others {
            if let Query::Not(negated) = part {
                unwanted.push(&**negated);
            } else {
                let found = matches(self.index, part, &rows_of(&hits), self.progress)?;
                intersect(&mut hits, &found);
            }
        }
        let unwanted = self.any_of(&unwanted, &rows_of(&hits))?;
        let mut unwanted = SortedHits(&unwanted);
        hits.retain(|hit| unwanted.advance_to(hit.row).is_none());
        Ok(hits)
    }

    /// For each of some words, what `finish` makes of its [`words::find`] among `rows`.
    fn find_each(
        &self,
        words: &[RepeatedWords],
        rows: &[Row],
        finish: impl Fn(Vec<Hit>) -> Vec<Hit> + Sync,
    ) -> anyhow::Result<Vec<Vec<Hit>>> {
        let mut is_searched = vec![false; self.index.documents().row_count()];
        for row in rows {
            is_searched[row.index()] = true;
        }
        let find = |&RepeatedWords { words, times }: &RepeatedWords| {
            let mut hits = words::find(self.index, words, self.progress)?;
            hits.retain_mut(|hit| {
                hit.score *= times;
                is_searched[hit.row.index()]
            });
            Ok(finish(hits))
        };
        if let [only] = words {
            // Starting other threads would take a good part of so short a search.
            return Ok(vec![find(only)?]);
        }
        words.par_iter().with_max_len(1).map(find).collect()
    }
}

/// A word or phrase, and how often a query has it.
struct RepeatedWords<'a> {
    words: &'a Words,
    times: f32,
}

/// The distinct words and phrases among some parts, and the other parts.
fn split_off_words<'a>(parts: &[&'a Query]) -> (Vec<RepeatedWords<'a>>, Vec<&'a Query>) {
    let mut distinct = Vec::new();
    let mut positions = HashMap::default();
    let mut others = Vec::new();
    for &part in parts {
        let Query::Words(words) = part else {
            others.push(part);
            continue;
        };
        let key = (&words.folded, words.matching, words.within);
        let position = *positions.entry(key).or_insert(distinct.len());
        if position == distinct.len() {
            distinct.push(RepeatedWords { words, times: 0.0 });
        }
        distinct[position].times += 1.0;
    }
    (distinct, others)
}

fn unscored(rows: impl IntoIterator<Item = Row>) -> Vec<Hit> {
    rows.into_iter().map(|row| Hit { row, score: 0.0 }).collect()
}

fn without(rows: &[Row], hits: &[Hit]) -> Vec<Row> {
    let mut hits = SortedHits(hits);
    rows.iter().copied().filter(|&row| hits.advance_to(row).is_none()).collect()
}

/// Keeps the hits that are in both lists, with the sum of their scores.
fn intersect(hits: &mut Vec<Hit>, others: &[Hit]) {
    let mut others = SortedHits(others);
    hits.retain_mut(|hit| {
        let Some(score) = others.advance_to(hit.row) else { return false };
        hit.score += score;
        true
    });
}

/// What is left of a list of hits that is walked through once.
struct SortedHits<'a>(&'a [Hit]);

impl SortedHits<'_> {
    /// Drops the hits below `row`, and gives the score of that row if it is in the list.
    fn advance_to(&mut self, row: Row) -> Option<f32> {
        let passed = self.0.iter().take_while(|hit| hit.row < row).count();
        self.0 = &self.0[passed..];
        let hit = self.0.first()?;
        if hit.row == row { Some(hit.score) } else { None }
    }
}

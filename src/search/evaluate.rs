//! Finding the documents that a query asks for, part by part.

use super::hit::{Hit, add_hits, rows_of};
use super::probe::Probe;
use super::query::{Query, Words};
use super::via::Via;
use super::{clusters, conditions, similar, words};
use crate::document::Row;
use crate::index::Index;
use crate::progress::Progress;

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
    // Most words are in no footer, which is much quicker to find out.
    for in_footers in query.wanted().into_iter().filter_map(Words::in_footers) {
        if !words::find(index, &in_footers, progress)?.is_empty() {
            let all = matches(index, &query.with_footers(), rows, progress)?;
            return Ok(all.len() - hits.len());
        }
    }
    Ok(0)
}

pub fn matches(
    index: &Index,
    query: &Query,
    rows: &[Row],
    progress: &Progress,
) -> anyhow::Result<Vec<Hit>> {
    progress.check()?;
    match query {
        Query::Words(wanted) => {
            let mut hits = words::find(index, wanted, progress)?;
            if rows.len() < index.live().len() {
                keep_only(&mut hits, rows);
            }
            Ok(hits)
        }
        Query::Condition(condition) => Ok(unscored(conditions::select(index, condition, rows)?)),
        Query::Not(part) => {
            let unwanted = rows_of(&matches(index, part, rows, progress)?);
            let mut unwanted = SortedRows(&unwanted);
            Ok(unscored(rows.iter().copied().filter(|&row| !unwanted.advance_to(row))))
        }
        Query::Or(parts) => {
            let mut hits = Vec::new();
            for part in parts {
                add_hits(&mut hits, matches(index, part, rows, progress)?);
            }
            Ok(hits)
        }
        Query::And(parts) => matches_all(index, parts, rows, progress),
    }
}

fn matches_all(
    index: &Index,
    parts: &[Query],
    rows: &[Row],
    progress: &Progress,
) -> anyhow::Result<Vec<Hit>> {
    // Words go first: they are quick to find, and leave the conditions less to look at.
    let (with_words, without_words): (Vec<_>, Vec<_>) =
        parts.iter().partition(|part| !part.wanted().is_empty());
    let mut parts = with_words.into_iter().chain(without_words);
    let Some(first) = parts.next() else {
        return Ok(unscored(rows.iter().copied()));
    };
    let mut hits = matches(index, first, rows, progress)?;
    for part in parts {
        let narrower = matches(index, part, &rows_of(&hits), progress)?;
        keep_only(&mut hits, &rows_of(&narrower));
        add_hits(&mut hits, narrower);
    }
    Ok(hits)
}

fn unscored(rows: impl IntoIterator<Item = Row>) -> Vec<Hit> {
    rows.into_iter().map(|row| Hit { row, score: 0.0 }).collect()
}

fn keep_only(hits: &mut Vec<Hit>, rows: &[Row]) {
    let mut rows = SortedRows(rows);
    hits.retain(|hit| rows.advance_to(hit.row));
}

/// What is left of a list of rows that is walked through once.
struct SortedRows<'a>(&'a [Row]);

impl SortedRows<'_> {
    /// Drops the rows below `row`, and tells whether that is in the list.
    fn advance_to(&mut self, row: Row) -> bool {
        let passed = self.0.iter().take_while(|&&own| own < row).count();
        self.0 = &self.0[passed..];
        self.0.first() == Some(&row)
    }
}

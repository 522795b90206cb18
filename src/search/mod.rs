//! Queries and similarity. Knows nothing of the screen.

mod clusters;
mod dates;
#[allow(dead_code)] // SHIM
mod exact;
mod filter;
mod forms;
mod probe;
mod query;
mod similar;
mod text;

pub use filter::{field_values, with_id};
pub use forms::highlights;
pub use probe::Probe;
pub use query::{Matching, Query, QueryError, field_key};
pub use similar::{Via, cosines, similar};
#[allow(unused_imports)] // SHIM
pub use {
    dates::{Period, PeriodError},
    exact::Filter,
};

use crate::document::Row;
use crate::index::Index;
use crate::progress::Progress;

/// A document that was found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The document.
    pub row: Row,
    /// Higher is better.
    pub score: f32,
}

/// What a search found, and at what cost.
pub struct Found {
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
) -> anyhow::Result<Found> {
    let wanted: Vec<&str> = query.wanted().iter().map(|words| words.text.as_str()).collect();
    if via == Via::Index || wanted.is_empty() {
        let hits = matches(index, query, rows, progress)?;
        return Ok(Found { scored: hits.len(), hits });
    }
    let probe = Probe::of_text(index, &wanted.join(" "));
    let allowed = rows_of(&matches(index, &query.filters(), rows, progress)?);
    let members = clusters::members_near(index, &probe, &allowed);
    Ok(Found { hits: similar::cosines(index, &probe, &members), scored: members.len() })
}

/// The documents among `rows` that pass a filter. Both lists are in rising order.
#[allow(dead_code)] // SHIM
pub fn filter(index: &Index, filter: &Filter, rows: &[Row]) -> anyhow::Result<Vec<Row>> {
    Ok(filter::filter(index, &filter.to_query(), rows)?)
}

/// The documents among `rows` that pass any of the filters. Both lists are in rising order.
#[allow(dead_code)] // SHIM
pub fn filter_any(index: &Index, filters: &[Filter], rows: &[Row]) -> anyhow::Result<Vec<Row>> {
    let query = Query::Or(filters.iter().map(Filter::to_query).collect());
    Ok(rows_of(&matches(index, &query, rows, &Progress::default())?))
}

/// The documents with this id, or else with it as their Message-ID or own id.
#[allow(dead_code)] // SHIM
pub fn find_id(index: &Index, id: &str) -> Result<Vec<Row>, crate::index::Damaged> {
    Ok(with_id(index, id))
}

/// The best `count` hits in order. Of equals the newer comes first, and then the hash of the id decides.
pub fn best(index: &Index, mut hits: Vec<Hit>, count: usize) -> Vec<Hit> {
    let tie = |hit: &Hit| (std::cmp::Reverse(index.date(hit.row)), index.key(hit.row));
    let order = |a: &Hit, b: &Hit| b.score.total_cmp(&a.score).then_with(|| tie(a).cmp(&tie(b)));
    if count < hits.len() {
        hits.select_nth_unstable_by(count, order);
        hits.truncate(count);
    }
    hits.sort_unstable_by(order);
    hits
}

fn rows_of(hits: &[Hit]) -> Vec<Row> {
    hits.iter().map(|hit| hit.row).collect()
}

/// Both `rows` and the result are in rising order.
fn matches(
    index: &Index,
    query: &Query,
    rows: &[Row],
    progress: &Progress,
) -> anyhow::Result<Vec<Hit>> {
    progress.check()?;
    let unscored = |row| Hit { row, score: 0.0 };
    Ok(match query {
        Query::Words(words) => {
            let mut hits = text::find(index, words, progress)?;
            if rows.len() < index.live().len() {
                let mut among = rising_member_of(rows);
                hits.retain(|hit| among(hit.row));
            }
            hits
        }
        Query::Not(part) => {
            let unwanted = rows_of(&matches(index, part, rows, progress)?);
            let mut among = rising_member_of(&unwanted);
            rows.iter().copied().filter(|&row| !among(row)).map(unscored).collect()
        }
        Query::Or(parts) => {
            let mut hits = Vec::new();
            for part in parts {
                hits = add(hits, matches(index, part, rows, progress)?);
            }
            hits
        }
        Query::And(parts) => {
            // Words go first: they are quick to find, and leave the filters less to look at.
            let (words, filters): (Vec<_>, Vec<_>) =
                parts.iter().partition(|part| !part.wanted().is_empty());
            let mut parts = words.into_iter().chain(filters);
            let Some(first) = parts.next() else {
                return Ok(rows.iter().copied().map(unscored).collect());
            };
            let mut hits = matches(index, first, rows, progress)?;
            for part in parts {
                let narrower = matches(index, part, &rows_of(&hits), progress)?;
                let kept = rows_of(&narrower);
                let mut among = rising_member_of(&kept);
                hits.retain(|hit| among(hit.row));
                hits = add(hits, narrower);
            }
            hits
        }
        _ => filter::filter(index, query, rows)?.into_iter().map(unscored).collect(),
    })
}

/// Tells whether rows are in a sorted list, if they are asked about in rising order.
pub fn rising_member_of(mut sorted: &[Row]) -> impl FnMut(Row) -> bool {
    move |row| {
        sorted = &sorted[sorted.iter().take_while(|&&own| own < row).count()..];
        sorted.first() == Some(&row)
    }
}

/// The union of two lists in row order, with the scores of a row summed.
fn add(mut hits: Vec<Hit>, more: Vec<Hit>) -> Vec<Hit> {
    hits.extend(more);
    hits.sort_by_key(|hit| hit.row);
    hits.dedup_by(|next, kept| {
        kept.score += if next.row == kept.row { next.score } else { 0.0 };
        next.row == kept.row
    });
    hits
}

//! The parts of a query that look at a document's author, source, date or fields.

use std::ops::Range;

use anyhow::bail;
use rayon::prelude::*;

use super::people::people_matching;
use super::query::{
    Condition, Pattern, QueryError, State, TextAttribute, field_key, notmuch_prefix_message,
};
use crate::analysis::RECIPIENT_FIELDS;
use crate::document::{Kind, Row};
use crate::index::{Damaged, DocumentHead, FormerIds, Index, link_hash};

/// The documents among `rows` that meet a condition.
pub fn select(index: &Index, condition: &Condition, rows: &[Row]) -> anyhow::Result<Vec<Row>> {
    let selected = match condition {
        Condition::Text(attribute, pattern) => return by_text(index, attribute, pattern, rows),
        Condition::Date(period) => {
            rows_where(rows, |row| Ok(index.date(row).is_some_and(|date| period.contains(&date))))?
        }
        Condition::HasAttachment => by_head(index, rows, |head| !head.attachments.is_empty())?,
        Condition::Is(State::Repeat) => {
            rows_where(rows, |row| Ok(index.documents().repeated(row).is_some()))?
        }
        Condition::Is(State::Robot) if !index.documents().has_robots() => Vec::new(),
        Condition::Is(State::Robot) => rows_where(rows, |row| Ok(index.documents().is_robot(row)))?,
        Condition::Is(State::Read | State::Unread) => bail!("read marks can't be searched here"),
        Condition::Among(wanted) => rows_where(rows, |row| Ok(wanted.binary_search(&row).is_ok()))?,
        Condition::Tag(tag) => rows_where(rows, |row| {
            if tag.tagged.binary_search(&row).is_ok() {
                return Ok(true);
            }
            let head = index.documents().head(row)?;
            Ok(field_values(&head, "tag").any(|value| tag.pattern.matches(value)))
        })?,
        Condition::Id(id) => {
            let mut found = find_id(index, id)?;
            found.retain(|row| rows.binary_search(row).is_ok());
            found
        }
        Condition::Thread(id) => {
            let threads = find_threads(index, id)?;
            rows_where(rows, |row| Ok(threads.binary_search(&index.thread(row)).is_ok()))?
        }
    };
    Ok(selected)
}

fn by_text(
    index: &Index,
    attribute: &TextAttribute,
    pattern: &Pattern,
    rows: &[Row],
) -> anyhow::Result<Vec<Row>> {
    let field_matches = |head: &DocumentHead, name: &str| {
        field_values(head, name).any(|value| pattern.matches(value))
    };
    let selected = match attribute {
        TextAttribute::Author => by_author(index, pattern, rows),
        TextAttribute::Person => by_person(index, pattern, rows),
        TextAttribute::Source => by_source(index, pattern, rows),
        TextAttribute::Filename => {
            by_head(index, rows, |head| head.attachments.iter().any(|name| pattern.matches(name)))
        }
        TextAttribute::Recipient => by_head(index, rows, |head| {
            RECIPIENT_FIELDS.iter().any(|name| field_matches(head, name))
        }),
        TextAttribute::Field { name, typed_at } => {
            ensure_field_exists(index, name, typed_at)?;
            by_head(index, rows, |head| field_matches(head, name))
        }
    };
    Ok(selected?)
}

/// Each author's name is matched once, however many documents have it.
fn by_author(index: &Index, pattern: &Pattern, rows: &[Row]) -> Result<Vec<Row>, Damaged> {
    let documents = index.documents();
    let is_wanted: Vec<bool> =
        documents.authors()?.par_iter().map(|(_, name)| pattern.matches(name)).collect();
    rows_where(rows, |row| match documents.author_id(row) {
        Some(author) => is_wanted.get(author.index()).copied().ok_or(Damaged),
        None => Ok(false),
    })
}

/// A table may have a column `person` of its own, which is searched too, unless the pattern is
/// exact and names an author.
fn by_person(index: &Index, pattern: &Pattern, rows: &[Row]) -> Result<Vec<Row>, Damaged> {
    let documents = index.documents();
    let people = people_matching(index, pattern)?;
    let searches_field = people.is_empty() || !matches!(pattern, Pattern::Is(_));
    rows_where(rows, |row| {
        if documents.person(row).is_some_and(|person| people.binary_search(&person).is_ok()) {
            return Ok(true);
        }
        if !searches_field || documents.facts(row)?.is(Kind::Message) {
            return Ok(false);
        }
        Ok(field_values(&documents.head(row)?, "person").any(|value| pattern.matches(value)))
    })
}

fn by_source(index: &Index, pattern: &Pattern, rows: &[Row]) -> Result<Vec<Row>, Damaged> {
    in_source_sets(index, &matching_source_sets(index, pattern)?, rows)
}

/// By set of sources: whether one of its names matches.
pub fn matching_source_sets(index: &Index, pattern: &Pattern) -> Result<Vec<bool>, Damaged> {
    let locations = index.locations();
    let mut is_wanted = Vec::new();
    for set in locations.source_sets() {
        let has_match = pattern.may_be_in(locations.joined_source_names(set)?)
            && locations.source_names(set)?.any(|source| pattern.matches(source));
        is_wanted.push(has_match);
    }
    Ok(is_wanted)
}

/// Every word of a search comes here, and this takes less time than starting other threads would.
pub fn in_source_sets(
    index: &Index,
    is_wanted: &[bool],
    rows: &[Row],
) -> Result<Vec<Row>, Damaged> {
    let mut selected = Vec::new();
    for &row in rows {
        if *is_wanted.get(index.locations().source_set(row).index()).ok_or(Damaged)? {
            selected.push(row);
        }
    }
    Ok(selected)
}

fn by_head(
    index: &Index,
    rows: &[Row],
    test: impl Fn(&DocumentHead) -> bool + Sync,
) -> Result<Vec<Row>, Damaged> {
    rows_where(rows, |row| Ok(test(&index.documents().head(row)?)))
}

/// An unknown prefix is an error, since it is usually mistyped.
fn ensure_field_exists(index: &Index, name: &str, at: &Range<usize>) -> anyhow::Result<()> {
    let has_field =
        |row: Row| Ok(field_values(&index.documents().head(row)?, name).next().is_some());
    if any_row_where(index.live(), has_field)?.is_none() {
        let message = notmuch_prefix_message(name).unwrap_or_else(|| {
            format!("no document has a field `{name}`; to search for the text, put it in quotes")
        });
        return Err(QueryError::new(message, at.clone()).into());
    }
    Ok(())
}

/// The values of a head's fields that have a name.
pub fn field_values<'a>(head: &DocumentHead<'a>, name: &str) -> impl Iterator<Item = &'a str> {
    head.fields
        .iter()
        .filter(move |(own, _)| field_key(own).eq(field_key(name)))
        .map(|&(_, value)| value)
}

/// The document with an id, or else those with it as their Message-ID or own id.
pub fn find_id(index: &Index, id: &str) -> Result<Vec<Row>, Damaged> {
    if let Some(row) = index.documents().row_of(id)? {
        return Ok(vec![row]);
    }
    let own_id = link_hash(Some(id.trim_start_matches('<').trim_end_matches('>')));
    // An export holds the former id as its own, and the original comes before it.
    if let Some(row) = FormerIds::find(index, id)? {
        return Ok(vec![row]);
    }
    rows_where(index.live(), |row| Ok(index.documents().facts(row)?.own_id == own_id))
}

/// The threads that documents name by an id, or else the thread of the document with that id.
/// They are sorted.
fn find_threads(index: &Index, id: &str) -> Result<Vec<Row>, Damaged> {
    let root = link_hash(Some(id));
    let mut members =
        rows_where(index.live(), |row| Ok(index.documents().facts(row)?.root == root))?;
    if members.is_empty() {
        // A name that several threads share is shown with the id of a document after a slash.
        let id = match id.split_once('/') {
            Some((name, own)) if index.documents().is_shared_thread_name(name) => own,
            _ => id,
        };
        members.extend(find_id(index, id)?.first());
    }
    let mut threads: Vec<Row> = members.into_iter().map(|row| index.thread(row)).collect();
    threads.sort_unstable();
    Ok(threads)
}

fn rows_where(
    rows: &[Row],
    test: impl Fn(Row) -> Result<bool, Damaged> + Sync,
) -> Result<Vec<Row>, Damaged> {
    rows.par_iter().filter_map(|&row| passing(row, test(row))).collect()
}

fn any_row_where(
    rows: &[Row],
    test: impl Fn(Row) -> Result<bool, Damaged> + Sync,
) -> Result<Option<Row>, Damaged> {
    rows.par_iter().find_map_any(|&row| passing(row, test(row))).transpose()
}

/// Drops a row that failed its test, but never an error.
fn passing(row: Row, verdict: Result<bool, Damaged>) -> Option<Result<Row, Damaged>> {
    match verdict {
        Ok(true) => Some(Ok(row)),
        Ok(false) => None,
        Err(damaged) => Some(Err(damaged)),
    }
}

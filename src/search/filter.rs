//! The parts of a query that look at a document's author, source, date or fields.

use rayon::prelude::*;

use super::query::{Attribute, Query, QueryError, Value, field_key};
use crate::analysis::folded_words;
use crate::document::Row;
use crate::index::{Head, Index, Lists, link_hash};

impl Value {
    fn matches(&self, text: &str) -> bool {
        let (words, prefix) = match self {
            Self::Is(whole) => return text == whole,
            Self::Holds { words, prefix } => (words, *prefix),
        };
        let Some((last, leading)) = words.split_last() else { return prefix };
        // Splitting into words is slow, and most values don't hold the letters at all.
        let has_letters = || {
            text.as_bytes()
                .windows(last.len())
                .any(|part| part.eq_ignore_ascii_case(last.as_bytes()))
        };
        (!text.is_ascii() || has_letters())
            && folded_words(text).windows(words.len()).any(|own| {
                let own_last = &own[leading.len()];
                own.starts_with(leading)
                    && if prefix { own_last.starts_with(last) } else { own_last == last }
            })
    }
}

/// The values of a head's fields that have a name.
pub fn field_values<'a>(head: &Head<'a>, name: &str) -> impl Iterator<Item = &'a str> {
    head.fields
        .iter()
        .filter(move |(own, _)| field_key(own).eq(field_key(name)))
        .map(|&(_, value)| value)
}

/// The rows that a query without words or operators lets through.
pub fn filter(index: &Index, query: &Query, rows: &[Row]) -> Result<Vec<Row>, QueryError> {
    let keep = |test: &(dyn Fn(Row) -> bool + Sync)| {
        rows.par_iter().copied().filter(|&row| test(row)).collect::<Vec<_>>()
    };
    let head_has = |row: Row, test: &(dyn Fn(&Head) -> bool + Sync)| {
        index.store().head(index.copy(row)).is_ok_and(|head| test(&head))
    };
    let by_head = |test: &(dyn Fn(&Head) -> bool + Sync)| keep(&|row| head_has(row, test));
    let by_name = |column: &[u32], names: &Lists<u8>, value: &Value| {
        let named = |name| names.text(name).split('\n').any(|name| value.matches(name));
        let named: Vec<bool> = (0..names.count()).into_par_iter().map(named).collect();
        keep(&|row| named.get(column[row.index()] as usize) == Some(&true))
    };
    let facts = |row: Row| index.store().facts(index.copy(row));
    let columns = &index.columns;
    Ok(match query {
        Query::Date(period) => {
            keep(&|row| index.date(row).is_some_and(|date| period.contains(&date)))
        }
        Query::HasAttachment => by_head(&|head| !head.attachments.is_empty()),
        Query::Id(id) => {
            with_id(index, id).into_iter().filter(|row| rows.binary_search(row).is_ok()).collect()
        }
        Query::Thread(id) => {
            let named = link_hash(Some(id));
            let own = index.live().par_iter().copied().find_any(|&row| facts(row).root == named);
            let thread =
                own.or_else(|| with_id(index, id).first().copied()).map(|row| index.thread(row));
            keep(&|row| Some(index.thread(row)) == thread)
        }
        Query::Filter(Attribute::Author, value) => {
            by_name(&columns.authors, &columns.author_names, value)
        }
        Query::Filter(Attribute::Source, value) => by_name(&columns.sources, &columns.names, value),
        Query::Filter(Attribute::Filename, value) => {
            by_head(&|head| head.attachments.iter().any(|name| value.matches(name)))
        }
        Query::Filter(Attribute::Recipient, value) => by_head(&|head| {
            ["to", "cc", "bcc"]
                .iter()
                .any(|name| field_values(head, name).any(|own| value.matches(own)))
        }),
        Query::Filter(Attribute::Field(name, at), value) => {
            if !index
                .live()
                .par_iter()
                .any(|&row| head_has(row, &|head| field_values(head, name).next().is_some()))
            {
                let message = format!(
                    "no document has a field `{name}`; to search for the text, put it in quotes"
                );
                return Err(QueryError { message, at: at.clone() });
            }
            by_head(&|head| field_values(head, name).any(|own| value.matches(own)))
        }
        Query::And(_) | Query::Or(_) | Query::Not(_) | Query::Words(_) => rows.to_vec(),
    })
}

/// The document with an id, or else those with it as their Message-ID or own id.
pub fn with_id(index: &Index, id: &str) -> Vec<Row> {
    index.row_of(id).map(|row| vec![row]).unwrap_or_else(|| {
        let own = link_hash(Some(id.trim_start_matches('<').trim_end_matches('>')));
        index
            .live()
            .par_iter()
            .copied()
            .filter(|&row| index.store().facts(index.copy(row)).own_id == own)
            .collect()
    })
}

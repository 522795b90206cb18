//! How many of a set's documents have each source, author or other value.

use std::hash::Hash;

use foldhash::HashMap;

use crate::document::Row;
use crate::index::{Damaged, Index};

/// How many of the rows come from each source, commonest first.
pub fn count_sources(index: &Index, rows: &[Row]) -> Result<Vec<(String, usize)>, Damaged> {
    let locations = index.locations();
    let sets = match locations.only_source_set() {
        Some(set) => HashMap::from_iter([(set, rows.len())]),
        None => tally(rows.iter().map(|&row| locations.source_set(row))),
    };
    let mut sources = HashMap::<&str, usize>::default();
    for (set, count) in sets {
        for name in locations.source_names(set)? {
            *sources.entry(name).or_default() += count;
        }
    }
    Ok(commonest(sources, usize::MAX))
}

/// The `limit` people who wrote the most of the rows, each under their main spelling.
pub fn count_authors(
    index: &Index,
    rows: &[Row],
    limit: usize,
) -> Result<Vec<(String, usize)>, Damaged> {
    let documents = index.documents();
    if !documents.has_authors() {
        return Ok(Vec::new());
    }
    // In one loop with the counting, each of these reads would be waited for in turn.
    let people: Vec<_> = rows.iter().filter_map(|&row| documents.person(row)).collect();
    let counts = tally(people.into_iter());

    // Only the names that can make the list are read.
    let mut min_count = 0;
    if limit < counts.len() {
        let mut all: Vec<usize> = counts.values().copied().collect();
        min_count = *all.select_nth_unstable_by(limit, |a, b| b.cmp(a)).1;
    }
    let mut frequent = Vec::new();
    for (person, count) in counts {
        if count >= min_count {
            frequent.push((documents.author_name(person.main_spelling())?, count));
        }
    }
    Ok(commonest(frequent, limit))
}

/// How often each value occurs.
pub fn tally<T: Hash + Eq>(values: impl Iterator<Item = T>) -> HashMap<T, usize> {
    let mut counts = HashMap::default();
    for value in values {
        *counts.entry(value).or_default() += 1;
    }
    counts
}

/// The `limit` names with the highest counts; equal ones in alphabetical order.
pub fn commonest<'a>(
    counts: impl IntoIterator<Item = (&'a str, usize)>,
    limit: usize,
) -> Vec<(String, usize)> {
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_unstable_by(|a, b| b.1.cmp(&a.1).then(a.0.cmp(b.0)));
    counts.into_iter().take(limit).map(|(name, count)| (name.to_owned(), count)).collect()
}

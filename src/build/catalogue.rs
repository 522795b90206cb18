//! What a commit records of the affected rows: whether each is live, its thread, its aliases, and where it
//! was found. The settled rows keep what they had.

use foldhash::HashSet;

use super::contents::Contents;
use super::dedupe::alias_keys;
use super::read::Unread;
use crate::document::Row;
use crate::index::{DocumentsWriter, Index, Location, LocationsWriter, NameTable, ThreadRows};

/// `rows` has the row of each document.
pub fn write_threads(
    contents: &Contents,
    rows: &[Row],
    locations: &[Location],
    writer: &mut DocumentsWriter,
) -> anyhow::Result<()> {
    let base = contents.base.map(Index::documents);
    writer.write_live(base, &contents.removed)?;

    // By earliest document of a thread: the lowest row of that thread.
    let mut first_rows = rows.to_vec();
    for (document, &row) in rows.iter().enumerate() {
        let root = contents.threads.of(document).root();
        first_rows[root] = first_rows[root].min(row);
    }
    let threads = rows.iter().enumerate().map(|(document, &row)| {
        let root = contents.threads.of(document).root();
        (row, ThreadRows { first: first_rows[root], root: rows[root] })
    });
    let removed = contents.removed.iter().map(|&row| (row, ThreadRows { first: row, root: row }));
    writer.write_threads(base, threads.chain(removed))?;

    let mut shared_names = contents.threads.shared_names().to_vec();
    if let Some(base) = base {
        let mut revised_names = HashSet::default();
        for &row in &contents.affected {
            let facts = base.facts(row)?;
            revised_names.extend([facts.root, facts.parent]);
        }
        let settled_names = base.shared_thread_names().iter();
        shared_names.extend(settled_names.filter(|name| !revised_names.contains(name)));
        shared_names.sort_unstable();
    }
    writer.write_shared_thread_names(&shared_names)?;

    let aliases = contents.documents.iter().zip(rows).flat_map(|(document, &row)| {
        alias_keys(document, locations, contents.store).into_iter().map(move |key| (key, row))
    });
    Ok(writer.write_aliases(base, &contents.affected, aliases)?)
}

/// Writes the locations of every row, and gives their number. `rows` has the row of each document.
pub fn write_locations(
    contents: &Contents,
    rows: &[Row],
    locations: &[Location],
    unread: &Unread,
    mut names: NameTable,
    writer: &mut LocationsWriter,
) -> anyhow::Result<usize> {
    let mut revised: Vec<(Row, &[Location])> = Vec::with_capacity(rows.len());
    for (&row, document) in rows.iter().zip(&contents.documents) {
        revised.push((row, document.locations(locations)));
    }
    revised.extend(contents.removed.iter().map(|&row| (row, &[][..])));
    revised.sort_unstable_by_key(|&(row, _)| row);
    let mut revised = revised.into_iter().peekable();

    let mut count = locations.len();
    let mut settled = Vec::new();
    for row in (0..contents.row_count() as u32).map(Row) {
        if let Some((_, own)) = revised.next_if(|&(next, _)| next == row) {
            writer.add_row(own, names.union(own))?;
        } else if let Some(base) = contents.base.map(Index::locations) {
            settled.clear();
            unread.add_locations(base, row, &mut names, &mut settled)?;
            let sources = match settled.len() {
                0 | 1 => names.union(&settled),
                _ => names.adopt_sources(base, base.source_set(row))?,
            };
            writer.add_row(&settled, sources)?;
            count += settled.len();
        }
    }
    writer.write_names(&names)?;
    Ok(count)
}

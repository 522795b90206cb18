//! What every commit records afresh for each row: whether it is live, its thread, its aliases, and where it was
//! found.

use std::io;

use super::contents::Contents;
use super::dedupe::alias_keys;
use crate::document::Row;
use crate::index::{IndexWriter, Location, NameTable, ThreadRows};

/// `new_rows` has the row of each new document.
pub fn write(
    contents: &Contents,
    new_rows: &[Row],
    locations: &[Location],
    names: NameTable,
    writer: &mut IndexWriter,
) -> io::Result<()> {
    let rows = contents.rows(new_rows);
    // By row: its document, unless it has been deleted.
    let mut documents: Vec<Option<u32>> = vec![None; writer.documents.row_count()];
    // By earliest document of a thread: the lowest row of that thread.
    let mut first_rows = rows.clone();
    for (document, &row) in rows.iter().enumerate() {
        documents[row.index()] = Some(document as u32);
        let root = contents.threads.of(document).root();
        first_rows[root] = first_rows[root].min(row);
    }

    let thread_rows = |document: u32| {
        let root = contents.threads.of(document as usize).root();
        ThreadRows { first: first_rows[root], root: rows[root] }
    };
    writer.documents.write_threads(documents.iter().map(|document| document.map(thread_rows)))?;

    writer.documents.write_shared_thread_names(contents.threads.shared_names())?;
    let aliases = contents.documents.iter().zip(&rows).flat_map(|(document, &row)| {
        alias_keys(document, locations, contents.store).into_iter().map(move |key| (key, row))
    });
    writer.documents.write_aliases(aliases)?;

    let locations_of = |document: &Option<u32>| match *document {
        Some(document) => contents.documents[document as usize].locations(locations),
        None => &[],
    };
    writer.locations.write_rows(documents.iter().map(locations_of), names)
}

//! The columns that every commit writes anew: which rows are live, their threads, and where they
//! were found.

use rayon::prelude::*;

use super::Contents;
use super::origin::FileRecord;
use super::reading::Names;
use crate::document::Row;
use crate::index::{ColumnWriters, Sighting};

/// `new_rows` are those of `contents.new`.
pub fn write(
    contents: &Contents,
    new_rows: &[Row],
    sightings: &[Sighting],
    mut names: Names,
    files: &[FileRecord],
    columns: &mut ColumnWriters,
) -> anyhow::Result<()> {
    let mut rows: Vec<Row> =
        contents.documents.iter().map(|document| document.row.unwrap_or(Row(0))).collect();
    contents.new.iter().zip(new_rows).for_each(|(&at, &row)| rows[at as usize] = row);
    let mut by_row: Vec<Option<u32>> = vec![None; columns.keys.position()];
    let mut firsts = rows.clone();
    for (at, (&row, &thread)) in rows.iter().zip(&contents.threads).enumerate() {
        by_row[row.index()] = Some(at as u32);
        firsts[thread as usize] = firsts[thread as usize].min(row);
    }

    for (at, row) in by_row.into_iter().zip((0..).map(Row)) {
        let (own, first, root) = match at {
            Some(at) => {
                let (own, thread) = (
                    &contents.documents[at as usize].sightings,
                    contents.threads[at as usize] as usize,
                );
                columns.live.extend(&[row])?;
                (&sightings[own.start as usize..own.end as usize], firsts[thread], rows[thread])
            }
            None => (&[][..], row, row),
        };
        columns.threads.extend(&[first])?;
        columns.roots.extend(&[root])?;
        columns.sources.extend(&[all_sources(own, &mut names)])?;
        columns.sightings.push(own)?;
    }

    let mut by_key: Vec<(u64, Row)> =
        contents.documents.iter().map(|document| document.key).zip(rows).collect();
    by_key.par_sort_unstable();
    columns.key_order.extend_from(by_key.into_iter().map(|(_, row)| row))?;
    names.names.iter().try_for_each(|name| columns.names.push(name.as_bytes()))?;
    files.iter().try_for_each(|file| Ok(columns.files.push(&postcard::to_stdvec(file)?)?))
}

/// The sources of all of a document's copies, as one name.
fn all_sources(sightings: &[Sighting], names: &mut Names) -> u32 {
    let first = sightings.first().map_or(0, |first| first.sources);
    if sightings.iter().all(|seen| seen.sources == first) {
        return first;
    }
    let mut seen = foldhash::HashSet::default();
    let sources = sightings
        .iter()
        .filter_map(|seen| names.name(seen.sources))
        .flat_map(|joined| joined.split('\n'));
    let joined = sources.filter(|source| seen.insert(*source)).collect::<Vec<_>>().join("\n");
    names.number(&joined)
}

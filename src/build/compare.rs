//! Taking the stages that compare documents with each other side by side, once all have their rows.

use super::contents::Contents;
use super::{people, repeats, robots};
use crate::document::Row;
use crate::index::{Documents, DocumentsWriter, Index};

/// Finds and writes robots, repeats and people. `rows` has the row of each document of `contents`.
pub fn write(
    contents: &Contents,
    rows: &[Row],
    documents: &Documents,
    writer: &mut DocumentsWriter,
) -> anyhow::Result<()> {
    let base = contents.base.map(Index::documents);
    let first_new = base.map_or(0, Documents::row_count);
    let new_rows = rows.iter().filter(|row| row.index() >= first_new);
    let changed = new_rows.chain(&contents.removed).copied().collect();

    let find_repeats = || repeats::find(documents, contents.store, changed);
    let find_robots = || robots::find(documents);
    let find_people =
        || (people::main_spellings(documents), people::answered(contents, rows, documents));
    let (repeats, (robots, (main_spellings, answered))) =
        rayon::join(find_repeats, || rayon::join(find_robots, find_people));

    writer.write_repeats(base, &repeats)?;
    writer.write_robots(&robots)?;
    writer.write_people(&main_spellings?)?;
    Ok(writer.write_answered(base, &answered)?)
}

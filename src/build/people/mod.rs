//! Which spellings of authors are one person, and whom each document answers or is addressed to.
//!
//! Every commit works this out afresh from the live documents, so an update gives what a rebuild does.

mod merge;
mod name;

use foldhash::HashMap;
use rayon::prelude::*;

use super::contents::Contents;
use crate::analysis::RECIPIENT_FIELDS;
use crate::document::{Kind, Row};
use crate::index::{AuthorId, Damaged, DocumentsWriter};

/// `new_rows` has the row of each new document.
pub fn write(
    contents: &Contents,
    new_rows: &[Row],
    writer: &mut DocumentsWriter,
) -> anyhow::Result<()> {
    let rows = contents.rows(new_rows);
    let authors = writer.authors_of(&rows)?;
    let names = writer.author_names()?;
    let mut counts = vec![0; names.len()];
    for author in authors.iter().flatten() {
        *counts.get_mut(author.index()).ok_or(Damaged)? += 1;
    }
    let (main_spellings, parents) =
        rayon::join(|| merge::main_spellings(&names, &counts), || parents(contents));
    writer.write_people(&main_spellings)?;

    let mut answered: Vec<Option<AuthorId>> = vec![None; writer.row_count()];
    for (row, parent) in rows.iter().zip(parents) {
        answered[row.index()] = parent.and_then(|parent| authors[parent]);
    }
    writer.write_answered(&answered)?;
    Ok(writer.write_addressed(&addressed_rows(contents, new_rows)?)?)
}

/// By document: the one that it answers. A reply that names no parent answers the start of its
/// thread, but one whose parent is missing answers nobody who is known.
fn parents(contents: &Contents) -> Vec<Option<usize>> {
    let thread_of = |position: usize| contents.threads.of(position).root();
    if !contents.threads.has_any() {
        return vec![None; contents.documents.len()];
    }
    // Records of different tables may have the same id, so an id holds only within its thread.
    let mut positions = HashMap::<(usize, u64), usize>::default();
    positions.reserve(contents.documents.len());
    for (position, document) in contents.documents.iter().enumerate() {
        let id = (thread_of(position), contents.facts(document).own_id);
        positions.entry(id).or_insert(position);
    }
    let parent_of = |position: usize| {
        let facts = contents.facts(&contents.documents[position]);
        let start = thread_of(position);
        if facts.parent != 0 {
            return positions.get(&(start, facts.parent)).copied();
        }
        let is_reply = facts.is_reply != 0 || !facts.is(Kind::Message);
        if is_reply && start != position { Some(start) } else { None }
    };
    (0..contents.documents.len()).into_par_iter().map(parent_of).collect()
}

/// The new rows that name recipients.
fn addressed_rows(contents: &Contents, new_rows: &[Row]) -> Result<Vec<Row>, Damaged> {
    let row_if_addressed = |(new, &row): (usize, &Row)| {
        let head = contents.store.head(contents.new_document(new).copy)?;
        let names_recipients = |(name, _): &(&str, &str)| {
            RECIPIENT_FIELDS.iter().any(|field| field.eq_ignore_ascii_case(name))
        };
        Ok(if head.fields.iter().any(names_recipients) { Some(row) } else { None })
    };
    new_rows.par_iter().enumerate().map(row_if_addressed).filter_map(Result::transpose).collect()
}

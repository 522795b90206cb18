//! Which spellings of authors are one person, and whom each document answers or is addressed to.
//!
//! Every commit merges the spellings afresh, since how common a name is depends on all the others.

mod merge;
mod name;

use foldhash::HashMap;
use rayon::prelude::*;

use super::contents::Contents;
use crate::analysis::RECIPIENT_FIELDS;
use crate::document::{Kind, Row};
use crate::index::{AuthorId, Damaged, Documents};

/// By author: the author under which its person is shown. An author without live rows has none.
pub fn main_spellings(documents: &Documents) -> Result<Vec<Option<usize>>, Damaged> {
    let names: Vec<&str> = documents.authors()?.into_iter().map(|(_, name)| name).collect();
    let mut counts = vec![0; names.len()];
    for author in documents.live().iter().filter_map(|&row| documents.author_id(row)) {
        *counts.get_mut(author.index()).ok_or(Damaged)? += 1;
    }
    Ok(merge::main_spellings(&names, &counts))
}

/// The new and affected rows, each with the author whom it answers. `rows` has the row of each document.
pub fn answered(
    contents: &Contents,
    rows: &[Row],
    documents: &Documents,
) -> Vec<(Row, Option<AuthorId>)> {
    let mut answered: Vec<_> = contents.removed.iter().map(|&row| (row, None)).collect();
    for (&row, parent) in rows.iter().zip(parents(contents)) {
        answered.push((row, parent.and_then(|parent| documents.author_id(rows[parent]))));
    }
    answered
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
            return positions.get(&(start, facts.parent)).copied().filter(|&own| own != position);
        }
        let is_reply = facts.is_reply != 0 || !facts.is(Kind::Message);
        if is_reply && start != position { Some(start) } else { None }
    };
    (0..contents.documents.len()).into_par_iter().map(parent_of).collect()
}

/// The new rows that name recipients.
pub fn addressed_rows(contents: &Contents, new_rows: &[Row]) -> Result<Vec<Row>, Damaged> {
    let row_if_addressed = |(new, &row): (usize, &Row)| {
        let head = contents.store.head(contents.new_document(new).copy)?;
        let names_recipients = |(name, _): &(&str, &str)| {
            RECIPIENT_FIELDS.iter().any(|field| field.eq_ignore_ascii_case(name))
        };
        Ok(if head.fields.iter().any(names_recipients) { Some(row) } else { None })
    };
    new_rows.par_iter().enumerate().map(row_if_addressed).filter_map(Result::transpose).collect()
}

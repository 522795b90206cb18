//! Counting the messages that could be read only in part.

use rayon::prelude::*;

use super::contents::Contents;
use crate::document::Kind;
use crate::index::{CopyId, Damaged, Store};
use crate::ingest::Omission;
use crate::text::counted;

/// By kind of omission: a number of messages.
type Counts = [usize; Omission::KINDS.len()];

/// Brings the base's counts, by kind of omission, up to date.
pub fn update_counts(counts: &mut Vec<usize>, contents: &Contents) -> Result<(), Damaged> {
    let new_copies = (0..contents.new_count()).map(|new| contents.new_document(new).copy);
    let added = count(new_copies.collect(), contents.store)?;
    let mut removed_copies = Vec::new();
    if let Some(base) = contents.base {
        for &row in &contents.removed {
            removed_copies.push(base.documents().copy(row));
        }
    }
    let removed = count(removed_copies, contents.store)?;

    counts.resize(Omission::KINDS.len(), 0);
    for (kind, count) in counts.iter_mut().enumerate() {
        *count = (*count + added[kind]).saturating_sub(removed[kind]);
    }
    Ok(())
}

fn count(mut copies: Vec<CopyId>, store: &Store) -> Result<Counts, Damaged> {
    // Heads are read quickest in the order in which they are stored.
    copies.par_sort_unstable();
    let counts_of = |&copy: &CopyId| {
        let fields = store.head(copy)?.fields;
        Ok(Omission::KINDS.map(|(kind, _)| {
            let is_of_kind = |(name, label): &(&str, &str)| {
                name.eq_ignore_ascii_case(Omission::FIELD) && label.starts_with(kind)
            };
            usize::from(fields.iter().any(is_of_kind))
        }))
    };
    let messages = copies.par_iter().filter(|&&copy| store.facts(copy).is(Kind::Message));
    let sum = |a: Counts, b: Counts| Ok(std::array::from_fn(|kind| a[kind] + b[kind]));
    messages.map(counts_of).try_reduce(Counts::default, sum)
}

/// A note for each kind of omission, with the number of messages and the query that finds them.
pub fn notes(counts: &[usize]) -> Vec<String> {
    let mut notes = Vec::new();
    for ((kind, description), &count) in Omission::KINDS.into_iter().zip(counts) {
        if count > 0 {
            let messages = counted(count, "message");
            let field = Omission::FIELD.to_lowercase();
            notes.push(format!("{messages} {description}; search for {field}:{kind}"));
        }
    }
    notes
}

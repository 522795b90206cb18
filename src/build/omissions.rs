//! Counting the messages that could be read only in part.

use rayon::prelude::*;

use super::contents::Contents;
use super::dedupe::MergedDocument;
use crate::document::Kind;
use crate::index::{Damaged, FileRecord, Location};
use crate::ingest::Omission;
use crate::text::counted;

/// A note for each kind of omission, with the number of messages and the query that finds them.
pub fn notes(
    contents: &Contents,
    files: &[FileRecord],
    locations: &[Location],
) -> Result<Vec<String>, Damaged> {
    // Every omission gives its file a note, so most documents need not be looked at.
    let may_have_omission = |document: &&MergedDocument| {
        let mut own = document.locations(locations).iter();
        contents.store.facts(document.copy).is(Kind::Message)
            && own.any(|location| !files[location.file.index()].remarks.notes.is_empty())
    };
    let kinds_of = |document: &MergedDocument| {
        let fields = contents.store.head(document.copy)?.fields;
        Ok(Omission::KINDS.map(|(kind, _)| {
            let is_of_kind = |(name, label): &(&str, &str)| {
                name.eq_ignore_ascii_case(Omission::FIELD) && label.starts_with(kind)
            };
            fields.iter().any(is_of_kind)
        }))
    };
    let candidates = contents.documents.par_iter().filter(may_have_omission);
    let found: Vec<_> = candidates.map(kinds_of).collect::<Result<_, Damaged>>()?;

    let mut notes = Vec::new();
    for (index, (kind, description)) in Omission::KINDS.into_iter().enumerate() {
        let count = found.iter().filter(|kinds| kinds[index]).count();
        if count > 0 {
            let messages = counted(count, "message");
            let field = Omission::FIELD.to_lowercase();
            notes.push(format!("{messages} {description}; search for {field}:{kind}"));
        }
    }
    Ok(notes)
}

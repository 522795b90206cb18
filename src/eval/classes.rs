//! The known classes of documents, from one of their fields.

use anyhow::{bail, ensure};
use foldhash::HashMap;
use rayon::prelude::*;

use crate::browse::{Row, View};
use crate::digest;
use crate::progress::Progress;
use crate::search::{field_key, field_values};
use crate::text::grouped;

/// A field with more values than this names documents, not classes.
const MAX_CLASSES: usize = 10_000;

/// The known classes of a set's documents.
pub struct Classes {
    /// Their names, the largest class first.
    pub names: Vec<String>,
    /// How many documents have no class, and are left out.
    pub unlabelled: usize,
    /// How many have several, of which the first counts.
    pub ambiguous: usize,
    /// The documents that have one.
    pub view: View,
    /// For each document of `view`, an index into `names`.
    pub labels: Vec<u32>,
}

impl Classes {
    /// The classes that a field gives.
    pub fn of(view: &View, field: &str, progress: &Progress) -> anyhow::Result<Self> {
        let mut rows = Vec::new();
        let mut labels = Vec::new();
        let mut ambiguous = 0;
        for (&row, values) in view.rows().iter().zip(values_by_document(view, field, progress)?) {
            let Some(&first) = values.first() else { continue };
            rows.push(row);
            labels.push(first);
            if values.iter().any(|&value| value != first) {
                ambiguous += 1;
            }
        }
        if labels.is_empty() {
            let mut known = view.field_names();
            known.insert(0, "source".to_owned());
            bail!(
                "no document here has a value for `{field}`; --label takes: {}",
                known.join(", ")
            );
        }

        let counts = digest::commonest(digest::tally(labels.iter().copied()), usize::MAX);
        let names: Vec<String> = counts.into_iter().map(|(name, _)| name).collect();
        ensure!(
            names.len() <= MAX_CLASSES,
            "`{field}` has {} different values; a label may have {} at most",
            grouped(names.len()),
            grouped(MAX_CLASSES)
        );
        let numbers: HashMap<&str, u32> = names.iter().map(String::as_str).zip(0..).collect();
        let labels = labels.iter().map(|label| numbers[label]).collect();
        let unlabelled = view.len() - rows.len();
        Ok(Self { names, unlabelled, ambiguous, view: view.restricted_to(rows), labels })
    }
}

/// Each document's values of a field. `source` and `author` serve too, unless a field has the name.
fn values_by_document<'a>(
    view: &'a View,
    field: &str,
    progress: &Progress,
) -> anyhow::Result<Vec<Vec<&'a str>>> {
    let collection = view.collection();
    let values_of = |&row: &Row| {
        progress.check()?;
        let head = collection.head(row)?;
        Ok(field_values(&head, field).map(str::trim).filter(|value| !value.is_empty()).collect())
    };
    let values: Vec<Vec<&str>> =
        view.rows().par_iter().map(values_of).collect::<anyhow::Result<_>>()?;
    if !values.iter().all(Vec::is_empty) {
        return Ok(values);
    }
    let index = collection.index();
    let rows = view.rows().iter();
    match field_key(field).collect::<String>().as_str() {
        "source" => rows.map(|&row| Ok(index.locations().sources(row)?.collect())).collect(),
        "author" => rows.map(|&row| Ok(Vec::from_iter(index.documents().author(row)?))).collect(),
        _ => Ok(values),
    }
}

//! Reading the queries of a test collection.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::{bail, ensure};

use crate::document::{Document, Kind};
use crate::ingest::{self, Found, Options, Task};
use crate::progress::Progress;

/// A query of a test collection.
pub struct TestQuery {
    pub id: String,
    pub text: String,
}

/// The queries in a file of any format that documents come in, in its order. One without an id is
/// numbered by its position.
pub fn read_queries(path: &Path, progress: &Progress) -> anyhow::Result<Vec<TestQuery>> {
    let mut ids_and_texts = Vec::new();
    for document in read_documents(path, progress)? {
        if document.kind == Kind::File {
            ids_and_texts.extend(split_lines(&document.text));
        } else {
            let first_column = document.fields.into_iter().next().map(|(_, value)| value);
            let text = format!("{} {}", document.title.unwrap_or_default(), document.text);
            ids_and_texts.push((document.own_id.or(first_column), text));
        }
    }
    let mut queries = Vec::new();
    for (id, text) in ids_and_texts {
        let position = queries.len() + 1;
        queries.push(TestQuery { id: id.unwrap_or_else(|| position.to_string()), text });
    }
    Ok(queries)
}

fn read_documents(path: &Path, progress: &Progress) -> anyhow::Result<Vec<Document>> {
    ensure!(!path.metadata()?.is_dir(), "it is a folder");
    let options = Options::default();
    let listing = ingest::list(&[std::path::absolute(path)?], &options, progress)?;
    let tasks: Vec<_> = listing.inputs.iter().map(|input| Task { input, resume: None }).collect();
    let all_found = Mutex::new(Vec::new());
    let keep = |_, found: Found| {
        all_found.lock().unwrap_or_else(PoisonError::into_inner).push(found);
        Ok(())
    };
    let outcomes = ingest::read(&tasks, &options, &progress.apart(), &keep)?;
    // One query missed would shift all that are matched by position.
    let mut skipped = outcomes.iter().flat_map(|outcome| &outcome.skipped).chain(&listing.skipped);
    if let Some(skipped) = skipped.next() {
        bail!("{}", skipped.reason);
    }
    let mut all_found = all_found.into_inner().unwrap_or_else(PoisonError::into_inner);
    all_found.sort_by_key(|found| (found.locator.member.clone(), found.locator.start()));
    Ok(all_found.into_iter().map(|found| found.document).collect())
}

/// A query on each line. The lines have ids only if all of them do.
fn split_lines(text: &str) -> Vec<(Option<String>, String)> {
    let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let all_have_ids = lines.iter().all(|line| split_id(line).is_some());
    let mut queries = Vec::new();
    for line in lines {
        match split_id(line) {
            Some((id, text)) if all_have_ids => {
                queries.push((Some(id.to_owned()), text.to_owned()))
            }
            _ => queries.push((None, line.to_owned())),
        }
    }
    queries
}

/// An id is a first word that ends in a digit.
fn split_id(line: &str) -> Option<(&str, &str)> {
    let (word, text) = line.split_once([' ', '\t', ',', ';'])?;
    let id = word.trim_end_matches(['.', ':']);
    if id.ends_with(|last: char| last.is_ascii_digit()) { Some((id, text)) } else { None }
}

//! Another program's tantivy index as a source of documents.

use std::path::Path;

use anyhow::Context;

use crate::document::Extent;
use crate::index::foreign::{self, Foreign};
use crate::ingest::{self, Found, Input, Options, Outcome};
use crate::progress::Progress;

/// The note on an index that keeps no text.
pub const STEMS: &str =
    "this index stores no text, so labels and documents show its indexed terms, which may be stems";

/// The index in a folder as one input, which changes with every commit.
pub fn input(folder: &Path) -> Option<Input> {
    let meta = foreign::meta(folder)?;
    let source = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Some(Input {
        path: folder.into(),
        source,
        size: meta.len() as u64,
        modified: xxhash_rust::xxh3::xxh3_64(&meta) as i64,
    })
}

pub fn read(
    input: &Input,
    options: &Options,
    progress: &Progress,
    sink: impl Fn(Found) -> anyhow::Result<()>,
) -> anyhow::Result<Outcome> {
    let unreadable = || format!("cannot read the tantivy index in {}", input.path.display());
    let index = Foreign::open(&input.path).with_context(unreadable)?;
    let prose = index.prose().with_context(unreadable)?;
    let mut options = options.clone();
    if options.text_field.is_empty() {
        // Each field holds its own name here, which shows the one that would become the title.
        let named = ingest::document_from_fields(
            prose.iter().map(|field| (field.name.clone(), field.name.clone())).collect(),
            &options,
        );
        let others = || {
            prose
                .iter()
                .filter(|field| ![&named.title, &named.author].contains(&&Some(field.name.clone())))
        };
        let most = others().map(|field| field.words).max().unwrap_or(0);
        // Much shorter fields are labels or names rather than text.
        options.text_field = others()
            .filter(|field| field.words * 3 >= most)
            .map(|field| field.name.clone())
            .collect();
    }
    let mut notes = vec![format!("a tantivy index; text from {:?}", options.text_field)];
    if prose.iter().any(|field| !field.is_stored && options.text_field.contains(&field.name)) {
        notes.push(STEMS.to_owned());
    }

    let mut number = 0;
    let found = |fields| {
        progress.check()?;
        progress.count_documents(1);
        number += 1;
        let extent = Extent { member: None, bytes: number..number, hash: 0 };
        sink(Found {
            document: ingest::document_from_fields(fields, &options),
            sources: vec![input.source.clone()],
            extent,
        })
    };
    index.read(found).with_context(unreadable)?;
    Ok(Outcome { notes, ..Outcome::default() })
}

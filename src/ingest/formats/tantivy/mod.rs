//! A tantivy index that another program made. It is read without changing a byte of it.

mod segments;

use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use self::segments::{ProseField, Segments};
use super::fields::document_from_fields;
use crate::ingest::fault::Fault;
use crate::ingest::names;
use crate::ingest::options::Options;
use crate::ingest::reader::{
    Folder, FolderInput, Item, OnDisk, OriginalRequest, Output, Reader, Recognition,
};

/// The note on an index that keeps no text.
pub const STEMS_NOTE: &str =
    "this index stores no text, so labels and documents show its indexed terms, which may be stems";

/// A field counts as text if the longest has at most this many times its words. Much shorter fields
/// are labels or names.
const MAX_LENGTH_RATIO: u64 = 3;

/// An index, whose documents are numbered from 1 in the order of its segments.
pub struct TantivyIndex {
    folder: PathBuf,
}

impl Reader for TantivyIndex {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        if let OnDisk::Folder(folder) = item.on_disk
            && meta_json(folder).is_some()
        {
            return Ok(Recognition::Yes(Self { folder: folder.to_owned() }));
        }
        Ok(Recognition::No)
    }

    fn recognise_folder(folder: &Path, is_source: bool) -> Option<Folder> {
        // An index that lies among other files is most likely an index of those files.
        if !is_source {
            return None;
        }
        // Every commit rewrites `meta.json`, so its hash shows a change more surely than a time.
        let meta = meta_json(folder)?;
        Some(Folder::Input(FolderInput {
            source: names::file_name(folder),
            size: meta.len() as u64,
            modified: xxh3_64(&meta) as i64,
            comes_last: true,
        }))
    }

    fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault> {
        // Text that is not stored takes a pass over all the postings before its first document.
        if output.is_sample() {
            return Ok(());
        }
        // The user named this index, so going on without it would not be what they asked for.
        self.read_documents(item.options, output).map_err(|error| {
            let folder = self.folder.display();
            Fault::Fatal(error.context(format!("cannot read the tantivy index in {folder}")))
        })
    }

    fn original(&self, _: Item, request: &mut dyn OriginalRequest) -> Result<(), Fault> {
        for number in request.numbers() {
            let reason = "a tantivy index does not keep its documents as they were written";
            request.give(number, Err(Fault::Unsupported(reason.to_owned())))?;
        }
        Ok(())
    }
}

impl TantivyIndex {
    fn read_documents(&self, options: &Options, output: &dyn Output) -> anyhow::Result<()> {
        let segments = Segments::open(&self.folder)?;
        let mut prose = segments.prose_fields()?;
        let mut twins = find_twins(&prose);
        twins.retain(|name| !options.text_field.contains(name));
        prose.retain(|field| !twins.contains(&field.name));
        let mut options = options.clone();
        if options.text_field.is_empty() {
            options.text_field = choose_text_fields(&prose, &options);
        }
        output.note(format!("a tantivy index; text from {:?}", options.text_field));
        if prose.iter().any(|field| !field.is_stored && options.text_field.contains(&field.name)) {
            output.note(STEMS_NOTE.to_owned());
            output.report_stems();
        }
        let mut number = 0;
        segments.for_each_document(&twins, &mut |fields| {
            number += 1;
            let document = document_from_fields(fields, &options);
            // With no original to check, there is no use for a hash.
            Ok(output.numbered(number, 0, Ok(document.into()))?)
        })
    }
}

/// The `meta.json` of a folder that is another program's tantivy index.
fn meta_json(folder: &Path) -> Option<Vec<u8>> {
    if names::is_own_index(folder) {
        return None;
    }
    let bytes = std::fs::read(folder.join("meta.json")).ok()?;
    let json: serde_json::Value = serde_json::from_slice(&bytes).ok()?;
    if json.get("segments").is_none() || json.get("schema").is_none() {
        return None;
    }
    Some(bytes)
}

/// The fields that only index another field's text again in another way, as `body_stemmed` does.
fn find_twins(prose: &[ProseField]) -> Vec<String> {
    let stored_words: u64 =
        prose.iter().filter(|field| field.is_stored).map(|field| field.words).sum();
    let mut twins = Vec::new();
    for field in prose.iter().filter(|field| !field.is_stored) {
        let repeats = |other: &ProseField| {
            let is_named_after = other.name != field.name
                && field.name.split(['_', '.', '-']).any(|word| word == other.name);
            is_named_after || (other.is_stored && other.words == field.words)
        };
        // A field for searching everything at once has the words of all the others.
        if field.words == stored_words || prose.iter().any(repeats) {
            twins.push(field.name.clone());
        }
    }
    twins
}

/// The names of the longest fields, apart from the title and the author.
fn choose_text_fields(prose: &[ProseField], options: &Options) -> Vec<String> {
    // In a record whose every field holds its own name, the title and author show which they are.
    let own_names = prose.iter().map(|field| (field.name.clone(), field.name.clone())).collect();
    let probe = document_from_fields(own_names, options);
    let mut candidates: Vec<&ProseField> = prose.iter().collect();
    for taken in [probe.title, probe.author].into_iter().flatten() {
        candidates.retain(|field| field.name != taken);
    }
    let most_words = candidates.iter().map(|field| field.words).max().unwrap_or(0);
    candidates.retain(|field| field.words * MAX_LENGTH_RATIO >= most_words);
    candidates.iter().map(|field| field.name.clone()).collect()
}

//! Ids for the documents that have none yet. No two documents get ids with the same key.

use std::path::Path;

use foldhash::HashSet;
use rayon::prelude::*;

use super::Today;
use super::document::MergedDocument;
use super::exports::is_export;
use super::taken::TakenKeys;
use crate::document::Kind;
use crate::index::{Damaged, FileId, Store, hashed_id, key_of};

/// A record's own id is used only up to this length, since ids are typed and passed as arguments.
const MAX_ID_BYTES: usize = 512;

/// A record gets its own id where no other has it. Anything else gets a hash.
pub fn give_ids(
    documents: &mut [MergedDocument],
    mut taken_keys: TakenKeys,
    today: &Today,
) -> Result<(), Damaged> {
    let mut unnamed: Vec<&mut MergedDocument> =
        documents.iter_mut().filter(|document| !document.has_id()).collect();
    give_own_ids(&mut unnamed, &taken_keys, today)?;

    let mut still_unnamed = Vec::new();
    for document in unnamed {
        // Two different ids can have one key, and then only the first stands.
        let keeps_own_id = document.has_id() && taken_keys.insert(document.key);
        if !keeps_own_id {
            document.clear_id();
            still_unnamed.push(document);
        }
    }
    give_text_ids(&mut still_unnamed, &mut taken_keys, today)?;
    still_unnamed.retain(|document| !document.has_id());
    give_hashed_ids(still_unnamed, taken_keys, today.store);
    Ok(())
}

fn give_own_ids(
    documents: &mut [&mut MergedDocument],
    taken_keys: &TakenKeys,
    today: &Today,
) -> Result<(), Damaged> {
    let store = today.store;
    // A Message-ID is not used, since different messages can carry the same one.
    let has_own_id = |document: &MergedDocument| {
        let facts = store.facts(document.copy);
        facts.own_id != 0 && !facts.is(Kind::Message)
    };
    let with_own_id = documents.iter().filter(|document| has_own_id(document));
    let exports = exports_among(with_own_id.map(|own| today.location(own).file).collect(), today);
    let own_id_hash = |document: &MergedDocument| {
        let is_usable = has_own_id(document) && !exports.contains(&today.location(document).file);
        if is_usable { Some(store.facts(document.copy).own_id) } else { None }
    };
    let mut hashes: Vec<u64> = documents.par_iter().filter_map(|own| own_id_hash(own)).collect();
    hashes.par_sort_unstable();
    let repeated: HashSet<u64> =
        hashes.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect();

    documents.par_iter_mut().try_for_each(|document| {
        if own_id_hash(document).is_some_and(|hash| !repeated.contains(&hash)) {
            let id = store.head(document.copy)?.own_id.ok_or(Damaged)?;
            if fits_on_a_line(id) && !taken_keys.contains(key_of(id)) {
                document.set_id(id);
            }
        }
        Ok(())
    })
}

/// Those of some files that are our own exports, unless the collection has nothing but exports.
fn exports_among(mut files: HashSet<FileId>, today: &Today) -> HashSet<FileId> {
    let is_exported = |file: FileId| is_export(&today.survey.input(file).path);
    files.retain(|&file| is_exported(file));
    if !files.is_empty() && today.survey.files().all(is_exported) {
        files.clear();
    }
    files
}

/// A record may gain a column, and a file that is titled by its name may be renamed. So their ids
/// come from their texts alone. Of several with one text, that holds for the earliest.
fn give_text_ids(
    documents: &mut [&mut MergedDocument],
    taken_keys: &mut TakenKeys,
    today: &Today,
) -> Result<(), Damaged> {
    let mut texts = today.store.reader();
    let mut order = Vec::new();
    for (position, document) in documents.iter().enumerate() {
        let facts = today.store.facts(document.copy);
        let goes_by_text =
            facts.is(Kind::Record) || (facts.is(Kind::File) && is_titled_by_name(document, today)?);
        if goes_by_text && facts.own_id == 0 {
            let start = today.location(document).start;
            order.push((texts.text_hash(document.copy)?, facts.date, start, position));
        }
    }
    order.par_sort_unstable();
    order.dedup_by_key(|&mut (text, ..)| text);
    for (text, _, _, position) in order {
        let id = hashed_id(text, 0);
        if taken_keys.insert(key_of(&id)) {
            documents[position].set_id(&id);
        }
    }
    Ok(())
}

fn is_titled_by_name(document: &MergedDocument, today: &Today) -> Result<bool, Damaged> {
    let (path, member) = today.place(document);
    let name = member.map_or(path, Path::new).file_name().unwrap_or_default().to_string_lossy();
    let (_, title) = today.store.title(document.copy)?;
    Ok(title.is_some_and(|title| name.starts_with(title)))
}

fn fits_on_a_line(id: &str) -> bool {
    !id.is_empty() && id.len() <= MAX_ID_BYTES && id.trim() == id && !id.contains(char::is_control)
}

/// The documents are sorted by identity.
fn give_hashed_ids(documents: Vec<&mut MergedDocument>, mut taken_keys: TakenKeys, store: &Store) {
    let mut last_identity = 0;
    let mut seed = 0;
    for document in documents {
        let identity = store.facts(document.copy).identity;
        // Equal documents go on with the next seed, so that n of them take n tries and not n².
        if identity != last_identity {
            last_identity = identity;
            seed = 0;
        }
        loop {
            document.set_id(&hashed_id(identity, seed));
            seed += 1;
            if taken_keys.insert(document.key) {
                break;
            }
        }
    }
}

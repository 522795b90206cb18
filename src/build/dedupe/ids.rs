//! Ids for the documents that have none yet. No two documents get ids with the same key.

use foldhash::HashSet;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::document::MergedDocument;
use crate::document::Kind;
use crate::index::{Damaged, Store, key_of};

/// A record's own id is used only up to this length, since ids are typed and passed as arguments.
const MAX_ID_BYTES: usize = 512;

/// A record gets its own id where no other has it. Anything else gets a hash of its identity.
pub fn give_ids(documents: &mut [MergedDocument], store: &Store) -> Result<(), Damaged> {
    let named = documents.iter().filter(|document| document.has_id());
    let mut taken_keys: HashSet<u64> = named.map(|document| document.key).collect();
    let mut unnamed: Vec<&mut MergedDocument> =
        documents.iter_mut().filter(|document| !document.has_id()).collect();
    give_own_ids(&mut unnamed, &taken_keys, store)?;

    let mut still_unnamed = Vec::new();
    for document in unnamed {
        // Two different ids can have one key, and then only the first stands.
        let keeps_own_id = document.has_id() && taken_keys.insert(document.key);
        if !keeps_own_id {
            still_unnamed.push(document);
        }
    }
    give_hashed_ids(still_unnamed, taken_keys, store);
    Ok(())
}

fn give_own_ids(
    documents: &mut [&mut MergedDocument],
    taken_keys: &HashSet<u64>,
    store: &Store,
) -> Result<(), Damaged> {
    // A Message-ID is not used, since different messages can carry the same one.
    let own_id_hash = |document: &MergedDocument| {
        let facts = store.facts(document.copy);
        if facts.own_id == 0 || facts.is(Kind::Message) { None } else { Some(facts.own_id) }
    };
    let mut hashes: Vec<u64> = documents.par_iter().filter_map(|own| own_id_hash(own)).collect();
    hashes.par_sort_unstable();
    let repeated: HashSet<u64> =
        hashes.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect();

    documents.par_iter_mut().try_for_each(|document| {
        if own_id_hash(document).is_some_and(|hash| !repeated.contains(&hash)) {
            let id = store.head(document.copy)?.own_id.ok_or(Damaged)?;
            if fits_on_a_line(id) && !taken_keys.contains(&key_of(id)) {
                document.set_id(id);
            }
        }
        Ok(())
    })
}

fn fits_on_a_line(id: &str) -> bool {
    !id.is_empty() && id.len() <= MAX_ID_BYTES && id.trim() == id && !id.contains(char::is_control)
}

/// The documents are sorted by identity.
fn give_hashed_ids(
    documents: Vec<&mut MergedDocument>,
    mut taken_keys: HashSet<u64>,
    store: &Store,
) {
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

/// Twelve hexadecimal digits.
fn hashed_id(identity: u64, seed: u64) -> String {
    format!("{:012x}", xxh3_64_with_seed(&identity.to_le_bytes(), seed) >> 16)
}

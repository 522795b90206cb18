//! Twins: copies of one message under different Message-IDs, as some servers and export programs
//! make when a message is filed in several folders.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::Earlier;
use super::document::MergedDocument;
use crate::index::{Damaged, Facts, Location, Store, hashed_id, key_of};

/// The identities that stand for others.
pub struct Twins {
    /// By identity: a lower one of the same message.
    lower: HashMap<u64, u64>,
}

impl Twins {
    pub fn find(locations: &[Location], store: &Store) -> Self {
        let with_key = |location: &Location| {
            Some((store.twin_key(location.copy)?, store.facts(location.copy).identity))
        };
        let mut copies: Vec<(u64, u64)> = locations.par_iter().filter_map(with_key).collect();
        copies.par_sort_unstable();
        let mut twins = Self { lower: HashMap::default() };
        for pair in copies.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            let (a, b) = (twins.identity(pair[0].1), twins.identity(pair[1].1));
            if a != b {
                twins.lower.insert(a.max(b), a.min(b));
            }
        }
        twins
    }

    /// The identity that a copy shares with its twins, given its own.
    pub fn identity(&self, mut own: u64) -> u64 {
        while let Some(&lower) = self.lower.get(&own) {
            own = lower;
        }
        own
    }
}

/// Gives a message the id that it had in the last commit under the identity of one of its twins.
pub fn match_twins(
    documents: &mut [MergedDocument],
    store: &Store,
    earlier: Earlier,
) -> Result<(), Damaged> {
    let mut unknown = HashMap::default();
    for (position, document) in documents.iter().enumerate() {
        if !document.has_id() {
            unknown.extend(store.twin_key(document.copy).map(|key| (key, position)));
        }
    }
    if unknown.is_empty() {
        return Ok(());
    }
    let old = earlier.index.documents();
    let keys_in_use: HashSet<u64> = documents.iter().map(|document| document.key).collect();
    for &row in earlier.rows.iter().filter(|&&row| !keys_in_use.contains(&old.key(row))) {
        if let Some(position) = old.twin_key(row)?.and_then(|key| unknown.remove(&key)) {
            let document = &mut documents[position];
            if old.facts(row)?.content == store.facts(document.copy).content {
                document.keep_row(row, old.key(row));
            } else {
                document.set_id(old.id(row)?);
            }
        }
    }
    Ok(())
}

/// The facts of a document's copies that have another Message-ID than the one that stands for it.
pub fn twins_of<'a>(
    document: &MergedDocument,
    locations: &'a [Location],
    store: &'a Store,
) -> impl Iterator<Item = &'a Facts> + use<'a> {
    let others = document.locations(locations)[1..].iter().map(|own| store.facts(own.copy));
    let own_id = store.facts(document.copy).own_id;
    others.filter(move |facts| facts.own_id != own_id)
}

/// The keys of the other names that a document answers to: the ids that its twins would have by
/// themselves, which users may have stored, and their Message-IDs.
pub fn alias_keys(document: &MergedDocument, locations: &[Location], store: &Store) -> Vec<u64> {
    let mut keys = Vec::new();
    for twin in twins_of(document, locations, store) {
        keys.extend([key_of(&hashed_id(twin.identity, 0)), twin.own_id]);
    }
    if !keys.is_empty() {
        // The document may have kept the id of a twin.
        keys.push(key_of(&hashed_id(store.facts(document.copy).identity, 0)));
    }
    keys.retain(|&key| key != 0 && key != document.key);
    keys
}

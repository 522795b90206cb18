//! From sightings to documents: copies are merged, and each document gets its id for good.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::reading::Names;
use crate::document::{Kind, Row};
use crate::index::{Index, Sighting, Store, key_of};

/// A record's own id is used only up to this length.
const LONGEST_ID: usize = 512;

/// One document of the collection as it is now.
#[derive(Debug)]
pub struct Merged {
    /// The stored copy that stands for it.
    pub copy: u32,
    /// Its part of the sightings, that of `copy` first.
    pub sightings: Range<u32>,
    /// Its row in the last commit, if it is there with the same content.
    pub row: Option<Row>,
    /// Empty for a document that has a `row`, whose id is in the last commit.
    pub id: Box<str>,
    pub key: u64,
}

/// The last commit, and the number that each of its files has now.
#[derive(Clone, Copy)]
pub struct Past<'a> {
    pub index: &'a Index,
    pub renumbered: &'a [Option<u32>],
}

impl Past<'_> {
    fn file(self, row: Row) -> Option<u32> {
        self.renumbered[self.index.columns.sightings.get(row.index())[0].file as usize]
    }
}

/// The documents, in an order that depends only on what they are. Sorts `sightings` to match.
pub fn merge(
    sightings: &mut Vec<Sighting>,
    names: &Names,
    store: Store,
    past: Option<Past>,
) -> anyhow::Result<Vec<Merged>> {
    let mut order: Vec<(u64, u32)> = sightings
        .par_iter()
        .enumerate()
        .map(|(at, seen)| (store.facts(seen.copy).identity, at as u32))
        .collect();
    // The shortest copy is the one that the fewest lists have added to.
    let rank = |at: u32| {
        let seen = &sightings[at as usize];
        let stored = &store.stored[seen.copy as usize];
        (stored.text_length, stored.facts.content, seen.file, names.name(seen.member), seen.start)
    };
    order.par_sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| rank(a.1).cmp(&rank(b.1))));
    *sightings = order.par_iter().map(|&(_, at)| sightings[at as usize]).collect();

    let mut earlier: Vec<(u64, Row)> = Vec::new();
    if let Some(Past { index, .. }) = past {
        earlier.par_extend(
            index
                .live()
                .par_iter()
                .map(|&row| (index.store().facts(index.copy(row)).identity, row)),
        );
        earlier.par_sort_unstable();
    }
    let mut earlier = earlier.chunk_by(|a, b| a.0 == b.0).peekable();
    let mut documents = Vec::with_capacity(order.len());
    let mut start = 0;
    for group in order.chunk_by(|a, b| a.0 == b.0) {
        let (first, end) = (documents.len(), start + group.len() as u32);
        let document = |own: Range<u32>| Merged {
            copy: sightings[own.start as usize].copy,
            sightings: own,
            row: None,
            id: Box::default(),
            key: 0,
        };
        if store.facts(sightings[start as usize].copy).is(Kind::Message) {
            documents.push(document(start..end));
        } else {
            documents.extend((start..end).map(|at| document(at..at + 1)));
        }
        start = end;
        while earlier.next_if(|rows| rows[0].0 < group[0].0).is_some() {}
        if let Some((past, rows)) = past.zip(earlier.next_if(|rows| rows[0].0 == group[0].0)) {
            recognise(&mut documents[first..], rows, sightings, store, past);
        }
    }
    if let Some(past) = past {
        inherit_ids(&mut documents, sightings, names, store, past);
    }
    give_ids(&mut documents, store)?;
    Ok(documents)
}

/// Pairs documents with the earlier rows of the same identity, those in the same file first.
fn recognise(
    documents: &mut [Merged],
    rows: &[(u64, Row)],
    sightings: &[Sighting],
    store: Store,
    past: Past,
) {
    let index = past.index;
    let pair = |document: &mut Merged, row: Row| {
        document.key = index.key(row);
        if index.store().facts(index.copy(row)).content == store.facts(document.copy).content {
            document.row = Some(row);
        } else {
            document.id = index.id(row).into();
        }
    };
    if let ([document], [(_, row)]) = (&mut *documents, rows) {
        return pair(document, *row);
    }
    let mut rows: Vec<_> = rows.iter().map(|&(_, row)| (past.file(row), row)).collect();
    rows.sort_by_key(|&(file, row)| (file, index.columns.sightings.get(row.index())[0].start));
    let mut rows = rows.into_iter().peekable();
    let (mut moved, mut unpaired) = (Vec::new(), Vec::new());
    for document in documents {
        let file = Some(sightings[document.sightings.start as usize].file);
        moved.extend(std::iter::from_fn(|| rows.next_if(|&(own, _)| own < file)));
        match rows.next_if(|&(own, _)| own == file) {
            Some((_, row)) => pair(document, row),
            None => unpaired.push(document),
        }
    }
    std::iter::zip(unpaired, moved.into_iter().chain(rows))
        .for_each(|(document, (_, row))| pair(document, row));
}

impl Merged {
    fn has_id(&self) -> bool {
        self.row.is_some() || !self.id.is_empty()
    }
}

/// A file that was edited keeps the id that it had.
fn inherit_ids(
    documents: &mut [Merged],
    sightings: &[Sighting],
    names: &Names,
    store: Store,
    past: Past,
) {
    let is_new_file =
        |document: &Merged| !document.has_id() && store.facts(document.copy).is(Kind::File);
    if !documents.iter().any(is_new_file) {
        return;
    }
    let index = past.index;
    let kept: HashSet<u64> = documents.iter().map(|document| document.key).collect();
    let gone = index.live().iter().filter(|&&row| !kept.contains(&index.key(row)));
    let mut gone: HashMap<_, Row> = gone
        .filter(|&&row| index.store().facts(index.copy(row)).is(Kind::File))
        .map(|&row| {
            ((past.file(row), index.member(&index.columns.sightings.get(row.index())[0])), row)
        })
        .collect();
    for document in documents.iter_mut().filter(|document| is_new_file(document)) {
        let seen = sightings[document.sightings.start as usize];
        if let Some(row) = gone.remove(&(Some(seen.file), names.name(seen.member))) {
            (document.id, document.key) = (index.id(row).into(), index.key(row));
        }
    }
}

/// A record gets its own id where no other has it; anything else, a hash of its identity.
fn give_ids(documents: &mut [Merged], store: Store) -> anyhow::Result<()> {
    let mut taken: HashSet<u64> = documents.iter().filter(|d| d.has_id()).map(|d| d.key).collect();
    let mut new: Vec<&mut Merged> =
        documents.iter_mut().filter(|document| !document.has_id()).collect();
    let own_id = |document: &Merged| {
        let facts = store.facts(document.copy);
        (facts.own_id != 0 && !facts.is(Kind::Message)).then_some(facts.own_id)
    };
    let mut claims: Vec<u64> = new.par_iter().filter_map(|document| own_id(document)).collect();
    claims.par_sort_unstable();
    let contested: HashSet<u64> =
        claims.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect();
    new.par_iter_mut().try_for_each(|document| {
        if own_id(document).is_some_and(|claim| !contested.contains(&claim)) {
            let id = store.head(document.copy)?.own_id.unwrap_or_default();
            let fits_a_line =
                id.len() <= LONGEST_ID && id.trim() == id && !id.contains(char::is_control);
            if fits_a_line && !taken.contains(&key_of(id)) {
                (document.id, document.key) = (id.into(), key_of(id));
            }
        }
        anyhow::Ok(())
    })?;
    new.retain(|document| !document.has_id() || !taken.insert(document.key));

    let (mut last, mut attempt) = (0, 0);
    for document in new {
        let identity = store.facts(document.copy).identity;
        attempt = if std::mem::replace(&mut last, identity) == identity { attempt } else { 0 };
        loop {
            let id = format!("{:012x}", xxh3_64_with_seed(&identity.to_le_bytes(), attempt) >> 16);
            attempt += 1;
            if taken.insert(key_of(&id)) {
                (document.key, document.id) = (key_of(&id), id.into());
                break;
            }
        }
    }
    Ok(())
}

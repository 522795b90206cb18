//! Threading: by references first, and by subject only where that is safe.

mod records;

use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

pub use self::records::{Table, is_threaded_record};
use self::records::{ThreadedRecord, join_records};
use super::dedupe::{MergedDocument, twins_of};
use crate::document::Kind;
use crate::index::{Damaged, Facts, Location, Store, StoredDate};

// The shorter a subject, the likelier it is that strangers chose it too. So the less a message
// says that it is a reply, the longer its subject and the shorter the gap must be.

const DAY: i64 = 24 * 60 * 60;
/// A subject of one word, such as "help", is shared by many threads.
const SPECIFIC_SUBJECT_WORDS: u8 = 2;
/// A subject of this many words is seldom chosen twice, so it may join even an unmarked message.
const DISTINCTIVE_SUBJECT_WORDS: u8 = 4;
/// The gap allowed to a marked reply with a specific subject, since answers can come late.
const LONG_GAP: i64 = 60 * DAY;
/// The gap allowed on weaker evidence, which is about as long as a conversation stays active.
const SHORT_GAP: i64 = 7 * DAY;

/// A thread, known by its earliest document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ThreadId(u32);

impl ThreadId {
    /// The position of its earliest document.
    pub fn root(self) -> usize {
        self.0 as usize
    }
}

/// The thread of every document. A document that stands alone is a thread of one.
pub struct Threads {
    by_document: Vec<ThreadId>,
    shared_names: Vec<u64>,
}

impl Threads {
    /// `settled_tables` have further records that name a thread, besides the documents.
    pub fn new(
        documents: &[MergedDocument],
        locations: &[Location],
        settled_tables: &HashSet<Table>,
        store: &Store,
    ) -> Result<Self, Damaged> {
        let order = candidates_in_order(documents, store);
        let messages: Vec<Links> = order
            .par_iter()
            .map(|&document| Links::new(store.facts(documents[document as usize].copy)))
            .collect();
        let mut records = Vec::new();
        let mut twin_ids = Vec::new();
        for (member, &document) in (0..).zip(&order) {
            let document = &documents[document as usize];
            let facts = store.facts(document.copy);
            if facts.is(Kind::Message) {
                twin_ids
                    .extend(twins_of(document, locations, store).map(|twin| (twin.own_id, member)));
            } else {
                records.push(ThreadedRecord {
                    member,
                    facts,
                    location: &document.locations(locations)[0],
                });
            }
        }

        let mut sets = DisjointSets::new(messages.len());
        let has_known_ancestor = join_by_references(&messages, &twin_ids, &mut sets);
        join_by_subject(&messages, &has_known_ancestor, &mut sets);
        let shared_names = join_records(&records, settled_tables, store, &mut sets)?;

        let mut by_document: Vec<ThreadId> = (0..documents.len() as u32).map(ThreadId).collect();
        for (message, &document) in (0..).zip(&order) {
            by_document[document as usize] = ThreadId(order[sets.lowest(message) as usize]);
        }
        Ok(Self { by_document, shared_names })
    }

    /// The hashes of the names that records give to more than one thread, sorted.
    pub fn shared_names(&self) -> &[u64] {
        &self.shared_names
    }

    pub fn of(&self, document: usize) -> ThreadId {
        self.by_document[document]
    }

    /// Whether any thread has more than one document.
    pub fn has_any(&self) -> bool {
        self.by_document.iter().enumerate().any(|(document, thread)| thread.root() != document)
    }
}

/// Whether two documents share a thread depends only on those that these keys lead to. 0 stands for
/// none.
#[inline]
pub fn threading_keys(facts: &Facts) -> [u64; 4] {
    let Links { own_id, subject, subject_words, .. } = Links::new(facts);
    [
        own_id,
        facts.parent,
        facts.root,
        if subject_words > 0 { u64::from(subject) | 1 << 32 } else { 0 },
    ]
}

/// Sorts the messages of a thread by date, and of equal dates the original first. `key` is that of the
/// message's id.
pub fn order_in_thread(facts: &Facts, key: u64) -> (StoredDate, bool, u64) {
    (facts.date, !is_original(facts), key)
}

fn is_original(facts: &Facts) -> bool {
    facts.is_reply == 0 && facts.parent == 0
}

/// The positions of the messages, and of the records that name a thread, earliest first.
fn candidates_in_order(documents: &[MergedDocument], store: &Store) -> Vec<u32> {
    let can_be_threaded = |facts: &Facts| facts.is(Kind::Message) || is_threaded_record(facts);
    let mut order: Vec<_> = documents
        .par_iter()
        .enumerate()
        .filter(|(_, document)| can_be_threaded(store.facts(document.copy)))
        .map(|(position, document)| {
            (order_in_thread(store.facts(document.copy), document.key), position as u32)
        })
        .collect();
    order.par_sort_unstable();
    order.into_iter().map(|(_, position)| position).collect()
}

/// Union-find, in which each set is known by its lowest member.
pub struct DisjointSets {
    parents: Vec<u32>,
}

impl DisjointSets {
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect() }
    }

    pub fn lowest(&mut self, mut member: u32) -> u32 {
        while self.parents[member as usize] != member {
            let grandparent = self.parents[self.parents[member as usize] as usize];
            self.parents[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let a = self.lowest(a);
        let b = self.lowest(b);
        self.parents[a.max(b) as usize] = a.min(b);
    }
}

/// The facts that threading needs, side by side in memory.
struct Links {
    own_id: u64,
    parent: u64,
    root: u64,
    date: StoredDate,
    author: u32,
    subject: u32,
    subject_words: u8,
    is_original: bool,
}

impl Links {
    fn new(facts: &Facts) -> Self {
        // Records are joined by `join_records` alone.
        let is_message = facts.is(Kind::Message);
        Self {
            own_id: if is_message { facts.own_id } else { 0 },
            parent: if is_message { facts.parent } else { 0 },
            root: if is_message { facts.root } else { 0 },
            date: facts.date,
            author: facts.author as u32,
            subject: facts.subject,
            subject_words: if is_message { facts.subject_words } else { 0 },
            is_original: is_original(facts),
        }
    }
}

/// The message that stands for a Message-ID.
#[derive(Clone, Copy)]
struct Referent {
    message: u32,
    /// Whether it has that id itself. If no message does, the first reply to it stands in.
    has_the_id: bool,
}

/// Gives, for each message, whether one that it refers to is in the collection.
/// `twin_ids` are the further Message-IDs that some messages have.
fn join_by_references(
    messages: &[Links],
    twin_ids: &[(u64, u32)],
    sets: &mut DisjointSets,
) -> Vec<bool> {
    let mut referents = HashMap::with_capacity_and_hasher(messages.len(), Default::default());
    let own_ids = messages.iter().map(|links| links.own_id).zip(0..);
    for (id, message) in own_ids.chain(twin_ids.iter().copied()) {
        // Of different messages with one Message-ID, the first has it.
        referents.entry(id).or_insert(Referent { message, has_the_id: true });
    }
    let mut has_known_ancestor = vec![false; messages.len()];
    for (message, links) in (0..).zip(messages) {
        for reference in [links.parent, links.root] {
            if reference == 0 {
                continue;
            }
            let stand_in = Referent { message, has_the_id: false };
            let referent = referents.entry(reference).or_insert(stand_in);
            let is_missing_parent = reference == links.parent && !referent.has_the_id;
            if is_missing_parent && !are_siblings(links, &messages[referent.message as usize]) {
                *referent = stand_in;
            }
            sets.join(message, referent.message);
            has_known_ancestor[message as usize] |= referent.has_the_id;
        }
    }
    has_known_ancestor
}

/// Whether two replies to a missing message belong together. Some programs put an address or a
/// constant for the parent's id, which would join strangers over the years.
fn are_siblings(message: &Links, earlier: &Links) -> bool {
    message.subject == earlier.subject || gap(message, earlier).is_none_or(|gap| gap <= SHORT_GAP)
}

/// The seconds between two messages, if both have a date.
fn gap(message: &Links, earlier: &Links) -> Option<i64> {
    Some(message.date.get()?.saturating_sub(earlier.date.get()?))
}

/// The messages so far that have one subject.
struct SubjectHistory {
    latest: u32,
    originals: u32,
}

fn join_by_subject(messages: &[Links], has_known_ancestor: &[bool], sets: &mut DisjointSets) {
    let mut subjects = HashMap::<u32, SubjectHistory>::default();
    for (message, links) in (0..).zip(messages) {
        if links.subject_words == 0 {
            continue;
        }
        let originals = u32::from(links.is_original);
        match subjects.entry(links.subject) {
            Entry::Vacant(unseen) => {
                unseen.insert(SubjectHistory { latest: message, originals });
            }
            Entry::Occupied(seen) => {
                let history = seen.into_mut();
                let earlier = &messages[history.latest as usize];
                if !has_known_ancestor[message as usize]
                    && continues(links, earlier, history.originals)
                {
                    sets.join(message, history.latest);
                }
                history.latest = message;
                history.originals += originals;
            }
        }
    }
}

/// Whether a message goes on from the latest one with its subject, which `originals` earlier
/// messages have had without being replies.
fn continues(message: &Links, earlier: &Links, originals: u32) -> bool {
    let is_specific = message.subject_words >= SPECIFIC_SUBJECT_WORDS;
    let Some(gap) = gap(message, earlier) else {
        let is_unambiguous = originals == 1 || (originals == 0 && is_specific);
        return !message.is_original && is_unambiguous;
    };
    if message.is_original {
        // Some archives strip "Re:", and some mailers send no references. A message that names
        // its thread has said where it belongs.
        message.root == 0
            && message.subject_words >= DISTINCTIVE_SUBJECT_WORDS
            && gap <= SHORT_GAP
            && message.author != earlier.author
    } else if is_specific {
        gap <= LONG_GAP
    } else {
        message.parent == 0 && gap <= SHORT_GAP
    }
}

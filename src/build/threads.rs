//! Threading: by references first, and by subject only where that is safe.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use rayon::prelude::*;

use super::merge::Merged;
use crate::document::Kind;
use crate::index::{Facts, NO_DATE, Store};

const DAY: i64 = 24 * 60 * 60;

/// Sets of positions, each named by its lowest.
struct Forest(Vec<u32>);

impl Forest {
    fn root(&mut self, mut at: u32) -> u32 {
        while self.0[at as usize] != at {
            self.0[at as usize] = self.0[self.0[at as usize] as usize];
            at = self.0[at as usize];
        }
        at
    }

    fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
    }
}

fn is_original(facts: &Facts) -> bool {
    facts.is_reply == 0 && facts.parent == 0
}

/// The order of messages in a thread.
pub fn precedence(facts: &Facts, key: u64) -> (i64, bool, u64) {
    (facts.date, !is_original(facts), key)
}

/// By document: the earliest document of its thread.
pub fn threads(documents: &[Merged], store: Store) -> Vec<u32> {
    let mut order: Vec<_> = (documents.par_iter().enumerate())
        .filter_map(|(at, document)| {
            let facts = store.facts(document.copy);
            (facts.is(Kind::Message) || facts.root != 0)
                .then(|| (precedence(facts, document.key), at as u32))
        })
        .collect();
    order.par_sort_unstable();
    let links: Vec<Links> = order
        .par_iter()
        .map(|&(_, at)| Links::new(store.facts(documents[at as usize].copy)))
        .collect();

    let mut forest = Forest((0..links.len() as u32).collect());
    let answers_one = join_by_references(&links, &mut forest);
    join_by_subject(&links, &answers_one, &mut forest);

    let mut roots: Vec<u32> = (0..documents.len() as u32).collect();
    for (at, &(_, document)) in order.iter().enumerate() {
        roots[document as usize] = order[forest.root(at as u32) as usize].1;
    }
    roots
}

/// The facts that threading needs, side by side in memory.
struct Links {
    own_id: u64,
    references: [u64; 2],
    date: i64,
    author: u32,
    subject: u32,
    subject_words: u8,
    is_original: bool,
}

impl Links {
    fn new(facts: &Facts) -> Self {
        let is_message = facts.is(Kind::Message);
        Self {
            own_id: if is_message { facts.own_id } else { 0 },
            references: [facts.parent, facts.root],
            date: facts.date,
            author: facts.author as u32,
            subject: facts.subject,
            subject_words: if is_message { facts.subject_words } else { 0 },
            is_original: is_original(facts),
        }
    }
}

/// Gives, for each message, whether one that it refers to is in the collection.
fn join_by_references(links: &[Links], forest: &mut Forest) -> Vec<bool> {
    // Of different messages with one Message-ID, the first has it.
    let mut owners = HashMap::with_capacity_and_hasher(links.len(), Default::default());
    for (message, at) in links.iter().zip(0..) {
        owners.entry(message.own_id).or_insert((at, true));
    }
    let join = |(message, at): (&Links, u32)| {
        let mut answers_one = false;
        for reference in message.references.into_iter().filter(|&reference| reference != 0) {
            // Replies to a missing message meet at the first of them.
            let (other, is_owner) = *owners.entry(reference).or_insert((at, false));
            forest.join(at, other);
            answers_one |= is_owner;
        }
        answers_one
    };
    links.iter().zip(0..).map(join).collect()
}

fn join_by_subject(links: &[Links], answers_one: &[bool], forest: &mut Forest) {
    // By subject: its latest message, and how many originals have had it.
    let mut subjects = HashMap::<u32, (u32, u32)>::default();
    for (message, at) in links.iter().zip(0..).filter(|(message, _)| message.subject_words > 0) {
        let (latest, originals) = match subjects.entry(message.subject) {
            Entry::Occupied(seen) => seen.into_mut(),
            Entry::Vacant(first) => {
                first.insert((at, message.is_original.into()));
                continue;
            }
        };
        if !answers_one[at as usize] && continues(message, &links[*latest as usize], *originals) {
            forest.join(at, *latest);
        }
        *latest = at;
        *originals += u32::from(message.is_original);
    }
}

/// Whether a message goes on from an earlier one with its subject. The shorter the subject, the
/// likelier it is that strangers chose it too.
fn continues(message: &Links, earlier: &Links, originals: u32) -> bool {
    let is_specific = message.subject_words >= 2;
    if message.date == NO_DATE || earlier.date == NO_DATE {
        return !message.is_original && (originals == 1 || originals == 0 && is_specific);
    }
    let gap = message.date.saturating_sub(earlier.date);
    if message.is_original {
        // Some archives strip "Re:", and some mailers send no references.
        message.subject_words >= 4 && gap <= 7 * DAY && message.author != earlier.author
    } else if is_specific {
        gap <= 60 * DAY
    } else {
        message.references == [0, 0] && gap <= 7 * DAY
    }
}

//! Grouping copies and near-copies. This is done from hashes alone.
//!
//! Each pass brings the documents that have one key together, and compares each with a few earlier
//! ones. Only the first of a group takes part in later passes. The work is therefore a few sorts,
//! however large a group is, and a long chain of small edits does not become one group.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;
use rayon::prelude::*;

use super::related::related;
use super::thread::order_in_thread;
use crate::analysis::{FigureChange, Fingerprint};
use crate::document::{Kind, Row};
use crate::index::{Documents, Facts, Store};

/// Nobody writes a longer text twice by chance, so its copies are repeats whatever their titles are.
const MAX_CHANCE_BYTES: u32 = 200;
/// The same in words of prose, for texts that are only wrapped or signed differently.
const MIN_DISTINCTIVE_WORDS: u8 = 35;
/// One person may well answer "Yes, that works" twice.
const MIN_WORDS: u8 = 5;
/// A note may be added to a text of this many times its length: "Sorry if you get this twice".
const WORDS_PER_ADDED_WORD: u32 = 6;
/// One word in forty may be replaced, which changes four pairs...
const WORDS_PER_CHANGED_PAIR: u32 = 10;
/// ...but no more than a few, since a clause may be all that a long notice has to say.
const MAX_CHANGED_PAIRS: u32 = 13;
/// In a shorter text, a figure is too likely to be the news.
const MIN_WORDS_FOR_OTHER_FIGURE: u8 = 60;
/// How many groups with its key a document is compared with. Those that grew last are kept.
const MAX_COMPARISONS: usize = 16;

/// What a document is compared by.
#[derive(Clone, Copy)]
struct Text<'a> {
    /// Of the document's id.
    key: u64,
    fingerprint: Fingerprint,
    facts: &'a Facts,
    /// Of the text as it is, or of the title if there is none.
    exact_hash: u64,
    bytes: u32,
    /// Of where it stands in a conversation. A reply is no near-copy of the message that it answers,
    /// even if it quotes that without marks.
    place: u64,
}

impl<'a> Text<'a> {
    #[inline]
    fn of(row: Row, documents: &Documents, store: &'a Store) -> Self {
        let copy = documents.copy(row);
        let facts = store.facts(copy);
        Self {
            key: documents.key(row),
            fingerprint: documents.fingerprint(row),
            facts,
            exact_hash: store.text_hash(copy),
            bytes: store.text_length(copy),
            place: facts.parent ^ u64::from(facts.is_reply),
        }
    }

    /// The keys of all the passes, with 0 for none.
    fn keys(&self) -> [u64; 4] {
        [self.exact_key(), self.wording_key(), self.anchor_key(0), self.anchor_key(1)]
            .map(|key| key.unwrap_or(0))
    }

    fn is_distinctive(&self) -> bool {
        self.fingerprint.prose >= MIN_DISTINCTIVE_WORDS
    }

    /// What exact copies share.
    fn exact_key(&self) -> Option<u64> {
        let is_headline = self.bytes == 0
            && !self.facts.is(Kind::Message)
            && self.facts.subject_words >= MIN_WORDS;
        (self.bytes > MAX_CHANCE_BYTES || is_headline).then_some(self.exact_hash)
    }

    /// What texts of the same words share.
    fn wording_key(&self) -> Option<u64> {
        let words = self.fingerprint.hash();
        if self.is_distinctive() {
            Some(words ^ u64::from(self.facts.is_reply))
        } else if self.fingerprint.prose >= MIN_WORDS {
            let Facts { author, subject, .. } = *self.facts;
            Some(hash_of((words, self.place, author, subject)))
        } else {
            None
        }
    }

    /// What near-copies are likely to share.
    fn anchor_key(&self, anchor: usize) -> Option<u64> {
        if !self.is_distinctive() {
            return None;
        }
        let Fingerprint { anchors, figures, .. } = self.fingerprint;
        Some(hash_of((anchor, anchors[anchor], figures, self.place)))
    }

    /// The earliest comes first, and those without a date last. A record that had to leave its own
    /// id to another document, as those of an export do, comes after that one.
    fn order(&self) -> impl Ord + use<> {
        let Self { facts, key, .. } = *self;
        let lost_its_id = !facts.is(Kind::Message) && facts.own_id != 0 && facts.own_id != key;
        (facts.date.get().is_none(), facts.date, lost_its_id, order_in_thread(facts, key))
    }

    fn is_near_copy_of(&self, other: &Self) -> bool {
        let Some(difference) = self.fingerprint.difference(&other.fingerprint) else {
            return false;
        };
        // A sender who gives two texts different titles is saying two things.
        if self.facts.author == other.facts.author && self.facts.subject != other.facts.subject {
            return false;
        }
        let prose = self.fingerprint.prose.min(other.fingerprint.prose);
        let allowed_figures = if prose >= MIN_WORDS_FOR_OTHER_FIGURE {
            FigureChange::OneReplaced
        } else {
            FigureChange::None
        };
        let prose = u32::from(prose);
        difference.figures <= allowed_figures
            && difference.added_words <= prose / WORDS_PER_ADDED_WORD
            && difference.changed_pairs <= MAX_CHANGED_PAIRS.min(prose / WORDS_PER_CHANGED_PAIR)
    }
}

/// Keys are only compared within one run, so any quick hash will do.
fn hash_of(parts: impl Hash) -> u64 {
    FixedState::default().hash_one(parts)
}

/// Groups the `changed` rows, which may have been deleted, and all that may be in a group with one.
/// Each of those is given with the earlier row that it repeats.
pub fn find(documents: &Documents, store: &Store, changed: Vec<Row>) -> Vec<(Row, Option<Row>)> {
    let text_of = |row: Row| Text::of(row, documents, store);
    let positions = changed.iter().map(|row| row.index()).collect();
    let is_related = related(documents.row_count(), positions, |rows| {
        // The copies of neighbouring rows lie far apart, and a loop that does nothing else fetches
        // several at once.
        let texts: Vec<Text> = rows.map(|row| text_of(Row(row as u32))).collect();
        texts.into_iter().map(|text| text.keys())
    });
    let live = documents.live();
    let rows: Vec<Row> = live.iter().copied().filter(|row| is_related[row.index()]).collect();
    let texts: Vec<Text> = rows.par_iter().copied().map(text_of).collect();

    let mut groups = Groups { texts: &texts, firsts: (0..texts.len() as u32).collect() };
    groups.join(Text::exact_key, |_, _| true);
    groups.join(Text::wording_key, |_, _| true);
    groups.join(|text| text.anchor_key(0), Text::is_near_copy_of);
    groups.join(|text| text.anchor_key(1), Text::is_near_copy_of);

    let deleted = changed.into_iter().filter(|row| live.binary_search(row).is_err());
    let mut repeats: Vec<(Row, Option<Row>)> = deleted.map(|row| (row, None)).collect();
    for (document, &row) in rows.iter().enumerate() {
        let first = groups.first_of(document);
        repeats.push((row, (first != document).then_some(rows[first])));
    }
    repeats
}

struct Groups<'a, 'b> {
    /// By document.
    texts: &'a [Text<'b>],
    /// By document: an earlier one that it repeats, or else itself.
    firsts: Vec<u32>,
}

impl<'b> Groups<'_, 'b> {
    /// Each pass adds one link at most, so this takes four steps at most.
    fn first_of(&self, mut document: usize) -> usize {
        while self.firsts[document] as usize != document {
            document = self.firsts[document] as usize;
        }
        document
    }

    /// Joins the groups whose first documents have the same key and match.
    fn join(
        &mut self,
        key_of: impl Fn(&Text<'b>) -> Option<u64> + Sync,
        matches: impl Fn(&Text<'b>, &Text<'b>) -> bool,
    ) {
        let mut keyed: Vec<(u64, u32)> = (0..self.texts.len() as u32)
            .into_par_iter()
            .filter(|&document| self.firsts[document as usize] == document)
            .filter_map(|document| Some((key_of(&self.texts[document as usize])?, document)))
            .collect();
        keyed.par_sort_unstable();

        let mut recent: Vec<u32> = Vec::new();
        for same_key in keyed.chunk_by_mut(|a, b| a.0 == b.0).filter(|chunk| chunk.len() > 1) {
            same_key.sort_by_cached_key(|&(_, document)| self.texts[document as usize].order());
            recent.clear();
            for &(_, document) in &*same_key {
                let text = &self.texts[document as usize];
                let found = recent.iter().position(|&own| matches(text, &self.texts[own as usize]));
                let first = found.map_or(document, |position| recent.remove(position));
                self.firsts[document as usize] = first;
                recent.insert(0, first);
                recent.truncate(MAX_COMPARISONS);
            }
        }
    }
}

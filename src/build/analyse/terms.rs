//! One vocabulary from the terms of many batches, numbered so that their order does not matter.

use std::cmp::Reverse;
use std::io;

use foldhash::HashMap;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::people::People;
use crate::analysis::{TermCounter, TermKey, word_hashes};
use crate::build::contents::Contents;
use crate::index::{TermWeight, VocabularyWriter};
use crate::vector::TermId;

/// A word is a sender's name only if they wrote one message for this many that use it. Otherwise
/// one message from a Mr Black would take "Black" out of every label.
const MAX_USES_PER_MESSAGE: u32 = 10;
/// A word is the name of someone else in the headers if it stands there once for this many messages
/// that use it. The bar is higher, since one message may list hundreds of recipients.
const MAX_USES_PER_HEADER: u32 = 3;
/// A name that is in the title of one in this many of its documents is a topic as well...
const TOPIC_IF_IN_ONE_TITLE_OF: u32 = 5;
/// ...unless it is this much commoner in headers, like that of a colleague in "Lunch with Ann".
const MAX_HEADERS_PER_TITLE: u32 = 2;

struct CollectedTerm {
    key: TermKey,
    /// How many texts hold it, and how many of them in their title.
    texts: u32,
    titles: u32,
}

/// One way of writing one term.
struct Spelling {
    term: u32,
    weight: u32,
    /// Where it ends in `spelling_text`. It starts where the one before it ends.
    end: usize,
}

/// The terms seen so far, with provisional numbers in the order in which they came.
#[derive(Default)]
pub struct TermCollector {
    numbers: HashMap<TermKey, u32>,
    terms: Vec<CollectedTerm>,
    /// By hash of a term and a spelling: its position in `spellings`.
    spelling_positions: HashMap<u64, u32>,
    spellings: Vec<Spelling>,
    spelling_text: String,
    /// By hash of a word: how many texts have it as a name in a header.
    header_names: HashMap<u64, u32>,
}

impl TermCollector {
    /// Adds a batch's terms, and gives the provisional number of each.
    pub fn add(&mut self, counter: &TermCounter) -> Vec<u32> {
        let mut numbers = Vec::with_capacity(counter.tallies.len());
        for stats in &counter.tallies {
            let number = *self.numbers.entry(stats.key).or_insert_with(|| {
                self.terms.push(CollectedTerm { key: stats.key, texts: 0, titles: 0 });
                self.terms.len() as u32 - 1
            });
            let term = &mut self.terms[number as usize];
            term.texts += stats.texts;
            term.titles += stats.titles;
            numbers.push(number);
        }
        for (&word, texts) in &counter.header_names {
            *self.header_names.entry(word).or_default() += texts;
        }
        counter.spellings(|term, written, weight| {
            self.add_spelling(numbers[term as usize], written, weight);
        });
        numbers
    }

    fn add_spelling(&mut self, term: u32, written: &str, weight: u32) {
        // The term is not used as the hash's seed, since short texts collide under close seeds.
        let hash = xxh3_64(written.as_bytes()).rotate_left(17) ^ self.terms[term as usize].key.0;
        let position = *self.spelling_positions.entry(hash).or_insert_with(|| {
            self.spelling_text.push_str(written);
            self.spellings.push(Spelling { term, weight: 0, end: self.spelling_text.len() });
            self.spellings.len() as u32 - 1
        });
        let spelling = &mut self.spellings[position as usize];
        spelling.weight = spelling.weight.saturating_add(weight);
    }

    /// By provisional number: the heaviest spelling, with its weight.
    fn usual_spellings(&self) -> Vec<(u32, &str)> {
        let mut usual = vec![(0, ""); self.terms.len()];
        let mut start = 0;
        for spelling in &self.spellings {
            let candidate = (spelling.weight, &self.spelling_text[start..spelling.end]);
            let best = &mut usual[spelling.term as usize];
            *best = candidate.max(*best);
            start = spelling.end;
        }
        usual
    }

    /// Writes the terms that the base lacks, and gives the term of each provisional number.
    pub fn write(
        self,
        contents: &Contents,
        people: &People,
        vocabulary: &mut VocabularyWriter,
    ) -> io::Result<Vec<TermId>> {
        let find_in_base = |term: &CollectedTerm| contents.base?.vocabulary().find(term.key);
        let mut ids: Vec<Option<TermId>> = self.terms.par_iter().map(find_in_base).collect();

        // Words come before phrases, since only the lower numbers fit into a vector, and the
        // commonest come first, so that their steps take the fewest bytes.
        let mut new_terms = Vec::new();
        for (number, term) in self.terms.iter().enumerate() {
            if ids[number].is_none() {
                new_terms.push((term.key.is_phrase(), Reverse(term.texts), term.key, number));
            }
        }
        new_terms.par_sort_unstable();

        let usual_spellings = self.usual_spellings();
        for (.., number) in new_terms {
            let term = &self.terms[number];
            let (_, spelling) = usual_spellings[number];
            let is_name = self.is_name(term, spelling, people);
            let weight =
                TermWeight::new(term.texts, term.titles, contents.collection_size(), is_name);
            ids[number] = Some(vocabulary.add(term.key, weight, spelling)?);
        }
        Ok(ids.into_iter().flatten().collect())
    }

    /// Whether a term is mainly the name of someone in the headers.
    fn is_name(&self, term: &CollectedTerm, spelling: &str, people: &People) -> bool {
        if term.texts < 2 || !spelling.starts_with(char::is_uppercase) {
            return false;
        }
        let words: Vec<u64> = word_hashes(spelling).collect();
        let in_headers = |word| self.header_names.get(word).copied().unwrap_or(0);
        let (Some(&last_word), Some(in_headers)) =
            (words.last(), words.iter().map(in_headers).min())
        else {
            return false;
        };
        let is_topic = term.titles * TOPIC_IF_IN_ONE_TITLE_OF >= term.texts
            && term.titles * MAX_HEADERS_PER_TITLE > in_headers;
        if is_topic {
            return false;
        }
        people.messages_from(last_word) * MAX_USES_PER_MESSAGE >= term.texts
            || in_headers * MAX_USES_PER_HEADER >= term.texts
    }
}

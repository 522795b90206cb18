//! Phrases: pairs of adjacent words that belong together, such as "crude oil".

use foldhash::HashMap;
use rayon::slice::ParallelSliceMut;

use super::batch::{TokenBatch, TokenisedText, Word, WordToken};
use super::language::Language;
use super::word_lists::WordLists;
use super::words::Gap;

/// Only the first pairs of a text are collected, so that one long text cannot fill the memory.
const MAX_PAIRS_PER_TEXT: usize = 200;
/// A phrase is found under at least this many subjects. In a large sample, many pairs come up
/// twice by chance.
const MIN_SUBJECTS: usize = 3;
/// A sample of fewer than `SMALL_SAMPLE_PAIRS` pairs would have hardly any phrases by that rule.
const MIN_SUBJECTS_IN_SMALL_SAMPLE: usize = 2;
const SMALL_SAMPLE_PAIRS: usize = 20_000;
/// A phrase makes up at least one in this many of the pairs that its rarer word is in. This rules
/// out two common words that merely meet now and then.
const PHRASE_ONE_IN: usize = 25;

/// Two adjacent words, each as the low half of its hash.
pub type WordPair = [u32; 2];

#[inline]
pub fn word_pair(first: Word, second: Word) -> WordPair {
    [first.hash as u32, second.hash as u32]
}

/// One occurrence of a pair in the sample.
#[derive(Clone, Copy, PartialEq)]
pub struct PairOccurrence {
    pair: WordPair,
    subject: u32,
}

/// Appends the pairs of adjacent terms in a text's own words to `out`.
pub fn collect_pairs(
    batch: &TokenBatch,
    text: TokenisedText,
    language: Language,
    subject: u32,
    out: &mut Vec<PairOccurrence>,
) {
    let stop_lists = WordLists::stop_lists(language);
    let word = |token: WordToken| batch.words[token.word()];
    let can_be_in_phrase = |token: WordToken| {
        word(token).is_term(stop_lists) && !word(token).is_unspaced() && !token.in_address()
    };
    let full_length = out.len() + MAX_PAIRS_PER_TEXT;
    for &line in batch.lines(text).iter().filter(|line| line.role().is_own_words()) {
        for &[first, second] in batch.tokens(line).array_windows() {
            if second.gap() != Gap::Break && can_be_in_phrase(first) && can_be_in_phrase(second) {
                out.push(PairOccurrence { pair: word_pair(word(first), word(second)), subject });
                if out.len() == full_length {
                    return;
                }
            }
        }
    }
}

/// The pairs that are phrases, in sorted order.
pub fn learn(mut occurrences: Vec<PairOccurrence>) -> Vec<WordPair> {
    // Both words go in one number, which makes for fewer comparisons.
    occurrences.par_sort_unstable_by_key(|&PairOccurrence { pair: [first, second], subject }| {
        ((u64::from(first) << 32) | u64::from(second), subject)
    });
    occurrences.dedup();

    let mut pairs_by_word = HashMap::<u32, usize>::default();
    for occurrence in &occurrences {
        for word in occurrence.pair {
            *pairs_by_word.entry(word).or_default() += 1;
        }
    }

    let is_small = occurrences.len() < SMALL_SAMPLE_PAIRS;
    let min_subjects = if is_small { MIN_SUBJECTS_IN_SMALL_SAMPLE } else { MIN_SUBJECTS };
    let mut phrases = Vec::new();
    for same_pair in occurrences.chunk_by(|a, b| a.pair == b.pair) {
        let [first, second] = same_pair[0].pair;
        let subjects = same_pair.len();
        if subjects < min_subjects || first == second {
            continue;
        }
        let pairs_of_rarer_word = pairs_by_word[&first].min(pairs_by_word[&second]);
        if subjects * PHRASE_ONE_IN >= pairs_of_rarer_word {
            phrases.push([first, second]);
        }
    }
    phrases
}

//! Finding in a text the words that a search matched, by the rules that it matched them by.

use std::ops::Range;

use foldhash::HashMap;

use super::forms::Forms;
use super::query::{Matching, Query};
use crate::analysis::{Language, fold_into, folded_words, is_hyphen, words};
use crate::document::Row;
use crate::index::Index;

/// Finds the words and phrases to highlight in one document.
#[derive(Clone, Default)]
pub struct Highlighter {
    /// The document's, by which its words have forms.
    language: Language,
    /// By their first character, since a query may have thousands.
    wanted: HashMap<char, Wanted>,
    longest_phrase_bytes: usize,
}

#[derive(Clone, Default)]
struct Wanted {
    forms: Vec<Forms>,
    phrases: Vec<Phrase>,
}

/// One or more folded words, to be matched as they are.
#[derive(Clone)]
struct Phrase {
    words: Vec<String>,
    last_is_prefix: bool,
}

/// The words of a text.
#[derive(Default)]
struct TextWords {
    words: Vec<TextWord>,
    /// Their folded forms, end to end.
    folded: String,
}

struct TextWord {
    folded: Range<usize>,
    bytes: Range<usize>,
    /// Its second half, if it is broken at a line's end.
    continuation: Option<Range<usize>>,
}

impl Highlighter {
    /// Highlights what some queries ask for, and any form of each word of some terms.
    pub(crate) fn new(index: &Index, row: Row, queries: &[Query], terms: &[String]) -> Self {
        let mut highlighter = Self { language: index.documents().language(row), ..Self::default() };
        let mut with_forms: Vec<String> =
            terms.iter().flat_map(|term| folded_words(term)).collect();
        for wanted in queries.iter().flat_map(Query::wanted) {
            match wanted.matching {
                Matching::Forms => with_forms.extend_from_slice(&wanted.folded),
                Matching::Exact | Matching::Prefix => {
                    let last_is_prefix = wanted.matching == Matching::Prefix;
                    highlighter.add_phrase(Phrase { words: wanted.folded.clone(), last_is_prefix });
                }
            }
        }
        with_forms.sort_unstable();
        with_forms.dedup();
        for word in with_forms {
            highlighter.starting_like(&word).forms.push(Forms::new(index, &word));
        }
        highlighter
    }

    fn add_phrase(&mut self, phrase: Phrase) {
        let Some(first) = phrase.words.first() else { return };
        let bytes = phrase.words.iter().map(|word| word.len() + 1).sum();
        self.longest_phrase_bytes = self.longest_phrase_bytes.max(bytes);
        self.starting_like(first).phrases.push(phrase);
    }

    fn starting_like(&mut self, word: &str) -> &mut Wanted {
        self.wanted.entry(first_character(word)).or_default()
    }

    /// How long its longest phrase is, with a space after each word.
    pub fn longest_phrase_bytes(&self) -> usize {
        self.longest_phrase_bytes
    }

    /// The bytes of each matching word of a text, in order.
    pub fn ranges(&self, text: &str) -> Vec<Range<usize>> {
        let mut ranges = Vec::new();
        if self.wanted.is_empty() {
            return ranges;
        }
        let mut written = TextWords::of(text);
        self.add_matches(&written, &mut ranges);
        if written.join_broken_words(text) {
            self.add_matches(&written, &mut ranges);
        }
        ranges.sort_unstable_by_key(|range| range.start);
        ranges.dedup();
        ranges
    }

    fn add_matches(&self, text: &TextWords, ranges: &mut Vec<Range<usize>>) {
        // The words before this position have been added.
        let mut added_to = 0;
        for position in 0..text.words.len() {
            let end = position + self.longest_match(text, position);
            for word in text.words.get(added_to.max(position)..end).unwrap_or_default() {
                ranges.push(word.bytes.clone());
                ranges.extend(word.continuation.clone());
            }
            added_to = added_to.max(end);
        }
    }

    /// How many words match from a position on.
    fn longest_match(&self, text: &TextWords, position: usize) -> usize {
        let word = text.folded(position);
        let Some(wanted) = self.wanted.get(&first_character(word)) else { return 0 };
        let phrases = wanted.phrases.iter().filter(|phrase| phrase.matches(text, position));
        match phrases.map(|phrase| phrase.words.len()).max() {
            Some(length) => length,
            None => usize::from(wanted.forms.iter().any(|forms| forms.has(word, self.language))),
        }
    }
}

fn first_character(word: &str) -> char {
    word.chars().next().unwrap_or_default()
}

impl Phrase {
    fn matches(&self, text: &TextWords, start: usize) -> bool {
        let end = start + self.words.len();
        if end > text.words.len() {
            return false;
        }
        self.words.iter().zip(start..end).all(|(wanted, position)| {
            if self.last_is_prefix && position + 1 == end {
                text.folded(position).starts_with(wanted)
            } else {
                text.folded(position) == wanted
            }
        })
    }
}

impl TextWords {
    fn of(text: &str) -> Self {
        let mut all = Self::default();
        for (bytes, _) in words(text) {
            let start = all.folded.len();
            fold_into(&text[bytes.clone()], &mut all.folded);
            all.words.push(TextWord { folded: start..all.folded.len(), bytes, continuation: None });
        }
        all
    }

    fn folded(&self, position: usize) -> &str {
        &self.folded[self.words[position].folded.clone()]
    }

    /// Returns whether there were any.
    fn join_broken_words(&mut self, text: &str) -> bool {
        let count = self.words.len();
        self.words.dedup_by(|word, last| {
            let is_second_half = last.continuation.is_none() && are_halves(text, last, word);
            if is_second_half {
                last.folded.end = word.folded.end;
                last.continuation = Some(word.bytes.clone());
            }
            is_second_half
        });
        self.words.len() < count
    }
}

/// Whether only a hyphen, white space and quote marks part two words. The line break need not be
/// among them, since a preview joins lines.
fn are_halves(text: &str, first: &TextWord, second: &TextWord) -> bool {
    let Some(gap) = text[first.bytes.end..second.bytes.start].strip_prefix(is_hyphen) else {
        return false;
    };
    gap.starts_with(char::is_whitespace)
        && gap.chars().all(|own| own.is_whitespace() || ">|:".contains(own))
}

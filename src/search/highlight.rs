//! Finding in a text the words that a search matched, by the rules that it matched them by.

use std::ops::Range;

use super::forms::Forms;
use super::query::{Matching, Query};
use crate::analysis::{Language, fold, folded_words, is_hyphen, words};
use crate::document::Row;
use crate::index::Index;

/// Finds the words and phrases to highlight in one document.
#[derive(Clone, Default)]
pub struct Highlighter {
    /// The document's, by which its words have forms.
    language: Language,
    forms: Vec<Forms>,
    phrases: Vec<Phrase>,
}

/// One or more folded words, to be matched as they are.
#[derive(Clone)]
struct Phrase {
    words: Vec<String>,
    last_is_prefix: bool,
}

/// A word of the text.
#[derive(Clone)]
struct TextWord {
    folded: String,
    bytes: Range<usize>,
    /// Its second half, if it is broken at a line's end.
    continuation: Option<Range<usize>>,
}

impl Highlighter {
    /// Highlights what some queries ask for, and any form of each word of some terms.
    pub(crate) fn new(index: &Index, row: Row, queries: &[Query], terms: &[String]) -> Self {
        let mut forms = Vec::new();
        let mut phrases = Vec::new();
        for wanted in queries.iter().flat_map(Query::wanted) {
            match wanted.matching {
                Matching::Forms => {
                    forms.extend(wanted.folded.iter().map(|word| Forms::new(index, word)));
                }
                Matching::Exact | Matching::Prefix => {
                    let last_is_prefix = wanted.matching == Matching::Prefix;
                    phrases.push(Phrase { words: wanted.folded.clone(), last_is_prefix });
                }
            }
        }
        phrases.retain(|phrase| !phrase.words.is_empty());
        for word in terms.iter().flat_map(|term| folded_words(term)) {
            forms.push(Forms::new(index, &word));
        }
        Self { language: index.documents().language(row), forms, phrases }
    }

    /// The bytes of each matching word of a text, in order.
    pub fn ranges(&self, text: &str) -> Vec<Range<usize>> {
        let mut ranges = Vec::new();
        if self.forms.is_empty() && self.phrases.is_empty() {
            return ranges;
        }
        let mut written = Vec::new();
        for (bytes, _) in words(text) {
            written.push(TextWord {
                folded: fold(&text[bytes.clone()]),
                bytes,
                continuation: None,
            });
        }
        self.add_matches(&written, &mut ranges);
        if written.array_windows().any(|[first, second]| are_halves(text, first, second)) {
            self.add_matches(&with_broken_words_joined(text, written), &mut ranges);
        }
        ranges.sort_unstable_by_key(|range| range.start);
        ranges.dedup();
        ranges
    }

    fn add_matches(&self, words: &[TextWord], ranges: &mut Vec<Range<usize>>) {
        let mut add = |word: &TextWord| {
            ranges.push(word.bytes.clone());
            ranges.extend(word.continuation.clone());
        };
        for word in words {
            let has_it = |forms: &Forms| forms.languages_of(&word.folded).contains(self.language);
            if self.forms.iter().any(has_it) {
                add(word);
            }
        }
        for phrase in &self.phrases {
            for run in words.windows(phrase.words.len()).filter(|run| phrase.matches(run)) {
                run.iter().for_each(&mut add);
            }
        }
    }
}

impl Phrase {
    fn matches(&self, run: &[TextWord]) -> bool {
        self.words.iter().zip(run).enumerate().all(|(position, (wanted, own))| {
            if self.last_is_prefix && position + 1 == run.len() {
                own.folded.starts_with(wanted)
            } else {
                own.folded == *wanted
            }
        })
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

fn with_broken_words_joined(text: &str, written: Vec<TextWord>) -> Vec<TextWord> {
    let mut joined: Vec<TextWord> = Vec::with_capacity(written.len());
    for word in written {
        match joined.last_mut() {
            Some(last) if last.continuation.is_none() && are_halves(text, last, &word) => {
                last.folded.push_str(&word.folded);
                last.continuation = Some(word.bytes);
            }
            Some(_) | None => joined.push(word),
        }
    }
    joined
}

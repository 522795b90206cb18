//! The other forms of a word, by the stemmers of the languages that a collection has.

use crate::analysis::{Language, is_unspaced};
use crate::index::Index;

// Stemming every word of the index would be slow, so these cheap tests rule most of them out first.

/// No ending is longer than this many bytes.
const MAX_ENDING_BYTES: usize = 16;
/// A shorter start would have most of the index stemmed.
const MIN_PREFIX_CHARACTERS: usize = 2;
/// A stemmer may rewrite this many bytes at the end of a stem, as in "happy" and "happi".
const REWRITTEN_BYTES: usize = 2;

/// A set of languages, a bit each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct LanguageSet(u32);

impl LanguageSet {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u32::MAX);

    fn insert(&mut self, language: Language) {
        self.0 |= 1 << language.index();
    }

    #[inline]
    pub fn contains(self, language: Language) -> bool {
        self.0 & (1 << language.index()) != 0
    }
}

#[derive(Clone)]
pub struct Forms {
    word: String,
    stems: Vec<(Language, String)>,
    /// What every form starts with.
    pub prefix: String,
}

impl Forms {
    /// `word` is folded.
    pub fn new(index: &Index, word: &str) -> Self {
        let mut stems = Vec::new();
        if !word.starts_with(is_unspaced) {
            for language in index.about().languages_in_use() {
                stems.push((language, language.stem(word).into_owned()));
            }
        }
        Self { word: word.to_owned(), prefix: common_prefix(word, &stems), stems }
    }

    /// The languages in which a folded word is a form of this one.
    pub fn languages_of(&self, other: &str) -> LanguageSet {
        if self.is_itself(other) {
            return LanguageSet::ALL;
        }
        let mut languages = LanguageSet::NONE;
        for (language, stem) in self.possible_stems(other) {
            if has_stem(other, *language, stem) {
                languages.insert(*language);
            }
        }
        languages
    }

    /// Whether a folded word is a form of this one in a language.
    pub fn has(&self, other: &str, language: Language) -> bool {
        let is_its_stem =
            |(own, stem): &(Language, String)| *own == language && has_stem(other, language, stem);
        self.is_itself(other) || self.possible_stems(other).iter().any(is_its_stem)
    }

    /// `count++` shows the word "count", whereas C++ is not C.
    fn is_itself(&self, other: &str) -> bool {
        let Some(ending) = other.strip_prefix(&self.word) else { return false };
        ending.is_empty() || (ending == "++" && self.word.len() > 1)
    }

    fn possible_stems(&self, other: &str) -> &[(Language, String)] {
        let fits = other.len() <= self.word.len() + MAX_ENDING_BYTES;
        if fits && other.starts_with(&self.prefix) { &self.stems } else { &[] }
    }
}

fn has_stem(word: &str, language: Language, stem: &str) -> bool {
    let unchanged = stem.floor_char_boundary(stem.len().saturating_sub(REWRITTEN_BYTES));
    word.starts_with(&stem[..unchanged]) && language.stem(word) == stem
}

/// The start of a word that all its stems have too.
fn common_prefix(word: &str, stems: &[(Language, String)]) -> String {
    let mut length = usize::MAX;
    for (_, stem) in stems {
        let shared = word.chars().zip(stem.chars()).take_while(|(a, b)| a == b).count();
        length = length.min(shared);
    }
    let mut prefix: String = word.chars().take(length.max(MIN_PREFIX_CHARACTERS)).collect();
    // Stemmers add or change a last vowel, as in "hoping" and "happiness".
    if prefix.len() > MIN_PREFIX_CHARACTERS && prefix.ends_with(['e', 'i', 'y']) {
        prefix.pop();
    }
    prefix
}

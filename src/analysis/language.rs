//! The languages that have a stemmer and a list of function words.

use std::borrow::Cow;

use bytemuck::{Pod, Zeroable};
use frostem::{Algorithm, Stemmer};
use serde::{Deserialize, Serialize};

/// Each language's code, its stemmer, and our additions to NLTK's list of its function words.
///
/// Indexes store a language's position here, so new ones go at the end. English comes first
/// because the first language wins a tie.
const LANGUAGES: [(&str, Algorithm, &str); 24] = [
    ("en", Algorithm::English, include_str!("../../assets/words/en.txt")),
    ("de", Algorithm::German, include_str!("../../assets/words/de.txt")),
    ("es", Algorithm::Spanish, include_str!("../../assets/words/es.txt")),
    ("fr", Algorithm::French, include_str!("../../assets/words/fr.txt")),
    ("it", Algorithm::Italian, ""),
    ("pt", Algorithm::Portuguese, ""),
    ("nl", Algorithm::Dutch, ""),
    ("sv", Algorithm::Swedish, ""),
    ("da", Algorithm::Danish, ""),
    ("no", Algorithm::Norwegian, ""),
    ("fi", Algorithm::Finnish, ""),
    ("hu", Algorithm::Hungarian, ""),
    ("ro", Algorithm::Romanian, ""),
    ("tr", Algorithm::Turkish, ""),
    ("ru", Algorithm::Russian, ""),
    ("el", Algorithm::Greek, ""),
    ("ar", Algorithm::Arabic, ""),
    ("id", Algorithm::Indonesian, ""),
    ("ca", Algorithm::Catalan, ""),
    ("ne", Algorithm::Nepali, ""),
    ("ta", Algorithm::Tamil, ""),
    ("pl", Algorithm::Polish, include_str!("../../assets/words/pl.txt")),
    ("cs", Algorithm::Czech, include_str!("../../assets/words/cs.txt")),
    ("uk", Algorithm::Ukrainian, include_str!("../../assets/words/uk.txt")),
];

/// A language that has function words and a stemmer. The default is English.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Language(u8);

impl Language {
    pub const COUNT: usize = LANGUAGES.len();

    pub fn all() -> impl DoubleEndedIterator<Item = Self> {
        (0..Self::COUNT as u8).map(Self)
    }

    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    /// Its two-letter code.
    pub fn code(self) -> &'static str {
        LANGUAGES[self.index()].0
    }

    /// The text of our own file of its function words; empty if it has none.
    pub(super) fn word_file(self) -> &'static str {
        LANGUAGES[self.index()].2
    }

    /// The stem of a word in lower case.
    pub fn stem(self, word: &str) -> Cow<'_, str> {
        Stemmer::new(LANGUAGES[self.index()].1).stem(word)
    }

    /// The language with the highest count; the earlier one of a tie.
    pub fn commonest(counts: &[u32]) -> Self {
        Self::all().rev().max_by_key(|language| counts[language.index()]).unwrap_or_default()
    }
}

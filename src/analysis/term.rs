//! Terms: what identifies one, and how often one occurs.

use bytemuck::{Pod, Zeroable};
use xxhash_rust::xxh3::xxh3_64;

use super::language::Language;

/// How often a term occurs in a text, in quarters as in a `vector::Entry`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct TermCount {
    pub term: u32,
    pub quarters: u32,
}

/// What identifies a term: a hash of its stem, or of the two terms that make it up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct TermKey(pub u64);

impl TermKey {
    /// The bit that is set for phrases, and only for them.
    const PHRASE_BIT: u64 = 1;

    /// The key of a word in lower case.
    pub fn of_word(word: &str, language: Language) -> Self {
        Self(xxh3_64(language.stem(word).as_bytes()) & !Self::PHRASE_BIT)
    }

    /// Two unspaced characters are a word like any other; two words are a phrase.
    pub fn of_pair(first: Self, second: Self, unspaced: bool) -> Self {
        let hash = xxh3_64(bytemuck::cast_slice(&[first.0.to_le(), second.0.to_le()]));
        if unspaced { Self(hash & !Self::PHRASE_BIT) } else { Self(hash | Self::PHRASE_BIT) }
    }

    /// Phrases serve as labels, but are not clustered: their words already are.
    pub fn is_phrase(self) -> bool {
        self.0 & Self::PHRASE_BIT != 0
    }
}

//! The other forms of a word, by the stemmers of the languages that a collection has.

use std::ops::Range;

use crate::analysis::{Language, fold, is_unspaced, words};
use crate::index::Index;

/// No ending is longer than this many bytes.
const LONGEST_ENDING: usize = 16;

/// A set of languages, a bit each.
pub type Languages = u32;

pub struct Forms {
    word: String,
    stems: Vec<(Language, String)>,
    /// What every form starts with.
    pub prefix: String,
}

impl Forms {
    /// `word` is folded.
    pub fn new(index: &Index, word: &str) -> Self {
        let used = Language::all().filter(|language| index.about().languages[language.index()] > 0);
        let used = used.filter(|_| !word.starts_with(is_unspaced));
        let stems: Vec<_> =
            used.map(|language| (language, language.stem(word).into_owned())).collect();
        let shared = |stem: &str| {
            std::iter::zip(word.chars(), stem.chars()).take_while(|(a, b)| a == b).count()
        };
        let length = stems.iter().map(|(_, stem)| shared(stem)).min().unwrap_or(usize::MAX);
        let mut prefix: String = word.chars().take(length.max(2)).collect();
        // Stemmers add or change a last vowel, as in "hoping" and "happiness".
        if prefix.len() > 2 && prefix.ends_with(['e', 'i', 'y']) {
            prefix.pop();
        }
        Self { word: word.to_owned(), stems, prefix }
    }

    /// The languages in which a folded word is a form of this one.
    pub fn languages(&self, other: &str) -> Languages {
        if other == self.word {
            return Languages::MAX;
        }
        if !other.starts_with(&self.prefix) || other.len() > self.word.len() + LONGEST_ENDING {
            return 0;
        }
        let agreeing = self.stems.iter().filter(|(language, stem)| {
            let kept = &stem[..stem.floor_char_boundary(stem.len().saturating_sub(2))];
            other.starts_with(kept) && language.stem(other) == *stem
        });
        agreeing.fold(0, |set, (language, _)| set | 1 << language.index())
    }
}

/// Where any form of the wanted words stands in a text. A wanted word may end in `*`.
pub fn highlights(index: &Index, text: &str, wanted: &[String]) -> Vec<Range<usize>> {
    let (starts, whole): (Vec<&String>, Vec<&String>) =
        wanted.iter().partition(|word| word.ends_with('*'));
    let starts: Vec<String> = starts
        .iter()
        .map(|word| fold(word.trim_end_matches('*')))
        .filter(|s| !s.is_empty())
        .collect();
    let whole = whole.iter().flat_map(|phrase| crate::analysis::folded_words(phrase));
    let forms: Vec<Forms> = whole.map(|word| Forms::new(index, &word)).collect();
    let main = 1 << index.about().language.index();
    let is_wanted = |word: String| {
        starts.iter().any(|start| word.starts_with(start))
            || forms.iter().any(|forms| forms.languages(&word) & main != 0)
    };
    words(text)
        .map(|(range, _)| range)
        .filter(|range| is_wanted(fold(&text[range.clone()])))
        .collect()
}

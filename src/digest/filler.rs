//! Words such as "use", "way" and "think", which may help to cluster texts but name no subject.

use std::sync::OnceLock;

use foldhash::HashSet;

use crate::analysis::{Language, folded_words};

/// For each language, its code in brackets and then its words.
const LISTS: &str = include_str!("../../assets/words/filler.txt");

/// The filler of some languages, and of English, which turns up in all of them.
pub struct Filler {
    languages: Vec<Language>,
}

impl Filler {
    pub fn new(languages: impl IntoIterator<Item = Language>) -> Self {
        let mut distinct = vec![Language::default()];
        for language in languages {
            if !distinct.contains(&language) {
                distinct.push(language);
            }
        }
        Self { languages: distinct }
    }

    /// Whether every word of a text is filler.
    pub fn contains(&self, text: &str) -> bool {
        folded_words(text).iter().all(|word| self.contains_word(word))
    }

    fn contains_word(&self, word: &str) -> bool {
        let has_word = |&language: &Language| stems_of(language).contains(&*language.stem(word));
        self.languages.iter().any(has_word)
    }
}

fn stems_of(language: Language) -> &'static HashSet<String> {
    static STEMS: [OnceLock<HashSet<String>>; Language::COUNT] =
        [const { OnceLock::new() }; Language::COUNT];
    STEMS[language.index()].get_or_init(|| {
        let words = folded_words(list_of(language));
        words.iter().map(|word| language.stem(word).into_owned()).collect()
    })
}

fn list_of(language: Language) -> &'static str {
    let heading = format!("\n[{}]\n", language.code());
    let Some((_, rest)) = LISTS.split_once(&heading) else { return "" };
    rest.split("\n[").next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_language_has_a_list() {
        for language in Language::all() {
            assert!(list_of(language).split_whitespace().count() >= 30, "{}", language.code());
        }
    }

    #[test]
    fn filler_is_known_in_any_form_and_a_phrase_needs_only_one_real_word() {
        let german = Language::all().find(|language| language.code() == "de");
        let filler = Filler::new(german);
        for text in ["using", "Ways", "last year", "Fragen", "natürlich"] {
            assert!(filler.contains(text), "{text}");
        }
        for text in ["time series", "imports", "interest", "Drucker"] {
            assert!(!filler.contains(text), "{text}");
        }
    }
}

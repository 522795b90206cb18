//! Words such as "use", "way" and "think", which may help to cluster texts but name no subject.

use foldhash::HashSet;

use crate::analysis::{Language, folded_words};

/// For each language, its code in brackets and then its words.
const LISTS: &str = include_str!("../../assets/words/filler.txt");

/// The filler of some languages, and of English, which turns up in all of them.
pub struct Filler {
    stems_by_language: Vec<(Language, HashSet<String>)>,
}

impl Filler {
    pub fn new(languages: impl IntoIterator<Item = Language>) -> Self {
        let mut languages: Vec<Language> = languages.into_iter().collect();
        if !languages.contains(&Language::default()) {
            languages.push(Language::default());
        }
        let mut stems_by_language = Vec::new();
        for language in languages {
            let words = folded_words(list_of(language));
            let stems = words.iter().map(|word| language.stem(word).into_owned());
            stems_by_language.push((language, stems.collect()));
        }
        Self { stems_by_language }
    }

    /// Whether every word of a text is filler.
    pub fn contains(&self, text: &str) -> bool {
        folded_words(text).iter().all(|word| self.contains_word(word))
    }

    fn contains_word(&self, word: &str) -> bool {
        let mut lists = self.stems_by_language.iter();
        lists.any(|(language, stems)| stems.contains(language.stem(word).as_ref()))
    }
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

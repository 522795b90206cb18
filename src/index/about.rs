//! The figures that describe a whole collection.

use serde::{Deserialize, Serialize};

use crate::analysis::Language;

/// What is known of a collection without reading its columns. It is stored by its field names, so
/// a new field needs `#[serde(default)]`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct About {
    pub name: String,
    /// How many further copies of its messages were found.
    pub duplicates: usize,
    /// How many rows there were when the model was learned. Updates added the later ones.
    pub modelled: usize,
    /// How many documents have come or gone since then.
    pub changed: usize,
    /// How many updates have added postings since then.
    pub updates: usize,
    /// The language of most of its documents.
    pub language: Language,
    /// How many more were in that language than in any other when the model was learned.
    #[serde(default)]
    pub language_lead: usize,
    /// How many documents there are in each language.
    pub languages: Vec<u32>,
    pub has_threads: bool,
    pub has_dates: bool,
    /// Whether any row is a whole file. Format 1 does not say.
    #[serde(default)]
    pub has_plain_files: bool,
    /// By kind of omission: how many messages have it.
    #[serde(default)]
    pub omissions: Vec<usize>,
    /// Whether some text had to be put together from another index's terms.
    pub has_stems: bool,
    /// Whether its documents were taken from an index of an earlier format, and not from the sources.
    #[serde(default)]
    pub is_upgraded: bool,
}

impl About {
    /// The languages that some document is in.
    pub fn languages_in_use(&self) -> Vec<Language> {
        let counted = Language::all().zip(&self.languages);
        counted.filter(|&(_, &documents)| documents > 0).map(|(language, _)| language).collect()
    }

    /// Counts one more document.
    pub fn count_language(&mut self, language: Language) {
        self.languages.resize(Language::COUNT, 0);
        self.languages[language.index()] += 1;
    }
}

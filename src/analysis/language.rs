//! Languages: their function words, by which they are also recognised, and their stemmers.

use std::borrow::Cow;
use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;
use frostem::{Algorithm, Stemmer};
use serde::{Deserialize, Serialize};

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

    /// The stem of a word in lower case.
    pub fn stem(self, word: &str) -> Cow<'_, str> {
        Stemmer::new(LANGUAGES[self.index()].1).stem(word)
    }

    /// The language with the highest count; the earlier one of a tie.
    pub fn commonest(counts: &[u32]) -> Self {
        Self::all().rev().max_by_key(|language| counts[language.index()]).unwrap_or_default()
    }
}

/// A set of word lists: one for each language, and two for all languages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct WordLists(u32);

impl WordLists {
    pub const GREETINGS: Self = Self(1 << 31);
    const UNSPACED: Self = Self(1 << 30);

    pub fn of(language: Language) -> Self {
        Self(1 << language.0)
    }

    /// The lists whose words are no terms in this language. English turns up in all of them.
    pub fn stopped_in(language: Language) -> Self {
        Self::of(language).or(Self::of(Language::default())).or(Self::GREETINGS).or(Self::UNSPACED)
    }

    /// The lists that hold a word in lower case.
    pub fn holding(word: &str) -> Self {
        if word.starts_with(|first| matches!(first, '\u{3040}'..='\u{309F}')) {
            return Self::UNSPACED;
        }
        LEXICON.get(word).copied().unwrap_or_default()
    }

    pub fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

static LEXICON: LazyLock<HashMap<&str, WordLists>> = LazyLock::new(|| {
    let own = |file: &'static str| file.lines().skip(1).flat_map(str::split_whitespace);
    let mut lexicon = HashMap::<&str, WordLists>::default();
    let mut add = |word, list| {
        let lists = lexicon.entry(word).or_default();
        *lists = lists.or(list);
    };
    for language in Language::all() {
        let (code, _, extra) = LANGUAGES[language.index()];
        let nltk = stop_words::lookup(code).unwrap_or_default().iter().copied();
        nltk.chain(own(extra)).for_each(|word| add(word, WordLists::of(language)));
    }
    own(include_str!("../../assets/words/greetings.txt"))
        .for_each(|w| add(w, WordLists::GREETINGS));
    own(include_str!("../../assets/words/unspaced.txt")).for_each(|w| add(w, WordLists::UNSPACED));
    lexicon
});

/// How many different function words of each language a text has.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(transparent)]
pub struct LanguageVotes([u8; Language::COUNT]);

impl LanguageVotes {
    #[inline]
    pub fn add(&mut self, lists: WordLists) {
        let mut languages = lists.0 & ((1 << Language::COUNT) - 1);
        while languages != 0 {
            let votes = &mut self.0[languages.trailing_zeros() as usize];
            *votes = votes.saturating_add(1);
            languages &= languages - 1;
        }
    }

    /// The text's language. Languages share many short words, so it takes a clear lead to
    /// overrule the collection's `usual` one.
    pub fn winner(&self, usual: Language) -> Language {
        let best = Language::commonest(&self.0.map(u32::from));
        let (most, own) = (u32::from(self.0[best.index()]), u32::from(self.0[usual.index()]));
        if most >= own + 2 && most * 4 >= own * 5 { best } else { usual }
    }
}

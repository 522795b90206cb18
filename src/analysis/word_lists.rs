//! The lists of words that are not terms, and telling a text's language by which of them it uses.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;

use super::language::Language;

/// Languages share many short words, so another language must lead the usual one by this many
/// votes, which protects short texts...
const MIN_LEAD_VOTES: u32 = 2;
/// ...and by this percentage, which protects long ones.
const MIN_LEAD_PERCENT: u32 = 25;

/// A set of word lists, a bit each: one for each language, and two for all languages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct WordLists(u32);

impl WordLists {
    /// Greetings and farewells.
    pub const GREETINGS: Self = Self(1 << 31);
    /// The function words of scripts that are written without spaces.
    const UNSPACED: Self = Self(1 << 30);

    /// The list of a language's function words.
    pub fn of(language: Language) -> Self {
        Self(1 << language.index())
    }

    /// The lists whose words are not terms in this language. English turns up in all languages.
    pub fn stop_lists(language: Language) -> Self {
        let english = Self::of(Language::default());
        Self::of(language).union(english).union(Self::GREETINGS).union(Self::UNSPACED)
    }

    /// The lists that contain a word, which must be in lower case.
    pub fn containing(word: &str) -> Self {
        // Hiragana mostly writes particles and endings.
        let is_hiragana = word.starts_with(|first| matches!(first, '\u{3040}'..='\u{309F}'));
        if is_hiragana {
            return Self::UNSPACED;
        }
        LISTS_BY_WORD.get(word).copied().unwrap_or_default()
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

static LISTS_BY_WORD: LazyLock<HashMap<&str, WordLists>> = LazyLock::new(|| {
    let mut lists_by_word = HashMap::<&str, WordLists>::default();
    let mut add = |word, list| {
        let lists = lists_by_word.entry(word).or_default();
        *lists = lists.union(list);
    };
    for language in Language::all() {
        let nltk_words = stop_words::lookup(language.code()).unwrap_or_default();
        for word in nltk_words.iter().copied().chain(words_in_file(language.word_file())) {
            add(word, WordLists::of(language));
        }
    }
    for word in words_in_file(include_str!("../../assets/words/greetings.txt")) {
        add(word, WordLists::GREETINGS);
    }
    for word in words_in_file(include_str!("../../assets/words/unspaced.txt")) {
        add(word, WordLists::UNSPACED);
    }
    lists_by_word
});

/// The words of one of our files, whose first line is a comment.
fn words_in_file(file: &str) -> impl Iterator<Item = &str> {
    file.lines().skip(1).flat_map(str::split_whitespace)
}

/// By language: how many of its function words a text has.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(transparent)]
pub struct LanguageVotes([u8; Language::COUNT]);

impl LanguageVotes {
    /// Gives a vote to each language whose list is among `lists`.
    #[inline]
    pub fn add(&mut self, lists: WordLists) {
        let mut languages = lists.0 & ((1 << Language::COUNT) - 1);
        while languages != 0 {
            let votes = &mut self.0[languages.trailing_zeros() as usize];
            *votes = votes.saturating_add(1);
            // Clears the lowest bit.
            languages &= languages - 1;
        }
    }

    /// The text's language, which is the `usual` one unless another has a clear lead.
    pub fn winner(&self, usual: Language) -> Language {
        let votes = self.0.map(u32::from);
        let leader = Language::commonest(&votes);
        let usual_votes = votes[usual.index()];
        let lead = votes[leader.index()] - usual_votes;
        if lead >= MIN_LEAD_VOTES && lead * 100 >= usual_votes * MIN_LEAD_PERCENT {
            leader
        } else {
            usual
        }
    }
}

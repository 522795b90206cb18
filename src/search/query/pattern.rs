//! What an author, a source or the value of a field must be like.

use crate::analysis::folded_words;

#[derive(Clone, Debug, PartialEq)]
pub enum Pattern {
    /// The whole text, to the letter.
    Is(String),
    /// These folded words side by side, somewhere in the text.
    Holds { words: Vec<String>, last_is_prefix: bool },
}

impl Pattern {
    pub fn matches(&self, text: &str) -> bool {
        match self {
            Self::Is(whole) => text == whole,
            Self::Holds { words, last_is_prefix } => {
                self.may_be_in(text) && holds_words(text, words, *last_is_prefix)
            }
        }
    }

    /// False if no part of a text can match. Splitting into words is slow, and most texts don't hold
    /// the letters at all.
    pub fn may_be_in(&self, text: &str) -> bool {
        match self {
            Self::Is(whole) => text.contains(whole.as_str()),
            Self::Holds { words, .. } => match words.last() {
                Some(last) if text.is_ascii() => holds_ignoring_ascii_case(text, last),
                Some(_) | None => true,
            },
        }
    }
}

fn holds_words(text: &str, words: &[String], last_is_prefix: bool) -> bool {
    let Some((last, leading)) = words.split_last() else {
        // A lone `*` matches any text, and other punctuation none.
        return last_is_prefix;
    };
    folded_words(text).windows(words.len()).any(|own| {
        let own_last = &own[leading.len()];
        let last_fits = if last_is_prefix { own_last.starts_with(last) } else { own_last == last };
        last_fits && own.starts_with(leading)
    })
}

fn holds_ignoring_ascii_case(text: &str, word: &str) -> bool {
    let (text, word) = (text.as_bytes(), word.as_bytes());
    let Some(&first) = word.first() else { return true };
    let starts_at = |start: usize| {
        text.get(start..start + word.len()).is_some_and(|part| part.eq_ignore_ascii_case(word))
    };
    memchr::memchr2_iter(first, first.to_ascii_uppercase(), text).any(starts_at)
}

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
            Self::Holds { words, last_is_prefix } => holds_words(text, words, *last_is_prefix),
        }
    }
}

fn holds_words(text: &str, words: &[String], last_is_prefix: bool) -> bool {
    let Some((last, leading)) = words.split_last() else {
        // A lone `*` matches any text, and other punctuation none.
        return last_is_prefix;
    };
    // Splitting into words is slow, and most texts don't hold the letters at all.
    if text.is_ascii() && !holds_ignoring_ascii_case(text, last) {
        return false;
    }
    folded_words(text).windows(words.len()).any(|own| {
        let own_last = &own[leading.len()];
        let last_fits = if last_is_prefix { own_last.starts_with(last) } else { own_last == last };
        last_fits && own.starts_with(leading)
    })
}

fn holds_ignoring_ascii_case(text: &str, word: &str) -> bool {
    text.as_bytes().windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes()))
}

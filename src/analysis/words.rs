//! Splitting text into words.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use super::ascii_words::AsciiWords;

/// A longer word before `++`, such as a counter in pasted code, is not the name of a language.
const MAX_BYTES_BEFORE_PLUS_PLUS: usize = 7;

/// What stands between a word and the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Gap {
    /// Punctuation, or the start of the text: no phrase reaches across.
    Break,
    Space,
    Hyphen,
    Dot,
    Underscore,
    /// Nothing, as between two ideographs.
    Joined,
}

impl Gap {
    /// Every gap, in the order of their numbers.
    pub const ALL: [Self; 6] =
        [Self::Break, Self::Space, Self::Hyphen, Self::Dot, Self::Underscore, Self::Joined];

    /// How the gap is written between the two words of a phrase.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Break | Self::Joined => "",
            Self::Space => " ",
            Self::Hyphen => "-",
            Self::Dot => ".",
            Self::Underscore => "_",
        }
    }
}

/// Scripts written without spaces, whose characters are indexed singly and clustered in pairs.
/// Hangul has spaces, but glues particles to its words.
pub fn is_unspaced(character: char) -> bool {
    matches!(character,
        '\u{0E00}'..='\u{0EFF}' // Thai and Lao
        | '\u{1000}'..='\u{109F}' // Myanmar
        | '\u{1780}'..='\u{17FF}' // Khmer
        | '\u{3040}'..='\u{309F}' // Hiragana
        | '\u{AC00}'..='\u{D7A3}' // Hangul
        | '\u{3005}' // The mark that repeats an ideograph
        | '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{323AF}' // Ideographs
    )
}

/// Characters that take no room, so that a word with one inside is seen as one word: the soft
/// hyphen, the zero-width space and the joiners.
pub fn is_invisible(character: char) -> bool {
    matches!(character, '\u{AD}' | '\u{200B}' | '\u{200D}' | '\u{2060}' | '\u{FEFF}')
}

/// What may break a word at a line's end. Scanned books often have `¬`.
pub fn is_hyphen(character: char) -> bool {
    matches!(character, '-' | '\u{AD}' | '\u{2010}' | '\u{2011}' | '\u{58A}' | '\u{2E17}' | '¬')
}

#[derive(Clone, Copy, PartialEq)]
enum CharClass {
    Other,
    Letter,
    /// A run of katakana is a word, even with Latin letters right beside it.
    Katakana,
    Unspaced,
}

fn class(character: char) -> CharClass {
    if !character.is_alphanumeric() {
        CharClass::Other
    } else if is_unspaced(character) {
        CharClass::Unspaced
    } else if matches!(character, '\u{30A0}'..='\u{30FF}' | '\u{FF66}'..='\u{FF9F}') {
        CharClass::Katakana
    } else {
        CharClass::Letter
    }
}

/// By byte: the gap that it makes if it is all that stands between two words.
static GAP_OF_BYTE: [Gap; 256] = {
    let mut table = [Gap::Break; 256];
    table[b' ' as usize] = Gap::Space;
    table[b'\n' as usize] = Gap::Space;
    table[b'-' as usize] = Gap::Hyphen;
    table[b'.' as usize] = Gap::Dot;
    table[b'_' as usize] = Gap::Underscore;
    table
};

/// An iterator over the words of a text: the byte range of each, and the gap before it.
pub struct WordRanges<'a> {
    text: &'a str,
    at: usize,
    ahead: AsciiWords,
}

/// Splits a text into words.
pub fn words(text: &str) -> WordRanges<'_> {
    WordRanges { text, at: 0, ahead: AsciiWords::default() }
}

impl WordRanges<'_> {
    /// The next run of letters and digits, in any script.
    #[inline(never)]
    fn next_run(&self) -> Option<Range<usize>> {
        let mut characters = self.text[self.at..].char_indices();
        let (offset, first, word_class) = characters.find_map(|(offset, first)| {
            let class = class(first);
            if class == CharClass::Other { None } else { Some((offset, first, class)) }
        })?;
        let mut end = offset + first.len_utf8();
        for (next_offset, next) in characters {
            if is_invisible(next) {
                continue;
            }
            let continues_word = (word_class != CharClass::Unspaced && class(next) == word_class)
                || is_combining_mark(next);
            if !continues_word {
                break;
            }
            end = next_offset + next.len_utf8();
        }
        Some(self.at + offset..self.at + end)
    }
}

impl Iterator for WordRanges<'_> {
    type Item = (Range<usize>, Gap);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let bytes = self.text.as_bytes();
        let previous_end = self.at;
        let Range { start, mut end } = match self.ahead.next(bytes, previous_end) {
            Some(run) => run,
            None if self.ahead.has_seen_all() => return None,
            None => self.next_run()?,
        };
        if let Some(b'+' | b'#') = bytes.get(end) {
            end += language_suffix(&bytes[start..end], &bytes[end..]);
        }
        self.at = end;

        let follows_one_byte = (previous_end > 0) & (start == previous_end + 1);
        let gap_of_byte = GAP_OF_BYTE[usize::from(bytes[previous_end])];
        let mut gap = std::hint::select_unpredictable(follows_one_byte, gap_of_byte, Gap::Break);
        if previous_end > 0 && start == previous_end {
            gap = Gap::Joined;
        }
        Some((start..end, gap))
    }
}

/// How many bytes after a word belong to it, as in `C++` and `F#`.
fn language_suffix(word: &[u8], after: &[u8]) -> usize {
    let length = match after {
        [b'+', b'+', ..]
            if word.len() <= MAX_BYTES_BEFORE_PLUS_PLUS && word[0].is_ascii_alphabetic() =>
        {
            2
        }
        [b'#', ..] if word.len() == 1 && word[0].is_ascii_alphabetic() => 1,
        _ => return 0,
    };
    let goes_on = after.get(length).is_some_and(|b| b.is_ascii_alphabetic() || b"+#".contains(b));
    if goes_on { 0 } else { length }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn looking_ahead_finds_what_going_by_characters_finds(
            text in "([aZ09]{1,9}|[a-z]{55,70}|[ -~]| | {60}|[é日\u{301}\u{AD}—]){0,40}",
        ) {
            let mut slow = words(&text);
            for (range, _) in words(&text) {
                let run = slow.next_run().unwrap();
                prop_assert_eq!(text[range.clone()].trim_end_matches(['+', '#']), &text[run.clone()]);
                prop_assert_eq!(range.start, run.start);
                slow.at = range.end;
            }
            prop_assert_eq!(slow.next_run(), None);
        }
    }

    fn split(text: &str) -> Vec<&str> {
        words(text).map(|(range, _)| &text[range]).collect()
    }

    #[test]
    fn keeps_the_names_of_languages_whole() {
        assert_eq!(
            split("C++11, C# or a+b; ggplot2#x"),
            ["C++", "11", "C#", "or", "a", "b", "ggplot2", "x"]
        );
    }

    #[test]
    fn splits_unspaced_scripts_into_characters() {
        assert_eq!(split("用Linux的データ 씨앗"), ["用", "Linux", "的", "データ", "씨", "앗"]);
    }

    #[test]
    fn what_is_invisible_parts_no_word() {
        assert_eq!(split("\u{FEFF}Ge\u{AD}samt\u{AD} a\u{200B}b"), ["Ge\u{AD}samt", "a\u{200B}b"]);
    }

    #[test]
    fn keeps_marks_with_their_letters() {
        assert_eq!(split("cafe\u{301}s — हिन्दी Größe"), ["cafe\u{301}s", "हिन्दी", "Größe"]);
    }
}

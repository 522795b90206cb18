//! Cutting a very long text into sections, which are split into lines and words one at a time.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use crate::analysis::words::{is_hyphen, is_unspaced};

/// The lines and words of a section take several times its size in memory. This is longer than any
/// message or ordinary book, so those are analysed whole.
pub const SECTION_BYTES: usize = 4 << 20;

/// The bytes of each section, of which there is at least one. All but the last are longer than
/// `length`.
pub fn sections(text: &str, length: usize) -> impl Iterator<Item = Range<usize>> {
    let from = move |start: usize| start..section_end(text, start, length);
    std::iter::successors(Some(from(0)), move |last| {
        if last.end < text.len() { Some(from(last.end)) } else { None }
    })
}

fn section_end(text: &str, start: usize, length: usize) -> usize {
    let earliest = text.ceil_char_boundary(start + length);
    let rest = &text[earliest..];
    let nearby = &rest[..rest.floor_char_boundary(length)];
    match whole_line_end(nearby).or_else(|| word_end(rest)) {
        Some(offset) => earliest + offset,
        None => text.len(),
    }
}

/// The end of the first line of text that does not break a word with a hyphen.
fn whole_line_end(text: &str) -> Option<usize> {
    let mut end = 0;
    for line in text.split_inclusive('\n') {
        end += line.len();
        let last = line.trim_end().chars().next_back();
        if line.ends_with('\n') && last.is_some_and(|last| last != '>' && !is_hyphen(last)) {
            return Some(end);
        }
    }
    None
}

/// The first place in a long line at which no word is cut in two.
fn word_end(text: &str) -> Option<usize> {
    let starts_word =
        |next: char| is_unspaced(next) && next.is_alphabetic() && !is_combining_mark(next);
    text.find(|next| next == ' ' || starts_word(next))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::analysis::folded_words;

    #[test]
    fn a_section_does_not_end_in_a_broken_word() {
        let text = "Slugs and snails are a re-\n\nmarkable\nnuisance in spring.";
        let cut: Vec<&str> = sections(text, 22).map(|section| &text[section]).collect();
        assert_eq!(cut, ["Slugs and snails are a re-\n\nmarkable\n", "nuisance in spring."]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn sections_have_all_the_words(text in "[ab +\n日éก\u{E31}-]{0,80}", length in 1..20usize) {
            let cut: Vec<&str> = sections(&text, length).map(|section| &text[section]).collect();
            prop_assert_eq!(&cut.concat(), &text);
            let words: Vec<String> = cut.into_iter().flat_map(folded_words).collect();
            prop_assert_eq!(words, folded_words(&text));
        }
    }
}

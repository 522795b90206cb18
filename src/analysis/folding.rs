//! The forms in which words are compared: in lower case for stemming, and folded for searching.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::words::{is_invisible, words};

/// Searches compare only this much of a word, which keeps the index small.
const MAX_FOLDED_BYTES: usize = 128;

/// Appends a word in lower case and composed form, which is what stemmers expect.
pub fn lower_into(word: &str, out: &mut String) {
    if word.is_ascii() {
        out.extend(word.bytes().map(|byte| char::from(byte.to_ascii_lowercase())));
    } else {
        out.extend(word.to_lowercase().chars().filter(|&own| !is_invisible(own)).nfkc());
    }
}

/// Appends a word as searches compare it: in lower case, and without the marks that people leave
/// out when they type.
pub fn fold_into(word: &str, out: &mut String) {
    let start = out.len();
    if !word.is_ascii() {
        out.extend(plain_letters(word).nfc());
    }
    // A word of nothing but marks keeps them.
    if out.len() == start {
        lower_into(word, out);
    }
    out.truncate(out.floor_char_boundary(start + MAX_FOLDED_BYTES));
}

fn plain_letters(word: &str) -> String {
    let mut plain = String::with_capacity(word.len());
    let mut letter = ' ';
    for character in word.nfkd().flat_map(char::to_lowercase) {
        if is_combining_mark(character) {
            if !is_optional_mark(character, letter) {
                plain.push(character);
            }
        } else if !is_invisible(character) {
            letter = character;
            match plain_spelling(character) {
                Some(spelling) => plain.push_str(spelling),
                None => plain.push(character),
            }
        }
    }
    plain
}

/// Whether a mark on a letter in lower case is one that writers or typists leave out. The vowel
/// signs of Indic scripts and Thai and the voicing marks of kana are not, since without them most
/// words would be alike.
fn is_optional_mark(mark: char, letter: char) -> bool {
    const GRAVE: char = '\u{300}';
    const ACUTE: char = '\u{301}';
    const DIAERESIS: char = '\u{308}';
    if matches!(letter, '\u{400}'..='\u{52F}') {
        // In Cyrillic, only stress and the dots of ё are optional. The marks of й, ї, ў, ѓ and ќ make
        // letters of their own.
        return match mark {
            GRAVE | '\u{483}'..='\u{489}' => true,
            ACUTE => !matches!(letter, 'г' | 'к'),
            DIAERESIS => letter == 'е',
            _ => false,
        };
    }
    letter.is_ascii()
        || matches!(mark,
            '\u{300}'..='\u{36F}' | '\u{1AB0}'..='\u{1AFF}' | '\u{1DC0}'..='\u{1DFF}' // Accents
            | '\u{591}'..='\u{5C7}' // Hebrew
            | '\u{610}'..='\u{6FF}' | '\u{897}'..='\u{8FF}' // Arabic
            | '\u{711}'..='\u{74A}' // Syriac
            | '\u{7EB}'..='\u{85B}' // N'Ko, Samaritan and Mandaic
            | '\u{93C}' | '\u{9BC}' | '\u{A3C}' | '\u{ABC}' | '\u{B3C}' | '\u{CBC}' // Nukta
            | '\u{951}'..='\u{954}' | '\u{1CD0}'..='\u{1CFF}' // Vedic accents
            | '\u{135D}'..='\u{135F}' // Ethiopic
            | '\u{FE00}'..='\u{FE2F}' | '\u{E0100}'..='\u{E01EF}' // Variants of a glyph
        )
}

/// How people type a letter that Unicode does not take apart.
fn plain_spelling(letter: char) -> Option<&'static str> {
    Some(match letter {
        'ß' => "ss",
        'æ' => "ae",
        'œ' => "oe",
        'ø' => "o",
        'đ' => "d",
        'ħ' => "h",
        'ı' => "i",
        'ł' => "l",
        'ŧ' => "t",
        // Greek's final sigma.
        'ς' => "σ",
        // Arabic's alef with wasla, and the stroke that stretches a word.
        '\u{671}' => "\u{627}",
        '\u{640}' => "",
        _ => return None,
    })
}

/// A word as searches compare it.
pub fn fold(word: &str) -> String {
    let mut folded = String::new();
    fold_into(word, &mut folded);
    folded
}

/// The folded words of a text.
pub fn folded_words(text: &str) -> Vec<String> {
    words(text).map(|(range, _)| fold(&text[range])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn optional_marks_do_not_matter() {
        for (written, typed) in [
            ("Größe CAFE\u{301} ＡＢ 𝐀b", "grosse cafe ab ab"),
            ("Łódź Søren Đặng cœur İzmir ılık", "lodz soren dang coeur izmir ilik"),
            ("Ge\u{AD}samt zero\u{200B}width", "gesamt zerowidth"),
            ("Ёлка за\u{301}мок", "елка замок"),
            ("ΟΔΟΣ ἄνθρωπος", "οδός ανθρωπος"),
            ("كَتَبَ أحمد كتـــاب", "كتب احمد كتاب"),
            ("שָׁלוֹם", "שלום"),
            ("ज़रूर", "जरूर"),
        ] {
            assert_eq!(folded_words(written), folded_words(typed));
        }
    }

    #[test]
    fn marks_that_make_another_letter_are_kept() {
        for (one, other) in
            [("мой", "мои"), ("їх", "іх"), ("ќе", "ке"), ("काम", "कम"), ("が", "か"), ("ดี", "ดู")]
        {
            assert_ne!(folded_words(one), folded_words(other));
        }
    }

    #[test]
    fn no_word_is_folded_away() {
        assert_eq!(fold("ـــ"), "ـــ");
    }
}

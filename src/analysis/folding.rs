//! The forms in which words are compared: in lower case for stemming, and folded for searching.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::words::words;

/// Appends a word in lower case and composed form, which is what stemmers expect.
pub fn lower_into(word: &str, out: &mut String) {
    if word.is_ascii() {
        out.extend(word.bytes().map(|byte| char::from(byte.to_ascii_lowercase())));
    } else {
        out.extend(word.to_lowercase().nfkc());
    }
}

/// Appends a word as searches compare it: in lower case, without accents on Latin letters.
pub fn fold_into(word: &str, out: &mut String) {
    if word.is_ascii() {
        lower_into(word, out);
        return;
    }
    let lower = word.to_lowercase().replace('ß', "ss");
    // In other scripts a mark can make a different letter, so there it is kept.
    let mut after_latin_letter = false;
    let unaccented = lower.nfkd().filter(|&character| {
        if is_combining_mark(character) {
            return !after_latin_letter;
        }
        after_latin_letter = character.is_ascii();
        true
    });
    out.extend(unaccented.nfc());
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
    fn folds_latin_accents_only() {
        assert_eq!(folded_words("Größe CAFE\u{301} Чай ＡＢ"), ["grosse", "cafe", "чай", "ab"]);
    }
}

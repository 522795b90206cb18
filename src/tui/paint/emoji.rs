//! Emoji of several characters. Terminals and multiplexers disagree on how wide those are, which
//! leaves stray cells on the screen, so a finished frame shows each by characters that all agree on.

use ratatui::buffer::Buffer;

/// Two of these letters make a country's flag.
const FLAG_LETTERS: std::ops::RangeInclusive<char> = '\u{1F1E6}'..='\u{1F1FF}';

/// Shows a flag as its country's two letters, and any other sequence as its first character.
pub fn simplify(frame: &mut Buffer) {
    for index in 0..frame.content.len() {
        let symbol = frame.content[index].symbol();
        let mut characters = symbol.chars();
        let Some(first) = characters.next() else { continue };
        if let Some(letter) = flag_letter(first) {
            let second = characters.next().and_then(flag_letter);
            let style = frame.content[index].set_char(letter).style();
            if let Some(second) = second
                && let Some(next_cell) = frame.content.get_mut(index + 1)
            {
                next_cell.set_char(second).set_style(style);
            }
        } else if characters.any(|character| makes_emoji(first, character)) {
            frame.content[index].set_char(first);
        }
    }
}

fn flag_letter(character: char) -> Option<char> {
    if !FLAG_LETTERS.contains(&character) {
        return None;
    }
    char::from_u32(u32::from(character) - u32::from(*FLAG_LETTERS.start()) + u32::from('A'))
}

/// Whether a later character turns the first into another emoji, or changes its width.
fn makes_emoji(first: char, later: char) -> bool {
    match later {
        // The joiner also shapes the letters of Indic and Arabic scripts.
        '\u{200D}' => !first.is_alphabetic(),
        // Presentation selectors, the keycap, skin tones, and the tags of regional flags.
        '\u{FE0E}' | '\u{FE0F}' | '\u{20E3}' | '\u{1F3FB}'..='\u{1F3FF}' => true,
        '\u{E0020}'..='\u{E007F}' => true,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_joiner_or_an_accent_within_a_word_stays() {
        let words = Buffer::with_lines(["क्\u{200D}ष cafe\u{301}"]);
        let mut frame = words.clone();
        simplify(&mut frame);
        assert_eq!(frame, words);
    }
}

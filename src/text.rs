//! Numbers, dates and document text as they are shown to a person.

use std::borrow::Cow;

use jiff::Timestamp;

/// The bars of a chart in text, from none to eight eighths.
pub const BAR_LEVELS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// Whether a character can move a terminal's cursor or reorder the text around it.
fn is_active(character: char) -> bool {
    match character {
        '\n' | '\t' => false,
        // Direction marks, line and paragraph separators, and direction overrides and isolates.
        '\u{61C}' | '\u{200E}' | '\u{200F}' => true,
        '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => true,
        _ => character.is_control(),
    }
}

/// Text with its escapes, controls and direction marks made visible and harmless, as `^[` or
/// `<202E>`. Line breaks and tabs stay.
pub fn inert(text: &str) -> Cow<'_, str> {
    if !text.contains(is_active) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for character in text.chars() {
        if !is_active(character) {
            shown.push(character);
        } else if character.is_ascii() {
            // Caret notation flips one bit: escape is `^[`, and delete is `^?`.
            shown.push('^');
            shown.push(char::from(character as u8 ^ 0x40));
        } else {
            shown.push_str(&format!("<{:04X}>", u32::from(character)));
        }
    }
    Cow::Owned(shown)
}

/// Like [`inert`], for text that must stay on its line.
pub fn inert_line(text: &str) -> String {
    inert(text).replace(['\n', '\t'], " ")
}

/// A name without its address, if there is a name.
pub fn author_name(author: &str) -> &str {
    author.split_once(" <").map_or(author, |(name, _)| name)
}

/// A moment in RFC 3339, in UTC.
pub fn format_time(seconds: i64) -> String {
    Timestamp::from_second(seconds).map(|moment| moment.to_string()).unwrap_or_default()
}

/// The day of a moment in UTC, as in `2019-03-05`.
pub fn format_date(seconds: i64) -> String {
    format_time(seconds).split('T').next().unwrap_or_default().to_owned()
}

/// The month of a moment in UTC, as in `2019-03`.
pub fn format_month(seconds: i64) -> String {
    without_last_part(&format_date(seconds))
}

/// The year of a moment in UTC.
pub fn format_year(seconds: i64) -> String {
    without_last_part(&format_month(seconds))
}

fn without_last_part(date: &str) -> String {
    date.rsplit_once('-').map_or(date, |(start, _)| start).to_owned()
}

/// A number with commas between its thousands.
pub fn grouped(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// A number of things, as in `1 document` or `4,812 documents`.
pub fn counted(number: usize, thing: &str) -> String {
    format!("{} {thing}{}", grouped(number), if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_become_visible() {
        assert_eq!(inert("a\x1b[2J\r\u{9b}\u{202e}\tb\n"), "a^[[2J^M<009B><202E>\tb\n");
    }

    #[test]
    fn numbers_and_dates_are_readable() {
        assert_eq!(grouped(1_002_030), "1,002,030");
        assert_eq!(format_time(86_399), "1970-01-01T23:59:59Z");
    }
}

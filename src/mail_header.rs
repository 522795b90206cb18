//! Writing the values of mail headers, so that any text stays one value.

use jiff::Timestamp;

/// A header's line may have 998 bytes, its name included.
const MAX_VALUE_BYTES: usize = 900;
/// An encoded word may have 75 characters, its 12 delimiting ones included.
const MAX_ENCODED_BYTES: usize = 60;

/// The value of a header that holds free text, such as `Subject`.
pub fn text(text: &str) -> String {
    if is_plain_value(text) { text.to_owned() } else { encoded_words(text) }
}

/// The value of a `Date` header, for seconds since 1970.
pub fn date(seconds: i64) -> Option<String> {
    let moment = Timestamp::from_second(seconds).ok()?;
    Some(moment.strftime("%a, %d %b %Y %H:%M:%S +0000").to_string())
}

/// A parameter such as `filename="map.txt"`, in the form of RFC 2231 if it needs that.
pub fn parameter(name: &str, value: &str) -> String {
    if is_plain_value(value) && !value.contains(['"', '\\']) {
        return format!("{name}=\"{value}\"");
    }
    let mut lines = Vec::new();
    for (index, piece) in encoded_pieces(value).iter().enumerate() {
        let charset = if index == 0 { "utf-8''" } else { "" };
        lines.push(format!("{name}*{index}*={charset}{}", piece.replace('=', "%")));
    }
    lines.join(";\n ")
}

/// Most punctuation has a meaning in an address header, so a name with any is encoded.
pub fn display_name(name: &str) -> String {
    let is_safe = |character: char| character.is_ascii_alphanumeric() || " '-".contains(character);
    if is_plain_value(name) && name.chars().all(is_safe) {
        name.to_owned()
    } else {
        encoded_words(name)
    }
}

/// Whether a text can stand between `<` and `>`, as an address or a Message-ID does.
pub fn fits_in_brackets(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_graphic() && byte != b'<' && byte != b'>';
    !text.is_empty() && text.len() < MAX_VALUE_BYTES && text.bytes().all(is_allowed)
}

/// Whether a text is short, printable ASCII in which nothing looks like an encoded word.
fn is_plain_value(text: &str) -> bool {
    let is_printable = text.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic());
    is_printable && text.len() < MAX_VALUE_BYTES && !text.contains("=?")
}

/// A header's value as encoded words (RFC 2047), one on each line.
fn encoded_words(text: &str) -> String {
    let words = encoded_pieces(text).into_iter().map(|piece| format!("=?utf-8?q?{piece}?="));
    words.collect::<Vec<_>>().join("\n ")
}

/// A text with `=C3` and the like for all but letters and digits, in pieces that each fit a line.
fn encoded_pieces(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word = String::new();
    for character in text.chars() {
        let encoded = encode_character(character);
        if word.len() + encoded.len() > MAX_ENCODED_BYTES {
            words.push(std::mem::take(&mut word));
        }
        word.push_str(&encoded);
    }
    words.push(word);
    words
}

fn encode_character(character: char) -> String {
    if character.is_ascii_alphanumeric() {
        return character.into();
    }
    let character = if character.is_control() { ' ' } else { character };
    character.to_string().bytes().map(|byte| format!("={byte:02X}")).collect()
}

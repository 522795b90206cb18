//! The character references of HTML and XML, such as `&eacute;` and `&#233;`.

use mail_parser::decoders::html::add_html_token;

/// The longest name in HTML, `&CounterClockwiseContourIntegral;`, fits in this many bytes.
const MAX_REFERENCE_BYTES: usize = 34;

/// Appends text with its references resolved. An unknown reference or a bare `&` stays as written.
pub fn append_unescaped(output: &mut String, text: &str) {
    let mut rest = text;
    while let Some(at) = rest.find('&') {
        output.push_str(&rest[..at]);
        rest = &rest[at..];
        if let Some((character, after)) = split_surrogate_pair(rest) {
            output.push(character);
            rest = after;
            continue;
        }
        let length = reference_length(rest).unwrap_or(1);
        add_html_token(output, &rest.as_bytes()[..length], false);
        // Newswires mark the start and end of a story with references to control characters.
        if output.ends_with(|c: char| c.is_control() && !c.is_whitespace()) {
            output.pop();
        }
        rest = &rest[length..];
    }
    output.push_str(rest);
}

/// The text with its references resolved.
pub fn unescape(text: &str) -> String {
    let mut output = String::new();
    append_unescaped(&mut output, text);
    output
}

/// The length of the reference at the start of `text`, which starts with `&`.
fn reference_length(text: &str) -> Option<usize> {
    let semicolon = text.bytes().take(MAX_REFERENCE_BYTES).position(|byte| byte == b';')?;
    let name = &text[1..semicolon];
    if name.contains(['&', ' ']) { None } else { Some(semicolon + 1) }
}

/// Java programs write an emoji as its two halves in UTF-16, as in `&#55357;&#57010;`.
fn split_surrogate_pair(text: &str) -> Option<(char, &str)> {
    let (high, rest) = split_number(text).filter(|(unit, _)| (0xD800..0xDC00).contains(unit))?;
    let (low, rest) = split_number(rest)?;
    Some((char::decode_utf16([high, low]).next()?.ok()?, rest))
}

fn split_number(text: &str) -> Option<(u16, &str)> {
    let digits = text.strip_prefix("&#")?;
    let length = reference_length(text)?;
    let digits = &digits[..length - "&#;".len()];
    let number = match digits.strip_prefix(['x', 'X']) {
        Some(hexadecimal) => u16::from_str_radix(hexadecimal, 16),
        None => digits.parse(),
    };
    Some((number.ok()?, &text[length..]))
}

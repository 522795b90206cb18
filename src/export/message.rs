//! A mail message for a document that has no original message.

use jiff::Timestamp;
use xxhash_rust::xxh3::xxh3_64;

use crate::browse::{Kind, Record};

/// A header's line may have 998 bytes, its name included.
const MAX_VALUE_BYTES: usize = 900;
/// An encoded word may have 75 characters, its 12 delimiting ones included.
const MAX_ENCODED_BYTES: usize = 60;

/// A message with a document's title, author, date and text.
pub fn compose_message(record: &Record) -> Vec<u8> {
    let document = &record.document;
    let mut lines = Vec::new();
    if let Some(author) = &document.author {
        lines.push(format!("From: {}", sender(author)));
    }
    if let Some(title) = &document.title {
        let subject = if is_plain_value(title) { title.clone() } else { encoded_words(title) };
        lines.push(format!("Subject: {subject}"));
    }
    if let Some(moment) = document.date.and_then(|date| Timestamp::from_second(date).ok()) {
        lines.push(format!("Date: {}", moment.strftime("%a, %d %b %Y %H:%M:%S +0000")));
    }
    lines.push(format!("Message-ID: <{}>", message_id(record)));
    if let Some(parent) = document.references.last()
        && fits_in_brackets(parent)
    {
        lines.push(format!("In-Reply-To: <{parent}>"));
    }
    lines.push("MIME-Version: 1.0".into());
    lines.push("Content-Type: text/plain; charset=utf-8".into());
    lines.push("Content-Transfer-Encoding: 8bit".into());
    format!("{}\n\n{}\n", lines.join("\n"), document.text.trim_end_matches('\n')).into_bytes()
}

fn message_id(record: &Record) -> String {
    if record.document.kind == Kind::Message
        && let Some(id) = &record.document.own_id
        && fits_in_brackets(id)
    {
        return id.clone();
    }
    format!("{:016x}@buckshot.invalid", xxh3_64(record.id.as_bytes()))
}

fn sender(author: &str) -> String {
    if let Some((name, address)) = author.strip_suffix('>').and_then(|rest| rest.rsplit_once(" <"))
        && fits_in_brackets(address)
    {
        return format!("{} <{address}>", display_name(name));
    }
    if fits_in_brackets(author) && author.contains('@') {
        return author.to_owned();
    }
    display_name(author)
}

/// Most punctuation has a meaning in an address header, so a name with any is encoded.
fn display_name(name: &str) -> String {
    let is_safe = |character: char| character.is_ascii_alphanumeric() || " '-".contains(character);
    if is_plain_value(name) && name.chars().all(is_safe) {
        name.to_owned()
    } else {
        encoded_words(name)
    }
}

/// Whether a text can stand between `<` and `>`, as an address or a Message-ID does.
fn fits_in_brackets(text: &str) -> bool {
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
    let lines: Vec<String> = words.iter().map(|word| format!("=?utf-8?q?{word}?=")).collect();
    lines.join("\n ")
}

fn encode_character(character: char) -> String {
    if character.is_ascii_alphanumeric() {
        return character.into();
    }
    let character = if character.is_control() { ' ' } else { character };
    character.to_string().bytes().map(|byte| format!("={byte:02X}")).collect()
}

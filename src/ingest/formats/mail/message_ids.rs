//! The ids in a message's headers: its own, those of the messages that it answers, and that of its
//! conversation.

use super::headers::Entity;

/// Outlook's conversation index starts with 22 bytes that name the conversation, and each reply adds
/// five. This many characters of base64 lie wholly within those 22.
const CONVERSATION_INDEX_CHARS: usize = 29;
/// A date has at least the digits of a year.
const MIN_DATE_DIGITS: usize = 4;
/// An address may have a year before its `@`, but a Message-ID mostly has a time and more.
const MAX_ADDRESS_DIGITS: usize = 4;

pub fn own_id(message: &Entity) -> Option<String> {
    let value = message.header("message-id")?;
    if value.contains(&b'>') {
        bracketed(value).find_map(|(_, id)| tidy_id(id))
    } else {
        bare_ids(value).into_iter().next()
    }
}

/// The conversation that Gmail or Outlook has put the message in.
pub fn conversation(message: &Entity) -> Option<String> {
    if let Some(number) = message.header("x-gm-thrid").and_then(tidy_id) {
        return Some(number);
    }
    let index = tidy_id(message.header("thread-index")?)?;
    index.get(..CONVERSATION_INDEX_CHARS).map(str::to_owned)
}

/// The messages that this one answers, oldest first.
pub fn references(message: &Entity) -> Vec<String> {
    let mut references = ids_in(message, "references");
    // Only the first counts, since old programs add the parent's author in the same brackets.
    if let Some(parent) = ids_in(message, "in-reply-to").into_iter().next()
        && !references.contains(&parent)
    {
        references.push(parent);
    }
    references
}

fn ids_in(message: &Entity, header: &str) -> Vec<String> {
    let value = message.header(header).unwrap_or_default();
    let mut ids = if value.contains(&b'>') { bracketed_ids(value) } else { bare_ids(value) };
    ids.retain(|id| !is_own_address(message, id));
    ids
}

/// Leaves out the address in `Message from Ann <ann@example.org> of 5 May 2002 <12@example.org>`,
/// which is told by the words before it that have no date in them.
fn bracketed_ids(value: &[u8]) -> Vec<String> {
    let is_address = |&(before, inside): &(&[u8], &[u8])| {
        let follows_name = before.iter().any(u8::is_ascii_alphabetic)
            && !before.contains(&b'@')
            && digit_count(before) < MIN_DATE_DIGITS;
        follows_name && could_be_address(inside)
    };
    bracketed(value).filter(|pair| !is_address(pair)).filter_map(|(_, id)| tidy_id(id)).collect()
}

/// What stands in each pair of angle brackets, after the text between it and the pair before.
fn bracketed(value: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    value.split_inclusive(|&byte| byte == b'>').filter_map(|part| {
        let part = part.strip_suffix(b">")?;
        let open = memchr::memrchr(b'<', part)?;
        Some((&part[..open], &part[open + 1..]))
    })
}

/// Whether an id is really the address of the message's sender or of a recipient.
fn is_own_address(message: &Entity, id: &str) -> bool {
    let is_delimiter = |byte: &u8| byte.is_ascii_whitespace() || b"<>,;\"()".contains(byte);
    let lists_it = |header: &&str| {
        let mut parts = message.header(header).unwrap_or_default().split(is_delimiter);
        parts.any(|part| part.eq_ignore_ascii_case(id.as_bytes()))
    };
    could_be_address(id.as_bytes()) && ["from", "to", "cc"].iter().any(lists_it)
}

fn could_be_address(id: &[u8]) -> bool {
    let user = id.split(|&byte| byte == b'@').next().unwrap_or_default();
    digit_count(user) <= MAX_ADDRESS_DIGITS
}

fn digit_count(bytes: &[u8]) -> usize {
    bytes.iter().filter(|byte| byte.is_ascii_digit()).count()
}

/// The ids from a program that leaves out the brackets.
fn bare_ids(value: &[u8]) -> Vec<String> {
    let value = value.strip_prefix(b"<").unwrap_or(value);
    let words: Vec<&[u8]> =
        value.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).collect();
    // For example, "Message from ann@example.org of Monday".
    let is_prose = words.len() > 1 && words.iter().any(|word| !word.contains(&b'@'));
    if is_prose {
        return Vec::new();
    }
    words.into_iter().filter_map(tidy_id).collect()
}

/// An id without the white space that folding puts in it.
fn tidy_id(bytes: &[u8]) -> Option<String> {
    let mut id = String::from_utf8_lossy(bytes).into_owned();
    // A minimum has no early exit, so the compiler vectorises it. Nearly all ids need no tidying.
    let least_byte = bytes.iter().copied().min()?;
    if least_byte <= b' ' {
        id.retain(|c| c > ' ');
    }
    if id.is_empty() { None } else { Some(id) }
}

//! The Message-IDs in a message's headers: its own, and those of the messages that it answers.

use super::headers::Entity;

pub fn own_id(message: &Entity) -> Option<String> {
    ids_in(message, "message-id").into_iter().next()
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
    if value.contains(&b'>') { bracketed_ids(value) } else { bare_ids(value) }
}

fn bracketed_ids(mut rest: &[u8]) -> Vec<String> {
    let mut ids = Vec::new();
    while let Some(close) = memchr::memchr(b'>', rest) {
        if let Some(open) = memchr::memrchr(b'<', &rest[..close]) {
            ids.extend(tidy_id(&rest[open + 1..close]));
        }
        rest = &rest[close + 1..];
    }
    ids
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

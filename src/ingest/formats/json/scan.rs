//! Finding the tokens and values of JSON without parsing it. Unlike serde_json, this works on a
//! part of a file, in any encoding that contains ASCII, and goes on past a broken record.

use std::ops::Range;

use memchr::memmem;

use crate::ingest::steps;

/// The strings, brackets and bare words in `bytes`. White space, commas, colons and comments are
/// passed over. A string that is cut off ends the tokens.
pub fn tokens(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let start = skip_to_token(bytes, offset)?;
        offset = start + token_length(&bytes[start..])?;
        Some(start..offset)
    })
}

/// Whether a byte is white space, or the punctuation between tokens.
pub fn is_separator(byte: u8) -> bool {
    byte <= b' ' || byte == b',' || byte == b':'
}

fn is_opening_bracket(byte: u8) -> bool {
    byte == b'{' || byte == b'['
}

pub fn is_closing_bracket(byte: u8) -> bool {
    byte == b'}' || byte == b']'
}

fn is_bracket(byte: u8) -> bool {
    is_opening_bracket(byte) || is_closing_bracket(byte)
}

fn skip_to_token(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        steps::count();
        let rest = &bytes[at..];
        if is_separator(*rest.first()?) {
            at += 1;
        } else if rest.starts_with(b"//") {
            at += memchr::memchr(b'\n', rest)?;
        } else if rest.starts_with(b"/*") {
            at += memmem::find(rest, b"*/")? + 2;
        } else {
            return Some(at);
        }
    }
}

fn token_length(bytes: &[u8]) -> Option<usize> {
    if bytes[0] == b'"' {
        string_length(bytes)
    } else if is_bracket(bytes[0]) {
        Some(1)
    } else {
        let ends_word = |&byte: &u8| is_separator(byte) || is_bracket(byte) || byte == b'"';
        Some(bytes.iter().position(ends_word).unwrap_or(bytes.len()))
    }
}

fn string_length(bytes: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += memchr::memchr2(b'"', b'\\', bytes.get(at..)?)?;
        if bytes[at] == b'"' {
            return Some(at + 1);
        }
        // A backslash, and the byte that it escapes.
        at += 2;
    }
}

/// The offset of the first token.
pub fn first_token_start(bytes: &[u8]) -> Option<usize> {
    tokens(bytes).next().map(|token| token.start)
}

/// The end of the value that follows `from`, or `None` if it is cut off. A closing bracket that
/// comes before any value counts as one.
pub fn value_end(bytes: &[u8], from: usize) -> Option<usize> {
    let rest = &bytes[from..];
    let mut depth = 0_usize;
    for token in tokens(rest) {
        depth = depth_after(rest[token.start], depth);
        if depth == 0 {
            return Some(from + token.end);
        }
    }
    None
}

/// How deeply the arrays and objects in `bytes` are nested.
pub fn max_depth(bytes: &[u8]) -> usize {
    let mut depth = 0;
    let mut deepest = 0;
    for token in tokens(bytes) {
        depth = depth_after(bytes[token.start], depth);
        deepest = deepest.max(depth);
    }
    deepest
}

fn depth_after(first_byte: u8, depth: usize) -> usize {
    if is_opening_bracket(first_byte) {
        depth + 1
    } else if is_closing_bracket(first_byte) {
        depth.saturating_sub(1)
    } else {
        depth
    }
}

/// If the bytes start with an object: its first key, with the quotes.
pub fn first_key(bytes: &[u8]) -> Option<&[u8]> {
    let mut tokens = tokens(bytes).map(|token| &bytes[token]);
    if tokens.next()? == b"{" { tokens.next() } else { None }
}

/// A key of an object, and its value.
#[derive(Clone, Copy)]
pub struct JsonMember<'a> {
    pub key: &'a str,
    /// It is never empty, but may be cut off by the end of the bytes.
    pub value: &'a [u8],
    /// Where the value starts.
    pub offset: usize,
}

impl<'a> JsonMember<'a> {
    pub fn is_string(&self) -> bool {
        self.value.starts_with(b"\"")
    }

    pub fn is_array(&self) -> bool {
        self.value.starts_with(b"[")
    }

    pub fn is_object(&self) -> bool {
        self.value.starts_with(b"{")
    }

    /// If the value is an array of objects: the first key of the first one.
    pub fn first_item_key(&self) -> Option<&'a [u8]> {
        first_key(self.value.strip_prefix(b"[")?)
    }
}

/// The members of the object whose `{` is at `start`.
pub fn members(bytes: &[u8], start: usize) -> Vec<JsonMember<'_>> {
    let mut members = Vec::new();
    let mut at = start + 1;
    loop {
        let rest = &bytes[at..];
        let mut tokens = tokens(rest);
        let (Some(key), Some(value)) = (tokens.next(), tokens.next()) else { break };
        let [b'"', name @ .., b'"'] = &rest[key] else { break };
        let offset = at + value.start;
        at = value_end(bytes, offset).unwrap_or(bytes.len());
        // A key that is not UTF-8 is none of the names that are looked for.
        let key = str::from_utf8(name).unwrap_or("");
        members.push(JsonMember { key, value: &bytes[offset..at], offset });
    }
    members
}

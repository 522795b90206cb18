//! JSON records: a line each, or the values of an array or object, found without parsing the file.

pub mod shape;

use std::ops::Range;

use anyhow::{Result, anyhow, bail};
use serde_json::Value;

use super::lines;
use super::records::{Cut, Fields, Layout, clipped};

/// The strings, brackets and bare words of JSON. Commas, colons and comments are passed over, and a
/// string that the bytes end in is left out.
pub fn tokens(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let (start, rest) = (at, &bytes[at..]);
            at += match rest {
                [] => return None,
                [b'"', ..] => string_length(rest)?,
                [b'{' | b'}' | b'[' | b']', ..] => 1,
                [b'/', b'/', ..] => memchr::memchr(b'\n', rest)?,
                [b'/', b'*', ..] => memchr::memmem::find(rest, b"*/")? + 2,
                [b',' | b':' | ..=b' ', ..] => 1,
                _ => rest
                    .iter()
                    .position(|byte| *byte <= b' ' || b",:{}[]\"".contains(byte))
                    .unwrap_or(rest.len()),
            };
            if !matches!(rest, [b',' | b':' | ..=b' ', ..] | [b'/', b'/' | b'*', ..]) {
                return Some(start..at);
            }
        }
    })
}

fn string_length(bytes: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += memchr::memchr2(b'"', b'\\', bytes.get(at..)?)?;
        if bytes[at] == b'"' {
            return Some(at + 1);
        }
        at += 2;
    }
}

/// The first value, or a closing bracket that comes before any.
pub fn value(bytes: &[u8]) -> Option<Range<usize>> {
    let (mut depth, mut start) = (0, None);
    tokens(bytes).find_map(|token| {
        let start = *start.get_or_insert(token.start);
        depth += i64::from(b"{[".contains(&bytes[token.start]))
            - i64::from(b"}]".contains(&bytes[token.start]));
        (depth <= 0).then_some(start..token.end)
    })
}

/// The first key of the object that starts here.
pub fn first_key(bytes: &[u8]) -> Option<&[u8]> {
    let mut tokens = tokens(bytes).map(|token| &bytes[token]);
    tokens.next().filter(|&token| token == b"{").and(tokens.next())
}

/// How the records of a file are set out.
pub enum Json {
    Lines,
    /// One after another, in an array or not. After its end, only arrays of like records are read:
    /// those that open with the same key.
    Values {
        first_key: Option<Vec<u8>>,
    },
    /// The members of an object, each named by its key.
    Members,
}

impl Layout for Json {
    fn cut(&self, bytes: &[u8], last: bool) -> Option<Cut> {
        if let Self::Lines = self {
            return lines::cut(bytes, last);
        }
        let gap = || bytes.iter().take_while(|byte| matches!(byte, b',' | b':' | ..=b' ')).count();
        let first = tokens(bytes).next().map_or_else(gap, |token| token.start);
        if let (Self::Values { first_key: key }, Some(b']')) = (self, bytes.get(first)) {
            let is_like = |token: &Range<usize>| {
                bytes[token.start] == b'['
                    && key.is_some()
                    && first_key(&bytes[token.end..]) == key.as_deref()
            };
            return tokens(bytes).find(is_like).map(|token| Cut::filler(token.end));
        } else if bytes.get(first).is_none_or(|byte| b"}],".contains(byte)) {
            return Some(Cut::filler((first + 1).min(bytes.len())));
        }
        let mut end = value(bytes).map(|value| value.end);
        if let Self::Members = self {
            end = end.and_then(|key| Some(key + value(&bytes[key..])?.end));
        }
        let end = end.filter(|&end| end < bytes.len()).or(last.then_some(bytes.len()))?;
        Some(Cut { piece: first..end, next: end })
    }

    fn fields(&self, record: &str) -> Result<Fields> {
        let mut fields = Fields::new();
        let (id, value) = match self {
            Self::Lines
                if record.starts_with("//")
                    || record.starts_with('#')
                    || ["\x1A", "```"].contains(&record) =>
            {
                return Ok(fields);
            }
            Self::Members => match parse(&format!("{{{record}}}"))? {
                Value::Object(members) => members
                    .into_iter()
                    .next()
                    .map_or((None, Value::Null), |(key, value)| (Some(key), value)),
                other => (None, other),
            },
            _ => (None, parse(record.trim_start_matches('\x1E').trim_end_matches(','))?),
        };
        match value {
            Value::Array(items) => {
                items.into_iter().zip(1..).for_each(|(item, number): (_, u32)| {
                    flatten(number.to_string(), item, &mut fields)
                })
            }
            Value::Object(_) => flatten(String::new(), value, &mut fields),
            Value::String(_) => flatten("text".to_owned(), value, &mut fields),
            Value::Null => {}
            _ => bail!("a bare {value}, where a record should be"),
        }
        fields.extend(id.map(|id| ("id".to_owned(), id)));
        Ok(fields)
    }

    fn find_start(&self, bytes: &[u8]) -> Option<usize> {
        lines::next(bytes).filter(|_| self.grows())
    }

    fn grows(&self) -> bool {
        matches!(self, Self::Lines)
    }
}

pub fn parse(record: &str) -> Result<Value> {
    serde_json::from_str(record).or_else(|error| {
        serde_json::from_str(&repaired(record)).map_err(|_| match error.to_string() {
            cause if cause.starts_with("recursion limit") => {
                anyhow!("JSON nested deeper than the limit of 128")
            }
            _ if error.is_eof() => anyhow!("not valid JSON: it is cut short"),
            cause => {
                anyhow!("not valid JSON: {}", cause.split(" at line ").next().unwrap_or_default())
            }
        })
    })
}

/// Mends what programs and people commonly write for JSON: `NaN`, comments, a comma before a closing
/// bracket, and raw tabs or half an emoji in a string.
fn repaired(record: &str) -> String {
    let (mut mended, mut copied) = (String::new(), 0);
    for token in tokens(record.as_bytes()) {
        let (gap, text) = (&record[copied..token.start], &record[token.clone()]);
        let punctuation = gap.trim_start().chars().next().filter(|sign| ",:".contains(*sign));
        mended.push(punctuation.filter(|_| text != "}" && text != "]").unwrap_or(' '));
        match text {
            "NaN" | "Infinity" | "-Infinity" => mended.push_str("null"),
            _ if text.starts_with('"') => mend_string(text, &mut mended),
            _ => mended.push_str(text),
        }
        copied = token.end;
    }
    mended
}

fn mend_string(mut rest: &str, mended: &mut String) {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    while let Some(next) = rest.chars().next() {
        let (length, replacement) = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => (12, None),
            (Some(0xD800..0xE000), _) => (6, Some(char::REPLACEMENT_CHARACTER.to_string())),
            _ if rest.starts_with("\\\\") => (2, None),
            _ => (next.len_utf8(), (next < ' ').then(|| format!("\\u{:04x}", u32::from(next)))),
        };
        mended.push_str(replacement.as_deref().unwrap_or(&rest[..length]));
        rest = &rest[length..];
    }
}

/// Nested names are joined with dots, and each item of an array repeats its name.
fn flatten(name: String, value: Value, fields: &mut Fields) {
    match value {
        Value::Null => fields.push((name, String::new())),
        Value::String(text) => fields.push((name, text)),
        Value::Array(items) => {
            items.into_iter().for_each(|item| flatten(name.clone(), item, fields))
        }
        Value::Object(members) => {
            for (key, member) in members {
                let name = if name.is_empty() { key } else { format!("{name}.{key}") };
                flatten(clipped(name), member, fields);
            }
        }
        other => fields.push((name, other.to_string())),
    }
}

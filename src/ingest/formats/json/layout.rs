//! Cutting a JSON file into records, and flattening each into fields.

use serde_json::Value;

use super::parse::parse;
use super::scan;
use crate::ingest::fault::Fault;
use crate::ingest::formats::fields::{RecordFields, limit_name};
use crate::ingest::formats::records::{MARKDOWN_FENCE, RecordLayout, cut_line, for_each_record};
use crate::ingest::reader::Cut;
use crate::ingest::text::lines::next_line_start;
use crate::ingest::text::tidy::DOS_END_OF_FILE;

/// What each record starts with in a JSON text sequence (RFC 7464).
const RECORD_SEPARATOR: char = '\x1E';

/// How the records of a file are set out.
pub enum JsonLayout {
    /// One on each line.
    Lines,
    /// One after another, in an array or not.
    Values {
        /// The first key of the array's first record. After the end of the array, further arrays
        /// are read only if their records start with the same key.
        first_key: Option<Vec<u8>>,
    },
    /// The members of an object, whose keys are their ids.
    Members,
}

impl RecordLayout for JsonLayout {
    fn cut(&self, bytes: &[u8], is_last: bool) -> Option<Cut> {
        match self {
            Self::Lines => cut_line(bytes, is_last),
            Self::Values { first_key } => {
                let start = record_start(bytes);
                if bytes.get(start) == Some(&b']') {
                    return skip_to_similar_array(bytes, first_key.as_deref()?);
                }
                cut_values(bytes, start, 1, is_last)
            }
            // A member is two values: its key and its record.
            Self::Members => cut_values(bytes, record_start(bytes), 2, is_last),
        }
    }

    fn fields(&self, record: &str) -> Result<RecordFields, Fault> {
        match self {
            Self::Lines if is_filler_line(record) => Ok(RecordFields::new()),
            Self::Lines | Self::Values { .. } => {
                let value = record.trim_start_matches(RECORD_SEPARATOR).trim_end_matches(',');
                record_fields(parse(value)?)
            }
            Self::Members => member_fields(record),
        }
    }

    fn find_start(&self, bytes: &[u8]) -> Option<usize> {
        match self {
            Self::Lines => next_line_start(bytes),
            Self::Values { .. } | Self::Members => None,
        }
    }

    fn is_append_only(&self) -> bool {
        match self {
            Self::Lines => true,
            Self::Values { .. } | Self::Members => false,
        }
    }

    fn for_each_person(&self, bytes: &[u8], visit: &mut dyn FnMut(RecordFields)) {
        if let Some(bracket) = memchr::memchr(b'[', bytes) {
            for_each_record(&Self::Values { first_key: None }, &bytes[bracket + 1..], visit);
        }
    }
}

/// The offset of the first token, even if that is cut off.
pub fn record_start(bytes: &[u8]) -> usize {
    scan::first_token_start(bytes)
        .unwrap_or_else(|| bytes.iter().take_while(|&&byte| scan::is_separator(byte)).count())
}

/// Passes over everything before the next array whose first record starts with `key`.
fn skip_to_similar_array(bytes: &[u8], key: &[u8]) -> Option<Cut> {
    let bracket = scan::tokens(bytes).find(|token| {
        bytes[token.start] == b'[' && scan::first_key(&bytes[token.end..]) == Some(key)
    })?;
    Some(Cut::filler(bracket.end))
}

/// Cuts off the `count` values that begin at `start`, as one record.
fn cut_values(bytes: &[u8], start: usize, count: usize, is_last: bool) -> Option<Cut> {
    if bytes.get(start).is_none_or(|&byte| scan::is_closing_bracket(byte)) {
        return Some(Cut::filler((start + 1).min(bytes.len())));
    }
    let mut end = start;
    for _ in 0..count {
        end = scan::value_end(bytes, end).unwrap_or(bytes.len());
    }
    // A value that reaches the end of the bytes may go on, as a number can.
    if end == bytes.len() && !is_last {
        return None;
    }
    Some(Cut { piece: start..end, next: end })
}

/// Whether a line is a comment, or marks the end of the file.
fn is_filler_line(line: &str) -> bool {
    line.starts_with("//")
        || line.starts_with('#')
        || line == MARKDOWN_FENCE
        || line.chars().eq([DOS_END_OF_FILE])
}

/// The fields of `"id": {...}`.
fn member_fields(member: &str) -> Result<RecordFields, Fault> {
    let Value::Object(object) = parse(&format!("{{{member}}}"))? else {
        return Ok(RecordFields::new());
    };
    let Some((id, record)) = object.into_iter().next() else { return Ok(RecordFields::new()) };
    let mut fields = record_fields(record)?;
    fields.push(("id".to_owned(), id));
    Ok(fields)
}

fn record_fields(record: Value) -> Result<RecordFields, Fault> {
    let mut fields = RecordFields::new();
    match record {
        Value::Object(_) => flatten(String::new(), record, &mut fields),
        // An array is a row of a table, whose columns go by their numbers.
        Value::Array(cells) => {
            for (index, cell) in cells.into_iter().enumerate() {
                flatten((index + 1).to_string(), cell, &mut fields);
            }
        }
        Value::String(text) => fields.push(("text".to_owned(), text)),
        Value::Null => {}
        Value::Bool(_) | Value::Number(_) => {
            return Err(Fault::damaged(format!("a bare {record}, where a record should be")));
        }
    }
    Ok(fields)
}

/// The text of an array that is one sentence in runs of plain and styled text, as in
/// `["Bring the ", {"type": "bold", "text": "pump"}]`.
fn joined_runs(items: &[Value]) -> Option<String> {
    if !items.iter().any(Value::is_string) || !items.iter().any(Value::is_object) {
        return None;
    }
    items.iter().map(|item| item.get("text").unwrap_or(item).as_str()).collect()
}

/// Nested names are joined with dots, and each item of an array repeats its name.
fn flatten(name: String, value: Value, fields: &mut RecordFields) {
    match value {
        Value::Null => fields.push((name, String::new())),
        Value::String(text) => fields.push((name, text)),
        Value::Bool(_) | Value::Number(_) => fields.push((name, value.to_string())),
        Value::Array(items) if let Some(text) = joined_runs(&items) => fields.push((name, text)),
        Value::Array(items) => {
            for item in items {
                flatten(name.clone(), item, fields);
            }
        }
        Value::Object(members) => {
            for (key, member) in members {
                let path = if name.is_empty() { key } else { format!("{name}.{key}") };
                flatten(limit_name(path), member, fields);
            }
        }
    }
}

//! Parsing one JSON record, after repairing it if need be.

use std::ops::Range;

use serde_json::Value;

use super::scan;
use crate::ingest::fault::Fault;

/// The depth at which serde_json gives up.
const MAX_DEPTH: usize = 128;

/// The two halves in which UTF-16, and so a JSON escape, writes a character such as an emoji.
const HIGH_SURROGATES: Range<u16> = 0xD800..0xDC00;
const LOW_SURROGATES: Range<u16> = 0xDC00..0xE000;

/// The length of an escape such as `\u00e9`.
const ESCAPE_LENGTH: usize = 6;

pub fn parse(record: &str) -> Result<Value, Fault> {
    let error = match serde_json::from_str(record) {
        Ok(value) => return Ok(value),
        Err(error) => error,
    };
    serde_json::from_str(&repair(record)).map_err(|_| explain(&error, record))
}

fn explain(error: &serde_json::Error, record: &str) -> Fault {
    if scan::max_depth(record.as_bytes()) >= MAX_DEPTH {
        return Fault::OverLimit(format!("JSON nested deeper than the limit of {MAX_DEPTH}"));
    }
    if error.is_eof() {
        return Fault::damaged("not valid JSON: it is cut short");
    }
    // The position counts from the start of the record, so it would mislead.
    let position = format!(" at line {} column {}", error.line(), error.column());
    Fault::damaged(format!("not valid JSON: {}", error.to_string().trim_end_matches(&position)))
}

/// Repairs what programs and people commonly write for JSON: `NaN`, comments, a comma before a
/// closing bracket, and raw tabs or half an emoji in a string.
fn repair(record: &str) -> String {
    let mut repaired = String::new();
    let mut previous_end = 0;
    for range in scan::tokens(record.as_bytes()) {
        let gap = record[previous_end..range.start].trim_start();
        previous_end = range.end;
        let token = &record[range];
        let is_closing = token == "}" || token == "]";
        match gap.chars().next() {
            Some(separator @ (',' | ':')) if !is_closing => repaired.push(separator),
            _ => repaired.push(' '),
        }
        match token {
            "NaN" | "Infinity" | "-Infinity" => repaired.push_str("null"),
            _ if token.starts_with('"') => append_repaired_string(&mut repaired, token),
            _ => repaired.push_str(token),
        }
    }
    repaired
}

fn append_repaired_string(output: &mut String, string: &str) {
    let mut rest = string;
    while let Some(next) = rest.chars().next() {
        let length;
        if starts_with_escape(rest, HIGH_SURROGATES)
            && starts_with_escape(&rest[ESCAPE_LENGTH..], LOW_SURROGATES)
        {
            length = 2 * ESCAPE_LENGTH;
            output.push_str(&rest[..length]);
        } else if starts_with_escape(rest, HIGH_SURROGATES.start..LOW_SURROGATES.end) {
            length = ESCAPE_LENGTH;
            output.push(char::REPLACEMENT_CHARACTER);
        } else if rest.starts_with(r"\\") {
            // Taken together, so that the second backslash does not seem to start an escape.
            length = 2;
            output.push_str(r"\\");
        } else if next < ' ' {
            length = 1;
            output.push_str(&format!("\\u{:04x}", u32::from(next)));
        } else {
            length = next.len_utf8();
            output.push(next);
        }
        rest = &rest[length..];
    }
}

/// Whether the text starts with a `\u` escape whose value lies in `range`.
fn starts_with_escape(text: &str, range: Range<u16>) -> bool {
    let Some(digits) = text.strip_prefix("\\u").and_then(|rest| rest.get(..4)) else {
        return false;
    };
    u16::from_str_radix(digits, 16).is_ok_and(|unit| range.contains(&unit))
}

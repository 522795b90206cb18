//! Noticing a text that is really many records, in a format that has no reader.

use foldhash::HashMap;

use crate::ingest::text::date;

/// The first lines are enough to show a pattern, and every plain file pays for the look.
const STUDIED_LINES: usize = 200;

/// Two of a kind may be chance.
const MIN_RECORDS: usize = 3;

/// More lines than this without a paragraph break are probably a list of short documents.
const MAX_PARAGRAPH_LINES: usize = 1000;

/// A longer start of a line is no name of a field, and no date.
const MAX_KEY_BYTES: usize = 24;

const LIST_NOTE: &str =
    "a long list of lines was read as one document; --lines makes a document of each";
const RECORDS_NOTE: &str = "a file that seems to hold many records was read as one document; \
    convert it to CSV or JSON Lines, or give --lines if each record is a line";

/// What to tell the user, if the text looks like many records.
pub fn note(text: &str) -> Option<&'static str> {
    if !text.contains("\n\n") && text.lines().count() > MAX_PARAGRAPH_LINES {
        return Some(LIST_NOTE);
    }
    let lines: Vec<&str> =
        text.lines().map(str::trim).filter(|line| !line.is_empty()).take(STUDIED_LINES).collect();
    let patterned = count_keyed(&lines).max(lines.iter().filter(|line| is_dated(line)).count());
    if patterned >= MIN_RECORDS && patterned * 2 > lines.len() { Some(RECORDS_NOTE) } else { None }
}

/// How many lines start with the name of a field that comes again and again.
fn count_keyed(lines: &[&str]) -> usize {
    let mut counts: HashMap<&str, usize> = HashMap::default();
    for key in lines.iter().filter_map(|line| key_of(line)) {
        *counts.entry(key).or_default() += 1;
    }
    counts.into_values().filter(|&count| count >= MIN_RECORDS).sum()
}

/// The name in `Title: ...`, `title = ...` or `TI ...`, or the start of a statement of SQL.
fn key_of(line: &str) -> Option<&str> {
    let start = &line[..line.floor_char_boundary(MAX_KEY_BYTES)];
    if let Some((key, _)) = start.split_once([':', '=']) {
        return Some(key);
    }
    let (tag, _) = start.split_once(' ')?;
    if tag.len() >= 2 && tag.bytes().all(|byte| byte.is_ascii_uppercase()) {
        Some(tag)
    } else {
        None
    }
}

/// Whether a line starts with a date, as those of a log do.
fn is_dated(line: &str) -> bool {
    let first_word = line.trim_start_matches('[').split([' ', ']', ',']).next().unwrap_or_default();
    first_word.starts_with(|c: char| c.is_ascii_digit())
        && first_word.matches(['-', '/', '.']).count() >= 2
        && date::is_date_in_some_order(first_word)
}

//! Finding a table's header row, and naming its columns. This works on the values of the first
//! rows, whatever format they came from.

use std::collections::HashSet;

use crate::ingest::formats::fields::{self, count_words, is_known_name};
use crate::ingest::text::{date, tidy};

/// How many rows of titles or comments may stand above the table. Reports have a handful.
pub const MAX_TITLE_ROWS: usize = 20;

// Each cell of a row votes on whether that row is the header.

/// The cell is a number or a date, or it occurs again in its column: names never do.
const VOTE_LOOKS_LIKE_DATA: i32 = -2;
/// The cell is a word above a column of numbers or dates, which is the clearest sign.
const VOTE_WORD_ABOVE_NUMBERS: i32 = 2;
/// The cell is far shorter than those below it, or is not among the few labels that they repeat.
const VOTE_UNLIKE_COLUMN: i32 = 1;
/// The cell is a sentence. That is only a weak sign, because surveys name columns by questions.
const VOTE_SENTENCE: i32 = -1;
/// A row with a well-known name may have one cell that looks like data, such as a year.
const MIN_VOTES_WITH_KNOWN_NAME: i32 = VOTE_LOOKS_LIKE_DATA;

/// A column of numbers may have a few cells such as "n/a".
const MIN_NUMBER_PERCENT: usize = 90;
/// How many times shorter, or how often repeated, counts as unlike the column.
const UNLIKE_COLUMN_RATIO: usize = 4;
/// Names seldom have this many words.
const MIN_SENTENCE_WORDS: usize = 5;
/// A date in a cell has words for at most the weekday and the month.
const MAX_DATE_WORDS: usize = 2;

/// How many cells of a row are not blank.
pub fn count_filled(row: &[String]) -> usize {
    row.iter().filter(|cell| !cell.trim().is_empty()).count()
}

pub fn has_known_name(row: &[String]) -> bool {
    row.iter().any(|name| is_known_name(name))
}

/// The index of the first row that reads like a header and has only titles or comments above it.
pub fn find_header(rows: &[Vec<String>]) -> Option<usize> {
    let most_filled = rows.iter().map(|row| count_filled(row)).max()?;
    let mut first_found = None;
    for (index, row) in rows.iter().enumerate().take(MAX_TITLE_ROWS) {
        if !is_full_enough(row, most_filled)
            || !are_titles_above(&rows[..index], row)
            || !reads_like_header(row, &rows[index + 1..])
        {
            continue;
        }
        // A line such as "Exported by,Ann" may pass too, so a full row of known names is preferred.
        if has_known_name(row) && count_filled(row) + 1 >= most_filled {
            return Some(index);
        }
        first_found = first_found.or(Some(index));
    }
    first_found
}

/// Whether a row names more than half of the columns.
fn is_full_enough(row: &[String], most_filled: usize) -> bool {
    // Unquoted delimiters in a text give some rows extra cells, of which only two are counted.
    let mut columns = most_filled.min(row.len() + 2);
    // pandas writes no name above its index, which would be half of a table of two columns.
    if most_filled == 2 && row.first().is_some_and(String::is_empty) {
        columns -= 1;
    }
    count_filled(row) * 2 > columns
}

/// Whether each row above a header is a comment, or has fewer cells filled than the header.
fn are_titles_above(rows_above: &[Vec<String>], header: &[String]) -> bool {
    rows_above.iter().all(|row| {
        let is_comment = row.first().is_some_and(|first| first.starts_with('#') && first != "#");
        is_comment || count_filled(row) < count_filled(header)
    })
}

fn reads_like_header(row: &[String], rows_below: &[Vec<String>]) -> bool {
    let mut votes = 0;
    let mut has_known_name = false;
    for (index, cell) in row.iter().enumerate() {
        let name = cell.trim();
        if name.is_empty() {
            continue;
        }
        // Files that were joined together repeat their header, and the copies are not data.
        let values: Vec<&str> = rows_below
            .iter()
            .filter(|other| *other != row)
            .filter_map(|other| other.get(index))
            .map(|value| value.trim())
            .filter(|value| !value.is_empty())
            .collect();
        votes += vote(name, &values);
        if is_known_name(name) && !values.contains(&name) {
            has_known_name = true;
        }
    }
    votes > 0 || (has_known_name && votes >= MIN_VOTES_WITH_KNOWN_NAME)
}

/// How strongly a cell suggests that it is the name of the values below it.
fn vote(name: &str, values: &[&str]) -> i32 {
    if values.contains(&name) || (is_number_or_date(name) && name != "#") {
        return VOTE_LOOKS_LIKE_DATA;
    }
    if values.is_empty() {
        return 0;
    }
    let numbers = values.iter().filter(|value| is_number_or_date(value)).count();
    if numbers * 100 >= values.len() * MIN_NUMBER_PERCENT {
        return VOTE_WORD_ABOVE_NUMBERS;
    }
    let name_words = count_words(name);
    let mean_words = values.iter().map(|value| count_words(value)).sum::<usize>() / values.len();
    let distinct = values.iter().collect::<HashSet<_>>().len();
    if name_words * UNLIKE_COLUMN_RATIO <= mean_words
        || distinct * UNLIKE_COLUMN_RATIO <= values.len()
    {
        VOTE_UNLIKE_COLUMN
    } else if name_words >= MIN_SENTENCE_WORDS {
        VOTE_SENTENCE
    } else {
        0
    }
}

pub fn is_number_or_date(cell: &str) -> bool {
    !cell.contains(char::is_alphabetic)
        || (date::parse(cell, None).is_some() && count_words(cell) <= MAX_DATE_WORDS)
}

/// The name of each column of a table that is usually `width` cells wide. A column with no name of
/// its own goes by its number.
pub fn column_names(header: Option<&[String]>, rows: &[Vec<String>], width: usize) -> Vec<String> {
    let mut names: Vec<Option<String>> = Vec::new();
    let count = match header {
        Some(header) => {
            // R writes no name above its column of row numbers.
            if header.len() + 1 == width && starts_with_row_numbers(rows) {
                names.push(None);
            }
            names.extend(header.iter().map(|name| tidy::one_line(name.trim_start_matches("# "))));
            header.len().max(width)
        }
        None if width > 1 => rows.iter().map(Vec::len).max().unwrap_or(1),
        None => 1,
    };
    names.resize(count, None);
    let name_or_number = |(index, name): (usize, Option<String>)| match name {
        Some(name) => fields::limit_name(name),
        None => (index + 1).to_string(),
    };
    names.into_iter().enumerate().map(name_or_number).collect()
}

fn starts_with_row_numbers(rows: &[Vec<String>]) -> bool {
    let row_number = |row: &Vec<String>| row.first()?.parse::<u64>().ok();
    let starts_at_one = rows.first().and_then(|row| row.first()).is_some_and(|cell| cell == "1");
    starts_at_one && rows.iter().all(|row| row_number(row).is_some())
}

//! The rows below a header that still describe the columns: units, types, or the full questions of
//! a survey.

use super::header::is_number_or_date;
use crate::ingest::formats::fields::same_name;

/// Qualtrics has two such rows, and data loggers have up to three.
const MAX_EXTRA_ROWS: usize = 3;

/// A column of numbers may have a few cells such as "n/a".
const MIN_NUMBER_PERCENT: usize = 90;

/// Words above every column of numbers are proof only with this many such columns and rows. With
/// fewer, they may be a record whose date is "early spring".
const MIN_CAPTIONED_COLUMNS: usize = 2;
const MIN_ROWS_BELOW: usize = 3;

/// What people write for a missing number.
const PLACEHOLDERS: &str = "n/a|na|n.a.|n.d.|nan|null|none|unknown|missing|pending|tbd|tba|?";

/// What a row of types says of a column of words.
const TEXT_TYPES: &str = "text|string|str|char|character|varchar|factor|category";

/// How many of the first `rows` belong to the header.
pub fn count(header: &[String], rows: &[Vec<String>]) -> usize {
    let candidates = MAX_EXTRA_ROWS.min(rows.len().saturating_sub(1));
    let data = &rows[candidates..];
    let is_numeric: Vec<bool> =
        (0..header.len()).map(|column| holds_numbers(data, column)).collect();
    let is_extra =
        |&index: &usize| describes_columns(&rows[index], header, &is_numeric, &rows[index + 1..]);
    (0..candidates).take_while(is_extra).count()
}

fn is_value(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit()) && is_number_or_date(cell)
}

fn cells_of(rows: &[Vec<String>], column: usize) -> impl Iterator<Item = &str> {
    let cells = rows.iter().filter_map(move |row| row.get(column));
    cells.map(|cell| cell.trim()).filter(|cell| !cell.is_empty())
}

fn holds_numbers(rows: &[Vec<String>], column: usize) -> bool {
    let numbers = cells_of(rows, column).filter(|cell| is_value(cell)).count();
    numbers > 0 && numbers * 100 >= cells_of(rows, column).count() * MIN_NUMBER_PERCENT
}

fn is_among(cell: &str, words: &str) -> bool {
    words.split('|').any(|word| word.eq_ignore_ascii_case(cell))
}

fn describes_columns(
    row: &[String],
    header: &[String],
    is_numeric: &[bool],
    rows_below: &[Vec<String>],
) -> bool {
    // Words above a column of numbers, which are found nowhere else in it.
    let mut captions = 0;
    let mut restated_names = 0;
    let mut has_content = false;
    for (column, (cell, name)) in row.iter().zip(header).enumerate() {
        let cell = cell.trim();
        if cell.is_empty() {
            continue;
        }
        restated_names += usize::from(cell.contains(char::is_alphabetic) && same_name(cell, name));
        if !is_numeric[column] {
            let is_bracketed = cell.starts_with(['(', '[', '{']) && cell.ends_with([')', ']', '}']);
            has_content |= !is_bracketed && cell != "-" && !is_among(cell, TEXT_TYPES);
        } else if is_value(cell) {
            return false;
        } else if !is_among(cell, PLACEHOLDERS)
            && !cells_of(rows_below, column).any(|below| below == cell)
        {
            captions += 1;
        }
    }
    let numeric_columns = is_numeric.iter().filter(|&&is_numeric| is_numeric).count();
    let words = row.iter().filter(|cell| cell.contains(char::is_alphabetic)).count();
    let captions_all = captions == numeric_columns
        && captions >= MIN_CAPTIONED_COLUMNS
        && words > captions
        && rows_below.len() >= MIN_ROWS_BELOW;
    captions_all || restated_names >= 2 || (captions > 0 && (restated_names > 0 || !has_content))
}

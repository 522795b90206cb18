//! CSV, TSV and their kin: finding the header, and naming each row's cells.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::{Result, ensure};

mod dialect;

use self::dialect::{Cell, Dialect, Trial};
use super::records::columns::count_words;
use super::records::roles;
use super::records::{Cut, Fields, Finding, Head, Layout, clipped};
use crate::ingest::text::charset::{self, split_line};
use crate::ingest::text::date;

/// How many rows may stand above the header.
const PREAMBLE: usize = 20;

struct Table {
    dialect: Dialect,
    names: Vec<String>,
    /// The header as written, which files that were joined together repeat.
    header: Option<Vec<String>>,
}

/// Whether an extension says that a file is a table.
pub fn is_named(extension: &str) -> bool {
    matches!(extension, "csv" | "tsv" | "tab" | "psv")
}

pub fn recognise(head: &Head) -> Option<Finding> {
    let options = head.options;
    if matches!(head.extension, "md" | "markdown" | "rst" | "org" | "tex") {
        return None;
    }
    // Blank lines are passed over, but a leading tab is an empty cell.
    let indent = head.bytes[..head.start].iter().rev().take_while(|&&byte| byte == b'\t').count();
    let mut start = head.start - indent;
    let (first, rest) = split_line(&head.bytes[start..]);
    let mut delimiter = options.delimiter;
    if let [b's', b'e', b'p', b'=', stated @ ..0x80]
    | [b'"', b's', b'e', b'p', b'=', stated @ ..0x80, b'"'] = *first
    {
        (start, delimiter) = (head.bytes.len() - rest.len(), delimiter.or(Some(stated)));
    }
    let bytes = &head.bytes[start..];
    let usual = if matches!(head.extension, "tsv" | "tab") { b"\t,;|" } else { b",\t;|" };
    let trial =
        Trial::best(delimiter.as_ref().map_or(usual, std::slice::from_ref), bytes, head.is_whole)?;
    let is_certain = is_named(head.extension) || delimiter.is_some();
    if !is_certain && (trial.width < 2 || trial.rows < 2 || trial.evenness < 0.6) {
        return None;
    }
    let dialect = trial.dialect;
    let values = |start: usize, end: usize| {
        dialect.values(&charset::decode(&bytes[start..end], Some(head.encoding)))
    };
    let (offsets, rows): (Vec<_>, Vec<_>) = dialect
        .rows(bytes, head.is_whole)
        .take(100)
        .map(|(at, row)| (at..at + row.end, values(at, at + row.end)))
        .unzip();
    let header = match (options.header, options.no_header) {
        (_, true) => None,
        (true, _) => {
            find_header(&rows).or_else(|| rows.iter().position(|row| row.len() >= trial.width))
        }
        _ => find_header(&rows),
    };
    if !is_certain && !is_table(&trial, &rows, header) {
        return None;
    }
    let header_row = header.map(|at| rows[at].clone());
    let titles = header.unwrap_or_else(|| count_titles(&rows, &offsets, trial.width));
    let names = column_names(
        header_row.as_deref(),
        &rows[header.map_or(titles, |at| at + 1)..],
        trial.width,
    );
    let first_row =
        header.map_or(offsets.get(titles).map_or(0, |row| row.start), |at| offsets[at].end);
    Some(head.study(Table { dialect, names, header: header_row }, start + first_row, |many| {
        if header.is_none() {
            many.notes.push(
                "no header row, so columns are named 1, 2, ...; --header overrides that".to_owned(),
            );
        }
        if titles > 0 {
            many.notes.push("the title rows above the table were passed over".to_owned());
        }
    }))
}

/// How many rows of a table without a header are a title, set off by a blank row.
fn count_titles(rows: &[Vec<String>], offsets: &[Range<usize>], width: usize) -> usize {
    let is_gap = |at: usize| {
        offsets[at].start - offsets[at - 1].end
            > offsets.windows(2).map(|two| two[1].start - two[0].end).min().unwrap_or(0)
    };
    let sparse = rows.iter().take(PREAMBLE).take_while(|row| filled(row) < width).count();
    if (1..rows.len()).contains(&sparse) && is_gap(sparse) { sparse } else { 0 }
}

/// Whether a file that is not named as a table is one, rather than prose with commas or indents.
fn is_table(trial: &Trial, rows: &[Vec<String>], header: Option<usize>) -> bool {
    let full = rows.iter().filter(|row| filled(row) >= 2).count();
    let is_named =
        header.is_some_and(|at| at < 4 && rows[at].iter().any(|name| roles::is_known(name)));
    let is_tabbed = trial.dialect.delimiter == b'\t';
    let is_even = trial.evenness >= 0.95
        && trial.rows
            >= if is_tabbed {
                3
            } else if header.is_some() {
                5
            } else {
                10
            };
    full * 10 >= rows.len() * 6 && (is_tabbed || trial.spaced < 0.5) && (is_named || is_even)
}

fn filled(row: &[String]) -> usize {
    row.iter().filter(|cell| !cell.trim().is_empty()).count()
}

/// The header is the first row that reads like one, if the rows above it are only titles or comments.
fn find_header(rows: &[Vec<String>]) -> Option<usize> {
    let fullest = rows.iter().map(|row| filled(row)).max()?;
    let is_comment =
        |row: &[String]| row.first().is_some_and(|first| first.starts_with('#') && first.len() > 1);
    let mut candidates = (0..rows.len().min(PREAMBLE)).filter(|&at| {
        let is_above = |row: &Vec<String>| filled(row) < filled(&rows[at]) || is_comment(row);
        filled(&rows[at]) * 2
            > fullest.min(rows[at].len() + 2) - usize::from(fullest == 2 && rows[at][0].is_empty())
            && rows[..at].iter().all(is_above)
    });
    let is_header = |&at: &usize| is_header(&rows[at], &rows[at + 1..]);
    // A line such as "Exported by,Ann" may pass too, but the real header below it has names we know.
    let known = candidates.clone().filter(is_header).find(|&at| {
        rows[at].iter().any(|name| roles::is_known(name)) && filled(&rows[at]) + 1 >= fullest
    });
    known.or_else(|| candidates.find(is_header))
}

fn is_header(row: &[String], below: &[Vec<String>]) -> bool {
    let is_value = |cell: &str| {
        !cell.contains(char::is_alphabetic)
            || date::parse(cell, None).is_some() && count_words(cell) <= 2
    };
    let (mut votes, mut is_known) = (0, false);
    for (index, name) in
        row.iter().map(|name| name.trim()).enumerate().filter(|(_, name)| !name.is_empty())
    {
        let values: Vec<&str> = below
            .iter()
            .filter(|other| *other != row)
            .filter_map(|row| row.get(index))
            .map(|cell| cell.trim())
            .filter(|cell| !cell.is_empty())
            .collect();
        let mean_words =
            values.iter().map(|value| count_words(value)).sum::<usize>() / values.len().max(1);
        let distinct = values.iter().collect::<HashSet<_>>().len();
        is_known |= roles::is_known(name) && !values.contains(&name);
        votes += if values.contains(&name) || is_value(name) && name != "#" {
            -2
        } else if values.is_empty() {
            0
        } else if values.iter().filter(|value| is_value(value)).count() * 10 >= values.len() * 9 {
            2
        } else if count_words(name) * 4 <= mean_words || distinct * 4 <= values.len() {
            1
        } else {
            -i32::from(count_words(name) >= 5)
        };
    }
    votes > 0 || is_known && votes >= -2
}

/// A column with no name of its own goes by its number.
fn column_names(header: Option<&[String]>, rows: &[Vec<String>], width: usize) -> Vec<String> {
    let widest = rows.iter().map(Vec::len).max().filter(|_| width > 1).unwrap_or(1);
    let count = header.map_or(widest, |header| header.len().max(width));
    let header = header.unwrap_or_default();
    // R writes no name above its column of row numbers.
    let is_numbered = rows.iter().all(|row| row[0].parse::<u64>().is_ok())
        && rows.first().is_some_and(|row| row[0] == "1");
    let shift = usize::from(header.len() + 1 == width && is_numbered && !header.is_empty());
    let name = |index: usize| {
        charset::one_line(header.get(index.checked_sub(shift)?)?.trim_start_matches("# "))
    };
    (0..count).map(|index| name(index).map_or_else(|| (index + 1).to_string(), clipped)).collect()
}

impl Dialect {
    fn values(self, row: &str) -> Vec<String> {
        let cells = self.row(row.as_bytes(), true).map(|row| row.cells).unwrap_or_default();
        cells.iter().map(|cell| self.value(row, cell)).collect()
    }
}

impl Layout for Table {
    fn cut(&self, bytes: &[u8], last: bool) -> Option<Cut> {
        let end = self.dialect.row(bytes, last)?.end;
        Some(Cut { piece: 0..end, next: (end + 1).min(bytes.len()) })
    }

    fn fields(&self, record: &str) -> Result<Fields> {
        let mut values =
            self.dialect.values(record.trim_start_matches('\u{FEFF}').trim_end_matches('\x1A'));
        if filled(&values) == 0 || self.header.as_ref() == Some(&values) || record == "```" {
            return Ok(Fields::new());
        }
        let is_total = ["total", "totals", "sum", "grand total"]
            .iter()
            .any(|word| values[0].trim().eq_ignore_ascii_case(word));
        ensure!(
            !is_total
                || values.len() == 1
                || values[1..].iter().any(|value| count_words(value) > 0),
            "a row of totals"
        );
        // Cells to spare come of a delimiter that was not quoted, most often in a last column of text.
        if values.len() > self.names.len() {
            let delimiter = char::from(self.dialect.delimiter);
            let rest = values.split_off(self.names.len() - 1).join(&delimiter.to_string());
            values.push(rest.trim_end_matches(delimiter).to_owned());
        }
        Ok(self.names.iter().cloned().zip(values).collect())
    }

    /// A line may lie inside a quoted cell, but not if many rows of the right width follow it and
    /// none holds the quote that would close that cell.
    fn find_start(&self, bytes: &[u8]) -> Option<usize> {
        let quote = self.dialect.quote;
        let closes = |cell: &[u8]| {
            cell.ends_with(&[quote]) && memchr::memchr_iter(quote, cell).count() % 2 == 1
        };
        let starts_row = |&at: &usize| {
            let rest = &bytes[at..];
            let count =
                self.dialect.rows(rest, false).take(50).try_fold(0, |count, (start, row)| {
                    let is_stray =
                        |cell: &Cell| !cell.is_quoted && closes(&rest[start..][cell.range.clone()]);
                    (row.cells.len() == self.names.len() && !row.cells.iter().any(is_stray))
                        .then_some(count + 1)
                });
            count.is_some_and(|count| count >= 4)
        };
        memchr::memchr_iter(b'\n', bytes).map(|at| at + 1).take(200).find(starts_row)
    }
}

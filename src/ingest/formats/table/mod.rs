//! CSV, TSV and other delimited tables, and the sheets of spreadsheets.

mod detection;
mod dialect;
mod extra_rows;
mod header;
mod layout;
mod shape;
mod spreadsheet;
mod totals;

use std::collections::HashSet;
use std::ops::Range;

pub use spreadsheet::Spreadsheet;

use super::records::{RecordFile, data_head, is_declared_prose, is_declared_table};
use crate::ingest::fault::Fault;
use crate::ingest::reader::{Head, Item, Output, Reader, Recognition};
use crate::ingest::text::lines::split_line;
use detection::DialectFit;
use dialect::{Dialect, TableCell};
use header::count_filled;
use layout::TableLayout;
use shape::{MAX_STUDIED_ROWS, TableShape};
use totals::Totals;

// A file that neither its name nor a flag declares to be a table must prove that it is one.

/// Most rows must be of one width, and have two or more cells filled.
const MIN_EVEN_SHARE: f64 = 0.6;
const MIN_FILLED_ROW_PERCENT: usize = 60;
/// In prose, most commas are followed by a space.
const MAX_SPACED_SHARE: f64 = 0.5;
/// A header with known names is proof, if it is among the first rows.
const MAX_ROWS_ABOVE_KNOWN_HEADER: usize = 3;
/// Otherwise nearly all rows must be of one width. Tabs are rare in prose, so a few such rows are
/// enough. Commas need more, and more still without a header.
const PROVING_EVEN_SHARE: f64 = 0.95;
const MIN_ROWS_WITH_TABS: usize = 3;
const MIN_ROWS_WITH_HEADER: usize = 5;
const MIN_ROWS_WITHOUT_HEADER: usize = 10;

/// A table whose dialect and columns have been worked out.
pub struct DelimitedTable(RecordFile);

impl Reader for DelimitedTable {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        match study(&data_head(item)) {
            Some(file) => Ok(file.into_recognition(Self)),
            None => Ok(Recognition::No),
        }
    }

    fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault> {
        self.0.read(item, output)
    }

    fn message_within(&self, record: &[u8]) -> Option<Vec<u8>> {
        self.0.message_within(record)
    }
}

fn study(head: &Head) -> Option<RecordFile> {
    if is_declared_prose(head) {
        return None;
    }
    let (start, stated_delimiter) = find_table_start(head);
    let bytes = &head.bytes[start..];
    let given_delimiter = head.options.delimiter.or(stated_delimiter);
    let delimiters = match &given_delimiter {
        Some(delimiter) => std::slice::from_ref(delimiter),
        None if matches!(head.extension, "tsv" | "tab") => b"\t,;|",
        None => b",\t;|",
    };
    let fit = detection::best_dialect(delimiters, bytes, head.is_whole)?;
    let is_declared = is_declared_table(head) || stated_delimiter.is_some();
    if !is_declared && !has_even_rows(&fit) && !opens_with_known_header(head, fit.dialect, bytes) {
        return None;
    }

    let first_rows = fit.dialect.rows(bytes, head.is_whole).take(MAX_STUDIED_ROWS);
    let ranges: Vec<Range<usize>> = first_rows.map(|row| row.range).collect();
    let rows: Vec<Vec<String>> = ranges
        .iter()
        .map(|range| fit.dialect.values(&head.decode(&bytes[range.clone()])))
        .collect();
    let header_index = shape::choose_header(&rows, fit.width, head.options);
    if !is_declared && !looks_like_table(&fit, &rows, header_index) {
        return None;
    }

    // Blank rows are not in the list, so one shows as a gap that is longer than a line ending.
    let gap_before = |index: usize| ranges[index].start - ranges[index - 1].end;
    let line_ending = (1..ranges.len()).map(gap_before).min().unwrap_or(0);
    let TableShape { header, column_names, rows_above, notes } =
        TableShape::new(&rows, fit.width, header_index, |index| gap_before(index) > line_ending);
    let data_offset = ranges[..rows_above].last().map_or(0, |range| range.end);
    let totals = find_totals(head, fit.dialect, &bytes[data_offset..]);
    let layout = TableLayout { dialect: fit.dialect, column_names, header, totals };
    let mut table = RecordFile::study(head, layout, start + data_offset);
    table.notes.extend(notes);
    Some(table)
}

/// The offset of the first row, and the delimiter that a line such as Excel's `sep=;` states.
fn find_table_start(head: &Head) -> (usize, Option<u8>) {
    // The head's start lies after all white space, but a leading tab is an empty cell.
    let tabs = head.bytes[..head.start].iter().rev().take_while(|&&byte| byte == b'\t').count();
    let start = head.start - tabs;
    let (first_line, rest) = split_line(&head.bytes[start..]);
    match *first_line {
        [b's', b'e', b'p', b'=', delimiter] | [b'"', b's', b'e', b'p', b'=', delimiter, b'"']
            if delimiter.is_ascii() =>
        {
            (head.bytes.len() - rest.len(), Some(delimiter))
        }
        _ => (start, None),
    }
}

/// The rows among `bytes` that add up those above them.
fn find_totals(head: &Head, dialect: Dialect, bytes: &[u8]) -> HashSet<Vec<String>> {
    let is_label =
        |cell: &TableCell| str::from_utf8(&bytes[cell.range.clone()]).is_ok_and(totals::is_label);
    let is_filled = |cell: &&TableCell| !bytes[cell.range.clone()].trim_ascii().is_empty();
    let mut found = HashSet::new();
    // Few tables have such a label, and the others are spared the sums.
    if dialect
        .rows(bytes, head.is_whole)
        .any(|row| row.cells.iter().find(is_filled).is_some_and(is_label))
    {
        let mut totals = Totals::default();
        for row in dialect.rows(bytes, head.is_whole) {
            let values = dialect.values(&head.decode(&bytes[row.range]));
            if totals.is_total(&values) {
                found.insert(values);
            }
        }
    }
    found
}

/// An export may end its rows with a separator that its header lacks, so that one row is uneven.
fn opens_with_known_header(head: &Head, dialect: Dialect, bytes: &[u8]) -> bool {
    let Some(row) = dialect.rows(bytes, head.is_whole).next() else { return false };
    shape::find_known_header(&[dialect.values(&head.decode(&bytes[row.range]))]).is_some()
}

/// A quick test, which spares most prose the search for a header.
fn has_even_rows(fit: &DialectFit) -> bool {
    fit.width >= 2 && fit.row_count >= 2 && fit.even_share >= MIN_EVEN_SHARE
}

/// Whether the rows are a table, rather than prose with commas or indents.
fn looks_like_table(fit: &DialectFit, rows: &[Vec<String>], header_index: Option<usize>) -> bool {
    if shape::find_known_header(rows).is_some() {
        return true;
    }
    let filled_rows = rows.iter().filter(|row| count_filled(row) >= 2).count();
    if filled_rows * 100 < rows.len() * MIN_FILLED_ROW_PERCENT {
        return false;
    }
    let has_tabs = fit.dialect.delimiter == b'\t';
    if !has_tabs && fit.spaced_share >= MAX_SPACED_SHARE {
        return false;
    }
    if let Some(index) = header_index
        && index <= MAX_ROWS_ABOVE_KNOWN_HEADER
        && header::has_known_name(&rows[index])
    {
        return true;
    }
    let min_rows = if has_tabs {
        MIN_ROWS_WITH_TABS
    } else if header_index.is_some() {
        MIN_ROWS_WITH_HEADER
    } else {
        MIN_ROWS_WITHOUT_HEADER
    };
    fit.even_share >= PROVING_EVEN_SHARE && fit.row_count >= min_rows
}

//! CSV, TSV and other delimited tables.

mod detection;
mod dialect;
mod header;
mod layout;

use std::ops::Range;

use super::records::{RecordFile, data_head, is_declared_table};
use crate::ingest::fault::Fault;
use crate::ingest::options::Options;
use crate::ingest::reader::{Head, Item, Output, Reader, Recognition};
use crate::ingest::text::lines::split_line;
use detection::DialectFit;
use header::count_filled;
use layout::TableLayout;

/// Formats of prose, which may contain a table but never are one.
const PROSE_EXTENSIONS: [&str; 5] = ["md", "markdown", "rst", "org", "tex"];

/// The header is found by comparing it with this many rows.
const MAX_STUDIED_ROWS: usize = 100;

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

const NO_HEADER_NOTE: &str =
    "no header row, so columns are named 1, 2, ...; --header overrides that";
const TITLE_ROWS_NOTE: &str = "the title rows above the table were passed over";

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
    if PROSE_EXTENSIONS.contains(&head.extension) {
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
    if !is_declared && !has_even_rows(&fit) {
        return None;
    }

    let first_rows = fit.dialect.rows(bytes, head.is_whole).take(MAX_STUDIED_ROWS);
    let ranges: Vec<Range<usize>> = first_rows.map(|row| row.range).collect();
    let rows: Vec<Vec<String>> = ranges
        .iter()
        .map(|range| fit.dialect.values(&head.decode(&bytes[range.clone()])))
        .collect();
    let header_index = choose_header(&rows, fit.width, head.options);
    if !is_declared && !looks_like_table(&fit, &rows, header_index) {
        return None;
    }

    let title_rows = header_index.unwrap_or_else(|| count_title_rows(&rows, &ranges, fit.width));
    let (data_rows, data_offset) = match header_index {
        Some(index) => (&rows[index + 1..], ranges[index].end),
        None => (&rows[title_rows..], ranges.get(title_rows).map_or(0, |range| range.start)),
    };
    let header = header_index.map(|index| rows[index].clone());
    let column_names = header::column_names(header.as_deref(), data_rows, fit.width);
    let layout = TableLayout { dialect: fit.dialect, column_names, header };
    let mut table = RecordFile::study(head, layout, start + data_offset);
    if header_index.is_none() {
        table.notes.push(NO_HEADER_NOTE.to_owned());
    }
    if title_rows > 0 {
        table.notes.push(TITLE_ROWS_NOTE.to_owned());
    }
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

fn choose_header(rows: &[Vec<String>], width: usize, options: &Options) -> Option<usize> {
    if options.no_header {
        return None;
    }
    let found = header::find_header(rows);
    if found.is_none() && options.header {
        return rows.iter().position(|row| row.len() >= width);
    }
    found
}

/// In a table without a header: how many sparse rows at the top are set off by a blank row.
fn count_title_rows(rows: &[Vec<String>], ranges: &[Range<usize>], width: usize) -> usize {
    let top_rows = rows.iter().take(header::MAX_TITLE_ROWS);
    let sparse_rows = top_rows.take_while(|row| count_filled(row) < width).count();
    if sparse_rows == 0 || sparse_rows == rows.len() {
        return 0;
    }
    // Blank rows are not in the list, so one shows as a gap that is longer than a line ending.
    let gap_before = |index: usize| ranges[index].start - ranges[index - 1].end;
    let line_ending = (1..ranges.len()).map(gap_before).min().unwrap_or(0);
    if gap_before(sparse_rows) > line_ending { sparse_rows } else { 0 }
}

/// A quick test, which spares most prose the search for a header.
fn has_even_rows(fit: &DialectFit) -> bool {
    fit.width >= 2 && fit.row_count >= 2 && fit.even_share >= MIN_EVEN_SHARE
}

/// Whether the rows are a table, rather than prose with commas or indents.
fn looks_like_table(fit: &DialectFit, rows: &[Vec<String>], header_index: Option<usize>) -> bool {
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

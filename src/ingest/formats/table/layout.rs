//! Cutting a table into rows, and naming their cells.

use std::collections::HashSet;

use super::dialect::{Dialect, TableCell};
use super::header::count_filled;
use super::totals;
use crate::ingest::fault::Fault;
use crate::ingest::formats::fields::RecordFields;
use crate::ingest::formats::records::{MARKDOWN_FENCE, RecordLayout};
use crate::ingest::reader::Cut;
use crate::ingest::text::tidy::DOS_END_OF_FILE;

/// A line in the middle of a file is taken for the start of a row if at least `MIN_PROVING_ROWS`
/// sound rows follow it, and no unsound one is among the next `MAX_PROVING_ROWS`. The lines inside
/// a quoted cell seldom keep that up.
const MIN_PROVING_ROWS: usize = 4;
const MAX_PROVING_ROWS: usize = 50;

/// The search gives up after this many lines, because each costs up to `MAX_PROVING_ROWS` rows.
const MAX_TRIED_LINES: usize = 200;

pub struct TableLayout {
    pub dialect: Dialect,
    /// There is always at least one.
    pub column_names: Vec<String>,
    /// The header as written. Files that were joined together repeat it.
    pub header: Option<Vec<String>>,
    /// The rows in the head of the file that add up those above them.
    pub totals: HashSet<Vec<String>>,
}

impl RecordLayout for TableLayout {
    fn cut(&self, bytes: &[u8], is_last: bool) -> Option<Cut> {
        let row = self.dialect.row_at(bytes, 0, is_last)?;
        let next = (row.range.end + 1).min(bytes.len());
        Some(Cut { piece: row.range, next })
    }

    fn fields(&self, record: &str) -> Result<RecordFields, Fault> {
        let row = record.trim_start_matches('\u{FEFF}').trim_end_matches(DOS_END_OF_FILE);
        let mut values = self.dialect.values(row);
        let is_repeated_header = self.header.as_ref() == Some(&values);
        if count_filled(&values) == 0 || is_repeated_header || record == MARKDOWN_FENCE {
            return Ok(RecordFields::new());
        }
        if self.totals.contains(&values) {
            return Err(totals::fault());
        }
        if values.len() > self.column_names.len() {
            self.merge_extra_cells(&mut values);
        }
        Ok(self.column_names.iter().cloned().zip(values).collect())
    }

    fn find_start(&self, bytes: &[u8]) -> Option<usize> {
        let line_starts = memchr::memchr_iter(b'\n', bytes).map(|at| at + 1);
        line_starts.take(MAX_TRIED_LINES).find(|&start| self.starts_with_row(&bytes[start..]))
    }
}

impl TableLayout {
    /// Extra cells come from delimiters that were not quoted, most often in a last column of text.
    fn merge_extra_cells(&self, values: &mut Vec<String>) {
        let delimiter = char::from(self.dialect.delimiter);
        let pieces = values.split_off(self.column_names.len() - 1);
        let merged = pieces.join(&delimiter.to_string());
        values.push(merged.trim_end_matches(delimiter).to_owned());
    }

    /// Whether the bytes start with a row, rather than in the middle of a quoted cell.
    fn starts_with_row(&self, bytes: &[u8]) -> bool {
        let mut sound_rows = 0;
        for row in self.dialect.rows(bytes, false).take(MAX_PROVING_ROWS) {
            let has_stray_quote = row.cells.iter().any(|cell| self.has_stray_quote(cell, bytes));
            if has_stray_quote || row.cells.len() != self.column_names.len() {
                return false;
            }
            sound_rows += 1;
        }
        sound_rows >= MIN_PROVING_ROWS
    }

    /// Whether a cell ends with a quote that it did not open.
    fn has_stray_quote(&self, cell: &TableCell, bytes: &[u8]) -> bool {
        let quote = self.dialect.quote;
        let value = &bytes[cell.range.clone()];
        !cell.is_quoted
            && value.ends_with(&[quote])
            && memchr::memchr_iter(quote, value).count() % 2 == 1
    }
}

//! Where a table's data starts and what its columns are called, whether it is text or a sheet.

use super::{extra_rows, header};
use crate::ingest::formats::fields::Profile;
use crate::ingest::options::Options;

/// The header is found by comparing it with this many rows.
pub const MAX_STUDIED_ROWS: usize = 100;

const NO_HEADER_NOTE: &str =
    "no header row, so columns are named 1, 2, ...; --header overrides that";
const TITLE_ROWS_NOTE: &str = "the title rows above the table were passed over";
const EXTRA_ROWS_NOTE: &str = "the rows of units or questions below the header were passed over";

pub struct TableShape {
    /// The header as written. Files that were joined together repeat it.
    pub header: Option<Vec<String>>,
    /// There is always at least one.
    pub column_names: Vec<String>,
    /// How many rows stand above the data.
    pub rows_above: usize,
    pub notes: Vec<String>,
}

impl TableShape {
    /// `rows` are the first that are not blank, and are usually `width` cells wide. `follows_blank`
    /// says whether a blank row stood before the one at an index.
    pub fn new(
        rows: &[Vec<String>],
        width: usize,
        header_index: Option<usize>,
        follows_blank: impl Fn(usize) -> bool,
    ) -> Self {
        let title_rows =
            header_index.unwrap_or_else(|| count_title_rows(rows, width, follows_blank));
        let header = header_index.map(|index| rows[index].clone());
        let mut rows_above = title_rows + usize::from(header.is_some());
        let mut notes = Vec::new();
        match &header {
            Some(header) => {
                let extra_rows = extra_rows::count(header, &rows[rows_above..]);
                rows_above += extra_rows;
                if extra_rows > 0 {
                    notes.push(EXTRA_ROWS_NOTE.to_owned());
                }
            }
            None => notes.push(NO_HEADER_NOTE.to_owned()),
        }
        if title_rows > 0 {
            notes.push(TITLE_ROWS_NOTE.to_owned());
        }
        let column_names = header::column_names(header.as_deref(), &rows[rows_above..], width);
        Self { header, column_names, rows_above, notes }
    }
}

/// The index of the row that is the header of a known export.
pub fn find_known_header(rows: &[Vec<String>]) -> Option<usize> {
    rows.iter().take(header::MAX_TITLE_ROWS).position(|row| {
        let names: Vec<&str> = row.iter().map(String::as_str).collect();
        Profile::for_names(&names).is_some()
    })
}

pub fn choose_header(rows: &[Vec<String>], width: usize, options: &Options) -> Option<usize> {
    if options.no_header {
        return None;
    }
    let found = find_known_header(rows).or_else(|| header::find_header(rows));
    if found.is_none() && options.header {
        return rows.iter().position(|row| row.len() >= width);
    }
    found
}

/// In a table without a header: how many sparse rows at the top are set off by a blank row.
fn count_title_rows(
    rows: &[Vec<String>],
    width: usize,
    follows_blank: impl Fn(usize) -> bool,
) -> usize {
    let top_rows = rows.iter().take(header::MAX_TITLE_ROWS);
    let sparse_rows = top_rows.take_while(|row| header::count_filled(row) < width).count();
    let is_set_off = (1..rows.len()).contains(&sparse_rows) && follows_blank(sparse_rows);
    if is_set_off { sparse_rows } else { 0 }
}

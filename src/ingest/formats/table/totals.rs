//! Telling a row of totals from a row that is merely called "total".

use crate::ingest::fault::Fault;
use crate::ingest::formats::fields::count_words;

/// What spreadsheets call a row of sums, in lower case.
const LABELS: &str = "total|totals|sum|grand total|subtotal|summe|gesamt|gesamtergebnis|\
    gesamtsumme|total général|total general|totale|totaal|suma|summa|totalt|razem|итого|всего|\
    合计|合計|总计|總計|합계";

/// A cell shows its number rounded to cents at the least, so each may be this far off.
const ROUNDING_ERROR: f64 = 0.005;

/// The sums of the columns of a table, as far as it has been read.
#[derive(Default)]
pub struct Totals {
    since_top: Sums,
    since_last_total: Sums,
}

#[derive(Default)]
struct Sums {
    rows: usize,
    columns: Vec<ColumnSum>,
}

#[derive(Clone, Copy, Default)]
struct ColumnSum {
    /// With a decimal point, and with a decimal comma. `1.234` may have either.
    sums: [f64; 2],
    numbers: usize,
}

/// How a row of totals is named as not read.
pub fn fault() -> Fault {
    Fault::Unsupported("a row of totals".to_owned())
}

impl Totals {
    /// Takes the next row, and returns whether it adds up those above it.
    pub fn is_total(&mut self, row: &[String]) -> bool {
        if may_be_total(row)
            && (self.since_top.match_row(row) || self.since_last_total.match_row(row))
        {
            self.since_last_total = Sums::default();
            return true;
        }
        self.since_top.add(row);
        self.since_last_total.add(row);
        false
    }
}

impl Sums {
    fn add(&mut self, row: &[String]) {
        self.rows += 1;
        self.columns.resize(self.columns.len().max(row.len()), ColumnSum::default());
        for (cell, column) in row.iter().zip(&mut self.columns) {
            if let Some([with_point, with_comma]) = readings(cell) {
                column.sums[0] += with_point;
                column.sums[1] += with_comma;
                column.numbers += 1;
            }
        }
    }

    /// Whether at least half of the row's numbers add up. The others may be means or shares.
    fn match_row(&self, row: &[String]) -> bool {
        let mut numbers = 0;
        let mut matches = 0;
        for (cell, column) in row.iter().zip(&self.columns) {
            let Some(readings) = readings(cell) else { continue };
            numbers += 1;
            // Below a column of words, a total counts the rows.
            let expected = if column.numbers == 0 { [self.rows as f64; 2] } else { column.sums };
            let tolerance = (ROUNDING_ERROR * (column.numbers + 1) as f64).min(0.5);
            if (0..2).any(|way| (readings[way] - expected[way]).abs() < tolerance) {
                matches += 1;
            }
        }
        // One row that repeats another is no sum.
        self.rows > 1 && matches > 0 && matches * 2 >= numbers
    }
}

/// Whether a row is a label such as "Total", followed only by numbers.
fn may_be_total(row: &[String]) -> bool {
    let mut filled = row.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty());
    filled.next().is_some_and(is_label) && filled.all(|cell| count_words(cell) == 0)
}

pub fn is_label(cell: &str) -> bool {
    const MAX_LABEL_BYTES: usize = 20;
    if cell.len() > MAX_LABEL_BYTES {
        return false;
    }
    let cell = cell.trim().trim_end_matches(':').to_lowercase();
    LABELS.split('|').any(|label| label == cell)
}

/// The number in a cell, read with a decimal point and with a decimal comma.
fn readings(cell: &str) -> Option<[f64; 2]> {
    if cell.contains(|c: char| c.is_alphabetic() || c == '/' || c == ':') {
        return None;
    }
    let read = |decimal_mark: char| {
        let kept = cell.chars().filter_map(|c| match c {
            '0'..='9' | '-' => Some(c),
            '−' | '(' => Some('-'),
            _ if c == decimal_mark => Some('.'),
            _ => None,
        });
        kept.collect::<String>().parse::<f64>().ok()
    };
    match (read('.'), read(',')) {
        (None, None) => None,
        (with_point, with_comma) => {
            Some([with_point, with_comma].map(|number| number.unwrap_or(f64::NAN)))
        }
    }
}

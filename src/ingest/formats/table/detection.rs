//! Finding the dialect in which a table's rows come out even.

use memchr::memmem;

use super::dialect::Dialect;

/// Each dialect is tried on this many rows, which is plenty to tell even from uneven.
const MAX_TRIED_ROWS: usize = 200;

// A dialect's score is the share of its rows that have the commonest width, adjusted as follows.

/// Short rows may be titles or lack their last cells, but long rows were split wrongly.
const LONG_ROW_PENALTY: f64 = 0.5;

/// Well-formed quotes show that both the quote and the delimiter are right.
const QUOTED_CELL_BONUS: f64 = 0.2;

/// A delimiter that is followed by a space is more likely the punctuation of a sentence.
const SPACED_DELIMITER_PENALTY: f64 = 0.25;

/// Between equally even dialects, the one that finds more columns wins. The bonus is capped so that
/// it stays a tie-breaker.
const COLUMN_BONUS: f64 = 0.005;
const MAX_REWARDED_COLUMNS: usize = 10;

/// A delimiter that never occurs gives perfectly even rows, which proves nothing.
const SINGLE_COLUMN_PENALTY: f64 = 0.7;

/// What remains of a tie goes to the more usual delimiter.
const DELIMITER_RANK_PENALTY: f64 = 0.001;

/// How a table comes out in one dialect.
#[derive(Clone, Copy, Debug)]
pub struct DialectFit {
    pub dialect: Dialect,
    /// The commonest number of cells in a row.
    pub width: usize,
    pub row_count: usize,
    /// The share of the rows that have the commonest width.
    pub even_share: f64,
    /// The share of the delimiters that are followed by a space.
    pub spaced_share: f64,
    score: f64,
}

/// The best dialect with one of these delimiters, which are listed with the most usual first.
pub fn best_dialect(delimiters: &[u8], bytes: &[u8], is_last: bool) -> Option<DialectFit> {
    let mut best: Option<DialectFit> = None;
    for (rank, &delimiter) in delimiters.iter().enumerate() {
        // The first is always tried, for the sake of tables with one column.
        if rank > 0 && memchr::memchr(delimiter, bytes).is_none() {
            continue;
        }
        for dialect in possible_dialects(delimiter, bytes) {
            let mut fit = measure(dialect, bytes, is_last);
            fit.score -= rank as f64 * DELIMITER_RANK_PENALTY;
            if best.is_none_or(|best| fit.score > best.score) {
                best = Some(fit);
            }
        }
    }
    best
}

/// The standard way of quoting, and the others of which the bytes show some sign.
fn possible_dialects(delimiter: u8, bytes: &[u8]) -> Vec<Dialect> {
    let standard = Dialect { delimiter, quote: b'"', has_backslash_escapes: false };
    let mut dialects = vec![standard];
    if memchr::memchr(b'\'', bytes).is_some() {
        dialects.push(Dialect { quote: b'\'', ..standard });
    }
    if memmem::find(bytes, b"\\\"").is_some() {
        dialects.push(Dialect { has_backslash_escapes: true, ..standard });
    }
    dialects
}

fn measure(dialect: Dialect, bytes: &[u8], is_last: bool) -> DialectFit {
    let mut widths = Vec::new();
    let mut quoted_cells = 0;
    let mut spaced_cells = 0;
    let mut half_quoted_cells = 0;
    for row in dialect.rows(bytes, is_last).take(MAX_TRIED_ROWS) {
        widths.push(row.cells.len());
        for cell in row.cells {
            if cell.is_quoted {
                quoted_cells += 1;
                continue;
            }
            let value = &bytes[cell.range];
            if value.starts_with(b" ") {
                spaced_cells += 1;
            }
            if value.starts_with(b"\"") != value.ends_with(b"\"") {
                half_quoted_cells += 1;
            }
        }
    }

    let row_count = widths.len();
    let cell_count: usize = widths.iter().sum();
    let width = commonest_width(&widths);
    let even_share = share(widths.iter().filter(|&&other| other == width).count(), row_count);
    let long_share = share(widths.iter().filter(|&&other| other > width).count(), row_count);
    let spaced_share = share(spaced_cells, cell_count - row_count);

    let mut score = even_share;
    score -= LONG_ROW_PENALTY * long_share;
    score += QUOTED_CELL_BONUS * share(quoted_cells, cell_count);
    score -= share(half_quoted_cells, cell_count);
    score -= SPACED_DELIMITER_PENALTY * spaced_share;
    score += COLUMN_BONUS * width.min(MAX_REWARDED_COLUMNS) as f64;
    if width <= 1 {
        score -= SINGLE_COLUMN_PENALTY;
    }
    DialectFit { dialect, width, row_count, even_share, spaced_share, score }
}

fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

/// A tie goes to the width of the last row, since titles stand at the top, and then to the wider.
fn commonest_width(widths: &[usize]) -> usize {
    let last = widths.last().copied();
    let mut sorted = widths.to_vec();
    sorted.sort_unstable();
    let runs = sorted.chunk_by(|a, b| a == b);
    runs.max_by_key(|run| (run.len(), Some(run[0]) == last)).map_or(0, |run| run[0])
}

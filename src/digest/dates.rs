//! When a set's documents were written.

use crate::document::Row;
use crate::index::Index;

/// More bars than the widest chart has.
const BINS: usize = 48;
/// The period is judged by about this many documents.
const PERIOD_SAMPLE: usize = 4000;
/// At each end, one date in this many is taken for that of a wrong clock.
const STRAY_DATES: usize = 500;

/// The span of a set's dates, without the few that a wrong clock put far outside it.
pub fn period(index: &Index, rows: &[Row]) -> Option<(i64, i64)> {
    if !index.about().has_dates {
        return None;
    }
    let sample = rows.iter().step_by(rows.len() / PERIOD_SAMPLE + 1);
    let mut dates: Vec<i64> = sample.filter_map(|&row| index.date(row)).collect();
    dates.sort_unstable();
    let strays = dates.len() / STRAY_DATES;
    Some((*dates.get(strays)?, dates[dates.len() - 1 - strays]))
}

/// How many of the rows fall into each equal part of a period.
pub fn histogram(index: &Index, rows: &[Row], (first, last): (i64, i64)) -> Vec<u32> {
    let bins_per_second = BINS as f64 / (last - first + 1) as f64;
    let mut counts = vec![0; BINS];
    for date in rows.iter().filter_map(|&row| index.date(row)) {
        let bin = ((date - first) as f64 * bins_per_second) as usize;
        counts[bin.min(BINS - 1)] += 1;
    }
    counts
}

/// The earliest and the latest date of the rows.
pub fn first_and_last(index: &Index, rows: &[Row]) -> Option<(i64, i64)> {
    let mut dates = rows.iter().filter_map(|&row| index.date(row));
    let first = dates.next()?;
    Some(dates.fold((first, first), |(from, to), date| (from.min(date), to.max(date))))
}

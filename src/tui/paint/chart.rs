//! Bars, histograms and gauges in block characters.

use std::time::Duration;

use ratatui::text::{Line, Span};

use super::style::{ACCENT, CHART, FAINT};
use crate::browse::{Histogram, Period};
use crate::progress::Status;
use crate::text::{BAR_LEVELS, counted, format_date, format_month, format_year, grouped};

/// A few wider bars would be taken for many.
const MAX_BAR_WIDTH: usize = 4;
/// Fewer bars than the first show no shape. The axis gets shorter to leave room for the second.
const MIN_SPARKLINE_BARS: usize = 4;
const GOOD_SPARKLINE_BARS: usize = 10;
const MAX_SPARKLINE_BARS: usize = 30;
/// The axis of a longer period gives only months, or only years.
const MAX_DAYS_FOR_FULL_DATES: i64 = 90;
const MAX_DAYS_FOR_MONTHS: i64 = 5 * 365;

/// A bar for a share between 0 and 1; anything above 0 is visible.
pub fn bar(share: f64, room: usize) -> Span<'static> {
    Span::styled("━".repeat((share.clamp(0.0, 1.0) * room as f64).ceil() as usize), CHART)
}

/// A bar on a track of fixed length.
fn gauge(share: f64, room: usize) -> [Span<'static>; 2] {
    let done = bar(share, room);
    let rest = Span::styled("─".repeat(room.saturating_sub(done.width())), FAINT);
    [done, rest]
}

/// The width of each of so many bars within so many columns.
pub fn bar_width(bars: usize, columns: usize) -> usize {
    (columns / bars.max(1)).clamp(1, MAX_BAR_WIDTH)
}

/// Counts as bars of one width within so many columns, as rows from the top down. Only a count of
/// zero is blank.
pub fn bar_rows(counts: &[usize], columns: usize, rows: usize) -> Vec<String> {
    let bar_width = bar_width(counts.len(), columns);
    let highest = counts.iter().copied().fold(1, usize::max);
    let mut lines = Vec::new();
    for row in (0..rows).rev() {
        let mut line = String::new();
        for count in counts {
            let eighths = (count * rows * 8).div_ceil(highest);
            let level = BAR_LEVELS[eighths.saturating_sub(row * 8).min(8)];
            line.extend(std::iter::repeat_n(level, bar_width));
        }
        lines.push(line);
    }
    lines
}

/// The two ends of a period as finely as suits its length, in at most `room` cells together if years
/// alone fit in that.
fn axis(period: Period, room: usize) -> [String; 2] {
    let ends = [period.first, period.last];
    if period.days() <= MAX_DAYS_FOR_FULL_DATES && room >= 2 * "2004-03-01".len() {
        ends.map(format_date)
    } else if period.days() <= MAX_DAYS_FOR_MONTHS && room >= 2 * "2004-03".len() {
        ends.map(format_month)
    } else {
        ends.map(format_year)
    }
}

/// The room in which a sparkline has both a good shape and its finest axis.
pub fn good_sparkline_width(histogram: &Histogram) -> usize {
    axis(histogram.period, usize::MAX).concat().len() + GOOD_SPARKLINE_BARS + 2
}

/// A histogram on one row between the ends of its period, such as `2004 ▁▃█▂ 2009`. It is empty if
/// there is too little room, as bars without their years would say nothing.
pub fn sparkline(histogram: &Histogram, room: usize) -> Line<'static> {
    if histogram.counts.len() == 1 {
        let day = histogram.dates.map(|(first, _)| format_date(first));
        return Span::styled(day.unwrap_or_default(), FAINT).into();
    }
    let [first, last] = axis(histogram.period, room.saturating_sub(GOOD_SPARKLINE_BARS + 2));
    let columns = room.saturating_sub(first.len() + last.len() + 2).min(MAX_SPARKLINE_BARS);
    if columns < MIN_SPARKLINE_BARS {
        return Line::default();
    }
    let bars = bar_rows(&histogram.bars(columns).counts, columns, 1).concat();
    Line::from(vec![
        Span::styled(first + " ", FAINT),
        Span::styled(bars, CHART),
        Span::styled(format!(" {last}"), FAINT),
    ])
}

/// A histogram of so many rows, with its axis, its scale and what it leaves out below it.
pub fn timeline(histogram: &Histogram, width: usize, rows: usize) -> Vec<Line<'static>> {
    let mut lines = Vec::new();
    let mut notes = Vec::new();
    if histogram.counts.len() == 1 {
        notes.push(histogram.describe());
    } else {
        let bars = histogram.bars(width);
        for row in bar_rows(&bars.counts, width, rows) {
            lines.push(Line::from(Span::styled(row, CHART)));
        }
        let drawn_width = lines.first().map_or(0, Line::width);
        let [first, last] = axis(histogram.period, drawn_width.saturating_sub(1));
        let indent = drawn_width.saturating_sub(last.len()).max(first.len() + 1);
        notes.push(format!("{first:indent$}{last}"));
        let highest = grouped(bars.counts.iter().copied().max().unwrap_or(0));
        notes.push(format!("up to {highest} in {}", histogram.describe_bins(bars.bins_per_bar)));
        notes.extend(histogram.describe_strays());
    }
    lines.extend(notes.into_iter().map(|note| Line::from(Span::styled(note, FAINT))));
    lines
}

/// The stage of some work, a gauge of this width, and the number of documents read.
pub fn progress(status: Status, gauge_width: usize) -> Vec<Span<'static>> {
    let mut spans = vec![format!("{} ", status.stage).into()];
    if let Some(done) = status.fraction {
        spans.extend(gauge(done, gauge_width));
        spans.push(format!(" {:2.0}% ", (done * 100.0).floor()).into());
    }
    if status.documents > 0 {
        spans.push(Span::styled(counted(status.documents as usize, "document"), FAINT));
    }
    spans
}

/// A sign of life for work that has taken this long.
pub fn spinner(elapsed: Duration) -> Span<'static> {
    let frames = ["▁▃▆", "▃▆▃", "▆▃▁", "▃▁▃"];
    Span::styled(frames[(elapsed.as_millis() / 200) as usize % frames.len()], ACCENT)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_histogram_shows_the_smallest_count_and_leaves_gaps_empty() {
        assert_eq!(bar_rows(&[1, 0, 800], 3, 1), ["▁ █"]);
        assert_eq!(bar_rows(&[1, 4], 5, 2), ["  ██", "▄▄██"]);
    }
}

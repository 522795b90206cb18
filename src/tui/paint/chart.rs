//! Bars, histograms and gauges in block characters.

use std::time::Duration;

use ratatui::text::Span;

use super::style::{ACCENT, CHART, FAINT};
use crate::progress::Status;
use crate::text::counted;

const LEVELS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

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

/// Counts spread over so many columns, as rows from the top down.
pub fn histogram(counts: &[u32], columns: usize, rows: usize) -> Vec<String> {
    let mean = |column: usize| {
        let start = column * counts.len() / columns;
        let end = ((column + 1) * counts.len() / columns).max(start + 1);
        let bins = counts.get(start..end).unwrap_or_default();
        bins.iter().copied().map(f64::from).sum::<f64>() / (end - start) as f64
    };
    let means: Vec<f64> = (0..columns).map(mean).collect();
    let highest = means.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let mut lines = Vec::new();
    for row in (0..rows).rev() {
        let mut line = String::new();
        for mean in &means {
            let eighths = (mean / highest * (rows * 8) as f64).ceil() as usize;
            line.push(LEVELS[eighths.saturating_sub(row * 8).min(8)]);
        }
        lines.push(line);
    }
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
        assert_eq!(histogram(&[1, 1, 0, 0, 800, 800], 3, 1), ["▁ █"]);
        assert_eq!(histogram(&[1, 4], 4, 2), ["  ██", "▄▄██"]);
    }
}

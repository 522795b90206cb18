//! A pane's topics as lines with bars and sizes.

use std::ops::Range;

use ratatui::text::{Line, Span};

use crate::browse::Digest;
use crate::text::grouped;
use crate::tui::paint::style::{FAINT, MARK, TERM};
use crate::tui::paint::{chart, text};

/// The bars take one column in this many, and leave the rest to the labels.
const COLUMNS_PER_BAR_CELL: usize = 5;
const MAX_BAR_WIDTH: usize = 16;
/// No label is longer, so a wider column would only part it from its bar.
const MAX_LABEL_WIDTH: usize = 32;

/// How many lines all of a pane's topics take, with the line for what is in none of them.
pub fn line_count(pane: &Digest) -> usize {
    if pane.topics.is_empty() {
        0
    } else {
        pane.topics.len() + usize::from(pane.outside_topics() > 0)
    }
}

/// The indexes of the topics that fit into so many rows: the largest, unless the focused one would
/// then be out of sight.
pub fn in_sight(pane: &Digest, rows: usize, focus: Option<usize>) -> Range<usize> {
    if line_count(pane) <= rows {
        return 0..pane.topics.len();
    }
    let count = rows.saturating_sub(1).max(1);
    let end = count.max(focus.map_or(0, |focus| focus + 1));
    end - count..end
}

/// A line for each of some topics, and one for the rest of the pane, so that the sizes add up to
/// the pane's. `marked` has the indexes of the marked topics.
pub fn lines(
    pane: &Digest,
    shown: Range<usize>,
    marked: &[usize],
    width: usize,
) -> Vec<Line<'static>> {
    if shown.is_empty() {
        return Vec::new();
    }
    let topics = &pane.topics[shown.clone()];
    let rest = pane.size - topics.iter().map(|topic| topic.size).sum::<usize>();
    let largest = topics.iter().map(|topic| topic.size).fold(rest, usize::max);
    let size_width = grouped(largest).len();
    let bar_width = (width / COLUMNS_PER_BAR_CELL).min(MAX_BAR_WIDTH);
    let label_width = width.saturating_sub(bar_width + size_width + 2).min(MAX_LABEL_WIDTH);

    let line = |mut label: Line<'static>, size: usize| {
        let bar = chart::bar(size as f64 / largest as f64, bar_width);
        let size_column = bar_width - bar.width() + 1 + size_width;
        label.push_span(" ".repeat((label_width + 1).saturating_sub(label.width())));
        label.push_span(bar);
        label.push_span(format!("{:>size_column$}", grouped(size)));
        label
    };
    let mut lines = Vec::new();
    for (index, topic) in shown.zip(topics) {
        let mark = Span::styled(if marked.contains(&index) { "✓ " } else { "" }, MARK);
        let label = text::fit_label(&topic.label, label_width.saturating_sub(mark.width()));
        lines.push(line(Line::from(vec![mark, Span::styled(label, TERM)]), topic.size));
    }
    if rest > 0 {
        let label = name_of_rest(pane.topics.len() - topics.len(), pane.outside_topics());
        lines.push(line(text::clip(text::styled(label, FAINT), label_width), rest));
    }
    lines
}

fn name_of_rest(hidden_topics: usize, outside_topics: usize) -> String {
    match (hidden_topics, outside_topics) {
        (0, _) => "other".to_owned(),
        (hidden, 0) => format!("{hidden} more"),
        (hidden, _) => format!("{hidden} more + other"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::browse::Topic;

    fn shown(size: usize, rows: usize, focus: Option<usize>) -> Vec<String> {
        let topics = [("crude oil, OPEC quotas", 600), ("car sales", 300), ("gas", 100)];
        let topics = topics.map(|(label, size)| Topic { label: label.into(), size }).into();
        let pane = Digest { size, topics, ..Digest::default() };
        lines(&pane, in_sight(&pane, rows, focus), &[1], 30).iter().map(Line::to_string).collect()
    }

    #[test]
    fn the_sizes_add_up_to_the_pane_however_many_topics_fit() {
        let oil = "crude oil…          ━━━━━━ 600";
        let cars = "✓ car sales         ━━━    300";
        let gas = "gas                 ━      100";
        assert_eq!(shown(1000, 3, None), [oil, cars, gas]);
        assert_eq!(shown(1000, 2, None), [oil, "2 more              ━━━━   400"]);
        assert_eq!(shown(1200, 3, None), [oil, cars, "1 more + other      ━━━    300"]);
        assert_eq!(shown(1200, 9, None), [oil, cars, gas, "other               ━━     200"]);
        assert_eq!(shown(1000, 2, Some(2)), [gas, "2 more              ━━━━━━ 900"]);
    }
}

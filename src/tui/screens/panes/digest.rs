//! A cluster's digest: briefly for its pane, in detail, and as plain text.

use ratatui::text::{Line, Span};

use super::topics;
use crate::browse::{Digest, Example, Scatter};
use crate::text::{counted, grouped};
use crate::tui::paint::style::{FAINT, STRONG, TERM};
use crate::tui::paint::{chart, text};

/// The detail starts with the pane's size, a blank line and a heading.
pub const FIRST_TOPIC_LINE: usize = 3;
/// The chart of dates is left out of a detail that would have fewer rows than this for the rest.
const MIN_ROWS_FOR_SECTIONS: usize = 4;
const DETAIL_CHART_ROWS: usize = 2;
const MAX_TERM_WIDTH: usize = 28;
/// The detail names this many sources and this many authors, where it has room.
const MAX_NAMES: usize = 5;

/// A single source is not worth naming in every pane.
fn has_several_sources(scatter: &Scatter) -> bool {
    let mut names = scatter.panes.iter().flat_map(|pane| &pane.sources).map(|(name, _)| name);
    let Some(first) = names.next() else { return false };
    names.any(|name| name != first)
}

/// As many terms as fit into so many rows.
pub fn term_lines(pane: &Digest, width: usize, rows: usize) -> Vec<Line<'static>> {
    let rows = text::flow(pane.terms.iter().map(|term| &term.text), width, rows);
    rows.into_iter().map(|row| text::styled(row, TERM)).collect()
}

/// The main sources and the chart of dates, for the two ends of a pane's lower border.
pub fn footer(pane: &Digest, scatter: &Scatter, room: usize) -> (Line<'static>, Line<'static>) {
    let names_sources = has_several_sources(scatter);
    // Every pane's chart has the same width, so that they can be compared.
    let chart = match &pane.histogram {
        Some(histogram) if names_sources => {
            let share = chart::good_sparkline_width(histogram).max(room / 2);
            chart::sparkline(histogram, share.min(room))
        }
        Some(histogram) => chart::sparkline(histogram, room),
        None => Line::default(),
    };
    let room = room.saturating_sub(chart.width());
    let sources = pane
        .sources
        .iter()
        .map(|(name, count)| format!("{name} {}", text::percent(*count, pane.size)));
    let mut sources = text::flow(sources, room, 1).concat();
    // Without its share, a name would claim the whole pane.
    if !names_sources || text::width(&sources) > room {
        sources.clear();
    }
    (text::styled(sources, FAINT), chart)
}

pub fn example_lines(pane: &Digest, width: usize) -> Vec<Line<'static>> {
    pane.examples.iter().map(|example| example_line(example, width)).collect()
}

fn example_line(example: &Example, width: usize) -> Line<'static> {
    let size =
        if example.thread_size > 1 { format!(" ({})", example.thread_size) } else { "".into() };
    let mut line = text::clip(example.title.as_str().into(), width.saturating_sub(size.len()));
    line.push_span(Span::styled(size, FAINT));
    line
}

/// A part of the detail, which is left out if it has no lines.
struct DetailSection {
    heading: &'static str,
    lines: Vec<Line<'static>>,
    /// When room is short, the section whose lines cost the most in all loses one.
    line_cost: usize,
}

impl DetailSection {
    fn new(heading: &'static str, line_cost: usize, lines: Vec<Line<'static>>) -> Self {
        Self { heading, lines, line_cost }
    }

    /// With its heading and the blank row above that.
    fn height(&self) -> usize {
        if self.lines.is_empty() { 0 } else { self.lines.len() + 2 }
    }
}

/// Everything about a pane, with each section shortened so that the whole fits the height. The
/// topics are never shortened, since they can be chosen.
pub fn detail(
    pane: &Digest,
    scatter: &Scatter,
    marked_topics: &[usize],
    width: usize,
    height: usize,
) -> Vec<Line<'static>> {
    let share = text::percent(pane.size, scatter.documents);
    let mut lines = vec![format!("{}, {share}", counted(pane.size, "document")).into()];
    // Beside the bars of topics, those of terms would be taken for sizes too.
    let terms = if pane.topics.is_empty() {
        term_bars(pane, width)
    } else {
        lines.extend([Line::default(), text::styled("Topics", STRONG)]);
        lines.extend(topics::lines(pane, 0..pane.topics.len(), marked_topics, width));
        term_lines(pane, width, usize::MAX)
    };

    let sources = if has_several_sources(scatter) { &pane.sources[..] } else { &[] };
    let sources = sources.iter().map(|(name, count)| (name.as_str(), *count));
    let authors = pane.authors.iter().map(|(name, count)| (text::author_name(name), *count));
    // Terms tell the most, so they keep three rows for each one that the names keep.
    let mut sections = vec![
        DetailSection::new("Terms", 2, terms),
        DetailSection::new("Typical", 3, example_lines(pane, width)),
        DetailSection::new("Sources", 6, name_counts(sources, width)),
        DetailSection::new("Authors", 6, name_counts(authors, width)),
    ];
    // The chart is of no use in part, so it is never shortened.
    let mut dates = DetailSection::new("Dates", 0, timeline(pane, width));
    if lines.len() + MIN_ROWS_FOR_SECTIONS + dates.height() > height {
        dates.lines.clear();
    }
    shorten(&mut sections, height.saturating_sub(lines.len() + dates.height()));
    sections.push(dates);

    for section in sections {
        if !section.lines.is_empty() {
            lines.extend([Line::default(), text::styled(section.heading, STRONG)]);
            lines.extend(section.lines);
        }
    }
    lines
}

fn shorten(sections: &mut [DetailSection], height: usize) {
    while sections.iter().map(DetailSection::height).sum::<usize>() > height
        && let Some(longest) = sections.iter_mut().max_by_key(|s| s.lines.len() * s.line_cost)
    {
        longest.lines.pop();
    }
}

fn term_bars(pane: &Digest, width: usize) -> Vec<Line<'static>> {
    let heaviest = pane.terms.iter().map(|term| term.weight).fold(f32::MIN_POSITIVE, f32::max);
    let term_width = (width * 3 / 5).min(MAX_TERM_WIDTH);
    let bar_width = width.saturating_sub(term_width + 1);
    let mut lines = Vec::new();
    for term in &pane.terms {
        let name = Span::styled(text::column(&term.text, term_width) + " ", TERM);
        lines.push(Line::from(vec![name, chart::bar((term.weight / heaviest).into(), bar_width)]));
    }
    lines
}

fn name_counts<'a>(
    names: impl Iterator<Item = (&'a str, usize)>,
    width: usize,
) -> Vec<Line<'static>> {
    // One person may have written from several addresses.
    let mut merged: Vec<(&str, usize)> = Vec::new();
    for (name, count) in names.take(4 * MAX_NAMES) {
        match merged.iter_mut().find(|(known, _)| *known == name) {
            Some((_, total)) => *total += count,
            None => merged.push((name, count)),
        }
    }
    merged.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let mut lines = Vec::new();
    for (name, count) in merged.into_iter().take(MAX_NAMES) {
        let count = format!(" {}", grouped(count));
        let name = text::column(name, width.saturating_sub(count.len()));
        lines.push(Line::from(vec![name.into(), Span::styled(count, FAINT)]));
    }
    lines
}

fn timeline(pane: &Digest, width: usize) -> Vec<Line<'static>> {
    match &pane.histogram {
        Some(histogram) if pane.dates.is_some() => {
            chart::timeline(histogram, width, DETAIL_CHART_ROWS)
        }
        _ => Vec::new(),
    }
}

/// The digest as text for the clipboard.
pub fn plain(pane: &Digest) -> String {
    let terms: Vec<_> = pane.terms.iter().map(|term| term.text.as_str()).collect();
    let size = counted(pane.size, "document");
    let mut text = format!("{} ({size})\n", pane.label);
    for line in [pane.describe_topics(), terms.join(", ")] {
        if !line.is_empty() {
            text += &format!("{line}\n");
        }
    }
    for example in &pane.examples {
        text += &format!("- {}\n", example.title);
    }
    text
}

//! A cluster's digest: briefly for its pane, in detail, and as plain text.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::browse::{Digest, Example, Scatter};
use crate::text::{counted, grouped};
use crate::tui::paint::style::{FAINT, STRONG, TERM};
use crate::tui::paint::{Canvas, chart, split_top, text};

/// In a pane, terms take more rows than this only if the titles leave room.
const MAX_TERM_ROWS: usize = 3;
/// Sources are named beside the chart if that leaves it this many columns.
const MIN_CHART_WIDTH: usize = 22;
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

/// Terms, then titles.
pub fn draw_brief(canvas: &mut Canvas, area: Rect, pane: &Digest) {
    let body = area;
    let width = area.width.into();

    let spare_rows = usize::from(body.height).saturating_sub(pane.examples.len() + 1);
    let term_rows = usize::from(body.height.div_ceil(3)).min(MAX_TERM_ROWS).max(spare_rows);
    let terms = text::flow(pane.terms.iter().map(|term| &term.text), width, term_rows);
    let gap = if spare_rows >= terms.len() { 1 } else { 0 };
    let (top, rest) = split_top(body, terms.len() as u16 + gap);
    canvas.put_lines(top, terms.into_iter().map(|row| text::styled(row, TERM)));
    canvas.put_lines(rest, example_lines(pane, width));
}

/// The main sources and the chart of dates, for the two ends of a pane's lower border.
pub fn footer(pane: &Digest, scatter: &Scatter, room: usize) -> (Line<'static>, Line<'static>) {
    let names_sources = has_several_sources(scatter);
    // Every pane's chart has the same width, so that they can be compared.
    let chart_room = if names_sources { (room / 2).max(MIN_CHART_WIDTH).min(room) } else { room };
    let chart = match &pane.histogram {
        Some(histogram) => chart::sparkline(histogram, chart_room),
        None => Line::default(),
    };
    let room = room.saturating_sub(chart.width());
    let sources = pane.sources.iter().map(|(name, count)| format!("{name} {}", grouped(*count)));
    let sources = text::flow(sources, room, 1).concat();
    if names_sources && text::width(&sources) <= room {
        (text::styled(sources, FAINT), chart)
    } else {
        (Line::default(), chart)
    }
}

fn example_lines(pane: &Digest, width: usize) -> Vec<Line<'static>> {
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

/// Everything about a pane, with each section shortened so that the whole fits the height.
pub fn detail(pane: &Digest, scatter: &Scatter, width: usize, height: usize) -> Vec<Line<'static>> {
    let share = text::percent(pane.size, scatter.documents);
    let mut lines = vec![format!("{}, {share}", counted(pane.size, "document")).into()];

    let sources = if has_several_sources(scatter) { &pane.sources[..] } else { &[] };
    let sources = sources.iter().map(|(name, count)| (name.as_str(), *count));
    let authors = pane.authors.iter().map(|(name, count)| (text::author_name(name), *count));
    // Terms tell the most, so they keep three rows for each one that the names keep.
    let mut sections = vec![
        DetailSection::new("Terms", 2, term_bars(pane, width)),
        DetailSection::new("Typical", 3, example_lines(pane, width)),
        DetailSection::new("Sources", 6, name_counts(sources, width)),
        DetailSection::new("Authors", 6, name_counts(authors, width)),
    ];
    // The chart is of no use in part, so it is never shortened.
    let dates = DetailSection::new("Dates", 0, timeline(pane, width));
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
    let mut text = format!("{} ({size})\n{}\n", pane.label, terms.join(", "));
    for example in &pane.examples {
        text += &format!("- {}\n", example.title);
    }
    text
}

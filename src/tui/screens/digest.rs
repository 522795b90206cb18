//! A cluster's digest: briefly for its pane, at length for the detail view, and as plain text.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::browse::{Digest, Example, Scatter, counted, format_date, grouped};
use crate::tui::paint::style::{CHART, FAINT, STRONG, TERM};
use crate::tui::paint::{Canvas, chart, split_bottom, split_top, text};

/// Rows of the detail view's histogram.
const CHART_ROWS: usize = 2;
/// The detail view names this many sources and this many authors, where it has room.
const NAMES: usize = 5;

pub fn percent(part: usize, whole: usize) -> String {
    match (100.0 * part as f64 / whole.max(1) as f64).round() {
        0.0 => "<1%".into(),
        share => format!("{share}%"),
    }
}

/// Whether the set has several sources. A single one is not worth naming in every pane.
fn is_mixed(scatter: &Scatter) -> bool {
    let mut names = scatter.panes.iter().flat_map(|pane| &pane.sources).map(|(name, _)| name);
    names.next().is_some_and(|first| names.any(|name| name != first))
}

/// Terms, then titles, then sources and the histogram on the last row.
pub fn draw_brief(canvas: &mut Canvas, area: Rect, pane: &Digest, scatter: &Scatter) {
    let mixed = is_mixed(scatter);
    let has_footer = area.height >= 3 && (mixed || !pane.histogram.is_empty());
    let (body, footer) = split_bottom(area, has_footer.into());
    let width = area.width.into();

    let spare = usize::from(body.height).saturating_sub(pane.examples.len() + 1);
    let term_rows = usize::from(body.height.div_ceil(3)).min(3).max(spare);
    let terms = text::flow(pane.terms.iter().map(|term| &term.text), width, term_rows);
    let (top, rest) = split_top(body, terms.len() as u16 + u16::from(spare >= terms.len()));
    canvas.put_lines(top, terms.into_iter().map(|row| text::styled(row, TERM)));
    canvas.put_lines(rest, pane.examples.iter().map(|example| example_line(example, width)));

    let mut left = footer;
    if !pane.histogram.is_empty() {
        let spark = chart::histogram(&pane.histogram, (width / 3).min(24), 1).concat();
        left = canvas.put_right(footer, text::styled(spark, CHART));
    }
    let origin = if mixed {
        let sources = pane.sources.iter().map(|(name, n)| format!("{name} {}", grouped(*n)));
        text::flow(sources, left.width.into(), 1).concat()
    } else {
        pane.dates.map(|dates| period(dates, left.width.into())).unwrap_or_default()
    };
    canvas.put(left, text::styled(origin, FAINT));
}

/// The days, months or years between two dates, whichever is the finest that fits.
fn period((first, last): (i64, i64), room: usize) -> String {
    let dropped = ["-01-01", "-01", ""].map(str::len);
    let text = |dropped: usize| {
        let [first, last] = [first, last].map(format_date).map(|mut date| {
            date.truncate(date.len().saturating_sub(dropped));
            date
        });
        if first == last { first } else { format!("{first} to {last}") }
    };
    let days = (last - first) / 86_400;
    let finest = usize::from(days < 5 * 365) + usize::from(days < 180);
    let fitting = dropped[..=finest].iter().rev().map(|&n| text(n)).find(|t| t.len() <= room);
    fitting.unwrap_or_default()
}

fn example_line(example: &Example, width: usize) -> Line<'static> {
    let size =
        if example.thread_size > 1 { format!(" ({})", example.thread_size) } else { "".into() };
    let mut line = text::clip(example.title.as_str().into(), width.saturating_sub(size.len()));
    line.push_span(Span::styled(size, FAINT));
    line
}

/// Everything about a pane, with each part shortened so that the whole fits the height.
pub fn at_length(
    pane: &Digest,
    scatter: &Scatter,
    width: usize,
    height: usize,
) -> Vec<Line<'static>> {
    let share = percent(pane.size, scatter.documents);
    let mut lines = vec![format!("{}, {share}", counted(pane.size, "document")).into()];
    let timeline = timeline(pane, scatter, width);
    let sources = if is_mixed(scatter) { &pane.sources[..] } else { &[] };
    let mut parts = [
        ("Terms", term_bars(pane, width)),
        ("Typical", pane.examples.iter().map(|example| example_line(example, width)).collect()),
        ("Sources", counts(sources.iter().map(|(name, n)| (&name[..], *n)), width)),
        ("Authors", counts(pane.authors.iter().map(|(name, n)| (text::person(name), *n)), width)),
    ];
    let rows = |part: &[Line]| if part.is_empty() { 0 } else { part.len() + 2 };
    let room = height.saturating_sub(lines.len() + rows(&timeline));
    // Terms tell the most, so they keep three rows for each one that the names keep.
    let shares = [2, 3, 6, 6];
    while parts.iter().map(|(_, part)| rows(part)).sum::<usize>() > room {
        let longest = parts.iter_mut().zip(shares).max_by_key(|((_, part), n)| part.len() * n);
        longest.map(|((_, part), _)| part.pop());
    }
    for (heading, part) in parts.into_iter().chain([("Dates", timeline)]) {
        if !part.is_empty() {
            lines.extend([Line::default(), text::styled(heading, STRONG)]);
            lines.extend(part);
        }
    }
    lines
}

fn term_bars(pane: &Digest, width: usize) -> Vec<Line<'static>> {
    let heaviest = pane.terms.iter().map(|term| term.weight).fold(f32::MIN_POSITIVE, f32::max);
    let names = (width * 3 / 5).min(28);
    let room = width.saturating_sub(names + 1);
    let bars = pane.terms.iter().map(|term| {
        let name = Span::styled(text::column(&term.text, names) + " ", TERM);
        Line::from(vec![name, chart::bar((term.weight / heaviest).into(), room)])
    });
    bars.collect()
}

fn counts<'a>(names: impl Iterator<Item = (&'a str, usize)>, width: usize) -> Vec<Line<'static>> {
    // One person may have written from several addresses.
    let mut merged: Vec<(&str, usize)> = Vec::new();
    for (name, count) in names.take(4 * NAMES) {
        match merged.iter_mut().find(|(known, _)| *known == name) {
            Some((_, total)) => *total += count,
            None => merged.push((name, count)),
        }
    }
    merged.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let lines = merged.into_iter().take(NAMES).map(|(name, count)| {
        let count = format!(" {}", grouped(count));
        let name = text::column(name, width.saturating_sub(count.len()));
        Line::from(vec![name.into(), Span::styled(count, FAINT)])
    });
    lines.collect()
}

fn timeline(pane: &Digest, scatter: &Scatter, width: usize) -> Vec<Line<'static>> {
    let Some((first, last)) = scatter.period.filter(|_| !pane.histogram.is_empty()) else {
        return Vec::new();
    };
    let last = format_date(last);
    let axis = text::column(&format_date(first), width.saturating_sub(last.len())) + &last;
    let rows = chart::histogram(&pane.histogram, width, CHART_ROWS).into_iter();
    rows.map(|row| text::styled(row, CHART)).chain([text::styled(axis, FAINT)]).collect()
}

pub fn plain(pane: &Digest) -> String {
    let terms: Vec<_> = pane.terms.iter().map(|term| term.text.as_str()).collect();
    let size = counted(pane.size, "document");
    let titles: String = pane.examples.iter().map(|e| format!("- {}\n", e.title)).collect();
    format!("{} ({size})\n{}\n{titles}", pane.label, terms.join(", "))
}

//! Measuring, clipping, wrapping and highlighting text by the cells that it takes.

use std::ops::Range;

use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::style::HIT;
use crate::browse::split_label;
pub use crate::text::author_name;
use crate::text::{inert, inert_line};

const TAB_STOP: usize = 8;

pub fn width(text: &str) -> usize {
    text.width()
}

pub fn styled(text: impl Into<String>, style: Style) -> Line<'static> {
    Span::styled(text.into(), style).into()
}

/// A share such as `12%`, which is never rounded down to nothing or up to everything.
pub fn percent(part: usize, whole: usize) -> String {
    let share = (100.0 * part as f64 / whole.max(1) as f64).round();
    if share == 0.0 {
        "<1%".into()
    } else if part < whole {
        format!("{}%", share.min(99.0))
    } else {
        format!("{share}%")
    }
}

/// One line of a document as it is shown: inert, and with its tabs expanded.
pub fn displayable(line: &str) -> String {
    let mut shown = String::new();
    let line = inert(line);
    let mut rest = line.as_ref();
    while let Some((piece, after)) = rest.split_once('\t') {
        shown.push_str(piece);
        shown.extend(std::iter::repeat_n(' ', TAB_STOP - piece.width() % TAB_STOP));
        rest = after;
    }
    shown.push_str(rest);
    shown
}

/// The line made inert and no wider than `room`, ending in an ellipsis if something was cut.
pub fn clip(line: Line, room: usize) -> Line<'static> {
    let mut spans: Vec<Span> = Vec::new();
    let mut used = 0;
    // The last place to cut that leaves room for the ellipsis.
    let mut cut_span = 0;
    let mut cut_byte = 0;
    for (index, span) in line.spans.iter().enumerate() {
        let text = inert_line(&span.content);
        for (at, grapheme) in text.grapheme_indices(true) {
            if used < room {
                cut_span = index;
                cut_byte = at;
            }
            used += grapheme.width();
            if used > room {
                break;
            }
        }
        spans.push(Span::styled(text, line.style.patch(span.style)));
        if used > room {
            spans.truncate(cut_span + 1);
            let last = spans[cut_span].content.to_mut();
            last.truncate(cut_byte);
            if room > 0 {
                last.push('…');
            }
            break;
        }
    }
    spans.into()
}

/// A label made inert and no wider than `room`. It loses whole parts before its first is cut.
pub fn fit_label(label: &str, room: usize) -> String {
    let label = inert_line(label);
    if label.width() > room {
        for (_, end) in split_label(&label).into_iter().rev() {
            if label[..end].width() < room {
                return format!("{}…", label[..end].trim_end_matches('…'));
            }
        }
    }
    clip(label.into(), room).to_string()
}

/// As much of the text's end as fits, since that is the useful part of a path.
pub fn clip_start(text: &str, room: usize) -> String {
    let starts = text.grapheme_indices(true).rev().map(|(at, _)| at);
    match starts.take_while(|&at| text[at..].width() < room).last() {
        Some(0) => text.into(),
        Some(start) => format!("…{}", &text[start..]),
        None => "…".into(),
    }
}

/// The text clipped or padded to exactly this width.
pub fn column(text: &str, room: usize) -> String {
    let text = clip(text.into(), room).to_string();
    let padding = " ".repeat(room.saturating_sub(text.width()));
    text + &padding
}

/// Breaks a line into rows, after a space where there is one. There is always at least one row.
pub fn wrap(text: &str, room: usize) -> Vec<Range<usize>> {
    wrap_hanging(text, room, 0)
}

/// The same, leaving room for an indent before each row but the first. That row does not break
/// within the indent's width.
pub fn wrap_hanging(text: &str, room: usize, indent: usize) -> Vec<Range<usize>> {
    let mut rows = Vec::new();
    let mut start = 0;
    let mut used = 0;
    let mut last_break = None;
    for (at, grapheme) in text.grapheme_indices(true) {
        while used + grapheme.width() > room && at > start && grapheme != " " {
            let end = last_break.take().unwrap_or(at);
            rows.push(start..start + text[start..end].trim_end().len());
            start = end;
            used = indent + text[end..at].width();
        }
        used += grapheme.width();
        // Text without spaces, such as Chinese, may break after any wide character.
        if (grapheme == " " || grapheme.width() > 1) && used > indent {
            last_break = Some(at + grapheme.len());
        }
    }
    rows.push(start..start + text[start..].trim_end().len());
    rows
}

/// Any text as wrapped lines of one style.
pub fn paragraph(text: &str, room: usize, style: Style) -> Vec<Line<'static>> {
    let mut rows = Vec::new();
    for line in text.lines().map(displayable) {
        for row in wrap(&line, room) {
            rows.push(styled(&line[row], style));
        }
    }
    rows
}

/// One row of a text, with the hits that fall in it highlighted.
pub fn highlighted(
    text: &str,
    row: Range<usize>,
    hits: &[Range<usize>],
    style: Style,
) -> Line<'static> {
    let mut spans = Vec::new();
    let mut at = row.start;
    for hit in hits {
        let start = hit.start.max(at);
        let end = hit.end.min(row.end);
        if start < end {
            spans.push(Span::styled(text[at..start].to_owned(), style));
            spans.push(Span::styled(text[start..end].to_owned(), HIT));
            at = end;
        }
    }
    spans.push(Span::styled(text[at..row.end].to_owned(), style));
    spans.into()
}

/// As many of the items as fit in `max_rows`, with a dot between them and none cut in two.
pub fn flow<S: AsRef<str>>(
    items: impl IntoIterator<Item = S>,
    room: usize,
    max_rows: usize,
) -> Vec<String> {
    const SEPARATOR: &str = " · ";
    let mut rows: Vec<String> = Vec::new();
    for item in items {
        let item = inert(item.as_ref());
        if let Some(row) = rows.last_mut()
            && row.width() + SEPARATOR.width() + item.width() <= room
        {
            row.push_str(SEPARATOR);
            row.push_str(&item);
        } else if rows.len() < max_rows {
            rows.push(item.into_owned());
        } else {
            break;
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn tabs_stop_every_eight_cells() {
        assert_eq!(displayable("a\t日本\t\tb"), format!("a{:7}日本{:12}b", "", ""));
    }

    #[test]
    fn an_ellipsis_appears_only_where_something_was_cut() {
        assert_eq!(column("abcd", 4), "abcd");
        assert_eq!(column("abcde", 4), "abc…");
        assert_eq!(column("日本語", 4), "日… ");
    }

    #[test]
    fn a_label_loses_whole_parts_first() {
        let fitted = [26, 25, 16, 9].map(|room| fit_label("crude oil · cars · strikes", room));
        assert_eq!(
            fitted,
            ["crude oil · cars · strikes", "crude oil · cars…", "crude oil…", "crude oi…"]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn wrapped_rows_fit_and_lose_only_spaces(text in "[ab 日é🦆]{0,60}", room in 2..20usize) {
            let rows: Vec<_> = wrap(&text, room).into_iter().map(|row| &text[row]).collect();
            prop_assert!(rows.iter().all(|row| row.width() <= room));
            prop_assert_eq!(rows.concat().replace(' ', ""), text.replace(' ', ""));

            let hanging = wrap_hanging(&text, room + 3, 3).into_iter().map(|row| &text[row]);
            let rows: Vec<_> = hanging.collect();
            prop_assert!(rows[1..].iter().all(|row| row.width() <= room));
            prop_assert_eq!(rows.concat().replace(' ', ""), text.replace(' ', ""));
        }
    }
}

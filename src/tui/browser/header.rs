//! The first row: the trail on the left, and progress and counts on the right.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::browse::{ASIDE, BASKET};
use crate::text::{counted, grouped};
use crate::tui::paint::style::{ACCENT, FAINT, MARK, PLAIN, STRONG};
use crate::tui::paint::{Canvas, chart, text};
use crate::tui::screens::{ScreenContext, ScreenHeader};
use crate::tui::work::PROGRESS_DELAY;

const MAX_CRUMB_WIDTH: usize = 40;
/// More steps than this are never shown, so that a long trail is quick to draw.
const MAX_MIDDLE_CRUMBS: usize = 12;
/// The number of clusters is left out if the trail would have fewer columns than this.
const MIN_TRAIL_WIDTH: usize = 16;

pub fn draw(canvas: &mut Canvas, area: Rect, header: &ScreenHeader, context: &ScreenContext) {
    let room = canvas.put_right(area, counts(header, context, area.width.into()));
    canvas.put(room, trail(&header.crumbs, usize::from(room.width).saturating_sub(1)));
}

fn counts(header: &ScreenHeader, context: &ScreenContext, width: usize) -> Vec<Span<'static>> {
    let mut spans = Vec::new();
    if let Some(job) = context.job
        && job.elapsed >= PROGRESS_DELAY
    {
        let done = match job.progress.fraction {
            Some(fraction) => format!(" {:.0}%", fraction * 100.0),
            None => String::new(),
        };
        spans.push(chart::spinner(job.elapsed));
        spans.push(format!(" {}{done}  ", job.label).into());
    }
    if header.marks > 0 {
        spans.push(Span::styled(format!("✓ {} marked  ", grouped(header.marks)), MARK));
    }
    let collected = context.annotations.rows(BASKET).len();
    if collected > 0 {
        spans.push(Span::styled(format!("◆ basket {}  ", grouped(collected)), ACCENT));
    }
    let aside = context.annotations.rows(ASIDE).len();
    if aside > 0 {
        spans.push(Span::styled(format!("{} aside  ", grouped(aside)), FAINT));
    }
    let total = context.view.collection().len();
    if header.documents == total {
        spans.push(counted(total, "document").into());
    } else {
        spans.push(format!("{} of {}", grouped(header.documents), grouped(total)).into());
    }
    if let Some(clusters) = header.clusters {
        let clusters = Span::styled(format!(" · {}", counted(clusters, "cluster")), FAINT);
        let used: usize = spans.iter().map(Span::width).sum();
        if used + clusters.width() + MIN_TRAIL_WIDTH <= width {
            spans.push(clusters);
        }
    }
    spans
}

/// The crumbs, with the oldest steps left out until the rest fits.
fn trail(crumbs: &[String], room: usize) -> Line<'static> {
    let max_omitted = crumbs.len().saturating_sub(2);
    for omitted in max_omitted.saturating_sub(MAX_MIDDLE_CRUMBS)..max_omitted {
        let line = shortened_trail(crumbs, omitted, room);
        if line.width() <= room {
            return line;
        }
    }
    let mut line = shortened_trail(crumbs, max_omitted, room);
    if let Some(last) = line.spans.pop() {
        let fitted = text::fit_label(&last.content, room.saturating_sub(line.width()));
        line.push_span(last.content(fitted));
    }
    line
}

/// The collection's name and the steps, with an ellipsis in place of the first `omitted` steps.
fn shortened_trail(crumbs: &[String], omitted: usize, room: usize) -> Line<'static> {
    let mut line = Line::default();
    for (index, crumb) in crumbs.iter().enumerate() {
        let is_last = index + 1 == crumbs.len();
        let (crumb, style) = if index == 0 {
            (crumb.as_str(), ACCENT)
        } else if index < omitted {
            continue;
        } else if index == omitted {
            ("…", PLAIN)
        } else {
            (crumb.as_str(), if is_last { STRONG } else { PLAIN })
        };
        if index > 0 {
            line.push_span(Span::styled(" › ", FAINT));
        }
        let max_width = if is_last { usize::MAX } else { MAX_CRUMB_WIDTH.min(room / 3) };
        line.push_span(Span::styled(text::fit_label(crumb, max_width), style));
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_steps_give_way_first() {
        let crumbs = ["mail", "garden", "pests", "slugs"].map(String::from);
        assert_eq!(trail(&crumbs, 40).to_string(), "mail › garden › pests › slugs");
        assert_eq!(trail(&crumbs, 25).to_string(), "mail › … › pests › slugs");
        assert_eq!(trail(&crumbs, 16).to_string(), "mail › … › slugs");
        let crumbs = ["mail", "slugs · snails · aphids"].map(String::from);
        assert_eq!(trail(&crumbs, 27).to_string(), "mail › slugs · snails…");
    }
}

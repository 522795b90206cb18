//! What surrounds a screen: the trail, the banner, and the hints or a notice.

use std::time::Duration;

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::browser::Browser;
use super::overlays::Overlay;
use super::paint::style::{ACCENT, ERROR, FAINT, MARK, PLAIN, STRONG};
use super::paint::{Canvas, Target, chart, inset, split_bottom, split_right, split_top, text};
use super::screens::{Scene, Stop};
use crate::browse::{counted, grouped};
use crate::config::{Action, Keymap, Screen};
use crate::progress::Status;

/// Work that ends sooner than this is never announced; any other is, within a frame of its key.
pub const QUIET: Duration = Duration::from_millis(12);
const LONGEST_CRUMB: usize = 40;

pub fn draw(browser: &mut Browser, canvas: &mut Canvas, indexing: Option<Status>) {
    let (header, rest) = split_top(canvas.buffer.area, 1);
    let (rest, footer) = split_bottom(rest, 1);
    let banner = banner(browser, indexing);
    let (banner_row, body) = split_top(rest, banner.is_some().into());
    (browser.body, browser.seen) = (body, true);
    canvas.put(inset(banner_row, 1), banner.unwrap_or_default());

    let mut overlay = browser.overlay.take();
    let prompt_rows = split_bottom(canvas.buffer.area, 2).1;
    let hits = match &mut overlay {
        Some(Overlay::Search(search)) => search.hits.as_mut(),
        _ => None,
    };
    draw_header(browser, hits.as_deref().unwrap_or(browser.stop()), canvas, inset(header, 1));
    let waiting = waiting(browser);
    let (stop, scene) = browser.stage();
    match hits {
        Some(hits) => hits.draw(canvas, Scene { area: split_bottom(body, 1).0, ..scene }),
        None if stop.pending.is_some() && stop.screen() == Screen::Panes => {
            canvas.put_centered(body, vec![waiting]);
        }
        None => stop.draw(canvas, scene),
    }
    let hints = match &mut overlay {
        None => hints(browser),
        Some(Overlay::Menu(menu)) => {
            menu.draw(canvas, body);
            menu.hints()
        }
        Some(Overlay::Page(page)) => {
            page.draw(canvas, body);
            page.hints()
        }
        Some(Overlay::Question(prompt, _)) => {
            prompt.draw(canvas, prompt_rows);
            Vec::new()
        }
        Some(Overlay::Search(search)) => {
            search.prompt.draw(canvas, prompt_rows);
            Vec::new()
        }
    };
    match &browser.notice {
        Some(notice) => {
            let style = if notice.is_error { ERROR } else { STRONG };
            let lines = text::paragraph(&notice.text, usize::from(footer.width) - 2, style);
            let room = if hints.is_empty() { split_bottom(rest, 1).0 } else { rest.union(footer) };
            let area = split_bottom(room, lines.len().min(8) as u16).1;
            canvas.clear(area);
            canvas.put_lines(inset(area, 1), lines);
        }
        None => draw_hints(canvas, footer, &browser.keys, &hints),
    }
    browser.overlay = overlay;
    browser.targets = std::mem::take(&mut canvas.targets);
}

/// What stands in for panes that are not there yet.
fn waiting(browser: &Browser) -> Line<'static> {
    match browser.job() {
        Some(job) if job.since.elapsed() < QUIET => Line::default(),
        Some(job) => text::styled(format!("{}…", job.label), FAINT),
        None => {
            let [again, other] =
                [Action::Open, Action::Algorithm].map(|action| browser.key(action));
            format!("Not scattered: {again} tries again, {other} changes the method.").into()
        }
    }
}

fn draw_header(browser: &Browser, stop: &Stop, canvas: &mut Canvas, area: Rect) {
    let view = &stop.view;
    let (mut crumbs, mut size) = (view.crumbs(), view.len());
    let mut marks = 0;
    let mut clusters = None;
    match (stop.screen(), &stop.grid, &stop.list, &stop.tree) {
        (Screen::Tree, .., Some(tree)) => marks = tree.marks.len(),
        (Screen::List | Screen::Reader, grid, Some(list), _) => {
            (size, marks) = (list.listing.rows.len(), list.marks.len());
            if list.is_basket {
                crumbs.splice(1.., ["basket".into()]);
            }
            if let Some(grid) = grid.as_ref().filter(|_| !list.panes.is_empty()) {
                let labels = list.panes.iter().map(|n| grid.scatter.panes[n - 1].label.as_str());
                crumbs.push(Vec::from_iter(labels).join(" + "));
            }
        }
        (_, Some(grid), ..) => {
            marks = grid.marks.len();
            clusters = Some(grid.scatter.panes.iter().filter(|pane| !pane.wordless).count());
        }
        _ => {}
    }

    let mut facts: Vec<Span> = Vec::new();
    if let Some(job) = browser.job().filter(|job| job.since.elapsed() >= QUIET) {
        let status = job.progress.status();
        let done = status.fraction.map(|done| format!(" {:.0}%", done * 100.0)).unwrap_or_default();
        facts.extend([
            chart::spinner(job.since.elapsed()),
            format!(" {}{done}  ", job.label).into(),
        ]);
    }
    if marks > 0 {
        facts.push(Span::styled(format!("✓ {} marked  ", grouped(marks)), MARK));
    }
    if !browser.basket.is_empty() {
        facts.push(Span::styled(format!("◆ basket {}  ", grouped(browser.basket.len())), ACCENT));
    }
    facts.push(match view.collection().len() {
        whole if whole == size => counted(size, "document").into(),
        whole => format!("{} of {}", grouped(size), grouped(whole)).into(),
    });
    if let Some(clusters) = clusters {
        let clusters = Span::styled(format!(" · {}", counted(clusters, "cluster")), FAINT);
        let used: usize = facts.iter().map(Span::width).sum();
        facts.extend((used + clusters.width() + 16 <= area.width.into()).then_some(clusters));
    }
    let room = canvas.put_right(area, facts);
    canvas.put(room, trail(&crumbs, usize::from(room.width).saturating_sub(1)));
}

/// The crumbs, of which the oldest steps give way first.
fn trail(crumbs: &[String], room: usize) -> Line<'static> {
    let compose = |omitted: usize| {
        let mut line = Line::default();
        for (index, crumb) in crumbs.iter().enumerate().filter(|(i, _)| *i == 0 || *i >= omitted) {
            let is_last = index + 1 == crumbs.len();
            let crumb = if index > 0 && index == omitted { "…" } else { crumb };
            let style = if index == 0 {
                ACCENT
            } else if is_last {
                STRONG
            } else {
                PLAIN
            };
            let longest = if is_last { usize::MAX } else { LONGEST_CRUMB.min(room / 3) };
            line.push_span(Span::styled(if index > 0 { " › " } else { "" }, FAINT));
            line.spans.extend(text::clip(text::styled(crumb, style), longest));
        }
        line
    };
    let most = crumbs.len().saturating_sub(2);
    let fitting = (most.saturating_sub(12)..most).map(compose).find(|line| line.width() <= room);
    fitting.unwrap_or_else(|| compose(most))
}

/// A stage, a gauge and a count.
pub fn progress(status: Status, gauge: usize) -> Vec<Span<'static>> {
    let mut spans = vec![format!("{} ", status.stage).into()];
    if let Some(done) = status.fraction {
        spans.extend(chart::gauge(done, gauge));
        spans.push(format!(" {:2.0}% ", (done * 100.0).floor()).into());
    }
    if status.documents > 0 {
        spans.push(Span::styled(counted(status.documents as usize, "document"), FAINT));
    }
    spans
}

/// What the user should know about the set in view.
fn banner(browser: &Browser, indexing: Option<Status>) -> Option<Line<'static>> {
    let stop = browser.stop();
    let collection = stop.view.collection();
    let key = |action| Span::styled(browser.key(action), ACCENT);
    if collection.is_preview() {
        let mut spans = vec![Span::styled("Preview of a sample", STRONG), " · ".into()];
        spans.extend(match indexing {
            Some(status) => progress(status, usize::from(browser.body.width / 8)),
            None => vec![key(Action::Resume), " switches to the complete index".into()],
        });
        return Some(spans.into());
    }
    let on_panes = stop.screen() == Screen::Panes;
    let mut parts: Vec<Vec<Span>> = Vec::new();
    if let Some(session) = browser.kept.last.as_ref().filter(|_| browser.kept.offered && on_panes) {
        let place = Span::styled(session.heading.place(), FAINT);
        parts.push(vec![key(Action::Resume), " resumes where you left off: ".into(), place]);
    }
    let skipped = collection.report().skipped.len();
    if on_panes && stop.view.parent().is_none() && skipped + collection.report().notes.len() > 0 {
        let news = match (skipped, collection.report().notes.first()) {
            (0, Some(note)) => Span::styled(format!(" {note}"), FAINT),
            _ => format!(" names the {} skipped while reading", counted(skipped, "item")).into(),
        };
        parts.insert(if skipped > 0 { 0 } else { parts.len() }, vec![key(Action::Report), news]);
    }
    let note = match (&stop.tree, &stop.grid) {
        (Some(tree), _) => tree.outline.note.as_deref(),
        (_, Some(grid)) if on_panes => grid.scatter.note.as_deref(),
        _ => None,
    };
    for note in [collection.caveat().filter(|_| on_panes), note].into_iter().flatten() {
        parts.insert(0, vec![Span::styled(note.to_owned(), FAINT)]);
    }
    (!parts.is_empty()).then(|| parts.join(&Span::styled(" · ", FAINT)).into())
}

/// The most useful actions first. The last is shown however little room there is.
fn hints(browser: &Browser) -> Vec<(Action, &'static str)> {
    use Action::*;
    let stop = browser.stop();
    let screen = stop.screen();
    let hint = |&action: &Action| Some((action, action.entry().meaning(screen)?.0));
    let actions: &[Action] = match screen {
        Screen::Panes => &[
            Mark, Open, Undo, Documents, Similar, Search, Drop, Detail, Export, Filter, Tree,
            Collect, Back,
        ],
        Screen::List => &[
            Back, Open, Mark, Scatter, Similar, Export, Search, Fold, Collect, Order, Widen, Filter,
        ],
        Screen::Reader => &[
            Back, Next, Right, Similar, Search, Fold, Collect, Detail, Export, Raw, Headers, Pager,
        ],
        Screen::Tree => &[Back, Mark, Open, Fold, Documents, Tree, Export, Collect],
    };
    let mut hints: Vec<_> = actions.iter().chain(&[Help]).filter_map(hint).collect();
    if let Some(reader) = &stop.reader {
        hints.retain(|&(action, _)| action != Right || reader.neighbour(true).is_some());
    } else if let Some(list) = stop.list.as_ref().filter(|_| screen == Screen::List) {
        if list.is_similar(&stop.view) {
            let refines = !list.marks.is_empty() || !list.unwanted.is_empty();
            hints.retain(|&(action, _)| action != Similar);
            hints.insert(3, (Drop, "unwanted"));
            hints.insert(4, (Similar, if refines { "refine" } else { "similar" }));
        } else if list.is_basket {
            hints.insert(3, (Drop, "take out"));
        }
    }
    hints
}

/// As many hints as fit, always with the last.
pub fn draw_hints(canvas: &mut Canvas, area: Rect, keys: &Keymap, hints: &[(Action, &str)]) {
    let line = |&(action, hint): &(Action, &str)| {
        let key = Span::styled(format!(" {} ", keys.keys(action).first()?), ACCENT);
        Some((action, Line::from(vec![key, format!("{hint} ").into()])))
    };
    let mut lines: Vec<_> = hints.iter().filter_map(line).collect();
    while lines.len() > 1 && lines.iter().map(|(_, l)| l.width()).sum::<usize>() > area.width.into()
    {
        lines.remove(lines.len() - 2);
    }
    let mut room = area;
    for (action, line) in lines {
        let width = canvas.put(room, line);
        canvas.targets.push((Rect { width, ..room }, Target::Action(action)));
        room = split_right(room, room.width - width).1;
    }
}

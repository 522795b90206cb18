//! Drawing a list: its rows, and the preview beside or below them.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::list::{Entry, List};
use super::preview::Preview;
use super::{Scene, digest};
use crate::browse::{Membership, Order, View, counted, format_date, grouped};
use crate::config::Screen;
use crate::tui::paint::style::{ACCENT, ERROR, FAINT, MARK, PLAIN, TERM};
use crate::tui::paint::{Canvas, split_bottom, split_right, text};

const PREVIEW_BESIDE_FROM_WIDTH: u16 = 140;
const PREVIEW_BELOW_FROM_HEIGHT: u16 = 18;
const AUTHORS_FROM_WIDTH: u16 = 70;
const AUTHOR_WIDTH: usize = 16;

pub fn draw(list: &mut List, canvas: &mut Canvas, view: &View, scene: Scene) {
    let area = scene.area;
    let (rows, preview) = match scene.has_sidebar(Screen::List) && !list.entries.is_empty() {
        true if area.width >= PREVIEW_BESIDE_FROM_WIDTH => split_right(area, area.width * 9 / 20),
        true if area.height >= PREVIEW_BELOW_FROM_HEIGHT => split_bottom(area, area.height * 2 / 5),
        _ => (area, Rect::ZERO),
    };
    let inside = canvas.panel(rows, &title(list));
    let place = format!("{} of {}", grouped(list.cursor.at + 1), grouped(list.entries.len()));
    if list.entries.is_empty() {
        canvas.put_centered(inside, vec![text::styled("Nothing matches.", FAINT)]);
    } else {
        canvas.caption(split_bottom(rows, 1).1, Line::default(), text::styled(place, FAINT));
    }

    let window = list.cursor.window(list.entries.len(), inside.height.into());
    for (area, index) in inside.rows().zip(window) {
        draw_entry(list, list.entries[index], canvas, view, Scene { area, ..scene });
        canvas.item(area, index, list.cursor.at);
    }
    if let Some(row) = list.focused().filter(|_| !preview.is_empty()) {
        let cached = list.preview.take().filter(|preview| preview.row == row);
        let shown = cached.unwrap_or_else(|| Preview::new(view, row, list.words_for(view, row)));
        list.preview.insert(shown).draw(canvas, view, preview);
    }
}

fn title(list: &List) -> String {
    let (documents, threads) = (list.listing.rows.len(), list.listing.threads.len());
    let mut title = counted(documents, "document");
    if threads < documents {
        title += &format!(" in {}", counted(threads, "thread"));
    }
    let order = match list.order {
        Order::Centrality => "most typical first",
        Order::Date => "newest first",
        Order::Score => "best match first",
    };
    format!("{}{title}, {order}", if list.is_basket { "Basket: " } else { "" })
}

fn draw_entry(list: &List, entry: Entry, canvas: &mut Canvas, view: &View, scene: Scene) {
    let collection = view.collection();
    let row = list.listing.rows[entry.position()];
    let summary = collection.summary(row);
    let mut details = String::new();
    if let Some(odds) = view.membership(row).as_ref().and_then(odds) {
        details += &odds;
    }
    let author = summary.author.as_deref().map(text::person);
    let has_authors = scene.area.width >= AUTHORS_FROM_WIDTH;
    if let Some(author) = author.filter(|_| has_authors) {
        details += &format!(" {}", text::column(author, AUTHOR_WIDTH));
    }
    if let Some(date) = summary.date {
        details += &format!(" {}", format_date(date));
    }
    let room = canvas.put_right(scene.area, text::styled(details, FAINT));

    let members = list.rows_of(entry);
    let mark = match members.iter().filter(|row| list.marks.contains(row)).count() {
        0 if list.unwanted.contains(&row) => Span::styled("✗", ERROR),
        0 => " ".into(),
        marked if marked < members.len() => Span::styled("·", MARK),
        _ => Span::styled("✓", MARK),
    };
    let collected =
        Span::styled(if scene.basket.contains(&summary.id) { "◆" } else { " " }, ACCENT);
    let thread = list.thread_of(entry);
    let is_reply = list.is_unfolded(entry) && entry.position() > thread.start;
    let fold = match thread.len() {
        _ if list.listing.threads.len() == list.listing.rows.len() => " ".into(),
        1 => " ".repeat(6),
        _ if is_reply && entry.position() + 1 == thread.end => "      └ ".into(),
        _ if is_reply => "      ├ ".into(),
        size => format!("{size:>3} {} ", if list.is_unfolded(entry) { '▾' } else { '▸' }),
    };
    let subject = collection.subject(row);
    let is_echo = is_reply && subject == collection.subject(list.listing.rows[thread.start]);
    let title = match author {
        Some(author) if is_echo && !has_authors => Span::styled(author, PLAIN),
        _ => Span::styled(subject, if is_echo { FAINT } else { PLAIN }),
    };

    let mut line = Line::from(vec![mark, collected, Span::styled(fold, FAINT)]);
    line.push_span(title);
    let spare = usize::from(room.width).saturating_sub(line.width() + 2);
    let shared = text::flow(view.shared_terms(row), spare, 1).concat();
    if !shared.is_empty() && text::width(&shared) <= spare {
        line.push_span(Span::styled(format!("  {shared}"), TERM));
    }
    canvas.put(room, line);
}

/// For the mixture models: the pane, its probability, and the log-odds against the runner-up.
fn odds(membership: &Membership) -> Option<String> {
    let probability = membership.probabilities.as_ref()?.get(membership.pane - 1)?;
    let percent = digest::percent((probability * 1000.0) as usize, 1000);
    let log_odds = membership.log_odds.map(|odds| format!("{odds:+.1}")).unwrap_or_default();
    Some(format!(" [{}] {percent:>4} {log_odds:>6}", membership.pane))
}

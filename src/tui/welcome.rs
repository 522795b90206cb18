//! The screens before the browser's own: recent collections, and progress while one opens.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::chrome;
use super::cursor::Cursor;
use super::paint::style::{ACCENT, ERROR, FAINT, PLAIN, STRONG};
use super::paint::{Canvas, Target, chart, inset, split_bottom, split_top, text};
use super::terminal::Event;
use crate::browse::saved::{self, Recent};
use crate::browse::{Request, counted, format_date};
use crate::config::{Action, Keymap};
use crate::jobs::Running;

/// A collection that opens sooner than this shows no progress, which would only flash.
const QUICK_OPENING: std::time::Duration = std::time::Duration::from_millis(90);

const WIDEST: u16 = 100;
const INTRODUCTION: &str = "See what is in a mail archive or a folder of documents. \
    To open your own, quit and run: buckshot PATH";

pub struct Welcome {
    /// The demo comes after them.
    recents: Vec<Recent>,
    cursor: Cursor,
    pub error: Option<String>,
    targets: Vec<(Rect, Target)>,
}

impl Welcome {
    pub fn new() -> Self {
        let (recents, error) = match saved::recents() {
            Ok(recents) => (recents, None),
            Err(error) => (Vec::new(), Some(format!("{error:#}"))),
        };
        Self { recents, cursor: Cursor::default(), error, targets: Vec::new() }
    }

    /// Returns what to open, once that is chosen.
    pub fn handle(&mut self, event: Event, action: Option<Action>) -> Option<Request> {
        self.error = None;
        let action = match event {
            Event::WheelUp => Action::Up,
            Event::WheelDown => Action::Down,
            Event::Click(at) => match self.targets.iter().find(|(area, _)| area.contains(at))?.1 {
                Target::Item(item) => {
                    self.cursor.at = item;
                    Action::Open
                }
                Target::Action(action) => action,
                Target::Dialog => return None,
            },
            _ => action?,
        };
        self.cursor.go(action, self.recents.len() + 1);
        let chosen = self.recents.get(self.cursor.at).map(|recent| recent.request.clone());
        (action == Action::Open).then(|| chosen.unwrap_or_default())
    }

    pub fn draw(&mut self, canvas: &mut Canvas, keys: &Keymap) {
        let (area, footer) = split_bottom(canvas.buffer.area, 1);
        let area = inset(area, (area.width.saturating_sub(WIDEST) / 2).max(1));
        let mut head = vec![text::styled("buckshot", ACCENT)];
        head.extend(match &self.error {
            Some(error) => text::paragraph(error, area.width.into(), ERROR),
            None => text::paragraph(INTRODUCTION, area.width.into(), PLAIN),
        });
        let rows = self.recents.len() as u16 + 3;
        let above = area.height.saturating_sub(rows + head.len() as u16 + 1) / 3;
        let head_rows = (head.len() as u16 + 1).min(area.height / 2);
        let (top, rest) = split_top(split_top(area, above).1, head_rows);
        canvas.put_lines(top, head);

        let title = if self.recents.is_empty() { "Try it" } else { "Recent collections" };
        let inside = canvas.panel(split_top(rest, rows).0, title);
        let window = self.cursor.window(self.recents.len() + 1, inside.height.into());
        for (row, index) in inside.rows().zip(window) {
            let (name, about, facts) = match self.recents.get(index) {
                None => ("demo", "a made-up mailing list".into(), String::new()),
                Some(recent) => {
                    let size = counted(recent.documents, "document");
                    let facts = format!("{size}  {}", format_date(recent.opened));
                    (&recent.name[..], sources(&recent.request), facts)
                }
            };
            let room = canvas.put_right(row, text::styled(facts, FAINT));
            let name = Span::styled(format!(" {name}  "), STRONG);
            let about = text::ending(&about, usize::from(room.width).saturating_sub(name.width()));
            canvas.put(room, vec![name, Span::styled(about, FAINT)]);
            canvas.item(row, index, self.cursor.at);
        }
        chrome::draw_hints(canvas, footer, keys, &[(Action::Open, "open"), (Action::Back, "quit")]);
        self.targets = std::mem::take(&mut canvas.targets);
    }
}

fn sources(request: &Request) -> String {
    Vec::from_iter(request.sources.iter().map(|path| path.to_string_lossy())).join(" ")
}

pub fn draw_opening<T>(canvas: &mut Canvas, keys: &Keymap, request: &Request, job: &Running<T>) {
    if job.since.elapsed() < QUICK_OPENING {
        return;
    }
    let (area, footer) = split_bottom(canvas.buffer.area, 1);
    let name = if request.sources.is_empty() { "the demo".into() } else { sources(request) };
    let name = text::ending(&name, usize::from(area.width).saturating_sub(16));
    let title =
        vec![chart::spinner(job.since.elapsed()), Span::styled(format!(" Opening {name}"), STRONG)];
    let progress = chrome::progress(job.progress.status(), usize::from(area.width / 3).min(40));
    canvas.put_centered(inset(area, 1), vec![title.into(), Line::default(), progress.into()]);
    chrome::draw_hints(canvas, footer, keys, &[(Action::Back, "quit")]);
}

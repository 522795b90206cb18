//! The screens before the browser's own: recent collections, and progress while one opens.

use std::time::Duration;

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::cursor::{Cursor, Movement};
use super::hints;
use super::paint::style::{ACCENT, ERROR, FAINT, PLAIN, STRONG};
use super::paint::{
    Canvas, ClickTarget, ClickTargets, chart, inset, split_bottom, split_top, text,
};
use super::terminal::Event;
use crate::config::{Action, Keymap};
use crate::jobs::JobStatus;
use crate::library::{self, RecentCollection, Request};
use crate::text::{counted, format_date};

/// A collection that opens sooner than this shows no progress, which would only flash.
const OPENING_PROGRESS_DELAY: Duration = Duration::from_millis(90);

const MAX_WIDTH: u16 = 100;
const MAX_GAUGE_WIDTH: usize = 40;
const INTRODUCTION: &str = "See what is in a mail archive or a folder of documents.\n\
    To open your own, quit and run: buckshot PATH";

pub struct Welcome {
    /// The demo is listed after them.
    recents: Vec<RecentCollection>,
    cursor: Cursor,
    error: Option<String>,
    targets: ClickTargets,
}

impl Welcome {
    fn new(recents: Vec<RecentCollection>) -> Self {
        Self { recents, cursor: Cursor::default(), error: None, targets: ClickTargets::default() }
    }

    /// Lists the collections that the user has opened before.
    pub fn load() -> Self {
        let mut welcome = Self::new(Vec::new());
        match library::recent_collections() {
            Ok(recents) => welcome.recents = recents,
            Err(error) => welcome.show_error(&error),
        }
        welcome
    }

    pub fn show_error(&mut self, error: &anyhow::Error) {
        self.error = Some(format!("{error:#}"));
    }

    /// Returns what to open, once that is chosen.
    pub fn handle(&mut self, event: Event, action: Option<Action>) -> Option<Request> {
        self.error = None;
        let action = match event {
            Event::Key(_) => action?,
            Event::WheelUp => Action::Up,
            Event::WheelDown => Action::Down,
            Event::Click(position) => match self.targets.at(position)? {
                ClickTarget::Item(index) => {
                    self.cursor.set_position(index);
                    Action::Open
                }
                ClickTarget::Action(action) => action,
                ClickTarget::Dialog => return None,
            },
            Event::RightClick(_) | Event::Pasted(_) => return None,
        };
        if action != Action::Open {
            self.cursor.apply(Movement::of(action)?, self.recents.len() + 1);
            return None;
        }
        match self.recents.get(self.cursor.position()) {
            Some(recent) => Some(recent.request.clone()),
            // A request without sources opens the demo.
            None => Some(Request::default()),
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, keys: &Keymap) {
        let (area, footer) = split_bottom(canvas.area(), 1);
        let area = inset(area, (area.width.saturating_sub(MAX_WIDTH) / 2).max(1));
        let mut heading = vec![text::styled("buckshot", ACCENT)];
        heading.extend(match &self.error {
            Some(error) => text::paragraph(error, area.width.into(), ERROR),
            None => text::paragraph(INTRODUCTION, area.width.into(), PLAIN),
        });
        // The demo and the border take three rows.
        let list_rows = self.recents.len() as u16 + 3;
        let heading_rows = heading.len() as u16 + 1;
        let margin = area.height.saturating_sub(list_rows + heading_rows) / 3;
        let (top, rest) = split_top(split_top(area, margin).1, heading_rows.min(area.height / 2));
        canvas.put_lines(top, heading);

        let title = if self.recents.is_empty() { "Try it" } else { "Recent collections" };
        let inside = canvas.panel(split_top(rest, list_rows).0, title);
        let window = self.cursor.window(self.recents.len() + 1, inside.height.into());
        for (row, index) in inside.rows().zip(window) {
            match self.recents.get(index) {
                Some(recent) => {
                    let size = counted(recent.documents, "document");
                    let facts = format!("{size}  {}", format_date(recent.opened));
                    let room = canvas.put_right(row, text::styled(facts, FAINT));
                    draw_collection(canvas, room, &recent.name, &sources(&recent.request));
                }
                None => draw_collection(canvas, row, "demo", "a made-up mailing list"),
            }
            canvas.item(row, index, self.cursor.position());
        }
        hints::draw(canvas, footer, keys, &[(Action::Open, "open"), (Action::Back, "quit")]);
        self.targets = canvas.take_targets();
    }
}

fn draw_collection(canvas: &mut Canvas, row: Rect, name: &str, detail: &str) {
    let name = Span::styled(format!(" {name}  "), STRONG);
    let detail = text::clip_start(detail, usize::from(row.width).saturating_sub(name.width()));
    canvas.put(row, vec![name, Span::styled(detail, FAINT)]);
}

fn sources(request: &Request) -> String {
    let paths: Vec<_> = request.sources.iter().map(|path| path.to_string_lossy()).collect();
    paths.join(" ")
}

pub fn draw_opening(canvas: &mut Canvas, keys: &Keymap, request: &Request, job: JobStatus) {
    if job.elapsed < OPENING_PROGRESS_DELAY {
        return;
    }
    let (area, footer) = split_bottom(canvas.area(), 1);
    let name = if request.sources.is_empty() { "the demo".into() } else { sources(request) };
    let name = text::clip_start(&name, usize::from(area.width).saturating_sub(16));
    let title = vec![chart::spinner(job.elapsed), Span::styled(format!(" Opening {name}"), STRONG)];
    let progress = chart::progress(job.progress, usize::from(area.width / 3).min(MAX_GAUGE_WIDTH));
    canvas.put_centered(inset(area, 1), vec![title.into(), Line::default(), progress.into()]);
    hints::draw(canvas, footer, keys, &[(Action::Back, "quit")]);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Key;
    use crate::tui::testing::text_of;

    #[test]
    fn recent_collections_come_before_the_demo() {
        let request = Request { sources: vec!["/mail/club".into()], ..Request::default() };
        let recent = RecentCollection {
            name: "club".into(),
            documents: 72,
            opened: 0,
            request: request.clone(),
        };
        let mut welcome = Welcome::new(vec![recent]);
        let mut canvas = Canvas::new(Rect::new(0, 0, 80, 24));
        welcome.draw(&mut canvas, &Keymap::default());
        let text = text_of(canvas);
        assert!(
            text.contains("club  /mail/club") && text.contains("72 documents  1970-01-01"),
            "{text}"
        );

        let mut press = |key, action| welcome.handle(Event::Key(key), Some(action));
        assert_eq!(press(Key::Enter, Action::Open), Some(request));
        assert_eq!(press(Key::Down, Action::Down), None);
        assert_eq!(press(Key::Enter, Action::Open), Some(Request::default()));
    }
}

//! One document, with its thread's outline. Only the lines in sight are wrapped, so that length
//! costs nothing.

use std::ops::Range;

use anyhow::Result;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::Scene;
use super::reader_text::{self, Find, Form, Role, TextLine};
use crate::browse::{Collection, Row, View, format_date};
use crate::config::{Action, Screen};
use crate::tui::cursor::Cursor;
use crate::tui::paint::style::{ACCENT, FAINT, PLAIN, STRONG, TERM};
use crate::tui::paint::{Canvas, split_bottom, split_right, text};

const OUTLINE_BESIDE_FROM_WIDTH: u16 = 120;
const OUTLINE_BELOW_FROM_HEIGHT: u16 = 18;
/// Longer rows are hard to read.
const WIDEST_TEXT: u16 = 110;

/// A row on the screen: a line, and which of the rows that it wraps to.
type Spot = (usize, usize);

pub struct Reader {
    pub row: Row,
    pub form: Form,
    pub find: Find,
    /// The thread's messages, each with its depth.
    pub outline: Vec<(Row, usize)>,
    outline_cursor: Cursor,
    lines: Vec<TextLine>,
    top: Spot,
    /// The match that was last jumped to.
    found: Option<Spot>,
}

impl Reader {
    pub fn open(collection: &Collection, row: Row, form: Form, find: Find) -> Result<Self> {
        let outline = collection.thread(row);
        let mut outline_cursor = Cursor::default();
        outline_cursor.at = outline.iter().position(|&(member, _)| member == row).unwrap_or(0);
        let lines = reader_text::lines(collection, row, form)?;
        Ok(Self { row, form, find, outline, outline_cursor, lines, top: (0, 0), found: None })
    }

    /// Scrolls to where another form of the same document was.
    pub fn keep_place(&mut self, old: &Reader) {
        let number = old.lines[old.top.0].number;
        if number > 0 && !self.form.raw && self.form.all_headers == old.form.all_headers {
            self.top = (self.lines.partition_point(|line| line.number <= number) - 1, 0);
        }
    }

    /// The thread's next or previous message.
    pub fn neighbour(&self, forward: bool) -> Option<Row> {
        let index = self.outline_cursor.at.checked_add_signed(if forward { 1 } else { -1 })?;
        self.outline.get(index).map(|&(row, _)| row)
    }

    /// The text as it is shown.
    pub fn text(&self) -> String {
        reader_text::joined(&self.lines)
    }

    /// The frame around the text, the text, and the outline.
    fn layout(&self, scene: Scene) -> (Rect, Rect, Rect) {
        let area = scene.area;
        let (frame, outline) = match scene.has_sidebar(Screen::Reader) && self.outline.len() > 1 {
            true if area.width >= OUTLINE_BESIDE_FROM_WIDTH => {
                split_right(area, area.width * 3 / 10)
            }
            true if area.height >= OUTLINE_BELOW_FROM_HEIGHT => {
                split_bottom(area, self.outline.len().min(usize::from(area.height / 7)) as u16 + 2)
            }
            _ => (area, Rect::ZERO),
        };
        // No more than the border is kept free, so that mail wrapped at 78 columns fits in 80.
        let margin = if frame.width > 82 { 2 } else { 1 };
        let inside = frame.inner(ratatui::layout::Margin::new(margin, 1));
        (frame, Rect { width: inside.width.clamp(2, WIDEST_TEXT), ..inside }, outline)
    }

    fn rows(&self, line: usize, page: Rect) -> Vec<Range<usize>> {
        text::wrap(&self.lines[line].text, page.width.into())
    }

    /// The spot so many rows further down, or the last one.
    fn below(&self, (mut line, row): Spot, rows: usize, page: Rect) -> Spot {
        let mut row = row + rows;
        loop {
            let count = self.rows(line, page).len();
            if row < count || line + 1 == self.lines.len() {
                return (line, row.min(count - 1));
            }
            (line, row) = (line + 1, row - count);
        }
    }

    /// The spot so many rows further up, or the first one.
    fn above(&self, (mut line, mut row): Spot, rows: usize, page: Rect) -> Spot {
        while row < rows && line > 0 {
            line -= 1;
            row += self.rows(line, page).len();
        }
        (line, row.saturating_sub(rows))
    }

    /// The top of the last page.
    fn last_top(&self, page: Rect) -> Spot {
        let last = self.lines.len() - 1;
        self.above((last, self.rows(last, page).len() - 1), page.height.max(1) as usize - 1, page)
    }

    pub fn is_at_end(&self, scene: Scene) -> bool {
        self.top >= self.last_top(self.layout(scene).1)
    }

    pub fn act(&mut self, action: Action, scene: Scene) {
        let page = self.layout(scene).1;
        let screenful = usize::from(page.height).saturating_sub(1).max(1);
        let top = match action {
            Action::Up => self.above(self.top, 1, page),
            Action::Down => self.below(self.top, 1, page),
            Action::PageUp => self.above(self.top, screenful, page),
            Action::PageDown | Action::Mark => self.below(self.top, screenful, page),
            Action::First => (0, 0),
            Action::Last => (self.lines.len(), 0),
            _ => return,
        };
        (self.top, self.found) = (top.min(self.last_top(page)), None);
    }

    /// Goes to the next or previous row with a match, around the end if need be.
    /// Says whether there is one.
    pub fn jump(&mut self, collection: &Collection, forward: bool, scene: Scene) -> bool {
        let (page, count) = (self.layout(scene).1, self.lines.len());
        let from = self.found.unwrap_or(self.top);
        let is_ahead = |spot: &Spot| match forward {
            true => *spot > from || *spot == from && self.found.is_none(),
            false => *spot < from,
        };
        let found = (0..=count).find_map(|step| {
            let line = (from.0 + if forward { step } else { count - step }) % count;
            let hits = self.find.hits(collection, &self.lines[line].text);
            let rows = if hits.is_empty() { Vec::new() } else { self.rows(line, page) };
            let spot =
                |hit: &Range<usize>| (line, rows.partition_point(|r| r.start <= hit.start) - 1);
            let mut spots = hits.iter().map(spot).filter(|spot| step > 0 || is_ahead(spot));
            if forward { spots.next() } else { spots.next_back() }
        });
        let Some(spot) = found else { return false };
        if spot < self.top || spot >= self.below(self.top, page.height.into(), page) {
            self.top =
                self.above(spot, usize::from(page.height) / 3, page).min(self.last_top(page));
        }
        self.found = found;
        true
    }

    pub fn draw(&mut self, canvas: &mut Canvas, view: &View, scene: Scene) {
        let (frame, page, outline) = self.layout(scene);
        let collection = view.collection();
        let summary = collection.summary(self.row);
        let last_top = self.last_top(page);
        // A resize may have left the top beyond the end of its line, or of the text.
        self.top = self.below(self.top, 0, page).min(last_top);

        // The title goes into the border once its own line has scrolled away.
        canvas.panel(frame, if self.top == (0, 0) { "" } else { &summary.title });
        let collected = if scene.basket.contains(&summary.id) { "◆ in the basket" } else { "" };
        let place = match self.top {
            top if top == last_top => "end".into(),
            (line, _) => format!("{}%", 100 * line / last_top.0.max(1)),
        };
        let (collected, place) = (text::styled(collected, ACCENT), text::styled(place, FAINT));
        canvas.caption(split_bottom(frame, 1).1, collected, place);

        let rows = (self.top.0..self.lines.len()).flat_map(|index| {
            let line = &self.lines[index];
            let hits = self.find.hits(collection, &line.text);
            let rows = self.rows(index, page).into_iter().enumerate();
            rows.map(move |(number, row)| ((index, number), styled_row(line, row, &hits)))
        });
        for (area, (spot, row)) in page.rows().zip(rows.skip(self.top.1)) {
            canvas.put(area, row);
            if self.found == Some(spot) {
                canvas.put(Rect { x: frame.x, width: 1, ..area }, text::styled("›", ACCENT));
            }
        }
        if !outline.is_empty() {
            self.draw_outline(canvas, collection, outline);
        }
    }

    fn draw_outline(&mut self, canvas: &mut Canvas, collection: &Collection, area: Rect) {
        let (at, count) = (self.outline_cursor.at, self.outline.len());
        let inside = canvas.panel(area, &format!("Thread: {} of {count}", at + 1));
        let window = self.outline_cursor.window(count, inside.height.into());
        for (area, index) in inside.rows().zip(window) {
            let (row, depth) = self.outline[index];
            let summary = collection.summary(row);
            let date = summary.date.map(format_date).unwrap_or_default();
            let room = canvas.put_right(area, text::styled(date, FAINT));
            let indent = (depth.saturating_sub(1)).min(usize::from(room.width) / 3);
            let branch = format!("{:indent$}{}", "", if depth > 0 { "└ " } else { "" });
            let name = summary.author.as_deref().map_or(&summary.title[..], text::person);
            canvas.put(room, vec![Span::styled(branch, FAINT), name.into()]);
            canvas.item(area, index, at);
        }
    }
}

fn styled_row(line: &TextLine, row: Range<usize>, hits: &[Range<usize>]) -> Line<'static> {
    let (style, name) = match line.role {
        Role::Title => (STRONG, 0),
        Role::Header(name) => (PLAIN, line.text.floor_char_boundary(name)),
        Role::Body => (PLAIN, 0),
        Role::Quote => (FAINT, 0),
        Role::Folded => (TERM, 0),
    };
    let value = name.clamp(row.start, row.end);
    let mut styled = text::marked(&line.text, value..row.end, hits, style);
    styled.spans.insert(0, Span::styled(line.text[row.start..value].to_owned(), TERM));
    styled
}

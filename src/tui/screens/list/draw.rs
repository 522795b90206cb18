//! Drawing a list: its lines, and the preview beside or below them.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::ListScreen;
use super::lines::ListLine;
use super::preview::DocumentPreview;
use crate::browse::{BASKET, Collection, Membership, Order, READ, Row, View};
use crate::text::{counted, format_date, grouped};
use crate::tui::paint::style::{ACCENT, ERROR, FAINT, MARK, PLAIN, TERM};
use crate::tui::paint::{Canvas, annotations, split_bottom, split_right, text};
use crate::tui::screens::ScreenContext;

const MIN_WIDTH_FOR_PREVIEW_BESIDE: u16 = 140;
const MIN_HEIGHT_FOR_PREVIEW_BELOW: u16 = 18;
const MIN_WIDTH_FOR_AUTHORS: u16 = 70;
const AUTHOR_WIDTH: usize = 16;

impl ListScreen {
    pub(super) fn draw_list_and_preview(&mut self, canvas: &mut Canvas, context: &ScreenContext) {
        let count = self.lines.lines().len();
        let (list_area, preview_area) = split(context.area, context.shows_sidebar && count > 0);
        let inside = canvas.panel(list_area, &self.title());
        let Some(focused) = self.lines.focused_row() else {
            return canvas.put_centered(inside, vec![text::styled("Nothing matches.", FAINT)]);
        };
        let cursor = self.lines.cursor().position();
        let place = text::styled(format!("{} of {}", grouped(cursor + 1), grouped(count)), FAINT);
        let read = match context.annotations.count_among(READ, self.lines.rows()) {
            0 => Line::default(),
            read => {
                format!("{} of {} read", grouped(read), grouped(self.lines.rows().len())).into()
            }
        };
        canvas.caption(split_bottom(list_area, 1).1, read, place);

        let window = self.lines.cursor_mut().window(count, inside.height.into());
        for (area, index) in inside.rows().zip(window) {
            self.draw_line(canvas, area, self.lines.lines()[index], context);
            canvas.item(area, index, cursor);
        }
        if !preview_area.is_empty() {
            self.draw_preview(canvas, preview_area, focused, context.view);
            let note = annotations::note(context.annotations.note(focused));
            canvas.caption(split_bottom(preview_area, 1).1, note, Line::default());
        }
    }

    fn draw_preview(&mut self, canvas: &mut Canvas, area: Rect, row: Row, view: &View) {
        let preview = match self.preview.take() {
            Some(cached) if cached.row() == row => cached,
            _ => DocumentPreview::new(view, row, &self.highlighter(view, row)),
        };
        preview.draw(canvas, area);
        self.preview = Some(preview);
    }

    fn title(&self) -> String {
        let documents = self.lines.rows().len();
        let mut title = counted(documents, "document");
        let repeats = self.lines.repeat_count();
        if repeats > 0 {
            title += &format!(" ({})", counted(repeats, "repeat"));
        }
        if self.lines.thread_count() + repeats < documents {
            title += &format!(" in {}", counted(self.lines.thread_count(), "thread"));
        }
        let order = match self.lines.order() {
            Order::Centrality => "most typical first",
            Order::Date => "newest first",
            Order::Score => "best match first",
            Order::Size => "largest thread first",
            Order::People => "most people first",
            Order::Oldest => "oldest first",
        };
        format!("{}{title}, {order}", if self.is_basket() { "Basket: " } else { "" })
    }

    fn draw_line(&self, canvas: &mut Canvas, area: Rect, line: ListLine, context: &ScreenContext) {
        let collection = context.collection();
        let row = self.lines.rows()[line.position()];
        let summary = collection.summary(row);
        let author = summary.author.as_deref().map(text::author_name);
        let shows_authors = area.width >= MIN_WIDTH_FOR_AUTHORS;

        let mut details = context.view.membership(row).as_ref().and_then(odds).unwrap_or_default();
        if self.lines.order() == Order::People && !self.is_reply(line) {
            let thread = &self.lines.rows()[self.lines.thread_of(line)];
            details += &format!(" by {:<3}", collection.count_people(thread.iter().copied()));
        }
        if shows_authors && let Some(author) = author {
            details += &format!(" {}", text::column(author, AUTHOR_WIDTH));
        }
        if let Some(date) = summary.date {
            details += &format!(" {}", format_date(date));
        }
        let attachments = Span::styled(self.attachments(line, collection), TERM);
        let room = canvas.put_right(area, vec![attachments, Span::styled(details, FAINT)]);
        let members = self.lines.rows_of(line);
        let tags = annotations::tags(&context.annotations, members, usize::from(room.width / 3));
        let room = if tags.spans.is_empty() { room } else { canvas.put_right(room, tags) };
        let is_read = members.iter().all(|&row| context.annotations.has(READ, row));

        let first_of_thread = self.lines.rows()[self.lines.thread_of(line).start];
        let repeats_subject = self.is_reply(line)
            && self.subjects.unmarked(row) == self.subjects.unmarked(first_of_thread);
        let subject = self.subjects.marked(row);
        let title = match author {
            Some(author) if repeats_subject && !shows_authors => {
                Span::styled(author, if is_read { FAINT } else { PLAIN })
            }
            _ => Span::styled(subject, if repeats_subject || is_read { FAINT } else { PLAIN }),
        };
        let mut spans = Line::from(vec![
            self.mark_sign(line, row),
            Span::styled(if context.annotations.has(BASKET, row) { "◆" } else { " " }, ACCENT),
            Span::styled(self.thread_sign(line), FAINT),
            title,
        ]);
        let spare = usize::from(room.width).saturating_sub(spans.width() + 2);
        let shared = text::flow(context.view.shared_terms(row), spare, 1).concat();
        if !shared.is_empty() && text::width(&shared) <= spare {
            spans.push_span(Span::styled(format!("  {shared}"), TERM));
        }
        canvas.put(room, spans);
    }

    /// How many files are attached to the messages that a line stands for, if any are.
    fn attachments(&self, line: ListLine, collection: &Collection) -> String {
        let mut rows = self.lines.rows_of(line);
        if self.lines.is_in_repeats(line) {
            rows = &rows[..1];
        }
        // Damage is shown by the line's subject.
        let heads = rows.iter().filter_map(|&row| collection.head(row).ok());
        match heads.map(|head| head.attachments.len()).sum() {
            0 => String::new(),
            count => counted(count, "file"),
        }
    }

    /// Whether the line is in an unfolded thread, under its first message.
    fn is_reply(&self, line: ListLine) -> bool {
        self.lines.is_unfolded(line) && line.position() > self.lines.thread_of(line).start
    }

    fn mark_sign(&self, line: ListLine, row: Row) -> Span<'static> {
        let members = self.lines.rows_of(line);
        match members.iter().filter(|row| self.marks.contains(row)).count() {
            0 if self.unwanted.contains(&row) => Span::styled("✗", ERROR),
            0 => " ".into(),
            marked if marked < members.len() => Span::styled("·", MARK),
            _ => Span::styled("✓", MARK),
        }
    }

    /// The size and fold of a thread or a group of repeats, or the branch that leads to a reply.
    fn thread_sign(&self, line: ListLine) -> String {
        let thread = self.lines.thread_of(line);
        let has_threads = self.lines.thread_count() < self.lines.rows().len();
        if !has_threads {
            " ".into()
        } else if thread.len() == 1 {
            " ".repeat(6)
        } else if !self.is_reply(line) {
            let times = if self.lines.is_in_repeats(line) { "×" } else { "" };
            let size = format!("{times}{}", thread.len());
            format!("{size:>3} {} ", if self.lines.is_unfolded(line) { '▾' } else { '▸' })
        } else if line.position() + 1 == thread.end {
            "      └ ".into()
        } else {
            "      ├ ".into()
        }
    }
}

/// The areas of the list and of its preview, which may be empty.
fn split(area: Rect, wants_preview: bool) -> (Rect, Rect) {
    if wants_preview && area.width >= MIN_WIDTH_FOR_PREVIEW_BESIDE {
        split_right(area, area.width * 9 / 20)
    } else if wants_preview && area.height >= MIN_HEIGHT_FOR_PREVIEW_BELOW {
        split_bottom(area, area.height * 2 / 5)
    } else {
        (area, Rect::ZERO)
    }
}

/// For the mixture models: the pane, its probability, and the log-odds against the runner-up.
fn odds(membership: &Membership) -> Option<String> {
    let probability = membership.probabilities.as_ref()?.get(membership.pane - 1)?;
    let percent = text::percent((probability * 1000.0) as usize, 1000);
    let log_odds = membership.log_odds.map(|odds| format!("{odds:+.1}")).unwrap_or_default();
    Some(format!(" [{}] {percent:>4} {log_odds:>6}", membership.pane))
}

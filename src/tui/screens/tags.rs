//! The user's tags, with their counts and notes.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::{MouseButton, Screen, ScreenContext, ScreenHeader};
use crate::browse::{ASIDE, BASKET, Facet, Step, Tag};
use crate::config::{Action, ScreenKind};
use crate::text::{counted, grouped};
use crate::tui::changes::Change;
use crate::tui::command::Command;
use crate::tui::cursor::{Cursor, Movement};
use crate::tui::features::{collect, steps, tagging};
use crate::tui::hints::{self, Hint};
use crate::tui::history::Presentation;
use crate::tui::paint::style::{FAINT, PLAIN, STRONG};
use crate::tui::paint::{Canvas, split_bottom, text};
use crate::tui::selection::{SelectedPart, Selection};
use crate::tui::state::BrowserState;

/// A note that is too long for its line gets up to this many rows below the list.
const MAX_NOTE_ROWS: usize = 6;

/// It holds no tags itself, so it always shows them as they are.
pub struct TagsScreen {
    cursor: Cursor,
}

impl TagsScreen {
    pub fn open(state: &BrowserState) -> Command {
        if state.view().collection().is_preview() {
            return steps::refuse_sample(state);
        }
        Command::OpenScreen(Box::new(Self { cursor: Cursor::default() }))
    }

    fn focused_tag<'a>(&self, context: &'a ScreenContext) -> Option<(&'a str, &'a Tag)> {
        let tags = || context.annotations.tags();
        tags().nth(self.cursor.position()).or_else(|| tags().last())
    }

    fn draw_note(canvas: &mut Canvas, area: Rect, name: &str, lines: Vec<Line<'static>>) {
        let inside = canvas.panel(area, &format!("Note on {name}"));
        canvas.put_lines(inside, lines);
    }
}

fn line(name: &str, tag: &Tag, name_width: usize) -> Line<'static> {
    let remark = match (&tag.note, name) {
        (Some(note), _) => Span::styled(note.replace('\n', " "), PLAIN),
        (None, ASIDE) => Span::styled("left out of every scatter and search", FAINT),
        (None, _) => Span::default(),
    };
    let count = format!("{:>10}  ", grouped(tag.rows.len()));
    Line::from(vec![Span::styled(text::column(name, name_width), STRONG), count.into(), remark])
}

impl Screen for TagsScreen {
    fn kind(&self) -> ScreenKind {
        ScreenKind::Tags
    }

    fn draw(&mut self, canvas: &mut Canvas, context: &ScreenContext) {
        let tags: Vec<(&str, &Tag)> = context.annotations.tags().collect();
        let Some((focused_name, focused)) = self.focused_tag(context) else {
            let inside = canvas.panel(context.area, "Tags");
            let key = context.keys.name(Action::Tag);
            let advice = format!("No tags yet. Go back, and press {key} on a pane or a document.");
            return canvas.put_centered(inside, vec![text::styled(advice, FAINT)]);
        };
        self.cursor.set_position(self.cursor.position().min(tags.len() - 1));
        let room = usize::from(context.area.width).saturating_sub(4);
        let widest = tags.iter().map(|(name, _)| text::width(name)).max().unwrap_or(0);
        let name_width = widest.min(room / 2);

        let mut area = context.area;
        if let Some(note) = &focused.note
            && line(focused_name, focused, name_width).width() > room
        {
            let lines = text::paragraph(note, room, PLAIN);
            let rows = lines.len().min(MAX_NOTE_ROWS).min(usize::from(area.height) / 3);
            let note_area;
            (area, note_area) = split_bottom(area, rows as u16 + 2);
            Self::draw_note(canvas, note_area, focused_name, lines);
        }
        let inside = canvas.panel(area, &counted(tags.len(), "tag"));
        let window = self.cursor.window(tags.len(), inside.height.into());
        for (row, index) in inside.rows().zip(window) {
            let (name, tag) = tags[index];
            canvas.put(row, line(name, tag, name_width));
            canvas.item(row, index, self.cursor.position());
        }
    }

    fn header(&self, context: &ScreenContext) -> ScreenHeader {
        let crumbs = vec![context.collection().name().to_owned(), "tags".into()];
        ScreenHeader {
            crumbs,
            documents: context.collection().len() - context.annotations.rows(ASIDE).len(),
            ..ScreenHeader::of(context.view)
        }
    }

    fn hints(&self, context: &ScreenContext) -> Vec<Hint> {
        use Action::*;
        match self.focused_tag(context) {
            Some(_) => hints::from_table(
                self.kind(),
                &[Back, Open, Note, Rename, Drop, Export, UndoChange],
            ),
            None => hints::from_table(self.kind(), &[Back, UndoChange]),
        }
    }

    fn handle(&mut self, action: Action, context: &ScreenContext) -> Option<Command> {
        let (name, tag) = self.focused_tag(context)?;
        let collection = context.collection();
        Some(match action {
            Action::Open if name == BASKET => Command::Perform(Action::Basket),
            Action::Open => steps::go_to(self.focused(context)?, Presentation::List),
            Action::Scatter => steps::go_to(self.focused(context)?, Presentation::Panes),
            Action::Note => tagging::ask_for_tag_note(collection, name),
            Action::Rename => tagging::ask_for_tag_name(collection, name),
            Action::Drop if name == BASKET => {
                collect::take_out(collection, tag.rows.to_vec(), context.keys)
            }
            Action::Drop => {
                let documents = counted(tag.rows.len(), "document");
                let description = match name {
                    ASIDE => format!("took back {documents}"),
                    _ => format!("deleted the tag {name} from {documents}"),
                };
                Command::Change(Change::removal(
                    collection,
                    name,
                    tag.rows.to_vec(),
                    description,
                    context.keys,
                ))
            }
            other => {
                self.cursor.apply(Movement::of(other)?, context.annotations.tags().count());
                Command::Nothing
            }
        })
    }

    fn click(&mut self, index: usize, button: MouseButton, _: &ScreenContext) -> Command {
        self.cursor.click(index, button)
    }

    /// The tag under the cursor counts as marked, so that an export or a pipe takes only that.
    fn marked(&self, context: &ScreenContext) -> Option<Selection> {
        self.focused(context)
    }

    fn focused(&self, context: &ScreenContext) -> Option<Selection> {
        let (name, tag) = self.focused_tag(context)?;
        let step = match name {
            ASIDE => Step::query(format!("tag:{ASIDE}")),
            _ => Facet::Tag.filter(vec![name.to_owned()]),
        };
        Some(
            context
                .all_of(context.collection())
                .part(SelectedPart::Step(step), tag.rows.len())
                .named("this tag"),
        )
    }
}

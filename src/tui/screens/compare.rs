//! Two parts of a set side by side: a table of their topics, above what sets each apart.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::{MouseButton, Screen, ScreenContext, ScreenHeader};
use crate::browse::{Comparison, Side, Step, View};
use crate::config::{Action, ScreenKind};
use crate::progress::Progress;
use crate::text::{counted, grouped};
use crate::tui::command::Command;
use crate::tui::cursor::{Cursor, Movement};
use crate::tui::features::steps;
use crate::tui::hints::{self, Hint};
use crate::tui::paint::style::{FAINT, PLAIN, STRONG, TERM};
use crate::tui::paint::{Canvas, ClickTarget, chart, split_right, split_top, text};
use crate::tui::selection::{SelectedPart, Selection};

/// A topic's label, which stands for both sides, and then each side.
const COLUMNS: usize = 3;
/// The border, the names of the sides, and the row of all documents.
const ROWS_BESIDE_TOPICS: usize = 4;
/// What sets the sides apart keeps this many rows, however many topics there are.
const MIN_SIDE_ROWS: u16 = 8;
const MAX_LABEL_WIDTH: u16 = 46;
const SHARE_WIDTH: usize = " 100% ".len();

/// The first row of the table is all documents, and each further one is a topic.
pub struct CompareScreen {
    comparison: Comparison,
    /// By topic: its documents, from which a further step leads to those of a side.
    topic_views: Vec<View>,
    cursor: Cursor,
    column: usize,
}

impl CompareScreen {
    pub fn new(comparison: Comparison, progress: &Progress) -> anyhow::Result<Self> {
        let mut topic_views = Vec::new();
        for topic in &comparison.topics {
            let step = Step::Gather { panes: vec![topic.pane] };
            topic_views.push(comparison.union.apply(step, progress)?);
        }
        Ok(Self { comparison, topic_views, cursor: Cursor::default(), column: 0 })
    }

    fn row_count(&self) -> usize {
        1 + self.comparison.topics.len()
    }

    /// The side that has the focus, unless both have.
    fn focused_side(&self) -> Option<usize> {
        self.column.checked_sub(1)
    }

    fn cell(&self, position: usize, column: usize, room: usize) -> Line<'static> {
        let Comparison { sides, topics, .. } = &self.comparison;
        let topic = position.checked_sub(1).map(|number| &topics[number]);
        match (topic, column.checked_sub(1)) {
            (None, None) => text::styled(" all documents", PLAIN),
            (None, Some(side)) => format!(" {}", grouped(sides[side].view.len())).into(),
            (Some(topic), None) => {
                let label = text::fit_label(&topic.label, room.saturating_sub(2));
                text::styled(format!(" {label}"), STRONG)
            }
            (Some(topic), Some(side)) => {
                let share = match topic.documents[side] {
                    0 => "-".to_owned(),
                    documents => text::percent(documents, sides[side].view.len()),
                };
                let largest = topics.iter().flat_map(|topic| topic.shares).fold(0.0, f64::max);
                let bar =
                    chart::bar(topic.shares[side] / largest, room.saturating_sub(SHARE_WIDTH + 1));
                Line::from(vec![Span::from(format!(" {share:>4} ")), bar])
            }
        }
    }

    fn draw_table(&mut self, canvas: &mut Canvas, area: Rect) {
        let mut title = "Each side's share in each topic".to_owned();
        if self.comparison.overlap() > 0 {
            title += &format!("; both have {}", counted(self.comparison.overlap(), "document"));
        }
        let (heading, table) = split_top(canvas.panel(area, &title), 1);
        for (side, cell) in self.comparison.sides.iter().zip(&cells(heading)[1..]) {
            canvas.put(*cell, text::styled(format!(" {}", side.selector.name), STRONG));
        }
        let window = self.cursor.window(self.row_count(), table.height.into());
        for (row, position) in table.rows().zip(window) {
            for (column, cell) in cells(row).into_iter().enumerate() {
                canvas.put(cell, self.cell(position, column, cell.width.into()));
                canvas.add_target(cell, ClickTarget::Item(position * COLUMNS + column));
                if position == self.cursor.position() && column == self.column {
                    canvas.highlight(cell);
                }
            }
        }
    }
}

fn cells(row: Rect) -> [Rect; COLUMNS] {
    let side_width = (row.width - (row.width / 2).min(MAX_LABEL_WIDTH)) / 2;
    let (rest, second) = split_right(row, side_width);
    let (label, first) = split_right(rest, side_width);
    [label, first, second]
}

fn draw_side(canvas: &mut Canvas, area: Rect, side: &Side) {
    let inside = canvas.panel(area, &format!("More in {}", side.selector.name));
    let room = usize::from(inside.width);
    let height = usize::from(inside.height);
    let flowed = |items: Vec<&String>, rows: usize, style, if_none: &str| {
        if items.is_empty() {
            return text::paragraph(if_none, room, FAINT);
        }
        text::flow(items, room, rows).into_iter().map(|row| text::styled(row, style)).collect()
    };
    let mut lines = flowed(side.terms.iter().collect(), height / 2, TERM, side.why_no_terms());
    lines.push(Line::default());
    let names = side.people.iter().map(|(name, _)| name).collect();
    lines.extend(flowed(names, height.saturating_sub(lines.len()), PLAIN, side.why_no_people()));
    canvas.put_lines(inside, lines);
}

impl Screen for CompareScreen {
    fn kind(&self) -> ScreenKind {
        ScreenKind::Compare
    }

    fn draw(&mut self, canvas: &mut Canvas, context: &ScreenContext) {
        let height = context.area.height;
        let wanted = (self.comparison.topics.len() + ROWS_BESIDE_TOPICS).min(height.into()) as u16;
        let table_rows = wanted.min(height.saturating_sub(MIN_SIDE_ROWS).max(MIN_SIDE_ROWS));
        let (table, below) = split_top(context.area, table_rows);
        self.draw_table(canvas, table);
        if below.height > 2 {
            let (left, right) = split_right(below, below.width / 2);
            draw_side(canvas, left, &self.comparison.sides[0]);
            draw_side(canvas, right, &self.comparison.sides[1]);
        }
    }

    fn header(&self, _: &ScreenContext) -> ScreenHeader {
        let mut header = ScreenHeader::of(&self.comparison.union);
        let [first, second] = self.comparison.sides.each_ref().map(|side| &side.selector.name);
        header.crumbs.pop();
        header.crumbs.push(format!("{first} against {second}"));
        header
    }

    fn hints(&self, _: &ScreenContext) -> Vec<Hint> {
        use Action::*;
        hints::from_table(self.kind(), &[Back, Right, Open, Documents, Export, Collect])
    }

    fn handle(&mut self, action: Action, context: &ScreenContext) -> Option<Command> {
        match action {
            Action::Open | Action::Documents => {
                return Some(steps::gather_or_list(action, self.in_view(context)));
            }
            Action::Left => self.column = self.column.saturating_sub(1),
            Action::Right => self.column = (self.column + 1).min(COLUMNS - 1),
            other => self.cursor.apply(Movement::of(other)?, self.row_count()),
        }
        Some(Command::Nothing)
    }

    fn click(&mut self, index: usize, button: MouseButton, _: &ScreenContext) -> Command {
        let had_focus = index == self.cursor.position() * COLUMNS + self.column;
        self.cursor.set_position(index / COLUMNS);
        self.column = index % COLUMNS;
        button.command(had_focus)
    }

    fn marked(&self, _: &ScreenContext) -> Option<Selection> {
        None
    }

    fn focused(&self, context: &ScreenContext) -> Option<Selection> {
        Some(self.in_view(context))
    }

    /// The cell under the cursor, so that an export or a command line takes only that.
    fn in_view(&self, context: &ScreenContext) -> Selection {
        let Comparison { sides, union, topics } = &self.comparison;
        let whole = |view: &View| Selection::whole(view, context.complete);
        match (self.cursor.position().checked_sub(1), self.focused_side()) {
            (None, None) => whole(union).named("both sides"),
            (None, Some(side)) => whole(&sides[side].view).named("this side"),
            (Some(topic), None) => whole(&self.topic_views[topic]).named("this topic"),
            (Some(topic), Some(side)) => {
                let step = SelectedPart::Step(Step::query(&sides[side].selector.query));
                let part =
                    whole(&self.topic_views[topic]).part(step, topics[topic].documents[side]);
                part.named("this side of the topic")
            }
        }
    }
}

//! Everyone whom one person exchanges documents with.

use std::sync::Arc;

use ratatui::text::{Line, Span};

use crate::browse::{Pair, People, View};
use crate::config::{Action, ScreenKind};
use crate::text::grouped;
use crate::tui::command::Command;
use crate::tui::cursor::{Cursor, Movement};
use crate::tui::features::steps;
use crate::tui::hints::{self, Hint};
use crate::tui::paint::style::{FAINT, STRONG};
use crate::tui::paint::{Canvas, chart, split_top, text};
use crate::tui::screens::{MouseButton, Screen, ScreenContext, ScreenHeader};
use crate::tui::selection::{SelectedPart, Selection};

const MAX_NAME_WIDTH: usize = 40;
const BAR_WIDTH: usize = 16;

pub struct PairsScreen {
    view: View,
    name: String,
    /// There is at least one.
    pairs: Vec<Pair>,
    cursor: Cursor,
}

impl PairsScreen {
    pub fn open(people: Arc<People>, rank: usize) -> Command {
        Command::task("counting", move |_| {
            let name = people.person(rank)?.name;
            let pairs = people.pairs(rank)?;
            if pairs.is_empty() {
                let message = format!("In this set, {name} exchanges no messages with anyone.");
                return Ok(Command::Say(message));
            }
            let view = people.view().clone();
            Ok(Command::OpenScreen(Box::new(Self { view, name, pairs, cursor: Cursor::default() })))
        })
    }
}

fn counts(sent: &str, received: &str) -> String {
    format!("{sent:>9}{received:>11}  ")
}

impl Screen for PairsScreen {
    fn kind(&self) -> ScreenKind {
        ScreenKind::Pairs
    }

    fn draw(&mut self, canvas: &mut Canvas, context: &ScreenContext) {
        let inside =
            canvas.panel(context.area, &format!("People who exchange messages with {}", self.name));
        let name_width = (usize::from(inside.width) / 2).min(MAX_NAME_WIDTH);
        let (top, list) = split_top(inside, 1);
        let heading = text::column("", name_width) + &counts("to them", "from them");
        canvas.put(top, text::styled(heading, FAINT));
        let most = self.pairs[0].documents() as f64;
        let window = self.cursor.window(self.pairs.len(), list.height.into());
        for (row, position) in list.rows().zip(window) {
            let pair = &self.pairs[position];
            let line = Line::from(vec![
                Span::styled(text::column(&pair.other.name, name_width), STRONG),
                counts(&grouped(pair.other.documents), &grouped(pair.received)).into(),
                chart::bar(pair.documents() as f64 / most, BAR_WIDTH),
            ]);
            canvas.put(row, line);
            canvas.item(row, position, self.cursor.position());
        }
    }

    fn header(&self, _: &ScreenContext) -> ScreenHeader {
        ScreenHeader::of(&self.view)
    }

    fn hints(&self, _: &ScreenContext) -> Vec<Hint> {
        use Action::*;
        hints::from_table(self.kind(), &[Back, Open, Documents, Export, Collect])
    }

    fn handle(&mut self, action: Action, context: &ScreenContext) -> Option<Command> {
        if let Action::Open | Action::Documents = action {
            return Some(steps::gather_or_list(action, self.focused(context)?));
        }
        self.cursor.apply(Movement::of(action)?, self.pairs.len());
        Some(Command::Nothing)
    }

    fn click(&mut self, index: usize, button: MouseButton, _: &ScreenContext) -> Command {
        self.cursor.click(index, button)
    }

    fn marked(&self, _: &ScreenContext) -> Option<Selection> {
        None
    }

    fn focused(&self, context: &ScreenContext) -> Option<Selection> {
        Some(self.in_view(context))
    }

    /// The pair under the cursor, so that an export or a command line takes only that.
    fn in_view(&self, context: &ScreenContext) -> Selection {
        let pair = &self.pairs[self.cursor.position()];
        let whole = Selection::whole(&self.view, context.complete);
        whole.part(SelectedPart::Step(pair.step.clone()), pair.documents()).named("this pair")
    }
}

//! The people of a set, a row each, above the one that has the focus at length.

mod pairs;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::Result;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use rayon::prelude::*;

use self::pairs::PairsScreen;
use super::{MouseButton, Screen, ScreenContext, ScreenHeader};
use crate::browse::{NO_AUTHORS, People, Period, Person, Selector};
use crate::config::{Action, ScreenKind};
use crate::text::grouped;
use crate::tui::command::Command;
use crate::tui::cursor::{Cursor, Movement};
use crate::tui::dialogs::{LineEditor, Prompt};
use crate::tui::features::{compare, steps};
use crate::tui::hints::{self, Hint};
use crate::tui::marks::toggle;
use crate::tui::paint::style::{FAINT, MARK, PLAIN, STRONG, TERM};
use crate::tui::paint::{Canvas, chart, split_bottom, text};
use crate::tui::selection::{SelectedPart, Selection};

/// The detail's border and its four lines.
const DETAIL_ROWS: u16 = 6;
const MIN_HEIGHT_FOR_DETAIL: u16 = 14;
/// This many are described before the screen opens, which fills 24 rows.
const FIRST_PEOPLE: usize = 14;
const MAX_NAME_WIDTH: usize = 32;
const YEARS_WIDTH: usize = "2004-2011".len();

/// A person is known by their rank.
pub struct PeopleScreen {
    people: Arc<People>,
    period: Option<Period>,
    /// What the list has been narrowed by, and the people that this leaves.
    search: String,
    shown: Vec<usize>,
    /// People are described when they first come into sight.
    described: BTreeMap<usize, Person>,
    main_correspondents: BTreeMap<usize, Vec<String>>,
    /// Why someone could not be described.
    failure: Option<String>,
    marks: BTreeSet<usize>,
    cursor: Cursor,
}

impl PeopleScreen {
    pub fn open(set: Selection) -> Command {
        Command::task("counting", move |progress| {
            let view = set.resolve(progress)?;
            let people = view.people()?;
            if people.is_empty() {
                return Ok(Command::say(NO_AUTHORS));
            }
            Self::narrowed(Arc::new(people), view.period(), String::new(), BTreeSet::new())
        })
    }

    fn narrowed(
        people: Arc<People>,
        period: Option<Period>,
        search: String,
        marks: BTreeSet<usize>,
    ) -> Result<Command> {
        let shown = if search.is_empty() {
            (0..people.len()).collect()
        } else {
            people.matching(&search)?
        };
        if shown.is_empty() {
            return Ok(Command::Say(format!("Nobody here has “{search}” in a name or address.")));
        }
        let mut screen = Self {
            people,
            period,
            search,
            shown,
            described: BTreeMap::new(),
            main_correspondents: BTreeMap::new(),
            failure: None,
            marks,
            cursor: Cursor::default(),
        };
        screen.describe(0..screen.shown.len().min(FIRST_PEOPLE))?;
        Ok(Command::OpenScreen(Box::new(screen)))
    }

    /// Describes the people at some positions, and whom the one with the focus writes to.
    fn describe(&mut self, positions: std::ops::Range<usize>) -> Result<()> {
        let new =
            self.shown[positions].par_iter().filter(|rank| !self.described.contains_key(rank));
        let new: Vec<(usize, Person)> =
            new.map(|&rank| Ok((rank, self.people.person(rank)?))).collect::<Result<_>>()?;
        self.described.extend(new);
        let rank = self.focused_rank();
        if !self.main_correspondents.contains_key(&rank) {
            let names = self.people.main_correspondents(rank)?;
            self.main_correspondents.insert(rank, names);
        }
        Ok(())
    }

    fn focused_rank(&self) -> usize {
        self.shown[self.cursor.position()]
    }

    fn select(&self, ranks: &[usize], context: &ScreenContext) -> Option<Selection> {
        let count = ranks.iter().map(|&rank| self.people.rows(rank).len()).sum();
        let step = self.people.step(ranks).ok()?;
        Some(self.in_view(context).part(SelectedPart::Step(step), count))
    }

    fn ask_for_name(&self) -> Command {
        let editor =
            LineEditor::new("person", "part of a name or address; leave it empty to show everyone");
        let people = self.people.clone();
        let period = self.period;
        let marks = self.marks.clone();
        Command::dialog(Prompt::allowing_empty(editor, move |search| {
            Command::task("searching", move |_| Self::narrowed(people, period, search, marks))
        }))
    }

    /// Compares two marked people, or one person with everyone else.
    fn compare(&self, context: &ScreenContext) -> Result<Command> {
        let mut ranks: Vec<usize> = self.marks.iter().copied().collect();
        if ranks.is_empty() {
            ranks.push(self.focused_rank());
        }
        let mut chosen = Vec::new();
        for rank in ranks {
            chosen.push(Selector::person(self.people.spelling(rank)?));
        }
        Ok(compare::open_chosen(self.in_view(context), &chosen))
    }

    fn line(&self, rank: usize, person: &Person, room: usize) -> Line<'static> {
        let count_width = grouped(self.people.rows(0).len()).len();
        let mut line = Line::from(vec![
            Span::styled(if self.marks.contains(&rank) { "✓ " } else { "  " }, MARK),
            Span::styled(text::column(&person.name, (room * 3 / 10).min(MAX_NAME_WIDTH)), STRONG),
            format!(" {:>count_width$}  ", grouped(person.documents)).into(),
        ]);
        if self.period.is_some() {
            line.push_span(Span::styled(format!("{:YEARS_WIDTH$}  ", person.years()), FAINT));
        }
        let spare = room.saturating_sub(line.width());
        line.push_span(Span::styled(text::flow(&person.terms, spare, 1).concat(), TERM));
        line
    }

    fn draw_detail(&self, canvas: &mut Canvas, area: Rect) {
        let rank = self.focused_rank();
        let (Some(person), Some(correspondents)) =
            (self.described.get(&rank), self.main_correspondents.get(&rank))
        else {
            return;
        };
        let inside = canvas.panel(area, &person.name);
        let label = |label: &str| Span::styled(format!("{label:7}"), FAINT);
        let room = usize::from(inside.width).saturating_sub(label("").width());
        let listed = |name: &str, items: &[String], style, if_none: &'static str| {
            let value = match text::flow(items, room, 1).pop() {
                Some(row) => Span::styled(row, style),
                None => Span::styled(if_none, FAINT),
            };
            Line::from(vec![label(name), value])
        };
        let mut when = listed("when", &[], PLAIN, "no dates");
        if let (Some(period), Some(_)) = (self.period, person.dates) {
            when = chart::sparkline(&self.people.histogram(rank, period), room);
            when.spans.insert(0, label("when"));
        }
        let lines = [
            listed("from", &person.addresses, PLAIN, "no address"),
            listed("about", &person.terms, TERM, "no usable words"),
            listed("to", correspondents, PLAIN, "no known recipient"),
            when,
        ];
        canvas.put_lines(inside, lines);
    }
}

impl Screen for PeopleScreen {
    fn kind(&self) -> ScreenKind {
        ScreenKind::People
    }

    fn draw(&mut self, canvas: &mut Canvas, context: &ScreenContext) {
        let has_detail = context.shows_sidebar && context.area.height >= MIN_HEIGHT_FOR_DETAIL;
        let (area, detail) = split_bottom(context.area, if has_detail { DETAIL_ROWS } else { 0 });
        let mut title = self.people.describe();
        if !self.search.is_empty() {
            title = format!("{} with “{}”, of {title}", grouped(self.shown.len()), self.search);
        }
        let inside = canvas.panel(area, &title);
        let window = self.cursor.window(self.shown.len(), inside.height.into());
        self.failure = self.describe(window.clone()).err().map(|error| error.to_string());
        for (row, position) in inside.rows().zip(window) {
            let rank = self.shown[position];
            if let Some(person) = self.described.get(&rank) {
                canvas.put(row, self.line(rank, person, row.width.into()));
            }
            canvas.item(row, position, self.cursor.position());
        }
        if has_detail {
            self.draw_detail(canvas, detail);
        }
    }

    fn header(&self, _: &ScreenContext) -> ScreenHeader {
        ScreenHeader { marks: self.marks.len(), ..ScreenHeader::of(self.people.view()) }
    }

    fn hints(&self, _: &ScreenContext) -> Vec<Hint> {
        use Action::*;
        hints::from_table(self.kind(), &[Back, Open, Documents, Detail, Compare, Search, Mark])
    }

    fn handle(&mut self, action: Action, context: &ScreenContext) -> Option<Command> {
        Some(match action {
            Action::Open | Action::Documents => {
                steps::gather_or_list(action, self.chosen(context)?)
            }
            Action::Detail => PairsScreen::open(self.people.clone(), self.focused_rank()),
            Action::Search => self.ask_for_name(),
            Action::Compare => self.compare(context).unwrap_or_else(Command::ShowError),
            Action::Mark => {
                toggle(&mut self.marks, [self.shown[self.cursor.position()]]);
                self.cursor.apply(Movement::Down, self.shown.len());
                Command::Nothing
            }
            other => {
                self.cursor.apply(Movement::of(other)?, self.shown.len());
                Command::Nothing
            }
        })
    }

    fn click(&mut self, index: usize, button: MouseButton, _: &ScreenContext) -> Command {
        self.cursor.click(index, button)
    }

    fn marked(&self, context: &ScreenContext) -> Option<Selection> {
        if self.marks.is_empty() {
            return None;
        }
        let ranks: Vec<usize> = self.marks.iter().copied().collect();
        Some(self.select(&ranks, context)?.named("the marked people"))
    }

    fn focused(&self, context: &ScreenContext) -> Option<Selection> {
        Some(self.select(&[self.focused_rank()], context)?.named("this person"))
    }

    fn in_view(&self, context: &ScreenContext) -> Selection {
        Selection::whole(self.people.view(), context.complete)
    }

    fn note(&self) -> Option<&str> {
        self.failure.as_deref()
    }
}

//! The set over time: a band for each pane, and its bursts below them.

mod draw;
#[cfg(test)]
mod tests;
mod zoom;

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;

use super::{MouseButton, Screen, ScreenContext, ScreenHeader};
use crate::browse::{Burst, NO_BURSTS, NO_DATES, Period, Scatter, Step, ThreadSummary, View};
use crate::config::{Action, ScreenKind};
use crate::progress::Progress;
use crate::tui::command::Command;
use crate::tui::cursor::{Cursor, Movement};
use crate::tui::features::steps;
use crate::tui::hints::{self, Hint};
use crate::tui::history::Presentation;
use crate::tui::marks::toggle;
use crate::tui::paint::Canvas;
use crate::tui::selection::{SelectedPart, Selection};
use crate::tui::state::BrowserState;
use zoom::Zoom;

/// As many as a tall terminal shows for the burst that has the focus.
const THREADS_PER_BURST: usize = 5;

/// A row that can have the focus. Panes and bursts are counted from 0.
#[derive(Clone, Copy, PartialEq)]
enum TimelineRow {
    WholeSet,
    Pane(usize),
    Burst(usize),
}

pub struct TimelineScreen {
    scatter: Arc<Scatter>,
    pane_names: Vec<String>,
    bursts: Arc<[Burst]>,
    /// By burst: its largest threads.
    threads: Vec<Vec<ThreadSummary>>,
    zoom: Zoom,
    /// Over the whole set, the panes and the bursts, in that order.
    cursor: Cursor,
    /// These two only scroll the bands and the bursts.
    band_window: Cursor,
    burst_window: Cursor,
    marked_panes: BTreeSet<usize>,
    /// While a burst is marked, no pane or bar is.
    marked_bursts: BTreeSet<usize>,
}

impl TimelineScreen {
    pub fn open(state: &BrowserState) -> Command {
        let view = state.view().clone();
        if view.collection().is_preview() {
            // A sample's counts and bursts would not be those of the collection.
            return match state.complete() {
                Some(_) => steps::refuse_sample(state),
                None => Command::say("The timeline can be shown once indexing is done."),
            };
        }
        let max_bars = draw::room_for_bars(state.context().area);
        Command::task("counting", move |progress| Self::load(&view, max_bars, progress))
    }

    fn load(view: &View, max_bars: usize, progress: &Progress) -> Result<Command> {
        let Some(whole) = view.period() else { return Ok(Command::say(NO_DATES)) };
        let scatter = view.scatter(progress)?;
        let bursts = view.bursts(progress)?;
        let largest = |burst: &Burst| view.collection().threads_of_burst(burst, THREADS_PER_BURST);
        Ok(Command::OpenScreen(Box::new(Self {
            pane_names: view.pane_names(&scatter),
            threads: bursts.iter().map(largest).collect::<Result<_>>()?,
            zoom: Zoom::new(view, &scatter, whole, max_bars),
            scatter,
            bursts,
            cursor: Cursor::default(),
            band_window: Cursor::default(),
            burst_window: Cursor::default(),
            marked_panes: BTreeSet::new(),
            marked_bursts: BTreeSet::new(),
        })))
    }

    /// The whole set and the panes.
    fn band_count(&self) -> usize {
        1 + self.pane_names.len()
    }

    fn row_count(&self) -> usize {
        self.band_count() + self.bursts.len()
    }

    fn row_at(&self, position: usize) -> TimelineRow {
        if position == 0 {
            TimelineRow::WholeSet
        } else if position < self.band_count() {
            TimelineRow::Pane(position - 1)
        } else {
            TimelineRow::Burst(position - self.band_count())
        }
    }

    fn focused_row(&self) -> TimelineRow {
        self.row_at(self.cursor.position())
    }

    fn focused_burst(&self) -> Option<usize> {
        self.cursor.position().checked_sub(self.band_count())
    }

    /// The middle of the burst that has the focus.
    fn burst_moment(&self) -> Option<i64> {
        Some(self.bursts[self.focused_burst()?].middle())
    }

    fn focus_on_row(&mut self, position: usize) {
        self.cursor.set_position(position);
        if let Some(moment) = self.burst_moment() {
            self.zoom.focus_on_bar(None);
            self.zoom.reveal(moment);
        }
    }

    fn move_focus(&mut self, movement: Movement) {
        if [Movement::Left, Movement::Right].contains(&movement) {
            // From a burst, the focus goes up to the bar that it lies in.
            if let Some(moment) = self.burst_moment() {
                self.cursor.set_position(0);
                return self.zoom.focus_on_bar(self.zoom.timeline().position_of(moment));
            }
            return self.zoom.step(movement == Movement::Right);
        }
        self.cursor.apply(movement, self.row_count());
        self.focus_on_row(self.cursor.position());
    }

    fn go_to_burst(&mut self, forward: bool) -> Command {
        let count = self.bursts.len();
        if count == 0 {
            return Command::say(NO_BURSTS);
        }
        let burst = match self.focused_burst() {
            None => 0,
            Some(burst) if forward => (burst + 1) % count,
            Some(burst) => (burst + count - 1) % count,
        };
        self.focus_on_row(self.band_count() + burst);
        Command::Nothing
    }

    fn mark(&mut self) {
        match (self.focused_row(), self.zoom.focused_bar()) {
            (TimelineRow::Burst(burst), _) => {
                self.marked_panes.clear();
                self.zoom.clear_marks();
                toggle(&mut self.marked_bursts, [burst]);
            }
            (TimelineRow::WholeSet | TimelineRow::Pane(_), Some(bar)) => {
                self.marked_bursts.clear();
                self.zoom.toggle_mark(bar);
            }
            (TimelineRow::Pane(pane), None) => self.press_digit(pane),
            (TimelineRow::WholeSet, None) => {}
        }
    }

    fn mark_count(&self) -> usize {
        self.marked_panes.len() + self.zoom.marks().len() + self.marked_bursts.len()
    }

    fn select_bursts(&self, bursts: &[usize], context: &ScreenContext) -> Selection {
        let rows: BTreeSet<_> = bursts.iter().flat_map(|&burst| &self.bursts[burst].rows).collect();
        let step = Step::Bursts { bursts: bursts.iter().map(|burst| burst + 1).collect() };
        context.whole_set().part(SelectedPart::Step(step), rows.len())
    }

    /// The documents of some panes in some bars. No panes stand for all, and no bars for all in sight.
    fn select(
        &self,
        panes: &[usize],
        bars: &[usize],
        context: &ScreenContext,
    ) -> Option<Selection> {
        let timeline = self.zoom.timeline();
        let mut set = context.whole_set();
        let mut bands = vec![&timeline.documents];
        if !panes.is_empty() {
            // The scatter is at hand, so this is quick.
            let step = Step::Gather { panes: panes.iter().map(|pane| pane + 1).collect() };
            let gathered = context.view.apply(step, &Progress::default()).ok()?;
            set = Selection::whole(&gathered, context.complete);
            bands = panes.iter().map(|&pane| &timeline.panes[pane]).collect();
        }
        let mut bars = bars.to_vec();
        if bars.is_empty() {
            if self.zoom.is_whole() {
                return Some(set);
            }
            bars.extend(0..timeline.periods.len());
        }
        let count = bands.iter().flat_map(|counts| bars.iter().map(|&bar| counts[bar])).sum();
        let periods: Vec<Period> = bars.iter().map(|&bar| timeline.periods[bar]).collect();
        Some(set.part(SelectedPart::Step(Step::periods(&periods)), count))
    }

    fn go_to_chosen(&self, presentation: Presentation, context: &ScreenContext) -> Command {
        let is_everything = self.mark_count() == 0
            && self.focused_row() == TimelineRow::WholeSet
            && self.zoom.focused_bar().is_none()
            && self.zoom.is_whole();
        match self.chosen(context) {
            Some(_) if is_everything => Command::say("Choose a period, a pane or a burst first."),
            Some(chosen) => steps::go_to(chosen, presentation),
            None => Command::say("There are no documents there."),
        }
    }

    fn act(&mut self, action: Action, context: &ScreenContext) -> Option<Command> {
        match action {
            Action::Open => return Some(self.go_to_chosen(Presentation::BySize, context)),
            Action::Documents => return Some(self.go_to_chosen(Presentation::List, context)),
            Action::Next | Action::Previous => {
                return Some(self.go_to_burst(action == Action::Next));
            }
            Action::More => {
                if !self.zoom.zoom_in(self.burst_moment()) {
                    return Some(Command::say("This is as close as it goes."));
                }
            }
            Action::Fewer => {
                if !self.zoom.zoom_out() {
                    return Some(Command::say("This is the whole of the set."));
                }
            }
            Action::Mark => self.mark(),
            Action::Cancel if self.zoom.focused_bar().is_some() => self.zoom.focus_on_bar(None),
            other => self.move_focus(Movement::of(other)?),
        }
        Some(Command::Nothing)
    }
}

impl Screen for TimelineScreen {
    fn kind(&self) -> ScreenKind {
        ScreenKind::Timeline
    }

    fn draw(&mut self, canvas: &mut Canvas, context: &ScreenContext) {
        self.zoom.update(context.view, &self.scatter, draw::room_for_bars(context.area));
        self.draw_bands_and_bursts(canvas, context.area);
    }

    fn header(&self, context: &ScreenContext) -> ScreenHeader {
        ScreenHeader { marks: self.mark_count(), ..ScreenHeader::of(context.view) }
    }

    fn hints(&self, _: &ScreenContext) -> Vec<Hint> {
        use Action::*;
        hints::from_table(
            self.kind(),
            &[Back, Right, Next, Open, More, Fewer, Mark, Documents, Export],
        )
    }

    fn handle(&mut self, action: Action, context: &ScreenContext) -> Option<Command> {
        let command = self.act(action, context);
        // The next key may come before the next frame.
        self.zoom.update(context.view, &self.scatter, draw::room_for_bars(context.area));
        command
    }

    /// An index below the number of rows is a row. Each further run of as many is a bar in each row.
    fn click(&mut self, index: usize, button: MouseButton, _: &ScreenContext) -> Command {
        let row = index % self.row_count();
        let bar = (index / self.row_count()).checked_sub(1);
        let had_focus = row == self.cursor.position() && bar == self.zoom.focused_bar();
        self.zoom.focus_on_bar(bar);
        self.focus_on_row(row);
        button.command(had_focus)
    }

    fn marked(&self, context: &ScreenContext) -> Option<Selection> {
        let listed = |marks: &BTreeSet<usize>| marks.iter().copied().collect::<Vec<_>>();
        if self.mark_count() == 0 {
            None
        } else if self.marked_bursts.is_empty() {
            let marked =
                self.select(&listed(&self.marked_panes), &listed(self.zoom.marks()), context);
            Some(marked?.named("marked"))
        } else {
            Some(
                self.select_bursts(&listed(&self.marked_bursts), context)
                    .named("the marked bursts"),
            )
        }
    }

    fn focused(&self, context: &ScreenContext) -> Option<Selection> {
        let bar = self.zoom.focused_bar();
        Some(match self.focused_row() {
            TimelineRow::WholeSet => {
                self.select(&[], bar.as_slice(), context)?.named("this period")
            }
            TimelineRow::Pane(pane) => {
                self.select(&[pane], bar.as_slice(), context)?.named("this band")
            }
            TimelineRow::Burst(burst) => self.select_bursts(&[burst], context).named("this burst"),
        })
    }

    fn in_view(&self, context: &ScreenContext) -> Selection {
        match self.select(&[], &[], context) {
            Some(in_sight) if !self.zoom.is_whole() => in_sight.named("the period in view"),
            _ => context.whole_set(),
        }
    }

    fn press_digit(&mut self, pane: usize) {
        if pane < self.pane_names.len() {
            self.marked_bursts.clear();
            toggle(&mut self.marked_panes, [pane]);
        }
    }

    fn wheel_step(&self) -> usize {
        1
    }
}

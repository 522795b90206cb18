//! The part of the timeline that is in sight, and the bar that has the focus.

use std::collections::BTreeSet;

use crate::browse::{Period, SECONDS_PER_DAY, Scatter, Timeline, View};
use crate::tui::marks::toggle;

/// Three steps lead from decades to months.
const ZOOM_FACTOR: i64 = 4;
const MIN_DAYS: i64 = 14;

pub struct Zoom {
    whole: Period,
    window: Period,
    /// A moment in the bar that has the focus. Without one, all of the window has it.
    focus: Option<i64>,
    /// The counts for the window.
    timeline: Timeline,
    /// The window and the room that they were counted for.
    counted_for: (Period, usize),
    /// Positions of bars. They are dropped when the bars change.
    marks: BTreeSet<usize>,
}

impl Zoom {
    pub fn new(view: &View, scatter: &Scatter, whole: Period, max_bars: usize) -> Self {
        Self {
            whole,
            window: whole,
            focus: None,
            timeline: view.timeline(scatter, whole, max_bars),
            counted_for: (whole, max_bars),
            marks: BTreeSet::new(),
        }
    }

    /// Counts again if the window or the room has changed.
    pub fn update(&mut self, view: &View, scatter: &Scatter, max_bars: usize) {
        if self.counted_for == (self.window, max_bars) {
            return;
        }
        let timeline = view.timeline(scatter, self.window, max_bars);
        if timeline.periods != self.timeline.periods {
            self.marks.clear();
        }
        self.timeline = timeline;
        self.counted_for = (self.window, max_bars);
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub fn is_whole(&self) -> bool {
        self.window == self.whole
    }

    pub fn focused_bar(&self) -> Option<usize> {
        self.timeline.position_of(self.focus?)
    }

    pub fn focus_on_bar(&mut self, bar: Option<usize>) {
        self.focus = bar.and_then(|bar| self.timeline.periods.get(bar)).map(|period| period.first);
    }

    pub fn marks(&self) -> &BTreeSet<usize> {
        &self.marks
    }

    pub fn toggle_mark(&mut self, bar: usize) {
        toggle(&mut self.marks, [bar]);
    }

    pub fn clear_marks(&mut self) {
        self.marks.clear();
    }

    /// Moves the focus by a bar. The window follows it, and past either end no bar has the focus.
    pub fn step(&mut self, forward: bool) {
        let periods = &self.timeline.periods;
        let Some(bar) = self.focused_bar() else {
            return self.focus_on_bar(Some(if forward { 0 } else { periods.len() - 1 }));
        };
        let moment = if forward { periods[bar].end() } else { periods[bar].first - 1 };
        if self.timeline.position_of(moment).is_some() {
            self.focus = Some(moment);
        } else if self.whole.contains(moment) {
            self.focus = Some(moment);
            self.show(moment, self.window.days());
        } else {
            self.focus = None;
        }
    }

    /// Narrows the window to the marked bars, or else around a moment. Returns whether it changed.
    pub fn zoom_in(&mut self, around: Option<i64>) -> bool {
        let before = self.window;
        if let (Some(&first), Some(&last)) = (self.marks.first(), self.marks.last()) {
            let periods = &self.timeline.periods;
            self.window = Period {
                first: periods[first].first.max(self.whole.first),
                last: periods[last].last.min(self.whole.last),
            };
            self.marks.clear();
        } else if self.window.days() > MIN_DAYS {
            self.show(self.centre(around), MIN_DAYS.max(self.window.days() / ZOOM_FACTOR));
        }
        self.window != before
    }

    /// Returns whether the window changed.
    pub fn zoom_out(&mut self) -> bool {
        let before = self.window;
        // Zooming in rounds down, so a window that would be nearly the whole is the whole.
        let mut days = self.window.days() * ZOOM_FACTOR;
        if 2 * days > self.whole.days() {
            days = self.whole.days();
        }
        self.show(self.centre(None), days);
        self.window != before
    }

    /// Moves the window to a moment that is out of sight.
    pub fn reveal(&mut self, moment: i64) {
        if self.timeline.position_of(moment).is_none() {
            self.show(moment, self.window.days());
        }
    }

    fn centre(&self, wanted: Option<i64>) -> i64 {
        wanted.or(self.focus).unwrap_or(self.window.first.midpoint(self.window.last))
    }

    /// Shows so many days, with a moment as near to their middle as the ends of the set allow.
    fn show(&mut self, moment: i64, days: i64) {
        let length = (days - 1) * SECONDS_PER_DAY;
        let first = (moment - length / 2).div_euclid(SECONDS_PER_DAY) * SECONDS_PER_DAY;
        let first = first.min(self.whole.last - length).max(self.whole.first);
        self.window = Period { first, last: first + length };
    }
}

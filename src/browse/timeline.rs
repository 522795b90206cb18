//! A set over time: its panes counted by period, and its bursts.

use std::ops::Range;
use std::sync::Arc;

use anyhow::ensure;

use super::facets::{FacetFilter, FilterKey};
use super::scatter::Scatter;
use super::set::DocumentSet;
use super::step::Step;
use super::view::View;
use super::wording::{days_between, either_of};
use crate::digest::{self, Burst, Period, TimeUnit};
use crate::progress::Progress;
use crate::text::{counted, format_date, format_month, format_year};

/// What the browser, the commands and the reports say in place of a timeline.
pub const NO_DATES: &str = "No document in this set has a date, so there is no timeline.";
/// The same in place of a list of bursts.
pub const NO_BURSTS: &str = "No bursts: no subject is much commoner at one time than at others.";

/// Bars are made of days as long as a week to a bar will do. Beyond that, months are easier to read.
const MAX_DAYS_PER_BAR: i64 = 7;

/// A set's documents by pane and by period.
#[derive(Clone, Debug)]
pub struct Timeline {
    /// Adjoining periods of equal length, in order. The first and the last may be cut short.
    pub periods: Vec<Period>,
    /// How long one is, such as "3 months".
    pub period_length: String,
    /// By period: how many documents it has.
    pub documents: Vec<usize>,
    /// The same for each pane.
    pub panes: Vec<Vec<usize>>,
    /// How many documents are dated before the first period.
    pub earlier: usize,
    /// How many are dated after the last.
    pub later: usize,
    /// How many have no date.
    pub undated: usize,
}

impl Timeline {
    /// Counts in so many days, months or years to a period that there are at most `max_periods`.
    fn new(
        view: &View,
        scatter: &Scatter,
        span: Period,
        unit: TimeUnit,
        max_periods: usize,
    ) -> Self {
        let count = |rows| digest::histogram_by(view.index(), rows, span, unit);
        let whole = count(view.rows());
        let bars = whole.bars(max_periods);
        let pane_counts =
            |pane| count(scatter.rows(pane).unwrap_or_default()).bars(max_periods).counts;
        let dated = whole.earlier + whole.counts.iter().sum::<usize>() + whole.later;
        Self {
            periods: whole.periods_of_bars(bars.bins_per_bar),
            period_length: whole.describe_bins(bars.bins_per_bar),
            documents: bars.counts,
            panes: (1..=scatter.panes.len()).map(pane_counts).collect(),
            earlier: whole.earlier,
            later: whole.later,
            undated: view.len() - dated,
        }
    }

    /// From the start of the first period to the end of the last.
    pub fn span(&self) -> Period {
        Period::spanning(&self.periods)
    }

    /// The position of the period that a moment is in.
    pub fn position_of(&self, moment: i64) -> Option<usize> {
        let position = self.periods.partition_point(|period| period.end() <= moment);
        if self.periods.get(position)?.contains(moment) { Some(position) } else { None }
    }

    /// The periods that have a part of a burst.
    pub fn positions_of(&self, burst: &Burst) -> Range<usize> {
        let start = self.periods.partition_point(|period| period.end() <= burst.start);
        start..self.periods.partition_point(|period| period.first <= burst.end)
    }

    /// Such as "2 documents dated earlier, 40 documents without a date", if any are in no period.
    pub fn describe_left_out(&self) -> Option<String> {
        let kinds = [
            (self.earlier, "dated far earlier"),
            (self.later, "dated far later"),
            (self.undated, "without a date"),
        ];
        let mut parts = Vec::new();
        for (count, why) in kinds.into_iter().filter(|&(count, _)| count > 0) {
            parts.push(format!("{} {why}", counted(count, "document")));
        }
        if parts.is_empty() { None } else { Some(parts.join(", ")) }
    }
}

impl Period {
    /// There must be at least one period, and they must be in order.
    fn spanning(periods: &[Self]) -> Self {
        Self { first: periods[0].first, last: periods[periods.len() - 1].last }
    }

    /// Its two ends as briefly as is exact: as years, as months or as days.
    pub fn ends(self) -> (String, String) {
        let format = if self.is_made_of(TimeUnit::Year) {
            format_year
        } else if self.is_made_of(TimeUnit::Month) {
            format_month
        } else {
            format_date
        };
        (format(self.first), format(self.last))
    }

    fn joined_ends(self, separator: &str) -> String {
        let (first, last) = self.ends();
        if first == last { first } else { format!("{first}{separator}{last}") }
    }

    /// Such as "2004" or "2004-03 to 2004-08".
    pub fn describe(self) -> String {
        self.joined_ends(" to ")
    }
}

impl Step {
    /// Keeps the documents of some periods, which are in order. Adjoining ones are joined.
    pub fn periods(periods: &[Period]) -> Self {
        let runs = periods.chunk_by(|period, next| period.end() == next.first);
        let values = runs.map(|run| Period::spanning(run).joined_ends("..")).collect();
        Self::Filter(FacetFilter { by: FilterKey::Date, values })
    }
}

impl Burst {
    /// The moment halfway through it, at which charts mark it.
    pub fn middle(&self) -> i64 {
        self.start.midpoint(self.end)
    }

    /// Such as "2004-03-01 to 2004-03-19".
    pub fn describe_dates(&self) -> String {
        days_between(self.start, self.end)
    }
}

impl View {
    /// The time that the set's dates span, without the few that lie far outside. It may have none.
    pub fn period(&self) -> Option<Period> {
        match self.cached_scatter() {
            Some(scatter) => Some(scatter.panes.first()?.histogram.as_ref()?.period),
            None => digest::period(self.index(), self.rows()),
        }
    }

    /// Counts the panes of the view's scatter in each day, month or year of a span.
    pub fn timeline_by(&self, scatter: &Scatter, span: Period, unit: TimeUnit) -> Timeline {
        Timeline::new(self, scatter, span, unit, usize::MAX)
    }

    /// Counts them for a chart with room for so many bars.
    pub fn timeline(&self, scatter: &Scatter, span: Period, max_bars: usize) -> Timeline {
        let unit = if span.days() <= MAX_DAYS_PER_BAR * max_bars as i64 {
            TimeUnit::Day
        } else if span.chart_unit() == TimeUnit::Year {
            TimeUnit::Year
        } else {
            TimeUnit::Month
        };
        Timeline::new(self, scatter, span, unit, max_bars)
    }

    /// The set's bursts, the strongest first. They are worked out once, and numbered from 1.
    pub fn bursts(&self, progress: &Progress) -> anyhow::Result<Arc<[Burst]>> {
        if let Some(bursts) = self.burst_cache().get() {
            return Ok(bursts.clone());
        }
        progress.check()?;
        let mut bursts = Vec::new();
        if let Some(period) = self.period() {
            bursts =
                digest::find_bursts(self.index(), self.rows(), period, &self.settings().banned)?;
        }
        Ok(self.burst_cache().get_or_init(|| bursts.into()).clone())
    }

    /// The label and the documents of some bursts.
    pub(super) fn in_bursts(
        &self,
        numbers: &[usize],
        progress: &Progress,
    ) -> anyhow::Result<(String, DocumentSet)> {
        let bursts = self.bursts(progress)?;
        let mut labels = Vec::new();
        let mut rows = Vec::new();
        for &number in numbers {
            let count = bursts.len();
            ensure!(
                (1..=count).contains(&number),
                "there is no burst {number}; this set has {count}"
            );
            labels.push(bursts[number - 1].label.clone());
            rows.extend_from_slice(&bursts[number - 1].rows);
        }
        Ok((format!("burst: {}", either_of(&labels)), DocumentSet::unranked(rows)))
    }
}

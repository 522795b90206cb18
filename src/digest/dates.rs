//! When a set's documents were written, counted exactly by day, month or year.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;

use crate::choice::choice;
use crate::document::Row;
use crate::index::Index;

/// Days are those of UTC, without leap seconds.
pub const SECONDS_PER_DAY: i64 = 24 * 60 * 60;
/// The days since 1970 that the calendar can name, with a year to spare at each end.
const MAX_DAYS: i64 = 2_932_000;
const MIN_DAYS: i64 = -4_371_000;
/// Longer periods are counted in the next larger unit. Both leave more bins than a chart has bars.
const MAX_DAYS_BY_DAY: i64 = 3 * 365;
const MAX_DAYS_BY_MONTH: i64 = 100 * 365;

/// At each end, at most one date in this many can be a stray. More than that are a part of the set.
const DATES_PER_STRAY: usize = 50;
/// A small set may still have this many strays at each end, as long as they are few among its dates.
const FEW_STRAYS: usize = 3;
const MIN_DATES_PER_STRAY: usize = 8;
/// Strays lie beyond a gap. It must be longer than a quiet month, than a bar or so of a chart, and
/// than chance leaves between evenly spread dates.
const MIN_GAP_DAYS: i64 = 31;
const MIN_GAP_PART_OF_SPAN: i64 = 20;
const MIN_GAP_IN_MEAN_GAPS: i64 = 10;

choice! {
    /// What dates are counted by, in UTC.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum TimeUnit {
        /// A day
        Day = "day",
        /// A calendar month
        Month = "month",
        /// A calendar year
        Year = "year",
    }
}

impl TimeUnit {
    /// The number of the day, month or year that a moment is in.
    fn number_of(self, seconds: i64) -> i64 {
        let moment = Timestamp::from_second(seconds).unwrap_or_default();
        let date = Offset::UTC.to_datetime(moment).date();
        match self {
            Self::Day => seconds.div_euclid(SECONDS_PER_DAY),
            Self::Month => i64::from(date.year()) * 12 + i64::from(date.month()) - 1,
            Self::Year => date.year().into(),
        }
    }

    /// The first moment of the day, month or year with a number.
    fn start_of(self, number: i64) -> i64 {
        let (year, month) = match self {
            Self::Day => return number * SECONDS_PER_DAY,
            Self::Month => (number.div_euclid(12), number.rem_euclid(12) + 1),
            Self::Year => (number, 1),
        };
        let date = Date::new(year as i16, month as i8, 1).unwrap_or_default();
        Offset::UTC.to_timestamp(date.into()).unwrap_or_default().as_second()
    }

    /// Whether a bar of so many units is free of a rhythm that the calendar would put into it. Bars
    /// of ten days, for example, have one weekend and two in turn.
    fn makes_even_bars(self, units: usize) -> bool {
        match self {
            Self::Day => units == 1 || units == 2 || units.is_multiple_of(7),
            Self::Month => 12_usize.is_multiple_of(units) || units.is_multiple_of(12),
            Self::Year => true,
        }
    }
}

/// The time that a set's dates span, without the few that a wrong clock put far outside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    /// The start of its first day, in seconds since 1970.
    pub first: i64,
    /// The start of its last day.
    pub last: i64,
}

impl Period {
    /// How many days it has.
    pub fn days(self) -> i64 {
        (self.last - self.first) / SECONDS_PER_DAY + 1
    }

    /// The first moment after it.
    pub fn end(self) -> i64 {
        self.last + SECONDS_PER_DAY
    }

    /// Whether a moment is on one of its days.
    pub fn contains(self, moment: i64) -> bool {
        (self.first..self.end()).contains(&moment)
    }

    /// Whether it has only whole months, or only whole years.
    pub(crate) fn is_made_of(self, unit: TimeUnit) -> bool {
        [self.first, self.end()].into_iter().all(|edge| unit.start_of(unit.number_of(edge)) == edge)
    }

    pub(crate) fn chart_unit(self) -> TimeUnit {
        if self.days() <= MAX_DAYS_BY_DAY {
            TimeUnit::Day
        } else if self.days() <= MAX_DAYS_BY_MONTH {
            TimeUnit::Month
        } else {
            TimeUnit::Year
        }
    }
}

/// The period of some documents, if any of them has a date.
pub fn period(index: &Index, rows: &[Row]) -> Option<Period> {
    if !index.about().has_dates {
        return None;
    }
    period_of(dates_of(index, rows))
}

fn dates_of(index: &Index, rows: &[Row]) -> impl Iterator<Item = i64> {
    rows.iter().filter_map(|&row| index.date(row))
}

fn period_of(dates: impl Iterator<Item = i64>) -> Option<Period> {
    let day_of = |date: i64| date.div_euclid(SECONDS_PER_DAY).clamp(MIN_DAYS, MAX_DAYS) as i32;
    let mut days: Vec<i32> = dates.map(day_of).collect();
    let count = days.len();
    if count == 0 {
        return None;
    }
    // Only the two ends are sorted, each up to the first date that cannot be a stray.
    let suspects = (count / DATES_PER_STRAY).max(FEW_STRAYS.min(count / MIN_DATES_PER_STRAY));
    days.select_nth_unstable(suspects).0.sort_unstable();
    let earliest: Vec<i32> = days[..=suspects].iter().rev().copied().collect();
    days.select_nth_unstable(count - 1 - suspects).2.sort_unstable();
    let latest = &days[count - 1 - suspects..];

    let span = i64::from(latest[0] - earliest[0]);
    let max_gap = MIN_GAP_DAYS
        .max(span / MIN_GAP_PART_OF_SPAN)
        .max(span * MIN_GAP_IN_MEAN_GAPS / count as i64);
    Some(Period {
        first: last_before_gap(&earliest, max_gap) * SECONDS_PER_DAY,
        last: last_before_gap(latest, max_gap) * SECONDS_PER_DAY,
    })
}

/// How far a run of days goes on from its first one without a longer gap.
fn last_before_gap(days: &[i32], max_gap: i64) -> i64 {
    let gap = days.windows(2).position(|pair| i64::from(pair[0].abs_diff(pair[1])) > max_gap);
    days[gap.unwrap_or(days.len() - 1)].into()
}

/// How many documents fall into each day, month or year of a period.
#[derive(Clone, Debug)]
pub struct Histogram {
    /// The period, which sibling panes share.
    pub period: Period,
    /// What one bin stands for.
    pub unit: TimeUnit,
    /// A count for each bin.
    pub counts: Vec<usize>,
    /// How many documents are dated before the first bin.
    pub earlier: usize,
    /// How many are dated after the last.
    pub later: usize,
    /// The first and last date among the documents that are in the bins.
    pub dates: Option<(i64, i64)>,
}

/// The bins of a histogram, added up into bars that stand for equally many of them.
#[derive(Debug, PartialEq, Eq)]
pub struct Bars {
    /// How many documents each bar has.
    pub counts: Vec<usize>,
    /// How many bins a bar stands for.
    pub bins_per_bar: usize,
}

/// Counts documents in the unit that suits a chart of the period.
pub fn histogram(index: &Index, rows: &[Row], period: Period) -> Histogram {
    histogram_by(index, rows, period, period.chart_unit())
}

/// Counts documents in a given unit.
pub fn histogram_by(index: &Index, rows: &[Row], period: Period, unit: TimeUnit) -> Histogram {
    Histogram::new(dates_of(index, rows), period, unit)
}

impl Histogram {
    fn new(dates: impl Iterator<Item = i64>, period: Period, unit: TimeUnit) -> Self {
        let numbers = unit.number_of(period.first)..=unit.number_of(period.last) + 1;
        let edges: Vec<i64> = numbers.map(|number| unit.start_of(number)).collect();
        let bins = edges.len() - 1;
        let bins_per_second = bins as f64 / (edges[bins] - edges[0]) as f64;
        let mut histogram =
            Self { period, unit, counts: vec![0; bins], earlier: 0, later: 0, dates: None };
        for date in dates {
            if date < edges[0] {
                histogram.earlier += 1;
            } else if date >= edges[bins] {
                histogram.later += 1;
            } else {
                // Bins are nearly equal, so a guess is at most one off, and quicker than a calendar.
                let mut bin = (((date - edges[0]) as f64 * bins_per_second) as usize).min(bins - 1);
                if date < edges[bin] {
                    bin -= 1;
                } else if date >= edges[bin + 1] {
                    bin += 1;
                }
                histogram.counts[bin] += 1;
                let (first, last) = histogram.dates.unwrap_or((date, date));
                histogram.dates = Some((first.min(date), last.max(date)));
            }
        }
        histogram
    }

    /// The first moment of a bin. -1 is the one before the first.
    pub fn start_of_bin(&self, bin: isize) -> i64 {
        self.unit.start_of(self.unit.number_of(self.period.first) + bin as i64)
    }

    /// As many bars as possible, but no more than `max_bars` or, if that is less, two. Bars of months
    /// and years keep to the calendar, so that a bar of twelve months starts in January.
    pub fn bars(&self, max_bars: usize) -> Bars {
        let mut bins_per_bar = 1;
        loop {
            let skipped = self.missing_from_first_bar(bins_per_bar);
            let bars = (skipped + self.counts.len()).div_ceil(bins_per_bar);
            if bars <= max_bars.max(2) && self.unit.makes_even_bars(bins_per_bar) {
                let mut counts = vec![0; bars];
                for (bin, count) in self.counts.iter().enumerate() {
                    counts[(skipped + bin) / bins_per_bar] += count;
                }
                return Bars { counts, bins_per_bar };
            }
            bins_per_bar += 1;
        }
    }

    fn missing_from_first_bar(&self, bins_per_bar: usize) -> usize {
        let first_number = match self.unit {
            TimeUnit::Day => 0,
            TimeUnit::Month | TimeUnit::Year => self.unit.number_of(self.period.first),
        };
        first_number.rem_euclid(bins_per_bar as i64) as usize
    }

    /// The days that each of some [`Self::bars`] has counted.
    pub fn periods_of_bars(&self, bins_per_bar: usize) -> Vec<Period> {
        let bins = self.counts.len();
        let mut periods = Vec::new();
        let mut start = 0;
        let mut end = bins_per_bar - self.missing_from_first_bar(bins_per_bar);
        while start < bins {
            let last = self.start_of_bin(end.min(bins) as isize) - SECONDS_PER_DAY;
            periods.push(Period { first: self.start_of_bin(start as isize), last });
            start = end;
            end += bins_per_bar;
        }
        periods
    }
}

/// The earliest and the latest date of the rows, however wrong.
pub fn first_and_last(index: &Index, rows: &[Row]) -> Option<(i64, i64)> {
    let mut dates = dates_of(index, rows);
    let first = dates.next()?;
    Some(dates.fold((first, first), |(from, to), date| (from.min(date), to.max(date))))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn period_in_days(days: impl IntoIterator<Item = i64>) -> (i64, i64) {
        let period = period_of(days.into_iter().map(|day| day * SECONDS_PER_DAY)).unwrap();
        (period.first / SECONDS_PER_DAY, period.last / SECONDS_PER_DAY)
    }

    #[test]
    fn a_few_wrong_dates_do_not_stretch_the_period() {
        for count in [20, 300, 5000] {
            let days = (0..count).map(|number| 12_000 + number * 400 / (count - 1));
            assert_eq!(period_in_days(days.chain([0, 3650, 24_800])), (12_000, 12_400));
        }
    }

    #[test]
    fn a_slow_start_a_second_burst_and_a_tiny_set_are_kept() {
        let slow_start = (0..40).map(|month| 10_800 + month * 30);
        let busy_year = || (0..5000).map(|number| 12_000 + number % 365);
        assert_eq!(period_in_days(busy_year().chain(slow_start)), (10_800, 12_364));
        assert_eq!(period_in_days(busy_year().chain([15_000; 300])), (12_000, 15_000));
        assert_eq!(period_in_days([9000, 12_000, 12_001]), (9000, 12_001));
        assert_eq!(period_in_days([7]), (7, 7));
    }

    #[test]
    fn dates_beyond_the_calendar_are_counted_as_outside() {
        let dates = [i64::MIN, 0, i64::MAX];
        let period = period_of(dates.into_iter()).unwrap();
        let histogram = Histogram::new(dates.into_iter(), period, period.chart_unit());
        assert_eq!((histogram.earlier, histogram.later), (1, 1));
        assert_eq!(histogram.bars(10).counts.iter().sum::<usize>(), 1);
    }

    #[test]
    fn bars_of_twelve_months_are_calendar_years() {
        let months = (2001 * 12 + 9..2006 * 12 + 2).map(|month| TimeUnit::Month.start_of(month));
        let period = period_of(months.clone()).unwrap();
        let bars = Histogram::new(months, period, TimeUnit::Month).bars(8);
        assert_eq!(bars, Bars { counts: vec![3, 12, 12, 12, 12, 2], bins_per_bar: 12 });
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            cases: 40,
            ..Default::default()
        })]
        #[test]
        fn every_date_is_counted_where_the_calendar_puts_it(
            dates in prop::collection::vec(-200_000_000..900_000_000_i64, 1..200),
            unit in prop::sample::select(vec![TimeUnit::Day, TimeUnit::Month, TimeUnit::Year]),
            max_bars in 2..80_usize,
        ) {
            let period = Period { first: -SECONDS_PER_DAY, last: 8000 * SECONDS_PER_DAY };
            let histogram = Histogram::new(dates.iter().copied(), period, unit);
            let mut expected = vec![0; histogram.counts.len() + 2];
            for &date in &dates {
                let bin = unit.number_of(date) - unit.number_of(period.first);
                expected[(bin + 1).clamp(0, histogram.counts.len() as i64 + 1) as usize] += 1;
            }
            let counted = [&[histogram.earlier], &histogram.counts[..], &[histogram.later]];
            prop_assert_eq!(counted.concat(), expected);

            let Bars { counts: bars, bins_per_bar } = histogram.bars(max_bars);
            let periods = histogram.periods_of_bars(bins_per_bar);
            let count = |period: &Period| dates.iter().filter(|&&date| period.contains(date)).count();
            prop_assert_eq!(&periods.iter().map(count).collect::<Vec<_>>(), &bars);
            prop_assert!(bars.len() <= max_bars);
            prop_assert_eq!(bars.iter().sum::<usize>(), histogram.counts.iter().sum::<usize>());
        }
    }
}

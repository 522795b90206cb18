//! Dates that are counted back from the present, such as `yesterday`, `2w` or `last_month`.

use std::ops::Range;

use jiff::civil::{DateTime, Time};
use jiff::{Span, ToSpan};

const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
/// The names of weekdays and months differ within their first three letters.
const MIN_ABBREVIATION: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Second,
    Minute,
    Hour,
    Day,
    Week,
    Month,
    Year,
}

impl Unit {
    fn named(name: &str) -> Option<Self> {
        // As in notmuch, `M` is a month and `m` a minute.
        if name == "M" {
            return Some(Self::Month);
        }
        Some(match name.to_lowercase().as_str() {
            "s" | "sec" | "secs" | "second" | "seconds" => Self::Second,
            "m" | "min" | "mins" | "minute" | "minutes" => Self::Minute,
            "h" | "hour" | "hours" => Self::Hour,
            "d" | "day" | "days" => Self::Day,
            "w" | "week" | "weeks" => Self::Week,
            "mo" | "month" | "months" => Self::Month,
            "y" | "year" | "years" => Self::Year,
            _ => return None,
        })
    }

    fn before(self, count: i64, moment: DateTime) -> Option<DateTime> {
        moment.checked_sub(self.span().checked_mul(count).ok()?).ok()
    }

    fn span(self) -> Span {
        match self {
            Self::Second => 1.second(),
            Self::Minute => 1.minute(),
            Self::Hour => 1.hour(),
            Self::Day => 1.day(),
            Self::Week => 1.week(),
            Self::Month => 1.month(),
            Self::Year => 1.year(),
        }
    }

    /// The hour, day or other unit of the calendar that a moment lies in.
    fn around(self, moment: DateTime) -> Option<Range<DateTime>> {
        let day = moment.start_of_day();
        let at = |minute, second| {
            day.date().to_datetime(Time::constant(moment.hour(), minute, second, 0))
        };
        let start = match self {
            Self::Second => at(moment.minute(), moment.second()),
            Self::Minute => at(moment.minute(), 0),
            Self::Hour => at(0, 0),
            Self::Day => day,
            Self::Week => Self::Day.before(day.weekday().to_monday_zero_offset().into(), day)?,
            Self::Month => day.first_of_month(),
            Self::Year => day.first_of_year(),
        };
        Some(start..start.checked_add(self.span()).ok()?)
    }

    /// The unit that lies `count` of them before the present one.
    fn ago(self, count: i64, now: DateTime) -> Option<Range<DateTime>> {
        self.around(self.before(count, now)?)
    }
}

/// The stretch of time that a text stands for, if it is a relative date.
pub fn parse(text: &str, now: DateTime) -> Option<Range<DateTime>> {
    let text: String = text.chars().filter(|character| !" _-".contains(*character)).collect();
    let lower = text.to_lowercase();
    match lower.as_str() {
        "now" => return Unit::Second.ago(0, now),
        "today" => return Unit::Day.ago(0, now),
        "yesterday" => return Unit::Day.ago(1, now),
        _ => {}
    }
    if let Some(unit) = lower.strip_prefix("this") {
        return Unit::named(unit)?.ago(0, now);
    }
    if let Some(unit) = lower.strip_prefix("last") {
        return Unit::named(unit)?.ago(1, now);
    }
    if let Some(weekday) = position_of(&lower, &WEEKDAYS) {
        let today = i64::from(now.weekday().to_monday_zero_offset());
        return Unit::Day.ago((today - weekday).rem_euclid(7), now);
    }
    if let Some(month) = position_of(&lower, &MONTHS) {
        return Unit::Month.ago((i64::from(now.month()) - 1 - month).rem_euclid(12), now);
    }
    counted_back(&text, now)
}

fn position_of(name: &str, names: &[&str]) -> Option<i64> {
    if name.len() < MIN_ABBREVIATION {
        return None;
    }
    Some(names.iter().position(|whole| whole.starts_with(name))? as i64)
}

/// A number and a unit, as in `3d` or `2weeksago`.
fn counted_back(text: &str, now: DateTime) -> Option<Range<DateTime>> {
    let (count, unit) = text.split_at(text.find(|character: char| !character.is_ascii_digit())?);
    let count = count.parse().ok()?;
    let unit = Unit::named(unit.strip_suffix("ago").unwrap_or(unit))?;
    if unit == Unit::Week {
        // `2w..` starts fourteen days ago, not on the Monday before that.
        return Unit::Day.around(unit.before(count, now)?);
    }
    unit.ago(count, now)
}

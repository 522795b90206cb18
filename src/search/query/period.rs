//! The periods that `date:` takes, in UTC.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;
use jiff::{Timestamp, ToSpan};
use serde::{Deserialize, Serialize};

use super::relative_date;

/// A stretch of time such as `2004`, `2004-03..2005` or `2w..`, with both ends included.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Period {
    text: String,
    seconds: Range<i64>,
}

/// Why a text is not a period.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PeriodError {
    /// One of its ends is not a date.
    #[error(
        "`{0}` is not a date; write 2004, 2004-03, 2004-03-09 or yesterday, or a range such as \
        2004..2005 or 2w.."
    )]
    NotADate(String),
    /// Its ends are the wrong way round.
    #[error("this range ends before it starts")]
    Backwards,
}

impl Period {
    /// Reads a period whose relative dates are counted back from `now`.
    fn parse(text: &str, now: DateTime) -> Result<Self, PeriodError> {
        let (from, to) = text.split_once("..").unwrap_or((text, text));
        // In notmuch `!` repeats the start.
        let to = if to == "!" { from } else { to };
        let seconds = seconds_of_end(from, now)?.start..seconds_of_end(to, now)?.end;
        if seconds.is_empty() {
            return Err(PeriodError::Backwards);
        }
        Ok(Self { text: text.to_owned(), seconds })
    }

    /// The seconds since 1970 that lie in it.
    pub fn seconds(&self) -> Range<i64> {
        self.seconds.clone()
    }
}

impl FromStr for Period {
    type Err = PeriodError;

    fn from_str(text: &str) -> Result<Self, PeriodError> {
        Self::parse(text, Offset::UTC.to_datetime(Timestamp::now()))
    }
}

impl fmt::Display for Period {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}

impl TryFrom<String> for Period {
    type Error = PeriodError;

    fn try_from(text: String) -> Result<Self, PeriodError> {
        text.parse()
    }
}

impl From<Period> for String {
    fn from(period: Period) -> Self {
        period.text
    }
}

/// An end that is left out stands for all time.
fn seconds_of_end(text: &str, now: DateTime) -> Result<Range<i64>, PeriodError> {
    if text.is_empty() {
        return Ok(i64::MIN..i64::MAX);
    }
    if let Some(second) = text.strip_prefix('@').and_then(|number| number.parse::<i64>().ok()) {
        return Ok(second..second.saturating_add(1));
    }
    if let Some(moments) = relative_date::parse(text, now) {
        return Ok(seconds(moments.start)..seconds(moments.end));
    }
    seconds_of_date(text).ok_or_else(|| PeriodError::NotADate(text.to_owned()))
}

/// The seconds of a year, a month or a day.
fn seconds_of_date(text: &str) -> Option<Range<i64>> {
    let parts: Vec<&str> = text.split(['-', '/', '.']).collect();
    if parts[0].len() != 4 {
        return None;
    }
    let year = parts[0].parse().ok()?;
    let (first_day, length) = match parts[1..] {
        [] => (Date::new(year, 1, 1), 1.year()),
        [month] => (Date::new(year, month.parse().ok()?, 1), 1.month()),
        [month, day] => (Date::new(year, month.parse().ok()?, day.parse().ok()?), 1.day()),
        _ => return None,
    };
    let first_day = DateTime::from(first_day.ok()?);
    // No date follows the year 9999.
    let end = first_day.checked_add(length).map_or(i64::MAX, seconds);
    Some(seconds(first_day)..end)
}

/// Since 1970.
fn seconds(moment: DateTime) -> i64 {
    moment.duration_since(DateTime::constant(1970, 1, 1, 0, 0, 0, 0)).as_secs()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seconds(text: &str) -> Result<Range<i64>, PeriodError> {
        text.parse::<Period>().map(|period| period.seconds())
    }

    #[test]
    fn a_period_includes_both_ends() {
        assert_eq!(seconds("1970-01-02"), Ok(86_400..2 * 86_400));
        assert_eq!(seconds("1970/2..1970"), Ok(31 * 86_400..365 * 86_400));
        assert_eq!(seconds("1970.."), Ok(0..i64::MAX));
    }

    #[test]
    fn relative_dates_count_back_from_now() {
        // A Wednesday.
        let now = DateTime::constant(2021, 3, 31, 15, 20, 10, 0);
        for (relative, absolute) in [
            ("today", "2021-03-31"),
            ("Yesterday", "2021-03-30"),
            ("yesterday..!", "2021-03-30"),
            ("2w..", "2021-03-17.."),
            ("2_weeks_ago..3d", "2021-03-17..2021-03-28"),
            ("..1M", "..2021-02"),
            ("3 months", "2020-12"),
            ("1y", "2020"),
            ("last_week", "2021-03-22..2021-03-28"),
            ("this-month", "2021-03"),
            ("mon..wednesday", "2021-03-29..2021-03-31"),
            ("thursday", "2021-03-25"),
            ("dec..march", "2020-12..2021-03"),
            ("2h..now", "@1617195600..@1617204010"),
            ("20m..", "@1617202800.."),
        ] {
            let found = Period::parse(relative, now).map(|period| period.seconds());
            assert_eq!(found, Ok(seconds(absolute).unwrap()), "{relative}");
        }
    }

    #[test]
    fn what_is_not_a_period_is_refused() {
        assert_eq!(seconds("1971..1970"), Err(PeriodError::Backwards));
        for text in ["01/02/2024", "2023-02-30", "2x", "99999999999y", "ma", "last"] {
            assert_eq!(seconds(text), Err(PeriodError::NotADate(text.to_owned())));
        }
    }
}

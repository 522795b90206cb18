//! The periods that `date:` takes, in UTC.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use jiff::ToSpan;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

/// A stretch of time such as `2004`, `2004-03..2005` or `..2004-03-09`, with both ends included.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Period {
    text: String,
    seconds: Range<i64>,
}

/// Why a text is not a period.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PeriodError {
    /// One of its ends is not a year, a month or a day.
    #[error(
        "`{0}` is not a date; write 2004, 2004-03 or 2004-03-09, or a range such as 2004..2005"
    )]
    NotADate(String),
    /// Its ends are the wrong way round.
    #[error("this range ends before it starts")]
    Backwards,
}

impl Period {
    /// The seconds since 1970 that lie in it.
    pub fn seconds(&self) -> Range<i64> {
        self.seconds.clone()
    }
}

impl FromStr for Period {
    type Err = PeriodError;

    fn from_str(text: &str) -> Result<Self, PeriodError> {
        let (from, to) = text.split_once("..").unwrap_or((text, text));
        let seconds = seconds_of_end(from)?.start..seconds_of_end(to)?.end;
        if seconds.is_empty() {
            return Err(PeriodError::Backwards);
        }
        Ok(Self { text: text.to_owned(), seconds })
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
fn seconds_of_end(text: &str) -> Result<Range<i64>, PeriodError> {
    if text.is_empty() {
        return Ok(i64::MIN..i64::MAX);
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
    let first_day = first_day.ok()?;
    let seconds = |date: Date| date.duration_since(Date::constant(1970, 1, 1)).as_secs();
    // No date follows the year 9999.
    let end = first_day.checked_add(length).map_or(i64::MAX, seconds);
    Some(seconds(first_day)..end)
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
    fn what_is_not_a_period_is_refused() {
        assert_eq!(seconds("1971..1970"), Err(PeriodError::Backwards));
        for text in ["01/02/2024", "2023-02-30"] {
            assert_eq!(seconds(text), Err(PeriodError::NotADate(text.to_owned())));
        }
    }
}

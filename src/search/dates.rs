//! The periods that `date:` takes, in UTC.

use std::ops::Range;

use jiff::civil::Date;
use jiff::{Span, ToSpan};

/// The seconds of `2004`, `2004-03..2005`, `..2004-03-09` and the like, both ends included.
pub fn period(text: &str) -> Result<Range<i64>, String> {
    let (from, to) = text.split_once("..").unwrap_or((text, text));
    let side = |text: &str| {
        match text {
        // The least number stands for no date, which no period includes.
        "" => Ok(i64::MIN + 1..i64::MAX),
        _ => span(text).ok_or_else(|| format!("`{text}` is not a date; write 2004, 2004-03 or 2004-03-09, or a range such as 2004..2005")),
    }
    };
    let period = side(from)?.start..side(to)?.end;
    if period.is_empty() { Err("this range ends before it starts".to_owned()) } else { Ok(period) }
}

fn span(text: &str) -> Option<Range<i64>> {
    let parts: Vec<&str> = text.split(['-', '/', '.']).collect();
    let year = parts[0].parse().ok().filter(|_| parts[0].len() == 4)?;
    let (month, day, length): (_, _, Span) = match parts[1..] {
        [] => (1, 1, 1.year()),
        [month] => (month.parse().ok()?, 1, 1.month()),
        [month, day] => (month.parse().ok()?, day.parse().ok()?, 1.day()),
        _ => return None,
    };
    let seconds = |date: Date| date.duration_since(Date::constant(1970, 1, 1)).as_secs();
    let first = Date::new(year, month, day).ok()?;
    Some(seconds(first)..first.checked_add(length).map_or(i64::MAX, seconds))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_period_includes_both_ends() {
        assert_eq!(period("1970-01-02"), Ok(86_400..2 * 86_400));
        assert_eq!(period("1970/2..1970"), Ok(31 * 86_400..365 * 86_400));
        assert_eq!(period("1970.."), Ok(0..i64::MAX));
        assert!(
            period("1971..1970").is_err()
                && period("01/02/2024").is_err()
                && period("2023-02-30").is_err()
        );
    }
}

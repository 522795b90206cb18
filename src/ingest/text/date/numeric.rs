//! Dates that are one number: a Unix time, a spreadsheet's count of days, or the digits of a date
//! and a time run together.

use std::ops::Range;

use jiff::civil::DateTime;

use super::calendar;

/// The number by which spreadsheets know 1 January 1970.
const SPREADSHEET_1970: f64 = 25_569.0;

/// The day numbers from 1970 to 2064. Other numbers of five digits are unlikely to be dates.
const SPREADSHEET_DAYS: Range<f64> = SPREADSHEET_1970..60_000.0;

/// The years in which a number such as 202103041030 is read as a date and a time. As Unix times,
/// such numbers would lie in 1976 or after 2030.
const COMPACT_YEARS: Range<i16> = 1900..2100;

const SECONDS_PER_DAY: f64 = 86_400.0;

/// Seconds since 1970. The number of digits gives the unit.
pub fn parse(text: &str) -> Option<i64> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    if !whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    if let Some(seconds) = parse_compact(whole) {
        return Some(seconds);
    }
    let units_per_second = match whole.len() {
        5 => return parse_spreadsheet_days(text),
        9 | 10 => 1,
        12 | 13 => 1_000,
        16 => 1_000_000,
        19 => 1_000_000_000,
        _ => return None,
    };
    let units: u64 = whole.parse().ok()?;
    i64::try_from(units / units_per_second).ok()
}

/// A Unix time as .NET writes it in JSON, as in `/Date(1614853800000+0100)/`. The zone changes nothing.
pub fn parse_dotnet(text: &str) -> Option<i64> {
    let inner = text.strip_prefix("/Date(")?.strip_suffix(")/")?;
    let milliseconds: i64 = inner.split(['+', '-']).next()?.parse().ok()?;
    parse(&(milliseconds / 1000).to_string())
}

/// Year, month, day and hour, and perhaps the minute and the second.
fn parse_compact(digits: &str) -> Option<i64> {
    if !matches!(digits.len(), 10 | 12 | 14) {
        return None;
    }
    let year = digits[..4].parse().ok().filter(|year| COMPACT_YEARS.contains(year))?;
    let pair = |at: usize| digits.get(at..at + 2).and_then(|pair| pair.parse().ok()).unwrap_or(0);
    let local = DateTime::new(year, pair(4), pair(6), pair(8), pair(10), pair(12), 0).ok()?;
    calendar::to_seconds(local, 0)
}

fn parse_spreadsheet_days(text: &str) -> Option<i64> {
    let days: f64 = text.parse().ok()?;
    if !SPREADSHEET_DAYS.contains(&days) {
        return None;
    }
    Some(((days - SPREADSHEET_1970) * SECONDS_PER_DAY).round() as i64)
}

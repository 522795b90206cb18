//! Dates that are one number: a Unix time, or a spreadsheet's count of days.

use std::ops::Range;

/// The number by which spreadsheets know 1 January 1970.
const SPREADSHEET_1970: f64 = 25_569.0;

/// The day numbers from 1970 to 2064. Other numbers of five digits are unlikely to be dates.
const SPREADSHEET_DAYS: Range<f64> = SPREADSHEET_1970..60_000.0;

const SECONDS_PER_DAY: f64 = 86_400.0;

/// Seconds since 1970. The number of digits gives the unit.
pub fn parse(text: &str) -> Option<i64> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    if !whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit()) {
        return None;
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

fn parse_spreadsheet_days(text: &str) -> Option<i64> {
    let days: f64 = text.parse().ok()?;
    if !SPREADSHEET_DAYS.contains(&days) {
        return None;
    }
    Some(((days - SPREADSHEET_1970) * SECONDS_PER_DAY).round() as i64)
}

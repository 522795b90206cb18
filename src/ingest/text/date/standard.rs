//! RFC 3339 and RFC 2822 dates, read by jiff.

use std::ops::Range;

use jiff::civil::DateTime;
use jiff::fmt::rfc2822::DateTimeParser;
use jiff::fmt::temporal::Pieces;

use super::calendar;

/// The years for which jiff's reading is accepted. Outside them the year is usually damaged, as in
/// `0102` for 2002 or `200` for 2003, and the free-form reader repairs or refuses it.
const TRUSTED_YEARS: Range<i16> = 1000..2100;

/// A wrong weekday is no reason to lose a date.
static MAIL_DATE_PARSER: DateTimeParser = DateTimeParser::new().relaxed_weekday(true);

/// Seconds since 1970, if the text is in a standard form and its year and offset are believable.
pub fn parse(text: &str) -> Option<i64> {
    let (local, offset) = match text.as_bytes() {
        [_, _, _, _, b'-', _, _, b'-', _, _] => parse_rfc3339(text)?,
        [_, _, _, _, b'-', _, _, b'-', _, _, _, _, _, b':', ..] => parse_rfc3339(text)?,
        _ => parse_rfc2822(text)?,
    };
    if !TRUSTED_YEARS.contains(&local.year()) || offset.abs() > calendar::MAX_OFFSET_HOURS * 3600 {
        return None;
    }
    calendar::to_seconds(local, offset)
}

/// The local time in whole seconds, and its offset. The time and the offset may be left out.
fn parse_rfc3339(text: &str) -> Option<(DateTime, i32)> {
    let pieces = Pieces::parse(text).ok()?;
    let time = pieces.time().unwrap_or_default();
    let local = pieces.date().at(time.hour(), time.minute(), time.second(), 0);
    let offset = pieces.to_numeric_offset().map_or(0, |offset| offset.seconds());
    Some((local, offset))
}

/// The local time and its offset.
fn parse_rfc2822(text: &str) -> Option<(DateTime, i32)> {
    let zoned = MAIL_DATE_PARSER.parse_zoned_datetime(text).ok()?;
    let mut offset = zoned.offset().seconds();
    if offset == 0 {
        // jiff knows only the American zone names, and reads the others, such as CET, as UTC.
        let before_comment = text.split('(').next()?;
        let zone = before_comment.split_whitespace().next_back()?;
        offset = calendar::zone_offset(zone).unwrap_or(0);
    }
    Some((zoned.datetime(), offset))
}

//! The names of months and zones, and the years and offsets that are believable.

use std::ops::RangeInclusive;

use jiff::civil::DateTime;
use jiff::tz::Offset;

/// A number outside this range is more likely a quantity or an id than a year.
pub const YEARS: RangeInclusive<i32> = 1000..=2200;

/// No zone is further from Greenwich than this.
pub const MAX_OFFSET_HOURS: i32 = 14;

/// How month names start in English, German, French, Spanish, Italian, Portuguese and Dutch.
const MONTH_PREFIXES: [&[&str]; 12] = [
    &["jan", "jän", "ene", "gen"],
    &["feb", "fév", "fev"],
    &["mar", "mär", "mrz", "maa", "mrt"],
    &["apr", "avr", "abr"],
    &["may", "mai", "mag", "mei"],
    &["jun", "juin", "giu"],
    &["jul", "juil", "lug"],
    &["aug", "aoû", "aou", "ago"],
    &["sep", "set"],
    &["oct", "okt", "ott", "out"],
    &["nov"],
    &["dec", "dez", "déc", "dic"],
];

/// Zone names with their hours east of Greenwich. Others count as UTC, as RFC 5322 advises.
#[rustfmt::skip]
const ZONES: [(&str, i32); 26] = [
    ("est", -5), ("edt", -4), ("cst", -6), ("cdt", -5), ("mst", -7), ("mdt", -6), ("pst", -8),
    ("pdt", -7), ("hst", -10), ("bst", 1), ("cet", 1), ("met", 1), ("mez", 1), ("cest", 2),
    ("mest", 2), ("mesz", 2), ("eet", 2), ("eest", 3), ("msk", 3), ("hkt", 8), ("jst", 9),
    ("kst", 9), ("aest", 10), ("aedt", 11), ("nzst", 12), ("nzdt", 13),
];

/// The month, from 1 to 12, that a word in lower case names.
pub fn month_number(word: &str) -> Option<i32> {
    let names_month = |prefixes: &&[&str]| prefixes.iter().any(|prefix| word.starts_with(prefix));
    let index = MONTH_PREFIXES.iter().position(names_month)?;
    Some(index as i32 + 1)
}

/// The seconds east of Greenwich of a named zone.
pub fn zone_offset(word: &str) -> Option<i32> {
    let (_, hours) = ZONES.iter().find(|(name, _)| name.eq_ignore_ascii_case(word))?;
    Some(hours * 3600)
}

/// The seconds since 1970 of a local time that is `offset` seconds east of Greenwich.
pub fn to_seconds(local: DateTime, offset: i32) -> Option<i64> {
    let offset = Offset::from_seconds(offset).ok()?;
    Some(offset.to_timestamp(local).ok()?.as_second())
}

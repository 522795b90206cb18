//! Dates as mail programs, databases and people write them.

use jiff::civil::DateTime;
use jiff::tz::Offset;

use crate::ingest::DateOrder;

/// How month names start in English, German, French, Spanish, Italian, Portuguese and Dutch.
const MONTHS: [&[&str]; 12] = [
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

/// The number by which spreadsheets know 1 January 1970.
const SPREADSHEET_1970: f64 = 25_569.0;

#[derive(Clone, Copy, Default)]
struct Number {
    value: i32,
    digits: usize,
}

impl Number {
    fn is_year(self) -> bool {
        self.digits > 2 || self.value > 31
    }

    /// Two digits are a year near 2000; three count from 1900, as some programs wrote after 1999.
    fn year(self) -> i32 {
        match (self.value, self.digits) {
            (0..50, ..=2) => self.value + 2000,
            (0..200, _) => self.value + 1900,
            _ => self.value,
        }
    }
}

/// The parts of a date, as they were written.
#[derive(Default)]
struct Parts {
    numbers: Vec<Number>,
    month: Option<i32>,
    time: Option<[i32; 3]>,
    offset: Option<i32>,
    named_offset: i32,
    dotted: bool,
}

/// Seconds since 1970. `order` settles dates such as 03/04/2021, which are otherwise `None`.
pub fn parse(text: &str, order: Option<DateOrder>) -> Option<i64> {
    let text = text.trim();
    if let Some(seconds) = since_1970(text) {
        return Some(seconds);
    }
    let parts = scan(text)?;
    let (year, month, day) = parts.day(order).filter(|day| (1000..=2200).contains(&day.0))?;
    let [hour, minute, second] = parts.time.unwrap_or_default();
    let small = |value: i32| i8::try_from(value).ok();
    let (hour, minute, second) = (small(hour)?, small(minute)?, small(second.min(59))?);
    let civil = DateTime::new(year as i16, small(month)?, small(day)?, hour, minute, second, 0);
    let offset = Offset::from_seconds(parts.offset.unwrap_or(parts.named_offset)).ok()?;
    Some(offset.to_timestamp(civil.ok()?).ok()?.as_second())
}

/// A Unix time in seconds or smaller units, or a spreadsheet's count of days.
fn since_1970(text: &str) -> Option<i64> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let all_digits = whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
    match whole.len() {
        5 if all_digits => {
            let days = text
                .parse::<f64>()
                .ok()
                .filter(|days| (SPREADSHEET_1970..60_000.0).contains(days))?;
            Some(((days - SPREADSHEET_1970) * 86_400.0).round() as i64)
        }
        9 | 10 if all_digits => whole.parse().ok(),
        12 | 13 if all_digits => whole[..whole.len() - 3].parse().ok(),
        16 | 19 if all_digits => whole[..10].parse().ok(),
        _ => None,
    }
}

fn number(rest: &mut &str) -> Option<Number> {
    let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
    let value = rest[..digits.min(8)].parse().ok()?;
    *rest = &rest[digits..];
    Some(Number { value, digits })
}

/// The number that follows `separator`, if one does.
fn number_after(separator: char, rest: &mut &str) -> Option<i32> {
    let mut after = rest.strip_prefix(separator)?;
    let value = number(&mut after)?.value;
    *rest = after;
    Some(value)
}

fn scan(mut rest: &str) -> Option<Parts> {
    let mut parts = Parts::default();
    if rest.len() > 100 {
        return None;
    }
    let mut previous = ' ';
    while let Some(next) = rest.chars().next() {
        let is_zone = parts.time.is_some() && parts.offset.is_none() && matches!(next, '+' | '-');
        if next.is_ascii_digit() {
            parts.take_number(&mut rest, previous)?;
        } else if next.is_alphabetic() {
            let end = rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len());
            parts.take_word(&rest[..end]);
            rest = &rest[end..];
        } else if next == '(' {
            rest = rest.split_once(')').map_or("", |(_, after)| after);
        } else {
            rest = &rest[next.len_utf8()..];
            if is_zone && let Some(Number { value, digits }) = number(&mut rest) {
                let (hours, minutes) = match digits {
                    ..=2 => (value, number_after(':', &mut rest).unwrap_or(0)),
                    _ => (value / 100, value % 100),
                };
                let sign = if next == '-' { -60 } else { 60 };
                parts.offset = (hours <= 14 && minutes < 60).then(|| sign * (hours * 60 + minutes));
            }
        }
        previous = next;
    }
    Some(parts)
}

impl Parts {
    fn take_number(&mut self, rest: &mut &str, previous: char) -> Option<()> {
        let found = number(rest)?;
        let Number { value, digits } = found;
        let has_day = self.numbers.len() + usize::from(self.month.is_some()) >= 3;
        let separator = if has_day && rest.starts_with('.') { '.' } else { ':' };
        if self.time.is_none()
            && let Some(minute) = number_after(separator, rest)
        {
            self.time = Some([value, minute, number_after(separator, rest).unwrap_or(0)]);
            number_after('.', rest).or_else(|| number_after(',', rest));
        } else if digits == 8 && self.numbers.is_empty() {
            let parts = [(value / 10_000, 4), (value / 100 % 100, 2), (value % 100, 2)];
            self.numbers.extend(parts.map(|(value, digits)| Number { value, digits }));
        } else if digits == 6 && previous == 'T' {
            self.time = Some([value / 10_000, value / 100 % 100, value % 100]);
        } else if !has_day {
            self.dotted |= rest.starts_with('.');
            self.numbers.push(found);
        }
        Some(())
    }

    fn take_word(&mut self, word: &str) {
        let word = word.to_lowercase();
        let month = MONTHS.iter().position(|names| names.iter().any(|name| word.starts_with(name)));
        match (word.as_str(), &mut self.time) {
            ("am", Some([hour @ 12, ..])) => *hour = 0,
            ("pm", Some([hour @ ..12, ..])) => *hour += 12,
            // The last name wins, since "mar" is also Tuesday in several languages.
            _ if month.is_some() => self.month = month.map(|index| index as i32 + 1),
            _ => {
                let zone = ZONES.iter().find(|(name, _)| *name == word);
                self.named_offset = zone.map_or(self.named_offset, |(_, hours)| hours * 3600);
            }
        }
    }

    /// The year, month and day.
    fn day(&self, order: Option<DateOrder>) -> Option<(i32, i32, i32)> {
        Some(match (self.month, &self.numbers[..]) {
            (Some(month), &[year]) if year.digits == 4 => (year.value, month, 1),
            (Some(month), &[year, day, ..]) if year.is_year() => (year.year(), month, day.value),
            (Some(month), &[day, year, ..]) => (year.year(), month, day.value),
            (None, &[year]) if year.digits == 4 => (year.value, 1, 1),
            (None, &[year, month] | &[month, year])
                if year.digits == 4 && !self.dotted && self.time.is_none() =>
            {
                (year.value, month.value, 1)
            }
            (None, &[a, b, c]) if a.is_year() || order == Some(DateOrder::Ymd) && !c.is_year() => {
                (a.year(), b.value, c.value)
            }
            (None, &[a, b, year]) if year.digits >= 2 => {
                let day_first = match order {
                    _ if a.value > 12 || b.value > 12 || a.value == b.value => a.value > 12,
                    Some(DateOrder::Mdy) => false,
                    Some(DateOrder::Dmy) => true,
                    _ => self.dotted.then_some(true)?,
                };
                let (day, month) = if day_first { (a, b) } else { (b, a) };
                (year.year(), month.value, day.value)
            }
            _ => return None,
        })
    }
}

/// The order that these dates prove, by a day above 12, if they prove just one.
pub fn order_of<'a>(dates: impl Iterator<Item = &'a str>) -> Option<DateOrder> {
    let mut orders = dates.filter_map(scan).filter_map(|parts| match parts.numbers[..] {
        [a, _, _] if a.is_year() => None,
        [a, _, _] if a.value > 12 => Some(DateOrder::Dmy),
        [_, b, _] if b.value > 12 => Some(DateOrder::Mdy),
        _ => None,
    });
    let first = orders.next()?;
    orders.all(|order| order == first).then_some(first)
}

//! Dates in no fixed form. The text is scanned for numbers, a month name, a time and a zone, in any
//! order, and the numbers are then assigned to year, month and day.

use jiff::civil::DateTime;

use super::calendar;
use crate::ingest::options::DateOrder;

/// The longest number in a date is `20210304`. Further digits are ignored, so nothing overflows.
const MAX_NUMBER_DIGITS: usize = 8;

#[derive(Clone, Copy)]
struct Number {
    value: i32,
    /// How many digits were written, leading zeros included.
    digits: usize,
}

impl Number {
    /// Whether it can only be a year.
    fn is_year(self) -> bool {
        self.digits > 2 || self.value > 31
    }

    /// Two digits are a year near 2000. Three count from 1900, as some programs wrote after 1999.
    fn to_year(self) -> i32 {
        if self.value < 50 && self.digits <= 2 {
            self.value + 2000
        } else if self.value < 200 {
            self.value + 1900
        } else {
            self.value
        }
    }
}

/// The text that is still to be scanned.
struct Scanner<'a> {
    rest: &'a str,
}

impl<'a> Scanner<'a> {
    fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    fn skip(&mut self, next: char) {
        self.rest = &self.rest[next.len_utf8()..];
    }

    fn skip_comment(&mut self) {
        self.rest = self.rest.split_once(')').map_or("", |(_, after)| after);
    }

    fn word(&mut self) -> &'a str {
        let end = self.rest.find(|c: char| !c.is_alphabetic()).unwrap_or(self.rest.len());
        let (word, rest) = self.rest.split_at(end);
        self.rest = rest;
        word
    }

    fn number(&mut self) -> Option<Number> {
        let digits = self.rest.bytes().take_while(u8::is_ascii_digit).count();
        let value = self.rest[..digits.min(MAX_NUMBER_DIGITS)].parse().ok()?;
        self.rest = &self.rest[digits..];
        Some(Number { value, digits })
    }

    /// Consumes `separator` and a number, or else nothing.
    fn number_after(&mut self, separator: char) -> Option<i32> {
        let mut ahead = Scanner { rest: self.rest.strip_prefix(separator)? };
        let number = ahead.number()?;
        self.rest = ahead.rest;
        Some(number.value)
    }

    /// The seconds of an offset such as `0530`, `05:30` or `5`, whose sign has been consumed.
    fn offset(&mut self) -> Option<i32> {
        let number = self.number()?;
        let (hours, minutes) = if number.digits <= 2 {
            (number.value, self.number_after(':').unwrap_or(0))
        } else {
            (number.value / 100, number.value % 100)
        };
        if hours > calendar::MAX_OFFSET_HOURS || minutes >= 60 {
            return None;
        }
        Some(hours * 3600 + minutes * 60)
    }
}

#[derive(Clone, Copy, Default)]
struct TimeOfDay {
    hour: i32,
    minute: i32,
    second: i32,
}

/// The parts of a date, as they were written.
#[derive(Default)]
pub struct DateParts {
    /// The year, month and day that were written as numbers, in their written order.
    numbers: Vec<Number>,
    named_month: Option<i32>,
    time: Option<TimeOfDay>,
    /// Seconds east of Greenwich. A numeric offset overrides a zone name.
    numeric_offset: Option<i32>,
    named_offset: Option<i32>,
    /// Whether a number is followed by a dot, as in 4.3.2021, where the day always comes first.
    is_dotted: bool,
}

impl DateParts {
    pub fn scan(text: &str) -> Option<Self> {
        let mut parts = Self::default();
        let mut scanner = Scanner { rest: text };
        let mut previous = ' ';
        while let Some(next) = scanner.peek() {
            if next.is_ascii_digit() {
                let number = scanner.number()?;
                parts.add_number(number, previous == 'T', &mut scanner);
            } else if next.is_alphabetic() {
                parts.add_word(&scanner.word().to_lowercase());
            } else if next == '(' {
                scanner.skip_comment();
            } else {
                scanner.skip(next);
                let expects_offset = parts.time.is_some() && parts.numeric_offset.is_none();
                if expects_offset && next == '+' {
                    parts.numeric_offset = scanner.offset();
                } else if expects_offset && next == '-' {
                    parts.numeric_offset = scanner.offset().map(|seconds| -seconds);
                }
            }
            previous = next;
        }
        Some(parts)
    }

    fn has_whole_date(&self) -> bool {
        let needed = if self.named_month.is_some() { 2 } else { 3 };
        self.numbers.len() >= needed
    }

    fn add_number(&mut self, number: Number, follows_t: bool, scanner: &mut Scanner) {
        let value = number.value;
        let before_dot = scanner.peek() == Some('.');
        // Some countries write a time with dots, which is clear only once the date is complete.
        let separator = if before_dot && self.has_whole_date() { '.' } else { ':' };
        if self.time.is_none()
            && let Some(minute) = scanner.number_after(separator)
        {
            let second = scanner.number_after(separator).unwrap_or(0);
            self.time = Some(TimeOfDay { hour: value, minute, second });
            let _fraction = scanner.number_after('.').or_else(|| scanner.number_after(','));
        } else if number.digits == 8 && self.numbers.is_empty() {
            // The compact date 20210304.
            self.numbers.push(Number { value: value / 10_000, digits: 4 });
            self.numbers.push(Number { value: value / 100 % 100, digits: 2 });
            self.numbers.push(Number { value: value % 100, digits: 2 });
        } else if number.digits == 6 && follows_t {
            // The compact time T050607.
            self.time = Some(TimeOfDay {
                hour: value / 10_000,
                minute: value / 100 % 100,
                second: value % 100,
            });
        } else if !self.has_whole_date() {
            self.is_dotted |= before_dot;
            self.numbers.push(number);
        }
    }

    fn add_word(&mut self, word: &str) {
        if let Some(time) = &mut self.time {
            if word == "am" && time.hour == 12 {
                time.hour = 0;
            } else if word == "pm" && time.hour < 12 {
                time.hour += 12;
            }
        }
        if let Some(month) = calendar::month_number(word) {
            // The last name wins, because "mar" is also Tuesday in several languages.
            self.named_month = Some(month);
        } else if let Some(offset) = calendar::zone_offset(word) {
            self.named_offset = Some(offset);
        }
    }

    /// Seconds since 1970, if the parts make a valid date.
    pub fn to_seconds(&self, order: Option<DateOrder>) -> Option<i64> {
        let (year, month, day) = match self.named_month {
            Some(month) => self.date_with_named_month(month)?,
            None => self.date_in_numbers(order)?,
        };
        if !calendar::YEARS.contains(&year) {
            return None;
        }
        let time = self.time.unwrap_or_default();
        let local = DateTime::new(
            year.try_into().ok()?,
            month.try_into().ok()?,
            day.try_into().ok()?,
            time.hour.try_into().ok()?,
            time.minute.try_into().ok()?,
            // A leap second counts as the second before it.
            time.second.min(59).try_into().ok()?,
            0,
        );
        calendar::to_seconds(local.ok()?, self.numeric_offset.or(self.named_offset).unwrap_or(0))
    }

    /// The year, month and day.
    fn date_with_named_month(&self, month: i32) -> Option<(i32, i32, i32)> {
        match self.numbers[..] {
            [year] if year.digits == 4 => Some((year.value, month, 1)),
            [year, day, ..] if year.is_year() => Some((year.to_year(), month, day.value)),
            [day, year, ..] => Some((year.to_year(), month, day.value)),
            _ => None,
        }
    }

    /// The year, month and day.
    fn date_in_numbers(&self, order: Option<DateOrder>) -> Option<(i32, i32, i32)> {
        // 2021.3 is a decimal number, and a time needs a day.
        let may_lack_day = !self.is_dotted && self.time.is_none();
        match self.numbers[..] {
            [year] if year.digits == 4 => Some((year.value, 1, 1)),
            [year, month] | [month, year] if year.digits == 4 && may_lack_day => {
                Some((year.value, month.value, 1))
            }
            [year, month, day]
                if year.is_year() || (order == Some(DateOrder::Ymd) && !day.is_year()) =>
            {
                Some((year.to_year(), month.value, day.value))
            }
            [first, second, year] if year.digits >= 2 => {
                if self.is_day_first(first.value, second.value, order)? {
                    Some((year.to_year(), second.value, first.value))
                } else {
                    Some((year.to_year(), first.value, second.value))
                }
            }
            _ => None,
        }
    }

    /// Whether the first of two numbers is the day, or `None` if nothing settles that.
    fn is_day_first(&self, first: i32, second: i32, order: Option<DateOrder>) -> Option<bool> {
        if first > 12 || first == second {
            return Some(true);
        }
        if second > 12 {
            return Some(false);
        }
        match order {
            Some(DateOrder::Dmy) => Some(true),
            Some(DateOrder::Mdy) => Some(false),
            Some(DateOrder::Ymd) | None if self.is_dotted => Some(true),
            Some(DateOrder::Ymd) | None => None,
        }
    }

    /// The order that this date proves by having a day above 12.
    pub fn proven_order(&self) -> Option<DateOrder> {
        let [first, second, _] = self.numbers[..] else { return None };
        if first.is_year() {
            None
        } else if first.value > 12 {
            Some(DateOrder::Dmy)
        } else if second.value > 12 {
            Some(DateOrder::Mdy)
        } else {
            None
        }
    }
}

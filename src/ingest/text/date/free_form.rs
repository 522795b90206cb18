//! Dates in no fixed form. The text is scanned for numbers, a month name, a time and a zone, in any
//! order, and the numbers are then assigned to year, month and day. A range gives its start.

use std::ops::RangeInclusive;

use jiff::civil::DateTime;

use super::calendar::{self, HalfOfDay};
use super::scanner::{Number, Scanner, with_ascii_digits};
use crate::ingest::options::DateOrder;

/// A number after a whole date is ignored, as an offset without its sign is. But if it is a year
/// in this range and the date has a year of two digits, nothing is certain.
const RIVAL_YEARS: RangeInclusive<i32> = 1900..=2100;

#[derive(Clone, Copy, Default)]
struct TimeOfDay {
    hour: i32,
    minute: i32,
    second: i32,
}

/// The second month of a range, as in `MAR 30-APR 2, 2006`.
#[derive(Clone, Copy)]
struct EndMonth {
    month: i32,
    numbers_before: usize,
}

/// The parts of a date, as they were written.
#[derive(Default)]
pub struct DateParts {
    /// The year, month and day that were written as numbers, in their written order.
    numbers: Vec<Number>,
    named_month: Option<i32>,
    month_came_first: bool,
    end_month: Option<EndMonth>,
    /// The position among the numbers of one that may end a range of days, as in `25-29`.
    end_day: Option<usize>,
    time: Option<TimeOfDay>,
    half_of_day: Option<HalfOfDay>,
    /// How many numbers stand before the first word that has no meaning in a date.
    unknown_word_at: Option<usize>,
    /// Whether such a word stands between the first three numbers.
    has_word_among_numbers: bool,
    /// Seconds east of Greenwich. A numeric offset overrides a zone name.
    numeric_offset: Option<i32>,
    named_offset: Option<i32>,
    /// Whether a number is followed by a dot, as in 4.3.2021, where the day always comes first.
    is_dotted: bool,
}

impl DateParts {
    pub fn scan(text: &str) -> Option<Self> {
        let mut parts = Self::default();
        let text = with_ascii_digits(text);
        let mut scanner = Scanner { rest: &text };
        let mut previous = ' ';
        let mut follows_dash = false;
        // Whether the last thing read was a number that can be the first day of a range.
        let mut follows_day = false;
        while let Some(next) = scanner.peek() {
            if next.is_ascii_digit() {
                let number = scanner.number()?;
                if follows_day && follows_dash && !number.is_year() {
                    parts.end_day = parts.end_day.or(Some(parts.numbers.len()));
                }
                parts.add_number(number, previous == 'T', &mut scanner);
                follows_day = !follows_dash && !number.is_year() && parts.time.is_none();
                follows_dash = false;
            } else if next.is_alphabetic() {
                let word = scanner.word().to_lowercase();
                if calendar::joins_range(&word) {
                    follows_dash = true;
                } else if !is_ordinal_ending(&word) {
                    parts.add_word(&word, follows_dash);
                    follows_dash = false;
                    follows_day = false;
                }
            } else if next == '(' {
                scanner.skip_comment();
            } else {
                scanner.skip(next);
                follows_dash |= matches!(next, '-' | '–' | '—' | '/' | '&');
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

    pub fn has_time(&self) -> bool {
        self.time.is_some()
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
        } else {
            self.is_dotted |= before_dot && !self.has_whole_date();
            self.numbers.push(number);
        }
    }

    fn add_word(&mut self, word: &str, follows_dash: bool) {
        if let Some(month) = calendar::month_number(word) {
            self.add_month(month, follows_dash);
        } else if let Some(offset) = calendar::zone_offset(word) {
            self.named_offset = Some(offset);
        } else if let Some(half) = calendar::half_of_day(word, self.time.is_some()) {
            self.half_of_day = Some(half);
        } else if !calendar::is_filler(word) {
            self.unknown_word_at = self.unknown_word_at.or(Some(self.numbers.len()));
            self.has_word_among_numbers |= matches!(self.numbers.len(), 1 | 2);
        }
    }

    fn add_month(&mut self, month: i32, follows_dash: bool) {
        // In `mar, 15 jun 2021` the first word is a weekday, as it is in several languages.
        let replaces_weekday = self.named_month == Some(3)
            && !follows_dash
            && self.end_day.is_none()
            && self.month_came_first
            && self.numbers.len() <= 1;
        if self.named_month.is_none() || replaces_weekday {
            self.named_month = Some(month);
            self.month_came_first = self.numbers.is_empty();
        } else if self.time.is_none() && self.end_month.is_none() {
            self.end_month = Some(EndMonth { month, numbers_before: self.numbers.len() });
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
        let mut time = self.time.unwrap_or_default();
        match self.half_of_day {
            Some(HalfOfDay::Morning) if time.hour == 12 => time.hour = 0,
            Some(HalfOfDay::Afternoon) if time.hour < 12 => time.hour += 12,
            Some(HalfOfDay::Morning | HalfOfDay::Afternoon) | None => {}
        }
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
        if let Some(end) = self.end_month {
            return self.start_of_months(month, end);
        }
        let mut numbers = self.numbers.clone();
        if let Some(end_day) = self.end_day
            && end_day < numbers.len()
        {
            numbers.remove(end_day);
        }
        let is_rival_year = |number: &Number| RIVAL_YEARS.contains(&number.value);
        match numbers[..] {
            [year] if year.digits == 4 && self.unknown_word_at.is_none() => {
                Some((year.value, month, 1))
            }
            [year, day, ..] if year.is_year() => Some((year.to_year(), month, day.value)),
            [_, year, ref rest @ ..] if year.digits < 4 && rest.iter().any(is_rival_year) => None,
            [day, year, ..] => Some((year.to_year(), month, day.value)),
            _ => None,
        }
    }

    /// The year, month and day on which a range of several months starts.
    fn start_of_months(&self, month: i32, end: EndMonth) -> Option<(i32, i32, i32)> {
        let year_at = self.numbers.iter().position(|number| number.digits == 4)?;
        let mut year = self.numbers[year_at].value;
        if end.month < month && year_at >= end.numbers_before {
            // `DEC 30-JAN 2, 2006` gives only the year in which it ends.
            year -= 1;
        }
        let day = self.numbers[..end.numbers_before].iter().find(|number| !number.is_year());
        Some((year, month, day.map_or(1, |day| day.value)))
    }

    /// The year, month and day.
    fn date_in_numbers(&self, order: Option<DateOrder>) -> Option<(i32, i32, i32)> {
        let numbers = &self.numbers[..self.numbers.len().min(3)];
        // Words make numbers into something else, as in `Room 2021` and `v1.2.10`. Only a weekday
        // before a date that is plainly one does no harm.
        let is_plainly_date = numbers.len() == 3
            && (self.time.is_some() || numbers.iter().any(|number| number.digits == 4));
        let is_doubtful = self.unknown_word_at.is_some_and(|at| at < 3) && !is_plainly_date;
        if is_doubtful || self.has_word_among_numbers {
            return None;
        }
        // 2021.3 is a decimal number, and a time needs a day.
        let may_lack_day = !self.is_dotted && self.time.is_none();
        match *numbers {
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
        let [first, second, _, ..] = self.numbers[..] else { return None };
        if first.is_year() || self.named_month.is_some() {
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

fn is_ordinal_ending(word: &str) -> bool {
    matches!(word, "st" | "nd" | "rd" | "th" | "er")
}

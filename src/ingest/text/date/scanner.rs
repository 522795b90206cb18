//! The numbers and words in a written date.

use std::borrow::Cow;

use super::calendar;

/// The longest number in a date is `20210304`. Further digits are ignored, so nothing overflows.
const MAX_NUMBER_DIGITS: usize = 8;

/// The zeros of Arabic, Persian, Devanagari and Bengali, and the wide one of East Asia.
const OTHER_ZEROS: [char; 5] = ['\u{660}', '\u{6F0}', '\u{966}', '\u{9E6}', '\u{FF10}'];

pub fn with_ascii_digits(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return Cow::Borrowed(text);
    }
    let digit = |c: char, zero: char| char::from_digit((c as u32).checked_sub(zero as u32)?, 10);
    let in_ascii = |c: char| OTHER_ZEROS.into_iter().find_map(|zero| digit(c, zero)).unwrap_or(c);
    Cow::Owned(text.chars().map(in_ascii).collect())
}

#[derive(Clone, Copy)]
pub struct Number {
    pub value: i32,
    /// How many digits were written, leading zeros included.
    pub digits: usize,
}

impl Number {
    /// Whether it can only be a year.
    pub fn is_year(self) -> bool {
        self.digits > 2 || self.value > 31
    }

    /// Two digits are a year near 2000. Three count from 1900, as some programs wrote after 1999.
    pub fn to_year(self) -> i32 {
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
pub struct Scanner<'a> {
    pub rest: &'a str,
}

impl<'a> Scanner<'a> {
    pub fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    pub fn skip(&mut self, next: char) {
        self.rest = &self.rest[next.len_utf8()..];
    }

    pub fn skip_comment(&mut self) {
        self.rest = self.rest.split_once(')').map_or("", |(_, after)| after);
    }

    pub fn word(&mut self) -> &'a str {
        let end = self.rest.find(|c: char| !c.is_alphabetic()).unwrap_or(self.rest.len());
        let (word, rest) = self.rest.split_at(end);
        self.rest = rest;
        word
    }

    pub fn number(&mut self) -> Option<Number> {
        let digits = self.rest.bytes().take_while(u8::is_ascii_digit).count();
        let value = self.rest[..digits.min(MAX_NUMBER_DIGITS)].parse().ok()?;
        self.rest = &self.rest[digits..];
        Some(Number { value, digits })
    }

    /// Consumes `separator` and a number, or else nothing.
    pub fn number_after(&mut self, separator: char) -> Option<i32> {
        let mut ahead = Scanner { rest: self.rest.strip_prefix(separator)? };
        let number = ahead.number()?;
        self.rest = ahead.rest;
        Some(number.value)
    }

    /// The seconds of an offset such as `0530`, `05:30` or `5`, whose sign has been consumed.
    pub fn offset(&mut self) -> Option<i32> {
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

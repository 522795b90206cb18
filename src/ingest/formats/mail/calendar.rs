//! The readable part of an invitation in iCalendar (RFC 5545), or in vCalendar before it.

use super::{charsets, encodings};
use crate::ingest::text::html;
use crate::ingest::text::tidy::append_paragraph;

/// The components that people write. The others are time zones and reminders.
const ENTRIES: [&str; 3] = ["VEVENT", "VTODO", "VJOURNAL"];

/// The summary, times, place and description of each entry.
pub fn to_text(calendar: &str) -> String {
    let unfolded = unfold(calendar);
    let mut text = String::new();
    let mut open_components = Vec::new();
    let mut entry = CalendarEntry::default();
    for line in unfolded.lines().filter_map(Line::parse) {
        let is_in_entry = open_components.last() == Some(&true);
        match line.name.as_str() {
            "BEGIN" => {
                let name = line.value.trim_start();
                open_components.push(ENTRIES.iter().any(|own| own.eq_ignore_ascii_case(name)));
            }
            "END" => {
                open_components.pop();
                if is_in_entry {
                    std::mem::take(&mut entry).append_to(&mut text);
                }
            }
            _ if is_in_entry => entry.add(&line),
            _ => {}
        }
    }
    // The last entry may have been cut short.
    entry.append_to(&mut text);
    text
}

/// The text with each property on one line.
fn unfold(calendar: &str) -> String {
    let joined = calendar.replace("\r\n", "\n").replace("\n ", "").replace("\n\t", "");
    let mut unfolded = String::with_capacity(joined.len());
    let mut goes_on = false;
    for line in joined.lines() {
        // In quoted-printable, a line that goes on ends with `=`.
        goes_on = line.ends_with('=')
            && (goes_on || Line::parse(line).is_some_and(|line| line.is_quoted_printable()));
        if goes_on {
            unfolded.push_str(&line[..line.len() - 1]);
        } else {
            unfolded.push_str(line);
            unfolded.push('\n');
        }
    }
    unfolded
}

#[derive(Default)]
struct CalendarEntry {
    summary: String,
    details: String,
    description: String,
    /// The description again, in HTML. Some programs write only this.
    page: String,
}

impl CalendarEntry {
    fn add(&mut self, line: &Line) {
        match line.name.as_str() {
            "SUMMARY" => self.summary = line.text(),
            "DESCRIPTION" | "COMMENT" => {
                append_paragraph(&mut self.description, &line.text());
            }
            "X-ALT-DESC" => self.page = line.text(),
            "DTSTART" => self.add_detail("Start", &line.time()),
            "DTEND" => self.add_detail("End", &line.time()),
            "DUE" => self.add_detail("Due", &line.time()),
            "LOCATION" => self.add_detail("Location", &line.text()),
            _ => {}
        }
    }

    fn add_detail(&mut self, label: &str, value: &str) {
        if !value.is_empty() {
            self.details.push_str(&format!("{label}: {value}\n"));
        }
    }

    fn append_to(mut self, text: &mut String) {
        if self.description.is_empty() {
            self.description = html::to_text(&self.page);
        }
        for paragraph in [self.summary, self.details, self.description] {
            append_paragraph(text, &paragraph);
        }
    }
}

/// `NAME;PARAMETER=x:value`.
struct Line<'a> {
    name: String,
    parameters: &'a str,
    value: &'a str,
}

impl<'a> Line<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let mut is_quoted = false;
        let (head, value) = line.split_once(|character| {
            is_quoted ^= character == '"';
            character == ':' && !is_quoted
        })?;
        let (name, parameters) = head.split_once(';').unwrap_or((head, ""));
        Some(Self { name: name.to_ascii_uppercase(), parameters, value: value.trim_end() })
    }

    fn parameter(&self, start: &str) -> Option<&str> {
        self.parameters.split(';').find_map(|own| own.strip_prefix(start))
    }

    fn is_quoted_printable(&self) -> bool {
        self.parameters.contains("QUOTED-PRINTABLE")
    }

    fn text(&self) -> String {
        if !self.is_quoted_printable() {
            return unescaped(self.value);
        }
        let bytes = encodings::quoted_printable(self.value.as_bytes());
        charsets::decode(&bytes, self.parameter("CHARSET=")).into_owned()
    }

    /// `20210307T100000Z` as `2021-03-07 10:00 UTC`.
    fn time(&self) -> String {
        let part = |start: usize, end: usize| self.value.get(start..end).unwrap_or_default();
        let date = format!("{}-{}-{}", part(0, 4), part(4, 6), part(6, 8));
        if !self.value.contains('T') {
            return date;
        }
        let named_zone = self.parameter("TZID=");
        let zone = if self.value.ends_with('Z') { "UTC" } else { named_zone.unwrap_or_default() };
        let time = format!("{date} {}:{} {}", part(9, 11), part(11, 13), zone.trim_matches('"'));
        time.trim_end().to_owned()
    }
}

fn unescaped(value: &str) -> String {
    let mut text = String::with_capacity(value.len());
    let mut characters = value.chars();
    while let Some(character) = characters.next() {
        if character != '\\' {
            text.push(character);
            continue;
        }
        match characters.next() {
            Some('n' | 'N') => text.push('\n'),
            escaped => text.extend(escaped),
        }
    }
    text
}

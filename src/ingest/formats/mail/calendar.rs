//! The readable part of an invitation in iCalendar (RFC 5545).

use crate::ingest::text::tidy::append_paragraph;

/// The components that people write. The others are time zones and reminders.
const ENTRIES: [&str; 3] = ["VEVENT", "VTODO", "VJOURNAL"];

/// The summary, times, place and description of each entry.
pub fn to_text(calendar: &str) -> String {
    let unfolded = calendar.replace("\r\n", "\n").replace("\n ", "").replace("\n\t", "");
    let mut text = String::new();
    let mut open_components = Vec::new();
    let mut entry = CalendarEntry::default();
    for line in unfolded.lines().filter_map(Line::parse) {
        let is_in_entry = open_components.last() == Some(&true);
        match line.name.as_str() {
            "BEGIN" => {
                let name = line.value.trim();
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

#[derive(Default)]
struct CalendarEntry {
    summary: String,
    details: String,
    description: String,
}

impl CalendarEntry {
    fn add(&mut self, line: &Line) {
        match line.name.as_str() {
            "SUMMARY" => self.summary = unescaped(line.value),
            "DESCRIPTION" | "COMMENT" => {
                append_paragraph(&mut self.description, &unescaped(line.value));
            }
            "DTSTART" => self.add_detail("Start", &line.time()),
            "DTEND" => self.add_detail("End", &line.time()),
            "DUE" => self.add_detail("Due", &line.time()),
            "LOCATION" => self.add_detail("Location", &unescaped(line.value)),
            _ => {}
        }
    }

    fn add_detail(&mut self, label: &str, value: &str) {
        if !value.is_empty() {
            self.details.push_str(&format!("{label}: {value}\n"));
        }
    }

    fn append_to(self, text: &mut String) {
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
        Some(Self { name: name.to_ascii_uppercase(), parameters, value })
    }

    /// `20210307T100000Z` as `2021-03-07 10:00 UTC`.
    fn time(&self) -> String {
        let part = |start: usize, end: usize| self.value.get(start..end).unwrap_or_default();
        let date = format!("{}-{}-{}", part(0, 4), part(4, 6), part(6, 8));
        if !self.value.contains('T') {
            return date;
        }
        let named_zone = self.parameters.split(';').find_map(|own| own.strip_prefix("TZID="));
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

//! A document as the reader's lines, and finding things in them.

use std::ops::Range;

use anyhow::Result;

use crate::browse::{Collection, Document, Kind, Row, counted, format_time, inert_line};
use crate::tui::paint::text;

/// Longer lines are cut into pieces, so that wrapping one never takes long.
const LONGEST_LINE: usize = 8 * 1024;
/// A shorter quote takes no more room than the note that would replace it.
const SHORTEST_FOLD: usize = 2;
const USUAL_HEADERS: [&str; 3] = ["To", "Cc", "Newsgroups"];

/// Which form of a document to show.
#[derive(Clone, Copy, Default)]
pub struct Form {
    pub all_headers: bool,
    pub quotes_folded: bool,
    pub raw: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Title,
    /// A header, whose name takes so many bytes.
    Header(usize),
    Body,
    Quote,
    /// Stands for a quote that is folded away.
    Folded,
}

pub struct TextLine {
    pub text: String,
    pub role: Role,
    /// The line of the document's own text that it comes from, counted from 1; 0 for a header.
    pub number: usize,
    /// Whether the next one is another piece of the same line.
    continues: bool,
}

pub fn is_quote(line: &str) -> bool {
    line.trim_start().starts_with('>')
}

/// There is always at least one line.
pub fn lines(collection: &Collection, row: Row, form: Form) -> Result<Vec<TextLine>> {
    let mut lines = Vec::new();
    let mut push = |mut rest: &str, mut role, number| {
        loop {
            let (piece, after) = rest.split_at(piece_length(rest));
            let continues = !after.is_empty();
            lines.push(TextLine { text: text::displayable(piece), role, number, continues });
            (rest, role) = (after, if role == Role::Quote { role } else { Role::Body });
            if rest.is_empty() {
                break;
            }
        }
    };
    if form.raw {
        let original = collection.original(row)?;
        push("The raw source", Role::Title, 0);
        String::from_utf8_lossy(&original).lines().for_each(|line| push(line, Role::Body, 0));
        return Ok(lines);
    }
    let document = collection.document(row)?;
    push(&document.title.clone().unwrap_or_else(|| collection.summary(row).title), Role::Title, 0);
    for (name, value) in headers(collection, row, &document, form.all_headers) {
        let name = format!("{:<7} ", inert_line(&name) + ":");
        push(&format!("{name}{}", value.replace('\n', " ")), Role::Header(name.len()), 0);
    }
    push("", Role::Body, 0);
    let (own, mut number): (Vec<_>, _) = (document.text.trim_end().lines().collect(), 1);
    for run in own.chunk_by(|a, b| is_quote(a) == is_quote(b)) {
        let role = if is_quote(run[0]) { Role::Quote } else { Role::Body };
        if role == Role::Quote && form.quotes_folded && run.len() >= SHORTEST_FOLD {
            push(&format!("▸ {}", counted(run.len(), "quoted line")), Role::Folded, number);
        } else {
            run.iter().zip(number..).for_each(|(line, number)| push(line, role, number));
        }
        number += run.len();
    }
    Ok(lines)
}

/// The lines as one inert text.
pub fn joined(lines: &[TextLine]) -> String {
    lines
        .iter()
        .flat_map(|line| [line.text.as_str(), if line.continues { "" } else { "\n" }])
        .collect()
}

/// A document as the reader shows it.
pub fn as_text(collection: &Collection, row: Row, form: Form) -> Result<String> {
    Ok(joined(&lines(collection, row, form)?))
}

fn piece_length(line: &str) -> usize {
    let most = line.floor_char_boundary(LONGEST_LINE);
    line[..most].rfind(' ').filter(|_| most < line.len()).map_or(most, |space| space + 1)
}

fn headers(
    collection: &Collection,
    row: Row,
    document: &Document,
    all: bool,
) -> Vec<(String, String)> {
    let summary = collection.summary(row);
    let is_message = document.kind == Kind::Message;
    let mut headers = Vec::new();
    let mut add = |name: &str, value: &str| headers.push((name.to_owned(), value.to_owned()));
    document
        .author
        .iter()
        .for_each(|author| add(if is_message { "From" } else { "Author" }, author));
    if let Some(date) = document.date {
        add("Date", &format_time(date).replace('T', " ").replace('Z', " UTC"));
    }
    for (name, value) in &document.fields {
        match USUAL_HEADERS.iter().find(|usual| usual.eq_ignore_ascii_case(name)) {
            Some(usual) if is_message => add(usual, value),
            // A record's fields may be all that there is to read.
            _ if all || !is_message => add(name, value),
            _ => {}
        }
    }
    add("Source", &summary.source);
    document.attachments.iter().for_each(|name| add("Attached", name));
    if all {
        add("Id", &summary.id);
        for place in collection.places(row) {
            let member = place.extent.member.map(|name| format!(", {name}")).unwrap_or_default();
            add("File", &format!("{}{member}", place.path.display()));
        }
    }
    headers
}

/// What the reader highlights and jumps between.
#[derive(Clone)]
pub enum Find {
    /// Any form of these words.
    Words(Vec<String>),
    /// This text, in any letter case.
    Text(String),
}

impl Find {
    pub fn hits(&self, collection: &Collection, line: &str) -> Vec<Range<usize>> {
        match self {
            Find::Words(words) if words.is_empty() => Vec::new(),
            Find::Words(words) => collection.highlights(line, words),
            Find::Text(wanted) => occurrences(line, wanted),
        }
    }
}

fn occurrences(line: &str, wanted: &str) -> Vec<Range<usize>> {
    let alike = |a: char, b: char| a == b || a.to_lowercase().eq(b.to_lowercase());
    let at = |start: usize| {
        let mut rest = line[start..].chars();
        let found = wanted.chars().all(|a| rest.next().is_some_and(|b| alike(a, b)));
        found.then(|| start..line.len() - rest.as_str().len())
    };
    line.char_indices().filter_map(|(start, _)| at(start)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_found_in_any_case_at_its_own_bytes() {
        assert_eq!(occurrences("İ ÜBER über üb", "Über"), [3..8, 9..14]);
    }
}

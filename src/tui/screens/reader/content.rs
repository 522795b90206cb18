//! A document as the reader's lines.

use anyhow::Result;

use super::diff::{self, DiffLine};
use crate::browse::{Collection, Document, Kind, Row};
use crate::text::{counted, format_time, inert_line};
use crate::tui::paint::text;

/// Longer lines are cut into pieces, so that wrapping one never takes long.
const MAX_PIECE_BYTES: usize = 8 * 1024;
/// A shorter quote takes no more room than the note that would replace it.
const MIN_FOLDED_LINES: usize = 2;
const USUAL_HEADERS: [&str; 4] = ["To", "Cc", "Newsgroups", "Not-Read"];

/// How the reader shows a document.
#[derive(Clone, Copy, Default)]
pub struct ReaderOptions {
    pub all_headers: bool,
    pub quotes_folded: bool,
    pub raw: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ReaderLineKind {
    Title,
    Header {
        name_bytes: usize,
        /// Whether it is cut to one row.
        is_folded: bool,
    },
    Body,
    Diff(DiffLine),
    Quote,
    /// Stands for a quote that is folded away.
    FoldedQuote,
}

pub struct ReaderLine {
    pub text: String,
    pub kind: ReaderLineKind,
    /// The line of the document's own text that it comes from, counted from 1. It is 0 in headers
    /// and in the raw source.
    pub number: usize,
    /// Whether the next one is another piece of the same line.
    continues: bool,
}

impl ReaderLine {
    /// What starts each row that the line wraps to: the marks of a quote, or the indent of a header.
    pub fn continuation(&self, width: usize) -> String {
        let start = match self.kind {
            ReaderLineKind::Quote => {
                let marks = self.text.len() - self.text.trim_start_matches(['>', ' ']).len();
                self.text[..marks].to_owned()
            }
            ReaderLineKind::Header { name_bytes, .. } => " ".repeat(name_bytes),
            ReaderLineKind::Title
            | ReaderLineKind::Body
            | ReaderLineKind::Diff(_)
            | ReaderLineKind::FoldedQuote => String::new(),
        };
        // Half of each row is left for the text.
        start.chars().take(width / 2).collect()
    }

    pub fn is_folded(&self) -> bool {
        matches!(self.kind, ReaderLineKind::Header { is_folded: true, .. })
    }
}

pub fn is_quote(line: &str) -> bool {
    line.trim_start().starts_with('>')
}

/// There is always at least one line.
pub fn lines(collection: &Collection, row: Row, options: ReaderOptions) -> Result<Vec<ReaderLine>> {
    let mut lines = Vec::new();
    if options.raw {
        let original = collection.original(row)?;
        push_line(&mut lines, "The raw source", ReaderLineKind::Title, 0);
        for line in String::from_utf8_lossy(&original).lines() {
            push_line(&mut lines, line, ReaderLineKind::Body, 0);
        }
        return Ok(lines);
    }
    let document = collection.document(row)?;
    let title = match &document.title {
        Some(title) => title.clone(),
        None => collection.try_summary(row)?.title,
    };
    push_line(&mut lines, &title, ReaderLineKind::Title, 0);
    // A record's fields may be all that there is to read.
    let is_folded = document.kind == Kind::Message && !options.all_headers;
    for (name, value) in headers(collection, row, &document, options.all_headers)? {
        let name = format!("{:<7} ", inert_line(&name) + ":");
        let kind = ReaderLineKind::Header { name_bytes: name.len(), is_folded };
        push_line(&mut lines, &format!("{name}{}", value.replace('\n', " ")), kind, 0);
    }
    push_line(&mut lines, "", ReaderLineKind::Body, 0);
    push_body(&mut lines, &document.text, options.quotes_folded);
    Ok(lines)
}

fn push_body(lines: &mut Vec<ReaderLine>, body: &str, quotes_folded: bool) {
    let body: Vec<&str> = body.trim_end().lines().collect();
    let mut classified = Vec::new();
    for (&line, in_diff) in body.iter().zip(diff::classify(&body)) {
        let kind = match in_diff {
            Some(kind) => ReaderLineKind::Diff(kind),
            None if is_quote(line) => ReaderLineKind::Quote,
            None => ReaderLineKind::Body,
        };
        classified.push((line, kind));
    }
    let mut number = 1;
    for run in classified.chunk_by(|(_, a), (_, b)| a == b) {
        let (_, kind) = run[0];
        if kind == ReaderLineKind::Quote && quotes_folded && run.len() >= MIN_FOLDED_LINES {
            let note = format!("▸ {}", counted(run.len(), "quoted line"));
            push_line(lines, &note, ReaderLineKind::FoldedQuote, number);
        } else {
            for (offset, (line, _)) in run.iter().enumerate() {
                push_line(lines, line, kind, number + offset);
            }
        }
        number += run.len();
    }
}

/// Adds a line, in several pieces if it is very long.
fn push_line(lines: &mut Vec<ReaderLine>, line: &str, mut kind: ReaderLineKind, number: usize) {
    let mut rest = line;
    loop {
        let (piece, after) = rest.split_at(piece_length(rest));
        let continues = !after.is_empty();
        lines.push(ReaderLine { text: text::displayable(piece), kind, number, continues });
        if !continues {
            break;
        }
        rest = after;
        if let ReaderLineKind::Header { name_bytes, .. } = &mut kind {
            *name_bytes = 0;
        }
    }
}

/// The length of the first piece of a line. It ends after a space if it can.
fn piece_length(line: &str) -> usize {
    if line.len() <= MAX_PIECE_BYTES {
        return line.len();
    }
    let limit = line.floor_char_boundary(MAX_PIECE_BYTES);
    line[..limit].rfind(' ').map_or(limit, |space| space + 1)
}

/// The lines as one inert text.
pub fn joined(lines: &[ReaderLine]) -> String {
    let mut text = String::new();
    for line in lines {
        text.push_str(&line.text);
        if !line.continues {
            text.push('\n');
        }
    }
    text
}

/// A document as the reader shows it.
pub fn document_text(collection: &Collection, row: Row, options: ReaderOptions) -> Result<String> {
    Ok(joined(&lines(collection, row, options)?))
}

/// The names and values to show above the text.
fn headers(
    collection: &Collection,
    row: Row,
    document: &Document,
    all: bool,
) -> Result<Vec<(String, String)>> {
    let summary = collection.try_summary(row)?;
    let is_message = document.kind == Kind::Message;
    let mut headers = Vec::new();
    let mut add = |name: &str, value: &str| headers.push((name.to_owned(), value.to_owned()));
    if let Some(author) = &document.author {
        add(if is_message { "From" } else { "Author" }, author);
    }
    if let Some(date) = document.date {
        add("Date", &format_time(date).replace('T', " ").replace('Z', " UTC"));
    }
    for (name, value) in &document.fields {
        let usual = USUAL_HEADERS.iter().find(|usual| usual.eq_ignore_ascii_case(name));
        if is_message && let Some(usual) = usual {
            add(usual, value);
        } else if all || !is_message {
            add(name, value);
        }
    }
    add("Source", &summary.source);
    if !document.attachments.is_empty() {
        add("Attached", &document.attachments.join(", "));
    }
    if all {
        add("Id", &summary.id);
        for place in collection.locations(row)? {
            match &place.locator.member {
                Some(member) => add("File", &format!("{}, {member}", place.path.display())),
                None => add("File", &place.path.display().to_string()),
            }
        }
    }
    Ok(headers)
}

//! A document as the reader's lines.

use std::sync::Arc;

use anyhow::Result;

use super::body::Body;
use super::line::{ReaderLine, ReaderLineKind, pieces};
use crate::browse::{Collection, Document, Kind, Row};
use crate::text::{format_time, inert_line};
use crate::tui::paint::text;

const USUAL_HEADERS: [&str; 4] = ["To", "Cc", "Newsgroups", "Not-Read"];

/// How the reader shows a document.
#[derive(Clone, Copy, Default)]
pub struct ReaderOptions {
    pub all_headers: bool,
    pub quotes_folded: bool,
    pub raw: bool,
}

/// There is always at least one line.
pub struct Content {
    /// The title and the headers.
    head: Vec<ReaderLine>,
    body: Body,
}

impl Content {
    pub fn load(collection: &Collection, row: Row, options: ReaderOptions) -> Result<Self> {
        if !options.raw {
            let text = Arc::new(collection.document(row)?.text);
            return Self::with_text(collection, row, options, &text);
        }
        let mut head = Vec::new();
        push_line(&mut head, "The raw source", ReaderLineKind::Title);
        let original = String::from_utf8(collection.original(row)?)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
        Ok(Self { head, body: Body::raw(original) })
    }

    /// The same for a document whose text has been read already.
    pub fn with_text(
        collection: &Collection,
        row: Row,
        options: ReaderOptions,
        text: &Arc<String>,
    ) -> Result<Self> {
        let document = collection.record_without_text(row)?.document;
        let title = match &document.title {
            Some(title) => title.clone(),
            None => collection.try_summary(row)?.title,
        };
        let mut head = Vec::new();
        push_line(&mut head, &title, ReaderLineKind::Title);
        // A record's fields may be all that there is to read.
        let is_folded = document.kind == Kind::Message && !options.all_headers;
        for (name, value) in headers(collection, row, &document, options.all_headers)? {
            let name = format!("{:<7} ", inert_line(&name) + ":");
            let name_bytes = u16::try_from(name.len()).unwrap_or(u16::MAX);
            let kind = ReaderLineKind::Header { name_bytes, is_folded };
            push_line(&mut head, &format!("{name}{}", value.replace('\n', " ")), kind);
        }
        push_line(&mut head, "", ReaderLineKind::Body);
        Ok(Self { head, body: Body::new(text, options.quotes_folded) })
    }

    /// The document's text, or its raw source.
    pub fn text(&self) -> &Arc<String> {
        self.body.text()
    }

    pub fn line_count(&self) -> usize {
        self.head.len() + self.body.len()
    }

    pub fn line(&self, index: usize) -> ReaderLine {
        match index.checked_sub(self.head.len()) {
            Some(index) => self.body.line(index),
            None => self.head[index].clone(),
        }
    }

    /// The index of what another layout of the same text has at an index, unless that is a header.
    pub fn same_line(&self, other: &Self, index: usize) -> Option<usize> {
        let number = other.body.number_of(index.checked_sub(other.head.len())?);
        Some(self.head.len() + self.body.index_of(number))
    }

    /// The lines as one inert text. It ends early once it is longer than `max_bytes`.
    pub fn joined(&self, max_bytes: usize) -> String {
        let mut text = String::new();
        for index in 0..self.line_count() {
            if text.len() > max_bytes {
                break;
            }
            let line = self.line(index);
            text.push_str(&line.text);
            if !line.continues {
                text.push('\n');
            }
        }
        text
    }
}

fn push_line(lines: &mut Vec<ReaderLine>, line: &str, mut kind: ReaderLineKind) {
    let mut pieces = pieces(line).peekable();
    while let Some(piece) = pieces.next() {
        let continues = pieces.peek().is_some();
        lines.push(ReaderLine { text: text::displayable(piece), kind, continues });
        if let ReaderLineKind::Header { name_bytes, .. } = &mut kind {
            *name_bytes = 0;
        }
    }
}

/// A document as the reader shows it.
pub fn document_text(collection: &Collection, row: Row, options: ReaderOptions) -> Result<String> {
    Ok(Content::load(collection, row, options)?.joined(usize::MAX))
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

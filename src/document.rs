//! Documents, and the places where they were found.

use std::ops::Range;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// What sort of thing a document is. Only messages are merged, threaded and cleaned of quotes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// A mail or news message.
    Message,
    /// One of many records in a file: a row, a JSON object, an XML element or a line.
    #[default]
    Record,
    /// A whole file.
    File,
}

/// A document as it was read. Indexes store this form, so a change to it is a change of format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Document {
    /// Whether it is a message, a record or a file.
    pub kind: Kind,
    /// A record's own id, or a message's Message-ID without its angle brackets.
    pub own_id: Option<String>,
    /// The title or subject, on one line.
    pub title: Option<String>,
    /// `Name <address>`, or whichever of the two is known.
    pub author: Option<String>,
    /// Seconds since 1970 in UTC.
    pub date: Option<i64>,
    /// The readable text, quotes and all, with `\n` ending its lines.
    pub text: String,
    /// The Message-IDs that a message answers, oldest first, so the last is its parent. A record
    /// may have one: the `thread` of the record that it answers.
    pub references: Vec<String>,
    /// The thread that a record says it belongs to, or the conversation that Gmail or Outlook has
    /// put a message in.
    pub thread: Option<String>,
    /// The file names of a message's attachments.
    pub attachments: Vec<String>,
    /// The other columns, elements or headers, in their own order. A name may repeat.
    pub fields: Vec<(String, String)>,
}

impl Document {
    /// The values of the fields with this name, in any letter case.
    pub fn field<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.fields
            .iter()
            .filter(move |(own, _)| own.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.as_str())
    }
}

/// Where one copy of a document lies within its input, and how to tell that it has changed.
///
/// An index stores it as a member, a start, an end and a hash. No range of bytes is empty, so a
/// start that equals the end stands for a `Position::Number`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Locator {
    /// The path inside the archive or repository, if the input is one.
    pub member: Option<String>,
    bytes: Range<u64>,
    /// A hash of the document as its source held it.
    pub hash: u64,
}

/// Where a document lies within a file or member.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Position {
    /// These bytes, counted after decompression. The range is never empty.
    Bytes(Range<u64>),
    /// The document that the format's reader knows by this number, such as a row of a spreadsheet.
    Number(u64),
}

impl Locator {
    /// The locator of a document that has just been read.
    pub fn new(member: Option<String>, position: Position, hash: u64) -> Self {
        match position {
            Position::Bytes(range) => Self::from_stored(member, range.start, range.end, hash),
            Position::Number(number) => Self::from_stored(member, number, number, hash),
        }
    }

    /// The locator that had this member, `start()`, `end()` and hash.
    pub fn from_stored(member: Option<String>, start: u64, end: u64, hash: u64) -> Self {
        Self { member, bytes: start..end, hash }
    }

    /// Where the document lies within its file or member.
    pub fn position(&self) -> Position {
        if self.bytes.is_empty() {
            Position::Number(self.bytes.start)
        } else {
            Position::Bytes(self.bytes.clone())
        }
    }

    /// The first byte, or the number. Within one file or member, starts are distinct and rise in
    /// reading order.
    pub fn start(&self) -> u64 {
        self.bytes.start
    }

    /// The byte after the last, or the number again.
    pub fn end(&self) -> u64 {
        self.bytes.end
    }
}

/// One place where a document was found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// The file, or the folder that was read as one input.
    pub path: PathBuf,
    /// Where in the input the document lies.
    pub locator: Locator,
}

/// A file or record that could not be read, and why.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Skipped {
    /// The file, followed by the archive member if there is one.
    pub path: String,
    /// The cause, with the line or record where that is known.
    pub reason: String,
}

/// A document's position in the vectors and columns of one index. Never saved or shown.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, bytemuck::Pod, bytemuck::Zeroable,
)]
#[repr(transparent)]
pub struct Row(pub u32);

impl Row {
    /// The row as an index into a column.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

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
    /// The Message-IDs that a message answers, oldest first, so the last is its parent.
    pub references: Vec<String>,
    /// The thread that a record says it belongs to.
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

/// Where in a file one copy of a document lies.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    /// The path inside the archive or repository, if the file is one.
    pub member: Option<String>,
    /// The bytes of the file or member, after decompression. Within one member, starts are
    /// distinct and rise in reading order.
    pub bytes: Range<u64>,
    /// A hash of those bytes, by which a changed source is noticed.
    pub hash: u64,
}

/// One place where a document was found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// The file.
    pub path: PathBuf,
    /// Where in the file.
    pub extent: Extent,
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

//! What a parser makes of one message, record or file.

use crate::document::Document;

/// A document, before the pipeline has added where it was found.
#[derive(Debug, Default)]
pub struct Parsed {
    pub document: Document,
    /// The lists, labels or folders that it names itself. With none, it gets its file's source.
    pub sources: Vec<String>,
    /// What was chosen on the user's behalf. See `Output::note`.
    pub notes: Vec<String>,
}

impl From<Document> for Parsed {
    fn from(document: Document) -> Self {
        Self { document, ..Self::default() }
    }
}

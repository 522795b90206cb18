//! What could not be read of a message that is indexed all the same.
//!
//! The message gets a field that says so, and its file gets a note.

use crate::ingest::formats::pdf;

const NO_CONVERTER_NOTE: &str = "attached PDFs were not read for lack of `pdftotext`, from \
    poppler-utils (or poppler); they will be once it is installed";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Omission {
    Encrypted,
    /// Its text is in this charset, for which we have no decoder.
    Charset(String),
    /// The text of an attachment, for this reason.
    Attachment(String),
    NoPdfConverter,
    /// Some of an Outlook item.
    Damaged,
}

impl Omission {
    /// The field that holds a message's omissions, spelt as a header.
    pub const FIELD: &str = "Not-Read";

    /// The first word of each kind of label, and how to speak of the messages that have it.
    pub const KINDS: [(&str, &str); 4] = [
        ("encrypted", "with encrypted text"),
        ("charset", "in a charset that cannot be decoded"),
        ("attachment", "with an attachment whose text was not read"),
        ("damaged", "with damaged parts"),
    ];

    /// The value of the field.
    pub fn label(&self) -> String {
        match self {
            Self::Encrypted => "encrypted text".to_owned(),
            Self::Charset(name) => format!("charset {name}, so the text may be garbled"),
            Self::Attachment(_) | Self::NoPdfConverter => "attachment text".to_owned(),
            Self::Damaged => "damaged parts".to_owned(),
        }
    }

    pub fn note(&self) -> String {
        match self {
            Self::Encrypted => "encrypted mail is indexed without its encrypted text".to_owned(),
            Self::Charset(name) => {
                format!("the charset {name} cannot be decoded, so some text may be garbled")
            }
            Self::Attachment(reason) => format!("the text of an attachment was not read: {reason}"),
            Self::NoPdfConverter => NO_CONVERTER_NOTE.to_owned(),
            Self::Damaged => "damaged parts of a message were left out or may be wrong".to_owned(),
        }
    }
}

/// Whether a file that was given these notes would yield more if it were read again now.
pub fn can_read_more(notes: &[String]) -> bool {
    notes.iter().any(|note| note == NO_CONVERTER_NOTE) && pdf::has_converter()
}

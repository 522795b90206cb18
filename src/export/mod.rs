//! Writers for documents and reports. Whatever a document says stays text in each of them.

mod destination;
mod mail;
mod record;
mod report;
mod table;

pub use destination::{AlreadyExists, Destination};
pub use mail::{Maildir, message_from, write_to_mbox};
pub use record::Record;
pub use report::{Report, Section};
pub use table::Table;

/// What documents can be exported as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// JSON Lines, a document a line
    #[default]
    Jsonl,
    /// A table for spreadsheets
    Csv,
    /// The original messages in one file
    Mbox,
    /// The original messages, a file each
    Maildir,
    /// A report of the clusters
    #[value(alias = "md")]
    Markdown,
    /// The same as one self-contained page
    Html,
}

impl Format {
    /// The usual ending of its file names.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Jsonl => "jsonl",
            Self::Csv => "csv",
            Self::Mbox => "mbox",
            Self::Maildir => "maildir",
            Self::Markdown => "md",
            Self::Html => "html",
        }
    }
}

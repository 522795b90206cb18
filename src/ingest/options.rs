//! The options that say how sources are read.

use serde::{Deserialize, Serialize};

use crate::choice::choice;

/// How sources are read. The defaults work everything out from the files themselves.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// Read only the files that match; with a leading `!`, leave them out
    pub glob: Vec<String>,

    /// The column, key or element that holds the title
    pub title_field: Option<String>,

    /// A column, key or element that holds the text
    pub text_field: Vec<String>,

    /// The column, key or element that holds the author
    pub author_field: Option<String>,

    /// The column, key or element that holds the date
    pub date_field: Option<String>,

    /// The column, key or element that holds the id
    pub id_field: Option<String>,

    /// The XML element that is one document, or the JSON key that holds the documents
    pub record: Option<String>,

    /// Read each line of a text file as a document
    pub lines: bool,

    /// Read text files as tables with this separator: a character, or `tab`
    pub delimiter: Option<u8>,

    /// The first row of a table names its columns
    pub header: bool,

    /// A table has no header row; its columns are named 1, 2, ...
    pub no_header: bool,

    /// How to read a date such as 03/04/2021
    pub date_order: Option<DateOrder>,
}

impl Options {
    /// Whether a flag names a field.
    pub fn names_fields(&self) -> bool {
        let single = [&self.title_field, &self.author_field, &self.date_field, &self.id_field];
        !self.text_field.is_empty() || single.iter().any(|name| name.is_some())
    }
}

choice! {
    /// The order of the parts of a date that is written in numbers alone.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    pub enum DateOrder {
        /// Day, month, year
        Dmy = "dmy",
        /// Month, day, year
        Mdy = "mdy",
        /// Year, month, day
        Ymd = "ymd",
    }
}

/// The separator that the value of `--delimiter` stands for.
pub fn parse_delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        [byte] if !b"\r\n\"".contains(byte) => Ok(*byte),
        _ => Err("give one ASCII character, such as ';', or the word tab"),
    }
}

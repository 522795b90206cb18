//! Filters as values, for callers that know just what they want and have no query to parse.

use serde::{Deserialize, Serialize};

use super::dates::Period;
use super::query::{Attribute, Query, Value, field_key, quote};

/// A condition on one attribute of a document. Texts must match whole and to the letter.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Filter {
    /// It comes from this list, newsgroup, folder or feed.
    Source(String),
    /// It has this author.
    Author(String),
    /// One of its fields has this value.
    Field {
        /// The field's name, whose case and punctuation do not matter.
        name: String,
        /// The value.
        value: String,
    },
    /// Its date lies in this period.
    Date(Period),
    /// It has an attachment.
    HasAttachment,
}

impl Filter {
    /// The query that finds the same documents.
    pub(crate) fn to_query(&self) -> Query {
        let exactly = |attribute, text: &str| Query::Filter(attribute, Value::Is(text.to_owned()));
        match self {
            Self::Source(source) => exactly(Attribute::Source, source),
            Self::Author(author) => exactly(Attribute::Author, author),
            Self::Field { name, value } => exactly(Attribute::Field(name.clone(), 0..0), value),
            Self::Date(period) => Query::Date(period.seconds()),
            Self::HasAttachment => Query::HasAttachment,
        }
    }

    /// What a user would type to find the same documents.
    pub fn query_text(&self) -> String {
        match self {
            Self::Source(source) => format!("source={}", quote(source)),
            Self::Author(author) => format!("from={}", quote(author)),
            Self::Field { name, value } => {
                let key: String = field_key(name).collect();
                format!("field.{key}={}", quote(value))
            }
            Self::Date(period) => format!("date:{period}"),
            Self::HasAttachment => "has:attachment".to_owned(),
        }
    }
}

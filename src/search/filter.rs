//! Filters as values, for callers that know just what they want and have no query to parse.

use serde::{Deserialize, Serialize};

use super::evaluate::matches;
use super::hit::rows_of;
use super::query::{Condition, Pattern, Period, Query, TextAttribute, field_key, quote};
use crate::document::Row;
use crate::index::Index;
use crate::progress::Progress;

/// A condition on one attribute of a document. Texts must match whole and to the letter.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Filter {
    /// It comes from this list, newsgroup, folder or feed.
    Source(String),
    /// It has this author.
    Author(String),
    /// The person with this spelling, name or address wrote it, under any spelling.
    Person(String),
    /// One of its fields has this value.
    Field {
        /// The field's name, whose case and punctuation do not matter.
        name: String,
        /// The value.
        value: String,
    },
    /// Its date lies in this period.
    Date(Period),
    /// The user has given it this tag.
    Tag {
        /// The tag's name.
        name: String,
        /// The documents that have it, in rising order.
        #[serde(skip)]
        tagged: Vec<Row>,
    },
    /// It has an attachment.
    HasAttachment,
}

impl Filter {
    fn to_query(&self) -> Query {
        let exactly = |attribute, text: &str| Condition::Text(attribute, Pattern::Is(text.into()));
        Query::Condition(match self {
            Self::Source(source) => exactly(TextAttribute::Source, source),
            Self::Author(author) => exactly(TextAttribute::Author, author),
            Self::Person(person) => exactly(TextAttribute::Person, person),
            Self::Field { name, value } => {
                exactly(TextAttribute::Field { name: name.clone(), typed_at: 0..0 }, value)
            }
            Self::Date(period) => Condition::Date(period.seconds()),
            Self::Tag { tagged, .. } => Condition::Among(tagged.clone()),
            Self::HasAttachment => Condition::HasAttachment,
        })
    }

    /// What a user would type to find the same documents.
    pub fn query_text(&self) -> String {
        match self {
            Self::Source(source) => format!("source={}", quote(source)),
            Self::Author(author) => format!("from={}", quote(author)),
            Self::Person(person) => format!("person={}", quote(person)),
            Self::Field { name, value } => {
                let key: String = field_key(name).collect();
                format!("field.{key}={}", quote(value))
            }
            Self::Date(period) => format!("date:{period}"),
            Self::Tag { name, .. } => format!("tag:{}", quote(name)),
            Self::HasAttachment => "has:attachment".to_owned(),
        }
    }
}

/// The documents among `rows` that pass any of the filters.
pub fn filter_any(index: &Index, filters: &[Filter], rows: &[Row]) -> anyhow::Result<Vec<Row>> {
    let query = Query::Or(filters.iter().map(Filter::to_query).collect());
    Ok(rows_of(&matches(index, &query, rows, &Progress::default())?))
}

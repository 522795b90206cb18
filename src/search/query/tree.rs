//! A query once it is parsed.

use std::ops::Range;

use super::pattern::Pattern;
use crate::choice::choice;
use crate::document::Row;

/// A query that can't be understood, and the bytes of it that are at fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct QueryError {
    /// What is wrong.
    pub message: String,
    /// Where in the query.
    pub at: Range<usize>,
}

impl QueryError {
    pub(in crate::search) fn new(message: impl Into<String>, at: Range<usize>) -> Self {
        Self { message: message.into(), at }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Query {
    /// With no parts, it matches everything.
    And(Vec<Query>),
    Or(Vec<Query>),
    Not(Box<Query>),
    /// These are looked up in the postings, and give a score.
    Words(Words),
    /// This is tested on each document, and gives none.
    Condition(Condition),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Words {
    /// As they were typed.
    pub text: String,
    pub folded: Vec<String>,
    pub matching: Matching,
    pub within: Within,
}

impl Words {
    /// The same words in lists' tags and footers, if they are not looked for there already.
    pub fn in_footers(&self) -> Option<Self> {
        match self.within {
            Within::Text | Within::Body => Some(Self { within: Within::Footer, ..self.clone() }),
            Within::Subject | Within::Footer => None,
        }
    }
}

/// How the words of a query meet those of a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Matching {
    /// Any form of a single word.
    Forms,
    /// Just these words, in this order.
    Exact,
    /// The same, with the last only the start of a word.
    Prefix,
}

/// Where in a document words are looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Within {
    /// All that a reader sees, but for a list's own tag and footer.
    Text,
    Subject,
    Body,
    /// A list's own tag, and footers.
    Footer,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    Text(TextAttribute, Pattern),
    /// In seconds since 1970.
    Date(Range<i64>),
    Thread(String),
    Id(String),
    HasAttachment,
    Is(State),
    Tag(TagCondition),
    /// These documents, in rising order. It is never typed: the caller of a search puts it in place
    /// of a state that only the user's work can tell.
    Among(Vec<Row>),
}

/// One of the user's tags, or a value of a document's own field `tag`.
#[derive(Clone, Debug, PartialEq)]
pub struct TagCondition {
    /// As it was typed.
    pub name: String,
    pub(in crate::search) pattern: Pattern,
    /// The documents with the tags that it names, in rising order. The caller of a search fills it.
    pub tagged: Vec<Row>,
}

impl TagCondition {
    /// Whether it asks for the user's tag of this name.
    pub fn names(&self, tag: &str) -> bool {
        match self.pattern {
            Pattern::Is(_) => tag == self.name,
            Pattern::Holds { last_is_prefix: true, .. } => {
                tag.to_lowercase().starts_with(&self.name.trim_end_matches('*').to_lowercase())
            }
            Pattern::Holds { .. } => tag.to_lowercase() == self.name.to_lowercase(),
        }
    }
}

choice! {
    /// What may follow `is:`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum State {
        /// Mail that a program wrote
        Robot = "robot",
        /// All but the first of each group of copies and near-copies
        Repeat = "repeat",
        /// What has been opened in the reader
        Read = "read",
        /// What has not
        Unread = "unread",
    }
}

/// A text that a document has beside its title and body.
#[derive(Clone, Debug, PartialEq)]
pub enum TextAttribute {
    Author,
    /// Any spelling of the author.
    Person,
    Recipient,
    Source,
    Filename,
    /// Any other field.
    Field {
        name: String,
        /// Where the name stands in the query. It is empty for a filter, which was not typed.
        typed_at: Range<usize>,
    },
}

impl Query {
    pub fn everything() -> Self {
        Self::And(Vec::new())
    }

    /// The words that it asks for, not those that it rules out.
    pub fn wanted(&self) -> Vec<&Words> {
        match self {
            Self::And(parts) | Self::Or(parts) => parts.iter().flat_map(Self::wanted).collect(),
            Self::Words(words) => vec![words],
            Self::Not(_) | Self::Condition(_) => Vec::new(),
        }
    }

    /// Whether any one of the words that it asks for is enough to meet it.
    pub fn is_any_of_its_words(&self) -> bool {
        match self {
            Self::Or(parts) => parts.iter().all(Self::is_any_of_its_words),
            Self::Words(_) => true,
            Self::And(_) | Self::Not(_) | Self::Condition(_) => false,
        }
    }

    /// The query with the words that it asks for also looked for in lists' tags and footers.
    pub fn with_footers(&self) -> Self {
        match self {
            Self::And(parts) => Self::And(parts.iter().map(Self::with_footers).collect()),
            Self::Or(parts) => Self::Or(parts.iter().map(Self::with_footers).collect()),
            Self::Words(words) => match words.in_footers() {
                Some(in_footers) => Self::Or(vec![self.clone(), Self::Words(in_footers)]),
                None => self.clone(),
            },
            Self::Not(_) | Self::Condition(_) => self.clone(),
        }
    }

    /// All its conditions, wherever they stand.
    pub fn conditions_mut(&mut self) -> Vec<&mut Condition> {
        match self {
            Self::And(parts) | Self::Or(parts) => {
                parts.iter_mut().flat_map(Self::conditions_mut).collect()
            }
            Self::Not(part) => part.conditions_mut(),
            Self::Words(_) => Vec::new(),
            Self::Condition(condition) => vec![condition],
        }
    }

    /// The query without the parts that ask for words.
    pub fn without_wanted_words(&self) -> Self {
        if let Self::And(parts) = self {
            Self::And(parts.iter().map(Self::without_wanted_words).collect())
        } else if self.wanted().is_empty() {
            self.clone()
        } else {
            Self::everything()
        }
    }
}

/// A text as one value of a query, whatever it holds.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

/// A field's name as queries spell it. Names that differ only in case or punctuation are the same,
/// but for the `@` that tells an XML attribute from an element of its name.
pub fn field_key(name: &str) -> impl Iterator<Item = char> {
    name.chars()
        .filter(|&character| character.is_alphanumeric() || character == '@')
        .flat_map(char::to_lowercase)
}

//! What a value means, alone or after a prefix such as `from:`.

use std::ops::Range;

use super::pattern::Pattern;
use super::period::Period;
use super::tree::{
    Condition, Matching, Query, QueryError, State, TagCondition, TextAttribute, Within, Words,
};
use crate::analysis::{Subject, folded_words};
use crate::document::Kind;

/// The `name:` or `name=` before a value or a bracket.
#[derive(Clone, Copy)]
pub struct Prefix<'a> {
    pub name: &'a str,
    /// Where in the query the name starts.
    pub start: usize,
    /// Whether it ends in `=`, which asks for the whole value.
    pub is_exact: bool,
}

/// A bare word, or a text in quotes.
pub struct TypedValue {
    pub text: String,
    pub is_quoted: bool,
}

impl TypedValue {
    fn ends_in_star(&self) -> bool {
        !self.is_quoted && self.text.ends_with('*')
    }
}

/// The query that a value stands for. `at` is where it and its prefix stand.
pub fn interpret(
    prefix: Option<Prefix>,
    value: TypedValue,
    at: Range<usize>,
) -> Result<Query, QueryError> {
    let Some(prefix) = prefix else { return Ok(words_or_subject(value, Within::Text)) };
    let text = |attribute| Condition::Text(attribute, pattern(&value, prefix));
    let condition = match prefix.name.to_lowercase().as_str() {
        "subject" | "title" => return Ok(words_or_subject(value, Within::Subject)),
        "body" | "text" => return Ok(words(value, Within::Body)),
        "footer" => return Ok(words(value, Within::Footer)),
        "from" | "author" => text(TextAttribute::Author),
        "person" => text(TextAttribute::Person),
        "to" => text(TextAttribute::Recipient),
        "source" => text(TextAttribute::Source),
        "filename" | "attachment" => text(TextAttribute::Filename),
        "tag" => {
            let pattern = pattern(&value, prefix);
            Condition::Tag(TagCondition { name: value.text, pattern, tagged: Vec::new() })
        }
        "thread" => Condition::Thread(value.text),
        "id" | "mid" => Condition::Id(value.text),
        "has" if value.text.eq_ignore_ascii_case("attachment") => Condition::HasAttachment,
        "has" => return Err(QueryError::new("the only `has:` is `has:attachment`", at)),
        "is" => match value.text.parse::<State>() {
            Ok(state) => Condition::Is(state),
            Err(error) => return Err(QueryError::new(format!("after `is:`, {error}"), at)),
        },
        "date" => match value.text.parse::<Period>() {
            Ok(period) => Condition::Date(period.seconds()),
            Err(error) => return Err(QueryError::new(error.to_string(), at)),
        },
        other => {
            // `field.` reaches a field whose name is one of those above, or starts with a digit.
            let name = other.strip_prefix("field.").unwrap_or(other).to_owned();
            let typed_at = prefix.start..prefix.start + prefix.name.len();
            text(TextAttribute::Field { name, typed_at })
        }
    };
    Ok(Query::Condition(condition))
}

/// The tag of a subject is indexed apart from the rest, so a phrase that could be a whole subject is
/// also looked for in those two parts.
fn words_or_subject(value: TypedValue, within: Within) -> Query {
    let subject = Subject::new(&value.text, Kind::Message);
    if !value.is_quoted || subject.tag.is_empty() {
        return words(value, within);
    }
    let mut parts = Vec::new();
    for text in value.text.split(subject.tag).chain([subject.tag]) {
        if text.contains(char::is_alphanumeric) {
            parts.push(words(
                TypedValue { text: text.to_owned(), is_quoted: true },
                Within::Subject,
            ));
        }
    }
    if parts.is_empty() {
        return words(value, within);
    }
    Query::Or(vec![words(value, within), Query::And(parts)])
}

fn words(value: TypedValue, within: Within) -> Query {
    let folded = folded_words(&value.text);
    if value.ends_in_star() && folded.is_empty() {
        return Query::everything();
    }
    let matching = if value.ends_in_star() {
        Matching::Prefix
    } else if folded.len() == 1 && !value.is_quoted {
        Matching::Forms
    } else {
        Matching::Exact
    };
    Query::Words(Words { text: value.text, folded, matching, within })
}

fn pattern(value: &TypedValue, prefix: Prefix) -> Pattern {
    if prefix.is_exact {
        return Pattern::Is(value.text.clone());
    }
    Pattern::Holds { words: folded_words(&value.text), last_is_prefix: value.ends_in_star() }
}

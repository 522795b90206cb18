//! The query language, which follows notmuch's.

use std::ops::Range;

use super::dates::Period;
use crate::analysis::folded_words;

const DEEPEST: usize = 64;
const MOST_PARTS: usize = 4096;

/// A query that can't be understood, and the bytes of it that are at fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct QueryError {
    /// What is wrong.
    pub message: String,
    /// Where in the query.
    pub at: Range<usize>,
}

/// Where in a document words are looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Within {
    /// The title and the text, without footers.
    Text,
    Subject,
    Body,
    Footer,
}

/// How the words of a query meet those of a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Matching {
    /// Any form of a single word.
    Forms,
    /// Just these words, in this order.
    Exact,
    /// The same, with the last only the start of a word.
    Prefix,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Words {
    /// As they were typed.
    pub text: String,
    pub folded: Vec<String>,
    pub matching: Matching,
    pub within: Within,
}

/// What a filter looks at.
#[derive(Clone, Debug, PartialEq)]
pub enum Attribute {
    Author,
    Recipient,
    Source,
    Filename,
    /// Any other field, with where the query names it.
    Field(String, Range<usize>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// The whole value, to the letter.
    Is(String),
    /// Words somewhere in the value, the last perhaps only the start of one.
    Holds { words: Vec<String>, prefix: bool },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Query {
    /// With no parts, it matches everything.
    And(Vec<Query>),
    Or(Vec<Query>),
    Not(Box<Query>),
    Words(Words),
    Filter(Attribute, Value),
    Date(Range<i64>),
    Thread(String),
    Id(String),
    HasAttachment,
}

impl Query {
    pub fn parse(text: &str) -> Result<Self, QueryError> {
        let mut parser = Parser { text, at: 0, parts: 0 };
        let query = parser.alternatives(None, 0)?;
        match parser.rest() {
            "" => Ok(query),
            _ => Err(error("this bracket was never opened", parser.at..parser.at + 1)),
        }
    }

    /// The words that it asks for, not those that it rules out.
    pub fn wanted(&self) -> Vec<&Words> {
        match self {
            Self::And(parts) | Self::Or(parts) => parts.iter().flat_map(Self::wanted).collect(),
            Self::Words(words) => vec![words],
            _ => Vec::new(),
        }
    }

    /// The query without the parts that ask for words.
    pub fn filters(&self) -> Self {
        match self {
            Self::And(parts) => Self::And(parts.iter().map(Self::filters).collect()),
            _ if self.wanted().is_empty() => self.clone(),
            _ => Self::And(Vec::new()),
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

fn error(message: impl Into<String>, at: Range<usize>) -> QueryError {
    QueryError { message: message.into(), at }
}

/// The `name:` or `name=` before a value or a bracket.
#[derive(Clone, Copy)]
struct Prefix<'a> {
    name: &'a str,
    start: usize,
    whole: bool,
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    parts: usize,
}

impl<'a> Parser<'a> {
    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    fn bare_word(&self) -> &'a str {
        let rest = &self.text[self.at..];
        let mut open = 0;
        // The brackets of `plot(x)` belong to the word.
        let end = rest.char_indices().find(|&(at, character)| {
            open += i32::from(character == '(') - i32::from(character == ')');
            character.is_whitespace() || is_quote_mark(character) || open < 0 || at == 0 && open > 0
        });
        &rest[..end.map_or(rest.len(), |(at, _)| at)]
    }

    /// Steps over an operator. In lower case it is a plain word unless it `may_be_lower` here and
    /// something follows it.
    fn operator(&mut self, name: &str, may_be_lower: bool) -> Result<bool, QueryError> {
        let rest = self.rest();
        let Some((word, after)) = rest.split_at_checked(name.len()) else { return Ok(false) };
        let stands_alone =
            after.chars().next().is_none_or(|next| next.is_whitespace() || "()\"".contains(next));
        if !stands_alone || !word.eq_ignore_ascii_case(name) {
            return Ok(false);
        }
        let dangles = after.trim_start().is_empty() || after.trim_start().starts_with(')');
        if word == name && dangles {
            return Err(error(
                format!("{name} needs something after it"),
                self.at..self.at + name.len(),
            ));
        }
        let found = word == name || may_be_lower && !dangles;
        self.at += if found { name.len() } else { 0 };
        Ok(found)
    }

    fn alternatives(
        &mut self,
        prefix: Option<Prefix<'a>>,
        depth: usize,
    ) -> Result<Query, QueryError> {
        let (mut alternatives, mut parts) = (Vec::new(), Vec::new());
        let mut after_operator = false;
        while !self.rest().is_empty() && !self.rest().starts_with(')') {
            let (start, follows_part) = (self.at, !parts.is_empty() && !after_operator);
            let or = self.operator("OR", follows_part)?;
            if or || self.operator("AND", follows_part)? {
                if !follows_part {
                    return Err(error(
                        format!("{} needs something before it", &self.text[start..self.at]),
                        start..self.at,
                    ));
                }
                if or {
                    alternatives.push(all_of(std::mem::take(&mut parts)));
                }
                after_operator = true;
            } else {
                // In "file not found" the middle word is no operator.
                parts.push(self.part(prefix, depth, !follows_part)?);
                after_operator = false;
            }
        }
        alternatives.push(all_of(parts));
        Ok(if alternatives.len() == 1 {
            alternatives.swap_remove(0)
        } else {
            Query::Or(alternatives)
        })
    }

    fn part(
        &mut self,
        prefix: Option<Prefix<'a>>,
        depth: usize,
        opens: bool,
    ) -> Result<Query, QueryError> {
        let rest = self.rest();
        let start = self.at;
        self.parts += 1;
        if depth > DEEPEST || self.parts > MOST_PARTS {
            let message =
                format!("a query can have at most {MOST_PARTS} parts, nested {DEEPEST} deep");
            return Err(error(message, start..self.text.len()));
        }
        let minus = rest.strip_prefix('-').is_some_and(|after| {
            after.starts_with(|c: char| !c.is_whitespace() && !"-)".contains(c))
        });
        if minus || self.operator("NOT", opens)? {
            self.at += usize::from(minus);
            return Ok(Query::Not(Box::new(self.part(prefix, depth + 1, false)?)));
        }
        let prefix = prefix.or_else(|| self.prefix());
        if self.text[self.at..].starts_with('(') {
            let open = self.at;
            self.at += 1;
            let inner = self.alternatives(prefix, depth + 1)?;
            self.rest()
                .strip_prefix(')')
                .ok_or_else(|| error("this bracket is never closed", open..open + 1))?;
            self.at += 1;
            return Ok(inner);
        }
        let (value, quoted) = self.value()?;
        leaf(prefix, value, quoted, start..self.at)
    }

    /// Reads a prefix, unless the word is more like `http://host` or `std::vector`.
    fn prefix(&mut self) -> Option<Prefix<'a>> {
        let word = self.bare_word();
        let (name, after) = word.split_once([':', '='])?;
        let is_name = name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || "-_.@".contains(c));
        let has_value =
            !after.is_empty() || self.text[self.at + word.len()..].starts_with(is_quote_mark);
        (is_name && has_value && !after.starts_with([':', '=']) && !after.starts_with("//")).then(
            || {
                let prefix =
                    Prefix { name, start: self.at, whole: word[name.len()..].starts_with('=') };
                self.at += name.len() + 1;
                prefix
            },
        )
    }

    fn value(&mut self) -> Result<(String, bool), QueryError> {
        let Some(mark) = self.text[self.at..].chars().next().filter(|&first| is_quote_mark(first))
        else {
            let word = self.bare_word();
            self.at += word.len();
            return Ok((word.to_owned(), false));
        };
        let open = self.at..self.at + mark.len_utf8();
        let closes =
            |character: char| if mark == '"' { character == '"' } else { is_quote_mark(character) };
        self.at = open.end;
        let mut value = String::new();
        loop {
            let rest = &self.text[self.at..];
            let (inside, after) = rest
                .split_once(closes)
                .ok_or_else(|| error("this quote is never closed", open.clone()))?;
            value.push_str(inside);
            self.at = self.text.len() - after.len();
            if !after.starts_with('"') {
                return Ok((value, true));
            }
            value.push('"');
            self.at += 1;
        }
    }
}

fn is_quote_mark(character: char) -> bool {
    matches!(character, '"' | '“' | '”' | '„')
}

fn all_of(mut parts: Vec<Query>) -> Query {
    // Punctuation between words asks for nothing, though alone it finds nothing.
    let is_void = |part: &Query| matches!(part, Query::Words(words) if words.folded.is_empty());
    if !parts.iter().all(is_void) {
        parts.retain(|part| !is_void(part));
    }
    if parts.len() == 1 { parts.swap_remove(0) } else { Query::And(parts) }
}

fn leaf(
    prefix: Option<Prefix>,
    value: String,
    quoted: bool,
    at: Range<usize>,
) -> Result<Query, QueryError> {
    let starred = !quoted && value.ends_with('*');
    let words = |within| {
        let folded = folded_words(&value);
        let matching = match folded.len() {
            0 if starred => return Query::And(Vec::new()),
            _ if starred => Matching::Prefix,
            1 if !quoted => Matching::Forms,
            _ => Matching::Exact,
        };
        Query::Words(Words { text: value.clone(), folded, matching, within })
    };
    let Some(Prefix { name, start, whole }) = prefix else { return Ok(words(Within::Text)) };
    let filter = |attribute| {
        let holds = Value::Holds { words: folded_words(&value), prefix: starred };
        Query::Filter(attribute, if whole { Value::Is(value.clone()) } else { holds })
    };
    let field = |name: &str| {
        filter(Attribute::Field(name.to_owned(), start..start + prefix.map_or(0, |p| p.name.len())))
    };
    Ok(match name.to_lowercase().as_str() {
        "subject" | "title" => words(Within::Subject),
        "body" | "text" => words(Within::Body),
        "footer" => words(Within::Footer),
        "from" | "author" => filter(Attribute::Author),
        "to" => filter(Attribute::Recipient),
        "source" => filter(Attribute::Source),
        "filename" | "attachment" => filter(Attribute::Filename),
        "thread" => Query::Thread(value),
        "id" | "mid" => Query::Id(value),
        "has" if value.eq_ignore_ascii_case("attachment") => Query::HasAttachment,
        "has" => return Err(error("the only `has:` is `has:attachment`", at)),
        "date" => match value.parse::<Period>() {
            Ok(period) => Query::Date(period.seconds()),
            Err(fault) => return Err(error(fault.to_string(), at)),
        },
        // `field.` reaches a field whose name is one of those above, or starts with a digit.
        lower => field(lower.strip_prefix("field.").unwrap_or(lower)),
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn shape(query: &Query) -> String {
        let list = |parts: &[Query], glue| {
            format!("({})", parts.iter().map(shape).collect::<Vec<_>>().join(glue))
        };
        match query {
            Query::And(parts) => list(parts, " & "),
            Query::Or(parts) => list(parts, " | "),
            Query::Not(part) => format!("!{}", shape(part)),
            Query::Words(words) if words.within == Within::Text => words.folded.join("_"),
            Query::Words(words) => format!("{:?}:{}", words.within, words.folded.join("_")),
            other => format!("{other:?}"),
        }
    }

    #[test]
    fn operators_bind_as_in_notmuch() {
        for (text, expected) in [
            ("a b OR c -d", "((a & b) | (c & !d))"),
            ("a and not (b or \"c d\")", "(a & !(b | c_d))"),
            ("file not found", "(file & not & found)"),
            ("subject:(a OR b) c", "((Subject:a | Subject:b) & c)"),
            ("std::vector http://a.b - plot(x)", "(std_vector & http_a_b & plot_x)"),
            ("black or", "(black & or)"),
        ] {
            assert_eq!(shape(&Query::parse(text).unwrap()), expected, "{text}");
        }
    }

    #[test]
    fn errors_point_at_their_cause() {
        for (text, fault) in [
            ("a (b", "("),
            ("a) b", ")"),
            ("a \"b", "\""),
            ("a OR", "OR"),
            ("x date:soon", "date:soon"),
        ] {
            assert_eq!(&text[Query::parse(text).unwrap_err().at], fault);
        }
    }

    #[test]
    fn deep_nesting_is_refused() {
        for text in ["(".repeat(100_000), "NOT ".repeat(100_000) + "a"] {
            assert!(Query::parse(&text).unwrap_err().message.contains("at most"));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 3000, ..Default::default() })]

        #[test]
        fn any_text_parses_or_is_refused_in_place(text in "( |\\(|\\)|\"|“|-|:|=|\\*|\\.\\.|OR|NOT|and|date|é|字|a|2004){0,16}") {
            if let Err(error) = Query::parse(&text) {
                prop_assert!(text.get(error.at).is_some());
            }
        }

        #[test]
        fn a_quoted_value_stays_one_value(value in "[ -~“”é]{0,12}") {
            let parsed = Query::parse(&format!("from={}", quote(&value)));
            prop_assert_eq!(parsed, Ok(Query::Filter(Attribute::Author, Value::Is(value))));
        }
    }
}

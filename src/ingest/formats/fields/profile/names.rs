//! The two small notations of the table of profiles: choices among fields, and patterns.

use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use crate::ingest::formats::fields::record::RecordFields;

/// Where a value comes from, as in `{month} {year}|year`: the first alternative that a record has.
#[derive(Default, Deserialize)]
#[serde(from = "String")]
pub struct FieldChoice {
    pub alternatives: Vec<Template>,
}

/// The name of a field, or a text with names in braces.
pub enum Template {
    Field(String),
    /// Literal text and names by turns, starting with text.
    Joined(Vec<String>),
}

impl From<String> for FieldChoice {
    fn from(written: String) -> Self {
        let template = |written: &str| {
            if written.contains('{') {
                Template::Joined(written.split(['{', '}']).map(str::to_owned).collect())
            } else {
                Template::Field(written.to_owned())
            }
        };
        Self { alternatives: written.split('|').map(template).collect() }
    }
}

impl FieldChoice {
    /// The first alternative that has values, and those values.
    pub fn choose(&self, fields: &RecordFields) -> Option<(&Template, Vec<String>)> {
        let mut all = self.alternatives.iter().map(|template| (template, template.values(fields)));
        all.find(|(_, values)| !values.is_empty())
    }

    pub fn first_value(&self, fields: &RecordFields) -> Option<String> {
        self.choose(fields)?.1.into_iter().next()
    }

    /// The names of all the fields that it may take a value from.
    pub fn names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for template in &self.alternatives {
            match template {
                Template::Field(name) => names.push(name.as_str()),
                Template::Joined(parts) => {
                    names.extend(parts.iter().skip(1).step_by(2).map(String::as_str));
                }
            }
        }
        names
    }
}

impl Template {
    /// All the values of a field, or one text if each of its names has a value.
    pub fn values(&self, fields: &RecordFields) -> Vec<String> {
        match self {
            Self::Field(name) => values_of(name, fields).map(str::to_owned).collect(),
            Self::Joined(parts) => join(parts, fields).into_iter().collect(),
        }
    }

    /// Whether it is this field and nothing more.
    pub fn is_field(&self, name: &str) -> bool {
        match self {
            Self::Field(own) => is_same_field(own, name),
            Self::Joined(_) => false,
        }
    }
}

fn join(parts: &[String], fields: &RecordFields) -> Option<String> {
    let mut joined = String::new();
    for (index, part) in parts.iter().enumerate() {
        let is_name = index % 2 == 1;
        joined.push_str(if is_name { values_of(part, fields).next()?.trim() } else { part });
    }
    Some(joined)
}

fn values_of<'a>(name: &'a str, fields: &'a RecordFields) -> impl Iterator<Item = &'a str> {
    let named = fields.iter().filter(move |(own, _)| is_same_field(own, name));
    named.map(|(_, value)| value.as_str()).filter(|value| !value.trim().is_empty())
}

/// Whether two names differ only in ASCII case, or in the wide signs and the fixed spaces that
/// programs write in some languages.
pub fn is_same_field(a: &str, b: &str) -> bool {
    if a.is_ascii() && b.is_ascii() {
        return a.eq_ignore_ascii_case(b);
    }
    let plain = |c: char| if c == ' ' { None } else { Some(c.to_ascii_lowercase()) };
    a.nfkd().filter_map(plain).eq(b.nfkd().filter_map(plain))
}

/// Whether a text fits one of the patterns, each of which may have one `*` for any run of text.
pub fn fits_any(patterns: &[String], text: &str) -> bool {
    patterns.iter().any(|pattern| match pattern.split_once('*') {
        Some((start, end)) => {
            !text.is_empty() && text.strip_prefix(start).is_some_and(|rest| rest.ends_with(end))
        }
        None => pattern.eq_ignore_ascii_case(text),
    })
}

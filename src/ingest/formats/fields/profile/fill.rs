//! Making a document of a record as its profile says.

use std::sync::Arc;

use super::names::{FieldChoice, Template, fits_any};
use super::table::{Markup, Profile};
use super::{shortcodes, slack, wiki};
use crate::ingest::fault::Fault;
use crate::ingest::formats::fields::names::FieldRole;
use crate::ingest::formats::fields::record::RecordFields;
use crate::ingest::formats::fields::texts::join_texts;
use crate::ingest::options::DateOrder;
use crate::ingest::reader::{Parsed, People};
use crate::ingest::text::{date, entities, html, tidy};

/// The name under which a profile finds the name of the file's folder.
const FOLDER_FIELD: &str = "$folder";

/// What is known of a record from outside its file.
#[derive(Default)]
pub struct Context {
    pub folder: String,
    pub people: Arc<People>,
}

impl Profile {
    /// Takes the wrappers off a record's names, and drops the values that stand for nothing.
    pub fn prepare(&self, fields: &mut RecordFields) {
        fields.retain(|(_, value)| !fits_any(&self.blank, value.trim()));
        for (name, _) in fields {
            let wrapper_length = name.len() - self.unwrapped(name).len();
            name.drain(..wrapper_length);
        }
    }

    /// Fails with the reason if a record is no document.
    pub fn check(&self, fields: &RecordFields) -> Result<(), Fault> {
        for rule in &self.skip {
            let value = rule.field.first_value(fields).unwrap_or_default();
            if fits_any(&rule.is, value.trim()) {
                return Err(Fault::Unsupported(rule.reason.clone()));
            }
        }
        Ok(())
    }

    /// A record's date as it is written: the first that passes a test.
    pub fn written_date(
        &self,
        fields: &RecordFields,
        is_readable: impl Fn(&str) -> bool,
    ) -> Option<(&Template, String)> {
        self.date.alternatives.iter().find_map(|template| {
            let mut values = template.values(fields).into_iter();
            Some((template, values.find(|value| is_readable(value))?))
        })
    }

    /// Fills the roles that flags have left open, and takes the fields that it has used out of
    /// `fields`, except those that `is_flagged`.
    pub fn fill(&self, fields: &mut RecordFields, flags: &Flags, context: &Context) -> Parsed {
        fields.push((FOLDER_FIELD.to_owned(), context.folder.clone()));
        let mut used: Vec<&Template> = Vec::new();
        let mut parsed = Parsed::default();
        let document = &mut parsed.document;
        let is_open = |role| !flags.fixed_roles.contains(&role);

        if is_open(FieldRole::Title)
            && let Some(title) = take(&self.title, fields, &mut used).into_iter().next()
        {
            document.title = tidy::one_line(&self.title_to_text(title));
        }
        if is_open(FieldRole::Text) {
            let mut texts = Vec::new();
            for choice in &self.text {
                for text in take(choice, fields, &mut used) {
                    texts.push(self.to_text(text, &context.people).trim().to_owned());
                }
            }
            document.text = join_texts(&texts);
        }
        if is_open(FieldRole::Author) {
            document.author = self.author_name(&take(&self.author, fields, &mut used), context);
        }
        if is_open(FieldRole::Date) {
            let parse = |written: &str| date::parse(written, flags.date_order);
            if let Some((template, written)) =
                self.written_date(fields, |written| parse(written).is_some())
            {
                document.date = parse(&written);
                used.push(template);
            }
        }
        if is_open(FieldRole::Id) {
            let ids = take(&self.id, fields, &mut used);
            document.own_id = ids.first().and_then(|id| tidy::one_line(id));
        }
        let one_line = |choice: &FieldChoice| tidy::one_line(&choice.first_value(fields)?);
        document.thread = one_line(&self.thread);
        document.references.extend(one_line(&self.parent));
        parsed.sources.extend(one_line(&self.source));
        for (name, choice) in &self.fields {
            for value in take(choice, fields, &mut used) {
                document.fields.extend(tidy::one_line(&value).map(|value| (name.clone(), value)));
            }
        }

        fields.retain(|(name, _)| {
            let is_spent = name == FOLDER_FIELD
                || name.starts_with('/')
                || used.iter().any(|template| template.is_field(name))
                || fits_any(&self.drop, name);
            !is_spent || (flags.is_flagged)(name)
        });
        parsed
    }

    fn author_name(&self, authors: &[String], context: &Context) -> Option<String> {
        let people = &context.people;
        let has_owner = self.people.as_ref().is_some_and(|file| file.owner) && people.len() == 1;
        if authors.is_empty() && has_owner {
            return tidy::one_line(people.values().next()?);
        }
        let names: Vec<&str> =
            authors.iter().map(|author| people.get(author).unwrap_or(author).trim()).collect();
        tidy::one_line(&names.join("; "))
    }

    fn title_to_text(&self, title: String) -> String {
        match self.markup {
            Markup::Html | Markup::Shortcodes => html::value_to_text(title),
            Markup::Entities | Markup::Slack => entities::unescape(&title),
            Markup::Plain | Markup::Wiki => title,
        }
    }

    fn to_text(&self, text: String, people: &People) -> String {
        match self.markup {
            Markup::Html => html::value_to_text(text),
            Markup::Plain => text,
            Markup::Entities => entities::unescape(&text),
            Markup::Shortcodes => html::value_to_text(shortcodes::remove(&text)),
            Markup::Slack => slack::to_text(&text, people),
            Markup::Wiki => wiki::to_text(&text),
        }
    }
}

/// What the user's flags have settled, which a profile leaves alone.
pub struct Flags<'a> {
    pub fixed_roles: &'a [FieldRole],
    pub is_flagged: &'a dyn Fn(&str) -> bool,
    pub date_order: Option<DateOrder>,
}

/// The values of a choice. The alternative that gave them is added to `used`.
fn take<'a>(
    choice: &'a FieldChoice,
    fields: &RecordFields,
    used: &mut Vec<&'a Template>,
) -> Vec<String> {
    let Some((template, values)) = choice.choose(fields) else { return Vec::new() };
    used.push(template);
    values
}

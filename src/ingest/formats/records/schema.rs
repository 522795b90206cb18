//! Turning a record's fields into a document, by the roles chosen for its file.

use foldhash::HashMap;

use super::Fields;
use super::choice::Choice;
use super::columns::{self, Column};
use super::roles::{self, Fit, Role};
use crate::document::Document;
use crate::ingest::formats::html;
use crate::ingest::text::{charset, date};
use crate::ingest::{DateOrder, Options, Parsed};

/// How many fields are weighed against each other for the roles.
const CANDIDATES: usize = 500;

#[derive(Clone, Copy)]
struct Use {
    role: Role,
    /// Of a record's fields in one role, the lowest rank is taken. Text takes them all.
    rank: usize,
    is_html: bool,
}

/// What each field of a file is used for.
#[derive(Default)]
pub struct Schema {
    /// `None` for a field that was seen and given no role.
    uses: HashMap<String, Option<Use>>,
    /// The roles that flags have settled.
    flagged: Vec<Role>,
    date_order: Option<DateOrder>,
    is_export: bool,
}

impl Schema {
    /// Chooses from a sample of the records. Returns notes that say what was chosen.
    pub fn choose(sample: &[Fields], options: &Options) -> (Self, Vec<String>) {
        let mut columns = columns::columns(sample);
        let mut uses: HashMap<_, _> =
            columns.iter().map(|column| (column.name.to_owned(), None)).collect();
        if columns.len() > CANDIDATES {
            columns
                .sort_by_cached_key(|column| (!roles::is_known(column.name), column.words < 1.0));
            columns.truncate(CANDIDATES);
        }
        let choice = Choice::new(&columns, options);
        let Choice { is_export, date_order, .. } = choice;
        for (rank, &(role, name)) in choice.chosen.iter().enumerate() {
            let is_prose = !is_export && matches!(role, Role::Title | Role::Text);
            let is_html = is_prose && choice.column(name).is_some_and(Column::is_html);
            uses.insert(name.to_owned(), Some(Use { role, rank, is_html }));
        }
        (Self { uses, flagged: choice.flagged, date_order, is_export }, choice.notes)
    }

    /// A field that the sample did not hold is judged by its name alone.
    fn use_of(&self, name: &str) -> Option<Use> {
        self.uses.get(name).copied().unwrap_or_else(|| {
            let fits = |&role: &Role| match roles::fit(name, role) {
                Some(Fit::Sure(_)) => true,
                Some(Fit::Likely(_)) => matches!(role, Role::Text | Role::Date),
                _ => false,
            };
            let roles = [Role::Title, Role::Text, Role::Author, Role::Date, Role::Id];
            let role = roles.into_iter().filter(|role| !self.flagged.contains(role)).find(fits)?;
            Some(Use { role, rank: usize::MAX, is_html: false })
        })
    }

    pub fn apply(&self, mut fields: Fields) -> Parsed {
        fields.retain(|(_, value)| !value.trim().is_empty());
        let uses: Vec<Option<Use>> = fields.iter().map(|(name, _)| self.use_of(name)).collect();
        let mut best = [usize::MAX; 7];
        for (used, (_, value)) in uses.iter().zip(&fields) {
            if let Some(Use { role, rank, .. }) = *used
                && (role != Role::Date || date::parse(value, self.date_order).is_some())
            {
                best[role as usize] = best[role as usize].min(rank);
            }
        }
        let (mut document, mut sources) = (Document::default(), Vec::new());
        let (mut texts, mut authors) = (Vec::new(), Vec::new());
        for (used, (name, mut value)) in uses.into_iter().zip(fields) {
            let used = used
                .filter(|used| used.role == Role::Text || used.rank == best[used.role as usize]);
            if used.is_some_and(|used| used.is_html) {
                value = html::value_to_text(&value);
            }
            match used.map(|used| used.role) {
                Some(Role::Text) if !self.is_export && !value.trim().contains('\n') => {
                    texts.push(value.trim().to_owned())
                }
                Some(Role::Text) => texts.push(value),
                Some(Role::Title) if document.title.is_none() => {
                    document.title = charset::one_line(&value)
                }
                Some(Role::Id) if document.own_id.is_none() => {
                    document.own_id = charset::one_line(&value)
                }
                Some(Role::Thread) => document.thread = charset::one_line(&value),
                Some(Role::Source) => sources.extend(charset::one_line(&value)),
                Some(Role::Author) => authors.push(value.trim().to_owned()),
                Some(Role::Date)
                    if document.date.is_none()
                        && let Some(date) = date::parse(&value, self.date_order) =>
                {
                    document.date = Some(date)
                }
                _ if self.is_export => restore(name, value, &mut document, &mut sources),
                _ => document.fields.push((name, value.trim().replace("\r\n", "\n"))),
            }
        }
        document.text = join(&texts);
        document.author = charset::one_line(&authors.join("; "));
        Parsed { document, sources, notes: Vec::new() }
    }
}

/// Puts one of the other keys of our own export back where it came from.
fn restore(name: String, value: String, document: &mut Document, sources: &mut Vec<String>) {
    match name.split_once('.') {
        Some(("fields" | "field", own)) => document.fields.push((own.to_owned(), value)),
        Some(("vector", _)) => {}
        _ => match name.as_str() {
            "path" => {}
            "sources" => {
                sources.extend(Some(value).filter(|source| sources.first() != Some(source)))
            }
            "attachments" => document.attachments.push(value),
            _ => document.fields.push((name, value)),
        },
    }
}

/// Joins a record's texts, leaving out a summary that only repeats the start of a fuller one.
fn join(texts: &[String]) -> String {
    let mut joined = String::new();
    for (index, text) in texts.iter().enumerate() {
        let text_alone = text.trim();
        let opening = &text_alone[..text_alone.floor_char_boundary(text_alone.len() * 4 / 5)];
        let repeats = |(other, fuller): (usize, &String)| {
            (fuller.len(), index) > (text.len(), other) && fuller.trim_start().starts_with(opening)
        };
        if opening.len() < 30 || texts.len() > 4 || !texts.iter().enumerate().any(repeats) {
            charset::append(&mut joined, text);
        }
    }
    joined
}

//! What each field of a file is used for, and turning its records into documents accordingly.

use foldhash::HashMap;

use super::column::{self, FieldColumn};
use super::names::{self, FieldRole, NameMatch};
use super::record::RecordFields;
use super::roles::RoleTable;
use super::{inference, message, own_export};
use crate::ingest::formats::mail;
use crate::ingest::options::{DateOrder, Options};
use crate::ingest::reader::Parsed;
use crate::ingest::text::{date, html, tidy};

/// Only this many fields compete for the roles, because choosing takes quadratic time.
const MAX_CANDIDATE_FIELDS: usize = 500;

/// A summary is dropped if this much of it opens a longer text. Its end often differs, as in "...".
const SUMMARY_OVERLAP_PERCENT: usize = 80;

/// A shorter overlap may be chance.
const MIN_SUMMARY_OVERLAP_BYTES: usize = 30;

/// More texts than this are paragraphs rather than versions, and comparing them would be quadratic.
const MAX_COMPARED_TEXTS: usize = 4;

#[derive(Clone, Copy)]
struct FieldUse {
    role: FieldRole,
    /// Of a record's fields in one role, the lowest rank is taken. The text takes them all.
    rank: usize,
    is_html: bool,
}

/// What each field of a file is used for.
#[derive(Default)]
pub struct Schema {
    /// `None` for a field that was in the sample and got no role.
    uses: HashMap<String, Option<FieldUse>>,
    /// The roles that flags have settled.
    fixed_roles: Vec<FieldRole>,
    date_order: Option<DateOrder>,
    is_own_export: bool,
    /// The field that holds a whole message.
    message_field: Option<String>,
}

/// What the user should be told about an inferred schema.
pub struct SchemaReport {
    /// Which fields were chosen.
    pub summary: String,
    pub has_text: bool,
    /// Fields that flags name but the sample lacks, and dates that cannot be read.
    pub warnings: Vec<String>,
}

impl SchemaReport {
    pub fn into_notes(self) -> Vec<String> {
        let mut notes = self.warnings;
        notes.push(self.summary);
        notes
    }
}

impl Schema {
    /// Chooses the roles from a sample of the records.
    pub fn infer(sample: &[RecordFields], options: &Options) -> (Self, SchemaReport) {
        let mut columns = column::columns(sample);
        let mut uses: HashMap<_, _> =
            columns.iter().map(|column| (column.name.to_owned(), None)).collect();
        keep_best_candidates(&mut columns);

        let mut table = RoleTable::new(&columns);
        let mut warnings = inference::assign_by_flags(&mut table, options);
        let is_own_export = own_export::recognise(&table);
        let mut message_field = None;
        if is_own_export {
            own_export::assign_roles(&mut table);
        } else if let Some(column) = message::find_column(&table) {
            message_field = Some(column.name.to_owned());
            table.reassign(column.name, FieldRole::Text);
            inference::assign_beside_message(&mut table);
        } else {
            inference::assign_remaining(&mut table);
        }
        let date_order = options.date_order.or_else(|| infer_date_order(&table, &mut warnings));

        for (rank, assignment) in table.assignments.iter().enumerate() {
            let role = assignment.role;
            let is_html = !is_own_export
                && role.is_prose()
                && table.column(assignment.name).is_some_and(FieldColumn::holds_html);
            uses.insert(assignment.name.to_owned(), Some(FieldUse { role, rank, is_html }));
        }
        let has_text = table.with_role(FieldRole::Text).next().is_some();
        let summary = match &message_field {
            Some(name) => format!("a whole message in each {name:?}"),
            None => table.describe(),
        };
        let fixed_roles = table.fixed_roles;
        let schema = Self { uses, fixed_roles, date_order, is_own_export, message_field };
        (schema, SchemaReport { summary, has_text, warnings })
    }

    /// The position of the field that holds a whole message, if this record has one.
    pub fn find_message(&self, fields: &RecordFields) -> Option<usize> {
        let wanted = self.message_field.as_ref()?;
        fields.iter().position(|(name, value)| name == wanted && message::is_message(value))
    }

    /// Makes a document of one record. Fields without a role become the document's own fields.
    pub fn to_document(&self, mut fields: RecordFields) -> Parsed {
        // A message that cannot be parsed is still the text of its record.
        if let Some(at) = self.find_message(&fields)
            && let Ok(parsed) = mail::parse_message(fields[at].1.as_bytes())
        {
            fields.remove(at);
            return message::merge(parsed, self.apply_roles(fields), &self.fixed_roles);
        }
        self.apply_roles(fields)
    }

    fn apply_roles(&self, mut fields: RecordFields) -> Parsed {
        fields.retain(|(_, value)| !value.trim().is_empty());
        let uses = self.choose_uses(&fields);
        let mut parsed = Parsed::default();
        let mut texts = Vec::new();
        let mut authors = Vec::new();
        for ((name, mut value), field_use) in fields.into_iter().zip(uses) {
            let Some(field_use) = field_use else {
                self.keep_as_field(name, value, &mut parsed);
                continue;
            };
            if field_use.is_html {
                value = html::value_to_text(&value);
            }
            let document = &mut parsed.document;
            match field_use.role {
                FieldRole::Text => texts.push(self.trim_text(value)),
                FieldRole::Author => authors.push(value.trim().to_owned()),
                FieldRole::Thread => document.thread = tidy::one_line(&value),
                FieldRole::Source => parsed.sources.extend(tidy::one_line(&value)),
                FieldRole::Title if document.title.is_none() => {
                    document.title = tidy::one_line(&value)
                }
                FieldRole::Id if document.own_id.is_none() => {
                    document.own_id = tidy::one_line(&value)
                }
                FieldRole::Date
                    if document.date.is_none()
                        && let Some(date) = date::parse(&value, self.date_order) =>
                {
                    document.date = Some(date);
                }
                FieldRole::Title | FieldRole::Id | FieldRole::Date => {
                    self.keep_as_field(name, value, &mut parsed)
                }
            }
        }
        parsed.document.text = join_texts(&texts);
        parsed.document.author = tidy::one_line(&authors.join("; "));
        parsed
    }

    /// The use of each field in this record, where a better field takes a role from a worse one.
    fn choose_uses(&self, fields: &RecordFields) -> Vec<Option<FieldUse>> {
        let mut uses = Vec::with_capacity(fields.len());
        let mut best_ranks = [usize::MAX; FieldRole::ALL.len()];
        for (name, value) in fields {
            let field_use = self.use_of(name);
            if let Some(FieldUse { role, rank, .. }) = field_use
                && (role != FieldRole::Date || date::parse(value, self.date_order).is_some())
            {
                best_ranks[role as usize] = best_ranks[role as usize].min(rank);
            }
            uses.push(field_use);
        }
        for field_use in &mut uses {
            if let Some(FieldUse { role, rank, .. }) = *field_use
                && role != FieldRole::Text
                && rank != best_ranks[role as usize]
            {
                *field_use = None;
            }
        }
        uses
    }

    fn use_of(&self, name: &str) -> Option<FieldUse> {
        if let Some(&known) = self.uses.get(name) {
            return known;
        }
        // The sample did not hold this field, so only its name can tell.
        let roles =
            [FieldRole::Title, FieldRole::Text, FieldRole::Author, FieldRole::Date, FieldRole::Id];
        let role = roles
            .into_iter()
            .find(|&role| !self.fixed_roles.contains(&role) && name_is_enough(name, role))?;
        Some(FieldUse { role, rank: usize::MAX, is_html: false })
    }

    /// A text of one line is trimmed. A longer one keeps the indent of its first line.
    fn trim_text(&self, text: String) -> String {
        if self.is_own_export || text.trim().contains('\n') { text } else { text.trim().to_owned() }
    }

    fn keep_as_field(&self, name: String, value: String, parsed: &mut Parsed) {
        if self.is_own_export {
            own_export::restore_field(name, value, parsed);
        } else {
            parsed.document.fields.push((name, value.trim().replace("\r\n", "\n")));
        }
    }
}

/// Where there are too many fields, keeps those with known names, and then those with words.
fn keep_best_candidates(columns: &mut Vec<FieldColumn>) {
    if columns.len() > MAX_CANDIDATE_FIELDS {
        columns.sort_by_cached_key(|column| {
            (!names::is_known_name(column.name), column.mean_words < 1.0)
        });
        columns.truncate(MAX_CANDIDATE_FIELDS);
    }
}

/// The order that the date column proves. If it proves none but needs one, adds a warning.
fn infer_date_order(table: &RoleTable, warnings: &mut Vec<String>) -> Option<DateOrder> {
    let column = table.with_role(FieldRole::Date).next()?;
    let order = date::infer_order(&column.values);
    if order.is_none()
        && let Some(example) = column.values.iter().find(|value| date::is_ambiguous(value))
    {
        warnings.push(format!(
            "dates in {:?} such as {example} are ambiguous and were left unread; \
             give --date-order dmy or mdy",
            column.name
        ));
    }
    order
}

/// Whether a name earns a role without a look at its values. A likely name is enough for a text,
/// where a mistake loses nothing, and for a date, whose value must parse anyway.
fn name_is_enough(name: &str, role: FieldRole) -> bool {
    match names::match_name(name, role) {
        Some(NameMatch::Sure(_)) => true,
        Some(NameMatch::Likely(_)) => role == FieldRole::Text || role == FieldRole::Date,
        Some(NameMatch::Partial(_)) | None => false,
    }
}

/// Joins a record's texts, leaving out a summary that only repeats the start of a fuller one.
fn join_texts(texts: &[String]) -> String {
    let mut joined = String::new();
    for (index, text) in texts.iter().enumerate() {
        if texts.len() > MAX_COMPARED_TEXTS || !is_repeated(index, texts) {
            tidy::append_paragraph(&mut joined, text);
        }
    }
    joined
}

/// Whether another text opens like this one and is longer, or is as long and comes earlier.
fn is_repeated(index: usize, texts: &[String]) -> bool {
    let text = &texts[index];
    let trimmed = text.trim();
    let overlap = trimmed.floor_char_boundary(trimmed.len() * SUMMARY_OVERLAP_PERCENT / 100);
    if overlap < MIN_SUMMARY_OVERLAP_BYTES {
        return false;
    }
    texts.iter().enumerate().any(|(other_index, other)| {
        let is_preferred =
            other.len() > text.len() || (other.len() == text.len() && other_index < index);
        is_preferred && other.trim_start().starts_with(&trimmed[..overlap])
    })
}

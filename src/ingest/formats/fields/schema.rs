//! What each field of a file is used for, and turning its records into documents accordingly.

use foldhash::{HashMap, HashSet};

use super::column::{self, FieldColumn};
use super::names::{self, FieldRole, NameMatch};
use super::profile::{Context, Flags, Profile};
use super::record::RecordFields;
use super::roles::RoleTable;
use super::texts::join_texts;
use super::{inference, message, own_export};
use crate::ingest::fault::Fault;
use crate::ingest::formats::mail;
use crate::ingest::options::{DateOrder, Options};
use crate::ingest::reader::Parsed;
use crate::ingest::text::{date, html, tidy};

/// Only this many fields compete for the roles, because choosing takes quadratic time.
const MAX_CANDIDATE_FIELDS: usize = 500;

/// A record may have a few texts of one name. With this many, they are likely records themselves.
const MANY_INNER_RECORDS: usize = 3;

#[derive(Clone, Copy)]
struct FieldUse {
    role: FieldRole,
    /// Of a record's fields in one role, the lowest rank is taken. The text takes them all.
    rank: usize,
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
    profile: Option<&'static Profile>,
}

/// What the user should be told about an inferred schema.
pub struct SchemaReport {
    /// Which fields were chosen.
    pub summary: String,
    pub has_text: bool,
    /// Whether the dates need an order of day and month that the sample does not prove.
    pub lacks_date_order: bool,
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
    /// Chooses the roles from a sample of the records. Without a `profile`, one may yet be found by
    /// the names of the fields.
    pub fn infer(
        sample: &mut [RecordFields],
        profile: Option<&'static Profile>,
        options: &Options,
    ) -> (Self, SchemaReport) {
        let profile = profile.or_else(|| Profile::for_names(&field_names(sample)));
        if let Some(profile) = profile {
            for fields in sample.iter_mut() {
                profile.prepare(fields);
            }
        }
        Self::with_profile(sample, profile, options)
    }

    /// Chooses the roles without looking for a profile.
    pub fn by_general_rules(sample: &[RecordFields], options: &Options) -> (Self, SchemaReport) {
        Self::with_profile(sample, None, options)
    }

    fn with_profile(
        sample: &[RecordFields],
        profile: Option<&'static Profile>,
        options: &Options,
    ) -> (Self, SchemaReport) {
        let mut columns = column::columns(sample);
        let mut uses: HashMap<_, _> =
            columns.iter().map(|column| (column.name.to_owned(), None)).collect();
        keep_best_candidates(&mut columns);

        let mut table = RoleTable::new(&columns);
        let mut warnings = inference::assign_by_flags(&mut table, options);
        let is_own_export = own_export::recognise(&table);
        let mut message_field = None;
        let mut summary = None;
        let mut dates = None;
        if is_own_export {
            own_export::assign_roles(&mut table);
        } else if let Some(profile) = profile.filter(|profile| profile.gives_roles()) {
            summary = Some(format!("recognised as {}", profile.name));
            if !table.is_fixed(FieldRole::Date) {
                dates = Some(written_dates(sample, profile));
            }
        } else if let Some(column) = message::find_column(&table) {
            summary = Some(format!("a whole message in each {:?}", column.name));
            message_field = Some(column.name.to_owned());
            table.reassign(column.name, FieldRole::Text);
            inference::assign_beside_message(&mut table);
        } else {
            inference::assign_remaining(&mut table);
            warnings.extend(warn_of_inner_records(&table, sample.len()));
        }
        let warnings_of_flags = warnings.len();
        let date_order = options.date_order.or_else(|| match &dates {
            Some(dates) => {
                let dates: Vec<&str> = dates.iter().map(String::as_str).collect();
                infer_date_order("date", &dates, &mut warnings)
            }
            None => {
                let column = table.with_role(FieldRole::Date).next()?;
                infer_date_order(column.name, &column.values, &mut warnings)
            }
        });

        for (rank, assignment) in table.assignments.iter().enumerate() {
            uses.insert(assignment.name.to_owned(), Some(FieldUse { role: assignment.role, rank }));
        }
        let has_text = table.with_role(FieldRole::Text).next().is_some();
        let summary = summary.unwrap_or_else(|| table.describe());
        let fixed_roles = table.fixed_roles;
        let schema = Self { uses, fixed_roles, date_order, is_own_export, message_field, profile };
        let lacks_date_order = warnings.len() > warnings_of_flags;
        (schema, SchemaReport { summary, has_text, lacks_date_order, warnings })
    }

    pub fn profile(&self) -> Option<&'static Profile> {
        self.profile
    }

    /// The position of the field that holds a whole message, if this record has one.
    pub fn find_message(&self, fields: &RecordFields) -> Option<usize> {
        let wanted = self.message_field.as_ref()?;
        fields.iter().position(|(name, value)| name == wanted && message::is_message(value))
    }

    /// Makes a document of one record. Fields without a role become the document's own fields.
    pub fn to_document(
        &self,
        mut fields: RecordFields,
        context: &Context,
    ) -> Result<Parsed, Fault> {
        if let Some(profile) = self.profile {
            profile.prepare(&mut fields);
            profile.check(&fields)?;
            if profile.gives_roles() {
                return Ok(self.apply_profile(profile, fields, context));
            }
        }
        // A message that cannot be parsed is still the text of its record.
        if let Some(at) = self.find_message(&fields)
            && let Ok(parsed) = mail::parse_message(fields[at].1.as_bytes())
        {
            fields.remove(at);
            return Ok(message::merge(parsed, self.apply_roles(fields), &self.fixed_roles));
        }
        Ok(self.apply_roles(fields))
    }

    fn apply_profile(
        &self,
        profile: &Profile,
        mut fields: RecordFields,
        context: &Context,
    ) -> Parsed {
        let flags = Flags {
            fixed_roles: &self.fixed_roles,
            is_flagged: &|name| self.use_of(name).is_some(),
            date_order: self.date_order,
        };
        let mut parsed = profile.fill(&mut fields, &flags, context);
        // What is left has a role only if a flag gave it one, and then the profile has not filled it.
        let flagged = self.apply_roles(fields).document;
        let document = &mut parsed.document;
        document.title = document.title.take().or(flagged.title);
        document.author = document.author.take().or(flagged.author);
        document.own_id = document.own_id.take().or(flagged.own_id);
        document.date = document.date.or(flagged.date);
        tidy::append_paragraph(&mut document.text, &flagged.text);
        document.fields.extend(flagged.fields);
        parsed
    }

    /// Makes a document by the roles that flags and the general rules have given.
    pub fn apply_roles(&self, mut fields: RecordFields) -> Parsed {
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
            if field_use.role.is_prose() && !self.is_own_export {
                value = html::value_to_text(value);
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
            if let Some(FieldUse { role, rank }) = field_use
                && (role != FieldRole::Date || date::parse(value, self.date_order).is_some())
            {
                best_ranks[role as usize] = best_ranks[role as usize].min(rank);
            }
            uses.push(field_use);
        }
        for field_use in &mut uses {
            if let Some(FieldUse { role, rank }) = *field_use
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
        if self.profile.is_some_and(Profile::gives_roles) {
            return None;
        }
        // The sample did not hold this field, so only its name can tell.
        let roles =
            [FieldRole::Title, FieldRole::Text, FieldRole::Author, FieldRole::Date, FieldRole::Id];
        let role = roles
            .into_iter()
            .find(|&role| !self.fixed_roles.contains(&role) && name_is_enough(name, role))?;
        Some(FieldUse { role, rank: usize::MAX })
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

/// A warning if the text is that of many objects within each record, as in a list of conversations.
fn warn_of_inner_records(table: &RoleTable, records: usize) -> Option<String> {
    let text = table.with_role(FieldRole::Text).next()?;
    let (list, _) = text.name.rsplit_once('.')?;
    if records < 2 || text.values.len() < records * MANY_INNER_RECORDS {
        return None;
    }
    Some(format!("each document holds many of {list:?}; --record KEY makes a document of each"))
}

/// The names in a sample, each once.
pub fn field_names(sample: &[RecordFields]) -> Vec<&str> {
    let names: HashSet<&str> = sample.iter().flatten().map(|(name, _)| name.as_str()).collect();
    names.into_iter().collect()
}

/// The date of each record: one that can be read as it is, or else one that needs an order.
fn written_dates(sample: &[RecordFields], profile: &Profile) -> Vec<String> {
    let written = |fields| {
        let certain = profile.written_date(fields, |written| date::parse(written, None).is_some());
        certain.or_else(|| profile.written_date(fields, date::is_ambiguous))
    };
    sample.iter().filter_map(written).map(|(_, date)| date).collect()
}

/// The order that the dates of a field prove. If they prove none but need one, adds a warning.
fn infer_date_order(name: &str, dates: &[&str], warnings: &mut Vec<String>) -> Option<DateOrder> {
    let order = date::infer_order(dates);
    if order.is_none()
        && let Some(example) = dates.iter().find(|value| date::is_ambiguous(value))
    {
        warnings.push(format!(
            "dates in {name:?} such as {example} are ambiguous and were left unread; \
             give --date-order dmy or mdy"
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

//! Records that hold a whole mail or news message, headers and all, in one field.

use super::column::FieldColumn;
use super::names::FieldRole;
use super::roles::RoleTable;
use crate::document::Kind;
use crate::ingest::formats::mail;
use crate::ingest::reader::Parsed;
use crate::ingest::text::tidy;

/// In a column of message bodies, a few open with the headers of a forwarded message. In a column
/// of whole messages, a few are damaged.
const MIN_MESSAGE_SHARE: f64 = 0.7;

/// Whether a value opens with the headers of a message, or with an mbox envelope and those.
pub fn is_message(value: &str) -> bool {
    let value = value.trim_start();
    let after_envelope = match value.strip_prefix("From ") {
        Some(envelope) => envelope.split_once('\n').map_or("", |(_, rest)| rest),
        None => value,
    };
    mail::evidence(after_envelope.as_bytes()) >= mail::CONVINCING
}

/// The column of whole messages. If flags name the text, it must be among them.
pub fn find_column<'a>(table: &RoleTable<'a>) -> Option<&'a FieldColumn<'a>> {
    // A field of headers alone, as some exports have beside the body, has no blank line.
    let is_whole = |value: &str| is_message(value) && value.lines().any(str::is_empty);
    let holds_messages = |column: &&FieldColumn| column.share(is_whole) >= MIN_MESSAGE_SHARE;
    if table.is_fixed(FieldRole::Text) {
        table.with_role(FieldRole::Text).find(holds_messages)
    } else {
        table.unassigned().find(holds_messages)
    }
}

/// Joins a message with what the rest of its record gave. The message's own values are preferred,
/// except in the roles that flags have settled.
pub fn merge(mut message: Parsed, record: Parsed, fixed_roles: &[FieldRole]) -> Parsed {
    fn choose<T>(own: &mut Option<T>, of_record: Option<T>, is_fixed: bool) {
        if is_fixed || own.is_none() {
            *own = of_record;
        }
    }
    let is_fixed = |role| fixed_roles.contains(&role);
    let document = &mut message.document;
    let record = record.document;
    choose(&mut document.title, record.title, is_fixed(FieldRole::Title));
    choose(&mut document.author, record.author, is_fixed(FieldRole::Author));
    choose(&mut document.date, record.date, is_fixed(FieldRole::Date));
    if is_fixed(FieldRole::Id) {
        // Only a record goes by its own id.
        document.kind = Kind::Record;
        document.own_id = record.own_id;
    }
    tidy::append_paragraph(&mut document.text, &record.text);
    document.fields.splice(..0, record.fields);
    message
}

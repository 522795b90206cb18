//! One message to one document.

use super::author::Author;
use super::body::Body;
use super::header_fields::HeaderFields;
use super::headers::Entity;
use super::omission::Omission;
use super::{dates, encodings, envelope, message_ids, wrapping};
use crate::document::{Document, Kind};
use crate::ingest::fault::Fault;
use crate::ingest::names;
use crate::ingest::reader::Parsed;

/// A mailbox that states a greater length for a message is more likely wrong than worth buffering
/// for.
pub const MAX_STATED_LENGTH: usize = 32 << 20;

/// The flag on a message that stays in its mailbox only until that is compacted.
const MOZILLA_DELETED: u16 = 0x0008;

/// Reads an RFC 5322 message, with or without its mbox or emlx wrapping.
pub fn parse(bytes: &[u8]) -> Result<Parsed, Fault> {
    let bytes = bytes.trim_ascii_start();
    let bare = wrapping::bare_message(bytes);
    let message = Entity::parse(&bare);
    if was_deleted(&message) {
        return Err(Fault::Unsupported("a message that was deleted in Thunderbird".to_owned()));
    }
    if is_folder_data(&message) {
        return Err(Fault::Unsupported(names::BOOKKEEPING.to_owned()));
    }
    let mut body = Body::read(&message)?;
    // News articles had a `Title` at first.
    let subject = message.header("subject").or_else(|| message.header("title"));
    for value in [subject, message.header("from")].into_iter().flatten() {
        if let Some(name) = encodings::lacking_header_charset(value) {
            body.omit(Omission::Charset(name));
        }
    }
    let charset = body.charset.as_deref();
    let author = Author::of(&message, charset);
    let HeaderFields { mut fields, sources } = HeaderFields::of(&message, charset);
    fields.extend(author.via.map(|list| ("via".to_owned(), list)));
    for omission in &body.omissions {
        let field = (Omission::FIELD.to_lowercase(), omission.label());
        if !fields.contains(&field) {
            fields.push(field);
        }
    }
    let document = Document {
        kind: Kind::Message,
        own_id: message_ids::own_id(&message),
        title: subject.and_then(|subject| encodings::header(subject, charset)),
        author: author.person,
        date: dates::sent(&message).or_else(|| envelope::date(bytes)),
        text: body.text,
        references: message_ids::references(&message),
        thread: message_ids::conversation(&message),
        attachments: body.attachment_names,
        fields,
    };
    Ok(Parsed { document, sources, notes: body.omissions.iter().map(Omission::note).collect() })
}

fn was_deleted(message: &Entity) -> bool {
    let Some(status) = message.header_str("x-mozilla-status") else { return false };
    u16::from_str_radix(status, 16).is_ok_and(|flags| flags & MOZILLA_DELETED != 0)
}

/// Whether it is the stand-in in which Pine and IMAP servers keep the state of a mailbox.
fn is_folder_data(message: &Entity) -> bool {
    message.header("x-imap").is_some()
        && message.header_str("subject").is_some_and(|subject| subject.contains("INTERNAL DATA"))
}

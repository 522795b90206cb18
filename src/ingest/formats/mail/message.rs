//! One message to one document.

use super::body::Body;
use super::header_fields::HeaderFields;
use super::headers::Entity;
use super::{address, encodings, envelope, message_ids, wrapping};
use crate::document::{Document, Kind};
use crate::ingest::fault::Fault;
use crate::ingest::reader::Parsed;

/// A mailbox that states a greater length for a message is more likely wrong than worth buffering
/// for.
pub const MAX_STATED_LENGTH: usize = 32 << 20;

/// The flag on a message that stays in its mailbox only until that is compacted.
const MOZILLA_DELETED: u16 = 0x0008;

/// The headers that hold nothing but a date, the most trusted first.
const DATE_HEADERS: [&str; 4] = ["date", "nntp-posting-date", "injection-date", "delivery-date"];

/// Reads an RFC 5322 message, with or without its mbox or emlx wrapping.
pub fn parse(bytes: &[u8]) -> Result<Parsed, Fault> {
    let bytes = bytes.trim_ascii_start();
    let bare = wrapping::bare_message(bytes);
    let message = Entity::parse(&bare);
    if was_deleted(&message) {
        return Err(Fault::Unsupported("a message that was deleted in Thunderbird".to_owned()));
    }
    let body = Body::read(&message)?;
    let charset = body.charset.as_deref();
    let decoded = |value| encodings::header(value, charset);
    let sender = message.header("from").or_else(|| message.header("sender"));
    let HeaderFields { fields, sources } = HeaderFields::of(&message, charset);
    let document = Document {
        kind: Kind::Message,
        own_id: message_ids::own_id(&message),
        title: message.header("subject").and_then(decoded),
        author: sender.and_then(decoded).and_then(|sender| address::author(&sender)),
        date: date_sent(&message).or_else(|| envelope::date(bytes)),
        text: body.text,
        references: message_ids::references(&message),
        thread: None,
        attachments: body.attachment_names,
        fields,
    };
    Ok(Parsed { document, sources, notes: body.notes })
}

fn was_deleted(message: &Entity) -> bool {
    let Some(status) = message.header_str("x-mozilla-status") else { return false };
    u16::from_str_radix(status, 16).is_ok_and(|flags| flags & MOZILLA_DELETED != 0)
}

/// When the message was sent or, failing that, when a server first saw it.
fn date_sent(message: &Entity) -> Option<i64> {
    let parse = |value: &[u8]| envelope::plausible_date(&String::from_utf8_lossy(value));
    if let Some(date) = DATE_HEADERS.iter().find_map(|name| parse(message.header(name)?)) {
        return Some(date);
    }
    // Each server adds its `Received` header at the top, and ends it with a semicolon and the date.
    let mut earliest_first = message.headers.iter().rev().filter(|header| header.is("received"));
    earliest_first.find_map(|header| {
        let semicolon = memchr::memrchr(b';', header.value)?;
        parse(&header.value[semicolon + 1..])
    })
}

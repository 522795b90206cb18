//! The headers of an Outlook message.
//!
//! Mail that came over the Internet keeps the headers that it arrived with, and those are the most
//! faithful. The properties supply whatever they lack.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::message::Message;
use super::{items, people, tags};
use crate::ingest::formats::mail::headers::{Entity, Header};
use crate::ingest::formats::mail::omission::Omission;
use crate::mail_header::{self, fits_in_brackets};

/// Exchange 2000 and 2003 put this line above the headers.
const EXCHANGE_BANNER: &str = "Microsoft Mail Internet Headers";

/// The lines of all headers but those that describe the body.
pub fn headers(message: &Message) -> String {
    let transport_headers = message.properties.text(tags::TRANSPORT_HEADERS).unwrap_or_default();
    let mut received = transport_headers.trim_start();
    if received.starts_with(EXCHANGE_BANNER) {
        received = received.split_once('\n').map_or("", |(_, rest)| rest.trim_start());
    }
    let mut received = Entity::parse(received.as_bytes()).headers;
    let own = from_properties(message);
    let has_own = |name: &str| own.iter().any(|(own, _)| *own == name);
    received.retain(|header| {
        // The subject is as the user last saw it, and they may have changed it.
        let is_outdated = header.is("subject") && has_own("Subject");
        let lacks_address = header.is("from") && !header.value.contains(&b'@') && has_own("From");
        !header.value.is_empty() && !describes_body(header) && !is_outdated && !lacks_address
    });

    let mut lines = String::new();
    for header in &received {
        let value = String::from_utf8_lossy(header.value);
        let parts: Vec<&str> = value.split(['\r', '\n']).map(str::trim).collect();
        let parts: Vec<&str> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        lines.push_str(&format!("{}: {}\n", header.name, parts.join("\n ")));
    }
    for (name, value) in &own {
        if !received.iter().any(|header| header.is(name)) {
            lines.push_str(&format!("{name}: {value}\n"));
        }
    }
    lines
}

/// Such headers tell of the MIME parts that Outlook has taken apart.
fn describes_body(header: &Header) -> bool {
    header.is("mime-version") || header.name.to_ascii_lowercase().starts_with("content-")
}

fn from_properties(message: &Message) -> Vec<(&'static str, String)> {
    let properties = &message.properties;
    let ids = |id: u16| message_ids(&properties.line(id)?);
    let text = |value: Option<String>| value.map(|value| mail_header::text(&value));
    let times = [tags::SUBMIT_TIME, tags::DELIVERY_TIME, tags::CREATION_TIME];
    let date = items::appointment_time(message)
        .or_else(|| times.into_iter().find_map(|id| properties.time(id)));
    let subject = message.subject().or_else(|| properties.line(tags::DISPLAY_NAME));
    let conversation = properties.bytes(tags::CONVERSATION_INDEX);
    let categories = properties.lines(tags::CATEGORIES).into_iter().reduce(|a, b| a + ", " + &b);
    let importance = match properties.number(tags::IMPORTANCE) {
        Some(0) => Some("low"),
        Some(2) => Some("high"),
        _ => None,
    };
    let damage = if message.has_damage() { Some(Omission::Damaged.label()) } else { None };
    let headers = [
        ("From", people::author(message)),
        ("Sender", people::sender(message)),
        ("To", people::recipients(message, 1, tags::DISPLAY_TO)),
        ("Cc", people::recipients(message, 2, tags::DISPLAY_CC)),
        ("Bcc", people::recipients(message, 3, tags::DISPLAY_BCC)),
        ("Subject", text(subject)),
        ("Date", date.and_then(mail_header::date)),
        ("Message-ID", ids(tags::MESSAGE_ID)),
        ("In-Reply-To", ids(tags::IN_REPLY_TO)),
        ("References", ids(tags::REFERENCES)),
        ("Thread-Topic", text(properties.line(tags::CONVERSATION_TOPIC))),
        ("Thread-Index", conversation.map(|index| BASE64_STANDARD.encode(index))),
        ("Keywords", text(categories)),
        ("Importance", importance.map(str::to_owned)),
        ("Item-Type", items::item_type(message).map(str::to_owned)),
        (Omission::FIELD, damage),
    ];
    headers.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

/// The ids in a property, each in brackets and on a line of its own.
fn message_ids(value: &str) -> Option<String> {
    let ids = value.split(['<', '>', ' ', ',']).filter(|id| fits_in_brackets(id));
    let lines: Vec<String> = ids.map(|id| format!("<{id}>")).collect();
    if lines.is_empty() { None } else { Some(lines.join("\n ")) }
}

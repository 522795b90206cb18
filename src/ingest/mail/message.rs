//! One message to one document.

use anyhow::Result;

use super::headers::Headers;
use super::{address, encodings, mime};
use crate::document::{Document, Kind};
use crate::ingest::{DateOrder, Parsed, date};

/// How the names of headers start that only carry a message, or only matter to programs.
const TRANSPORT: &[&str] = &[
    "received",
    "content-",
    "mime-",
    "path",
    "xref",
    "lines",
    "return-path",
    "dkim-",
    "arc-",
    "domainkey-",
    "authentication-",
    "autocrypt",
    "face",
    "errors-to",
    "precedence",
    "thread-index",
    "list-help",
    "list-post",
    "list-subscribe",
    "list-unsubscribe",
    "list-archive",
    "x-received",
    "x-face",
    "x-google-",
    "x-gm-message",
    "x-gm-gg",
    "x-ms-",
    "x-microsoft-",
    "x-forefront-",
    "x-exchange-",
    "x-ymail-",
    "x-ironport-",
    "ironport-",
    "x-proofpoint-",
    "x-spam-report",
    "x-sg-",
    "x-mozilla-status",
    "x-uid",
    "x-trace",
];

/// Gmail's labels for the state of a message, which say nothing about where it belongs.
const STATES: [&str; 5] = ["Unread", "Opened", "Important", "Starred", "Archived"];

/// Reads an RFC 5322 message.
pub fn parse(bytes: &[u8]) -> Result<Parsed> {
    let (headers, body) = Headers::split(bytes);
    let content = mime::read(&headers, body)?;
    let decoded = |value| encodings::header(value, content.charset.as_deref());
    let mut document = Document {
        kind: Kind::Message,
        own_id: headers.get("message-id").and_then(own_id),
        title: headers.get("subject").and_then(decoded),
        author: headers
            .get("from")
            .or_else(|| headers.get("sender"))
            .and_then(decoded)
            .and_then(|from| address::author(&from)),
        date: sent(&headers),
        references: references(&headers),
        text: content.text,
        attachments: content.attachments,
        ..Document::default()
    };
    let (mut labels, mut groups) = (Vec::new(), Vec::new());
    for &(name, value) in &headers.0 {
        let is = |known: &&str| known.eq_ignore_ascii_case(name);
        let starts = |start: &&str| {
            name.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start))
        };
        if ["from", "date", "subject", "message-id", "references", "in-reply-to"].iter().any(is)
            || TRANSPORT.iter().any(starts)
        {
            continue;
        }
        let (name, Some(value)) = (name.to_ascii_lowercase(), decoded(value)) else { continue };
        match name.as_str() {
            "x-gmail-labels" => {
                labels.extend(comma_separated(&value));
                continue;
            }
            "newsgroups" => groups.extend(comma_separated(&value)),
            // Anything else this long is a signature or a filter's report.
            "to" | "cc" | "bcc" => {}
            _ if value.len() > 500 => continue,
            _ => {}
        }
        document.fields.push((name, value));
    }
    document.fields.extend(labels.iter().map(|label| ("labels".to_owned(), label.clone())));
    labels.retain(|label| !STATES.contains(&label.as_str()));
    labels
        .sort_by_key(|label| (label.starts_with("Category "), label == "Inbox" || label == "Sent"));
    Ok(Parsed {
        document,
        sources: if labels.is_empty() { groups } else { labels },
        notes: content.notes,
    })
}

/// The items of a list, which may be quoted to hold commas.
fn comma_separated(list: &str) -> Vec<String> {
    let mut quoted = false;
    let items = list.split(|c| {
        quoted ^= c == '"';
        c == ',' && !quoted
    });
    items
        .map(|item| item.trim().trim_matches('"').to_owned())
        .filter(|item| !item.is_empty())
        .collect()
}

/// When the message was sent or, failing that, when a server first saw it.
fn sent(headers: &Headers) -> Option<i64> {
    let parse = |value: &[u8]| {
        date::parse(&String::from_utf8_lossy(value), None::<DateOrder>)
            .filter(|&date| date > 86_400)
    };
    let named = ["date", "nntp-posting-date", "injection-date", "delivery-date"];
    named.iter().find_map(|name| parse(headers.get(name)?)).or_else(|| {
        let mut received =
            headers.0.iter().rev().filter(|header| header.0.eq_ignore_ascii_case("received"));
        received.find_map(|(_, value)| parse(&value[memchr::memrchr(b';', value)? + 1..]))
    })
}

/// The ids between angle brackets, without the white space that folding puts in them.
fn ids(value: &[u8]) -> impl Iterator<Item = String> {
    let mut rest = value;
    std::iter::from_fn(move || {
        loop {
            let end = memchr::memchr(b'>', rest)?;
            let inside = memchr::memrchr(b'<', &rest[..end]).map(|start| &rest[start + 1..end]);
            rest = &rest[end + 1..];
            if let Some(id) = inside.and_then(id) {
                return Some(id);
            }
        }
    })
}

fn id(bytes: &[u8]) -> Option<String> {
    let mut id = String::from_utf8_lossy(bytes).into_owned();
    if bytes.iter().fold(false, |found, &byte| found | (byte <= b' ')) {
        id.retain(|c| c > ' ');
    }
    (!id.is_empty()).then_some(id)
}

fn own_id(value: &[u8]) -> Option<String> {
    let bare = || id(value.strip_prefix(b"<").unwrap_or(value)).filter(|_| !value.contains(&b'>'));
    ids(value).next().or_else(bare)
}

fn references(headers: &Headers) -> Vec<String> {
    let mut references: Vec<String> = headers.get("references").into_iter().flat_map(ids).collect();
    // Old programs also put the parent's author in In-Reply-To, in the same brackets.
    if let Some(parent) = headers.get("in-reply-to").and_then(|value| ids(value).next())
        && !references.contains(&parent)
    {
        references.push(parent);
    }
    references
}

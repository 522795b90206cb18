//! One message to one document.

use anyhow::{Result, ensure};

use super::headers::Headers;
use super::{address, encodings, mime};
use crate::document::{Document, Kind};
use crate::ingest::Parsed;
use crate::ingest::text::date;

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

/// The flag on a message that stays in its mailbox only until that is compacted.
const MOZILLA_DELETED: u16 = 8;

/// Reads an RFC 5322 message.
pub fn parse(bytes: &[u8]) -> Result<Parsed> {
    let (headers, body) = Headers::split(bytes);
    let status = headers
        .get("x-mozilla-status")
        .and_then(|status| u16::from_str_radix(str::from_utf8(status).ok()?, 16).ok());
    ensure!(
        status.is_none_or(|status| status & MOZILLA_DELETED == 0),
        "a message that was deleted in Thunderbird"
    );
    let content = mime::read(&headers, body)?;
    let decoded = |value| encodings::header(value, content.charset.as_deref());
    let mut document = Document {
        kind: Kind::Message,
        own_id: all_ids(&headers, "message-id").into_iter().next(),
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

/// When the message was sent or, failing that, when a server first saw it. A date at or before the
/// start of 1970 comes of a clock that was never set.
fn sent(headers: &Headers) -> Option<i64> {
    let parse = |value: &[u8]| {
        date::parse(&String::from_utf8_lossy(value), None).filter(|&date| date > 86_400)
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

/// The ids in a header, from programs that leave out the brackets too.
fn all_ids(headers: &Headers, name: &str) -> Vec<String> {
    let value = headers.get(name).unwrap_or_default();
    if value.contains(&b'>') {
        return ids(value).collect();
    }
    let words = value
        .strip_prefix(b"<")
        .unwrap_or(value)
        .split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty());
    // Anything else is prose, such as "Message from ann@example.org of Monday".
    let is_bare = words.clone().nth(1).is_none() || words.clone().all(|word| word.contains(&b'@'));
    words.filter(|_| is_bare).filter_map(id).collect()
}

fn references(headers: &Headers) -> Vec<String> {
    let mut references = all_ids(headers, "references");
    // Old programs also put the parent's author in In-Reply-To, in the same brackets.
    if let Some(parent) = all_ids(headers, "in-reply-to").into_iter().next()
        && !references.contains(&parent)
    {
        references.push(parent);
    }
    references
}

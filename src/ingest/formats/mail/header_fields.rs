//! The headers that become a document's fields, and the sources that they name.

use super::headers::{Entity, Header};
use super::parameters::split_unquoted;
use super::{encodings, labels};

/// The headers that have a place of their own in a document.
const ALREADY_USED: [&str; 6] =
    ["from", "date", "subject", "message-id", "references", "in-reply-to"];

/// How the names of headers start that only carry a message, or only matter to programs.
const TRANSPORT_PREFIXES: &[&str] = &[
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

/// A longer value is a signature or a filter's report, unless it lists recipients or newsgroups.
const MAX_VALUE_BYTES: usize = 500;

pub struct HeaderFields {
    /// The headers' names in lower case, with their decoded values.
    pub fields: Vec<(String, String)>,
    /// The message's Gmail labels, or else its newsgroups.
    pub sources: Vec<String>,
}

impl HeaderFields {
    /// `charset` is that of the message's body.
    pub fn of(message: &Entity, charset: Option<&str>) -> Self {
        let mut fields = Vec::new();
        let mut labels = Vec::new();
        let mut newsgroups = Vec::new();
        let is_kept = |header: &&Header| is_field(header) || marks_automatic_mail(header, message);
        for header in message.headers.iter().filter(is_kept) {
            let Some(value) = encodings::header(header.value, charset) else { continue };
            let name = header.name.to_ascii_lowercase();
            match name.as_str() {
                "x-gmail-labels" => labels.extend(comma_separated(&value)),
                "newsgroups" => {
                    newsgroups.extend(comma_separated(&value));
                    fields.push((name, value));
                }
                "to" | "cc" | "bcc" => fields.push((name, value)),
                _ if value.len() <= MAX_VALUE_BYTES => fields.push((name, value)),
                _ => {}
            }
        }
        for label in &labels {
            fields.push(("labels".to_owned(), label.clone()));
        }
        let labels = labels::sources(labels);
        Self { fields, sources: if labels.is_empty() { newsgroups } else { labels } }
    }
}

fn is_field(header: &Header) -> bool {
    let has_prefix = |prefix: &&str| {
        header.name.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    };
    !ALREADY_USED.iter().any(|name| header.is(name)) && !TRANSPORT_PREFIXES.iter().any(has_prefix)
}

/// Whether a transport header shows a bounce, a report, or a list that nobody can write to.
fn marks_automatic_mail(header: &Header, message: &Entity) -> bool {
    if header.is("list-unsubscribe") {
        let takes_posts = message.header("list-post").is_some_and(|value| value.contains(&b'<'));
        return !takes_posts && message.header("mailing-list").is_none();
    }
    let report = b"multipart/report";
    let is_report =
        header.value.get(..report.len()).is_some_and(|own| own.eq_ignore_ascii_case(report));
    (header.is("content-type") && is_report) || (header.is("return-path") && header.value == b"<>")
}

fn comma_separated(list: &str) -> Vec<String> {
    let items = split_unquoted(list, ',').map(|item| item.trim_matches('"'));
    items.filter(|item| !item.is_empty()).map(str::to_owned).collect()
}

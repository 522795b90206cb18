//! A mail message for a document that has no original message.

use xxhash_rust::xxh3::xxh3_64;

use crate::browse::{Kind, Record};
use crate::mail_header::{self, display_name, fits_in_brackets};

/// A message with a document's title, author, date and text.
pub fn compose_message(record: &Record) -> Vec<u8> {
    let document = &record.document;
    let mut lines = Vec::new();
    if let Some(author) = &document.author {
        lines.push(format!("From: {}", sender(author)));
    }
    if let Some(title) = &document.title {
        lines.push(format!("Subject: {}", mail_header::text(title)));
    }
    if let Some(date) = document.date.and_then(mail_header::date) {
        lines.push(format!("Date: {date}"));
    }
    lines.push(format!("Message-ID: <{}>", message_id(record)));
    if let Some(parent) = document.references.last()
        && fits_in_brackets(parent)
    {
        lines.push(format!("In-Reply-To: <{parent}>"));
    }
    lines.push("MIME-Version: 1.0".into());
    lines.push("Content-Type: text/plain; charset=utf-8".into());
    lines.push("Content-Transfer-Encoding: 8bit".into());
    format!("{}\n\n{}\n", lines.join("\n"), document.text.trim_end_matches('\n')).into_bytes()
}

fn message_id(record: &Record) -> String {
    if record.document.kind == Kind::Message
        && let Some(id) = &record.document.own_id
        && fits_in_brackets(id)
    {
        return id.clone();
    }
    format!("{:016x}@buckshot.invalid", xxh3_64(record.id.as_bytes()))
}

fn sender(author: &str) -> String {
    if let Some((name, address)) = author.strip_suffix('>').and_then(|rest| rest.rsplit_once(" <"))
        && fits_in_brackets(address)
    {
        return format!("{} <{address}>", display_name(name));
    }
    if fits_in_brackets(author) && author.contains('@') {
        return author.to_owned();
    }
    display_name(author)
}

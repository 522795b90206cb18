//! What one message shows of whether a program wrote it. `build::robots` weighs that evidence.

use crate::analysis::{TextShape, hash_of_parts, name_hashes};
use crate::document::Kind;
use crate::index::{DocumentHead, MessageTraits, link_hash};

/// By convention, nobody reads or writes the mail of an address that has one of these before its
/// `@`, punctuation aside.
const UNATTENDED: [&str; 4] = ["daemon", "postmaster", "noreply", "donotreply"];
/// Bulk mailers make up an address for each message. Its part before the `@` is at least this long,
/// and has digits.
const MIN_GENERATED_BYTES: usize = 24;

pub fn traits_of(head: &DocumentHead, shape: impl FnOnce() -> TextShape) -> MessageTraits {
    if head.kind != Kind::Message {
        return MessageTraits::default();
    }
    let shape = shape();
    let author = head.author.unwrap_or_default();
    let address = author.rsplit('<').next().unwrap_or_default().trim_end_matches('>');
    let address = address.to_lowercase();
    let (user, domain) = address.rsplit_once('@').unwrap_or((&address, &address));
    let is_generated = user.len() >= MIN_GENERATED_BYTES && user.contains(char::is_numeric);
    let sender = link_hash(head.author.and(Some(if is_generated { domain } else { &address })));

    // A message that opens with its sender's name may be nothing but a signature.
    let opens_with_name =
        shape.first_word.is_some_and(|word| name_hashes(author).first() == Some(&word));
    let opening = match (shape.first_line, shape.second_line) {
        (Some(first), Some(second)) if first != second && !opens_with_name => key(&[first, second]),
        _ => 0,
    };
    let key_with_sender = |shape: Option<u64>| shape.map_or(0, |shape| key(&[sender, shape]));
    let is_automatic = shape.is_digest
        || has_automatic_header(head)
        // A bounce quotes what it returns, and may reach a list.
        || user == "mailer-daemon"
        || (!shape.quotes && is_unattended(user) && !has_field(head, "list-id"));
    MessageTraits {
        sender: sender as u32,
        domain: link_hash(Some(domain)) as u32,
        opening,
        first_line: key_with_sender(shape.first_line),
        title: key_with_sender(shape.title),
        mailer: bulk_mailer(head).map_or(0, |host| key(&[link_hash(Some(host))])),
        quotes: shape.quotes.into(),
        is_automatic: is_automatic.into(),
    }
}

/// A hash that is never 0.
fn key(parts: &[u64]) -> u32 {
    (hash_of_parts(parts) as u32).max(1)
}

fn is_unattended(user: &str) -> bool {
    let letters: String = user.chars().filter(char::is_ascii_alphabetic).collect();
    UNATTENDED.iter().any(|sign| letters.contains(sign))
}

pub fn has_field(head: &DocumentHead, name: &str) -> bool {
    head.fields.iter().any(|&(own, _)| own == name)
}

/// The host that a message says to unsubscribe at. The mail reader keeps that header only for a list
/// that names no address to write to.
fn bulk_mailer<'a>(head: &DocumentHead<'a>) -> Option<&'a str> {
    let &(_, value) = head.fields.iter().find(|&&(name, _)| name == "list-unsubscribe")?;
    let (_, rest) = value.split_once('@').or_else(|| value.split_once("://"))?;
    rest.split(['/', '?', '>']).next()
}

/// Whether a standard header says that no person sent the message.
fn has_automatic_header(head: &DocumentHead) -> bool {
    head.fields.iter().any(|&(name, value)| match name {
        // RFC 3834.
        "auto-submitted" => value.to_ascii_lowercase().starts_with("auto"),
        // RFC 5321: what must not be answered, even by a bounce.
        "return-path" => value == "<>",
        // RFC 6522: reports of delivery, reading and abuse.
        "content-type" => value.to_ascii_lowercase().starts_with("multipart/report"),
        _ => false,
    })
}

//! The hashes by which a document is told from others, merged with its copies and threaded. Ids are
//! made from them, so they are part of the format.

use xxhash_rust::xxh3::xxh3_64;

use super::thread_subject::{is_placeholder, plain_words, ticket_tags};
use crate::analysis::{Subject, is_rule};
use crate::document::{Document, Kind};
use crate::index::{Facts, StoredDate, link_hash};

/// A last paragraph that is longer than this is prose that happens to speak of a list.
const MAX_FOOTER_BYTES: usize = 600;
/// What the footers that list servers add have in common.
const FOOTER_SIGNS: [&str; 3] = ["subscri", "mailing list", "listinfo"];

pub fn facts_of(document: &Document) -> Facts {
    let subject = Subject::of(document);
    let plain_subject = plain_words(subject.bare);
    let content = content_hash(document);
    let identity = match document.kind {
        Kind::Message => message_identity(document, &plain_subject),
        Kind::Record | Kind::File => content,
    };
    let root = document.thread.as_ref().or(document.references.first());
    let subject_words = if is_placeholder(subject, &plain_subject) {
        0
    } else {
        plain_subject.split_whitespace().count()
    };
    let mut thread_subject = plain_subject;
    for tag in ticket_tags(subject) {
        // Replies repeat a tag.
        let tag = format!("[{}]", plain_words(tag));
        if !thread_subject.contains(&tag) {
            thread_subject.push_str(&tag);
        }
    }
    Facts {
        content,
        identity,
        own_id: link_hash(document.own_id.as_deref()),
        parent: link_hash(document.references.last().map(String::as_str)),
        root: link_hash(root.map(String::as_str)),
        author: link_hash(document.author.as_deref()),
        date: StoredDate::new(document.date),
        subject: link_hash(Some(&thread_subject)) as u32,
        subject_words: u8::try_from(subject_words).unwrap_or(u8::MAX),
        is_reply: subject.is_reply.into(),
        kind: document.kind as u16,
    }
}

/// What the copies of a message share even under different Message-IDs: all that a reader sees of
/// it. `None` if it lacks a date or a sender, without which equal texts prove nothing.
pub fn twin_key(document: &Document) -> Option<u64> {
    if document.kind != Kind::Message {
        return None;
    }
    let mut hasher = SequenceHasher::starting_with(Some(document.date?));
    hasher.add_text(Some(document.author.as_deref()?));
    hasher.add_text(document.title.as_deref());
    hasher.add_text(Some(document.text.trim()));
    let recipients = document.field("to").chain(document.field("cc"));
    for part in recipients.chain(document.attachments.iter().map(String::as_str)) {
        hasher.add_text(Some(part));
    }
    Some(hasher.finish().max(1))
}

/// Hashes a sequence of values, the same on every platform.
struct SequenceHasher {
    bytes: Vec<u8>,
}

impl SequenceHasher {
    fn starting_with(date: Option<i64>) -> Self {
        Self { bytes: StoredDate::new(date).to_le_bytes().to_vec() }
    }

    fn add_number(&mut self, number: u64) {
        self.bytes.extend(number.to_le_bytes());
    }

    fn add_text(&mut self, text: Option<&str>) {
        self.add_number(link_hash(text));
    }

    fn add_without_white_space(&mut self, text: &str) {
        let mut end = self.bytes.len();
        self.bytes.resize(end + text.len(), 0);
        // Every byte is copied, and white space is then overwritten. That saves a branch that the
        // processor could not predict.
        for byte in text.bytes() {
            self.bytes[end] = byte;
            end += usize::from(byte > b' ');
        }
        self.bytes.truncate(end);
    }

    fn finish(self) -> u64 {
        xxh3_64(&self.bytes)
    }
}

fn content_hash(document: &Document) -> u64 {
    // Every field is named, so that a new one does not compile until it is hashed or left out.
    let Document {
        kind,
        own_id,
        title,
        author,
        date,
        text,
        references,
        thread,
        attachments,
        fields,
    } = document;
    let mut hasher = SequenceHasher::starting_with(*date);
    hasher.add_number(*kind as u64);
    hasher.add_number(references.len() as u64);
    for part in [own_id, title, author, thread] {
        hasher.add_text(part.as_deref());
    }
    for part in references.iter().chain(attachments) {
        hasher.add_text(Some(part));
    }
    hasher.add_text(Some(text));
    for (name, value) in fields {
        hasher.add_text(Some(name));
        hasher.add_text(Some(value));
    }
    hasher.finish()
}

/// What all copies of a message share, whichever list passed them on. Lists and archives rewrap
/// lines, so white space does not count.
fn message_identity(message: &Document, subject: &str) -> u64 {
    let mut hasher = SequenceHasher::starting_with(message.date);
    hasher.add_text(message.own_id.as_deref());
    hasher.add_text(Some(subject));
    if message.own_id.is_some() {
        hasher.add_without_white_space(without_footer(&message.text));
    } else {
        // Without a Message-ID there is less to go by, so the author and the whole text must agree.
        hasher.add_text(message.author.as_deref());
        for name in &message.attachments {
            hasher.add_text(Some(name));
        }
        hasher.add_without_white_space(&message.text);
    }
    hasher.finish()
}

/// The text above its first rule, without a last paragraph that speaks of a list.
fn without_footer(text: &str) -> &str {
    let text = above_first_rule(text.trim()).trim_end();
    match text.rsplit_once("\n\n") {
        Some((above, last)) if is_list_footer(last) => above,
        _ => text,
    }
}

fn above_first_rule(text: &str) -> &str {
    for line_end in memchr::memchr_iter(b'\n', text.as_bytes()) {
        let rest = &text[line_end + 1..];
        if !rest.as_bytes().first().is_some_and(u8::is_ascii_punctuation) {
            continue;
        }
        let line = rest.split_once('\n').map_or(rest, |(line, _)| line).trim_end();
        // Three dashes stand between a patch's description and its changes.
        if is_rule(line) && line != "---" {
            return &text[..line_end];
        }
    }
    text
}

fn is_list_footer(paragraph: &str) -> bool {
    if paragraph.len() >= MAX_FOOTER_BYTES {
        return false;
    }
    let paragraph = paragraph.to_ascii_lowercase();
    FOOTER_SIGNS.iter().any(|sign| paragraph.contains(sign))
}

//! The hashes by which a document is told from others, merged with its copies and threaded.

use xxhash_rust::xxh3::xxh3_64;

use crate::analysis::{Subject, is_rule, words};
use crate::document::{Document, Kind};
use crate::index::{Facts, NO_DATE, link_hash as hash};

/// Hashes a sequence of texts, the same on every platform.
#[derive(Default)]
struct Digest(Vec<u8>);

impl Digest {
    fn add(&mut self, text: Option<&str>) -> &mut Self {
        self.0.extend(hash(text).to_le_bytes());
        self
    }

    fn finish(&self) -> u64 {
        xxh3_64(&self.0)
    }
}

pub fn facts(document: &Document) -> Facts {
    let subject = Subject::of(document);
    let bare = subject.bare.to_lowercase();
    let subject_words: Vec<&str> = words(&bare).map(|(range, _)| &bare[range]).collect();
    let plain_subject = subject_words.join(" ");
    let date = document.date.unwrap_or(NO_DATE);
    let content = content(document, date);
    let identity = match document.kind {
        Kind::Message => identity(document, &plain_subject, date),
        Kind::Record | Kind::File => content,
    };
    Facts {
        content,
        identity,
        own_id: hash(document.own_id.as_deref()),
        parent: hash(document.references.last().map(String::as_str)),
        root: hash(document.references.first().or(document.thread.as_ref()).map(String::as_str)),
        author: hash(document.author.as_deref()),
        date,
        subject: hash(Some(&plain_subject)) as u32,
        subject_words: subject_words.len().min(255) as u8,
        is_reply: subject.is_reply.into(),
        kind: document.kind as u16,
    }
}

fn content(document: &Document, date: i64) -> u64 {
    let Document {
        kind,
        own_id,
        title,
        author,
        date: _,
        text,
        references,
        thread,
        attachments,
        fields,
    } = document;
    let mut digest =
        Digest([date, *kind as i64, references.len() as i64].map(i64::to_le_bytes).concat());
    for part in [own_id, title, author, thread] {
        digest.add(part.as_deref());
    }
    let fields = fields.iter().flat_map(|(name, value)| [name, value]);
    for part in references.iter().chain(attachments).chain([text]).chain(fields) {
        digest.add(Some(part));
    }
    digest.finish()
}

/// What all copies of a message share, whichever list passed them on. Without a Message-ID there
/// is less to go by, so the author and the whole text must agree.
fn identity(message: &Document, subject: &str, date: i64) -> u64 {
    let mut digest = Digest(date.to_le_bytes().to_vec());
    digest.add(message.own_id.as_deref()).add(Some(subject));
    let text = match message.own_id {
        Some(_) => without_footer(&message.text),
        None => {
            digest.add(message.author.as_deref());
            for name in &message.attachments {
                digest.add(Some(name));
            }
            &message.text
        }
    };
    // Lists and archives rewrap lines, so white space does not count.
    let start = digest.0.len();
    digest.0.resize(start + text.len(), 0);
    let mut end = start;
    for byte in text.bytes() {
        digest.0[end] = byte;
        end += usize::from(byte > b' ');
    }
    digest.0.truncate(end);
    digest.finish()
}

/// The text above its first rule, or else above a last paragraph that speaks of a list.
fn without_footer(text: &str) -> &str {
    let text = text.trim();
    let mut ends = memchr::memchr_iter(b'\n', text.as_bytes());
    let line_at = |start: usize| text[start..].split('\n').next().unwrap_or_default().trim_end();
    let may_be_rule = |start: usize| text.as_bytes()[start].is_ascii_punctuation();
    // Three dashes stand between a patch's description and its changes.
    let rule = ends.find(|&end| {
        may_be_rule(end + 1) && is_rule(line_at(end + 1)) && line_at(end + 1) != "---"
    });
    let text = text[..rule.unwrap_or(text.len())].trim_end();
    match text.rsplit_once("\n\n") {
        Some((above, last)) if last.len() < 600 && speaks_of_a_list(last) => above,
        _ => text,
    }
}

fn speaks_of_a_list(paragraph: &str) -> bool {
    let paragraph = paragraph.to_ascii_lowercase();
    ["subscri", "mailing list", "listinfo"].iter().any(|sign| paragraph.contains(sign))
}

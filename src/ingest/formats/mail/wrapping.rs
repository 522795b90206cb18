//! What mbox and Apple Mail put around a message, and the form that news had before headers.

use std::borrow::Cow;
use std::sync::LazyLock;

use memchr::memmem::{self, Finder};

use super::envelope::{EnvelopeRule, split_envelope, without_earlier_envelopes};
use super::{dates, headers, translated};
use crate::ingest::text::lines::split_line;

static ESCAPED_FROM: LazyLock<Finder> = LazyLock::new(|| Finder::new(">From "));

/// The message inside mbox or emlx wrapping, if that is what the bytes are.
pub fn unwrapped(bytes: &[u8]) -> Option<Cow<'_, [u8]>> {
    if EnvelopeRule::of_mailbox(bytes).is_some() {
        return Some(unescaped(split_envelope(bytes).1));
    }
    let after_envelopes = without_earlier_envelopes(bytes);
    if after_envelopes.len() < bytes.len() && headers::evidence(after_envelopes) > 0 {
        return Some(Cow::Borrowed(after_envelopes));
    }
    if let Some(message) = emlx_message(bytes) {
        return Some(Cow::Borrowed(message));
    }
    first_news_article(bytes).or_else(|| translated::with_english_headers(bytes)).map(Cow::Owned)
}

/// An article of A News, from about 1980, with headers. It has five lines in their place: `A` and
/// its id, its newsgroups, its author's path, its date and its title.
fn first_news_article(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut lines = bytes.strip_prefix(b"A")?.splitn(6, |&byte| byte == b'\n');
    let mut next = || lines.next().map(<[u8]>::trim_ascii_end);
    let [id, newsgroups, path, date, title] = [next()?, next()?, next()?, next()?, next()?];
    let is_word = |line: &[u8]| !line.is_empty() && line.iter().all(u8::is_ascii_graphic);
    let is_article = [id, newsgroups, path].into_iter().all(is_word)
        && id.contains(&b'.')
        && date.contains(&b':')
        && dates::plausible(date).is_some();
    if !is_article {
        return None;
    }
    let mut message = Vec::new();
    let names = ["Article-I.D.", "Newsgroups", "From", "Date", "Subject"];
    for (name, value) in names.into_iter().zip([id, newsgroups, path, date, title]) {
        message.extend([name.as_bytes(), b": ", value, b"\n"].concat());
    }
    message.push(b'\n');
    message.extend_from_slice(lines.next().unwrap_or_default());
    Some(message)
}

/// The message that the bytes hold, whether or not it is wrapped.
pub fn bare_message(bytes: &[u8]) -> Cow<'_, [u8]> {
    unwrapped(bytes).unwrap_or(Cow::Borrowed(bytes))
}

/// Takes one `>` off each escaped `From ` line.
fn unescaped(message: &[u8]) -> Cow<'_, [u8]> {
    let mut plain = Vec::new();
    let mut copied_to = 0;
    for at in ESCAPED_FROM.find_iter(message) {
        let before_quotes = message[..at].iter().rfind(|&&byte| byte != b'>');
        if before_quotes == Some(&b'\n') {
            plain.extend_from_slice(&message[copied_to..at]);
            copied_to = at + 1;
        }
    }
    if copied_to == 0 {
        return Cow::Borrowed(message);
    }
    plain.extend_from_slice(&message[copied_to..]);
    Cow::Owned(plain)
}

/// Apple Mail writes a line with the message's length, the message, and then a property list.
fn emlx_message(bytes: &[u8]) -> Option<&[u8]> {
    let (line, rest) = split_line(bytes);
    let length: usize = str::from_utf8(line).ok()?.trim_end().parse().ok()?;
    if headers::evidence(rest) == 0 {
        return None;
    }
    if rest.get(length..).is_some_and(|after| after.starts_with(b"<?xml")) {
        return Some(&rest[..length]);
    }
    // The length is wrong once a tool has changed the line endings.
    let end = property_list_start(rest).unwrap_or(rest.len());
    Some(&rest[..end])
}

fn property_list_start(bytes: &[u8]) -> Option<usize> {
    let doctype = memmem::rfind(bytes, b"<!DOCTYPE plist")?;
    memmem::rfind(&bytes[..doctype], b"<?xml")
}

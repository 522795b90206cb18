//! Documents as an mbox file or a Maildir.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use jiff::Timestamp;

use super::maildir::MaildirDraft;
use super::message::compose_message;
use crate::browse::{BASKET, Row, View};
use crate::mail_header;
use crate::progress::Progress;
use crate::text::counted;

/// Writes an mbox file, and returns what kept originals from being read.
pub fn write_mbox(
    view: &View,
    out: &mut dyn Write,
    progress: &Progress,
) -> anyhow::Result<Vec<String>> {
    for_each_message(view, progress, |row, message| {
        append_to_mbox(message, view.collection().date(row), out)
    })
}

/// Writes a message in the mboxrd dialect, whose escapes can be undone exactly.
fn append_to_mbox(message: &[u8], date: Option<i64>, out: &mut dyn Write) -> io::Result<()> {
    let moment = date.and_then(|date| Timestamp::from_second(date).ok()).unwrap_or_default();
    writeln!(out, "From MAILER-DAEMON {}", moment.strftime("%a %b %e %H:%M:%S %Y"))?;
    for line in message.split_inclusive(|&byte| byte == b'\n') {
        let marks = line.iter().take_while(|&&byte| byte == b'>').count();
        if line[marks..].starts_with(b"From ") {
            out.write_all(b">")?;
        }
        out.write_all(line)?;
    }
    if !message.ends_with(b"\n") {
        out.write_all(b"\n")?;
    }
    out.write_all(b"\n")
}

/// Writes a Maildir, and returns what kept originals from being read. The folder must be new or
/// empty, or else a Maildir that `may_add` allows adding to.
pub fn write_maildir(
    view: &View,
    folder: &Path,
    may_add: bool,
    progress: &Progress,
) -> anyhow::Result<Vec<String>> {
    let draft = MaildirDraft::new(folder, may_add)?;
    let collection = view.collection();
    let problems = for_each_message(view, progress, |row, message| {
        // The name comes from the document's id, so exporting it twice gives one file.
        let seconds = collection.date(row).unwrap_or(0).max(0);
        let name = format!("{seconds}.{:016x}.buckshot", collection.id_hash(row));
        draft.add(&name, message)
    })?;
    draft.deliver()?;
    Ok(problems)
}

/// Visits every document as a message: its original if it has one that can be read, and else one
/// that is composed from the index. Returns what kept originals from being read.
fn for_each_message(
    view: &View,
    progress: &Progress,
    mut write: impl FnMut(Row, &[u8]) -> io::Result<()>,
) -> anyhow::Result<Vec<String>> {
    let collection = view.collection();
    let annotations = collection.annotations();
    let mut records = collection.record_reader();
    let mut write_document = |row: Row, original: Option<Vec<u8>>| {
        progress.check()?;
        progress.advance(1);
        let message = match original {
            Some(original) => original,
            None => compose_message(&records.read(row)?),
        };
        let tags: Vec<&str> = annotations.tags_of(row).filter(|&tag| tag != BASKET).collect();
        anyhow::Ok(write(row, &with_keywords(message, &tags))?)
    };

    let mut messages = Vec::new();
    let mut others = Vec::new();
    for row in view.rows_in_source_order()? {
        if collection.is_message(row)? {
            messages.push(row);
        } else {
            others.push(row);
        }
    }
    let mut counts_by_problem = BTreeMap::<String, usize>::new();
    collection.for_each_original(&messages, |row, original| {
        if let Err(error) = &original {
            *counts_by_problem.entry(format!("{error:#}")).or_default() += 1;
        }
        write_document(row, original.ok())
    })?;
    for row in others {
        write_document(row, None)?;
    }

    let describe = |(problem, count)| {
        format!(
            "{problem}; {} written from the index, without attachments or the other headers",
            counted(count, "message")
        )
    };
    Ok(counts_by_problem.into_iter().map(describe).collect())
}

/// A message with tags in a first header of its own, where mail programs look for them.
fn with_keywords(message: Vec<u8>, tags: &[&str]) -> Vec<u8> {
    if tags.is_empty() {
        return message;
    }
    let first_line = message.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
    let line_end = if first_line.ends_with(b"\r\n") { "\r\n" } else { "\n" };
    let keywords: Vec<String> = tags.iter().map(|tag| mail_header::display_name(tag)).collect();
    let header = format!("X-Keywords: {}\n", keywords.join(",\n ")).replace('\n', line_end);
    [header.into_bytes(), message].concat()
}

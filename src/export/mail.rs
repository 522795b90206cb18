//! Messages as mbox and Maildir, and a message for a document that is not one.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use jiff::Timestamp;

use super::{AlreadyExists, Record};
use crate::document::Kind;

/// Writes a message in the mboxrd dialect, whose escapes can be undone exactly.
pub fn write_to_mbox(message: &[u8], date: Option<i64>, out: &mut dyn Write) -> io::Result<()> {
    let moment = date.and_then(|date| Timestamp::from_second(date).ok()).unwrap_or_default();
    writeln!(out, "From MAILER-DAEMON {}", moment.strftime("%a %b %e %H:%M:%S %Y"))?;
    for line in message.split_inclusive(|&byte| byte == b'\n') {
        let marks = line.iter().take_while(|&&byte| byte == b'>').count();
        if line[marks..].starts_with(b"From ") {
            out.write_all(b">")?;
        }
        out.write_all(line)?;
    }
    out.write_all(if message.ends_with(b"\n") { b"\n" } else { b"\n\n" })
}

/// A Maildir that messages are added to.
pub struct Maildir(PathBuf);

impl Maildir {
    /// An existing Maildir is taken only if `add` allows it, and any other folder only if it is empty.
    pub fn create(folder: &Path, add: bool) -> anyhow::Result<Self> {
        if folder.exists()
            && !fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none())
        {
            ensure!(add, AlreadyExists(folder.to_owned()));
            ensure!(
                folder.join("cur").is_dir(),
                "{} is not a Maildir, so it is left alone",
                folder.display()
            );
        }
        for name in ["cur", "new", "tmp"] {
            let mut private = fs::DirBuilder::new();
            std::os::unix::fs::DirBuilderExt::mode(&mut private, 0o700);
            private
                .recursive(true)
                .create(folder.join(name))
                .with_context(|| format!("cannot create {}", folder.display()))?;
        }
        Ok(Self(folder.to_owned()))
    }

    /// The name comes from the document's `key`, so exporting it twice gives one file.
    pub fn add(&self, message: &[u8], date: Option<i64>, key: u64) -> io::Result<()> {
        let name = format!("{}.{key:016x}.buckshot", date.unwrap_or(0).max(0));
        let draft = self.0.join("tmp").join(&name);
        OpenOptions::new()
            .write(true)
            .create(true)
            .truncate(true)
            .mode(0o600)
            .open(&draft)?
            .write_all(message)?;
        fs::rename(draft, self.0.join("cur").join(name + ":2,"))
    }
}

/// A header's value as one logical line, in encoded words (RFC 2047) unless it is short plain ASCII.
fn encoded(text: &str, is_plain: impl Fn(char) -> bool) -> String {
    if text.len() < 900
        && !text.contains("=?")
        && text.chars().all(|c| (' '..='~').contains(&c) && is_plain(c))
    {
        return text.to_owned();
    }
    let mut words = vec![String::new()];
    for character in
        text.chars().map(|character| if character.is_control() { ' ' } else { character })
    {
        let bytes = character.to_string().into_bytes();
        let spelled: String = match character {
            _ if character.is_ascii_alphanumeric() => character.into(),
            _ => bytes.iter().map(|byte| format!("={byte:02X}")).collect(),
        };
        match words.last_mut() {
            Some(word) if word.len() + spelled.len() <= 60 => word.push_str(&spelled),
            _ => words.push(spelled),
        }
    }
    words.iter().map(|word| format!("=?utf-8?q?{word}?=")).collect::<Vec<_>>().join("\n ")
}

fn is_token(text: &str) -> bool {
    !text.is_empty()
        && text.len() < 900
        && text.bytes().all(|byte| byte.is_ascii_graphic() && !b"<>".contains(&byte))
}

fn sender(author: &str) -> String {
    let phrase = |name: &str| {
        encoded(name, |character| character.is_ascii_alphanumeric() || " '-".contains(character))
    };
    match author.strip_suffix('>').and_then(|rest| rest.rsplit_once(" <")) {
        Some((name, address)) if is_token(address) => format!("{} <{address}>", phrase(name)),
        _ if is_token(author) && author.contains('@') => author.to_owned(),
        _ => phrase(author),
    }
}

/// A message with a document's title, author, date and text.
pub fn message_from(record: &Record) -> Vec<u8> {
    let document = &record.document;
    let own_id =
        document.own_id.clone().filter(|id| document.kind == Kind::Message && is_token(id));
    let made_id =
        || format!("{:016x}@buckshot.invalid", xxhash_rust::xxh3::xxh3_64(record.id.as_bytes()));
    let moment = document.date.and_then(|date| Timestamp::from_second(date).ok());
    let headers = [
        ("From", document.author.as_deref().map(sender)),
        ("Subject", document.title.as_ref().map(|title| encoded(title, |_| true))),
        ("Date", moment.map(|moment| moment.strftime("%a, %d %b %Y %H:%M:%S +0000").to_string())),
        ("Message-ID", Some(format!("<{}>", own_id.unwrap_or_else(made_id)))),
        (
            "In-Reply-To",
            document.references.last().filter(|id| is_token(id)).map(|id| format!("<{id}>")),
        ),
        ("MIME-Version", Some("1.0".into())),
        ("Content-Type", Some("text/plain; charset=utf-8".into())),
        ("Content-Transfer-Encoding", Some("8bit".into())),
    ];
    let head: String = headers
        .into_iter()
        .filter_map(|(name, value)| Some(format!("{name}: {}\n", value?)))
        .collect();
    format!("{head}\n{}\n", document.text.trim_end_matches('\n')).into_bytes()
}

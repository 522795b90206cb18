//! What the program reads from each kind of file, seen through `export --format jsonl`.

mod documents;
mod mail;
mod mail_bodies;
mod office;
mod outlook;
#[path = "../support/programs.rs"]
mod programs;
mod records;
mod wrapping;

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;

/// A scratch folder of sources.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        std::fs::create_dir(folder.path()).unwrap();
        folder
    }

    fn path(&self) -> PathBuf {
        self.0.path().join("club")
    }

    fn with(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
        self
    }

    fn command(&self, source: &Path) -> assert_cmd::Command {
        self.export_command(source, "jsonl")
    }

    fn export_command(&self, source: &Path, format: &str) -> assert_cmd::Command {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_buckshot"));
        for kind in ["CACHE", "CONFIG", "DATA", "STATE"] {
            command.env(format!("XDG_{kind}_HOME"), self.0.path().join(kind));
        }
        command.env("HOME", self.0.path()).timeout(std::time::Duration::from_secs(60));
        command.arg("export").arg(source).args(["--format", format]);
        command
    }

    fn read(&self) -> Export {
        self.read_with(&[])
    }

    fn read_with(&self, flags: &[&str]) -> Export {
        Export::of(self.command(&self.path()).args(flags))
    }
}

/// Exports a folder that holds only this file.
fn read(name: &str, bytes: impl AsRef<[u8]>) -> Export {
    Folder::new().with(name, bytes).read()
}

/// What one run of `export` printed.
#[derive(Debug)]
struct Export {
    documents: Vec<Value>,
    output: Vec<u8>,
    warnings: String,
    status: Option<i32>,
}

impl Export {
    fn of(command: &mut assert_cmd::Command) -> Self {
        let output = command.output().unwrap();
        let documents = serde_json::Deserializer::from_slice(&output.stdout)
            .into_iter()
            .map(Result::unwrap)
            .collect();
        let warnings = String::from_utf8_lossy(&output.stderr).into_owned();
        Self { documents, output: output.stdout, warnings, status: output.status.code() }
    }

    /// Checks the value of a key, such as `title` or `fields/to`, in every document, in any order.
    /// Null counts as an empty string.
    #[track_caller]
    fn has(&self, key: &str, expected: &[&str]) -> &Self {
        let text = |document: &Value| match document.pointer(&format!("/{key}")) {
            None | Some(Value::Null) => String::new(),
            Some(Value::String(text)) => text.clone(),
            Some(other) => other.to_string(),
        };
        let mut found: Vec<String> = self.documents.iter().map(text).collect();
        let mut expected = expected.to_vec();
        found.sort();
        expected.sort_unstable();
        assert_eq!(found, expected, "{key}, with warnings: {}", self.warnings);
        assert_eq!(self.status, Some(0));
        self
    }

    /// Checks that every document is in a thread, and how many threads there are.
    #[track_caller]
    fn has_threads(&self, count: usize) -> &Self {
        let threads: std::collections::HashSet<&str> =
            self.documents.iter().map(|document| document["thread"].as_str().unwrap()).collect();
        assert_eq!(threads.len(), count, "{threads:?}");
        self
    }

    #[track_caller]
    fn says(&self, words: &str) -> &Self {
        assert!(self.warnings.contains(words), "no {words:?} in: {}", self.warnings);
        self
    }

    #[track_caller]
    fn is_refused(&self) -> &Self {
        assert_eq!(self.status, Some(2));
        assert!(self.documents.is_empty());
        self
    }
}

/// A message with these further headers.
fn message(subject: &str, headers: &str, body: &str) -> String {
    format!("From: Kit Vale <kit@wheelers.example>\nSubject: {subject}\n{headers}\n{body}\n")
}

/// A message with a text and one attachment.
fn with_file(text: &str, media_type: &str, name: &str, bytes: impl AsRef<[u8]>) -> String {
    let body = format!(
        "--z\n\n{text}\n--z\nContent-Type: {media_type}; name={name}\n\
         Content-Transfer-Encoding: base64\n\n{}\n--z--",
        BASE64_STANDARD.encode(bytes)
    );
    message("A", "Content-Type: multipart/mixed; boundary=z\n", &body)
}

const ENVELOPE: &str = "From kit@wheelers.example Sat Jun 12 08:30:00 2021";

fn mbox(envelope: &str, messages: &[String]) -> String {
    messages.iter().map(|message| format!("{envelope}\n{message}\n")).collect()
}

const SUBJECTS: &[&str] = &["Sunday ride", "Lost pump"];

/// Two messages with those subjects.
fn pair() -> [String; 2] {
    [
        message(SUBJECTS[0], "", "We meet at the bridge."),
        message(SUBJECTS[1], "", "It fell off near the ford."),
    ]
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

fn zip(members: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(content.as_ref()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn encoded(text: &str, encoding: &'static encoding_rs::Encoding) -> Vec<u8> {
    encoding.encode(text).0.into_owned()
}

const FRENCH: &str = "Après la côte, nous déjeunerons à l'auberge près de la rivière gelée.";

//! The text and the messages in an attached file, which may be a zip file of more.

use std::io::{Cursor, Read};

use anyhow::Context;
use zip::ZipArchive;

use super::mapi::message::Purpose;
use super::mapi::{compose, msg, tnef};
use super::omission::Omission;
use super::signed::{self, Smime};
use super::{attachment, calendar, disguised, headers};
use crate::document::Document;
use crate::ingest::fault::{Fault, catch_panic};
use crate::ingest::formats::binary::COMPOUND_FILE;
use crate::ingest::formats::{html, office, pdf, rtf, unreadable};
use crate::ingest::limits::{DOCUMENT_BYTES, EXPANSION_RATIO, WRAPPING_DEPTH};
use crate::ingest::names;
use crate::ingest::stream::Stream;
use crate::ingest::text::charset;
use crate::ingest::unpack::{Meter, unpack};

/// The smallest message may still unpack to this size, so a short but repetitive file is read.
const MIN_ALLOWANCE: usize = 1 << 20;

pub enum Content {
    Text(String),
    /// An RFC 5322 message.
    Message(Vec<u8>),
    Omitted(Omission),
}

/// Opens the attachments of one message, within one limit on what they all unpack to.
#[derive(Default)]
pub struct Unpacker {
    bytes_left: usize,
}

impl Unpacker {
    pub fn new(message_bytes: usize) -> Self {
        let by_ratio = message_bytes.saturating_mul(EXPANSION_RATIO as usize);
        Self { bytes_left: by_ratio.clamp(MIN_ALLOWANCE, DOCUMENT_BYTES) }
    }

    pub fn contents(&mut self, name: &str, bytes: &[u8]) -> Vec<Content> {
        let mut contents = Vec::new();
        self.add_file(name, bytes, 0, &mut contents);
        contents
    }

    fn add_file(&mut self, name: &str, bytes: &[u8], depth: usize, contents: &mut Vec<Content>) {
        if let Err(fault) = catch_panic(|| self.try_add_file(name, bytes, depth, contents)) {
            contents.push(Content::Omitted(Omission::Attachment(fault.reason())));
        }
    }

    fn try_add_file(
        &mut self,
        name: &str,
        bytes: &[u8],
        depth: usize,
        contents: &mut Vec<Content>,
    ) -> Result<(), Fault> {
        if depth > WRAPPING_DEPTH {
            let reason = format!("archives nested deeper than the limit of {WRAPPING_DEPTH}");
            return Err(Fault::OverLimit(reason));
        }
        let meter = Meter::default();
        let unpacked = unpack(Stream::new(bytes, bytes.len() as u64), &meter)?;
        if unpacked.was_wrapped {
            let file = self.read_all(unpacked.stream)?;
            return self.try_add_file(name, &file, depth + 1, contents);
        }
        let extension = names::extension(name);
        if bytes.starts_with(b"PK\x03\x04") && !office::recognise(bytes, &extension) {
            return self.add_zip(bytes, depth, contents);
        }
        if extension == "p7m" {
            match signed::open(bytes)? {
                Smime::Signed(part) if headers::evidence(&part) >= headers::CONVINCING => {
                    contents.push(Content::Message(part));
                }
                // A signed file is called `report.pdf.p7m`.
                Smime::Signed(file) => {
                    self.add_file(names::title(name).unwrap_or(name), &file, depth + 1, contents);
                }
                Smime::Encrypted => contents.push(Content::Omitted(Omission::Encrypted)),
                Smime::Empty => {}
            }
            return Ok(());
        }
        if let Some(content) = content_of(bytes, &extension)? {
            self.spend(match &content {
                Content::Text(text) => text.len(),
                Content::Message(message) => message.len(),
                Content::Omitted(_) => 0,
            })?;
            contents.push(content);
        }
        Ok(())
    }

    fn add_zip(
        &mut self,
        bytes: &[u8],
        depth: usize,
        contents: &mut Vec<Content>,
    ) -> Result<(), Fault> {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).context("a damaged zip file")?;
        for index in 0..archive.len() {
            let name = archive.name_for_index(index).and_then(Result::ok).unwrap_or_default();
            let name = name.into_owned();
            if !attachment::may_hold_text("", &name) || name.split('/').any(names::is_tool_folder) {
                continue;
            }
            match self.read_member(&mut archive, index) {
                Ok(file) => self.add_file(&name, &file, depth + 1, contents),
                Err(fault @ Fault::OverLimit(_)) => return Err(fault),
                Err(fault) => contents.push(Content::Omitted(Omission::Attachment(fault.reason()))),
            }
        }
        Ok(())
    }

    fn read_member(
        &mut self,
        archive: &mut ZipArchive<Cursor<&[u8]>>,
        index: usize,
    ) -> Result<Vec<u8>, Fault> {
        self.read_all(archive.by_index(index).context("a file in a zip file")?)
    }

    fn read_all(&mut self, packed: impl Read) -> Result<Vec<u8>, Fault> {
        let mut file = Vec::new();
        let read = packed.take(self.bytes_left as u64 + 1).read_to_end(&mut file);
        self.spend(file.len())?;
        read.context("a damaged compressed file")?;
        Ok(file)
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Fault> {
        let is_over_limit = bytes > self.bytes_left;
        self.bytes_left = self.bytes_left.saturating_sub(bytes);
        if is_over_limit {
            let reason = "it unpacks to more than the limit for one message";
            return Err(Fault::OverLimit(reason.to_owned()));
        }
        Ok(())
    }
}

/// What a single file holds. `None` is a file that is not text after all.
fn content_of(bytes: &[u8], extension: &str) -> Result<Option<Content>, Fault> {
    let content = charset::without_bom(bytes);
    let content = if pdf::recognise(bytes, extension) {
        if !pdf::has_converter() {
            return Ok(Some(Content::Omitted(Omission::NoPdfConverter)));
        }
        title_and_text(pdf::document(content)?)
    } else if let Some(text) = office::workbook_text(bytes, extension)? {
        Content::Text(text)
    } else if office::recognise(bytes, extension) {
        title_and_text(office::document(content)?)
    } else if rtf::recognise(content) {
        Content::Text(rtf::to_text(content)?)
    } else if tnef::recognise(bytes) {
        Content::Message(compose::message(&mut tnef::parse(bytes)?, Purpose::Indexing)?)
    } else if msg::recognise(bytes) {
        let mut message = msg::parse(bytes, Purpose::Indexing)?;
        Content::Message(compose::message(&mut message, Purpose::Indexing)?)
    } else if bytes.starts_with(COMPOUND_FILE) {
        return Err(Fault::Unsupported("an old, encrypted or damaged Office file".to_owned()));
    } else if matches!(extension, "pgp" | "gpg" | "asc") {
        // Keys and signatures have these names too, and hold no text.
        return Ok(
            disguised::is_encrypted_file(bytes).then_some(Content::Omitted(Omission::Encrypted))
        );
    } else if matches!(extension, "eml" | "emlx" | "mht" | "mhtml") {
        Content::Message(content.to_vec())
    } else if unreadable::is_binary(bytes) {
        return Ok(None);
    } else if html::is_page(bytes, extension) {
        title_and_text(html::document(&charset::decode_markup(content)))
    } else if matches!(extension, "ics" | "vcs") {
        Content::Text(calendar::to_text(&charset::decode(content, None)))
    } else {
        Content::Text(charset::decode(content, None).into_owned())
    };
    Ok(Some(content))
}

fn title_and_text(document: Document) -> Content {
    match document.title {
        Some(title) => Content::Text(format!("{title}\n\n{}", document.text)),
        None => Content::Text(document.text),
    }
}

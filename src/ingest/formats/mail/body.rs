//! The readable text and the attachments of a message.
//!
//! The parts are walked here rather than by mail-parser, which decodes every attachment, has no
//! limit on nesting, and loses text whose charset is not declared.

use std::borrow::Cow;

use super::attachment::{self, Attachment};
use super::headers::Entity;
use super::mime::{self, ContentHeader, MESSAGE, MediaType, PLAIN_TEXT};
use super::{encodings, inline, wrapping};
use crate::ingest::fault::Fault;
use crate::ingest::limits::MIME_DEPTH;
use crate::ingest::names;
use crate::ingest::text::tidy::append_paragraph;
use crate::ingest::text::{charset, html};

/// A plain part that only points to a richer one is a sentence or two, and shorter than this.
const MAX_STUB_BYTES: usize = 300;

/// Another form of a message replaces the plain one only if it is this many times as long, so a
/// short message that merely mentions HTML is kept.
const RICHER_FACTOR: usize = 2;

/// The attachments of an RFC 5322 message, in the order of `Document::attachments`.
pub fn attachments(message: &[u8]) -> Vec<Attachment> {
    let mut body = Body { keeps_files: true, ..Body::default() };
    match body.add_part(&Entity::parse(message), PLAIN_TEXT, 0) {
        Ok(()) => body.files,
        // Such a message was refused when it was read, so no document lists its attachments.
        Err(_) => Vec::new(),
    }
}

/// What the body of a message holds.
#[derive(Default)]
pub struct Body {
    pub text: String,
    pub attachment_names: Vec<String>,
    /// The first charset that a part names.
    pub charset: Option<String>,
    pub notes: Vec<String>,
    /// The text of the attachments, which goes after the message's own.
    attached_text: String,
    /// Whether the attachments themselves are wanted, instead of their text.
    keeps_files: bool,
    files: Vec<Attachment>,
}

/// A part, with what its headers say of it.
struct Part<'a> {
    entity: &'a Entity<'a>,
    content_type: &'a ContentHeader,
    subtype: &'a str,
    file_name: Option<String>,
    is_marked_attachment: bool,
    /// How many parts it lies within.
    depth: usize,
}

impl Part<'_> {
    fn attachment_name(&self) -> String {
        self.file_name.clone().unwrap_or_else(|| attachment::default_name(self.subtype))
    }
}

impl Body {
    pub fn read(message: &Entity) -> Result<Self, Fault> {
        let mut body = Self::default();
        body.add_part(message, PLAIN_TEXT, 0)?;
        append_paragraph(&mut body.text, &body.attached_text);
        Ok(body)
    }

    /// `default` is the type of a part that states none.
    fn add_part(&mut self, entity: &Entity, default: MediaType, depth: usize) -> Result<(), Fault> {
        if depth > MIME_DEPTH {
            let reason = format!("MIME parts nested deeper than the limit of {MIME_DEPTH}");
            return Err(Fault::OverLimit(reason));
        }
        let content_type = ContentHeader::content_type(entity);
        let disposition = ContentHeader::disposition(entity);
        if self.charset.is_none() {
            self.charset = content_type.parameter("charset").map(str::to_owned);
        }
        let MediaType { kind, subtype } = content_type.media_type(default);
        let file_name = disposition.parameter("filename").or(content_type.parameter("name"));
        let part = Part {
            entity,
            content_type: &content_type,
            subtype,
            file_name: file_name.and_then(|name| encodings::header(name.as_bytes(), None)),
            is_marked_attachment: disposition.is_attachment(),
            depth,
        };
        match (kind, subtype) {
            ("multipart", _) => self.add_multipart(&part)?,
            ("message", "rfc822" | "global" | "news") => self.add_forwarded(&part)?,
            // A signature is about the message rather than part of it.
            ("application", "pgp-signature" | "pkcs7-signature" | "x-pkcs7-signature") => {}
            ("text" | "message", _) | ("application", "pgp") => self.add_text(&part),
            _ => self.add_file(&part),
        }
        Ok(())
    }

    fn add_multipart(&mut self, part: &Part) -> Result<(), Fault> {
        let inner = match part.content_type.parameter("boundary") {
            Some(boundary) => mime::split_parts(part.entity.body, boundary),
            None => Vec::new(),
        };
        if inner.is_empty() {
            // List archives often flatten a message and leave its headers as they were.
            append_paragraph(&mut self.text, &charset::decode(part.entity.body, None));
            return Ok(());
        }
        if part.subtype == "alternative" {
            return self.add_best_alternative(&inner, part.depth + 1);
        }
        let default = if part.subtype == "digest" { MESSAGE } else { PLAIN_TEXT };
        for bytes in inner {
            self.add_part(&Entity::parse(bytes), default, part.depth + 1)?;
        }
        Ok(())
    }

    /// Plain text is preferred, unless it only points to a richer form.
    fn add_best_alternative(&mut self, alternatives: &[&[u8]], depth: usize) -> Result<(), Fault> {
        let mut forms = Vec::with_capacity(alternatives.len());
        for bytes in alternatives {
            let entity = Entity::parse(bytes);
            let content_type = ContentHeader::content_type(&entity);
            forms.push((entity, content_type));
        }
        // The sort is stable, and false comes first.
        forms.sort_by_key(|(_, content_type)| content_type.media_type(PLAIN_TEXT) != PLAIN_TEXT);
        let text_before = std::mem::take(&mut self.text);
        let mut best = String::new();
        for (entity, content_type) in &forms {
            // A form that is not text may hold attachments, so it is always read.
            if content_type.media_type(PLAIN_TEXT).kind == "text" && !is_stub(&best) {
                continue;
            }
            self.add_part(entity, PLAIN_TEXT, depth)?;
            let text = std::mem::take(&mut self.text);
            if text.len() > RICHER_FACTOR * best.len() {
                best = text;
            }
        }
        self.text = text_before;
        append_paragraph(&mut self.text, &best);
        Ok(())
    }

    /// Adds a message within the message, after a summary of its headers.
    fn add_forwarded(&mut self, part: &Part) -> Result<(), Fault> {
        let bytes = mime::decoded_body(part.entity);
        if let Some(name) = &part.file_name {
            self.attach(name.clone(), || bytes.to_vec());
        }
        let bare = wrapping::bare_message(&bytes);
        let message = Entity::parse(&bare);
        let mut summary = String::new();
        for name in ["From", "Date", "Subject"] {
            if let Some(value) = message.header(name).and_then(|raw| encodings::header(raw, None)) {
                summary.push_str(&format!("{name}: {value}\n"));
            }
        }
        append_paragraph(&mut self.text, &summary);
        self.add_part(&message, PLAIN_TEXT, part.depth + 1)
    }

    fn add_text(&mut self, part: &Part) {
        let mut bytes = mime::decoded_body(part.entity);
        let is_file = part.file_name.is_some() || part.is_marked_attachment;
        if is_file {
            self.attach(part.attachment_name(), || bytes.to_vec());
        } else if let Some(extracted) = inline::extract(&bytes) {
            bytes = Cow::Owned(extracted.text);
            for file in extracted.files {
                self.attach(file.name, || file.bytes);
            }
        }
        // These are not prose, so they are read only when the message is nothing else.
        if part.depth > 0 && matches!(part.subtype, "rtf" | "vcard" | "x-vcard" | "calendar") {
            return;
        }
        let mut text = encodings::text(&bytes, part.content_type.parameter("charset"));
        if matches!(part.subtype, "html" | "enriched" | "richtext") {
            text = Cow::Owned(html::to_text(&text));
        } else if part.content_type.has_parameter("format", "flowed") {
            let deletes_space = part.content_type.has_parameter("delsp", "yes");
            text = Cow::Owned(encodings::unflow(&text, deletes_space));
        }
        let destination = if is_file { &mut self.attached_text } else { &mut self.text };
        append_paragraph(destination, &text);
    }

    /// Adds an attachment that was not declared as text.
    fn add_file(&mut self, part: &Part) {
        let name = part.attachment_name();
        let extension = names::extension(&name);
        if !self.keeps_files && attachment::may_hold_text(part.subtype, &extension) {
            let bytes = mime::decoded_body(part.entity);
            if let Err(fault) = attachment::append_text(&mut self.attached_text, &bytes, &extension)
            {
                self.notes.push(format!("the text of an attachment was not read: {fault}"));
            }
        }
        self.attach(name, || mime::decoded_body(part.entity).into_owned());
    }

    /// Lists an attachment. Its bytes are decoded only if they are wanted.
    fn attach(&mut self, name: String, bytes: impl FnOnce() -> Vec<u8>) {
        if self.keeps_files {
            self.files.push(Attachment { name, bytes: bytes() });
        } else {
            self.attachment_names.push(name);
        }
    }
}

/// Whether a form of a message says nothing, or only that it should be read in another form.
fn is_stub(text: &str) -> bool {
    text.is_empty()
        || (text.len() < MAX_STUB_BYTES && (text.contains("HTML") || text.contains("browser")))
}

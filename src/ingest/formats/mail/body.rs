//! The readable text and the attachments of a message.
//!
//! The parts are walked here rather than by mail-parser, which decodes every attachment, has no
//! limit on nesting, and loses text whose charset is not declared.

use std::borrow::Cow;
use std::mem::{replace, take};

use encoding_rs::Encoding;

use super::attachment::{self, Attachment};
use super::contents::{Content, Unpacker};
use super::headers::Entity;
use super::mapi::message::Purpose;
use super::mapi::{compose, tnef};
use super::mime::{self, ContentHeader, MESSAGE, MediaType, PLAIN_TEXT, Part};
use super::omission::Omission;
use super::signed::{self, Smime};
use super::{calendar, charsets, disguised, encodings, enriched, forms, inline, wrapping};
use crate::ingest::fault::Fault;
use crate::ingest::formats::rtf;
use crate::ingest::limits::MIME_DEPTH;
use crate::ingest::text::tidy::append_paragraph;
use crate::ingest::text::{charset, html};

/// What `readpst` calls a body that Outlook kept only as RTF.
const RTF_BODY_NAME: &str = "rtf-body.rtf";

/// Each omission becomes a note, and one message need not give more than these.
const MAX_OMISSIONS: usize = 10;

/// The attachments of an RFC 5322 message, in the order of `Document::attachments`.
pub fn attachments(message: &[u8]) -> Vec<Attachment> {
    let mut body = Body { keeps_files: true, ..Body::default() };
    match body.add_message(&Entity::parse(message), 0) {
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
    pub omissions: Vec<Omission>,
    /// What may be only the text again, in RTF or in an invitation.
    other_forms: Vec<String>,
    /// The text of the attachments, which goes after the message's own.
    attached_text: String,
    unpacker: Unpacker,
    /// Whether the attachments themselves are wanted, instead of their text.
    keeps_files: bool,
    files: Vec<Attachment>,
}

impl Body {
    pub fn read(message: &Entity) -> Result<Self, Fault> {
        let mut body = Self { unpacker: Unpacker::new(message.body.len()), ..Self::default() };
        body.add_message(message, 0)?;
        append_paragraph(&mut body.text, &body.attached_text);
        Ok(body)
    }

    fn add_message(&mut self, message: &Entity, depth: usize) -> Result<(), Fault> {
        let outer_forms = take(&mut self.other_forms);
        let mut text = self.text_of(|body| body.add_part(message, PLAIN_TEXT, depth))?;
        forms::append_new(&mut text, &replace(&mut self.other_forms, outer_forms));
        if self.text.is_empty() {
            self.text = text;
        } else {
            append_paragraph(&mut self.text, &text);
        }
        Ok(())
    }

    /// Gives the text that `add` would add.
    fn text_of(
        &mut self,
        add: impl FnOnce(&mut Self) -> Result<(), Fault>,
    ) -> Result<String, Fault> {
        let before = take(&mut self.text);
        let added = add(self);
        let text = replace(&mut self.text, before);
        added.map(|()| text)
    }

    /// `default` is the type of a part that states none.
    fn add_part(&mut self, entity: &Entity, default: MediaType, depth: usize) -> Result<(), Fault> {
        if depth > MIME_DEPTH {
            let reason = format!("MIME parts nested deeper than the limit of {MIME_DEPTH}");
            return Err(Fault::OverLimit(reason));
        }
        let content_type = ContentHeader::content_type(entity);
        if self.charset.is_none() {
            self.charset = content_type.parameter("charset").map(str::to_owned);
        }
        let MediaType { kind, subtype } = content_type.media_type(default);
        let part = Part::new(entity, &content_type, subtype, depth);
        match (kind, subtype.trim_start_matches("x-")) {
            ("multipart", _) => self.add_multipart(&part)?,
            ("message", "rfc822" | "global" | "news") => self.add_forwarded(&part)?,
            // A signature is about the message rather than part of it.
            ("application", "pgp-signature" | "pkcs7-signature") => {}
            // This part only announces the next.
            ("application", "pgp-encrypted") if part.file_name.is_none() => {
                self.omit(Omission::Encrypted);
            }
            ("application", "microsoft-rpmsg-message") => self.add_encrypted(&part),
            _ if part.is_named("smime.p7m") => self.add_smime(&part)?,
            ("application", "pkcs7-mime") if part.file_name.is_none() => self.add_smime(&part)?,
            ("application", "ms-tnef" | "vnd.ms-tnef") => self.add_tnef(&part)?,
            _ if part.is_named(attachment::TNEF_NAME) => self.add_tnef(&part)?,
            ("text" | "application", "rtf")
            | ("text", "calendar" | "vcalendar")
            | ("application", "ics") => {
                self.add_other_form(&part);
            }
            // These belong to a page, and say nothing themselves.
            ("text", "css" | "javascript") if depth > 0 && !part.is_file() => {}
            // Programs that know no type for an attached message call it text.
            ("text", "plain") if part.has_extension("eml") => self.add_file(&part),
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
        if part.subtype == "encrypted" {
            self.omit(Omission::Encrypted);
        }
        if inner.is_empty() {
            // List archives and Eudora flatten a message, and leave its headers as they were.
            let text = charsets::decode(part.entity.body, None);
            let text = self.without_encrypted(shown_text(part.entity.body, text, part));
            append_paragraph(&mut self.text, &text);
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
        let mut parts = Vec::with_capacity(alternatives.len());
        for bytes in alternatives {
            let entity = Entity::parse(bytes);
            let content_type = ContentHeader::content_type(&entity);
            parts.push((entity, content_type));
        }
        // The sort is stable, and false comes first.
        parts.sort_by_key(|(_, content_type)| content_type.media_type(PLAIN_TEXT) != PLAIN_TEXT);
        let mut best = String::new();
        for (entity, content_type) in &parts {
            // A form that is not text may hold attachments, so it is always read.
            if content_type.media_type(PLAIN_TEXT).kind != "text" || forms::may_be_stub(&best) {
                let text = self.text_of(|body| body.add_part(entity, PLAIN_TEXT, depth))?;
                best = forms::choose(best, text);
            }
        }
        append_paragraph(&mut self.text, &best);
        Ok(())
    }

    fn add_forwarded(&mut self, part: &Part) -> Result<(), Fault> {
        let bytes = mime::decoded_body(part.entity);
        if let Some(name) = &part.file_name {
            self.attach(name.clone(), || bytes.to_vec());
        }
        self.add_inner_message(&bytes, part.depth + 1)
    }

    /// Adds a message within the message, after a summary of its headers.
    fn add_inner_message(&mut self, bytes: &[u8], depth: usize) -> Result<(), Fault> {
        let bare = wrapping::bare_message(bytes.trim_ascii_start());
        let message = Entity::parse(&bare);
        let mut summary = String::new();
        for name in ["From", "Date", "Subject"] {
            if let Some(value) = message.header(name).and_then(|raw| encodings::header(raw, None)) {
                summary.push_str(&format!("{name}: {}\n", value.trim_end_matches(" <>")));
            }
        }
        append_paragraph(&mut self.text, &summary);
        self.add_message(&message, depth)
    }

    /// Adds a part that is signed or encrypted as a whole.
    fn add_smime(&mut self, part: &Part) -> Result<(), Fault> {
        match signed::open(&mime::decoded_body(part.entity)) {
            Ok(Smime::Signed(content)) => {
                self.add_part(&Entity::parse(&content), PLAIN_TEXT, part.depth + 1)?;
            }
            Ok(Smime::Encrypted) => self.add_encrypted(part),
            Ok(Smime::Empty) => self.attach_part(part),
            Err(fault) => self.add_unreadable(part, &fault),
        }
        Ok(())
    }

    fn add_encrypted(&mut self, part: &Part) {
        self.omit(Omission::Encrypted);
        self.attach_part(part);
    }

    fn add_unreadable(&mut self, part: &Part, fault: &Fault) {
        self.omit(Omission::Attachment(fault.reason()));
        self.attach_part(part);
    }

    /// Adds the body and the attachments in a `winmail.dat`, as if they had been sent in the open.
    fn add_tnef(&mut self, part: &Part) -> Result<(), Fault> {
        let mut message = match tnef::parse(&mime::decoded_body(part.entity)) {
            Ok(message) => message,
            Err(fault) => {
                self.add_unreadable(part, &fault);
                return Ok(());
            }
        };
        let purpose = if self.keeps_files { Purpose::Export } else { Purpose::Indexing };
        let depth = part.depth + 1;
        if let Some(bytes) = compose::body(&mut message, purpose)? {
            let entity = Entity::parse(&bytes);
            let text = self.text_of(|body| body.add_part(&entity, PLAIN_TEXT, depth))?;
            self.other_forms.push(text);
        }
        for bytes in compose::attachments(&mut message, purpose)? {
            self.add_part(&Entity::parse(&bytes), PLAIN_TEXT, depth)?;
        }
        if message.has_damage() {
            self.omit(Omission::Damaged);
        }
        Ok(())
    }

    /// Adds RTF or an invitation, which may be all that the message has to say or only a repeat.
    fn add_other_form(&mut self, part: &Part) {
        let is_rtf = part.subtype.ends_with("rtf");
        if is_rtf && part.is_file() && !part.is_named(RTF_BODY_NAME) {
            return self.add_file(part);
        }
        let bytes = mime::decoded_body(part.entity);
        if part.is_file() {
            self.attach(part.attachment_name(), || bytes.to_vec());
        }
        if !is_rtf {
            let text = self.decode(&bytes, part);
            self.other_forms.push(calendar::to_text(&text));
            return;
        }
        match rtf::to_text(&bytes) {
            Ok(text) => self.other_forms.push(text),
            Err(fault) => self.omit(Omission::Attachment(fault.reason())),
        }
    }

    fn add_text(&mut self, part: &Part) {
        let mut bytes = mime::decoded_body(part.entity);
        if part.is_file() {
            self.attach(part.attachment_name(), || bytes.to_vec());
        } else if let Some(extracted) = inline::extract(&bytes) {
            bytes = Cow::Owned(extracted.text);
            for file in extracted.files {
                self.add_text_of_file(&file.name, &file.bytes, part.depth);
                self.attach(file.name, || file.bytes);
            }
        }
        // A card is not prose, so it is read only when the message is nothing else.
        if part.depth > 0 && matches!(part.subtype, "vcard" | "x-vcard") {
            return;
        }
        let text = shown_text(&bytes, self.decode(&bytes, part), part);
        let text = self.without_encrypted(text);
        let destination = if part.is_file() { &mut self.attached_text } else { &mut self.text };
        append_paragraph(destination, &text);
    }

    fn decode<'a>(&mut self, bytes: &'a [u8], part: &Part) -> Cow<'a, str> {
        let mut label = part.content_type.parameter("charset");
        if label.is_none() && part.subtype == "html" {
            label = charset::declared(bytes).map(Encoding::name);
        }
        if let Some(name) = label.and_then(|label| charsets::lacking(bytes, label)) {
            self.omit(Omission::Charset(name));
        }
        charsets::decode(bytes, label)
    }

    fn without_encrypted<'a>(&mut self, text: Cow<'a, str>) -> Cow<'a, str> {
        let Some(rest) = disguised::without_encrypted(&text) else { return text };
        self.omit(Omission::Encrypted);
        Cow::Owned(rest)
    }

    /// Adds an attachment that was not declared as text.
    fn add_file(&mut self, part: &Part) {
        let name = part.attachment_name();
        // A body of a type that we do not know, such as `plain/text`, is often text all the same.
        let is_whole_body = part.depth == 0 && !part.is_file();
        if !self.keeps_files && (is_whole_body || attachment::may_hold_text(part.subtype, &name)) {
            self.add_content(&name, &mime::decoded_body(part.entity), part.depth);
        }
        self.attach_part(part);
    }

    /// Adds the text of a file that has no media type, if its name promises some.
    fn add_text_of_file(&mut self, name: &str, bytes: &[u8], depth: usize) {
        if !self.keeps_files && attachment::may_hold_text("", name) {
            self.add_content(name, bytes, depth);
        }
    }

    /// Adds the text in an attachment. One that cannot be read costs the message nothing else.
    fn add_content(&mut self, name: &str, bytes: &[u8], depth: usize) {
        for content in self.unpacker.contents(name, bytes) {
            match content {
                Content::Text(text) => append_paragraph(&mut self.attached_text, &text),
                Content::Message(message) => self.add_attached_message(&message, depth + 1),
                Content::Omitted(omission) => self.omit(omission),
            }
        }
    }

    /// Adds the text of a message that came as a file. What is attached to that is not listed.
    fn add_attached_message(&mut self, bytes: &[u8], depth: usize) {
        let mut inner = Self { unpacker: take(&mut self.unpacker), ..Self::default() };
        if let Err(fault) = inner.add_inner_message(bytes, depth) {
            self.omit(Omission::Attachment(fault.reason()));
        }
        append_paragraph(&mut self.attached_text, &inner.text);
        append_paragraph(&mut self.attached_text, &inner.attached_text);
        self.unpacker = inner.unpacker;
        for omission in inner.omissions {
            self.omit(omission);
        }
    }

    fn attach_part(&mut self, part: &Part) {
        self.attach(part.attachment_name(), || mime::decoded_body(part.entity).into_owned());
    }

    /// Lists an attachment. Its bytes are decoded only if they are wanted.
    fn attach(&mut self, name: String, bytes: impl FnOnce() -> Vec<u8>) {
        if self.keeps_files {
            self.files.push(Attachment { name, bytes: bytes() });
        } else {
            self.attachment_names.push(name);
        }
    }

    pub fn omit(&mut self, omission: Omission) {
        if self.omissions.len() < MAX_OMISSIONS && !self.omissions.contains(&omission) {
            self.omissions.push(omission);
        }
    }
}

/// What a mail program shows for a part with these bytes, which have been decoded to `text`.
fn shown_text<'a>(bytes: &[u8], text: Cow<'a, str>, part: &Part) -> Cow<'a, str> {
    let shown = if part.subtype == "html" {
        html::to_text(&text)
    } else if rtf::recognise(bytes)
        && let Ok(shown) = rtf::to_text(bytes)
    {
        shown
    } else if matches!(part.subtype, "enriched" | "richtext") {
        enriched::to_text(&text)
    } else if let Some(shown) = disguised::readable(&text) {
        shown
    } else if part.content_type.has_parameter("format", "flowed") {
        encodings::unflow(&text, part.content_type.has_parameter("delsp", "yes"))
    } else {
        return text;
    };
    Cow::Owned(shown)
}

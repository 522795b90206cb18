//! The readable text and the attachments of a message.
//!
//! The parts are walked here rather than by mail-parser, which decodes every attachment, has no
//! limit on nesting, and loses text whose charset is not declared.

use std::borrow::Cow;

use anyhow::{Result, ensure};
use mail_parser::parsers::MessageStream;
use mail_parser::{ContentType, HeaderValue};

use super::headers::Headers;
use super::{encodings, inline};
use crate::ingest::formats::{html, office, pdf, unreadable};
use crate::ingest::text::charset::{self, split_line, without_line_end};
use crate::ingest::{limits, names};

/// The subtypes and extensions of attachments that are worth decoding for their text.
const READABLE: [&str; 13] = [
    "pdf", "docx", "pptx", "odt", "odp", "txt", "md", "html", "htm", "patch", "diff", "tex", "log",
];

/// A file attached to a message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attachment {
    /// Its name as the sender gave it, which may not be safe as a path.
    pub name: String,
    /// Its decoded content.
    pub bytes: Vec<u8>,
}

/// The attachments of an RFC 5322 message, in the order of `Document::attachments`.
pub fn attachments(message: &[u8]) -> Vec<Attachment> {
    let (headers, body) = Headers::split(message);
    let mut content = Content { files: Some(Vec::new()), ..Content::default() };
    if content.part(&headers, body, "text/plain", 0).is_err() {
        return Vec::new();
    }
    let files = content.attachments.into_iter().zip(content.files.unwrap_or_default());
    files.map(|(name, bytes)| Attachment { name, bytes }).collect()
}

/// What the body of a message holds.
#[derive(Default)]
pub struct Content {
    pub text: String,
    pub attachments: Vec<String>,
    /// The first charset that a part names.
    pub charset: Option<String>,
    pub notes: Vec<String>,
    /// The text of the attachments, which goes after the message's own.
    attached_text: String,
    /// The bytes of the attachments, if they are wanted.
    files: Option<Vec<Vec<u8>>>,
}

pub fn read(headers: &Headers, body: &[u8]) -> Result<Content> {
    let mut content = Content::default();
    content.part(headers, body, "text/plain", 0)?;
    charset::append(&mut content.text, &content.attached_text);
    Ok(content)
}

/// A `Content-Type` or `Content-Disposition` header.
#[derive(Default)]
struct Parameters(Option<ContentType<'static>>);

impl Parameters {
    fn of(headers: &Headers, name: &str) -> Self {
        let Some(value) = headers.get(name) else { return Self::default() };
        let line = charset::decode(value, None) + "\n";
        match MessageStream::new(line.as_bytes()).parse_content_type().into_owned() {
            HeaderValue::ContentType(parsed) => Self(Some(parsed)),
            _ => Self::default(),
        }
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.0.as_ref()?.attribute(name)
    }

    fn is(&self, name: &str, value: &str) -> bool {
        self.get(name).is_some_and(|own| own.eq_ignore_ascii_case(value))
    }

    /// The type and subtype.
    fn media<'a>(&'a self, default: &'a str) -> (&'a str, &'a str) {
        match self.0.as_ref().map(|parsed| (parsed.ctype(), parsed.subtype())) {
            Some((kind, Some(subtype))) => (kind, subtype),
            Some((kind @ ("multipart" | "application" | "image" | "audio" | "video"), None)) => {
                (kind, "")
            }
            _ => default.split_once('/').unwrap_or_default(),
        }
    }
}

fn transfer_decoded<'a>(headers: &Headers, body: &'a [u8]) -> Cow<'a, [u8]> {
    let encoding =
        headers.get("content-transfer-encoding").unwrap_or_default().to_ascii_lowercase();
    if encoding.starts_with(b"base64") {
        encodings::base64(body).map_or(Cow::Borrowed(body), Cow::Owned)
    } else if encoding.starts_with(b"quoted-printable") {
        Cow::Owned(encodings::quoted_printable(body))
    } else {
        Cow::Borrowed(body)
    }
}

/// The parts between the boundary lines. The closing line may be missing.
fn parts<'a>(body: &'a [u8], boundary: &str) -> Vec<&'a [u8]> {
    let delimiter = format!("--{}", boundary.trim_end());
    let (mut parts, mut start) = (Vec::new(), None);
    for at in
        memchr::memmem::find_iter(body, &delimiter).filter(|&at| at == 0 || body[at - 1] == b'\n')
    {
        let (tail, after) = split_line(&body[at + delimiter.len()..]);
        let closes = tail.trim_ascii() == b"--";
        if closes || tail.trim_ascii().is_empty() {
            parts.extend(start.and_then(|start| body.get(start..at)).map(without_line_end));
            start = Some(body.len() - after.len());
        }
        if closes {
            return parts;
        }
    }
    parts.extend(start.map(|start| &body[start..]));
    parts
}

impl Content {
    fn part(&mut self, headers: &Headers, body: &[u8], default: &str, depth: usize) -> Result<()> {
        ensure!(
            depth <= limits::MIME_DEPTH,
            "MIME parts nested deeper than the limit of {}",
            limits::MIME_DEPTH
        );
        let parameters = Parameters::of(headers, "content-type");
        let disposition = Parameters::of(headers, "content-disposition");
        let name = disposition.get("filename").or(parameters.get("name"));
        let name = name.and_then(|name| encodings::header(name.as_bytes(), None));
        let is_attached = disposition.0.as_ref().is_some_and(ContentType::is_attachment);
        if self.charset.is_none() {
            self.charset = parameters.get("charset").map(str::to_owned);
        }
        let (kind, subtype) = parameters.media(default);
        match (kind, subtype) {
            ("multipart", _) => {
                let parts = parameters.get("boundary").map(|boundary| parts(body, boundary));
                match parts.filter(|parts| !parts.is_empty()) {
                    Some(parts) => self.multipart(subtype, &parts, depth + 1)?,
                    None => charset::append(&mut self.text, &charset::decode(body, None)),
                }
            }
            ("message", "rfc822" | "global" | "news") => {
                let message = transfer_decoded(headers, body);
                if let Some(name) = name {
                    self.attach(name, || message.to_vec());
                }
                self.forwarded(&message, depth + 1)?;
            }
            // A signature is about the message rather than part of it.
            ("application", "pgp-signature" | "pkcs7-signature" | "x-pkcs7-signature") => {}
            ("text" | "message", _) | ("application", "pgp") => {
                let mut bytes = transfer_decoded(headers, body);
                let is_file = name.is_some() || is_attached;
                if is_file {
                    self.attach(name.unwrap_or_else(|| unnamed(subtype)), || bytes.to_vec());
                } else if let Some((text, files)) = inline::extract(&bytes) {
                    bytes = text.into();
                    files.into_iter().for_each(|file| self.attach(file.name, || file.bytes));
                }
                let text = encodings::text(&bytes, parameters.get("charset"));
                let text = match subtype {
                    "html" | "enriched" | "richtext" => html::to_text(&text).into(),
                    "rtf" | "vcard" | "x-vcard" | "calendar" if depth > 0 => return Ok(()),
                    _ if parameters.is("format", "flowed") => {
                        encodings::unflow(&text, parameters.is("delsp", "yes")).into()
                    }
                    _ => text,
                };
                charset::append(
                    if is_file { &mut self.attached_text } else { &mut self.text },
                    &text,
                );
            }
            _ => {
                let name = name.unwrap_or_else(|| unnamed(subtype));
                let extension = names::extension(&name);
                if self.files.is_none()
                    && [subtype, &extension].iter().any(|kind| READABLE.contains(kind))
                {
                    self.read_attached(&transfer_decoded(headers, body), &extension);
                }
                self.attach(name, || transfer_decoded(headers, body).into_owned());
            }
        }
        Ok(())
    }

    /// Adds the text of an attachment that was not declared as text.
    fn read_attached(&mut self, bytes: &[u8], extension: &str) {
        let content = charset::without_bom(bytes);
        let document = if pdf::recognise(bytes, extension) {
            pdf::document(content)
        } else if office::recognise(bytes, extension) {
            office::document(content)
        } else if unreadable::is_binary(bytes) {
            return;
        } else if html::is_page(bytes, extension) {
            Ok(html::document(&charset::decode(content, charset::declared(content))))
        } else {
            return charset::append(&mut self.attached_text, &charset::decode(bytes, None));
        };
        match document {
            Ok(document) => {
                charset::append(&mut self.attached_text, &document.title.unwrap_or_default());
                charset::append(&mut self.attached_text, &document.text);
            }
            Err(error) => {
                self.notes.push(format!("the text of an attachment was not read: {error}"))
            }
        }
    }

    fn attach(&mut self, name: String, bytes: impl FnOnce() -> Vec<u8>) {
        self.attachments.push(name);
        if let Some(files) = &mut self.files {
            files.push(bytes());
        }
    }

    fn multipart(&mut self, subtype: &str, parts: &[&[u8]], depth: usize) -> Result<()> {
        let default = if subtype == "digest" { "message/rfc822" } else { "text/plain" };
        if subtype != "alternative" {
            return parts
                .iter()
                .map(|part| Headers::split(part))
                .try_for_each(|(headers, body)| self.part(&headers, body, default, depth));
        }
        // Plain text is preferred, unless it only points to a richer form.
        let mut parts: Vec<_> = parts.iter().map(|part| Headers::split(part)).collect();
        parts.sort_by_cached_key(|(headers, _)| {
            Parameters::of(headers, "content-type").media(default) != ("text", "plain")
        });
        let (before, mut chosen) = (std::mem::take(&mut self.text), String::new());
        for (headers, body) in parts {
            let is_stub = chosen.is_empty()
                || chosen.len() < 300 && (chosen.contains("HTML") || chosen.contains("browser"));
            if is_stub || Parameters::of(&headers, "content-type").media(default).0 != "text" {
                self.part(&headers, body, default, depth)?;
                let text = std::mem::take(&mut self.text);
                if text.len() > 2 * chosen.len() {
                    chosen = text;
                }
            }
        }
        self.text = before;
        charset::append(&mut self.text, &chosen);
        Ok(())
    }

    fn forwarded(&mut self, message: &[u8], depth: usize) -> Result<()> {
        let message = super::unwrapped(message).unwrap_or(Cow::Borrowed(message));
        let (headers, body) = Headers::split(&message);
        let line = |name: &str| {
            Some(format!("{name}: {}\n", encodings::header(headers.get(name)?, None)?))
        };
        let summary: String = ["From", "Date", "Subject"].into_iter().filter_map(line).collect();
        charset::append(&mut self.text, &summary);
        self.part(&headers, body, "text/plain", depth)
    }
}

/// A name for an attachment that came without one.
fn unnamed(subtype: &str) -> String {
    match subtype {
        "plain" => "attachment.txt".to_owned(),
        _ if (1..=4).contains(&subtype.len()) => format!("attachment.{subtype}"),
        _ => "attachment".to_owned(),
    }
}

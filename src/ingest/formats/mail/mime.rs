//! One MIME part: what its headers say of it, and how its body is taken apart.

use std::borrow::Cow;

use mail_parser::parsers::MessageStream;
use mail_parser::{ContentType, HeaderValue};
use memchr::memmem;

use super::headers::Entity;
use super::{attachment, encodings, inline, parameters};
use crate::ingest::names;
use crate::ingest::text::charset;
use crate::ingest::text::lines::{split_line, without_line_end};

/// A type and a subtype, in lower case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct MediaType<'a> {
    pub kind: &'a str,
    pub subtype: &'a str,
}

pub const PLAIN_TEXT: MediaType = MediaType { kind: "text", subtype: "plain" };
pub const MESSAGE: MediaType = MediaType { kind: "message", subtype: "rfc822" };

/// The types that are believed even without a subtype. Any other such header is taken for a slip.
const BELIEVED_ALONE: [&str; 5] = ["multipart", "application", "image", "audio", "video"];

/// A `Content-Type` or `Content-Disposition` header, which may be absent.
pub struct ContentHeader(Option<ContentType<'static>>);

impl ContentHeader {
    pub fn content_type(part: &Entity) -> Self {
        Self::parse(part.header("content-type"))
    }

    fn parse(value: Option<&[u8]>) -> Self {
        let Some(value) = value else { return Self(None) };
        // The parser needs the line ending to know that the header is complete.
        let line = charset::decode(value, None) + "\n";
        match MessageStream::new(line.as_bytes()).parse_content_type().into_owned() {
            HeaderValue::ContentType(parsed) => Self(Some(parsed)),
            _ => Self(None),
        }
    }

    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.0.as_ref()?.attribute(name)
    }

    pub fn has_parameter(&self, name: &str, value: &str) -> bool {
        self.parameter(name).is_some_and(|own| own.eq_ignore_ascii_case(value))
    }

    fn is_attachment(&self) -> bool {
        self.0.as_ref().is_some_and(ContentType::is_attachment)
    }

    pub fn media_type<'a>(&'a self, default: MediaType<'a>) -> MediaType<'a> {
        let Some(parsed) = &self.0 else { return default };
        let kind = parsed.ctype();
        match parsed.subtype() {
            Some(subtype) => MediaType { kind, subtype },
            None if BELIEVED_ALONE.contains(&kind) => MediaType { kind, subtype: "" },
            None => default,
        }
    }
}

/// A part, with what its headers say of it.
pub struct Part<'a> {
    pub entity: &'a Entity<'a>,
    pub content_type: &'a ContentHeader,
    pub subtype: &'a str,
    pub file_name: Option<String>,
    is_marked_attachment: bool,
    /// How many parts it lies within.
    pub depth: usize,
}

impl<'a> Part<'a> {
    pub fn new(
        entity: &'a Entity<'a>,
        content_type: &'a ContentHeader,
        subtype: &'a str,
        depth: usize,
    ) -> Self {
        let disposition = ContentHeader::parse(entity.header("content-disposition"));
        let name_in = |header: &str, parsed: &ContentHeader, parameter: &str| {
            let stated = parsed.parameter(parameter)?;
            let extended = parameters::extended(entity.header(header)?, parameter);
            encodings::header(extended.as_deref().unwrap_or(stated).as_bytes(), None)
        };
        let file_name = name_in("content-disposition", &disposition, "filename")
            .or_else(|| name_in("content-type", content_type, "name"));
        let is_marked_attachment = disposition.is_attachment();
        Self { entity, content_type, subtype, file_name, is_marked_attachment, depth }
    }

    /// Whether it is an attachment, rather than some of the message's own text.
    pub fn is_file(&self) -> bool {
        self.file_name.is_some() || self.is_marked_attachment
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.file_name.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(name))
    }

    pub fn has_extension(&self, extension: &str) -> bool {
        self.file_name.as_ref().is_some_and(|name| names::extension(name) == extension)
    }

    pub fn attachment_name(&self) -> String {
        self.file_name.clone().unwrap_or_else(|| attachment::default_name(self.subtype))
    }
}

/// A part's body with its transfer encoding taken off.
pub fn decoded_body<'a>(part: &Entity<'a>) -> Cow<'a, [u8]> {
    let encoding = part.header("content-transfer-encoding").unwrap_or_default();
    let encoding = encoding.to_ascii_lowercase();
    // A comment may come first.
    let names = |name: &str| memmem::find(&encoding, name.as_bytes()).is_some();
    if names("base64") {
        // Some lists decode a body and leave this header on it.
        encodings::base64(part.body).map_or(Cow::Borrowed(part.body), Cow::Owned)
    } else if names("quoted-printable") {
        Cow::Owned(encodings::quoted_printable(part.body))
    } else if names("uue")
        && let Some(mut extracted) = inline::extract(part.body)
    {
        Cow::Owned(extracted.files.swap_remove(0).bytes)
    } else {
        Cow::Borrowed(part.body)
    }
}

/// The parts between the boundary lines of a multipart body. The closing line may be missing.
pub fn split_parts<'a>(body: &'a [u8], boundary: &str) -> Vec<&'a [u8]> {
    let delimiter = format!("--{}", boundary.trim_end());
    let mut parts = Vec::new();
    let mut part_start = None;
    for at in memmem::find_iter(body, &delimiter) {
        if at > 0 && body[at - 1] != b'\n' {
            continue;
        }
        let (rest_of_line, after) = split_line(&body[at + delimiter.len()..]);
        let is_closing = match rest_of_line.trim_ascii() {
            b"" => false,
            b"--" => true,
            // This is a longer boundary, which belongs to a part within.
            _ => continue,
        };
        if let Some(part) = part_start.and_then(|start| body.get(start..at)) {
            parts.push(without_line_end(part));
        }
        if is_closing {
            return parts;
        }
        part_start = Some(body.len() - after.len());
    }
    if let Some(start) = part_start {
        parts.push(&body[start..]);
    }
    parts
}

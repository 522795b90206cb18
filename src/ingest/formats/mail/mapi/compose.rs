//! An Outlook message as an RFC 5322 message with MIME parts.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::message::{Attachment, Message, Purpose};
use super::{compressed_rtf, envelope, items, tags};
use crate::ingest::fault::Fault;
use crate::ingest::formats::rtf;
use crate::ingest::text::charset;
use crate::mail_header::{self, fits_in_brackets};

/// The most that a line of mail may hold.
const MAX_LINE_BYTES: usize = 998;

/// What a line of base64 holds, in 76 characters.
const BASE64_LINE_BYTES: usize = 57;

const PLAIN_TEXT: &str = "text/plain; charset=utf-8";
const UTF8_HTML: &str = "text/html; charset=utf-8";
const UNKNOWN_TYPE: &str = "application/octet-stream";

/// A MIME part: its headers, a blank line and its content.
type Part = Vec<u8>;

/// The whole message. One whose RTF body cannot be read is marked as damaged.
pub fn message(message: &mut Message, purpose: Purpose) -> Result<Vec<u8>, Fault> {
    let mut parts = Vec::new();
    if let Some(details) = items::details(message) {
        parts.push(text_part(PLAIN_TEXT, details.as_bytes(), purpose));
    }
    parts.extend(body(message, purpose)?);
    parts.extend(attachments(message, purpose)?);
    let content = multipart("mixed", parts).unwrap_or_else(|| text_part(PLAIN_TEXT, b"", purpose));
    Ok([envelope::headers(message).as_bytes(), b"MIME-Version: 1.0\n", &content].concat())
}

/// The body in plain text and in HTML, as far as the message has them.
pub fn body(message: &mut Message, purpose: Purpose) -> Result<Option<Part>, Fault> {
    let properties = &message.properties;
    let mut plain = properties.text(tags::BODY).or_else(|| properties.text(tags::REPORT_TEXT));
    let mut html = html_part(message, purpose);
    // The RTF says what the plain text does, so only an export needs it as well, for its layout.
    if html.is_none()
        && (plain.is_none() || purpose == Purpose::Export)
        && let Some(compressed) = properties.bytes(tags::RTF_BODY)
    {
        let content = compressed_rtf::decompress(compressed).and_then(|bytes| rtf::parse(&bytes));
        match message.tolerate(content)? {
            Some(content) if content.is_html => {
                html = Some(text_part(UTF8_HTML, content.body.as_bytes(), purpose));
            }
            Some(content) if plain.is_none() => plain = Some(content.body + &content.footnotes),
            Some(_) | None => {}
        }
    }
    let plain = plain.map(|text| text_part(PLAIN_TEXT, text.as_bytes(), purpose));
    Ok(multipart("alternative", plain.into_iter().chain(html).collect()))
}

fn html_part(message: &Message, purpose: Purpose) -> Option<Part> {
    let properties = &message.properties;
    if properties.value_type(tags::HTML_BODY)? == tags::TYPE_UNICODE {
        return Some(text_part(UTF8_HTML, properties.text(tags::HTML_BODY)?.as_bytes(), purpose));
    }
    // These are the bytes that arrived, so they are in the code page in which it travelled.
    let bytes = properties.bytes(tags::HTML_BODY)?;
    let stated = properties.code_page(tags::INTERNET_CODE_PAGE);
    let encoding = stated.or_else(|| charset::declared(bytes)).or(properties.encoding);
    let html = charset::decode(bytes, encoding);
    Some(text_part(UTF8_HTML, html.trim_end_matches('\0').as_bytes(), purpose))
}

/// A part for each attachment.
pub fn attachments(message: &mut Message, purpose: Purpose) -> Result<Vec<Part>, Fault> {
    message.attachments.iter_mut().map(|attachment| attachment_part(attachment, purpose)).collect()
}

fn attachment_part(attachment: &mut Attachment, purpose: Purpose) -> Result<Part, Fault> {
    if let Some(embedded) = &mut attachment.embedded {
        let name = format!("{}.eml", embedded.subject().as_deref().unwrap_or("message"));
        return Ok(forwarded_part(&name, &message(embedded, purpose)?));
    }
    let content = attachment.properties.bytes(tags::ATTACHMENT_DATA).unwrap_or_default();
    let name = attachment.name();
    let media_type = match attachment.media_type() {
        // Outlook keeps a signed message whole, with its MIME headers, so that the signature holds.
        Some(stated) if stated == "multipart/signed" => return Ok(content.to_vec()),
        Some(stated) if stated == "message/rfc822" => {
            return Ok(forwarded_part(name.as_deref().unwrap_or("message.eml"), content));
        }
        Some(stated) if !stated.starts_with("multipart/") => stated,
        Some(_) | None => UNKNOWN_TYPE.to_owned(),
    };
    let mut headers = format!("Content-Type: {media_type}\n{}", disposition(name.as_deref()));
    if let Some(id) = attachment.properties.line(tags::CONTENT_ID)
        && let id = id.trim_matches(['<', '>'])
        && fits_in_brackets(id)
    {
        headers.push_str(&format!("Content-ID: <{id}>\n"));
    }
    Ok(binary_part(&headers, content, purpose))
}

fn disposition(name: Option<&str>) -> String {
    let parameter = name.map(|name| format!(";\n {}", mail_header::parameter("filename", name)));
    format!("Content-Disposition: attachment{}\n", parameter.unwrap_or_default())
}

fn forwarded_part(name: &str, message: &[u8]) -> Part {
    let headers = format!("Content-Type: message/rfc822\n{}", disposition(Some(name)));
    part(&headers, "8bit", message)
}

fn text_part(content_type: &str, text: &[u8], purpose: Purpose) -> Part {
    let headers = format!("Content-Type: {content_type}\n");
    if purpose == Purpose::Indexing {
        return binary_part(&headers, text, purpose);
    }
    let mut lines = Vec::new();
    for line in text.split(|&byte| byte == b'\n') {
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        if line.len() > MAX_LINE_BYTES || line.contains(&0) {
            return binary_part(&headers, text, purpose);
        }
        lines.push(line);
    }
    part(&headers, "8bit", &lines.join(&b'\n'))
}

fn binary_part(headers: &str, content: &[u8], purpose: Purpose) -> Part {
    // What is about to be parsed again is not worth encoding.
    if purpose == Purpose::Indexing {
        return part(headers, "binary", content);
    }
    let mut encoded = String::new();
    for line in content.chunks(BASE64_LINE_BYTES) {
        BASE64_STANDARD.encode_string(line, &mut encoded);
        encoded.push('\n');
    }
    part(headers, "base64", encoded.as_bytes())
}

fn part(headers: &str, transfer_encoding: &str, content: &[u8]) -> Part {
    let headers = format!("{headers}Content-Transfer-Encoding: {transfer_encoding}\n\n");
    [headers.as_bytes(), content].concat()
}

/// The parts as one. A single part needs no wrapping.
fn multipart(subtype: &str, mut parts: Vec<Part>) -> Option<Part> {
    if parts.len() <= 1 {
        return parts.pop();
    }
    // A part cannot hold its own hash, and the same message is always composed alike.
    let hash = parts.iter().fold(0, |hash, part| xxh3_64_with_seed(part, hash));
    let boundary = format!("=_{hash:016x}");
    let header = format!("Content-Type: multipart/{subtype}; boundary=\"{boundary}\"\n");
    let mut whole = header.into_bytes();
    for part in parts {
        whole.extend_from_slice(format!("\n--{boundary}\n").as_bytes());
        whole.extend_from_slice(&part);
    }
    whole.extend_from_slice(format!("\n--{boundary}--\n").as_bytes());
    Some(whole)
}

//! An HTTP response as a document.

use std::borrow::Cow;

use encoding_rs::Encoding;
use flate2::read::{DeflateDecoder, GzDecoder, ZlibDecoder};

use crate::document::Document;
use crate::ingest::fault::Fault;
use crate::ingest::formats::mail::Entity;
use crate::ingest::formats::{html, office, pdf, plain, rtf, unreadable};
use crate::ingest::reader::{Item, Output, Reader, Recognition};
use crate::ingest::stream::Stream;
use crate::ingest::text::lines::split_line;
use crate::ingest::text::{charset, date};
use crate::ingest::unpack::Meter;

/// Where the status line was not saved, one of these shows that the headers are a server's.
const SERVER_HEADERS: [&str; 4] = ["server", "etag", "last-modified", "set-cookie"];
const MAIL_HEADERS: [&str; 4] = ["from", "subject", "message-id", "received"];

/// A file that holds one response, as `curl -i` and `wget --save-headers` write it.
pub struct SavedResponse;

impl Reader for SavedResponse {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        let content = item.content();
        Ok(Recognition::when(status(content).is_some() || has_only_server_headers(content), Self))
    }

    fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault> {
        let meter = item.meter;
        output.whole(item, &|bytes| Ok(document(bytes.trim_ascii_start(), meter)?.into()))
    }
}

fn has_only_server_headers(bytes: &[u8]) -> bool {
    // Mail shows itself within a few lines, so this is quick for the many files of a Maildir.
    let mut has_server = false;
    let mut has_type = false;
    for line in bytes.split(|&byte| byte == b'\n') {
        let Some(colon) = memchr::memchr(b':', line) else { break };
        let is = |name: &&str| line[..colon].eq_ignore_ascii_case(name.as_bytes());
        if MAIL_HEADERS.iter().any(is) {
            return false;
        }
        has_server |= SERVER_HEADERS.iter().any(is);
        has_type |= is(&"content-type");
    }
    has_server && has_type
}

/// The code in the status line that the bytes start with.
fn status(bytes: &[u8]) -> Option<u16> {
    let line = split_line(bytes.strip_prefix(b"HTTP/")?).0;
    str::from_utf8(line.split(|&byte| byte == b' ').nth(1)?).ok()?.parse().ok()
}

pub fn document(bytes: &[u8], meter: &Meter) -> Result<Document, Fault> {
    let mut code = status(bytes);
    let mut response = Entity::parse(if code.is_some() { split_line(bytes).1 } else { bytes });
    // Redirects and proxies leave their own headers before those of the page.
    while let Some(next) = status(response.body) {
        code = Some(next);
        response = Entity::parse(split_line(response.body).1);
    }
    if let Some(code) = code.filter(|code| !(200..300).contains(code)) {
        return Err(Fault::Unsupported(format!("a redirect or an error (HTTP {code})")));
    }
    let content_type = response.header_str("content-type").unwrap_or_default();
    let mut document = content(content_type, || body(&response, meter))?;
    let mut dates =
        ["last-modified", "date"].into_iter().filter_map(|name| response.header_str(name));
    document.date = document.date.or_else(|| dates.find_map(|written| date::parse(written, None)));
    Ok(document)
}

/// A page or a file of this media type as a document. Its bytes are fetched only if it may be one.
pub fn content<'a>(
    content_type: &str,
    bytes: impl FnOnce() -> Result<Cow<'a, [u8]>, Fault>,
) -> Result<Document, Fault> {
    let content_type = content_type.to_lowercase();
    let media_type = content_type.split(';').next().unwrap_or_default().trim();
    let no_page = || Fault::Unsupported(format!("not a page or a document ({media_type})"));
    let is_text = matches!(media_type, "" | "text/plain" | "text/markdown");
    let may_be_document = ["html", "pdf", "document", "epub", "rtf", "octet-stream"]
        .iter()
        .any(|word| media_type.contains(word));
    if !is_text && !may_be_document {
        return Err(no_page());
    }
    let bytes = bytes()?;
    let bytes = charset::without_bom(&bytes);
    let label = content_type
        .split_once("charset=")
        .and_then(|(_, rest)| rest.trim_start_matches(['"', '\'']).split(['"', '\'', ';']).next());
    let encoding = label.and_then(|label| Encoding::for_label_no_replacement(label.as_bytes()));
    if bytes.trim_ascii().is_empty() {
        Err(Fault::Empty)
    } else if pdf::recognise(bytes, "") {
        pdf::document(bytes)
    } else if office::recognise(bytes, "") {
        office::document(bytes)
    } else if rtf::recognise(bytes) {
        rtf::document(bytes)
    } else if unreadable::is_binary(bytes) {
        Err(no_page())
    } else if media_type.contains("html") || html::is_page(bytes.trim_ascii_start(), "") {
        Ok(html::document(&charset::decode(bytes, encoding.or_else(|| charset::declared(bytes)))))
    } else {
        Ok(plain::document(None, charset::decode(bytes, encoding).into_owned()))
    }
}

/// The body without its encodings. Most programs take them off but keep the headers that name them,
/// so the bytes must agree.
fn body<'a>(response: &Entity<'a>, meter: &Meter) -> Result<Cow<'a, [u8]>, Fault> {
    let header = |name| response.header_str(name).unwrap_or_default().to_lowercase();
    let mut bytes = Cow::Borrowed(response.body);
    if header("transfer-encoding").contains("chunked")
        && let Some(joined) = join_chunks(response.body)
    {
        bytes = Cow::Owned(joined);
    }
    let encoding = header("content-encoding");
    let decoder: Box<dyn std::io::Read + '_> = match &*bytes {
        packed @ [0x1F, 0x8B, ..] => Box::new(GzDecoder::new(packed)),
        packed @ [0x28, 0xB5, 0x2F, 0xFD, ..] => Box::new(zstd::Decoder::new(packed)?),
        packed @ [0x78, ..] if encoding == "deflate" => Box::new(ZlibDecoder::new(packed)),
        // Some servers leave out the header that the standard asks for.
        packed if encoding == "deflate" && unreadable::is_binary(packed) => {
            Box::new(DeflateDecoder::new(packed))
        }
        packed if encoding == "br" && unreadable::is_binary(packed) => {
            return Err(Fault::Unsupported("packed with Brotli, which cannot be read".to_owned()));
        }
        _ => return Ok(bytes.clone()),
    };
    let mut stream = Stream::new(meter.limit(decoder), u64::MAX);
    match stream.whole() {
        // Crawlers cut long responses short.
        Err(Fault::Damaged(_)) if !stream.peeked(1).is_empty() => {
            Ok(Cow::Owned(stream.peeked(usize::MAX).to_vec()))
        }
        whole => Ok(Cow::Owned(whole?)),
    }
}

/// `None` if the bytes are not in chunks. A body that was cut short gives what there is.
fn join_chunks(mut rest: &[u8]) -> Option<Vec<u8>> {
    let mut joined = Vec::with_capacity(rest.len());
    while !rest.is_empty() {
        let (line, after) = split_line(rest);
        let digits = str::from_utf8(line).ok()?.split(';').next()?.trim();
        let size = usize::from_str_radix(digits, 16).ok()?;
        if size == 0 {
            break;
        }
        let (chunk, after) = after.split_at(size.min(after.len()));
        joined.extend_from_slice(chunk);
        rest = split_line(after).1;
    }
    Some(joined)
}

//! Web archives (ISO 28500), and the extracts of their text that Common Crawl calls WET.

use std::borrow::Cow;

use memchr::memmem;

use super::http;
use crate::document::Kind;
use crate::ingest::fault::Fault;
use crate::ingest::formats::mail::Entity;
use crate::ingest::reader::{Cut, Item, Output, Parsed, Reader, Recognition, SourceName, Splitter};
use crate::ingest::text::date;
use crate::ingest::text::lines::split_line;
use crate::ingest::unpack::Meter;

pub struct Warc;

impl Reader for Warc {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        Ok(Recognition::when(starts_record(item.content()), Self))
    }

    fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault> {
        let splitter = WarcSplitter { meter: item.meter };
        let start = item.content_start();
        output.split(item, &splitter, start, &SourceName::File)
    }
}

fn starts_record(bytes: &[u8]) -> bool {
    matches!(bytes.strip_prefix(b"WARC/"), Some([b'0' | b'1', b'.', ..]))
}

/// A record's headers and what follows them, and the length that they state.
fn parse_headers(record: &[u8]) -> (Entity<'_>, Option<usize>) {
    let entity = Entity::parse(split_line(record).1);
    let length = entity.header_str("content-length").and_then(|length| length.parse().ok());
    (entity, length)
}

struct WarcSplitter<'a> {
    meter: &'a Meter,
}

impl WarcSplitter<'_> {
    /// Where a record ends by its stated length, if the next one starts there. The outer `None` asks
    /// for more bytes.
    fn stated_end(&self, bytes: &[u8], is_last: bool) -> Option<Option<usize>> {
        // Headers that lack their empty line must not run on through the records after them.
        let own = &bytes[..self.find_start(bytes).unwrap_or(bytes.len())];
        let (entity, length) = parse_headers(own);
        let Some(length) = length else { return Some(None) };
        let end = (own.len() - entity.body.len()).saturating_add(length);
        let after = bytes.get(end..).map(<[u8]>::trim_ascii_start);
        match after {
            Some(after) if starts_record(after) || (after.is_empty() && is_last) => Some(Some(end)),
            Some(after) if after.len() >= "WARC/1.0".len() => Some(None),
            Some(_) | None if is_last => Some(None),
            Some(_) | None => None,
        }
    }
}

impl Splitter for WarcSplitter<'_> {
    fn cut(&self, bytes: &[u8], is_last: bool) -> Option<Cut> {
        let gap = bytes.len() - bytes.trim_ascii_start().len();
        if gap > 0 {
            return Some(Cut::filler(gap));
        }
        let end = match self.stated_end(bytes, is_last)? {
            Some(end) => end,
            None if is_last => self.find_start(bytes).unwrap_or(bytes.len()),
            None => self.find_start(bytes)?,
        };
        Some(Cut { piece: 0..end, next: end })
    }

    fn parse(&self, piece: &[u8]) -> Result<Option<Parsed>, Fault> {
        let (record, _) = parse_headers(piece);
        let header = |name| record.header_str(name).unwrap_or_default();
        let address = header("warc-target-uri").trim_matches(['<', '>']);
        let content_type = header("content-type");
        // Crawlers also keep their logs and their look-ups of names as records.
        let is_own = address.starts_with("metadata:") || address.starts_with("dns:");
        let document = match header("warc-type") {
            "" => return Err(Fault::damaged("a record with no WARC-Type")),
            _ if is_own => return Ok(None),
            "response" if record.body.starts_with(b"HTTP/") => {
                http::document(record.body, self.meter)
            }
            "response" | "resource" | "conversion" => {
                http::content(content_type, || Ok(Cow::Borrowed(record.body)))
            }
            // Requests, notes of the crawl, and pages that were the same when visited again.
            _ => return Ok(None),
        };
        let mut parsed = Parsed::from(document?);
        let document = &mut parsed.document;
        document.kind = Kind::Record;
        document.date = document.date.or_else(|| date::parse(header("warc-date"), None));
        if !address.is_empty() {
            document.title.get_or_insert_with(|| address.to_owned());
            document.fields.push(("url".to_owned(), address.to_owned()));
        }
        let host = address.split('/').nth(2).filter(|host| !host.is_empty());
        parsed.sources.extend(host.map(str::to_owned));
        Ok(Some(parsed))
    }

    fn find_start(&self, bytes: &[u8]) -> Option<usize> {
        let mut candidates = memmem::find_iter(bytes, b"\nWARC/").map(|at| at + 1);
        candidates.find(|&start| starts_record(&bytes[start..]))
    }
}

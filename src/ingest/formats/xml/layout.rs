//! Cutting an XML file into the elements that are its records.

use super::flatten;
use crate::ingest::fault::Fault;
use crate::ingest::formats::fields::RecordFields;
use crate::ingest::formats::records::RecordLayout;
use crate::ingest::reader::Cut;
use crate::ingest::text::markup::{self, Element, MarkupToken};

pub struct XmlLayout {
    /// The name of the element that is a record, in lower case.
    pub record_name: String,
    /// Whether records hold elements of their own name. If not, an unclosed one ends at the next.
    pub records_nest: bool,
}

impl XmlLayout {
    fn is_record(&self, name: &[u8]) -> bool {
        if name.is_ascii() {
            name.eq_ignore_ascii_case(self.record_name.as_bytes())
        } else {
            String::from_utf8_lossy(name).to_lowercase() == self.record_name
        }
    }

    fn opens_record(&self, token: MarkupToken) -> bool {
        token.opened_name().is_some_and(|name| self.is_record(name))
    }

    /// The length of the record whose start tag opens `bytes`, or `None` if it is cut off.
    fn record_length(&self, bytes: &[u8]) -> Option<usize> {
        let mut depth = 0;
        for (token, range) in markup::tokens(bytes) {
            if let MarkupToken::Start(name) = token
                && self.is_record(name)
            {
                if depth > 0 && !self.records_nest {
                    return Some(range.start);
                }
                depth += 1;
            } else if let MarkupToken::End(name) = token
                && self.is_record(name)
            {
                depth -= 1;
            }
            if depth == 0 {
                return Some(range.end);
            }
        }
        None
    }

    fn ends_with_closing_tag(&self, record: &str) -> bool {
        let Some(last_tag) = record.rfind('<') else { return false };
        let token = markup::tokens(&record.as_bytes()[last_tag..]).next();
        token.and_then(|(token, _)| token.closed_name()).is_some_and(|name| self.is_record(name))
    }
}

impl RecordLayout for XmlLayout {
    fn cut(&self, bytes: &[u8], is_last: bool) -> Option<Cut> {
        // The last token before a record may be cut off, so it is never passed over.
        let mut filler_end = 0;
        for (token, range) in markup::tokens(bytes) {
            if !self.opens_record(token) {
                filler_end = range.start;
                continue;
            }
            let end = match self.record_length(&bytes[range.start..]) {
                Some(length) => range.start + length,
                None if is_last => bytes.len(),
                None => break,
            };
            return Some(Cut { piece: range.start..end, next: end });
        }
        if filler_end > 0 { Some(Cut::filler(filler_end)) } else { None }
    }

    fn fields(&self, record: &str) -> Result<RecordFields, Fault> {
        if !self.ends_with_closing_tag(record) {
            return Err(Fault::damaged(format!("<{}> is never closed", self.record_name)));
        }
        let top = Element::parse(record)?;
        let element = top.children().next().ok_or_else(|| Fault::damaged("not an element"))?;
        flatten::record_fields(element)
    }

    fn find_start(&self, bytes: &[u8]) -> Option<usize> {
        // From the middle of a file, a nested record cannot be told from an outer one.
        if self.records_nest {
            return None;
        }
        let (_, range) = markup::tokens(bytes).find(|&(token, _)| self.opens_record(token))?;
        Some(range.start)
    }
}

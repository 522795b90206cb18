//! Cutting an XML file into the elements that are its records.

use super::{flatten, path};
use crate::ingest::fault::Fault;
use crate::ingest::formats::fields::{Profile, RecordFields};
use crate::ingest::formats::records::{RecordLayout, for_each_record};
use crate::ingest::reader::Cut;
use crate::ingest::text::markup::{self, Element, MarkupToken};

pub struct XmlLayout {
    /// The names of the elements that are records, in lower case.
    pub record_names: Vec<String>,
    /// Whether records hold elements of their own name. If not, an unclosed one ends at the next.
    pub records_nest: bool,
    pub picking: Option<Picking>,
}

/// The values that a profile picks from each record.
pub struct Picking {
    pub profile: &'static Profile,
    pub paths: Vec<&'static str>,
    /// Whether all the other elements become fields too, for flags to choose from.
    pub keeps_all: bool,
}

impl XmlLayout {
    fn is_record(&self, name: &[u8]) -> bool {
        self.record_names.iter().any(|record_name| {
            if name.is_ascii() {
                name.eq_ignore_ascii_case(record_name.as_bytes())
            } else {
                String::from_utf8_lossy(name).to_lowercase() == *record_name
            }
        })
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
            return Err(Fault::damaged(format!("<{}> is never closed", self.record_names[0])));
        }
        let mut top = Element::parse(record)?;
        if let Some(picking) = &self.picking {
            top.remove(&picking.profile.drop);
        }
        let element = top.children().next().ok_or_else(|| Fault::damaged("not an element"))?;
        let Some(picking) = &self.picking else { return flatten::record_fields(element) };
        let mut fields = RecordFields::new();
        for &path in &picking.paths {
            let values = path::values(element, path).into_iter();
            fields.extend(values.map(|value| (path.to_owned(), value)));
        }
        if picking.keeps_all || fields.is_empty() {
            fields.extend(flatten::record_fields(element)?);
        }
        Ok(fields)
    }

    fn profile(&self) -> Option<&'static Profile> {
        self.picking.as_ref().map(|picking| picking.profile)
    }

    fn for_each_person(&self, bytes: &[u8], visit: &mut dyn FnMut(RecordFields)) {
        for_each_record(self, bytes, visit);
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

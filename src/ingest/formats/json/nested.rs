//! Records that lie in many arrays of one name, as the messages of each chat in an export do.

use super::layout::{JsonLayout, record_start};
use super::parse::parse;
use super::scan;
use crate::ingest::fault::Fault;
use crate::ingest::formats::fields::{Profile, ReaderKind, RecordFields, field_names};
use crate::ingest::formats::records::{RecordLayout, for_each_record};
use crate::ingest::reader::{Cut, Head};
use crate::ingest::text::charset;

/// A heading is parsed again for each record under it, and its name and id come first.
const MAX_HEADING_BYTES: usize = 1000;

/// This much after the first array's name holds enough records to show whose they are.
const STUDIED_BYTES: usize = 32 << 10;

/// The members that come before such an array in its object are a heading. The records under it
/// get them as `parent.name`, `parent.id` and so on.
pub struct NestedLayout {
    profile: Option<&'static Profile>,
    /// The name of the arrays, in its quotes.
    key: String,
}

impl NestedLayout {
    /// The layout of the profile that the first records fit.
    pub fn find(head: &Head) -> Option<Self> {
        Profile::of_reader(ReaderKind::Json).find_map(|profile| {
            let name = profile.record.first()?;
            if head.options.record.as_ref().is_some_and(|wanted| wanted != name) {
                return None;
            }
            let layout = Self { profile: Some(profile), key: format!("\"{name}\"") };
            let sample = layout.first_records(head.content());
            if profile.fits_names(&field_names(&sample)) { Some(layout) } else { None }
        })
    }

    /// The layout for the arrays that `--record` names, if the head has one.
    pub fn named(name: &str, head: &Head) -> Option<Self> {
        let layout = Self { profile: None, key: format!("\"{name}\"") };
        if layout.first_records(head.content()).is_empty() { None } else { Some(layout) }
    }

    fn first_records(&self, content: &[u8]) -> Vec<RecordFields> {
        let Some(key_at) = memchr::memmem::find(content, self.key.as_bytes()) else {
            return Vec::new();
        };
        let studied = &content[key_at..content.len().min(key_at + STUDIED_BYTES)];
        let mut sample = Vec::new();
        for_each_record(self, studied, &mut |fields| sample.push(fields));
        sample
    }

    /// Whether an object opens like an export whose records lie beyond the head.
    pub fn may_come_later(head: &Head) -> bool {
        if !head.can_grow || !head.content().starts_with(b"{") {
            return false;
        }
        let members = scan::members(head.content(), 0);
        let mut roots = Profile::of_reader(ReaderKind::Json).flat_map(|profile| &profile.root);
        roots.any(|root| members.iter().any(|member| member.key == root))
    }
}

impl RecordLayout for NestedLayout {
    fn cut(&self, bytes: &[u8], is_last: bool) -> Option<Cut> {
        let start = record_start(bytes);
        // An object is a record, unless one of the arrays opens before it ends.
        let may_be_record = bytes.get(start) == Some(&b'{');
        let mut open_objects = Vec::new();
        let mut follows_key = false;
        for token in scan::tokens(bytes) {
            match bytes[token.start] {
                b'[' if follows_key => {
                    let first = open_objects.last().copied().unwrap_or(start);
                    let piece = first..token.end.min(first + MAX_HEADING_BYTES);
                    return Some(Cut { piece, next: token.end });
                }
                b'{' => open_objects.push(token.end),
                b'}' => {
                    open_objects.pop();
                }
                _ => {}
            }
            if may_be_record && open_objects.is_empty() {
                return Some(Cut { piece: start..token.end, next: token.end });
            }
            follows_key = bytes[token] == *self.key.as_bytes();
        }
        if may_be_record && is_last {
            return Some(Cut { piece: start..bytes.len(), next: bytes.len() });
        }
        None
    }

    fn fields(&self, piece: &str) -> Result<RecordFields, Fault> {
        if !self.is_heading(piece.as_bytes()) {
            return JsonLayout::Values { first_key: None }.fields(piece);
        }
        let object = format!("{{{piece}");
        let mut fields = RecordFields::new();
        for member in scan::members(object.as_bytes(), 0) {
            let value = match parse(&charset::decode(member.value, None)) {
                Ok(serde_json::Value::String(text)) => text,
                Ok(serde_json::Value::Number(number)) => number.to_string(),
                Ok(_) | Err(_) => continue,
            };
            fields.push((format!("parent.{}", member.key), value));
        }
        Ok(fields)
    }

    fn find_start(&self, _: &[u8]) -> Option<usize> {
        None
    }

    fn profile(&self) -> Option<&'static Profile> {
        self.profile
    }

    fn is_heading(&self, piece: &[u8]) -> bool {
        !piece.starts_with(b"{")
    }

    fn for_each_person(&self, bytes: &[u8], visit: &mut dyn FnMut(RecordFields)) {
        JsonLayout::Lines.for_each_person(bytes, visit);
    }
}

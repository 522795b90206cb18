//! The properties of a message, a recipient, an attachment or a folder.

use encoding_rs::{Encoding, UTF_16LE};
use xxhash_rust::xxh3::Xxh3;

use super::tags;
use crate::ingest::formats::binary::little_endian;
use crate::ingest::text::charset;
use crate::ingest::text::tidy::one_line;

/// Windows counts time in tenths of a microsecond since 1601.
const TICKS_PER_SECOND: u64 = 10_000_000;
const SECONDS_FROM_1601_TO_1970: i64 = 11_644_473_600;

/// Outlook writes the year 4501, or 1601, where it has no date. These are 1700 and 4000.
const REAL_TIMES: std::ops::Range<i64> = -8_520_336_000..64_060_588_800;

struct Property {
    id: u16,
    value_type: u16,
    bytes: Vec<u8>,
}

/// Values as they are stored. A list is its values one after another, under the same id.
#[derive(Default)]
pub struct Properties {
    all: Vec<Property>,
    /// That of the 8-bit strings. Without one it is detected in each.
    pub encoding: Option<&'static Encoding>,
}

impl Properties {
    pub fn add(&mut self, id: u16, value_type: u16, bytes: Vec<u8>) {
        self.all.push(Property { id, value_type, bytes });
    }

    /// The last value wins, since TNEF gives some first in an older and poorer form.
    fn find(&self, id: u16) -> Option<&Property> {
        self.all.iter().rfind(|property| property.id == id)
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn value_type(&self, id: u16) -> Option<u16> {
        Some(self.find(id)?.value_type)
    }

    /// The bytes of a value, unless there are none.
    pub fn bytes(&self, id: u16) -> Option<&[u8]> {
        let bytes = &self.find(id)?.bytes;
        if bytes.is_empty() { None } else { Some(bytes) }
    }

    pub fn number(&self, id: u16) -> Option<u64> {
        let property = self.find(id)?;
        Some(little_endian(property.bytes.get(..tags::fixed_size(property.value_type)?)?))
    }

    /// Seconds since 1970.
    pub fn time(&self, id: u16) -> Option<i64> {
        let seconds = (self.number(id)? / TICKS_PER_SECOND) as i64 - SECONDS_FROM_1601_TO_1970;
        if REAL_TIMES.contains(&seconds) { Some(seconds) } else { None }
    }

    /// A string, unless it is blank.
    pub fn text(&self, id: u16) -> Option<String> {
        self.decode(self.find(id)?)
    }

    /// The same on one line, without control characters.
    pub fn line(&self, id: u16) -> Option<String> {
        one_line(&self.text(id)?)
    }

    /// Each string of a list, on one line.
    pub fn lines(&self, id: u16) -> Vec<String> {
        let values = self.all.iter().filter(|property| property.id == id);
        values.filter_map(|property| one_line(&self.decode(property)?)).collect()
    }

    fn decode(&self, property: &Property) -> Option<String> {
        let text = match property.value_type {
            tags::TYPE_UNICODE => UTF_16LE.decode_with_bom_removal(&property.bytes).0,
            tags::TYPE_STRING8 => charset::decode(&property.bytes, self.encoding),
            _ => return None,
        };
        let text = text.trim_end_matches('\0');
        if text.trim().is_empty() { None } else { Some(text.to_owned()) }
    }

    /// The encoding that a code page in this property stands for.
    pub fn code_page(&self, id: u16) -> Option<&'static Encoding> {
        codepage::to_encoding_no_replacement(u16::try_from(self.number(id)?).ok()?)
    }

    /// The encoding of a message's 8-bit strings, if it has any that are not ASCII.
    pub fn find_encoding(&self) -> Option<&'static Encoding> {
        // The strings are in a Windows code page, whatever the message travelled in.
        let is_windows =
            |id: &u16| matches!(self.number(*id), Some(874 | 932 | 936 | 949 | 950 | 1250..=1258));
        let stated =
            [tags::MESSAGE_CODE_PAGE, tags::INTERNET_CODE_PAGE].into_iter().find(is_windows);
        if let Some(id) = stated {
            return self.code_page(id);
        }
        // A name or a subject alone is too short to tell by.
        let mut strings = Vec::new();
        for property in &self.all {
            if property.value_type == tags::TYPE_STRING8 && !property.bytes.is_ascii() {
                strings.extend_from_slice(&property.bytes);
                strings.push(b'\n');
            }
        }
        if strings.is_empty() { None } else { Some(charset::detect(&strings)) }
    }

    pub fn hash(&self) -> u64 {
        let mut hasher = Xxh3::new();
        for property in &self.all {
            hasher.update(&property.id.to_le_bytes());
            hasher.update(&property.bytes);
        }
        hasher.digest()
    }
}

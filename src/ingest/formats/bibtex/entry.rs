//! The key and the fields of one entry, with their TeX as it is written.

use crate::ingest::fault::Fault;
use crate::ingest::formats::fields::{RecordFields, limit_name};

/// What each `@string` stands for, by its name in lower case.
pub type Abbreviations = foldhash::HashMap<String, String>;

/// Abbreviations stand for names of journals and the like. They may be made of each other, so
/// without a limit a few lines could fill the memory.
const MAX_EXPANDED_BYTES: usize = 16 << 10;

#[derive(Default)]
pub struct Entry {
    /// Such as `article`, in lower case.
    pub kind: String,
    pub key: String,
    /// The names are in lower case.
    pub fields: RecordFields,
}

impl Entry {
    pub fn parse(text: &str, abbreviations: &Abbreviations) -> Result<Self, Fault> {
        let (kind, rest) = text.split_once(['{', '(']).ok_or_else(|| Fault::damaged("no entry"))?;
        let kind = kind.trim_matches(['@', ' ', '\t']).to_lowercase();
        let mut entry = Self { kind, ..Self::default() };
        let mut parser = Parser { rest, abbreviations, expanded_bytes: 0 };
        match entry.kind.as_str() {
            "comment" | "preamble" => return Ok(entry),
            "string" => {}
            _ => entry.key = parser.key().to_owned(),
        }
        while let Some(name) = parser.field_name() {
            entry.fields.push((limit_name(name.to_lowercase()), parser.value()?));
        }
        Ok(entry)
    }
}

struct Parser<'a> {
    rest: &'a str,
    abbreviations: &'a Abbreviations,
    expanded_bytes: usize,
}

impl<'a> Parser<'a> {
    /// It is empty if the entry goes straight to its fields.
    fn key(&mut self) -> &'a str {
        let Some((key, rest)) = self.rest.split_once(',') else { return "" };
        if key.contains('=') {
            return "";
        }
        self.rest = rest;
        key.trim()
    }

    /// The name before the next `=`. Comments on the lines above it are passed over.
    fn field_name(&mut self) -> Option<&'a str> {
        let (before, rest) = self.rest.split_once('=')?;
        self.rest = rest;
        before.trim_end().rsplit([',', '\n', '\r']).next().map(str::trim)
    }

    /// Texts in braces or quotes, numbers and abbreviations, joined by `#`.
    fn value(&mut self) -> Result<String, Fault> {
        let mut value = String::new();
        loop {
            self.rest = self.rest.trim_start();
            if self.rest.starts_with(['{', '"']) {
                value.push_str(self.delimited()?);
            } else {
                value.push_str(self.word()?);
            }
            let Some(rest) = self.rest.trim_start().strip_prefix('#') else { return Ok(value) };
            self.rest = rest;
        }
    }

    fn word(&mut self) -> Result<&'a str, Fault> {
        let end = self.rest.find([',', '#', '}', ')', '\n', '\r']).unwrap_or(self.rest.len());
        let word = self.rest[..end].trim();
        self.rest = &self.rest[end..];
        let Some(text) = self.abbreviations.get(&word.to_lowercase()) else { return Ok(word) };
        self.expanded_bytes += text.len();
        if self.expanded_bytes > MAX_EXPANDED_BYTES {
            let limit = MAX_EXPANDED_BYTES >> 10;
            return Err(Fault::OverLimit(format!("its @strings pass the limit of {limit} KB")));
        }
        Ok(text)
    }

    fn delimited(&mut self) -> Result<&'a str, Fault> {
        let bytes = self.rest.as_bytes();
        let closing = if bytes[0] == b'{' { b'}' } else { b'"' };
        let mut depth = 0;
        for (at, &byte) in bytes.iter().enumerate().skip(1) {
            let is_accent = byte == b'"' && bytes[at - 1] == b'\\';
            if byte == closing && depth == 0 && !is_accent {
                let text = &self.rest[1..at];
                self.rest = &self.rest[at + 1..];
                return Ok(text);
            }
            match byte {
                b'{' => depth += 1,
                b'}' => depth -= 1,
                _ => {}
            }
        }
        Err(Fault::damaged("a brace or a quote is never closed"))
    }
}

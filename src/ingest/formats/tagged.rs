//! Bibliographies whose every line starts with a tag: RIS, PubMed's nbib, Web of Science and
//! EndNote. Their profiles give the tags.

use super::fields::{Profile, ReaderKind, RecordFields, TagSyntax};
use super::records::{
    RecordFile, RecordLayout, cut_before_record_line, data_head, filled_lines, find_record_line,
    is_declared_prose, is_declared_table,
};
use crate::ingest::fault::Fault;
use crate::ingest::reader::{Cut, Item, Output, Reader, Recognition};

/// Publishers put a few lines about themselves above the first record.
const MAX_PREAMBLE_LINES: usize = 10;

/// Prose may have one line that starts like a tag, as "PT Barnum" does, but not several together.
const MIN_TAGGED_LINES: usize = 2;
const STUDIED_LINES: usize = 30;

/// A reference that was copied from a web page or a word processor may have the second of each.
const SPACES: &[&str] = &[" ", "\u{A0}"];
const DASHES: &[&str] = &["-", "–"];

pub struct Tagged(RecordFile);

impl Reader for Tagged {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        let head = data_head(item);
        if is_declared_table(&head) || is_declared_prose(&head) || head.options.lines {
            return Ok(Recognition::No);
        }
        let lines: Vec<_> = filled_lines(head.content()).take(STUDIED_LINES).collect();
        for profile in Profile::of_reader(ReaderKind::Tagged) {
            let layout = TaggedLayout { profile };
            let mut first_lines = lines.iter().take(MAX_PREAMBLE_LINES + 1);
            let Some(first) = first_lines.position(|(_, line)| layout.starts_record(line)) else {
                continue;
            };
            let is_tagged = |(_, line): &&(usize, &[u8])| split_tag(line, &profile.tags).is_some();
            if lines[first + 1..].iter().filter(is_tagged).count() >= MIN_TAGGED_LINES {
                let start = head.start + lines[first].0;
                return Ok(RecordFile::study(&head, layout, start).into_recognition(Self));
            }
        }
        Ok(Recognition::No)
    }

    fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault> {
        self.0.read(item, output)
    }
}

/// The tag that a line starts with, and the offset of its value.
fn split_tag<'a>(line: &'a [u8], syntax: &TagSyntax) -> Option<(&'a str, usize)> {
    let length =
        line.iter().position(|byte| b" -".contains(byte) || !byte.is_ascii()).unwrap_or(line.len());
    let tag = &line[..length];
    let is_tag = match tag {
        [b'%', _] => syntax.first.starts_with('%'),
        [b'A'..=b'Z', rest @ ..] => {
            !syntax.first.starts_with('%')
                && (2..=syntax.letters).contains(&length)
                && rest.iter().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
        }
        _ => false,
    };
    if !is_tag {
        return None;
    }
    let mut after = &line[length..];
    if syntax.dash {
        while let Some(rest) = strip_any(after, SPACES) {
            after = rest;
        }
        after = strip_any(after, DASHES)?;
    }
    if !after.is_empty() && strip_any(after, SPACES).is_none() {
        return None;
    }
    Some((str::from_utf8(tag).ok()?, line.len() - after.len()))
}

fn strip_any<'a>(bytes: &'a [u8], prefixes: &[&str]) -> Option<&'a [u8]> {
    prefixes.iter().find_map(|prefix| bytes.strip_prefix(prefix.as_bytes()))
}

struct TaggedLayout {
    profile: &'static Profile,
}

impl TaggedLayout {
    fn starts_record(&self, line: &[u8]) -> bool {
        let syntax = &self.profile.tags;
        line.starts_with(syntax.first.as_bytes())
            && split_tag(line, syntax).is_some_and(|(tag, _)| tag == syntax.first)
    }
}

impl RecordLayout for TaggedLayout {
    fn cut(&self, bytes: &[u8], is_last: bool) -> Option<Cut> {
        cut_before_record_line(bytes, is_last, |line| self.starts_record(line))
    }

    fn fields(&self, record: &str) -> Result<RecordFields, Fault> {
        let syntax = &self.profile.tags;
        let mut fields = RecordFields::new();
        for line in record.trim_start_matches('\u{FEFF}').split(['\n', '\r']) {
            if let Some((tag, value_start)) = split_tag(line.as_bytes(), syntax) {
                if syntax.last.as_deref() == Some(tag) {
                    break;
                }
                fields.push((tag.to_owned(), line[value_start..].trim().to_owned()));
            } else if let Some((tag, value)) = fields.last_mut()
                && !line.trim().is_empty()
            {
                if syntax.lists.contains(tag) {
                    let item = (tag.clone(), line.trim().to_owned());
                    fields.push(item);
                } else {
                    value.push(' ');
                    value.push_str(line.trim());
                }
            }
        }
        Ok(fields)
    }

    fn find_start(&self, bytes: &[u8]) -> Option<usize> {
        find_record_line(bytes, false, |line| self.starts_record(line))
    }

    fn profile(&self) -> Option<&'static Profile> {
        Some(self.profile)
    }
}

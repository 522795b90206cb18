//! BibTeX and BibLaTeX files.
//!
//! The biblatex crate reads a file whole, and refuses it for one bare `$` in an abstract. Here each
//! entry is read by itself, and TeX that makes no sense is kept as text.

mod entry;
mod tex;

use super::fields::{Profile, ReaderKind, RecordFields};
use super::records::{
    RecordFile, RecordLayout, data_head, filled_lines, find_record_line, is_declared_prose,
    is_declared_table,
};
use crate::ingest::fault::Fault;
use crate::ingest::reader::{Cut, Head, Item, Output, Reader, Recognition};
use entry::{Abbreviations, Entry};

/// In a file that is not named `.bib`, this many short lines may stand above the first entry, as
/// Scopus's name and the date of the export do.
const MAX_PREAMBLE_LINES: usize = 2;
const MAX_PREAMBLE_LINE_BYTES: usize = 40;

pub struct Bibtex(RecordFile);

impl Reader for Bibtex {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        let head = data_head(item);
        if is_declared_table(&head) || is_declared_prose(&head) || head.options.lines {
            return Ok(Recognition::No);
        }
        let Some(start) = first_entry(&head) else { return Ok(Recognition::No) };
        let mut abbreviations = Abbreviations::default();
        let mut has_fields = false;
        let mut rest = &head.bytes[start..];
        while let Some(Cut { piece, next }) = cut_entry(rest, head.is_whole) {
            if let Ok(entry) = Entry::parse(&head.decode(&rest[piece]), &abbreviations) {
                has_fields |= !entry.fields.is_empty();
                if entry.kind == "string" {
                    abbreviations.extend(entry.fields);
                }
            }
            rest = &rest[next..];
        }
        // A style sheet has `@page {` too.
        if !has_fields && head.extension != "bib" {
            return Ok(Recognition::No);
        }
        Ok(RecordFile::study(&head, BibtexLayout { abbreviations }, start).into_recognition(Self))
    }

    fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault> {
        self.0.read(item, output)
    }
}

fn first_entry(head: &Head) -> Option<usize> {
    let lines = filled_lines(head.content()).filter(|(_, line)| !line.starts_with(b"%"));
    for (index, (offset, line)) in lines.enumerate() {
        if starts_entry(line) {
            return Some(head.start + offset);
        }
        let is_preamble = index < MAX_PREAMBLE_LINES && line.len() <= MAX_PREAMBLE_LINE_BYTES;
        if !is_preamble && head.extension != "bib" {
            break;
        }
    }
    None
}

/// Whether the bytes open with `@article{` or the like, perhaps after an indent.
fn starts_entry(bytes: &[u8]) -> bool {
    let is_indent = |byte: &&u8| b" \t".contains(byte);
    let indent = bytes.iter().take_while(is_indent).count();
    let Some(rest) = bytes[indent..].strip_prefix(b"@") else { return false };
    let letters = rest.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    let gap = rest[letters..].iter().take_while(is_indent).count();
    letters > 0 && matches!(rest.get(letters + gap), Some(b'{' | b'('))
}

/// An entry ends where its braces balance. One that lacks a brace ends at the next line that starts
/// an entry. Whatever lies between entries is a comment.
fn cut_entry(bytes: &[u8], is_last: bool) -> Option<Cut> {
    let start = memchr::memchr_iter(b'@', bytes).find(|&at| starts_entry(&bytes[at..]))?;
    let line_before = bytes[..start].rsplit(|byte| b"\r\n".contains(byte)).next()?;
    let opening = start + memchr::memchr2(b'{', b'(', &bytes[start..])?;
    let has_braces = bytes[opening] == b'{';
    let mut depth = 0;
    let mut end = if is_last { Some(bytes.len()) } else { None };
    for (at, &byte) in bytes.iter().enumerate().skip(opening) {
        match byte {
            b'{' => depth += 1,
            b'}' => depth -= 1,
            _ => {}
        }
        let is_line_end = byte == b'\n' || byte == b'\r';
        if (has_braces && depth == 0) || (is_line_end && starts_entry(&bytes[at + 1..])) {
            end = Some(at + 1);
            break;
        }
    }
    let end = end?;
    let is_commented_out = line_before.trim_ascii_start().starts_with(b"%");
    Some(if is_commented_out { Cut::filler(end) } else { Cut { piece: start..end, next: end } })
}

struct BibtexLayout {
    /// The `@string`s in the head of the file, where BibTeX wants them.
    abbreviations: Abbreviations,
}

impl RecordLayout for BibtexLayout {
    fn cut(&self, bytes: &[u8], is_last: bool) -> Option<Cut> {
        cut_entry(bytes, is_last)
    }

    fn fields(&self, record: &str) -> Result<RecordFields, Fault> {
        let entry = Entry::parse(record, &self.abbreviations)?;
        if matches!(entry.kind.as_str(), "string" | "comment" | "preamble") {
            return Ok(RecordFields::new());
        }
        let mut fields =
            vec![("citekey".to_owned(), entry.key), ("entrytype".to_owned(), entry.kind)];
        for (name, value) in entry.fields {
            match name.as_str() {
                "author" | "editor" => {
                    let people = tex::split_names(&value).into_iter();
                    fields.extend(people.map(|person| (name.clone(), tex::to_text(&person))));
                }
                "url" | "doi" | "file" | "eprint" => fields.push((name, value)),
                _ => fields.push((name, tex::to_text(&value))),
            }
        }
        Ok(fields)
    }

    fn find_start(&self, bytes: &[u8]) -> Option<usize> {
        find_record_line(bytes, false, starts_entry)
    }

    fn profile(&self) -> Option<&'static Profile> {
        Profile::of_reader(ReaderKind::Bibtex).next()
    }
}

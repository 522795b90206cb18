//! What a search sees of a document: every word that its reader sees, each in a zone.
//!
//! Zones depend on nothing but the document, so an update indexes it just as a fresh index does.

mod footers;
mod search_only;
mod sections;

use std::ops::Range;

use bytemuck::{CheckedBitPattern, NoUninit, Pod, Zeroable};
use xxhash_rust::xxh3::xxh3_64;

use super::layout::{ClassifiedLine, LineRole, classify_lines};
use super::subject::Subject;
use crate::document::{Document, Kind};

pub use search_only::{for_each_header_text, for_each_left_out_text};
use sections::{SECTION_BYTES, sections};

/// The part of a document that a word stands in. Each is a field of the postings, so their order is
/// part of the format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u32)]
pub enum Zone {
    Title,
    /// The first bracket of a subject, such as `[users]`, which may be a list's tag.
    Tag,
    Body,
    Quote,
    /// What is shaped like a list's footer.
    Footer,
    /// The author, the recipients, the names of attachments and a record's fields.
    Header,
}

impl Zone {
    pub const ALL: [Self; 6] =
        [Self::Title, Self::Tag, Self::Body, Self::Quote, Self::Footer, Self::Header];
}

/// Hashes of what a list may have added to a message. Whether it did is decided at the time of a
/// search, by how many senders' messages have the same. Indexes store these.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct ListMarks {
    /// Of the text in `Zone::Tag`.
    pub tag: u32,
    /// Of the first line of a footer.
    pub footer: u32,
}

impl ListMarks {
    /// The hash of a tag or footer that is not there.
    pub const NONE: u32 = 0;

    fn hash(text: &[u8]) -> u32 {
        if text.is_empty() { Self::NONE } else { (xxh3_64(text) as u32).max(1) }
    }
}

#[derive(Clone, Copy)]
pub struct ZonedLine<'a> {
    pub line: ClassifiedLine<'a>,
    pub zone: Zone,
}

/// The lines that terms may come from, in one section of a document. The first section starts with
/// the parts of the title.
pub struct ZonedLines<'a> {
    section: &'a str,
    lines: Vec<ZonedLine<'a>>,
    title_count: usize,
    pub marks: ListMarks,
}

impl<'a> ZonedLines<'a> {
    /// All but very long texts have one section.
    pub fn by_section(document: &'a Document) -> impl Iterator<Item = Self> {
        sections(&document.text, SECTION_BYTES).map(|section| Self::of(document, section))
    }

    fn of(document: &'a Document, bytes: Range<usize>) -> Self {
        let subject = Subject::of(document);
        let is_reply = subject.is_reply || !document.references.is_empty();
        let section = &document.text[bytes.clone()];
        let text_lines = classify_lines(section, document.kind, is_reply);

        let mut lines = if bytes.start == 0 { title_lines(subject) } else { Vec::new() };
        let title_count = lines.len();
        lines.extend(text_lines.iter().map(|&line| {
            let zone = if line.role.is_quoted() { Zone::Quote } else { Zone::Body };
            ZonedLine { line, zone }
        }));

        let mut marks =
            ListMarks { tag: ListMarks::hash(subject.tag.as_bytes()), footer: ListMarks::NONE };
        if document.kind == Kind::Message && bytes.end == document.text.len() {
            let footers = footers::find(&text_lines);
            marks.footer = ListMarks::hash(&footers::wording(&text_lines, &footers));
            for position in footers.into_iter().flatten() {
                lines[title_count + position].zone = Zone::Footer;
            }
        }

        let mut position = 0;
        lines.retain(|ZonedLine { line, .. }| {
            position += 1;
            let is_dropped = line.text.is_empty() || line.role == LineRole::Blob;
            position <= title_count || !is_dropped
        });
        Self { section, lines, title_count, marks }
    }

    pub fn all(&self) -> &[ZonedLine<'a>] {
        &self.lines
    }

    /// Those below the title. They are slices of the section, in its order.
    fn of_text(&self) -> &[ZonedLine<'a>] {
        &self.lines[self.title_count..]
    }
}

/// Reply marks and brackets are searched as part of the title, but for the first bracket. Replies
/// may repeat that, as in `[club] Re: [club] Slugs`.
fn title_lines(subject: Subject<'_>) -> Vec<ZonedLine<'_>> {
    let line = |text, role, zone| ZonedLine { line: ClassifiedLine::new(text, role), zone };
    let mut lines = Vec::new();
    let mut rest = subject.prefix;
    while !subject.tag.is_empty()
        && let Some((before, after)) = rest.split_once(subject.tag)
    {
        lines.push(line(before, LineRole::Tag, Zone::Title));
        lines.push(line(subject.tag, LineRole::Tag, Zone::Tag));
        rest = after;
    }
    lines.push(line(rest, LineRole::Tag, Zone::Title));
    lines.push(line(subject.bare, LineRole::Title, Zone::Title));
    lines
}

//! What all text formats of many records share. A format says how its records are laid out
//! (`RecordLayout`). This module chooses the fields from the head of the file, and reads the rest.

use std::sync::Arc;

use encoding_rs::Encoding;

use super::fields::{Context, Profile, RecordFields, Schema};
use crate::ingest::fault::Fault;
use crate::ingest::reader::{
    Cut, Head, Item, Output, Parsed, People, Recognition, SourceName, Splitter, pieces,
};
use crate::ingest::text::charset;
use crate::ingest::text::lines::next_line_start;

/// Data that was pasted from a chat or a README may still have this line above and below it.
pub const MARKDOWN_FENCE: &str = "```";

/// A longer head is asked for until it holds this many records, because fewer cannot show which
/// fields vary.
const MIN_STUDIED_RECORDS: usize = 3;

/// The fields are chosen from about this many records at most, so that tiny ones stay quick.
const MAX_STUDIED_RECORDS: usize = 1000;

/// In a busy file that is sorted by date, the first day above 12 may come late. The head is grown
/// past this size in search of it, but no further, since some files never have one.
const DATE_ORDER_BYTES: usize = 1 << 20;

/// How one format lays out its records.
pub trait RecordLayout: Sync + 'static {
    /// As [`Splitter::cut`].
    fn cut(&self, bytes: &[u8], is_last: bool) -> Option<Cut>;

    /// The fields of a record. There are none if it rightly holds no document, as a blank row.
    fn fields(&self, record: &str) -> Result<RecordFields, Fault>;

    /// As [`Splitter::find_start`].
    fn find_start(&self, bytes: &[u8]) -> Option<usize>;

    /// Whether files of this kind grow only at their end, so that an update can resume.
    fn is_append_only(&self) -> bool {
        false
    }

    /// The profile by which it finds its records, if it needs one.
    fn profile(&self) -> Option<&'static Profile> {
        None
    }

    /// As [`Splitter::is_heading`]. A heading's fields are added to those of each record under it.
    fn is_heading(&self, _piece: &[u8]) -> bool {
        false
    }

    /// Visits each record of a list of people that belongs to the same export.
    fn for_each_person(&self, _bytes: &[u8], _visit: &mut dyn FnMut(RecordFields)) {}
}

/// Visits the sound records of a file that is in memory.
pub fn for_each_record(
    layout: &dyn RecordLayout,
    bytes: &[u8],
    visit: &mut dyn FnMut(RecordFields),
) {
    let mut rest = bytes;
    while !rest.is_empty()
        && let Some(Cut { piece, next }) = layout.cut(rest, true)
    {
        if !piece.is_empty()
            && !layout.is_heading(&rest[piece.clone()])
            && let Ok(fields) = layout.fields(&charset::decode(&rest[piece], None))
        {
            visit(fields);
        }
        rest = &rest[next.clamp(1, rest.len())..];
    }
}

/// A file of records whose head has been studied.
pub struct RecordFile {
    layout: Box<dyn RecordLayout>,
    schema: Schema,
    encoding: &'static Encoding,
    /// Where the records begin.
    start: usize,
    /// The offset from which the file's content has no say in the schema.
    settled_after: usize,
    needs_longer_head: bool,
    pub notes: Vec<String>,
    pub source: SourceName,
}

impl RecordFile {
    /// Chooses the fields from the records in the head, which begin at `start`.
    pub fn study(head: &Head, layout: impl RecordLayout, start: usize) -> Self {
        let mut file = Self {
            layout: Box::new(layout),
            schema: Schema::default(),
            encoding: head.encoding,
            start,
            // If the whole file was studied, even one more byte could change the choice.
            settled_after: head.bytes.len() + usize::from(head.is_whole),
            needs_longer_head: false,
            notes: Vec::new(),
            source: SourceName::File,
        };
        let bytes = &head.bytes[start..];
        let reading = RecordRun { file: &file, context: Context::default() };
        let (mut records, _) = pieces(&reading, bytes, head.is_whole);
        records.retain(|record| !file.layout.is_heading(&bytes[record.clone()]));
        file.needs_longer_head = head.can_grow && records.len() < MIN_STUDIED_RECORDS;
        let step = 1 + records.len() / MAX_STUDIED_RECORDS;
        let mut sample = Vec::new();
        for record in records.into_iter().step_by(step) {
            // A bad record is named later, when the file is read.
            if let Ok(fields) = file.fields(&bytes[record]) {
                sample.push(fields);
            }
        }
        let (schema, report) = Schema::infer(&mut sample, file.layout.profile(), head.options);
        file.schema = schema;
        file.needs_longer_head |=
            report.lacks_date_order && head.can_grow && head.bytes.len() < DATE_ORDER_BYTES;
        file.notes = report.into_notes();
        file
    }

    /// The answer for `Reader::recognise`. `reader` wraps the file in the format's own type.
    pub fn into_recognition<R>(self, reader: fn(Self) -> R) -> Recognition<R> {
        if self.needs_longer_head {
            Recognition::NeedsLongerHead
        } else {
            Recognition::Yes(reader(self))
        }
    }

    pub fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault> {
        for note in &self.notes {
            output.note(note.clone());
        }
        let context = Context { folder: output.folder().to_owned(), people: self.people(output) };
        output.split(item, &RecordRun { file: self, context }, self.start, &self.source)
    }

    fn people(&self, output: &dyn Output) -> Arc<People> {
        let Some(list) = self.schema.profile().and_then(|profile| profile.people.as_ref()) else {
            return Arc::default();
        };
        output.people(&list.file, &|bytes| {
            let mut people = People::default();
            self.layout.for_each_person(bytes, &mut |fields| people.extend(list.person(&fields)));
            people
        })
    }

    /// As [`Reader::message_within`](crate::ingest::reader::Reader::message_within).
    pub fn message_within(&self, record: &[u8]) -> Option<Vec<u8>> {
        let mut fields = self.fields(record).ok()?;
        let (_, message) = fields.swap_remove(self.schema.find_message(&fields)?);
        Some(message.trim_start().into())
    }

    fn fields(&self, record: &[u8]) -> Result<RecordFields, Fault> {
        self.layout.fields(&charset::decode(record, Some(self.encoding)))
    }
}

/// A file of records while it is read.
struct RecordRun<'a> {
    file: &'a RecordFile,
    context: Context,
}

impl Splitter for RecordRun<'_> {
    fn cut(&self, bytes: &[u8], is_last: bool) -> Option<Cut> {
        self.file.layout.cut(bytes, is_last)
    }

    fn parse(&self, piece: &[u8]) -> Result<Option<Parsed>, Fault> {
        self.parse_under(&[], piece)
    }

    fn is_heading(&self, piece: &[u8]) -> bool {
        self.file.layout.is_heading(piece)
    }

    fn parse_under(&self, heading: &[u8], piece: &[u8]) -> Result<Option<Parsed>, Fault> {
        let mut fields = self.file.fields(piece)?;
        if fields.is_empty() {
            return Ok(None);
        }
        if !heading.is_empty() {
            fields.extend(self.file.fields(heading)?);
        }
        Ok(Some(self.file.schema.to_document(fields, &self.context)?))
    }

    fn find_start(&self, bytes: &[u8]) -> Option<usize> {
        self.file.layout.find_start(bytes)
    }

    fn settled_after(&self) -> Option<u64> {
        if self.file.layout.is_append_only() { Some(self.file.settled_after as u64) } else { None }
    }
}

/// The item's head, starting after any Markdown fence, and in the encoding that it may declare.
pub fn data_head<'a>(item: &'a mut Item) -> Head<'a> {
    let mut head = item.head();
    let is_data_file = has_table_extension(&head) || head.extension.contains("json");
    if is_data_file && head.content().starts_with(MARKDOWN_FENCE.as_bytes()) {
        head.start += next_line_start(head.content()).unwrap_or(0);
    }
    if head.content().starts_with(b"<?xml")
        && let Some(declared) = charset::declared(head.bytes)
    {
        head.encoding = declared;
    }
    head
}

fn has_table_extension(head: &Head) -> bool {
    matches!(head.extension, "csv" | "tsv" | "tab" | "psv")
}

/// Whether a file's name or `--delimiter` says that it is a table. It is then read as one, even if
/// its first cell looks like JSON or XML.
pub fn is_declared_table(head: &Head) -> bool {
    has_table_extension(head) || head.options.delimiter.is_some()
}

/// Cuts off the first line, without the white space around it.
pub fn cut_line(bytes: &[u8], is_last: bool) -> Option<Cut> {
    let end = match memchr::memchr2(b'\n', b'\r', bytes) {
        Some(end) => end,
        None if is_last => bytes.len(),
        None => return None,
    };
    let line = charset::without_bom(&bytes[..end]).trim_ascii_start();
    let start = end - line.len();
    let piece = start..start + line.trim_ascii_end().len();
    Some(Cut { piece, next: (end + 1).min(bytes.len()) })
}

/// The start of the first whole line, after the first, that starts a record. `is_last` says that the
/// last line is whole even without its ending.
pub fn find_record_line(
    bytes: &[u8],
    is_last: bool,
    starts_record: impl Fn(&[u8]) -> bool,
) -> Option<usize> {
    let mut ends = memchr::memchr2_iter(b'\n', b'\r', bytes).chain(is_last.then_some(bytes.len()));
    let mut start = ends.next()? + 1;
    for end in ends {
        if start < end && starts_record(charset::without_bom(&bytes[start..end])) {
            return Some(start);
        }
        start = end + 1;
    }
    None
}

/// Cuts off everything before the next line that starts a record.
pub fn cut_before_record_line(
    bytes: &[u8],
    is_last: bool,
    starts_record: impl Fn(&[u8]) -> bool,
) -> Option<Cut> {
    let next = match find_record_line(bytes, is_last, starts_record) {
        Some(start) => start,
        None if is_last => bytes.len(),
        None => return None,
    };
    Some(Cut { piece: 0..next, next })
}

/// The lines that are not blank, whichever way they end, each with its offset.
pub fn filled_lines(bytes: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut offset = 0;
    let lines = bytes.split(|&byte| byte == b'\n' || byte == b'\r').map(move |line| {
        let start = offset;
        offset += line.len() + 1;
        (start, line)
    });
    lines.filter(|(_, line)| !line.trim_ascii().is_empty())
}

/// Whether a file's name says that it is prose, which may quote records but is not made of them.
pub fn is_declared_prose(head: &Head) -> bool {
    matches!(head.extension, "md" | "markdown" | "rst" | "org" | "tex")
}

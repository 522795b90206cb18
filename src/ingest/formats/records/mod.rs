//! Collections of records: each format yields named fields, and one schema turns those into
//! documents.

mod choice;
pub mod columns;
pub mod roles;
mod schema;

use anyhow::Result;
use encoding_rs::Encoding;

use super::{json, lines, smart, table, xml};
use crate::document::Document;
pub use crate::ingest::batches::Cut;
use crate::ingest::batches::{self, Splitter};
use crate::ingest::format::{Format, Many, Single};
use crate::ingest::stream::Stream;
use crate::ingest::text::charset;
use crate::ingest::{Options, Parsed, limits};
pub use schema::Schema;

pub use super::xml::whole as whole_xml;

/// How much of a file is studied to choose its fields, unless its records are very long.
const HEAD: usize = 256 << 10;

/// A record's names and values, in order. A name may repeat.
pub type Fields = Vec<(String, String)>;

pub fn clipped(mut name: String) -> String {
    name.truncate(name.floor_char_boundary(limits::NAME_BYTES));
    name
}

/// How one format lays out its records. `cut` and `find_start` are those of [`Splitter`].
pub trait Layout: Sync + 'static {
    fn cut(&self, bytes: &[u8], last: bool) -> Option<Cut>;

    /// The fields of a record; none if it rightly holds no document.
    fn fields(&self, record: &str) -> Result<Fields>;

    fn find_start(&self, _bytes: &[u8]) -> Option<usize> {
        None
    }

    /// Whether the file is of a kind that grows at its end.
    fn grows(&self) -> bool {
        false
    }
}

/// A layout, with what the head of its file has shown.
struct Records<L> {
    layout: L,
    schema: Schema,
    encoding: &'static Encoding,
    studied: usize,
}

impl<L: Layout> Splitter for Records<L> {
    fn cut(&self, bytes: &[u8], last: bool) -> Option<Cut> {
        self.layout.cut(bytes, last)
    }

    fn parse(&self, piece: &[u8]) -> Result<Option<Parsed>> {
        let fields = self.layout.fields(&charset::decode(piece, Some(self.encoding)))?;
        Ok((!fields.is_empty()).then(|| self.schema.apply(fields)))
    }

    fn find_start(&self, bytes: &[u8]) -> Option<usize> {
        self.layout.find_start(bytes)
    }

    fn settled_after(&self) -> Option<u64> {
        self.layout.grows().then_some(self.studied as u64)
    }
}

/// The start of a file, from which its records' layout and fields are worked out.
pub struct Head<'a> {
    pub bytes: &'a [u8],
    /// Where the content begins, after a byte order mark and blank lines.
    pub start: usize,
    pub is_whole: bool,
    pub extension: &'a str,
    pub encoding: &'static Encoding,
    pub options: &'a Options,
}

/// What a head has shown.
pub enum Finding {
    /// Records, and how many of them it held.
    Records(Many, usize),
    WholeXml,
    Text,
}

impl Head<'_> {
    pub fn content(&self) -> &[u8] {
        &self.bytes[self.start..]
    }

    fn recognise(&self) -> Result<Finding> {
        if self.options.delimiter.is_none() && !table::is_named(self.extension) {
            if let Some(finding) = json::shape::recognise(self)? {
                return Ok(finding);
            } else if let Some(finding) = xml::recognise(self)? {
                return Ok(finding);
            } else if smart::Smart::recognise(self.content()) {
                return Ok(self.study(smart::Smart, self.start, |_| {}));
            }
        }
        if self.options.lines {
            return Ok(Finding::Records(
                Many::new(lines::Lines(self.encoding), self.start),
                usize::MAX,
            ));
        }
        Ok(table::recognise(self).unwrap_or(Finding::Text))
    }

    /// Chooses the fields from the records that begin at `start`.
    pub fn study(
        &self,
        layout: impl Layout,
        start: usize,
        amend: impl FnOnce(&mut Many),
    ) -> Finding {
        let (encoding, studied) = (self.encoding, self.bytes.len() + usize::from(self.is_whole));
        let mut records = Records { layout, schema: Schema::default(), encoding, studied };
        let bytes = &self.bytes[start..];
        let fields =
            |piece| records.layout.fields(&charset::decode(&bytes[piece], Some(encoding))).ok();
        let pieces = batches::pieces(&records, bytes, self.is_whole).0;
        let count = pieces.len();
        let sample: Vec<Fields> =
            pieces.into_iter().step_by(1 + count / 1000).filter_map(fields).collect();
        let notes;
        (records.schema, notes) = Schema::choose(&sample, self.options);
        let mut many = Many { notes, ..Many::new(records, start) };
        amend(&mut many);
        Finding::Records(many, count)
    }
}

/// Decides how to read a text whose content begins at `start`: as records, if it holds any.
pub fn recognise(
    stream: &mut Stream,
    start: usize,
    extension: &str,
    options: &Options,
) -> Result<Format> {
    // Data that was pasted from a chat or a README may still have its Markdown fence.
    let head = &stream.peek(HEAD)[start..];
    let is_fenced =
        head.starts_with(b"```") && (table::is_named(extension) || extension.contains("json"));
    let start = start + lines::next(head).filter(|_| is_fenced).unwrap_or(0);
    let mut size = HEAD;
    loop {
        let bytes = stream.peek(size);
        let declared = charset::declared(bytes).filter(|_| bytes[start..].starts_with(b"<?xml"));
        let encoding = declared.unwrap_or_else(|| charset::detect(bytes));
        let head =
            Head { bytes, start, is_whole: bytes.len() < size, extension, encoding, options };
        let can_grow = !head.is_whole && size < limits::DOCUMENT_BYTES / 4;
        match head.recognise()? {
            Finding::Records(_, ..3) | Finding::WholeXml if can_grow => size *= 16,
            Finding::Records(many, _) => return Ok(Format::Many(many)),
            Finding::WholeXml => return Ok(Format::One(Single::Xml)),
            Finding::Text => return Ok(Format::One(Single::Text)),
        }
    }
}

/// Makes a document of one record, choosing its fields as for a file that held only that.
pub fn document_from_fields(fields: Vec<(String, String)>, options: &Options) -> Document {
    Schema::choose(std::slice::from_ref(&fields), options).0.apply(fields).document
}

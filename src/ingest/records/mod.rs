//! Collections of records: each format yields named fields, and one schema turns those into
//! documents.

mod columns;
mod json;
mod schema;

use anyhow::Result;
use encoding_rs::Encoding;

use super::batches::{self, Cut, Splitter};
use super::format::Many;
use super::stream::Stream;
use super::{Options, Parsed, charset};
use crate::document::Document;
use schema::Schema;

/// How much of a file is studied to choose its fields.
const HEAD: usize = 256 << 10;

/// A record's names and values, in order. A name may repeat.
type Fields = Vec<(String, String)>;

/// How one format lays out its records. The methods are those of [`Splitter`].
trait Layout: Sync + 'static {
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
        self.layout.grows().then_some(HEAD as u64)
    }
}

/// The start of a file, from which its records' layout and fields are worked out.
struct Head<'a> {
    bytes: &'a [u8],
    is_whole: bool,
    encoding: &'static Encoding,
    options: &'a Options,
}

impl Head<'_> {
    /// Chooses the fields from the records that begin at `start`.
    fn study(&self, layout: impl Layout, start: usize) -> Many {
        let mut records = Records { layout, schema: Schema::default(), encoding: self.encoding };
        let bytes = &self.bytes[start..];
        let fields = |piece| {
            records.layout.fields(&charset::decode(&bytes[piece], Some(self.encoding))).ok()
        };
        let pieces = batches::pieces(&records, bytes, self.is_whole).0;
        let sample: Vec<Fields> = pieces.into_iter().filter_map(fields).take(1000).collect();
        let notes;
        (records.schema, notes) = Schema::choose(&sample, self.options);
        Many { notes, ..Many::new(records, start) }
    }
}

/// Recognises a file of records whose content begins at `start`.
pub fn recognise(stream: &mut Stream, start: usize, options: &Options) -> Option<Many> {
    let bytes = stream.peek(HEAD);
    let head =
        Head { bytes, is_whole: bytes.len() < HEAD, encoding: charset::detect(bytes), options };
    bytes[start..].starts_with(b"{").then(|| head.study(json::Lines, start))
}

/// Makes a document of one record, choosing its fields as for a file that held only that.
pub fn document_from_fields(fields: Vec<(String, String)>, options: &Options) -> Document {
    Schema::choose(std::slice::from_ref(&fields), options).0.apply(fields).document
}

/// The first line, without the white space around it.
fn cut_line(bytes: &[u8], last: bool) -> Option<Cut> {
    let end = memchr::memchr2(b'\n', b'\r', bytes).or(last.then_some(bytes.len()))?;
    let line = bytes[..end].trim_ascii_start();
    let start = end - line.len();
    Some(Cut {
        piece: start..start + line.trim_ascii_end().len(),
        next: (end + 1).min(bytes.len()),
    })
}

fn next_line(bytes: &[u8]) -> Option<usize> {
    memchr::memchr(b'\n', bytes).map(|at| at + 1)
}

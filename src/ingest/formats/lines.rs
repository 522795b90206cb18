//! A document for each line, as `--lines` asks.

use encoding_rs::Encoding;

use super::records::{cut_line, data_head};
use crate::document::Document;
use crate::ingest::fault::Fault;
use crate::ingest::reader::{Cut, Item, Output, Parsed, Reader, Recognition, SourceName, Splitter};
use crate::ingest::text::charset;
use crate::ingest::text::lines::next_line_start;

pub struct Lines {
    start: usize,
    encoding: &'static Encoding,
}

impl Reader for Lines {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        if !item.options.lines {
            return Ok(Recognition::No);
        }
        let head = data_head(item);
        Ok(Recognition::Yes(Self { start: head.start, encoding: head.encoding }))
    }

    fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault> {
        output.split(item, self, self.start, &SourceName::File)
    }
}

impl Splitter for Lines {
    fn cut(&self, bytes: &[u8], is_last: bool) -> Option<Cut> {
        cut_line(bytes, is_last)
    }

    fn parse(&self, piece: &[u8]) -> Result<Option<Parsed>, Fault> {
        let text = charset::decode(piece, Some(self.encoding)).into_owned();
        Ok(Some(Document { text, ..Document::default() }.into()))
    }

    fn find_start(&self, bytes: &[u8]) -> Option<usize> {
        next_line_start(bytes)
    }
}

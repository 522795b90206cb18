//! Plain text and Markdown files.

mod front_matter;
mod records;
mod stock;
mod title;

use crate::document::{Document, Kind};
use crate::ingest::fault::Fault;
use crate::ingest::reader::{Item, Output, Parsed, Reader, Recognition};
use crate::ingest::text::{charset, tidy};

/// Any text that no other format has claimed.
pub struct Plain;

impl Reader for Plain {
    fn recognise(_item: &mut Item) -> Result<Recognition<Self>, Fault> {
        Ok(Recognition::Yes(Self))
    }

    fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault> {
        output.whole(item, &|bytes| Ok(parse(charset::decode(bytes, None).into_owned())))
    }
}

fn parse(content: String) -> Parsed {
    let mut parsed = Parsed::from(document(None, content));
    parsed.notes.extend(records::note(&parsed.document.text).map(str::to_owned));
    parsed
}

/// A text as a document. Without a `title`, or with one that a program made up, its front matter or
/// its first line may give one.
pub fn document(title: Option<String>, mut content: String) -> Document {
    content.truncate(content.trim_end_matches(tidy::DOS_END_OF_FILE).len());
    let mut tidied = tidy::into_paragraph(content);
    let title = title.filter(|title| !stock::is_stock_title(title));
    let mut document = Document { kind: Kind::File, title, ..Document::default() };
    let mut body = front_matter::read(&tidied, &mut document).trim_start_matches('\n');
    if document.title.is_none()
        && let Some((title, rest)) = title::split_title(body)
    {
        document.title = tidy::one_line(title);
        body = rest;
    }
    let body_start = tidied.len() - body.len();
    tidied.drain(..body_start);
    document.text = tidy::into_paragraph(tidied);
    document
}

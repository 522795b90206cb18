//! Plain text and Markdown files.

mod front_matter;
mod title;

use crate::document::{Document, Kind};
use crate::ingest::fault::Fault;
use crate::ingest::reader::{Item, Output, Parsed, Reader, Recognition};
use crate::ingest::text::{charset, tidy};

/// More lines than this without a paragraph break are probably a list of short documents.
const MAX_PARAGRAPH_LINES: usize = 1000;

const LIST_NOTE: &str =
    "a long list of lines was read as one document; --lines makes a document of each";

/// Any text that no other format has claimed.
pub struct Plain;

impl Reader for Plain {
    fn recognise(_item: &mut Item) -> Result<Recognition<Self>, Fault> {
        Ok(Recognition::Yes(Self))
    }

    fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault> {
        output.whole(item, &|bytes| Ok(parse(&charset::decode(bytes, None))))
    }
}

fn parse(content: &str) -> Parsed {
    let mut parsed = Parsed::from(document(None, content));
    let text = &parsed.document.text;
    if !text.contains("\n\n") && text.lines().count() > MAX_PARAGRAPH_LINES {
        parsed.notes.push(LIST_NOTE.to_owned());
    }
    parsed
}

/// A text as a document. Without a `title`, its front matter or its first line may give one.
pub fn document(title: Option<String>, content: &str) -> Document {
    let mut tidied = String::new();
    tidy::append_paragraph(&mut tidied, content.trim_end_matches(tidy::DOS_END_OF_FILE));
    let mut document = Document { kind: Kind::File, title, ..Document::default() };
    let mut body = front_matter::read(&tidied, &mut document).trim_start_matches('\n');
    if document.title.is_none()
        && let Some((title, rest)) = title::split_title(body)
    {
        document.title = tidy::one_line(title);
        body = rest;
    }
    tidy::append_paragraph(&mut document.text, body);
    document
}

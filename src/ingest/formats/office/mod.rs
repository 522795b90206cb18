//! Documents that are zipped XML: Word, PowerPoint, OpenDocument and EPUB.

mod package;
mod paragraphs;

use anyhow::Context;

use super::plain;
use crate::document::Document;
use crate::ingest::fault::Fault;
use crate::ingest::reader::{Item, Output, Reader, Recognition};
use crate::ingest::text::markup::Element;
use crate::ingest::text::{date, html, tidy};
use package::Package;
use paragraphs::TextPlacement;

const EXTENSIONS: [&str; 7] = ["docx", "pptx", "xlsx", "odt", "odp", "ods", "epub"];

const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";

/// Where the name of the first member starts in a zip file.
const FIRST_NAME_OFFSET: usize = 30;

/// How the first member of a document starts. OpenDocument and EPUB store the member `mimetype`
/// unpacked, so its content follows its name.
const FIRST_MEMBERS: [&str; 7] =
    ["[Content_Types].xml", "_rels/", "docProps/", "word/", "ppt/", "xl/", "mimetypeapplication/"];

/// How the names of the parts that hold text start.
const TEXT_PARTS: [&str; 5] =
    ["word/document", "word/footnotes", "word/endnotes", "ppt/slides/slide", "content.xml"];

/// The elements of the metadata, best first.
const AUTHOR_ELEMENTS: [&str; 2] = ["initial-creator", "creator"];
const DATE_ELEMENTS: [&str; 3] = ["created", "creation-date", "date"];

pub struct Office;

impl Reader for Office {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        Ok(Recognition::when(recognise(item.glance(), &item.extension), Self))
    }

    fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault> {
        output.whole(item, &|bytes| Ok(document(bytes)?.into()))
    }
}

/// Whether a file is a zipped document, rather than an archive or no zip file at all.
pub fn recognise(head: &[u8], extension: &str) -> bool {
    if !head.starts_with(ZIP_SIGNATURE) || extension == "zip" {
        return false;
    }
    let first_member = head.get(FIRST_NAME_OFFSET..).unwrap_or_default();
    EXTENSIONS.contains(&extension)
        || FIRST_MEMBERS.iter().any(|start| first_member.starts_with(start.as_bytes()))
}

pub fn document(bytes: &[u8]) -> Result<Document, Fault> {
    let mut package = Package::open(bytes)?;
    let texts = read_texts(&mut package)?;
    if texts.is_empty() {
        let reason = "a zipped document of a kind that cannot be read; save it as DOCX or PDF";
        return Err(Fault::Unsupported(reason.to_owned()));
    }
    let metadata_parts = package.read_parts(is_metadata_part)?;
    // The metadata of books is often edited by hand, so it gets the forgiving reader.
    let metadata = Element::parse(metadata_parts.first().map_or("", |part| &part.content))?;
    let value = |name: &str| tidy::one_line(&metadata.descendant(name)?.text());

    let mut document = plain::document(value("title"), &texts.join("\n\n"));
    document.author = AUTHOR_ELEMENTS.into_iter().find_map(value);
    let written_date = DATE_ELEMENTS.into_iter().find_map(value);
    document.date = written_date.and_then(|written| date::parse(&written, None));
    Ok(document)
}

fn is_metadata_part(name: &str) -> bool {
    name == "docProps/core.xml" || name == "meta.xml" || name.ends_with(".opf")
}

/// The text of each part that holds some.
fn read_texts(package: &mut Package) -> Result<Vec<String>, Fault> {
    // Microsoft's formats have no such part.
    let media_type =
        if package.has_part("mimetype") { package.read_part("mimetype")? } else { String::new() };
    if media_type.contains("spreadsheet") || package.has_part("xl/workbook.xml") {
        let reason =
            "a spreadsheet; save it as CSV, or convert it with `libreoffice --convert-to csv`";
        return Err(Fault::Unsupported(reason.to_owned()));
    }
    if media_type.contains("epub") {
        let pages = package.read_parts(|name| name.ends_with("html") || name.ends_with(".htm"))?;
        return Ok(pages.iter().map(|page| html::to_text(&page.content)).collect());
    }
    let placement =
        if media_type.is_empty() { TextPlacement::InTextElements } else { TextPlacement::Anywhere };
    let mut texts = Vec::new();
    for part in package.read_parts(|name| TEXT_PARTS.iter().any(|start| name.starts_with(start)))? {
        let text = paragraphs::extract(&part.content, placement)
            .with_context(|| format!("its part {} is damaged", part.name))?;
        texts.push(text);
    }
    Ok(texts)
}

//! Office files and books: Word, PowerPoint, OpenDocument and EPUB as documents, and the rows of
//! workbooks for the reader of spreadsheets.

mod epub;
mod excel;
mod flat;
mod markup_sheets;
mod microsoft;
mod package;
mod paragraphs;
mod sheet;
mod workbook;
mod xls_size;

use anyhow::Context;
pub use package::recognise;
pub use sheet::SheetRow;
pub use workbook::{WorkbookKind, workbook_text};

use super::{plain, rtf};
use crate::document::Document;
use crate::ingest::fault::Fault;
use crate::ingest::reader::{Item, Output, Parsed, Reader, Recognition};
use crate::ingest::text::markup::Element;
use crate::ingest::text::{charset, date, tidy};
use package::Package;
use paragraphs::TextPlacement;

/// The elements of the metadata, best first.
const AUTHOR_ELEMENTS: [&str; 3] = ["initial-creator", "creator", "author"];
const DATE_ELEMENTS: [&str; 3] = ["created", "creation-date", "date"];

pub struct Office;

impl Reader for Office {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        let is_flat = item.options.record.is_none() && flat::placement(item.content()).is_some();
        Ok(Recognition::when(is_flat || recognise(item.glance(), &item.extension), Self))
    }

    fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault> {
        output.whole(item, &parse)
    }
}

pub fn document(bytes: &[u8]) -> Result<Document, Fault> {
    Ok(parse(bytes)?.document)
}

fn parse(bytes: &[u8]) -> Result<Parsed, Fault> {
    if let Some(placement) = flat::placement(bytes.trim_ascii_start()) {
        let xml = charset::decode_markup(bytes);
        return Ok(assemble(&flat::texts(&xml, placement)?, flat::metadata(&xml))?.into());
    }
    let mut package = Package::open(bytes)?;
    package.check_not_encrypted()?;
    let mut notes = Vec::new();
    let book_description = epub::description_part(&mut package)?;
    let texts = if package.media_type().contains("epub") || book_description.is_some() {
        epub::texts(&mut package, &mut notes)?
    } else if package.has_part("content.xml") {
        read_texts(&mut package, vec!["content.xml".to_owned()], TextPlacement::InParagraphs)?
    } else {
        microsoft_texts(&mut package)?
    };
    if texts.is_empty() {
        let reason = "a zipped document of a kind that cannot be read; save it as DOCX or PDF";
        return Err(Fault::Unsupported(reason.to_owned()));
    }

    let usual_part = if package.has_part("meta.xml") { "meta.xml" } else { "docProps/core.xml" };
    let metadata = package.read_optional_part(book_description.as_deref().unwrap_or(usual_part))?;
    Ok(Parsed { document: assemble(&texts, &metadata)?, sources: Vec::new(), notes })
}

fn assemble(texts: &[String], metadata: &str) -> Result<Document, Fault> {
    // The metadata of books is often edited by hand, so it gets the forgiving reader.
    let metadata = Element::parse(metadata)?;
    let value = |name: &str| tidy::one_line(&metadata.descendant(name)?.text());
    let mut text = String::new();
    for part in texts {
        tidy::append_paragraph(&mut text, part);
    }
    let mut document = plain::document(value("title"), text);
    document.author = AUTHOR_ELEMENTS.into_iter().find_map(value);
    // calibre writes the year 0101 for a date that it does not know.
    let written_date =
        DATE_ELEMENTS.into_iter().find_map(value).filter(|date| !date.starts_with("010"));
    document.date = written_date.and_then(|written| date::parse(&written, None));
    Ok(document)
}

fn microsoft_texts(package: &mut Package) -> Result<Vec<String>, Fault> {
    let mut parts = microsoft::body_parts(package);
    parts.extend(microsoft::slide_parts(package)?);
    let mut texts = read_texts(package, parts, TextPlacement::InTextElements)?;
    for name in microsoft::inserted_files(package)? {
        let bytes = package.read_bytes(&name)?;
        if recognise(&bytes, "docx") {
            // Files within that one are not followed, so that nesting has an end.
            let mut inner = package.open_within(&bytes)?;
            let parts =
                [microsoft::body_parts(&inner), microsoft::parts_after_body(&inner)].concat();
            texts.extend(read_texts(&mut inner, parts, TextPlacement::InTextElements)?);
            package.count_as_read(&inner);
        } else if rtf::recognise(&bytes) {
            texts.push(rtf::to_text(&bytes)?);
        } else {
            texts.push(microsoft::inserted_text(&name, &bytes));
        }
    }
    let parts = microsoft::parts_after_body(package);
    texts.extend(read_texts(package, parts, TextPlacement::InTextElements)?);
    Ok(texts)
}

fn read_texts(
    package: &mut Package,
    parts: Vec<String>,
    placement: TextPlacement,
) -> Result<Vec<String>, Fault> {
    let mut texts = Vec::new();
    for name in parts {
        let text = paragraphs::extract(&package.read_part(&name)?, placement)
            .with_context(|| format!("its part {name} is damaged"))?;
        texts.extend([text.body, text.notes]);
    }
    Ok(texts)
}

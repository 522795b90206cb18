//! A web page as a document.

use crate::document::{Document, Kind};
use crate::ingest::fault::Fault;
use crate::ingest::reader::{Item, Output, Parsed, Reader, Recognition};
use crate::ingest::text::html::{HtmlPage, starts_with_ignoring_case};
use crate::ingest::text::{charset, date, markup};

/// The names of `meta` elements, best first.
const AUTHOR_NAMES: [&str; 3] = ["author", "dc.creator", "citation_author"];
const DATE_NAMES: [&str; 5] =
    ["article:published_time", "date", "dc.date", "dcterms.created", "creationdate"];
const FIELD_NAMES: [&str; 2] = ["description", "keywords"];

/// What each record in a page starts with, and how many make a list. Layouts use a few rows too.
const RECORD_SIGNS: [(&str, usize); 3] = [("<article", 5), ("class=\"message ", 5), ("<tr", 50)];

const RECORDS_NOTE: &str = "a page of many posts or rows was read as one document; --record ELEMENT \
    divides it, and an export as JSON or CSV is read better";

pub struct Html;

impl Reader for Html {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        // With `--record`, a page is divided like XML.
        let is_one_page = item.options.record.is_none() && is_page(item.content(), &item.extension);
        Ok(Recognition::when(is_one_page, Self))
    }

    fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault> {
        output.whole(item, &|bytes| {
            let html = charset::decode_markup(bytes);
            let mut parsed = Parsed::from(document(&html));
            if RECORD_SIGNS.iter().any(|&(sign, many)| html.matches(sign).nth(many - 1).is_some()) {
                parsed.notes.push(RECORDS_NOTE.to_owned());
            }
            Ok(parsed)
        })
    }
}

/// Whether a file is a web page, going by its extension and its first element.
pub fn is_page(head: &[u8], extension: &str) -> bool {
    let has_html_extension = matches!(extension, "html" | "htm" | "xhtml");
    match first_element(head).as_deref() {
        Some(b"html") => true,
        Some(b"rss" | b"feed") => false,
        // A fragment of a page. Markdown and XML may start with these too.
        Some(b"head" | b"body" | b"meta" | b"div" | b"p" | b"h1" | b"table") => {
            !matches!(extension, "md" | "markdown" | "xml")
        }
        _ => has_html_extension,
    }
}

/// The name of the first element, in lower case. HTML's DOCTYPE counts as `html`.
pub fn first_element(head: &[u8]) -> Option<Vec<u8>> {
    if !head.starts_with(b"<") {
        return None;
    }
    for (token, range) in markup::tokens(head) {
        if let Some(name) = token.opened_name() {
            return Some(name.to_ascii_lowercase());
        }
        if starts_with_ignoring_case(&head[range], "<!doctype html") {
            return Some(b"html".to_vec());
        }
    }
    None
}

pub fn document(html: &str) -> Document {
    let page = HtmlPage::parse(html);
    let author = AUTHOR_NAMES.iter().find_map(|name| page.meta(name));
    let written_date = DATE_NAMES.iter().find_map(|name| page.meta(name));
    let mut fields = Vec::new();
    for name in FIELD_NAMES {
        if let Some(value) = page.meta(name) {
            fields.push((name.to_owned(), value));
        }
    }
    Document {
        kind: Kind::File,
        title: page.title(),
        author,
        date: written_date.and_then(|written| date::parse(&written, None)),
        text: page.text,
        fields,
        ..Document::default()
    }
}

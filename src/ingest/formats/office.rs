//! Documents that are zipped XML: Word, PowerPoint, OpenDocument and EPUB.

use std::io::Cursor;

use anyhow::{Result, bail};
use zip::ZipArchive;

use crate::document::Document;
use crate::ingest::formats::{html, plain};
use crate::ingest::limits;
use crate::ingest::stream::Stream;
use crate::ingest::text::markup::{self, Element, Token};
use crate::ingest::text::{charset, date};

/// Whether a zip file is a document rather than an archive, going by its first member.
pub fn recognise(head: &[u8], extension: &str) -> bool {
    const FIRST: [&str; 7] = [
        "[Content_Types].xml",
        "_rels/",
        "docProps/",
        "word/",
        "ppt/",
        "xl/",
        "mimetypeapplication/",
    ];
    let first = head.get(30..).unwrap_or_default();
    head.starts_with(b"PK\x03\x04")
        && (matches!(extension, "docx" | "pptx" | "xlsx" | "odt" | "odp" | "ods" | "epub")
            || extension != "zip" && FIRST.iter().any(|name| first.starts_with(name.as_bytes())))
}

struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    unpacked: usize,
}

impl Package<'_> {
    /// The members whose names pass a test, with slide 2 before slide 10.
    fn read(&mut self, wanted: impl Fn(&str) -> bool) -> Result<Vec<String>> {
        let mut names: Vec<String> = self
            .archive
            .file_names()
            .flatten()
            .filter(|name| wanted(name))
            .map(String::from)
            .collect();
        names.sort_by_cached_key(|name| {
            (name.replace(|c: char| c.is_ascii_digit(), ""), name.len(), name.clone())
        });
        let mut members = Vec::new();
        for name in names {
            let bytes = Stream::new(self.archive.by_name(&name)?, u64::MAX).whole()?;
            self.unpacked += bytes.len();
            if self.unpacked > limits::DOCUMENT_BYTES {
                bail!(limits::too_large());
            }
            members.push(charset::decode(&bytes, None).into_owned());
        }
        Ok(members)
    }
}

pub fn document(bytes: &[u8]) -> Result<Document> {
    let mut package = Package { archive: ZipArchive::new(Cursor::new(bytes))?, unpacked: 0 };
    let kind = package.read(|name| name == "mimetype")?.concat();
    if kind.contains("spreadsheet") || package.archive.index_for_name("xl/workbook.xml").is_some() {
        bail!("a spreadsheet; save it as CSV, or convert it with `libreoffice --convert-to csv`");
    }
    let parts: Vec<String> = if kind.contains("epub") {
        package
            .read(|name| name.ends_with("html") || name.ends_with(".htm"))?
            .iter()
            .map(|page| html::to_text(page))
            .collect()
    } else {
        let is_content = |name: &str| {
            ["word/document", "word/footnotes", "word/endnotes", "ppt/slides/slide", "content.xml"]
                .iter()
                .any(|start| name.starts_with(start))
        };
        package.read(is_content)?.iter().map(|part| paragraphs(part, kind.is_empty())).collect()
    };
    if parts.is_empty() {
        bail!("a zipped document of a kind that cannot be read; save it as DOCX or PDF");
    }
    let about = package
        .read(|name| name == "docProps/core.xml" || name == "meta.xml" || name.ends_with(".opf"))?;
    let about = Element::parse(about.first().map_or("", String::as_str))?;
    let value =
        |names: &[&str]| names.iter().find_map(|name| charset::one_line(&about.find(name)?.text()));
    Ok(Document {
        author: value(&["initial-creator", "creator"]),
        date: value(&["created", "creation-date", "date"])
            .and_then(|date| date::parse(&date, None)),
        ..plain::titled(value(&["title"]), &parts.join("\n\n"))
    })
}

/// The text of a part. Microsoft's formats keep it in `t` elements, amid field codes and deletions.
fn paragraphs(xml: &str, only_in_t: bool) -> String {
    let (mut text, mut in_t, mut in_fallback) = (String::new(), false, false);
    for (token, range) in markup::tokens(xml.as_bytes()) {
        match token {
            // A second copy of a text box, for older programs.
            Token::Start(b"Fallback") | Token::End(b"Fallback") => {
                in_fallback = token == Token::Start(b"Fallback")
            }
            _ if in_fallback => {}
            Token::Start(b"t") | Token::End(b"t") => in_t = token == Token::Start(b"t"),
            Token::End(b"p" | b"h") if !text.ends_with("\n\n") => text.push_str("\n\n"),
            Token::Empty(b"br" | b"cr" | b"line-break") => text.push('\n'),
            Token::Empty(b"tab" | b"s") if !text.ends_with(char::is_whitespace) => text.push(' '),
            Token::Empty(b"noBreakHyphen") => text.push('-'),
            Token::Text if in_t || !only_in_t => markup::unescape(&xml[range], &mut text),
            _ => {}
        }
    }
    text
}

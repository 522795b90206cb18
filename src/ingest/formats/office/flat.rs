//! Documents that are one XML file: those of Word 2003, and OpenDocument's flat ones.

use anyhow::Context;
use memchr::memmem;

use super::paragraphs::{self, TextPlacement};
use crate::ingest::fault::Fault;

/// What the start of such a file holds.
const SIGNS: [(&str, TextPlacement); 3] = [
    ("<w:wordDocument", TextPlacement::InTextElements),
    ("mimetype=\"application/vnd.oasis.opendocument.text", TextPlacement::InParagraphs),
    ("mimetype=\"application/vnd.oasis.opendocument.presentation", TextPlacement::InParagraphs),
];

/// The root comes first, but declares dozens of namespaces.
const MAX_SIGN_OFFSET: usize = 8 << 10;

/// Where the file keeps its text, if it is such a document.
pub fn placement(content: &[u8]) -> Option<TextPlacement> {
    if !content.starts_with(b"<?xml") {
        return None;
    }
    let start = &content[..content.len().min(MAX_SIGN_OFFSET)];
    let found = SIGNS.iter().find(|(sign, _)| memmem::find(start, sign.as_bytes()).is_some());
    found.map(|&(_, placement)| placement)
}

pub fn texts(xml: &str, placement: TextPlacement) -> Result<[String; 2], Fault> {
    let text = paragraphs::extract(xml, placement).context("a damaged document")?;
    Ok([text.body, text.notes])
}

/// The XML up to the end of the title, the author and so on. The text has such elements too.
pub fn metadata(xml: &str) -> &str {
    let end = xml.find("</office:meta>").or_else(|| xml.find("</o:DocumentProperties>"));
    &xml[..end.unwrap_or(0)]
}

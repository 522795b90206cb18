//! Which parts of a Word or PowerPoint file hold its text, and in what order.

use foldhash::HashMap;
use mail_parser::MessageParser;

use super::package::Package;
use crate::ingest::fault::Fault;
use crate::ingest::text::markup::Element;
use crate::ingest::text::{charset, html};

/// How the names of the parts that Word shows after the body start.
const PARTS_AFTER_BODY: [&str; 4] =
    ["word/diagrams/data", "word/footnotes", "word/endnotes", "word/comments.xml"];

const PRESENTATION: &str = "ppt/presentation.xml";

pub fn body_parts(package: &Package) -> Vec<String> {
    package.part_names(|name| name.starts_with("word/document"))
}

pub fn parts_after_body(package: &Package) -> Vec<String> {
    let parts = |start| package.part_names(|name| name.starts_with(start));
    PARTS_AFTER_BODY.into_iter().flat_map(parts).collect()
}

/// The files that a program has put into a Word file whole, for Word to convert as it opens it.
pub fn inserted_files(package: &mut Package) -> Result<Vec<String>, Fault> {
    let mut links = package.relationships("word/document.xml")?;
    links.retain(|link| link.kind.eq_ignore_ascii_case("afchunk"));
    if links.is_empty() {
        let is_chunk =
            |name: &str| name.to_lowercase().contains("chunk") && !name.contains("_rels");
        return Ok(package.part_names(is_chunk));
    }
    Ok(links.into_iter().map(|link| link.part).collect())
}

/// The text of an inserted page, web archive or plain text.
pub fn inserted_text(name: &str, bytes: &[u8]) -> String {
    if name.contains(".mht")
        && let Some(archive) = MessageParser::default().parse(bytes)
        && let Some(page) = archive.body_html(0)
    {
        return html::to_text(&page);
    }
    let text = charset::decode_markup(charset::without_bom(bytes));
    if name.ends_with(".txt") { text.into_owned() } else { html::to_text(&text) }
}

/// The slides in the order of the show, each followed by its diagrams and its speaker's notes.
pub fn slide_parts(package: &mut Package) -> Result<Vec<String>, Fault> {
    let links = package.relationships(PRESENTATION)?;
    let mut by_id: HashMap<String, String> =
        links.into_iter().map(|link| (link.id, link.part)).collect();
    let presentation = package.read_optional_part(PRESENTATION)?;
    let mut slides = Vec::new();
    for slide in Element::parse(&presentation)?.descendants("sldid") {
        // It has both an `id` and an `r:id`, and only the second is that of a link.
        slides
            .extend(slide.attributes().iter().find_map(|attribute| by_id.remove(&attribute.value)));
    }
    if slides.is_empty() {
        slides = package.part_names(|name| name.starts_with("ppt/slides/slide"));
    }
    let mut parts = Vec::new();
    for slide in slides {
        let mut links = package.relationships(&slide)?;
        links.retain(|link| link.kind == "diagramData" || link.kind == "notesSlide");
        parts.push(slide);
        parts.extend(links.into_iter().map(|link| link.part));
    }
    Ok(parts)
}

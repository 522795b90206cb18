//! The chapters of a book, in the order of its spine.

use foldhash::{HashMap, HashSet};

use super::package::{Package, resolve};
use crate::ingest::fault::Fault;
use crate::ingest::formats::unreadable;
use crate::ingest::text::markup::Element;
use crate::ingest::text::{charset, html};

/// The name of the part that describes the book and lists its chapters.
pub fn description_part(package: &mut Package) -> Result<Option<String>, Fault> {
    let container = package.read_optional_part("META-INF/container.xml")?;
    let container = Element::parse(&container)?;
    let stated = container.descendant("rootfile").and_then(|file| file.attribute("full-path"));
    let stated = stated.filter(|name| package.has_part(name));
    Ok(stated.or_else(|| package.part_names(|name| name.ends_with(".opf")).into_iter().next()))
}

/// The text of each chapter. One that is missing is named in `notes`.
pub fn texts(package: &mut Package, notes: &mut Vec<String>) -> Result<Vec<String>, Fault> {
    let mut chapters = spine(package)?;
    if !chapters.iter().any(|name| package.has_part(name)) {
        chapters = package.part_names(|name| name.ends_with("html") || name.ends_with(".htm"));
    }
    // Many free books list their fonts here, so only an encrypted chapter counts.
    let encrypted = encrypted_parts(package)?;
    let mut texts = Vec::new();
    for name in chapters {
        if !package.has_part(&name) {
            notes.push(format!("a book lacks its chapter {name}"));
            continue;
        }
        let bytes = package.read_bytes(&name)?;
        if encrypted.contains(&name) || unreadable::is_binary(&bytes) {
            return Err(Fault::Unsupported("a book that is encrypted (DRM)".to_owned()));
        }
        texts.push(html::to_text(&charset::decode_markup(charset::without_bom(&bytes))));
    }
    Ok(texts)
}

fn spine(package: &mut Package) -> Result<Vec<String>, Fault> {
    let Some(part) = description_part(package)? else { return Ok(Vec::new()) };
    let description = package.read_part(&part)?;
    let description = Element::parse(&description)?;
    let mut pages = HashMap::default();
    for item in description.descendants("item") {
        let is_picture = item.attribute("media-type").is_some_and(|kind| kind.starts_with("image"));
        if !is_picture
            && let (Some(id), Some(link)) = (item.attribute("id"), item.attribute("href"))
        {
            pages.insert(id, resolve(&part, &link));
        }
    }
    let references = description.descendants("itemref").into_iter();
    Ok(references.filter_map(|reference| pages.remove(&reference.attribute("idref")?)).collect())
}

fn encrypted_parts(package: &mut Package) -> Result<HashSet<String>, Fault> {
    let list = package.read_optional_part("META-INF/encryption.xml")?;
    let list = Element::parse(&list)?;
    let references = list.descendants("cipherreference").into_iter();
    Ok(references.filter_map(|reference| Some(resolve("", &reference.attribute("uri")?))).collect())
}

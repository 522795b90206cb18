//! Deciding whether an XML file is one document or many, and which element is a record.

use std::collections::HashMap;

use crate::ingest::formats::fields::{FieldRole, is_part_of_document, is_sure_name};
use crate::ingest::text::markup::Element;
use crate::ingest::text::tidy;

/// Root elements, and the records that they are known to hold.
const KNOWN_RECORDS: [(&str, &str); 4] =
    [("rss", "item"), ("rdf", "item"), ("feed", "entry"), ("oai-pmh", "record")];

/// Runs of text within a longer one, in HTML, DocBook and TEI.
#[rustfmt::skip]
const PARAGRAPHS: [&str; 13] = [
    "p", "para", "paragraph", "simpara", "div", "div1", "div2", "l", "lg", "br", "h1", "h2", "h3",
];

/// The other parts of a book, an article or a play.
#[rustfmt::skip]
const DIVISIONS: [&str; 13] = [
    "act", "scene", "speech", "sp", "line", "stanza", "chapter", "part", "section", "sec", "sect1",
    "body", "text",
];

/// A list of records has only white space between them. An element whose own text is more than a
/// tenth of its repeated children is prose with markup.
const MAX_CHILDREN_TO_TEXT_RATIO: usize = 10;

/// An element without children is a record only if its attributes can be its fields.
const MIN_RECORD_ATTRIBUTES: usize = 2;

pub fn is_paragraph(name: &str) -> bool {
    PARAGRAPHS.contains(&name)
}

/// Whether an element is a part of one text, from an act down to a paragraph.
pub fn is_division(name: &str) -> bool {
    is_paragraph(name) || DIVISIONS.contains(&name)
}

/// The name of the records, if the root is that of a well-known format.
pub fn known_record_name(root: &Element) -> Option<&'static str> {
    // Only RSS 1.0 has items. Other RDF has the same root.
    if root.name == "rdf" && root.descendant("item").is_none() {
        return None;
    }
    let (_, record) = KNOWN_RECORDS.iter().find(|(name, _)| *name == root.name)?;
    Some(record)
}

/// The title of an RSS or Atom feed.
pub fn feed_title(root: &Element) -> Option<String> {
    let feed = match root.child("channel") {
        Some(channel) => channel,
        None if root.name == "feed" => root,
        None => return None,
    };
    tidy::one_line(&feed.child("title")?.text())
}

/// Follows the bulk of the file down to an element that repeats. That is the record, unless it is
/// only a division of one text, as acts and chapters are.
pub fn infer_record_name<'a>(top: &'a Element) -> Option<&'a str> {
    let mut parent = top;
    let mut is_under_title = false;
    let mut is_under_text = false;
    loop {
        let group = largest_group(parent)?;
        for sibling in parent.children().filter(|child| child.name != group.name) {
            is_under_title = is_under_title || holds(sibling, FieldRole::Title);
            is_under_text = is_under_text || holds(sibling, FieldRole::Text);
        }
        // An article with its many authors or references is still one article.
        let is_detail = is_under_text || is_part_of_document(group.name);
        let is_part_of_text = is_paragraph(group.name)
            || (is_under_title && (is_division(group.name) || is_detail))
            || has_prose_around(&group, parent);
        let size_of_children: usize = parent.children().map(|child| child.size).sum();
        let is_bulk = group.size * 2 >= size_of_children;
        if is_part_of_text || !is_bulk {
            return None;
        }
        let first = parent.child(group.name)?;
        let is_row = first.is_empty() && first.attributes().len() >= MIN_RECORD_ATTRIBUTES;
        if group.count >= 2 || (is_row && parent.children().count() == 1) {
            return if is_record(first, is_under_title) { Some(group.name) } else { None };
        }
        parent = first;
    }
}

/// Whether an element, or one below it, is named for this role.
fn holds(element: &Element, role: FieldRole) -> bool {
    is_sure_name(&element.name, role) || element.children().any(|child| holds(child, role))
}

fn has_prose_around(group: &SiblingGroup, parent: &Element) -> bool {
    let own_text: usize = parent.own_text().map(|text| text.trim().len()).sum();
    // Text outside all elements is only a preamble.
    let is_top = parent.name.is_empty();
    !is_top && own_text * MAX_CHILDREN_TO_TEXT_RATIO > group.size
}

/// Whether an element that repeats is a record.
fn is_record(element: &Element, is_under_title: bool) -> bool {
    let attributes = element.attributes();
    let has_fields = element.has_children() || attributes.len() >= MIN_RECORD_ATTRIBUTES;
    if !has_fields {
        // <field name="title"> is one field of a single document.
        let is_named_field = attributes.iter().any(|attribute| attribute.name == "name");
        return !is_named_field && !is_under_title;
    }
    // Under a title, an element that is itself mostly a list is a chapter by another name.
    let is_list = largest_group(element)
        .is_some_and(|group| group.count >= 2 && group.size * 2 > element.size);
    !(is_under_title && is_list)
}

/// The children of one element that share a name.
struct SiblingGroup<'a> {
    name: &'a str,
    count: usize,
    /// Their bytes together.
    size: usize,
}

fn largest_group<'a>(parent: &'a Element) -> Option<SiblingGroup<'a>> {
    let mut groups = HashMap::new();
    for child in parent.children() {
        let name = child.name.as_str();
        let group = groups.entry(name).or_insert(SiblingGroup { name, count: 0, size: 0 });
        group.count += 1;
        group.size += child.size;
    }
    // The name breaks ties, so that the order of the map cannot.
    groups.into_values().max_by_key(|group| (group.size, group.name))
}

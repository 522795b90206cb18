//! Turning the elements and attributes of an XML record into named fields.

use foldhash::HashSet;

use super::structure::{is_division, is_paragraph};
use crate::ingest::fault::Fault;
use crate::ingest::formats::fields::{
    FieldRole, RecordFields, count_words, is_metadata_name, is_sure_name, limit_name, match_name,
};
use crate::ingest::text::markup::{Element, XmlAttribute};

/// Elements that an attribute names, as in Solr's `<field name="title">`.
const GENERIC_ELEMENTS: [&str; 6] = ["field", "str", "arr", "column", "property", "meta"];
const NAME_ATTRIBUTES: [&str; 2] = ["name", "key"];

/// Items of a list, which are named after their parent, as in `<topics><d>cocoa</d></topics>`.
const LIST_ITEMS: [&str; 6] = ["d", "li", "item", "value", "string", "str"];

/// The attributes that hold the value of an empty element, as in `<category term="climbs"/>`.
const VALUE_ATTRIBUTES: [&str; 6] = ["term", "href", "value", "content", "resource", "url"];

const FAMILY_NAMES: [&str; 3] = ["lastname", "surname", "familyname"];
const GIVEN_NAMES: [&str; 4] = ["forename", "firstname", "givenname", "given-names"];

/// The parts of a date, from the largest. Those after the day are not read.
const DATE_PARTS: [&str; 7] = ["year", "month", "day", "hour", "minute", "second", "season"];

/// Elements that describe another work. Its title, date and id are not the record's.
const OTHER_WORKS: [&str; 6] = ["source", "journal", "reference", "ref", "citation", "relateditem"];

/// A shorter attribute is a code, a style or a name.
const MIN_PROSE_WORDS: usize = 4;

/// What the fields of a TREC topic start with.
const TREC_CAPTIONS: [&str; 5] = ["Number:", "Topic:", "Description:", "Narrative:", "Domain:"];

pub fn record_fields(record: &Element) -> Result<RecordFields, Fault> {
    if is_empty_oai_record(record) {
        let reason = "an OAI-PMH record that is deleted or has no metadata";
        return Err(Fault::Unsupported(reason.to_owned()));
    }
    let mut fields = RecordFields::new();
    if !record.has_children() || (is_prose(record) && !has_title_or_text(record)) {
        fields.push(("text".to_owned(), record.text()));
    } else {
        add_children(record, true, &mut fields);
    }
    if record.name == "top" {
        for (_, value) in &mut fields {
            strip_trec_caption(value);
        }
    }
    let child_names: HashSet<&str> = record.children().map(|child| child.name.as_str()).collect();
    for XmlAttribute { name, value } in record.attributes() {
        let name = if child_names.contains(name.as_str()) { format!("@{name}") } else { name };
        fields.push((name, value));
    }
    Ok(fields)
}

/// Whether a record has nothing but an OAI-PMH header.
fn is_empty_oai_record(record: &Element) -> bool {
    record.name == "record"
        && record.children().count() == 1
        && record.child("header").is_some_and(|header| header.descendant("identifier").is_some())
}

fn strip_trec_caption(value: &mut String) {
    let text = value.trim_start();
    if let Some(rest) = TREC_CAPTIONS.iter().find_map(|caption| text.strip_prefix(caption)) {
        *value = rest.trim_start().to_owned();
    }
}

fn is_title_or_text(name: &str) -> bool {
    is_sure_name(name, FieldRole::Title) || is_sure_name(name, FieldRole::Text)
}

/// Whether it has children that are a title or a text in their own right.
fn has_title_or_text(element: &Element) -> bool {
    element.children().any(|child| is_title_or_text(&child.name))
}

fn has_words(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
}

/// Whether its children are markup within a text, rather than fields.
fn is_prose(element: &Element) -> bool {
    element.own_text().any(has_words) || element.children().all(|child| is_paragraph(&child.name))
}

fn add_children(parent: &Element, parent_is_record: bool, fields: &mut RecordFields) {
    for child in parent.children() {
        let name = field_name(child, parent, parent_is_record);
        if !child.is_empty() {
            add_prose_attributes(&name, child, fields);
        }
        if let Some(author) = name_from_parts(child)
            && is_sure_name(&child.name, FieldRole::Author)
        {
            fields.push((name, author));
        } else if let Some(date) = date_from_parts(child) {
            fields.push((name, date));
        } else if child.is_empty() {
            add_empty_element(name, child, fields);
        } else if is_one_value(child, &name) {
            fields.push((name, child.text()));
        } else {
            let first = fields.len();
            add_children(child, false, fields);
            if OTHER_WORKS.contains(&name.as_str()) {
                put_under(&name, &mut fields[first..]);
            }
        }
    }
    let loose_text: String = parent.own_text().filter(|text| has_words(text)).collect();
    if !loose_text.is_empty() {
        fields.push(("text".to_owned(), loose_text));
    }
}

/// The attributes of an element with content mostly describe its form, but some hold words to find.
fn add_prose_attributes(name: &str, element: &Element, fields: &mut RecordFields) {
    for attribute in element.attributes() {
        if count_words(&attribute.value) >= MIN_PROSE_WORDS {
            fields.push((limit_name(format!("{name}.{}", attribute.name)), attribute.value));
        }
    }
}

/// Starts the names of some fields with that of the element that holds them.
fn put_under(parent: &str, fields: &mut [(String, String)]) {
    for (name, _) in fields {
        if name.split('.').next() != Some(parent) {
            *name = limit_name(format!("{parent}.{name}"));
        }
    }
}

fn field_name(element: &Element, parent: &Element, parent_is_record: bool) -> String {
    let name = element.name.as_str();
    if GENERIC_ELEMENTS.contains(&name)
        && let Some(given) = find_attribute(&element.attributes(), &NAME_ATTRIBUTES)
    {
        limit_name(given)
    } else if LIST_ITEMS.contains(&name) || (name == "name" && is_author_or_metadata(&parent.name))
    {
        parent.name.clone()
    } else if name == "title" && !parent_is_record && is_metadata_name(&parent.name) {
        // The title of a journal or a source is not the record's.
        format!("{}.title", parent.name)
    } else if is_paragraph(name) {
        "text".to_owned()
    } else {
        name.to_owned()
    }
}

fn is_author_or_metadata(name: &str) -> bool {
    match_name(name, FieldRole::Author).is_some() || is_metadata_name(name)
}

/// The value of the first attribute that has one of these names.
fn find_attribute(attributes: &[XmlAttribute], names: &[&str]) -> Option<String> {
    let found = attributes.iter().find(|attribute| names.contains(&attribute.name.as_str()))?;
    Some(found.value.clone())
}

/// The value of an element: a name or a date if it gives one in parts, and otherwise its text.
pub fn value_of(element: &Element) -> String {
    name_from_parts(element).or_else(|| date_from_parts(element)).unwrap_or_else(|| element.text())
}

fn name_from_parts(element: &Element) -> Option<String> {
    let part = |names: &[&str]| {
        element.children().find(|child| names.contains(&child.name.as_str())).map(Element::text)
    };
    let Some(family_name) = part(&FAMILY_NAMES) else { return part(&["collectivename"]) };
    let given_name = part(&GIVEN_NAMES).unwrap_or_default();
    Some(format!("{given_name} {family_name}"))
}

fn date_from_parts(element: &Element) -> Option<String> {
    let is_date_part = |child: &Element| DATE_PARTS.contains(&child.name.as_str());
    if !element.children().all(is_date_part) || element.own_text().any(has_words) {
        return None;
    }
    let parts = DATE_PARTS[..3].iter().map_while(|name| element.child(name));
    let parts: Vec<String> = parts.map(|part| part.text().trim().to_owned()).collect();
    if parts.is_empty() { None } else { Some(parts.join("-")) }
}

/// An empty element has its value in one attribute, or else each attribute is a field.
fn add_empty_element(name: String, element: &Element, fields: &mut RecordFields) {
    let attributes = element.attributes();
    match find_attribute(&attributes, &VALUE_ATTRIBUTES) {
        // <content url="..."/> points to a text, and is not one.
        Some(value) if match_name(&name, FieldRole::Text).is_some() => {
            fields.push((format!("{name}.url"), value));
        }
        Some(value) => fields.push((name, value)),
        None => {
            for attribute in attributes {
                fields.push((format!("{name}.{}", attribute.name), attribute.value));
            }
            fields.push((name, String::new()));
        }
    }
}

/// Whether all the text in an element is one value, rather than a group of fields.
fn is_one_value(element: &Element, field_name: &str) -> bool {
    if !element.has_children() {
        return true;
    }
    // <text> and <body> may wrap a title and a text, as in Reuters-21578.
    let is_wrapper = element.name == "text" || element.name == "body";
    if is_division(&element.name) && !is_wrapper {
        return true;
    }
    let is_inner_division =
        |child: &Element| is_division(&child.name) && !is_sure_name(&child.name, FieldRole::Text);
    if element.children().any(is_inner_division) {
        return true;
    }
    !has_title_or_text(element) && (is_prose(element) || is_title_or_text(field_name))
}

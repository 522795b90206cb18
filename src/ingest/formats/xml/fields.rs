//! Naming the values inside an XML record.

use anyhow::{Result, bail};
use foldhash::HashSet;

use crate::ingest::formats::records::roles::{self, Role, is_sure};
use crate::ingest::formats::records::{Fields, clipped};
use crate::ingest::text::markup::Element;

/// Whether an element is a run of text within a longer one.
pub fn is_paragraph(name: &str) -> bool {
    matches!(
        name,
        "p" | "para"
            | "paragraph"
            | "simpara"
            | "div"
            | "div1"
            | "div2"
            | "l"
            | "lg"
            | "br"
            | "h1"
            | "h2"
            | "h3"
    )
}

/// Whether an element is a part of a book, an article or a play.
pub fn is_division(name: &str) -> bool {
    is_paragraph(name)
        || matches!(
            name,
            "act"
                | "scene"
                | "speech"
                | "sp"
                | "line"
                | "stanza"
                | "chapter"
                | "part"
                | "section"
                | "sec"
                | "sect1"
                | "body"
                | "text"
        )
}

/// The attributes and elements of a record, as fields.
pub fn of(record: &Element) -> Result<Fields> {
    let child = |name: &str| record.children().find(|child| child.name == name);
    let has_header = child("header").is_some_and(|header| header.find("identifier").is_some());
    if record.name == "record" && has_header && record.children().count() == 1 {
        bail!("an OAI-PMH record that is deleted or has no metadata");
    }
    let mut fields = Fields::new();
    if record.children().next().is_none() || is_prose(record) && !has_parts(record) {
        fields.push(("text".to_owned(), record.text()));
    } else {
        add_children(record, true, &mut fields);
    }
    if record.name == "top" {
        fields.iter_mut().for_each(|(_, value)| strip_caption(value));
    }
    let taken: HashSet<&str> = record.children().map(|child| child.name.as_str()).collect();
    for (name, value) in record.attributes() {
        fields.push((if taken.contains(name.as_str()) { format!("@{name}") } else { name }, value));
    }
    Ok(fields)
}

/// TREC topics open each field with a caption.
fn strip_caption(value: &mut String) {
    let captions = ["Number:", "Topic:", "Description:", "Narrative:", "Domain:"];
    if let Some(rest) = captions.iter().find_map(|caption| value.trim_start().strip_prefix(caption))
    {
        *value = rest.trim_start().to_owned();
    }
}

/// Whether it has children that are a title or a text in their own right.
fn has_parts(element: &Element) -> bool {
    element
        .children()
        .any(|child| is_sure(&child.name, Role::Title) || is_sure(&child.name, Role::Text))
}

/// Whether its children are markup within a text, rather than fields.
fn is_prose(element: &Element) -> bool {
    element.own_text().any(|text| text.contains(char::is_alphanumeric))
        || element.children().all(|child| is_paragraph(&child.name))
}

fn add_children(parent: &Element, is_record: bool, fields: &mut Fields) {
    for child in parent.children() {
        let attributes = child.attributes();
        let attribute = |names: &[&str]| {
            attributes
                .iter()
                .find(|attribute| names.contains(&attribute.0.as_str()))
                .map(|attribute| attribute.1.clone())
        };
        let name = match child.name.as_str() {
            "field" | "str" | "arr" | "column" | "property" | "meta"
                if let Some(name) = attribute(&["name", "key"]) =>
            {
                clipped(name)
            }
            // Names that mean nothing by themselves, as in <topics><d>cocoa</d></topics>.
            "d" | "li" | "item" | "value" | "string" | "str" => parent.name.clone(),
            "name"
                if roles::fit(&parent.name, Role::Author).is_some()
                    || roles::is_metadata(&parent.name) =>
            {
                parent.name.clone()
            }
            // The title of a journal or a source is not the record's.
            "title" if roles::is_metadata(&parent.name) && !is_record => {
                format!("{}.title", parent.name)
            }
            name if is_paragraph(name) => "text".to_owned(),
            name => name.to_owned(),
        };
        let is_text = is_division(&child.name) && !matches!(child.name.as_str(), "text" | "body")
            || child
                .children()
                .any(|inner| is_division(&inner.name) && !is_sure(&inner.name, Role::Text));
        if let Some(person) = person(child) {
            fields.push((name, person));
        } else if child.nodes.is_empty() {
            let main = attribute(&["term", "href", "value", "content", "resource", "url"]);
            let others = attributes
                .iter()
                .filter(|_| main.is_none())
                .map(|(key, value)| (format!("{name}.{key}"), value.clone()));
            fields.extend(others);
            fields.push((
                if main.is_some() && roles::fit(&name, Role::Text).is_some() {
                    format!("{name}.url")
                } else {
                    name
                },
                main.unwrap_or_default(),
            ));
        } else if child.children().next().is_none()
            || is_text
            || !has_parts(child)
                && (is_prose(child) || is_sure(&name, Role::Text) || is_sure(&name, Role::Title))
        {
            fields.push((name, child.text()));
        } else {
            add_children(child, false, fields);
        }
    }
    let loose: String =
        parent.own_text().filter(|text| text.contains(char::is_alphanumeric)).collect();
    if !loose.is_empty() {
        fields.push(("text".to_owned(), loose));
    }
}

/// The name of an author that is given in parts.
fn person(element: &Element) -> Option<String> {
    let part = |names: &[&str]| {
        element.children().find(|child| names.contains(&child.name.as_str())).map(Element::text)
    };
    let family = part(&["lastname", "surname", "familyname"])
        .filter(|_| is_sure(&element.name, Role::Author))?;
    Some(format!("{} {family}", part(&["forename", "firstname", "givenname"]).unwrap_or_default()))
}

//! An XML file that is one document.

use super::flatten;
use crate::document::{Document, Kind};
use crate::ingest::fault::Fault;
use crate::ingest::formats::fields::Schema;
use crate::ingest::options::Options;
use crate::ingest::reader::Parsed;
use crate::ingest::text::markup::Element;
use crate::ingest::text::tidy;

/// Up to about a paragraph of words outside the text is ordinary metadata.
const MAX_METADATA_BYTES: usize = 500;

pub fn parse(text: &str, options: &Options) -> Result<Parsed, Fault> {
    let top = Element::parse(text)?;
    let root = only_child(&top).unwrap_or(&top);
    let fields = flatten::record_fields(root)?;
    let (schema, report) = Schema::by_general_rules(std::slice::from_ref(&fields), options);
    let mut parsed = schema.apply_roles(fields);
    parsed.document.kind = Kind::File;

    if options.text_field.is_empty() && has_most_words_in_fields(&parsed.document) {
        // The words are spread over many small elements, and no choice among them would be right.
        parsed.document.fields.clear();
        parsed.document.text.clear();
        tidy::append_paragraph(&mut parsed.document.text, &root.text());
    } else {
        parsed.notes = report.warnings;
        // The summary differs from file to file, so it is given only where something is amiss.
        if !report.has_text {
            parsed.notes.push(report.summary);
        }
    }
    parsed.notes.push(format!("one document for each <{}> file; --record divides it", root.name));
    Ok(parsed)
}

fn only_child<'a>(parent: &'a Element) -> Option<&'a Element<'a>> {
    let mut children = parent.children();
    let first = children.next()?;
    if children.next().is_none() { Some(first) } else { None }
}

fn has_most_words_in_fields(document: &Document) -> bool {
    let values = document.fields.iter().map(|(_, value)| value);
    let prose_bytes: usize = values.filter(|value| value.contains(' ')).map(String::len).sum();
    prose_bytes > document.text.len().max(MAX_METADATA_BYTES)
}

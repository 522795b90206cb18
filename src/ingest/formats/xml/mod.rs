//! XML and SGML: collections of records, and files that are one document.

mod flatten;
mod layout;
mod structure;
mod whole;

use super::records::{RecordFile, data_head, is_declared_table};
use crate::ingest::fault::Fault;
use crate::ingest::reader::{Head, Item, Output, Reader, Recognition, SourceName};
use crate::ingest::text::charset;
use crate::ingest::text::markup::{self, Element, MarkupToken};
use layout::XmlLayout;

const EXTENSIONS: [&str; 6] = ["xml", "sgm", "sgml", "rss", "atom", "rdf"];

/// The root and a wrapper inside it may close only beyond the head, so a third tag is watched too.
const WATCHED_TAGS: usize = 3;

pub enum Xml {
    Records(RecordFile),
    OneDocument,
}

impl Reader for Xml {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        let head = data_head(item);
        if is_declared_table(&head) || !is_markup(&head) {
            return Ok(Recognition::No);
        }
        let text = head.decode(head.content());
        let top = Element::parse(&text)?;
        let Some(root) = top.children().next() else { return Ok(Recognition::No) };
        match choose_record_name(&top, root, head.options.record.as_deref()) {
            Some(record_name) => {
                let mut file = study_records(&head, &top, record_name)?;
                if let Some(title) = structure::feed_title(root) {
                    file.source = SourceName::Named(title);
                }
                Ok(file.into_recognition(Self::Records))
            }
            // The head may end inside a first record that is very long.
            None if head.can_grow => Ok(Recognition::NeedsLongerHead),
            None => Ok(Recognition::Yes(Self::OneDocument)),
        }
    }

    fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault> {
        match self {
            Self::Records(file) => file.read(item, output),
            Self::OneDocument => {
                let options = item.options;
                output.whole(item, &|bytes| whole::parse(&charset::decode_markup(bytes), options))
            }
        }
    }

    fn message_within(&self, record: &[u8]) -> Option<Vec<u8>> {
        match self {
            Self::Records(file) => file.message_within(record),
            Self::OneDocument => None,
        }
    }
}

fn study_records(head: &Head, top: &Element, record_name: String) -> Result<RecordFile, Fault> {
    let records_nest = match top.descendant(&record_name) {
        Some(first) => first.descendant(&record_name).is_some(),
        None if head.is_whole => {
            return Err(Fault::Unsupported(format!("holds no <{record_name}> element")));
        }
        None => false,
    };
    let note = format!("a document for each <{record_name}>");
    let mut file = RecordFile::study(head, XmlLayout { record_name, records_nest }, head.start);
    file.notes.push(note);
    Ok(file)
}

fn is_markup(head: &Head) -> bool {
    let content = head.content();
    if !content.starts_with(b"<") || matches!(head.extension, "md" | "markdown") {
        return false;
    }
    EXTENSIONS.contains(&head.extension)
        || content.starts_with(b"<?xml")
        || closes_one_of_first_tags(content)
}

/// A chat log or a note may open with an angle bracket too, but it does not close its first tags.
fn closes_one_of_first_tags(content: &[u8]) -> bool {
    let mut first_tags = Vec::new();
    for (token, _) in markup::tokens(content) {
        if let MarkupToken::Start(name) = token
            && first_tags.len() < WATCHED_TAGS
        {
            first_tags.push(name);
        } else if let MarkupToken::End(name) = token
            && first_tags.contains(&name)
        {
            return true;
        }
    }
    false
}

/// The name of the element that is a record. `wanted` is the value of `--record`.
fn choose_record_name(top: &Element, root: &Element, wanted: Option<&str>) -> Option<String> {
    if let Some(name) = wanted {
        let without_prefix = name.rsplit(':').next()?;
        return Some(without_prefix.to_lowercase());
    }
    let name = structure::known_record_name(root).or_else(|| structure::infer_record_name(top))?;
    Some(name.to_owned())
}

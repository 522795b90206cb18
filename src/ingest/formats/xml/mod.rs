//! XML and SGML: collections of records, and files that are one document.

mod flatten;
mod layout;
mod path;
mod structure;
mod whole;

use super::fields::{Profile, ReaderKind};
use super::records::{RecordFile, data_head, is_declared_table};
use crate::ingest::fault::Fault;
use crate::ingest::reader::{Head, Item, Output, Reader, Recognition, SourceName};
use crate::ingest::text::charset;
use crate::ingest::text::markup::{self, Element, MarkupToken};
use layout::{Picking, XmlLayout};

const EXTENSIONS: [&str; 7] = ["xml", "nxml", "sgm", "sgml", "rss", "atom", "rdf"];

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
        let wanted = head.options.record.as_deref().map(without_prefix);
        let profile = find_profile(&top, root, wanted.as_ref());
        let record_names = match profile {
            Some(profile) => Some(profile.record.clone()),
            None => wanted.or_else(|| choose_record_name(&top, root)).map(|name| vec![name]),
        };
        match record_names {
            Some(record_names) => {
                let is_one_record =
                    record_names.contains(&root.name) && top.children().count() == 1;
                let mut file = study_records(&head, &top, record_names, profile)?;
                if is_one_record {
                    file.source = SourceName::Folder;
                }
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

/// The profile that fits the file. `wanted` is the value of `--record`.
fn find_profile(
    top: &Element,
    root: &Element,
    wanted: Option<&String>,
) -> Option<&'static Profile> {
    Profile::of_reader(ReaderKind::Xml).find(|profile| {
        profile.root.contains(&root.name)
            && wanted.is_none_or(|name| profile.record.contains(name))
            && profile.fits(|name| top.descendant(name).is_some())
    })
}

fn study_records(
    head: &Head,
    top: &Element,
    record_names: Vec<String>,
    profile: Option<&'static Profile>,
) -> Result<RecordFile, Fault> {
    let name = record_names[0].clone();
    let records: Vec<&Element> =
        record_names.iter().flat_map(|name| top.descendants(name)).collect();
    if records.is_empty() && head.is_whole {
        return Err(Fault::Unsupported(format!("holds no <{name}> element")));
    }
    // A record that lacks its end tag seems to hold the next one, so a later record proves nesting
    // only by holding one further down.
    let holds_record =
        |parent: &Element| record_names.iter().any(|name| parent.descendant(name).is_some());
    let records_nest = records.first().is_some_and(|first| holds_record(first))
        || records.iter().any(|record| record.children().any(holds_record));
    let picking = profile.map(|profile| Picking {
        profile,
        paths: profile.field_names(),
        keeps_all: head.options.names_fields(),
    });
    let layout = XmlLayout { record_names, records_nest, picking };
    let mut file = RecordFile::study(head, layout, head.start);
    if profile.is_none() {
        file.notes.push(format!("a document for each <{name}>"));
    }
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

fn without_prefix(name: &str) -> String {
    name.rsplit(':').next().unwrap_or(name).to_lowercase()
}

fn choose_record_name(top: &Element, root: &Element) -> Option<String> {
    let name = structure::known_record_name(root).or_else(|| structure::infer_record_name(top))?;
    Some(name.to_owned())
}

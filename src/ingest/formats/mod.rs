//! The formats, and the one table that says in which order they are tried.
//!
//! To add a format, write a module here with a type that implements `Reader`, and give it a row in
//! `FORMATS`.

mod archive;
mod bibtex;
mod binary;
mod chat;
pub mod fields;
mod html;
mod json;
mod lines;
pub mod mail;
mod office;
mod outlook;
mod pdf;
mod plain;
mod public_inbox;
mod records;
mod rtf;
mod side_file;
mod smart;
mod table;
mod tagged;
pub mod tantivy;
mod unreadable;
mod web;
mod xml;

use std::path::Path;

use super::fault::Fault;
use super::reader::{Folder, Item, Reader, Recognition};

/// The first format that recognises an item reads it, so the surest signs come first.
const FORMATS: &[Format] = &[
    // Folders.
    Format::of::<tantivy::TantivyIndex>(),
    Format::of::<public_inbox::PublicInbox>(),
    // Binary formats, known by their first bytes. An Office file is also a zip file.
    Format::of::<outlook::Pst>(),
    Format::of::<outlook::OutlookMessage>(),
    Format::of::<pdf::Pdf>(),
    Format::of::<table::Spreadsheet>(),
    Format::of::<office::Office>(),
    Format::of::<archive::Zip>(),
    Format::of::<archive::Tar>(),
    Format::of::<rtf::Rtf>(),
    Format::of::<unreadable::Empty>(),
    // These have headers as mail does, but headers of their own.
    Format::of::<web::Warc>(),
    Format::of::<web::SavedResponse>(),
    // Mail is known by its headers, and may hold bytes that would make it look binary.
    Format::of::<mail::MarkedMailbox>(),
    Format::of::<mail::Mbox>(),
    Format::of::<mail::MessageFile>(),
    // This takes every other binary file, so a new binary format must come before it.
    Format::of::<unreadable::Unreadable>(),
    // Text, from the most structured to the least.
    Format::of::<side_file::SideFile>(),
    Format::of::<html::Html>(),
    Format::of::<json::Json>(),
    Format::of::<xml::Xml>(),
    Format::of::<smart::Smart>(),
    Format::of::<tagged::Tagged>(),
    Format::of::<bibtex::Bibtex>(),
    Format::of::<chat::Chat>(),
    Format::of::<lines::Lines>(),
    Format::of::<table::DelimitedTable>(),
    Format::of::<plain::Plain>(),
];

type Recognised = Result<Recognition<Box<dyn Reader>>, Fault>;

/// A row of the table: the functions of a `Reader` that are called before there is a value of it.
struct Format {
    recognise: fn(&mut Item) -> Recognised,
    recognise_folder: fn(&Path, bool) -> Option<Folder>,
}

impl Format {
    const fn of<R: Reader + 'static>() -> Self {
        Self { recognise: recognise_as::<R>, recognise_folder: R::recognise_folder }
    }
}

fn recognise_as<R: Reader + 'static>(item: &mut Item) -> Recognised {
    Ok(match R::recognise(item)? {
        Recognition::Yes(reader) => Recognition::Yes(Box::new(reader)),
        Recognition::No => Recognition::No,
        Recognition::NeedsLongerHead => Recognition::NeedsLongerHead,
    })
}

/// Finds the reader for an item, without consuming any of it.
pub fn recognise(item: &mut Item) -> Result<Box<dyn Reader>, Fault> {
    for format in FORMATS {
        match (format.recognise)(item)? {
            Recognition::Yes(reader) => return Ok(reader),
            Recognition::No => {}
            Recognition::NeedsLongerHead => {
                // An earlier format may know the longer head, so all are asked again.
                if item.grow_head() {
                    return recognise(item);
                }
            }
        }
    }
    Err(Fault::Unsupported(unreadable::UNKNOWN.to_owned()))
}

/// What the walk should do with a folder, if it belongs to a format. `is_source` says that the user
/// named this very folder.
pub fn recognise_folder(folder: &Path, is_source: bool) -> Option<Folder> {
    FORMATS.iter().find_map(|format| (format.recognise_folder)(folder, is_source))
}

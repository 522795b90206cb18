//! Outlook's PST and OST files ([MS-PST]).
//!
//! From the bottom up: `file` has the header and the two B-trees, `blocks` reads the data of a node,
//! `heap` finds the properties and tables in that, and `items` and `folders` make sense of those.
//!
//! The format is read here because the `outlook-pst` crate cannot be made safe on a damaged file: it
//! follows a cycle of blocks until the stack overflows, which no caller can catch. It also reads on
//! only one thread, and not the OST files of Outlook 2013 and later.

mod blocks;
mod cipher;
mod file;
mod folders;
mod heap;
mod items;

use std::cell::LazyCell;

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use self::file::{Node, PstFile};
use self::folders::Folders;
use self::items::ItemReader;
use super::document;
use crate::ingest::fault::{Fault, catch_panic};
use crate::ingest::formats::mail::mapi::message::Purpose;
use crate::ingest::names;
use crate::ingest::reader::{Item, OnDisk, OriginalRequest, Output, Parsed, Reader, Recognition};
use crate::ingest::unpack::Meter;

/// How many messages are spread over the threads between two reports of progress.
const ROUND_MESSAGES: usize = 512;

const HIDDEN_NOTE: &str = "items in which Outlook keeps its own settings were passed over";

/// A file of many items, each numbered by its node id.
pub struct Pst;

impl Reader for Pst {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        Ok(Recognition::when(file::recognise(item.glance()), Self))
    }

    fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault> {
        let is_on_disk = matches!(item.on_disk, OnDisk::File(_));
        // It would have to be unpacked whole before its first message.
        if output.is_sample() && !is_on_disk {
            return Ok(());
        }
        let name = names::title(item.name);
        let packed_meter = item.meter;
        let file = PstFile::open(item.into_file()?)?;
        // A file on disk is read in no order, so all of it counts towards its limit from the start.
        let own_meter = Meter::default();
        own_meter.reach(file.size);
        let meter = if is_on_disk { &own_meter } else { packed_meter };

        let mut listing = file.list_nodes()?;
        let named_ids = items::named_ids(&file, meter);
        let reader = ItemReader { file: &file, meter, named_ids: &named_ids };
        let folders = Folders::read(&reader, &listing.folders, name);
        if output.is_sample() {
            // Ids rise with time, and a sample should span all of it.
            listing.messages.sort_by_cached_key(|node| xxh3_64(&node.id.to_le_bytes()));
        }
        let mut done = 0;
        for round in listing.messages.chunks(ROUND_MESSAGES) {
            round.par_iter().try_for_each(|node| read_item(&reader, &folders, node, output))?;
            done += round.len() as u64;
            if is_on_disk {
                output.advance_to(file.size / listing.messages.len() as u64 * done);
            }
        }
        if file.is_cut_short {
            Err(Fault::damaged("an Outlook file that is cut short, so messages may be missing"))
        } else if listing.is_damaged || folders.is_damaged {
            Err(Fault::damaged("a damaged Outlook file, so messages or folders may be missing"))
        } else if listing.messages.is_empty() {
            Err(Fault::NoRecords)
        } else {
            Ok(())
        }
    }

    fn original(&self, item: Item, request: &mut dyn OriginalRequest) -> Result<(), Fault> {
        let meter = item.meter;
        let file = PstFile::open(item.into_file()?)?;
        let named_ids = items::named_ids(&file, meter);
        let reader = ItemReader { file: &file, meter, named_ids: &named_ids };
        let listing = LazyCell::new(|| file.list_nodes().unwrap_or_default());
        for number in request.numbers() {
            // A damaged tree may not lead to a message that the walk over all of it has found.
            let node = file.find_node(number).or_else(|_| listing.message(number));
            let message = node.and_then(|node| reader.message(&node, Purpose::Export));
            request.give(number, message.and_then(document::original))?;
        }
        Ok(())
    }
}

fn read_item(
    reader: &ItemReader,
    folders: &Folders,
    node: &Node,
    output: &dyn Output,
) -> Result<(), Fault> {
    let number = u64::from(node.id);
    match catch_panic(|| parse_item(reader, folders, node)) {
        Ok(Some((hash, parsed))) => output.numbered(number, hash, Ok(parsed)),
        Ok(None) => {
            output.note(HIDDEN_NOTE.to_owned());
            Ok(())
        }
        // The file is tried again later only if it fails as a whole.
        Err(fault) if fault.is_worth_retrying() => Err(fault),
        Err(fault) => {
            let folder = folders.place(node.parent).path.unwrap_or_default();
            let error = anyhow::Error::new(fault).context(format!("a message in {folder}"));
            output.numbered(number, 0, Err(Fault::Damaged(error)))
        }
    }
}

/// `None` is an item that Outlook does not show.
fn parse_item(
    reader: &ItemReader,
    folders: &Folders,
    node: &Node,
) -> Result<Option<(u64, Parsed)>, Fault> {
    let message = reader.message(node, Purpose::Indexing)?;
    let folder = folders.place(node.parent);
    if folder.is_hidden && !items::is_correspondence(&message) {
        return Ok(None);
    }
    let (hash, mut parsed) = document::parsed(message)?;
    parsed.sources = Vec::from_iter(folder.path);
    Ok(Some((hash, parsed)))
}

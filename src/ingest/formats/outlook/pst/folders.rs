//! The folders of a PST, as the sources of its messages.

use std::collections::HashMap;

use super::file::Node;
use super::items::ItemReader;
use crate::ingest::formats::binary::u32_at;
use crate::ingest::formats::mail::mapi::properties::Properties;
use crate::ingest::formats::mail::mapi::tags;

/// The node with the properties of the file as a whole.
const STORE_NODE: u64 = 0x21;

/// Where an entry id has its node's id.
const ENTRY_NODE_AT: usize = 20;

/// What an OST calls the folder that holds the folders that the user sees.
const OST_TOP_NAME: &str = "IPM_SUBTREE";

/// A path has at most this many folders, the innermost ones, so that a circle of folders ends.
const MAX_PATH_FOLDERS: usize = 32;

/// A longer name is cut to this, since every message carries a copy. It is Outlook's own limit.
const MAX_NAME_CHARACTERS: usize = 255;

struct Folder {
    name: Option<String>,
    parent: u32,
    is_hidden: bool,
    /// Whether it is the one that Outlook shows as the file itself.
    is_top: bool,
}

pub struct Folders {
    by_id: HashMap<u32, Folder>,
    has_top: bool,
    file_name: Option<String>,
    pub is_damaged: bool,
}

/// Where a message lies.
pub struct Place {
    /// Such as `Inbox/Rides`. The top folder goes by the name of the file.
    pub path: Option<String>,
    /// Whether Outlook keeps the folder from its user.
    pub is_hidden: bool,
}

impl Folders {
    pub fn read(reader: &ItemReader, nodes: &[Node], file_name: Option<&str>) -> Self {
        let top = top_folder(reader);
        let mut by_id = HashMap::new();
        let mut is_damaged = false;
        for node in nodes {
            let properties = reader.properties(node).unwrap_or_else(|_| {
                is_damaged = true;
                Properties::default()
            });
            let name = properties.line(tags::DISPLAY_NAME);
            let folder = Folder {
                is_top: top == Some(node.id) || name.as_deref() == Some(OST_TOP_NAME),
                name: name.map(|name| name.chars().take(MAX_NAME_CHARACTERS).collect()),
                parent: node.parent,
                is_hidden: properties.number(tags::IS_HIDDEN).is_some_and(|flag| flag != 0),
            };
            by_id.insert(node.id, folder);
        }
        let has_top = by_id.values().any(|folder| folder.is_top);
        Self { by_id, has_top, file_name: file_name.map(str::to_owned), is_damaged }
    }

    pub fn place(&self, mut id: u32) -> Place {
        let mut names = Vec::new();
        let mut is_hidden = false;
        for _ in 0..MAX_PATH_FOLDERS {
            let Some(folder) = self.by_id.get(&id) else { break };
            // The root of all folders is its own parent, and the top folder lies within it.
            if folder.is_top || folder.parent == id {
                is_hidden |= self.has_top && !folder.is_top;
                break;
            }
            is_hidden |= folder.is_hidden;
            names.extend(folder.name.as_deref());
            id = folder.parent;
        }
        names.reverse();
        let path = if names.is_empty() { self.file_name.clone() } else { Some(names.join("/")) };
        Place { path, is_hidden }
    }
}

fn top_folder(reader: &ItemReader) -> Option<u32> {
    let store = reader.properties(&reader.file.find_node(STORE_NODE).ok()?).ok()?;
    u32_at(store.bytes(tags::TOP_FOLDER)?, ENTRY_NODE_AT).ok()
}

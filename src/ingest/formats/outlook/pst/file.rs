//! The header of a PST, and its two B-trees: one of nodes and one of the blocks that hold their data.

use std::collections::HashSet;
use std::fs::File;
use std::os::unix::fs::FileExt;

use super::cipher::Cipher;
use crate::ingest::fault::Fault;
use crate::ingest::formats::binary::{damaged, little_endian, number, slice};

const HEADER_BYTES: usize = 514;

/// The types of pages, as their trailers give them.
const BLOCK_PAGE: u64 = 0x80;
const NODE_PAGE: u64 = 0x81;

/// Eight levels hold more entries than a file has room for.
const MAX_TREE_LEVELS: usize = 8;

/// The low bits of a node's id, which say what it is.
pub const NODE_TYPE_BITS: u32 = 0x1F;
const FOLDER_NODE: u32 = 0x02;
const MESSAGE_NODE: u32 = 0x04;

/// What differs between the versions of the format.
pub struct Layout {
    /// The size of an id or an offset.
    pub id_bytes: usize,
    /// Where the header has the file's size, which the roots of the trees follow, and the cipher.
    size_at: usize,
    cipher_at: usize,
    page_bytes: usize,
    /// Where a page has its number of entries, and the size of that number. The most entries that
    /// it could have, the size of an entry and the page's level follow.
    count_at: usize,
    count_bytes: usize,
    page_trailer_at: usize,
    /// Where a page's or block's trailer has its checksum.
    pub checksum_at: usize,
    pub block_trailer_bytes: usize,
    /// A block and its trailer are padded to a multiple of this.
    pub block_alignment: usize,
    pub has_compression: bool,
    /// How many bits of a heap id count the items within one block.
    pub heap_index_bits: u32,
}

/// Outlook 97 to 2002.
const ANSI: Layout = Layout {
    id_bytes: 4,
    size_at: 168,
    cipher_at: 461,
    page_bytes: 512,
    count_at: 496,
    count_bytes: 1,
    page_trailer_at: 500,
    checksum_at: 8,
    block_trailer_bytes: 12,
    block_alignment: 64,
    has_compression: false,
    heap_index_bits: 11,
};

/// Outlook 2003 and later.
const UNICODE: Layout = Layout {
    id_bytes: 8,
    size_at: 184,
    cipher_at: 513,
    count_at: 488,
    page_trailer_at: 496,
    checksum_at: 4,
    block_trailer_bytes: 16,
    ..ANSI
};

/// The OST files of Outlook 2013 and later.
const LARGE_PAGES: Layout = Layout {
    page_bytes: 4096,
    count_at: 4056,
    count_bytes: 2,
    page_trailer_at: 4072,
    block_trailer_bytes: 24,
    block_alignment: 512,
    has_compression: true,
    heap_index_bits: 14,
    ..UNICODE
};

/// A folder, a message, or a part of one.
#[derive(Clone, Copy)]
pub struct Node {
    pub id: u32,
    /// The ids of the blocks that hold its data and list its subnodes. 0 stands for none.
    pub data: u64,
    pub subnodes: u64,
    /// The id of its folder.
    pub parent: u32,
}

impl Node {
    /// Reads an entry of the tree of nodes or, without a parent, of a list of subnodes.
    pub fn parse(entry: &[u8], id_bytes: usize) -> Result<Self, Fault> {
        Ok(Self {
            id: number(entry, 0, 4)? as u32,
            data: number(entry, id_bytes, id_bytes)?,
            subnodes: number(entry, 2 * id_bytes, id_bytes)?,
            parent: number(entry, 3 * id_bytes, 4).map_or(0, |parent| parent as u32),
        })
    }
}

/// The folders and messages of a file. The tree of nodes gives them all, even where the folders'
/// own tables of contents are damaged.
#[derive(Default)]
pub struct Listing {
    pub folders: Vec<Node>,
    pub messages: Vec<Node>,
    pub is_damaged: bool,
}

impl Listing {
    pub fn message(&self, id: u64) -> Result<Node, Fault> {
        let index = self.messages.binary_search_by_key(&id, |node| node.id.into());
        Ok(self.messages[index.map_err(|_| Fault::Changed)?])
    }
}

/// A page of a B-tree.
pub struct Page {
    offset: u64,
    entries: Vec<u8>,
    entry_bytes: usize,
    is_leaf: bool,
    is_intact: bool,
}

/// The pages on the way to the last entry that was found. The next is usually near it.
pub type PagePath = Vec<Page>;

pub struct PstFile {
    file: File,
    pub size: u64,
    pub is_cut_short: bool,
    pub layout: &'static Layout,
    pub cipher: Cipher,
    /// The offsets of the roots.
    node_tree: u64,
    block_tree: u64,
}

pub fn recognise(head: &[u8]) -> bool {
    head.starts_with(b"!BDN") && matches!(head.get(8..10), Some(b"SM" | b"SO"))
}

/// The format's checksum: CRC-32 without the usual inversions.
pub fn checksum(bytes: &[u8]) -> u64 {
    let mut hasher = crc32fast::Hasher::new_with_initial(u32::MAX);
    hasher.update(bytes);
    u64::from(!hasher.finalize())
}

impl PstFile {
    pub fn open(file: File) -> Result<Self, Fault> {
        let size = file.metadata()?.len();
        if size < HEADER_BYTES as u64 {
            return Err(Fault::damaged("an Outlook file that is cut short"));
        }
        let mut header = [0; HEADER_BYTES];
        file.read_exact_at(&mut header, 0)?;
        let layout = match number(&header, 10, 2)? {
            14 | 15 => &ANSI,
            21 | 23 => &UNICODE,
            36 | 37 => &LARGE_PAGES,
            version => {
                return Err(Fault::Unsupported(format!(
                    "an Outlook file of the unknown version {version}; try `readpst -r FILE`"
                )));
            }
        };
        let field = |index: usize| {
            number(&header, layout.size_at + index * layout.id_bytes, layout.id_bytes)
        };
        Ok(Self {
            file,
            size,
            is_cut_short: size < field(0)?,
            layout,
            cipher: Cipher::new(number(&header, layout.cipher_at, 1)?)?,
            node_tree: field(5)?,
            block_tree: field(7)?,
        })
    }

    pub fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>, Fault> {
        if offset.saturating_add(length as u64) > self.size {
            return Err(damaged());
        }
        let mut bytes = vec![0; length];
        self.file.read_exact_at(&mut bytes, offset)?;
        Ok(bytes)
    }

    fn page(&self, offset: u64, page_type: u64) -> Result<Page, Fault> {
        let layout = self.layout;
        let bytes = self.read(offset, layout.page_bytes)?;
        let (content, trailer) = bytes.split_at(layout.page_trailer_at);
        let count = number(content, layout.count_at, layout.count_bytes)? as usize;
        let entry_bytes = usize::from(content[layout.count_at + 2 * layout.count_bytes]);
        let level = content[layout.count_at + 2 * layout.count_bytes + 1];
        if number(trailer, 0, 1)? != page_type || entry_bytes < 3 * layout.id_bytes {
            return Err(damaged());
        }
        Ok(Page {
            offset,
            entries: slice(content, 0, count * entry_bytes)?.to_vec(),
            entry_bytes,
            is_leaf: level == 0,
            is_intact: number(trailer, layout.checksum_at, 4)? == checksum(content),
        })
    }

    /// The offset of the page that an entry of a page above the leaves points to.
    fn child(&self, entry: &[u8]) -> u64 {
        let id_bytes = self.layout.id_bytes;
        little_endian(&entry[2 * id_bytes..3 * id_bytes])
    }

    pub fn list_nodes(&self) -> Result<Listing, Fault> {
        let mut listing = Listing::default();
        let mut visited = HashSet::new();
        let mut unvisited = vec![self.node_tree];
        while let Some(offset) = unvisited.pop() {
            // Pages cannot overlap or repeat, which bounds the work by the size of the file.
            let is_new = visited.insert(offset / self.layout.page_bytes as u64);
            let page = if is_new { self.page(offset, NODE_PAGE) } else { Err(damaged()) };
            match page.and_then(|page| self.list_page(&page, &mut listing, &mut unvisited)) {
                Err(Fault::Damaged(_)) => listing.is_damaged = true,
                listed => listed?,
            }
        }
        listing.messages.sort_by_key(|node| node.id);
        // Of two with one id, keep the one that a search finds, as that fetches it again.
        listing.messages.dedup_by(|repeat, kept| {
            let is_repeat = repeat.id == kept.id;
            if is_repeat {
                *kept = self.find_node(kept.id.into()).unwrap_or(*kept);
            }
            is_repeat
        });
        Ok(listing)
    }

    fn list_page(
        &self,
        page: &Page,
        listing: &mut Listing,
        unvisited: &mut Vec<u64>,
    ) -> Result<(), Fault> {
        listing.is_damaged |= !page.is_intact;
        for entry in page.entries.chunks_exact(page.entry_bytes) {
            if !page.is_leaf {
                unvisited.push(self.child(entry));
                continue;
            }
            let node = Node::parse(entry, self.layout.id_bytes)?;
            match node.id & NODE_TYPE_BITS {
                FOLDER_NODE => listing.folders.push(node),
                MESSAGE_NODE => listing.messages.push(node),
                _ => {}
            }
        }
        Ok(())
    }

    pub fn find_node(&self, id: u64) -> Result<Node, Fault> {
        // The upper half of a node's id is padding, and not always zero.
        let key_of = |entry: &[u8]| little_endian(&entry[..4]);
        let entry = self.find(self.node_tree, NODE_PAGE, id, key_of, &mut PagePath::new())?;
        Node::parse(&entry, self.layout.id_bytes)
    }

    /// The entry of a block: its id, its offset and its size.
    pub fn find_block(&self, id: u64, path: &mut PagePath) -> Result<Vec<u8>, Fault> {
        // The lowest bit of a block's id has no meaning in a file.
        let key_of = |entry: &[u8]| little_endian(&entry[..self.layout.id_bytes]) & !1;
        self.find(self.block_tree, BLOCK_PAGE, id & !1, key_of, path)
    }

    fn find(
        &self,
        mut offset: u64,
        page_type: u64,
        key: u64,
        key_of: impl Fn(&[u8]) -> u64,
        path: &mut PagePath,
    ) -> Result<Vec<u8>, Fault> {
        for level in 0..MAX_TREE_LEVELS {
            if path.get(level).is_none_or(|page| page.offset != offset) {
                path.truncate(level);
                path.push(self.page(offset, page_type)?);
            }
            let page = &path[level];
            let mut entries = page.entries.chunks_exact(page.entry_bytes);
            if page.is_leaf {
                let entry = entries.find(|entry| key_of(entry) == key);
                return entry.map(<[u8]>::to_vec).ok_or_else(damaged);
            }
            offset = self.child(entries.rfind(|entry| key_of(entry) <= key).ok_or_else(damaged)?);
        }
        Err(damaged())
    }
}

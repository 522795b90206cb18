//! A PST with just the structures that a reader needs: no allocation maps or tables of contents.

use std::io::Write;

use super::{ATTACHMENT_DATA, INTEGER, Item, OBJECT, Property, UNICODE_LIST, named_ids, packed};

const ROOT_FOLDER: usize = 0x122;
const TOP_FOLDER: usize = 0x8022;

/// A longer value goes to a subnode, and longer data is split into blocks.
const MAX_HEAP_VALUE_BYTES: usize = 300;
const MAX_BLOCK_BYTES: usize = 8000;
const MAX_LIST_ENTRIES: usize = 900;

/// So few that even a small file has trees of several levels.
const PAGE_ENTRIES: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Version {
    Ansi,
    Unicode,
    /// With pages of 4 KB and compressed blocks, as in an OST.
    LargePages,
}

/// A file with these folders, each with its items. A name that starts with `/` is a folder within
/// the one before it, and one that starts with `.` lies outside those that the user sees.
pub fn pst(version: Version, folders: &[(&str, Vec<Item>)]) -> Vec<u8> {
    let width = if version == Version::Ansi { 4 } else { 8 };
    let mut writer =
        Writer { version, width, bytes: vec![0; 4096], blocks: Vec::new(), nodes: Vec::new() };
    let top_entry = [vec![0; 20], packed(&[(TOP_FOLDER, 4)])].concat();
    writer.add_node(0x21, 0, &Item::default().binary(0x35E0, &top_entry));
    writer.add_node(0x61, 0, &named_ids());
    writer.add_node(ROOT_FOLDER, ROOT_FOLDER, &Item::default());
    writer.add_node(TOP_FOLDER, ROOT_FOLDER, &Item::default().text(0x3001, "Top of the file"));
    let mut folder = TOP_FOLDER;
    let mut message = 0x20_0004;
    for (name, items) in folders {
        let parent = match name.as_bytes()[0] {
            b'/' => folder,
            b'.' => ROOT_FOLDER,
            _ => TOP_FOLDER,
        };
        folder += 0x20;
        let name = name.trim_start_matches(['/', '.']);
        writer.add_node(folder, parent, &Item::default().text(0x3001, name));
        for item in items {
            message += 0x20;
            writer.add_node(message, folder, item);
        }
    }
    writer.finish()
}

/// An entry of a B-tree or a list of subnodes, after its key.
type Entry = (usize, Vec<u8>);

struct Writer {
    version: Version,
    /// The size of an id or an offset.
    width: usize,
    bytes: Vec<u8>,
    blocks: Vec<Entry>,
    nodes: Vec<Entry>,
}

/// The items on a node's heap, and its subnodes.
#[derive(Default)]
struct Heap {
    items: Vec<Vec<u8>>,
    subnodes: Vec<Entry>,
}

impl Heap {
    fn add(&mut self, item: Vec<u8>) -> usize {
        self.items.push(item);
        self.items.len() << 5
    }

    fn new_subnode_id(&self, node_type: usize) -> usize {
        (0x400 + self.subnodes.len()) << 5 | node_type
    }
}

fn checksum(bytes: &[u8]) -> usize {
    let mut hasher = crc32fast::Hasher::new_with_initial(u32::MAX);
    hasher.update(bytes);
    !hasher.finalize() as usize
}

impl Writer {
    fn ids(&self, ids: &[usize]) -> Vec<u8> {
        ids.iter().flat_map(|&id| packed(&[(id, self.width)])).collect()
    }

    /// The end of a page or a block, after its first four bytes.
    fn trailer(&self, content: &[u8], id: usize) -> Vec<u8> {
        match self.version {
            Version::Ansi => packed(&[(id, 4), (checksum(content), 4)]),
            Version::Unicode | Version::LargePages => packed(&[(checksum(content), 4), (id, 8)]),
        }
    }

    fn add_block(&mut self, data: &[u8], is_internal: bool) -> usize {
        let id = 4 * (self.blocks.len() + 1) + 2 * usize::from(is_internal);
        let mut stored = data.to_vec();
        let mut extra = Vec::new();
        let mut alignment = 64;
        if self.version == Version::LargePages {
            let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
            encoder.write_all(data).unwrap();
            stored = std::cmp::min_by_key(stored, encoder.finish().unwrap(), Vec::len);
            extra = packed(&[(2, 2), (data.len(), 2), (0, 4)]);
            alignment = 512;
        }
        let offset = self.bytes.len();
        let trailer = [packed(&[(stored.len(), 4)]), self.trailer(&stored, id), extra].concat();
        self.bytes.extend(&stored);
        let end = offset + (stored.len() + trailer.len()).next_multiple_of(alignment);
        self.bytes.resize(end - trailer.len(), 0);
        self.bytes.extend(trailer);
        self.blocks.push((id, self.ids(&[offset, stored.len()])));
        id
    }

    fn add_data(&mut self, data: &[u8]) -> usize {
        let pieces = data.chunks(MAX_BLOCK_BYTES);
        let mut ids: Vec<usize> = pieces.map(|piece| self.add_block(piece, false)).collect();
        let mut level = 0;
        while ids.len() > 1 {
            level += 1;
            let add_list = |ids: &[usize]| {
                let header = packed(&[(1, 1), (level, 1), (ids.len(), 2), (data.len(), 4)]);
                self.add_block(&[header, self.ids(ids)].concat(), true)
            };
            ids = ids.chunks(MAX_LIST_ENTRIES).map(add_list).collect();
        }
        ids[0]
    }

    /// Writes a heap and its list of subnodes, and gives the ids of the two.
    fn add_heap(&mut self, mut heap: Heap, kind: usize, root: usize) -> Vec<u8> {
        let mut offsets = vec![12];
        for item in &heap.items {
            offsets.push(offsets[offsets.len() - 1] + item.len());
        }
        let mut data = packed(&[(offsets[heap.items.len()], 2), (0xEC, 1), (kind, 1), (root, 8)]);
        data.extend(heap.items.concat());
        data.extend(packed(&[(heap.items.len(), 4)]));
        data.extend(offsets.iter().flat_map(|&offset| packed(&[(offset, 2)])));
        let data = self.add_block(&data, false);
        if heap.subnodes.is_empty() {
            return self.ids(&[data, 0]);
        }
        heap.subnodes.sort();
        let mut list = packed(&[(2, 2), (heap.subnodes.len(), self.width - 2)]);
        list.extend(self.entries(&heap.subnodes));
        let subnodes = self.add_block(&list, true);
        self.ids(&[data, subnodes])
    }

    fn entries(&self, entries: &[Entry]) -> Vec<u8> {
        entries.iter().flat_map(|(key, rest)| [self.ids(&[*key]), rest.clone()].concat()).collect()
    }

    /// The four bytes that hold a value or lead to it.
    fn cell(&mut self, heap: &mut Heap, property: &Property) -> Vec<u8> {
        let mut value = property.bytes.clone();
        if property.value_type == INTEGER {
            return value;
        }
        if property.value_type == UNICODE_LIST {
            value = [packed(&[(1, 4), (8, 4)]), value].concat();
        }
        if value.len() <= MAX_HEAP_VALUE_BYTES {
            return packed(&[(heap.add(value), 4)]);
        }
        let id = heap.new_subnode_id(0x1F);
        let data = self.add_data(&value);
        heap.subnodes.push((id, self.ids(&[data, 0])));
        packed(&[(id, 4)])
    }

    fn add_item(&mut self, item: &Item) -> Vec<u8> {
        let mut item = item.clone();
        let mut heap = Heap::default();
        if let Some(embedded) = item.embedded.take() {
            let id = heap.new_subnode_id(0x04);
            heap.subnodes.push((id, self.add_item(&embedded)));
            item = item.with(ATTACHMENT_DATA, OBJECT, &packed(&[(id, 8)]));
        }
        for attachment in &item.attachments {
            heap.subnodes.push((heap.new_subnode_id(0x05), self.add_item(attachment)));
        }
        if !item.recipients.is_empty() {
            heap.subnodes.push((0x692, self.add_table(&item.recipients)));
        }
        item.properties.sort_by_key(|property| property.id);
        let mut records = Vec::new();
        for property in &item.properties {
            records.extend(packed(&[(property.id.into(), 2), (property.value_type.into(), 2)]));
            records.extend(self.cell(&mut heap, property));
        }
        let records = heap.add(records);
        let root = heap.add(packed(&[(0xB5, 1), (2, 1), (6, 2), (records, 4)]));
        self.add_heap(heap, 0xBC, root)
    }

    /// A table whose rows all have the same properties, at most eight.
    fn add_table(&mut self, rows: &[Item]) -> Vec<u8> {
        let mut heap = Heap::default();
        let mut matrix = Vec::new();
        for row in rows {
            for property in &row.properties {
                matrix.extend(self.cell(&mut heap, property));
            }
            matrix.push(0xFF);
        }
        let columns = &rows[0].properties;
        let cells_end = (4 * columns.len(), 2);
        let mut header = packed(&[(0x7C, 1), (columns.len(), 1), cells_end, cells_end, cells_end]);
        header.extend(packed(&[(cells_end.0 + 1, 6), (heap.add(matrix), 8)]));
        for (index, column) in columns.iter().enumerate() {
            header.extend(packed(&[(column.value_type.into(), 2), (column.id.into(), 2)]));
            header.extend(packed(&[(4 * index, 2), (4, 1), (index, 1)]));
        }
        let root = heap.add(header);
        self.add_heap(heap, 0x7C, root)
    }

    fn add_node(&mut self, id: usize, parent: usize, item: &Item) {
        let entry = [self.add_item(item), self.ids(&[parent])].concat();
        self.nodes.push((id, entry));
    }

    /// Writes a B-tree, and gives the offset of its root.
    fn add_tree(&mut self, mut entries: Vec<Entry>, page_type: usize) -> usize {
        let (page_bytes, count_at, count_bytes, trailer_at) = match self.version {
            Version::Ansi => (512, 496, 1, 500),
            Version::Unicode => (512, 488, 1, 496),
            Version::LargePages => (4096, 4056, 2, 4072),
        };
        entries.sort();
        for level in 0.. {
            let mut parents = Vec::new();
            for chunk in entries.chunks(PAGE_ENTRIES) {
                let mut page = self.entries(chunk);
                let entry_bytes = page.len() / chunk.len();
                page.resize(count_at, 0);
                page.extend(packed(&[
                    (chunk.len(), 2 * count_bytes),
                    (entry_bytes, 1),
                    (level, 1),
                ]));
                page.resize(trailer_at, 0);
                page.extend([packed(&[(page_type * 0x101, 4)]), self.trailer(&page, 0)].concat());
                page.resize(page_bytes, 0);
                let offset = self.bytes.len().next_multiple_of(page_bytes);
                self.bytes.resize(offset, 0);
                self.bytes.extend(page);
                parents.push((chunk[0].0, self.ids(&[0, offset])));
            }
            if parents.len() == 1 {
                break;
            }
            entries = parents;
        }
        self.bytes.len() - page_bytes
    }

    fn finish(mut self) -> Vec<u8> {
        let nodes = std::mem::take(&mut self.nodes);
        let blocks = std::mem::take(&mut self.blocks);
        let roots = [self.add_tree(nodes, 0x81), self.add_tree(blocks, 0x80)];
        let (start, size_at): (&[u8], _) = match self.version {
            Version::Ansi => (b"!BDN\0\0\0\0SM\x0E\0", 168),
            Version::Unicode => (b"!BDN\0\0\0\0SM\x17\0", 184),
            Version::LargePages => (b"!BDN\0\0\0\0SO\x24\0", 184),
        };
        let fields = self.ids(&[self.bytes.len(), 0, 0, 0, 0, roots[0], 0, roots[1]]);
        self.bytes[..start.len()].copy_from_slice(start);
        self.bytes[size_at..][..fields.len()].copy_from_slice(&fields);
        self.bytes
    }
}

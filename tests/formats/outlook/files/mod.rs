//! Small Outlook files, written from one description of their items.

mod pst;

use std::io::{Cursor, Write};

pub use pst::{Version, pst};

const INTEGER: u16 = 0x0003;
const OBJECT: u16 = 0x000D;
const STRING8: u16 = 0x001E;
const UNICODE: u16 = 0x001F;
const TIME: u16 = 0x0040;
const BINARY: u16 = 0x0102;
const UNICODE_LIST: u16 = 0x101F;

const ATTACHMENT_DATA: u16 = 0x3701;

/// The ids that these files give to named properties.
pub const LOCATION: u16 = 0x8000;
pub const START: u16 = 0x8001;
const KEYWORDS: u16 = 0x8002;

const APPOINTMENT_SET: &[u8] = b"\x02\x20\x06\0\0\0\0\0\xC0\0\0\0\0\0\0\x46";

/// 2021-06-12 08:30 UTC.
pub const MORNING: u64 = 1_623_486_600;

#[derive(Clone)]
struct Property {
    id: u16,
    value_type: u16,
    bytes: Vec<u8>,
}

/// A message, a recipient, an attachment or a folder.
#[derive(Clone, Default)]
pub struct Item {
    properties: Vec<Property>,
    recipients: Vec<Item>,
    attachments: Vec<Item>,
    embedded: Option<Box<Item>>,
}

impl Item {
    /// A message from Kit Vale, without a body.
    pub fn mail(subject: &str) -> Self {
        Self::default()
            .text(0x001A, "IPM.Note")
            .text(0x0037, subject)
            .text(0x0C1A, "Kit Vale")
            .text(0x0C1F, "kit@wheelers.example")
            .time(0x0039, MORNING)
    }

    fn with(mut self, id: u16, value_type: u16, bytes: &[u8]) -> Self {
        self.properties.retain(|property| property.id != id);
        self.properties.push(Property { id, value_type, bytes: bytes.to_vec() });
        self
    }

    pub fn text(self, id: u16, text: &str) -> Self {
        self.with(id, UNICODE, &utf16(text))
    }

    pub fn string8(self, id: u16, bytes: &[u8]) -> Self {
        self.with(id, STRING8, bytes)
    }

    pub fn binary(self, id: u16, bytes: &[u8]) -> Self {
        self.with(id, BINARY, bytes)
    }

    pub fn number(self, id: u16, number: u32) -> Self {
        self.with(id, INTEGER, &number.to_le_bytes())
    }

    pub fn time(self, id: u16, seconds: u64) -> Self {
        self.with(id, TIME, &((seconds + 11_644_473_600) * 10_000_000).to_le_bytes())
    }

    pub fn body(self, text: &str) -> Self {
        self.text(0x1000, text)
    }

    /// An RTF body, "compressed" into runs of eight literal bytes.
    pub fn rtf(self, rtf: &str) -> Self {
        let mut bytes = [&[0; 8][..], b"LZFu", &[0; 4]].concat();
        for run in rtf.as_bytes().chunks(8) {
            bytes.push(0);
            bytes.extend(run);
        }
        self.binary(0x1009, &bytes)
    }

    pub fn category(self, name: &str) -> Self {
        self.with(KEYWORDS, UNICODE_LIST, &utf16(name))
    }

    /// `kind` is 1 for To and 2 for Cc. `own_address` may be one within Exchange.
    pub fn recipient(mut self, kind: u32, name: &str, own_address: &str, address: &str) -> Self {
        let row = Self::default().number(0x0C15, kind).text(0x3001, name);
        self.recipients.push(row.text(0x3003, own_address).text(0x39FE, address));
        self
    }

    pub fn file(mut self, name: &str, bytes: &[u8]) -> Self {
        let file = Self::default().number(0x3705, 1).text(0x3707, name);
        self.attachments.push(file.binary(ATTACHMENT_DATA, bytes));
        self
    }

    pub fn typed_file(mut self, media_type: &str, bytes: &[u8]) -> Self {
        self.attachments
            .push(Self::default().text(0x370E, media_type).binary(ATTACHMENT_DATA, bytes));
        self
    }

    pub fn forwarding(mut self, message: Self) -> Self {
        let attachment = Self { embedded: Some(Box::new(message)), ..Self::default() };
        self.attachments.push(attachment.number(0x3705, 5));
        self
    }
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// Numbers in little-endian form, each with its width.
fn packed(numbers: &[(usize, usize)]) -> Vec<u8> {
    let bytes = |&(number, width): &(usize, usize)| number.to_le_bytes().into_iter().take(width);
    numbers.iter().flat_map(bytes).collect()
}

/// The GUIDs, entries and strings that say what the named ids above stand for.
fn named_ids() -> Item {
    let entry = |name: usize, set_and_kind: usize, id: u16| {
        packed(&[(name, 4), (set_and_kind, 2), (usize::from(id - 0x8000), 2)])
    };
    let entries = [entry(0x8208, 6, LOCATION), entry(0x820D, 6, START), entry(0, 5, KEYWORDS)];
    let strings = [packed(&[(16, 4)]), utf16("Keywords")].concat();
    Item::default().binary(2, APPOINTMENT_SET).binary(3, &entries.concat()).binary(4, &strings)
}

pub fn msg(message: &Item) -> Vec<u8> {
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    write_folder(&mut file, "", message, 32);
    write_folder(&mut file, "/__nameid_version1.0", &named_ids(), 8);
    file.flush().unwrap();
    file.into_inner().into_inner()
}

type CompoundFile = cfb::CompoundFile<Cursor<Vec<u8>>>;

fn write_folder(file: &mut CompoundFile, folder: &str, item: &Item, header_bytes: usize) {
    if !folder.is_empty() {
        file.create_storage(folder).unwrap();
    }
    let mut write = |name: &str, bytes: &[u8]| {
        file.create_stream(format!("{folder}/{name}")).unwrap().write_all(bytes).unwrap();
    };
    let mut fixed = vec![0; header_bytes];
    for Property { id, value_type, bytes } in &item.properties {
        fixed.extend(packed(&[((*value_type).into(), 2), ((*id).into(), 2), (0, 4)]));
        let name = format!("__substg1.0_{id:04X}{value_type:04X}");
        match *value_type {
            INTEGER | TIME => fixed.extend(bytes),
            UNICODE_LIST => write(&format!("{name}-00000000"), bytes),
            _ => write(&name, bytes),
        }
        fixed.resize(header_bytes + (fixed.len() - header_bytes).next_multiple_of(16), 0);
    }
    write("__properties_version1.0", &fixed);
    for (kind, items) in [("recip", &item.recipients), ("attach", &item.attachments)] {
        for (index, item) in items.iter().enumerate() {
            write_folder(file, &format!("{folder}/__{kind}_version1.0_#{index:08X}"), item, 8);
        }
    }
    if let Some(embedded) = &item.embedded {
        write_folder(file, &format!("{folder}/__substg1.0_3701000D"), embedded, 24);
    }
}

pub fn tnef(message: &Item) -> Vec<u8> {
    let mut bytes = b"\x78\x9F\x3E\x22\x01\0".to_vec();
    let mut add = |level: usize, id: usize, data: &[u8]| {
        let checksum = data.iter().map(|&byte| usize::from(byte)).sum();
        bytes.extend(packed(&[(level, 1), (id, 2), (6, 2), (data.len(), 4)]));
        bytes.extend(data);
        bytes.extend(packed(&[(checksum, 2)]));
    };
    add(1, 0x9003, &tnef_properties(message));
    let mut recipients = packed(&[(message.recipients.len(), 4)]);
    recipients.extend(message.recipients.iter().flat_map(tnef_properties));
    add(1, 0x9004, &recipients);
    for attachment in &message.attachments {
        let mut attachment = attachment.clone();
        if let Some(embedded) = attachment.embedded.take() {
            let object = [vec![0; 16], tnef(&embedded)].concat();
            attachment = attachment.with(ATTACHMENT_DATA, OBJECT, &object);
        }
        add(2, 0x9002, &[0; 14]);
        add(2, 0x9005, &tnef_properties(&attachment));
    }
    bytes
}

fn tnef_properties(item: &Item) -> Vec<u8> {
    let mut list = packed(&[(item.properties.len(), 4)]);
    for Property { id, value_type, bytes } in &item.properties {
        list.extend(packed(&[((*value_type).into(), 2), ((*id).into(), 2)]));
        let name = match *id {
            LOCATION => packed(&[(0, 4), (0x8208, 4)]),
            START => packed(&[(0, 4), (0x820D, 4)]),
            KEYWORDS => [packed(&[(1, 4), (18, 4)]), utf16("Keywords\0\0")].concat(),
            _ => Vec::new(),
        };
        if !name.is_empty() {
            list.extend([APPOINTMENT_SET, &name].concat());
        }
        if !matches!(*value_type, INTEGER | TIME) {
            list.extend(packed(&[(1, 4), (bytes.len(), 4)]));
        }
        list.extend(bytes);
        list.resize(list.len().next_multiple_of(4), 0);
    }
    list
}

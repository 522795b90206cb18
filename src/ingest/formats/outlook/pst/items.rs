//! The nodes of a PST as messages, with their recipients and attachments.

use super::blocks::BlockReader;
use super::file::{NODE_TYPE_BITS, Node, PstFile};
use super::heap::Heap;
use crate::ingest::fault::Fault;
use crate::ingest::formats::binary::{damaged, u32_at};
use crate::ingest::formats::mail::mapi::message::{Attachment, Message, Purpose, check_depth};
use crate::ingest::formats::mail::mapi::named::NamedIds;
use crate::ingest::formats::mail::mapi::properties::Properties;
use crate::ingest::formats::mail::mapi::tags;
use crate::ingest::unpack::Meter;

const NAMED_IDS_NODE: u64 = 0x61;
const RECIPIENTS_SUBNODE: u32 = 0x692;
const ATTACHMENT_NODE: u32 = 0x05;

/// How the classes of the items that people send each other start.
const CORRESPONDENCE: [&str; 5] =
    ["ipm.note", "ipm.post", "ipm.appointment", "ipm.schedule.meeting", "report."];

/// Such an item is read wherever it lies, since Exchange keeps deleted mail in hidden folders.
pub fn is_correspondence(message: &Message) -> bool {
    let class = message.class();
    CORRESPONDENCE.iter().any(|start| class.starts_with(start))
}

/// The file's ids for named properties. Its mail can be read without them.
pub fn named_ids(file: &PstFile, meter: &Meter) -> NamedIds {
    let reader = ItemReader { file, meter, named_ids: &NamedIds::default() };
    let tables = file.find_node(NAMED_IDS_NODE).and_then(|node| reader.properties(&node));
    let Ok(tables) = tables else { return NamedIds::default() };
    NamedIds::parse(NamedIds::PARTS.map(|id| tables.bytes(id).unwrap_or_default()))
}

/// Reads the items of one file, on any thread.
pub struct ItemReader<'a> {
    pub file: &'a PstFile,
    pub meter: &'a Meter,
    pub named_ids: &'a NamedIds,
}

impl ItemReader<'_> {
    /// The properties of a node that is no message, such as a folder.
    pub fn properties(&self, node: &Node) -> Result<Properties, Fault> {
        let mut blocks = BlockReader::new(self.file, self.meter);
        let heap = Heap::read(node, &mut blocks)?;
        let mut properties = Properties::default();
        for record in heap.records()? {
            heap.add_value(&record, &mut properties, self.named_ids, &mut blocks)?;
        }
        Ok(properties)
    }

    pub fn message(&self, node: &Node, purpose: Purpose) -> Result<Message, Fault> {
        let blocks = BlockReader::new(self.file, self.meter);
        let mut reader = MessageReader { blocks, named_ids: self.named_ids, purpose };
        let mut message = reader.message(node, 0)?;
        message.is_damaged |= reader.blocks.has_bad_checksum;
        message.settle_encoding(None);
        Ok(message)
    }
}

/// Reads one message, and those within it.
struct MessageReader<'a> {
    blocks: BlockReader<'a>,
    named_ids: &'a NamedIds,
    purpose: Purpose,
}

impl MessageReader<'_> {
    fn message(&mut self, node: &Node, depth: usize) -> Result<Message, Fault> {
        check_depth(depth)?;
        let heap = Heap::read(node, &mut self.blocks)?;
        let mut message = Message::default();
        for record in heap.records()? {
            let properties = &mut message.properties;
            let added = heap.add_value(&record, properties, self.named_ids, &mut self.blocks);
            message.tolerate(added)?;
        }
        for subnode in heap.subnodes.values() {
            if subnode.id == RECIPIENTS_SUBNODE {
                let table = Heap::read(subnode, &mut self.blocks);
                let rows = table.and_then(|table| table.rows(&mut self.blocks));
                message.recipients = message.tolerate(rows)?.unwrap_or_default();
            } else if subnode.id & NODE_TYPE_BITS == ATTACHMENT_NODE {
                let attachment = message.tolerate(self.attachment(subnode, depth))?;
                message.attachments.extend(attachment);
            }
        }
        Ok(message)
    }

    fn attachment(&mut self, node: &Node, depth: usize) -> Result<Attachment, Fault> {
        let heap = Heap::read(node, &mut self.blocks)?;
        let mut attachment = Attachment::default();
        let mut content_record = None;
        for record in heap.records()? {
            if record.id == tags::ATTACHMENT_DATA {
                content_record = Some(record);
            } else {
                let properties = &mut attachment.properties;
                heap.add_value(&record, properties, self.named_ids, &mut self.blocks)?;
            }
        }
        // A link to a file has no content, nor has one that an OST left on the server.
        let Some(record) = content_record else { return Ok(attachment) };
        if !attachment.is_message() && !attachment.is_wanted(self.purpose) {
            return Ok(attachment);
        }
        let mut content = heap.long_value(&record, &mut self.blocks)?;
        if record.value_type == tags::TYPE_OBJECT {
            // The value only names the subnode that holds the object.
            let object = heap.subnodes.get(&u32_at(&content, 0)?).ok_or_else(damaged)?;
            if attachment.is_message() {
                attachment.embedded = Some(self.message(object, depth + 1)?);
                return Ok(attachment);
            }
            content = self.blocks.data(object.data)?.concat();
        }
        attachment.properties.add(tags::ATTACHMENT_DATA, tags::TYPE_BINARY, content);
        Ok(attachment)
    }
}

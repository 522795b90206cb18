//! Outlook's `.msg` files ([MS-OXMSG]). Each is a compound file, a small file system with a folder
//! for each recipient and attachment and a stream for each long value.

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use anyhow::Context;
use cfb::CompoundFile;

use super::message::{Attachment, Message, Purpose, check_depth};
use super::named::NamedIds;
use super::properties::Properties;
use super::tags;
use crate::ingest::fault::Fault;
use crate::ingest::formats::binary::{COMPOUND_FILE, MessageSize, little_endian};

/// The stream that lists the values of a fixed size, in entries of 16 bytes after a header.
const FIXED_VALUES: &str = "__properties_version1.0";
const ENTRY_BYTES: usize = 16;
const TOP_HEADER_BYTES: usize = 32;
const EMBEDDED_HEADER_BYTES: usize = 24;
const OTHER_HEADER_BYTES: usize = 8;

/// This is followed by a property's id and type in hexadecimal and, in a list, by an index.
const VALUE_PREFIX: &str = "__substg1.0_";
const RECIPIENT_PREFIX: &str = "__recip_version1.0_";
const ATTACHMENT_PREFIX: &str = "__attach_version1.0_";
const NAMED_IDS: &str = "/__nameid_version1.0";

/// The folder that holds an attached message or OLE object.
const ATTACHED_OBJECT: &str = "__substg1.0_3701000D";

/// Whether a whole file is a message. Only its table of contents tells it from a Word document.
pub fn recognise(bytes: &[u8]) -> bool {
    bytes.starts_with(COMPOUND_FILE)
        && CompoundFile::open(Cursor::new(bytes))
            .is_ok_and(|file| file.is_stream(Path::new("/").join(FIXED_VALUES)))
}

pub fn parse(bytes: &[u8], purpose: Purpose) -> Result<Message, Fault> {
    let file = CompoundFile::open(Cursor::new(bytes)).context("a damaged Outlook message")?;
    let mut reader =
        MsgReader { file, purpose, named_ids: NamedIds::default(), size: MessageSize::default() };
    let tables = NamedIds::PARTS.map(|id| {
        let name = format!("{VALUE_PREFIX}{id:04X}{:04X}", tags::TYPE_BINARY);
        // A file without named properties need not have these.
        reader.stream(&Path::new(NAMED_IDS).join(name)).unwrap_or_default()
    });
    reader.named_ids = NamedIds::parse(tables.each_ref().map(Vec::as_slice));
    let mut message = reader.message(Path::new("/"), 0)?;
    message.settle_encoding(None);
    Ok(message)
}

struct MsgReader<'a> {
    file: CompoundFile<Cursor<&'a [u8]>>,
    purpose: Purpose,
    named_ids: NamedIds,
    size: MessageSize,
}

impl MsgReader<'_> {
    fn message(&mut self, folder: &Path, depth: usize) -> Result<Message, Fault> {
        check_depth(depth)?;
        let header_bytes = if depth == 0 { TOP_HEADER_BYTES } else { EMBEDDED_HEADER_BYTES };
        let properties = self.properties(folder, header_bytes)?;
        let mut message = Message { properties, ..Message::default() };
        for (_, path) in self.entries(folder, RECIPIENT_PREFIX)? {
            let recipient = message.tolerate(self.properties(&path, OTHER_HEADER_BYTES))?;
            message.recipients.extend(recipient);
        }
        for (_, path) in self.entries(folder, ATTACHMENT_PREFIX)? {
            let attachment = message.tolerate(self.attachment(&path, depth))?;
            message.attachments.extend(attachment);
        }
        Ok(message)
    }

    fn attachment(&mut self, folder: &Path, depth: usize) -> Result<Attachment, Fault> {
        let properties = self.properties(folder, OTHER_HEADER_BYTES)?;
        let mut attachment = Attachment { properties, embedded: None };
        let object = folder.join(ATTACHED_OBJECT);
        if self.file.is_stream(object.join(FIXED_VALUES)) {
            attachment.embedded = Some(self.message(&object, depth + 1)?);
        } else if attachment.is_wanted(self.purpose) {
            let file =
                format!("{VALUE_PREFIX}{:04X}{:04X}", tags::ATTACHMENT_DATA, tags::TYPE_BINARY);
            // A picture that was pasted into an RTF body is an OLE object, with its bytes within.
            let places = [folder.join(file), object.join("CONTENTS")];
            if let Some(path) = places.iter().find(|path| self.file.is_stream(path)) {
                let content = self.stream(path)?;
                attachment.properties.add(tags::ATTACHMENT_DATA, tags::TYPE_BINARY, content);
            }
        }
        Ok(attachment)
    }

    /// The properties in a folder, apart from the content of an attachment.
    fn properties(&mut self, folder: &Path, header_bytes: usize) -> Result<Properties, Fault> {
        let mut properties = Properties::default();
        let fixed_values = self.stream(&folder.join(FIXED_VALUES))?;
        for entry in fixed_values.get(header_bytes..).unwrap_or_default().chunks_exact(ENTRY_BYTES)
        {
            let value_type = little_endian(&entry[..2]) as u16;
            if let Some(id) = self.named_ids.translate(little_endian(&entry[2..4]) as u16)
                && tags::fixed_size(value_type).is_some()
            {
                properties.add(id, value_type, entry[8..].to_vec());
            }
        }
        for (name, path) in self.entries(folder, VALUE_PREFIX)? {
            if let Some((id, value_type)) = property_of_stream(&name)
                && let Some(id) = self.named_ids.translate(id)
                && id != tags::ATTACHMENT_DATA
                && value_type != tags::TYPE_OBJECT
            {
                properties.add(id, value_type, self.stream(&path)?);
            }
        }
        Ok(properties)
    }

    /// What a folder holds whose name starts so: the rest of each name, and its path.
    fn entries(&self, folder: &Path, prefix: &str) -> Result<Vec<(String, PathBuf)>, Fault> {
        let mut entries = Vec::new();
        for entry in self.file.read_storage(folder)? {
            if let Some(rest) = entry.name().strip_prefix(prefix) {
                entries.push((rest.to_owned(), entry.path().to_owned()));
            }
        }
        entries.sort();
        Ok(entries)
    }

    fn stream(&mut self, path: &Path) -> Result<Vec<u8>, Fault> {
        let stream = self.file.open_stream(path)?;
        let length = stream.len();
        self.size.add(length as usize)?;
        let mut bytes = Vec::new();
        stream.take(length).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

/// The id and type of the value in a stream, from the part of its name after the prefix.
fn property_of_stream(name: &str) -> Option<(u16, u16)> {
    let id = u16::from_str_radix(name.get(..4)?, 16).ok()?;
    let value_type = u16::from_str_radix(name.get(4..8)?, 16).ok()?;
    // The stream of a list itself, which has no index, holds only the lengths of its values.
    let has_index = name.len() > 8;
    Some((id, if has_index { value_type & !tags::TYPE_LIST } else { value_type }))
}

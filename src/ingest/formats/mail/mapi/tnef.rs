//! TNEF ([MS-OXTNEF]), the `winmail.dat` in which Outlook sends what MIME has no place for.
//!
//! It is a run of attributes. The older ones each hold one value, and the newer ones hold lists of
//! MAPI properties.

use super::message::{Attachment, Message, check_depth};
use super::properties::Properties;
use super::{named, tags};
use crate::ingest::fault::Fault;
use crate::ingest::formats::binary::{MessageSize, damaged, little_endian, slice, u16_at};

const SIGNATURE: &[u8] = b"\x78\x9F\x3E\x22";

/// The signature and a key.
const HEADER_BYTES: usize = 6;

/// An attribute's level, id, type, length and checksum.
const MIN_ATTRIBUTE_BYTES: usize = 11;
const GUID_BYTES: usize = 16;

// The ids of attributes.
const FROM: u16 = 0x8000;
const SUBJECT: u16 = 0x8004;
const MESSAGE_CLASS: u16 = 0x8008;
const BODY: u16 = 0x800C;
const ATTACHMENT_DATA: u16 = 0x800F;
const ATTACHMENT_NAME: u16 = 0x8010;
const ATTACHMENT_START: u16 = 0x9002;
const MESSAGE_PROPERTIES: u16 = 0x9003;
const RECIPIENTS: u16 = 0x9004;
const ATTACHMENT_PROPERTIES: u16 = 0x9005;
const CODE_PAGE: u16 = 0x9007;

pub fn recognise(head: &[u8]) -> bool {
    head.starts_with(SIGNATURE)
}

/// What comes before any damage is kept, unless that is nothing.
pub fn parse(bytes: &[u8]) -> Result<Message, Fault> {
    let mut message = read_message(bytes, 0, &mut MessageSize::default())?;
    if message.is_damaged && message.properties.is_empty() && message.attachments.is_empty() {
        return Err(Fault::damaged("a damaged TNEF file"));
    }
    message.settle_encoding(None);
    Ok(message)
}

fn read_message(bytes: &[u8], depth: usize, size: &mut MessageSize) -> Result<Message, Fault> {
    check_depth(depth)?;
    let mut message = Message::default();
    let mut input = ByteCursor { rest: bytes };
    input.take(HEADER_BYTES)?;
    // Some gateways add a line ending.
    while input.rest.len() >= MIN_ATTRIBUTE_BYTES {
        let Some((id, data)) = message.tolerate(input.attribute())? else { break };
        size.add(0)?;
        let added = add_attribute(&mut message, id, data, size);
        message.tolerate(added)?;
    }
    for attachment in &mut message.attachments {
        if attachment.properties.value_type(tags::ATTACHMENT_DATA) == Some(tags::TYPE_OBJECT)
            && let Some(object) = attachment.properties.bytes(tags::ATTACHMENT_DATA)
            && recognise(object)
        {
            attachment.embedded = Some(read_message(object, depth + 1, size)?);
        }
    }
    Ok(message)
}

fn add_attribute(
    message: &mut Message,
    id: u16,
    data: &[u8],
    size: &mut MessageSize,
) -> Result<(), Fault> {
    let mut input = ByteCursor { rest: data };
    let properties = &mut message.properties;
    match id {
        SUBJECT => properties.add(tags::SUBJECT, tags::TYPE_STRING8, data.to_vec()),
        MESSAGE_CLASS => properties.add(tags::MESSAGE_CLASS, tags::TYPE_STRING8, data.to_vec()),
        BODY => properties.add(tags::BODY, tags::TYPE_STRING8, data.to_vec()),
        FROM => add_sender(properties, data)?,
        CODE_PAGE => {
            let encoding = codepage::to_encoding(u16_at(data, 0)?);
            properties.encoding = encoding.filter(|encoding| encoding.is_ascii_compatible());
        }
        MESSAGE_PROPERTIES => input.read_properties(properties, size)?,
        RECIPIENTS => {
            for _ in 0..input.number(4)? {
                let mut recipient = Properties::default();
                size.add(0)?;
                input.read_properties(&mut recipient, size)?;
                message.recipients.push(recipient);
            }
        }
        ATTACHMENT_START => {
            size.add(size_of::<Attachment>())?;
            message.attachments.push(Attachment::default());
        }
        ATTACHMENT_NAME | ATTACHMENT_DATA | ATTACHMENT_PROPERTIES => {
            let properties = &mut message.attachments.last_mut().ok_or_else(damaged)?.properties;
            match id {
                ATTACHMENT_NAME => {
                    properties.add(tags::SHORT_FILE_NAME, tags::TYPE_STRING8, data.to_vec());
                }
                ATTACHMENT_DATA => {
                    properties.add(tags::ATTACHMENT_DATA, tags::TYPE_BINARY, data.to_vec());
                }
                _ => input.read_properties(properties, size)?,
            }
        }
        _ => {}
    }
    Ok(())
}

/// After four lengths come a name and an address such as `SMTP:kit@wheelers.example`.
fn add_sender(properties: &mut Properties, data: &[u8]) -> Result<(), Fault> {
    let name = slice(data, 8, usize::from(u16_at(data, 4)?))?;
    let address = slice(data, 8 + name.len(), usize::from(u16_at(data, 6)?))?;
    let address = address.splitn(2, |&byte| byte == b':').last().unwrap_or_default();
    properties.add(tags::SENDER_NAME, tags::TYPE_STRING8, name.to_vec());
    properties.add(tags::SENDER_ADDRESS, tags::TYPE_STRING8, address.to_vec());
    Ok(())
}

struct ByteCursor<'a> {
    rest: &'a [u8],
}

impl<'a> ByteCursor<'a> {
    fn take(&mut self, length: usize) -> Result<&'a [u8], Fault> {
        self.rest.split_off(..length).ok_or_else(damaged)
    }

    fn number(&mut self, width: usize) -> Result<usize, Fault> {
        Ok(little_endian(self.take(width)?) as usize)
    }

    /// Values are padded to a multiple of four bytes.
    fn take_padded(&mut self, length: usize) -> Result<&'a [u8], Fault> {
        let value = self.take(length)?;
        self.rest = self.rest.get(length.next_multiple_of(4) - length..).unwrap_or_default();
        Ok(value)
    }

    /// The same for a value that follows its length.
    fn take_counted(&mut self) -> Result<&'a [u8], Fault> {
        let length = self.number(4)?;
        self.take_padded(length)
    }

    /// The id and data of the next attribute. Its checksum is ignored, as programs get it wrong.
    fn attribute(&mut self) -> Result<(u16, &'a [u8]), Fault> {
        let _level = self.take(1)?;
        let id = self.number(2)? as u16;
        let _type = self.take(2)?;
        let length = self.number(4)?;
        let data = self.take(length)?;
        let _checksum = self.take(2)?;
        Ok((id, data))
    }

    fn read_properties(
        &mut self,
        properties: &mut Properties,
        size: &mut MessageSize,
    ) -> Result<(), Fault> {
        for _ in 0..self.number(4)? {
            let stated_type = self.number(2)? as u16;
            let id = self.property_id()?;
            let value_type = stated_type & !tags::TYPE_LIST;
            let fixed_size = tags::fixed_size(value_type);
            let is_single = stated_type == value_type && fixed_size.is_some();
            for _ in 0..if is_single { 1 } else { self.number(4)? } {
                let mut value = match fixed_size {
                    Some(length) => self.take_padded(length)?,
                    None => self.take_counted()?,
                };
                if value_type == tags::TYPE_OBJECT {
                    // A GUID comes first, and says what kind of object it is.
                    value = value.get(GUID_BYTES..).unwrap_or_default();
                }
                if let Some(id) = id {
                    size.add(value.len())?;
                    properties.add(id, value_type, value.to_vec());
                }
            }
        }
        Ok(())
    }

    /// `None` is a named property that we have no use for.
    fn property_id(&mut self) -> Result<Option<u16>, Fault> {
        let id = self.number(2)? as u16;
        if id < tags::FIRST_NAMED {
            return Ok(Some(id));
        }
        let guid = self.take(GUID_BYTES)?;
        let is_number = self.number(4)? == 0;
        if is_number {
            Ok(named::by_number(guid, self.number(4)? as u32))
        } else {
            Ok(named::by_name(self.take_counted()?))
        }
    }
}

//! A file that is one Outlook message: `.msg`, or a `winmail.dat` that was saved by itself.

use super::document;
use crate::ingest::fault::Fault;
use crate::ingest::formats::binary::COMPOUND_FILE;
use crate::ingest::formats::mail::mapi::message::{Message, Purpose};
use crate::ingest::formats::mail::mapi::{msg, tnef};
use crate::ingest::limits;
use crate::ingest::reader::{Item, OriginalRequest, Output, Reader, Recognition};

/// The message is a numbered document, since its original is composed and not a range of bytes.
const NUMBER: u64 = 1;

pub enum OutlookMessage {
    Msg,
    Tnef,
}

impl Reader for OutlookMessage {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        if tnef::recognise(item.glance()) {
            return Ok(Recognition::Yes(Self::Tnef));
        }
        // The name counts too, so that a damaged message is called one.
        let is_msg = item.glance().starts_with(COMPOUND_FILE)
            && (item.extension == "msg"
                || msg::recognise(item.stream.peek(limits::DOCUMENT_BYTES)));
        Ok(Recognition::when(is_msg, Self::Msg))
    }

    fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault> {
        let (hash, parsed) = document::parsed(self.message(item, Purpose::Indexing)?)?;
        output.numbered(NUMBER, hash, Ok(parsed))
    }

    fn original(&self, item: Item, request: &mut dyn OriginalRequest) -> Result<(), Fault> {
        request.give(NUMBER, self.message(item, Purpose::Export).and_then(document::original))
    }
}

impl OutlookMessage {
    fn message(&self, mut item: Item, purpose: Purpose) -> Result<Message, Fault> {
        let bytes = item.stream.whole()?;
        match self {
            Self::Msg => msg::parse(&bytes, purpose),
            Self::Tnef => tnef::parse(&bytes),
        }
    }
}

//! What the pipeline is given for an Outlook message.

use crate::ingest::fault::Fault;
use crate::ingest::formats::mail::mapi::message::{Message, Purpose};
use crate::ingest::formats::mail::mapi::{compose, items};
use crate::ingest::formats::mail::message;
use crate::ingest::formats::mail::omission::Omission;
use crate::ingest::reader::{Original, Parsed};

/// The document, and the hash by which its original is known again.
pub fn parsed(mut item: Message) -> Result<(u64, Parsed), Fault> {
    let mut parsed = message::parse(&compose::message(&mut item, Purpose::Indexing)?)?;
    // An appointment may be years ahead, which would not be believed of mail.
    parsed.document.date = items::appointment_time(&item).or(parsed.document.date);
    if item.has_damage() {
        parsed.notes.push(Omission::Damaged.note());
    }
    Ok((item.properties.hash(), parsed))
}

pub fn original(mut item: Message) -> Result<Original, Fault> {
    let bytes = compose::message(&mut item, Purpose::Export)?;
    Ok(Original { bytes, hash: item.properties.hash() })
}

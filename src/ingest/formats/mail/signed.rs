//! What an S/MIME part holds (RFC 5652). The signature is not checked.
//!
//! The `cms` crate reads only DER, while mail programs write BER with open-ended lengths.

use crate::ingest::fault::Fault;

/// The object ids of the types of content.
const SIGNED_DATA: &[u8] = b"\x2A\x86\x48\x86\xF7\x0D\x01\x07\x02";
const ENVELOPED_DATA: &[u8] = b"\x2A\x86\x48\x86\xF7\x0D\x01\x07\x03";
const AUTHENTICATED_ENVELOPED_DATA: &[u8] = b"\x2A\x86\x48\x86\xF7\x0D\x01\x09\x10\x01\x17";

// The tags of elements.
const END_OF_CONTENTS: u8 = 0x00;
const OCTET_STRING: u8 = 0x04;
const OCTET_STRING_IN_PIECES: u8 = 0x24;
const OBJECT_ID: u8 = 0x06;
const SEQUENCE: u8 = 0x30;
const SET: u8 = 0x31;
const EXPLICIT: u8 = 0xA0;
const INTEGER: u8 = 0x02;

pub enum Smime {
    /// What was signed.
    Signed(Vec<u8>),
    Encrypted,
    /// Only certificates, or a signature of something else.
    Empty,
}

pub fn open(bytes: &[u8]) -> Result<Smime, Fault> {
    read(&mut Elements { rest: bytes }).ok_or_else(|| Fault::damaged("a damaged S/MIME part"))
}

fn read(elements: &mut Elements) -> Option<Smime> {
    elements.enter(SEQUENCE)?;
    match elements.take(OBJECT_ID)? {
        SIGNED_DATA => {}
        ENVELOPED_DATA | AUTHENTICATED_ENVELOPED_DATA => return Some(Smime::Encrypted),
        _ => return None,
    }
    elements.enter(EXPLICIT)?;
    elements.enter(SEQUENCE)?;
    let _version = elements.take(INTEGER)?;
    let _algorithms = elements.take(SET)?;
    let length = elements.enter(SEQUENCE)?;
    if let Length::Stated(length) = length {
        elements.rest = elements.rest.get(..length).unwrap_or(elements.rest);
    }
    let _content_type = elements.take(OBJECT_ID)?;
    if elements.enter(EXPLICIT).is_none() {
        return Some(Smime::Empty);
    }
    elements.enter(OCTET_STRING_IN_PIECES);
    let mut content = Vec::new();
    while let Some(piece) = elements.take(OCTET_STRING) {
        content.extend_from_slice(piece);
    }
    if content.is_empty() { None } else { Some(Smime::Signed(content)) }
}

enum Length {
    Stated(usize),
    /// The content goes on up to an `END_OF_CONTENTS`.
    Open,
}

struct Elements<'a> {
    rest: &'a [u8],
}

impl<'a> Elements<'a> {
    /// Moves to the content of the next element, if it has this tag.
    fn enter(&mut self, tag: u8) -> Option<Length> {
        let (&first, rest) = self.rest.strip_prefix(&[tag])?.split_first()?;
        let (length, rest) = match first {
            0..0x80 => (Length::Stated(usize::from(first)), rest),
            0x80 => (Length::Open, rest),
            _ => {
                let (digits, rest) = rest.split_at_checked(usize::from(first - 0x80))?;
                let length = digits.iter().fold(0, |sum, &digit| sum << 8 | usize::from(digit));
                (Length::Stated(length), rest)
            }
        };
        self.rest = rest;
        Some(length)
    }

    /// Moves past the next element, if it has this tag, and gives its content. Of one that was cut
    /// short, that is what there is.
    fn take(&mut self, tag: u8) -> Option<&'a [u8]> {
        if let Length::Stated(length) = self.enter(tag)? {
            return self.rest.split_off(..length.min(self.rest.len()));
        }
        // No open-ended element that is taken whole is of any use.
        let mut open = 1usize;
        while open > 0 {
            let tag = *self.rest.first()?;
            match self.enter(tag)? {
                Length::Open => open += 1,
                Length::Stated(_) if tag == END_OF_CONTENTS => open -= 1,
                Length::Stated(length) => self.rest = self.rest.get(length..)?,
            }
        }
        Some(&[])
    }
}

//! An Outlook item, whichever kind of file it came from.

use encoding_rs::Encoding;

use super::properties::Properties;
use super::tags;
use crate::ingest::fault::Fault;
use crate::ingest::formats::mail::attachment;
use crate::ingest::limits;
use crate::ingest::text::tidy::one_line;

/// What a message is read for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Its text. Pictures and the like, which are most of a mailbox's bytes, are only listed.
    Indexing,
    /// All of it, in a form that mail programs accept.
    Export,
}

#[derive(Default)]
pub struct Message {
    pub properties: Properties,
    pub recipients: Vec<Properties>,
    pub attachments: Vec<Attachment>,
    /// Whether some of it could not be read.
    pub is_damaged: bool,
}

#[derive(Default)]
pub struct Attachment {
    /// Those of a file include its content, if that was wanted.
    pub properties: Properties,
    pub embedded: Option<Message>,
}

impl Message {
    /// Settles the encoding of all its 8-bit strings. `outer` is that of the message that holds it.
    pub fn settle_encoding(&mut self, outer: Option<&'static Encoding>) {
        let properties = &mut self.properties;
        let encoding = properties.encoding.or_else(|| properties.find_encoding()).or(outer);
        properties.encoding = encoding;
        for recipient in &mut self.recipients {
            recipient.encoding = encoding;
        }
        for attachment in &mut self.attachments {
            attachment.properties.encoding = encoding;
            if let Some(embedded) = &mut attachment.embedded {
                embedded.settle_encoding(encoding);
            }
        }
    }

    /// Passes over a part that is damaged, since the rest of the message is worth having.
    pub fn tolerate<T>(&mut self, part: Result<T, Fault>) -> Result<Option<T>, Fault> {
        match part {
            Err(Fault::Damaged(_)) => {
                self.is_damaged = true;
                Ok(None)
            }
            part => part.map(Some),
        }
    }

    /// Whether it, or a message within it, is damaged.
    pub fn has_damage(&self) -> bool {
        let mut within = self.attachments.iter().flat_map(|attachment| &attachment.embedded);
        self.is_damaged || within.any(Self::has_damage)
    }

    /// Its message class in lower case, such as `ipm.note`.
    pub fn class(&self) -> String {
        self.properties.line(tags::MESSAGE_CLASS).unwrap_or_default().to_ascii_lowercase()
    }

    pub fn subject(&self) -> Option<String> {
        let subject = self.properties.text(tags::SUBJECT)?;
        // A PST may put a mark before it, and then the length of its "Re: " as one character.
        let mut characters = subject.chars();
        if characters.next() == Some('\x01') {
            characters.next();
            return one_line(characters.as_str());
        }
        self.properties.line(tags::SUBJECT)
    }
}

impl Attachment {
    pub fn name(&self) -> Option<String> {
        let ids = [tags::FILE_NAME, tags::SHORT_FILE_NAME, tags::DISPLAY_NAME];
        ids.into_iter().find_map(|id| self.properties.line(id))
    }

    /// Its media type in lower case, if it states one that is well formed.
    pub fn media_type(&self) -> Option<String> {
        let stated = self.properties.line(tags::MEDIA_TYPE)?.to_ascii_lowercase();
        let (kind, subtype) = stated.split(';').next()?.trim().split_once('/')?;
        let is_token = |part: &str| {
            let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b".+-_".contains(&byte);
            !part.is_empty() && part.bytes().all(is_allowed)
        };
        if is_token(kind) && is_token(subtype) { Some(format!("{kind}/{subtype}")) } else { None }
    }

    pub fn is_message(&self) -> bool {
        self.properties.number(tags::ATTACHMENT_METHOD) == Some(tags::METHOD_EMBEDDED)
    }

    /// Whether its content must be fetched, going by its other properties.
    pub fn is_wanted(&self, purpose: Purpose) -> bool {
        let media_type = self.media_type().unwrap_or_default();
        let (kind, subtype) = media_type.split_once('/').unwrap_or_default();
        purpose == Purpose::Export
            || matches!(kind, "text" | "message" | "multipart")
            || attachment::may_hold_text(subtype, &self.name().unwrap_or_default())
    }
}

/// Refuses a message that lies within too many others.
pub fn check_depth(depth: usize) -> Result<(), Fault> {
    let limit = limits::MIME_DEPTH;
    if depth > limit {
        return Err(Fault::OverLimit(format!("messages nested deeper than the limit of {limit}")));
    }
    Ok(())
}

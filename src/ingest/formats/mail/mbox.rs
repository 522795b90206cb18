//! Where one message of an mbox ends and the next begins, in every dialect.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::envelope::{EnvelopeRule, LOOK_AHEAD, split_envelope};
use super::headers::Entity;
use super::message::{self, MAX_STATED_LENGTH};
use crate::ingest::fault::Fault;
use crate::ingest::reader::{Cut, Item, Output, Parsed, Reader, Recognition, SourceName, Splitter};
use crate::ingest::stream::GLANCE;
use crate::ingest::text::lines::without_line_end;

static FROM_LINE: LazyLock<Finder> = LazyLock::new(|| Finder::new("\nFrom "));

/// The most that may lie between a message's stated end and the next one: two line endings.
const MAX_GAP_BYTES: usize = 4;

/// How far to look for a second message before a file is taken to hold only one.
const SECOND_MESSAGE_WITHIN: usize = 1 << 20;

pub struct Mbox {
    rule: EnvelopeRule,
    source: SourceName,
}

impl Reader for Mbox {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        let Some(rule) = EnvelopeRule::of_mailbox(item.content()) else {
            return Ok(Recognition::No);
        };
        let mut mbox = Self { rule, source: SourceName::File };
        // Programs that keep a message a file often leave the envelope line on it.
        if is_named_like_a_message(item) && !mbox.has_second_message(item) {
            mbox.source = SourceName::Folder;
        }
        Ok(Recognition::Yes(mbox))
    }

    fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault> {
        let start = item.content_start();
        output.split(item, self, start, &self.source)
    }
}

fn is_named_like_a_message(item: &Item) -> bool {
    match item.extension.as_str() {
        "eml" => true,
        "mbox" | "mbx" => false,
        _ => item.name.contains(|c: char| c.is_ascii_digit()),
    }
}

impl Mbox {
    fn has_second_message(&self, item: &mut Item) -> bool {
        let start = item.content_start();
        // The glance has been read already, and usually settles it.
        [GLANCE, SECOND_MESSAGE_WITHIN]
            .into_iter()
            .any(|size| self.find_start(&item.stream.peek(size)[start..]).is_some())
    }

    /// Where the next message starts, if a message's stated end leads to one or to the end of the
    /// file. Otherwise the stated length is not believed.
    fn start_after(&self, bytes: &[u8], stated_end: usize) -> Option<usize> {
        let after = bytes.get(stated_end..)?;
        let is_line_end = |byte: &&u8| matches!(byte, b'\r' | b'\n');
        let gap = after.iter().take(MAX_GAP_BYTES).take_while(is_line_end).count();
        if gap == after.len() || self.rule.starts_message(&after[gap..]) {
            return Some(stated_end + gap);
        }
        None
    }
}

impl Splitter for Mbox {
    fn cut(&self, bytes: &[u8], is_last: bool) -> Option<Cut> {
        let can_judge = |at: usize| is_last || at + LOOK_AHEAD <= bytes.len();
        let mut next = self.find_start(bytes).unwrap_or(bytes.len());
        // A dialect that states lengths escapes nothing, so its bodies may hold whole mailboxes.
        if let Some(end) = stated_end(&bytes[..next])
            && end > next
        {
            if !can_judge(end + MAX_GAP_BYTES) {
                return None;
            }
            next = self.start_after(bytes, end).unwrap_or(next);
        }
        if !can_judge(next) {
            return None;
        }
        // The blank line between messages belongs to neither.
        let trimmed = without_line_end(&bytes[..next]);
        let end = if trimmed.ends_with(b"\n") { trimmed.len() } else { next };
        Some(Cut { piece: 0..end, next })
    }

    fn parse(&self, piece: &[u8]) -> Result<Option<Parsed>, Fault> {
        message::parse(piece).map(Some)
    }

    fn find_start(&self, bytes: &[u8]) -> Option<usize> {
        let mut line_starts = FROM_LINE.find_iter(bytes).map(|line_end| line_end + 1);
        line_starts.find(|&start| self.rule.starts_message(&bytes[start..]))
    }

    fn settled_after(&self) -> Option<u64> {
        Some(0)
    }
}

/// Where a message ends according to its `Content-Length` header.
fn stated_end(message: &[u8]) -> Option<usize> {
    let entity = Entity::parse(split_envelope(message).1);
    let length: usize = entity.header_str("content-length")?.parse().ok()?;
    if length > MAX_STATED_LENGTH {
        return None;
    }
    let body_start = message.len() - entity.body.len();
    Some(body_start + length)
}

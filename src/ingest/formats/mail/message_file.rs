//! A file that is one message, as in a Maildir, a news spool or Apple Mail.

use super::headers::{self, CONVINCING};
use super::{message, wrapping};
use crate::ingest::fault::Fault;
use crate::ingest::reader::{Item, Output, Reader, Recognition};
use crate::ingest::text::charset;

pub struct MessageFile;

impl Reader for MessageFile {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        let evidence = headers::evidence(&wrapping::bare_message(item.content()));
        let is_named_so = matches!(item.extension.as_str(), "eml" | "emlx");
        let needed = if is_named_so { 1 } else { CONVINCING };
        Ok(Recognition::when(evidence >= needed, Self))
    }

    fn read(&self, item: Item, output: &dyn Output) -> Result<(), Fault> {
        output.whole(item, &message::parse)
    }

    /// A byte order mark or an empty line before the headers would hide them in a mailbox.
    fn message_within(&self, file: &[u8]) -> Option<Vec<u8>> {
        let content = charset::without_bom(file).trim_ascii_start();
        Some(wrapping::bare_message(content).into_owned())
    }
}

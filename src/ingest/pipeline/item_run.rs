//! The reading of one file or archive member: its documents, and its faults.

use xxhash_rust::xxh3::xxh3_64;

use super::input_run::{BadRecord, InputRun};
use crate::document::{Document, Locator, Position};
use crate::ingest::fault::{Fault, catch_panic};
use crate::ingest::input::Found;
use crate::ingest::reader::Parsed;
use crate::ingest::text::imap_utf7;

/// The reading of a file, or of a member of one.
#[derive(Clone, Copy)]
pub struct ItemRun<'a> {
    pub input_run: &'a InputRun<'a>,
    /// Its path within the input, if it is a member.
    pub member: Option<&'a str>,
    /// Its file name, without folders.
    pub name: &'a str,
    /// The source of its documents, unless they name their own.
    pub source: &'a str,
    /// How many archives it lies within.
    pub depth: usize,
}

impl ItemRun<'_> {
    /// Does the work of reading the item, and names the item as skipped if that fails.
    pub fn attempt(&self, work: impl FnOnce() -> Result<(), Fault>) {
        if self.input_run.check().is_err() {
            return;
        }
        if let Err(fault) = catch_panic(work) {
            self.skip(None, fault);
        }
    }

    /// Names the item, or one record of it, as not read.
    pub fn skip(&self, record: Option<BadRecord>, fault: Fault) {
        // Once the reading has been told to stop, whatever fails is no fault of the item's.
        if self.input_run.check().is_err() {
            return;
        }
        if let Fault::Fatal(error) = fault {
            self.input_run.run.fail(error);
        } else {
            self.input_run.record_fault(self.path(), record, &fault);
        }
    }

    /// Parses the document that lies in `bytes`, at offset `start`, and gives it to the sink.
    pub fn deliver_bytes(
        &self,
        bytes: &[u8],
        start: u64,
        parse: impl FnOnce() -> Result<Option<Parsed>, Fault>,
    ) -> Result<(), Fault> {
        self.input_run.check()?;
        if let Some(parsed) = catch_panic(parse)? {
            let position = Position::Bytes(start..start + bytes.len() as u64);
            self.deliver(parsed, position, xxh3_64(bytes));
        }
        Ok(())
    }

    /// Gives a document to the sink.
    pub fn deliver(&self, parsed: Parsed, position: Position, hash: u64) {
        let Parsed { document, mut sources, notes } = parsed;
        for note in notes {
            self.input_run.note(note);
        }
        // A cross-posted article is filed under the group in whose folder it was found.
        if sources.is_empty() || is_posted_to(&document, self.source) {
            sources =
                vec![imap_utf7::decode(self.source).unwrap_or_else(|| self.source.to_owned())];
        }
        let locator = Locator::new(self.member.map(str::to_owned), position, hash);
        self.input_run.send(Found { document, sources, locator }, || self.path());
    }

    /// The item's path as the user is shown it.
    fn path(&self) -> String {
        let path = self.input_run.input.path.display();
        match self.member {
            Some(member) => format!("{path}/{member}"),
            None => path.to_string(),
        }
    }
}

fn is_posted_to(document: &Document, newsgroup: &str) -> bool {
    let mut groups = document.field("newsgroups").flat_map(|groups| groups.split([',', ' ']));
    groups.any(|group| group == newsgroup)
}

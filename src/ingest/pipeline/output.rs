//! Handing an item to the reader of its format, and taking what that reader gives.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::input_run::BadRecord;
use super::item_run::ItemRun;
use super::members::ArchiveRun;
use super::split;
use crate::document::{Kind, Position};
use crate::ingest::fault::{Fault, catch_panic};
use crate::ingest::reader::{Item, OnDisk, Output, Parsed, People, SourceName, Splitter, VisitAll};
use crate::ingest::stream::Stream;
use crate::ingest::text::charset;
use crate::ingest::text::tidy::one_line;
use crate::ingest::unpack::unpack;
use crate::ingest::{formats, names};

/// Reads an item from a stream whose compression has been taken off.
pub fn read_item(item_run: &ItemRun, stream: Stream, on_disk: OnDisk) -> Result<(), Fault> {
    let input_run = item_run.input_run;
    let options = input_run.run.options;
    let mut item = Item::new(item_run.name, stream, on_disk, options, &input_run.meter);
    formats::recognise(&mut item)?.read(item, item_run)
}

fn read_member(item_run: &ItemRun, stream: Stream) -> Result<(), Fault> {
    let unpacked = unpack(stream, &item_run.input_run.meter)?;
    read_item(item_run, unpacked.stream, OnDisk::No)
}

impl Output for ItemRun<'_> {
    fn whole(
        &self,
        mut item: Item,
        parse: &dyn Fn(&[u8]) -> Result<Parsed, Fault>,
    ) -> Result<(), Fault> {
        let bytes = item.stream.whole()?;
        self.input_run.check()?;
        let mut parsed = catch_panic(|| parse(charset::without_bom(&bytes)))?;
        let document = &mut parsed.document;
        // The name of a message's file is only a number, and no stand-in for its subject.
        if document.title.is_none() && document.kind != Kind::Message {
            document.title = names::title(self.name).and_then(one_line);
        }
        let position = Position::Bytes(0..bytes.len() as u64);
        let hash = xxh3_64(&bytes);
        // A long text needs this memory while it is taken in.
        drop(bytes);
        self.deliver(parsed, position, hash);
        Ok(())
    }

    fn split(
        &self,
        item: Item,
        splitter: &dyn Splitter,
        start: usize,
        source: &SourceName,
    ) -> Result<(), Fault> {
        let source = match source {
            SourceName::File => names::file_source(self.name, self.source),
            SourceName::Folder => self.source,
            SourceName::Named(name) => name,
        };
        split::read(&ItemRun { source, ..*self }, item, splitter, start as u64)
    }

    fn numbered(&self, number: u64, hash: u64, parsed: Result<Parsed, Fault>) -> Result<(), Fault> {
        self.input_run.check()?;
        match parsed {
            Ok(parsed) => self.deliver(parsed, Position::Number(number), hash),
            Err(fault) => self.skip(Some(BadRecord::Numbered(number)), fault),
        }
        Ok(())
    }

    fn members(&self, folder_name: Option<&str>, visit_all: VisitAll) -> Result<(), Fault> {
        let folder_name = folder_name.unwrap_or(self.source);
        ArchiveRun { item_run: self, folder_name, read_member }.read(visit_all)
    }

    fn advance_to(&self, offset: u64) {
        self.input_run.advance_to(offset);
    }

    fn folder(&self) -> &str {
        self.source
    }

    fn people(&self, path: &str, parse: &dyn Fn(&[u8]) -> People) -> Arc<People> {
        // That file may be large, and a sample must be quick.
        if self.is_sample() {
            return Arc::default();
        }
        let input = &self.input_run.input.path;
        let people = self.input_run.run.people_files.get(input, self.member, path, parse);
        people.unwrap_or_else(|fault| {
            self.note(format!(
                "authors go by their ids, since {path} is unread: {}",
                fault.reason()
            ));
            Arc::default()
        })
    }

    fn note(&self, note: String) {
        self.input_run.note(note);
    }

    fn report_stems(&self) {
        self.input_run.update_outcome(|outcome| outcome.has_stems = true);
    }

    fn is_sample(&self) -> bool {
        self.input_run.is_sample()
    }
}

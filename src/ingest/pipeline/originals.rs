//! Fetching a document's own bytes from where it was found.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use anyhow::anyhow;
use xxhash_rust::xxh3::xxh3_64;

use super::renamed::RenamedFiles;
use crate::document::{Locator, Place, Position};
use crate::ingest::fault::Fault;
use crate::ingest::formats::{self, mail};
use crate::ingest::input::is_stream;
use crate::ingest::names;
use crate::ingest::options::Options;
use crate::ingest::reader::{Item, Member, OnDisk, Original, OriginalRequest, Reader};
use crate::ingest::stream::Stream;
use crate::ingest::unpack::{Meter, Unpacked, unpack};

/// Takes the index of a place, with its bytes or the reason why they cannot be had.
type Receiver<'a> = dyn FnMut(usize, anyhow::Result<Vec<u8>>) -> anyhow::Result<()> + 'a;

/// A message as it was sent, or the bytes of a record or file. Fails if the source has changed.
pub fn original(place: &Place) -> anyhow::Result<Vec<u8>> {
    let mut fetched = Vec::new();
    originals(std::slice::from_ref(place), &mut |_, bytes| {
        fetched = bytes?;
        Ok(())
    })?;
    Ok(fetched)
}

/// Calls `receive` once for every place, in file order. Only its errors end the run.
pub fn originals(places: &[Place], receive: &mut Receiver) -> anyhow::Result<()> {
    let mut all: Vec<Wanted> = Vec::with_capacity(places.len());
    for (index, place) in places.iter().enumerate() {
        all.push(Wanted { index, path: &place.path, locator: &place.locator, is_answered: false });
    }
    all.sort_by_key(|wanted| (wanted.path, &wanted.locator.member, wanted.locator.start()));
    let mut renamed_files = RenamedFiles::default();
    for wanted in all.chunk_by_mut(|a, b| a.path == b.path) {
        let renamed = renamed_files.find(wanted[0].path);
        let path = renamed.as_deref().unwrap_or(wanted[0].path);
        let fetch = Fetch { path, unanswered: wanted.len(), wanted, receive };
        fetch.run()?;
    }
    Ok(())
}

struct Wanted<'a> {
    /// Its index among the places.
    index: usize,
    path: &'a Path,
    locator: &'a Locator,
    is_answered: bool,
}

impl Wanted<'_> {
    fn member(&self) -> Option<&str> {
        self.locator.member.as_deref()
    }
}

/// The fetching of the places in one input. An error of the receiver travels as `Fault::Fatal`.
struct Fetch<'a, 'places, 'receiver> {
    path: &'a Path,
    /// Sorted by member and then by position.
    wanted: &'a mut [Wanted<'places>],
    unanswered: usize,
    receive: &'a mut Receiver<'receiver>,
}

impl Fetch<'_, '_, '_> {
    fn run(mut self) -> anyhow::Result<()> {
        let reason = match self.fetch_input() {
            Ok(()) => Fault::Changed.reason(),
            Err(Fault::Fatal(error)) => return Err(error),
            Err(fault) => fault.reason(),
        };
        for at in 0..self.wanted.len() {
            if !self.wanted[at].is_answered {
                self.answer(at, Err(reason.clone()))?;
            }
        }
        Ok(())
    }

    fn fetch_input(&mut self) -> Result<(), Fault> {
        let path = self.path;
        if is_stream(path) {
            let reason = "it was a stream, which can be read only once";
            return Err(Fault::Unsupported(reason.to_owned()));
        }
        let meta = path.metadata()?;
        let meter = Meter::default();
        meter.reach(meta.len());
        let Unpacked { stream, was_wrapped } =
            unpack(Stream::new(File::open(path)?, u64::MAX), &meter)?;
        let on_disk = if meta.is_dir() {
            OnDisk::Folder(path)
        } else if was_wrapped {
            OnDisk::No
        } else {
            OnDisk::File(path)
        };
        let name = names::file_name(path);
        self.fetch_item(None, Item::new(&name, stream, on_disk, &Options::default(), &meter))
    }

    /// Fetches what is wanted from the input or one member of it, and from any members within that.
    fn fetch_item(&mut self, member: Option<&str>, mut item: Item) -> Result<(), Fault> {
        let mut ranges = Vec::new();
        for at in self.wanted_in(member) {
            if let Position::Bytes(range) = self.wanted[at].locator.position() {
                ranges.push((at, range));
            }
        }
        let reader = formats::recognise(&mut item);
        if ranges.is_empty() {
            let meter = item.meter;
            return reader?.original(item, &mut ItemRequest { fetch: self, member, meter });
        }
        // Ranges can be fetched even from a file that only the user's flags made readable.
        let reader = reader.as_deref().ok();
        match item.on_disk {
            OnDisk::File(path) => self.ranges_of_file(ranges, File::open(path)?, reader),
            OnDisk::Folder(_) | OnDisk::No => self.ranges_of_stream(ranges, item.stream, reader),
        }
    }

    fn ranges_of_file(
        &mut self,
        ranges: Vec<(usize, Range<u64>)>,
        mut file: File,
        reader: Option<&dyn Reader>,
    ) -> Result<(), Fault> {
        for (at, range) in ranges {
            file.seek(SeekFrom::Start(range.start))?;
            let mut bytes = Vec::new();
            let read = (&mut file).take(range.end - range.start).read_to_end(&mut bytes);
            self.give(at, read.map(|_| from_bytes(bytes, reader)).map_err(Fault::from))?;
        }
        Ok(())
    }

    fn ranges_of_stream(
        &mut self,
        ranges: Vec<(usize, Range<u64>)>,
        mut stream: Stream,
        reader: Option<&dyn Reader>,
    ) -> Result<(), Fault> {
        let mut offset = 0;
        for (at, range) in ranges {
            io::copy(&mut stream.by_ref().take(range.start - offset), &mut io::sink())?;
            offset = range.start;
            // Peeked and not consumed, since the same place may be wanted twice.
            let bytes = stream.peek((range.end - range.start) as usize).to_vec();
            self.give(at, Ok(from_bytes(bytes, reader)))?;
        }
        Ok(())
    }

    /// Answers for a place with what was fetched, if that is still what was indexed.
    fn give(&mut self, at: usize, original: Result<Original, Fault>) -> Result<(), Fault> {
        let bytes = match original {
            Ok(original) if original.hash == self.wanted[at].locator.hash => Ok(original.bytes),
            Ok(_) => Err(Fault::Changed.reason()),
            Err(fault) => Err(fault.reason()),
        };
        self.answer(at, bytes).map_err(Fault::Fatal)
    }

    fn answer(&mut self, at: usize, bytes: Result<Vec<u8>, String>) -> anyhow::Result<()> {
        self.wanted[at].is_answered = true;
        self.unanswered -= 1;
        let bytes = bytes.map_err(|why| anyhow!("cannot read {}: {why}", self.path.display()));
        (self.receive)(self.wanted[at].index, bytes)
    }

    /// Which of the wanted places lie directly in the input, or in this member of it.
    fn wanted_in(&self, member: Option<&str>) -> Range<usize> {
        let start = self.wanted.partition_point(|wanted| wanted.member() < member);
        let end = self.wanted.partition_point(|wanted| wanted.member() <= member);
        start..end
    }

    /// The paths from `prefix` on of the wanted members whose paths start with it.
    fn members_below<'s>(&'s self, prefix: &'s str) -> impl Iterator<Item = &'s str> {
        let start = self.wanted_in(Some(prefix)).start;
        self.wanted[start..].iter().map_while(move |wanted| wanted.member()?.strip_prefix(prefix))
    }
}

/// A range of bytes as an original. A message loses the wrapping that its mailbox or record gave it.
fn from_bytes(bytes: Vec<u8>, reader: Option<&dyn Reader>) -> Original {
    let hash = xxh3_64(&bytes);
    let within_record = reader.and_then(|reader| reader.message_within(&bytes));
    let message = within_record.or_else(|| mail::unwrapped(&bytes).map(Cow::into_owned));
    Original { bytes: message.unwrap_or(bytes), hash }
}

/// What a reader sees of a fetch.
struct ItemRequest<'a, 'fetch, 'places, 'receiver> {
    fetch: &'a mut Fetch<'fetch, 'places, 'receiver>,
    /// The item's path within the input, if it is a member.
    member: Option<&'a str>,
    meter: &'a Meter,
}

impl OriginalRequest for ItemRequest<'_, '_, '_, '_> {
    fn numbers(&self) -> Vec<u64> {
        let wanted = &self.fetch.wanted[self.fetch.wanted_in(self.member)];
        let mut numbers: Vec<u64> = wanted.iter().map(|wanted| wanted.locator.start()).collect();
        numbers.dedup();
        numbers
    }

    fn give(&mut self, number: u64, original: Result<Original, Fault>) -> Result<(), Fault> {
        let in_item = self.fetch.wanted_in(self.member);
        let wanted = &self.fetch.wanted[in_item.clone()];
        let first = wanted.partition_point(|wanted| wanted.locator.start() < number);
        let end = wanted.partition_point(|wanted| wanted.locator.start() <= number);
        for at in in_item.start + first..in_item.start + end {
            let copy = match &original {
                Ok(original) => Ok(original.clone()),
                Err(fault) => Err(Fault::damaged(fault.reason())),
            };
            self.fetch.give(at, copy)?;
        }
        Ok(())
    }

    fn members(&self) -> Vec<String> {
        let prefix = names::member_path(self.member, "");
        let mut members: Vec<_> = self.fetch.members_below(&prefix).map(str::to_owned).collect();
        members.dedup();
        members
    }

    fn offer(&mut self, member: Member) -> Result<(), Fault> {
        if self.fetch.unanswered == 0 {
            return Err(Fault::Stopped);
        }
        let path = names::member_path(self.member, &member.path);
        let is_wanted = !self.fetch.wanted_in(Some(&path)).is_empty();
        let holds_wanted = self.fetch.members_below(&format!("{path}/")).next().is_some();
        if !is_wanted && !holds_wanted {
            return Ok(());
        }
        let stream = unpack(Stream::new(member.content?, member.size), self.meter)?.stream;
        let options = Options::default();
        let item = Item::new(&member.path, stream, OnDisk::No, &options, self.meter);
        self.fetch.fetch_item(Some(&path), item)
    }
}

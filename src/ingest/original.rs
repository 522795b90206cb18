//! Fetching a document's own bytes from where it was found.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, anyhow, ensure};
use xxhash_rust::xxh3::xxh3_64;

use super::archive::{self, Archive, Member};
use super::formats::mail;
use super::formats::mail::public_inbox;
use super::is_stream;
use super::stream::{GLANCE, Meter, Stream};
use crate::document::Place;

type Each<'a> = dyn FnMut(usize, Result<Vec<u8>>) -> Result<()> + 'a;

/// A message as it was sent, or the bytes of a record or file. Fails if the source has changed.
pub fn original(place: &Place) -> Result<Vec<u8>> {
    let mut result = Ok(Vec::new());
    originals(std::slice::from_ref(place), &mut |_, bytes| {
        result = bytes;
        Ok(())
    })?;
    result
}

/// Calls `each` once for every place, with its index, in file order. Only its errors end the run.
pub fn originals(places: &[Place], each: &mut Each) -> Result<()> {
    let mut order: Vec<usize> = (0..places.len()).collect();
    order.sort_by_key(|&at| {
        (&places[at].path, &places[at].extent.member, places[at].extent.bytes.start)
    });
    for wanted in order.chunk_by(|&a, &b| places[a].path == places[b].path) {
        let mut fetch = Fetch {
            places,
            wanted,
            done: vec![false; wanted.len()],
            left: wanted.len(),
            each,
            stop: None,
        };
        let cause =
            fetch.file().err().map_or_else(|| CHANGED.to_owned(), |error| format!("{error:#}"));
        fetch.stop.take().map_or(Ok(()), Err)?;
        for at in 0..wanted.len() {
            if !fetch.done[at] {
                fetch
                    .give(at, Err(anyhow!("{cause}")))
                    .or_else(|_| fetch.stop.take().map_or(Ok(()), Err))?;
            }
        }
    }
    Ok(())
}

const CHANGED: &str = "it has changed since it was indexed";

/// The fetching of the places in one file.
struct Fetch<'a, 'b> {
    places: &'a [Place],
    /// Indexes into `places`, sorted by member and offset.
    wanted: &'a [usize],
    done: Vec<bool>,
    left: usize,
    each: &'a mut Each<'b>,
    stop: Option<anyhow::Error>,
}

impl Fetch<'_, '_> {
    fn give(&mut self, at: usize, bytes: Result<Vec<u8>>) -> Result<()> {
        self.done[at] = true;
        self.left -= 1;
        let place = &self.places[self.wanted[at]];
        let checked = bytes.and_then(|bytes| {
            ensure!(xxh3_64(&bytes) == place.extent.hash, CHANGED);
            Ok(mail::unwrapped(&bytes)
                .map_or_else(|| bytes.clone(), |message| message.into_owned()))
        });
        let named =
            checked.map_err(|error| anyhow!("cannot read {}: {error:#}", place.path.display()));
        self.stop = (self.each)(self.wanted[at], named).err();
        ensure!(self.stop.is_none(), "stopped");
        Ok(())
    }

    fn file(&mut self) -> Result<()> {
        let path = &self.places[self.wanted[0]].path;
        ensure!(!is_stream(path), "it was a stream, which can be read only once");
        let meter = Meter::default();
        meter.packed.store(path.metadata()?.len(), Relaxed);
        if path.is_dir() {
            let mut ids: Vec<String> =
                (0..self.wanted.len()).filter_map(|at| Some(self.member(at)?.to_owned())).collect();
            ids.dedup();
            return public_inbox::visit(path, &ids, 0, &mut |member| {
                self.within(None, member, &meter)
            });
        }
        let stream = Stream::new(File::open(path)?, u64::MAX).unwrapped(&meter)?;
        let is_plain = stream.is_plain;
        if !is_plain || self.member(self.wanted.len() - 1).is_some() {
            return self.stream(None, stream, Some(path.as_path()).filter(|_| is_plain), &meter);
        }
        let mut file = File::open(path)?;
        for at in 0..self.wanted.len() {
            let range = &self.places[self.wanted[at]].extent.bytes;
            file.seek(SeekFrom::Start(range.start))?;
            self.give(at, take(&mut file, range.end - range.start))?;
        }
        Ok(())
    }

    fn member(&self, at: usize) -> Option<&str> {
        self.places[self.wanted[at]].extent.member.as_deref()
    }

    /// The first of the wanted places whose member sorts at or after this one.
    fn first_from(&self, member: Option<&str>) -> usize {
        self.wanted.partition_point(|&index| self.places[index].extent.member.as_deref() < member)
    }

    /// Gives out the places in the file or member that `stream` reads, or in the members below it.
    fn stream(
        &mut self,
        member: Option<&str>,
        mut stream: Stream,
        file: Option<&Path>,
        meter: &Meter,
    ) -> Result<()> {
        let first = self.first_from(member);
        let count = (first..self.wanted.len()).take_while(|&at| self.member(at) == member).count();
        match Archive::recognise(stream.peek(GLANCE)) {
            Some(archive) if count == 0 => {
                archive.visit(stream, file, meter, &mut |inner| self.within(member, inner, meter))
            }
            _ => self.ranges(first..first + count, stream),
        }
    }

    fn within(&mut self, outer: Option<&str>, member: Member, meter: &Meter) -> Result<()> {
        ensure!(self.left > 0, "all found");
        let path = archive::path_within(outer, &member.name);
        let folder = format!("{path}/");
        let next = |path: &str| {
            Some(self.first_from(Some(path)))
                .filter(|&at| at < self.wanted.len())
                .and_then(|at| self.member(at))
        };
        if next(&path) == Some(&path) || next(&folder).is_some_and(|next| next.starts_with(&folder))
        {
            self.stream(
                Some(&path),
                Stream::new(member.content?, member.size).unwrapped(meter)?,
                None,
                meter,
            )?;
        }
        Ok(())
    }

    /// Gives out these of the wanted places, which all lie in `stream`.
    fn ranges(&mut self, wanted: std::ops::Range<usize>, mut stream: Stream) -> Result<()> {
        let mut offset = 0;
        for at in wanted {
            let range = &self.places[self.wanted[at]].extent.bytes;
            io::copy(&mut stream.by_ref().take(range.start - offset), &mut io::sink())?;
            offset = range.start;
            self.give(at, Ok(stream.peek((range.end - range.start) as usize).to_vec()))?;
        }
        Ok(())
    }
}

fn take(reader: impl Read, count: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(count).read_to_end(&mut bytes)?;
    Ok(bytes)
}

//! Scratch files, and the content to fill them with.

use std::io::{Cursor, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Mutex;

use crate::document::Place;
use crate::ingest::input::Sink;
use crate::ingest::{self, Checkpoint, Found, Input, Options, Outcome, Task};
use crate::progress::Progress;

pub struct ScratchFile {
    _folder: tempfile::TempDir,
    pub path: PathBuf,
}

/// What reading a file gave.
#[derive(Debug, PartialEq)]
pub struct ReadResult {
    /// In file order.
    pub found: Vec<Found>,
    pub outcome: Outcome,
}

impl ScratchFile {
    pub fn new(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let file = Self { path: folder.path().join(name), _folder: folder };
        file.write(bytes);
        file
    }

    pub fn write(&self, bytes: impl AsRef<[u8]>) {
        std::fs::write(&self.path, bytes).unwrap();
    }

    pub fn input(&self) -> Input {
        let sources = std::slice::from_ref(&self.path);
        ingest::list(sources, &Options::default(), &Progress::default()).unwrap().inputs.remove(0)
    }

    pub fn read(&self) -> ReadResult {
        self.resume(None)
    }

    pub fn resume(&self, resume: Option<Checkpoint>) -> ReadResult {
        let tasks = [Task { input: &self.input(), resume }];
        let (found, mut outcomes) =
            collect(|sink| ingest::read(&tasks, &Options::default(), &Progress::default(), sink));
        ReadResult { found, outcome: outcomes.remove(0) }
    }

    pub fn sample(&self, budget: u64) -> Vec<Found> {
        let inputs = [self.input()];
        let options = Options::default();
        collect(|sink| ingest::sample(&inputs, budget, &options, &Progress::default(), sink)).0
    }

    pub fn places(&self, found: &[Found]) -> Vec<Place> {
        found
            .iter()
            .map(|found| Place { path: self.path.clone(), locator: found.locator.clone() })
            .collect()
    }
}

/// What reaches the sink, in file order, and what the work returns.
fn collect<T>(work: impl FnOnce(&Sink) -> anyhow::Result<T>) -> (Vec<Found>, T) {
    let all = Mutex::new(Vec::new());
    let returned = work(&|_, found| {
        all.lock().unwrap().push(found);
        Ok(())
    });
    let mut all = all.into_inner().unwrap();
    all.sort_by_key(|found| (found.locator.member.clone(), found.locator.start()));
    (all, returned.unwrap())
}

pub fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

pub const ENVELOPE: &str = "From kit@wheelers.example Sat Jun 12 08:30:00 2021\n";

/// A message with the subject `Ride NUMBER`. Their lengths vary.
pub fn message(number: usize) -> String {
    let line = format!("Ride {number} leaves the bridge at nine and takes the old towpath.\n");
    let body = line.repeat(1 + number % 20);
    format!("From: Kit <kit@wheelers.example>\nSubject: Ride {number}\n\n{body}")
}

pub fn mbox(numbers: Range<usize>) -> String {
    numbers.map(|number| format!("{ENVELOPE}{}\n", message(number))).collect()
}

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub fn tar(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, bytes) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        builder.append_data(&mut header, name, *bytes).unwrap();
    }
    builder.into_inner().unwrap()
}

pub fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        let stored = zip::write::SimpleFileOptions::default()
            .compression_method(zip::CompressionMethod::Stored);
        writer.start_file(*name, stored).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

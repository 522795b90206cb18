//! Tests of the promises that `ingest` makes to the rest of the program. What each format yields is
//! tested through the binary, in `tests/formats`.

mod contract;
mod fuzz;
mod limits;
mod properties;

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::formats::fields::document_from_fields;
use super::input::Sink;
use super::*;
use crate::document::Place;
use crate::progress::Progress;

/// A scratch file.
struct Scratch {
    _folder: tempfile::TempDir,
    path: PathBuf,
}

impl Scratch {
    fn new(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        Self { _folder: folder, path }
    }

    fn read(&self) -> (Vec<Found>, Outcome) {
        self.resume(None)
    }

    fn resume(&self, resume: Option<Checkpoint>) -> (Vec<Found>, Outcome) {
        let (input, mut outcomes) = (&inputs(&self.path)[0], Vec::new());
        let found = collect(|sink| {
            outcomes =
                read(&[Task { input, resume }], &Options::default(), &Progress::default(), sink)
                    .unwrap();
        });
        (found, outcomes.remove(0))
    }

    fn places(&self, found: &[Found]) -> Vec<Place> {
        found
            .iter()
            .map(|found| Place { path: self.path.clone(), extent: found.extent.clone() })
            .collect()
    }
}

fn inputs(path: &Path) -> Vec<Input> {
    list(&[path.to_owned()], &Options::default(), &Progress::default()).unwrap().inputs
}

/// What reaches the sink, in file order.
fn collect(work: impl FnOnce(&Sink)) -> Vec<Found> {
    let all = Mutex::new(Vec::new());
    work(&|index, found| {
        all.lock().unwrap().push((index, found));
        Ok(())
    });
    let mut all = all.into_inner().unwrap();
    all.sort_by_key(|(index, found)| {
        (*index, found.extent.member.clone(), found.extent.bytes.start)
    });
    all.into_iter().map(|(_, found)| found).collect()
}

const ENVELOPE: &str = "From kit@wheelers.example Sat Jun 12 08:30:00 2021\n";

fn message(number: usize) -> String {
    let body = format!("Ride {number} leaves the bridge at nine and takes the old towpath.\n")
        .repeat(1 + number % 20);
    format!("From: Kit <kit@wheelers.example>\nSubject: Ride {number}\n\n{body}")
}

fn mbox(numbers: std::ops::Range<usize>) -> String {
    numbers.map(|number| format!("{ENVELOPE}{}\n", message(number))).collect()
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

fn tar(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, bytes) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        builder.append_data(&mut header, name, *bytes).unwrap();
    }
    builder.into_inner().unwrap()
}

fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        let stored = zip::write::SimpleFileOptions::default()
            .compression_method(zip::CompressionMethod::Stored);
        writer.start_file(*name, stored).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

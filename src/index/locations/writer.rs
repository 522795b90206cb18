//! Writing where the documents came from, which every commit does in full.

use std::io;
use std::path::PathBuf;

use serde::Serialize;

use super::{ColumnWriters, FileRecord, Location, NameTable, Remarks, SourceSetId};
use crate::index::storage::Draft;

pub struct LocationsWriter {
    columns: ColumnWriters,
}

impl LocationsWriter {
    pub(in crate::index) fn new(draft: &Draft) -> io::Result<Self> {
        Ok(Self { columns: ColumnWriters::new(draft)? })
    }

    /// Takes the locations of the next row, and the set of all their sources.
    #[inline]
    pub fn add_row(&mut self, locations: &[Location], sources: SourceSetId) -> io::Result<()> {
        self.columns.source_sets.push(sources)?;
        self.columns.locations.push(locations)
    }

    /// Takes the names that the rows refer to.
    pub fn write_names(&mut self, names: &NameTable) -> io::Result<()> {
        for name in &names.names {
            self.columns.names.push(name.as_bytes())?;
        }
        Ok(())
    }

    /// Takes the files in the order of their numbers.
    pub fn write_files(&mut self, files: &[FileRecord]) -> anyhow::Result<()> {
        self.columns.files.extend_parallel(files.len(), |positions, out| {
            for file in &files[positions] {
                postcard::to_io(file, &mut out.items)?;
                out.end_list();
            }
            Ok(())
        })
    }

    /// Records what the index was asked to hold, how that was read, and how the reading went.
    pub fn write_origin(
        &mut self,
        named_paths: &[PathBuf],
        reading_options: &impl Serialize,
        remarks: &Remarks,
    ) -> anyhow::Result<()> {
        // As a `Path`, serde would refuse a name that is not UTF-8.
        let paths: Vec<_> = named_paths.iter().map(|path| path.as_os_str()).collect();
        self.columns.origin.push(&postcard::to_stdvec(&paths)?)?;
        self.columns.origin.push(&serde_json::to_vec(reading_options)?)?;
        self.columns.origin.push(&serde_json::to_vec(remarks)?)?;
        Ok(())
    }

    pub(in crate::index) fn finish(self, draft: &mut Draft) -> io::Result<()> {
        self.columns.finish(draft)
    }
}

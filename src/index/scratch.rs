//! Room on disk for what a build works out that is too large to hold in memory. The files have no
//! names, so they are gone once they are dropped, however the program ends.

use std::fs::File;
use std::io;
use std::ops::{Deref, Range};
use std::path::{Path, PathBuf};

use bytemuck::Pod;

use super::storage::{Column, ColumnWriter, Lists, ListsBuffer, ListsWriter};
use crate::vector::{Entry, Vectors};

/// Makes scratch files beside the index, where there is known to be room for its like.
pub struct Scratch {
    folder: PathBuf,
}

impl Scratch {
    pub(super) fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned() }
    }

    pub fn file(&self) -> io::Result<File> {
        tempfile::tempfile_in(&self.folder)
    }

    pub fn array<T: Pod>(&self) -> io::Result<ScratchArray<T>> {
        Ok(ScratchArray(ColumnWriter::unnamed(self.file()?)))
    }

    /// The vectors that `make` gives for each of `jobs` jobs, in the order of the jobs.
    pub fn vectors(
        &self,
        jobs: usize,
        make: impl Fn(Range<usize>, &mut ListsBuffer<Entry>) -> anyhow::Result<()> + Sync,
    ) -> anyhow::Result<MappedVectors> {
        let mut writer = ListsWriter::unnamed(self.file()?, self.file()?)?;
        writer.extend_parallel(jobs, make)?;
        Ok(MappedVectors(writer.map()?))
    }
}

/// An array that grows on disk.
pub struct ScratchArray<T>(ColumnWriter<T>);

impl<T: Pod> ScratchArray<T> {
    /// Appends some items, and gives the position of the first.
    pub fn append(&mut self, items: &[T]) -> io::Result<usize> {
        let first = self.0.count();
        self.0.extend(items)?;
        Ok(first)
    }

    pub fn finish(mut self) -> io::Result<MappedArray<T>> {
        Ok(MappedArray(self.0.map()?))
    }
}

/// A finished [`ScratchArray`].
pub struct MappedArray<T>(Column<T>);

impl<T: Pod> Deref for MappedArray<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

/// Vectors that have been written, but are not part of a commit.
pub struct MappedVectors(pub(super) Lists<Entry>);

impl MappedVectors {
    /// `terms` is the size of the vocabulary.
    pub fn as_vectors(&self, terms: usize) -> Vectors<'_> {
        Vectors { starts: self.0.starts(), entries: self.0.items(), terms }
    }
}

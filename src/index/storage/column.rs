//! Arrays in files that are only ever appended to, so that a reader's map of one stays true.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::marker::PhantomData;
use std::ops::Deref;

use bytemuck::Pod;
use memmap2::{Mmap, MmapOptions};

use super::commit::{Commit, not_as_written};
use super::declare::{ColumnType, Update};
use super::draft::{Draft, OpenFile};

/// Most columns are written a few bytes at a time, which would otherwise cost a system call each.
const BUFFER_BYTES: usize = 1 << 16;

/// A memory-mapped array.
pub struct Column<T> {
    /// A whole number of items.
    map: Mmap,
    item: PhantomData<T>,
}

impl<T: Pod> Column<T> {
    /// Maps the first `bytes` of a file.
    #[allow(unsafe_code, reason = "no safe call maps a file, and reading it all would be slow")]
    fn map(file: &File, bytes: u64) -> io::Result<Self> {
        let length = usize::try_from(bytes).map_err(io::Error::other)?;
        // SAFETY: written bytes are never changed or cut off while they can be mapped. A file is
        // only appended to, or unlinked and replaced.
        let map = unsafe { MmapOptions::new().len(length).map(file)? };
        Ok(Self { map, item: PhantomData })
    }
}

impl<T: Pod> Deref for Column<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // The cast cannot fail, since a map starts at a page and its length has been checked.
        bytemuck::cast_slice(&self.map)
    }
}

impl<T: Pod> ColumnType for Column<T> {
    type Writer = ColumnWriter<T>;

    fn open(commit: &Commit, name: &str) -> io::Result<Self> {
        let (file, bytes) = commit.open_column(name)?;
        if !bytes.is_multiple_of(size_of::<T>() as u64) {
            return Err(not_as_written(name));
        }
        Self::map(&file, bytes)
    }

    fn writer(draft: &Draft, name: &str, update: Update) -> io::Result<ColumnWriter<T>> {
        let open = match update {
            Update::Append => draft.continue_column(name)?,
            Update::Rewrite => draft.create_column(name)?,
        };
        Ok(ColumnWriter::new(open))
    }

    fn finish(writer: ColumnWriter<T>, draft: &mut Draft, name: &str) -> io::Result<()> {
        let ColumnWriter { file, bytes, commit, .. } = writer;
        draft.finish_column(name, OpenFile { file: file.into_inner()?, bytes, commit })
    }
}

pub struct ColumnWriter<T> {
    file: BufWriter<File>,
    bytes: u64,
    /// The commit that started the file.
    commit: u64,
    item: PhantomData<T>,
}

impl<T: Pod> ColumnWriter<T> {
    fn new(OpenFile { file, bytes, commit }: OpenFile) -> Self {
        let file = BufWriter::with_capacity(BUFFER_BYTES, file);
        Self { file, bytes, commit, item: PhantomData }
    }

    /// Writes to an empty file that belongs to no commit.
    pub fn unnamed(file: File) -> Self {
        Self::new(OpenFile { file, bytes: 0, commit: 0 })
    }

    /// How many items it has so far.
    pub fn count(&self) -> usize {
        self.bytes as usize / size_of::<T>()
    }

    pub fn push(&mut self, item: T) -> io::Result<()> {
        self.extend(&[item])
    }

    pub fn extend(&mut self, items: &[T]) -> io::Result<()> {
        self.bytes += size_of_val(items) as u64;
        self.file.write_all(bytemuck::cast_slice(items))
    }

    /// All that has been written so far.
    pub fn map(&mut self) -> io::Result<Column<T>> {
        self.file.flush()?;
        Column::map(self.file.get_ref(), self.bytes)
    }
}

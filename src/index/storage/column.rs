//! Arrays in files that are only ever appended to, so that a reader's map of one stays true.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::marker::PhantomData;
use std::ops::{Deref, Index, Range};
use std::sync::Arc;

use bytemuck::Pod;
use memmap2::Mmap;

use super::checksums::Verifier;
use super::commit::{Commit, not_as_written};
use super::declare::{ColumnType, Update};
use super::draft::{Draft, OpenFile};
use super::folder::map_start;
use crate::index::error::Damaged;

/// Most columns are written a few bytes at a time, which would otherwise cost a system call each.
const BUFFER_BYTES: usize = 1 << 16;

/// A memory-mapped array, whose items are verified before they are first handed out.
///
/// Its own methods and `column[position]` verify only the blocks that they touch. Using it as a
/// slice verifies all of it, once. Where there is no error to return, damage [`Damaged::unwind`]s.
pub struct Column<T> {
    /// A whole number of items.
    map: Mmap,
    /// `None` for what this run has written, and for format 1, which has no checksums.
    verifier: Option<Arc<Verifier>>,
    item: PhantomData<T>,
}

impl<T: Pod> Column<T> {
    fn map(open: &OpenFile, name: &str) -> io::Result<Self> {
        let length = usize::try_from(open.bytes).map_err(io::Error::other)?;
        let map = map_start(&open.file, length, name)?;
        Ok(Self { map, verifier: open.verifier.clone(), item: PhantomData })
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.unverified().len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn item(&self, position: usize) -> Result<&T, Damaged> {
        Ok(&self.slice(position..position + 1)?[0])
    }

    #[inline]
    pub fn slice(&self, range: Range<usize>) -> Result<&[T], Damaged> {
        let items = self.unverified().get(range.clone()).ok_or(Damaged)?;
        if let Some(verifier) = &self.verifier {
            verifier.verify(&self.map, range.start * size_of::<T>()..range.end * size_of::<T>())?;
        }
        Ok(items)
    }

    /// The position of the first item that is not `is_before`, by binary search.
    pub fn partition_point(&self, is_before: impl Fn(&T) -> bool) -> usize {
        let mut candidates = 0..self.len();
        while !candidates.is_empty() {
            let middle = candidates.start.midpoint(candidates.end);
            if is_before(&self[middle]) {
                candidates.start = middle + 1;
            } else {
                candidates.end = middle;
            }
        }
        candidates.start
    }

    #[inline]
    pub(super) fn unverified(&self) -> &[T] {
        // The cast cannot fail, since a map starts at a page and its length has been checked.
        bytemuck::cast_slice(&self.map)
    }
}

impl<T: Pod> Index<usize> for Column<T> {
    type Output = T;

    #[inline]
    fn index(&self, position: usize) -> &T {
        assert!(position < self.len(), "a column has no item {position}");
        self.item(position).unwrap_or_else(|damage| damage.unwind())
    }
}

impl<T: Pod> Deref for Column<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        if let Some(verifier) = &self.verifier {
            verifier.verify_all(&self.map).unwrap_or_else(|damage| damage.unwind());
        }
        self.unverified()
    }
}

impl<T: Pod> ColumnType for Column<T> {
    type Writer = ColumnWriter<T>;

    fn open(commit: &Commit, name: &str) -> io::Result<Self> {
        let open = commit.open_column(name, File::options().read(true))?;
        if !open.bytes.is_multiple_of(size_of::<T>() as u64) {
            return Err(not_as_written(name));
        }
        Self::map(&open, name)
    }

    fn writer(draft: &Draft, name: &str, update: Update) -> io::Result<ColumnWriter<T>> {
        let open = match update {
            Update::Append => draft.continue_column(name)?,
            Update::Rewrite => draft.create_column(name)?,
        };
        Ok(ColumnWriter::new(open))
    }

    fn written(writer: &mut ColumnWriter<T>) -> io::Result<Self> {
        writer.map()
    }

    fn finish(mut writer: ColumnWriter<T>, draft: &mut Draft, name: &str) -> io::Result<()> {
        writer.buffer.flush()?;
        draft.finish_column(name, writer.buffer.get_ref())
    }
}

pub struct ColumnWriter<T> {
    buffer: BufWriter<OpenFile>,
    item: PhantomData<T>,
}

impl<T: Pod> ColumnWriter<T> {
    fn new(open: OpenFile) -> Self {
        Self { buffer: BufWriter::with_capacity(BUFFER_BYTES, open), item: PhantomData }
    }

    /// Writes to an empty file that belongs to no commit.
    pub fn unnamed(file: File) -> Self {
        Self::new(OpenFile { file, bytes: 0, commit: 0, verifier: None })
    }

    /// How many items it has so far.
    pub fn count(&self) -> usize {
        (self.buffer.get_ref().bytes as usize + self.buffer.buffer().len()) / size_of::<T>()
    }

    pub fn push(&mut self, item: T) -> io::Result<()> {
        self.extend(&[item])
    }

    pub fn extend(&mut self, items: &[T]) -> io::Result<()> {
        self.buffer.write_all(bytemuck::cast_slice(items))
    }

    /// All that has been written so far.
    pub fn map(&mut self) -> io::Result<Column<T>> {
        self.buffer.flush()?;
        Column::map(self.buffer.get_ref(), "a new column")
    }
}

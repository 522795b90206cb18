//! Arrays of lists, each kept as two columns: all the items, and where each list starts.

use std::fs::File;
use std::io;
use std::ops::Range;

use bytemuck::Pod;
use rayon::prelude::*;

use super::column::{Column, ColumnWriter};
use super::commit::{Commit, not_as_written};
use super::declare::{ColumnType, Update};
use super::draft::Draft;
use crate::index::error::Damaged;

/// How many jobs a thread takes at once, so that a buffer is not allocated for each.
const JOBS_PER_CHUNK: usize = 256;
/// How many chunks each thread gets in a round. More even out the work, and take more memory.
const CHUNKS_PER_THREAD: usize = 16;

/// A memory-mapped array of lists.
pub struct Lists<T> {
    /// Where each list starts in `items`, and then where the last one ends.
    starts: Column<u32>,
    items: Column<T>,
}

impl<T: Pod> Lists<T> {
    /// How many lists there are.
    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn get(&self, position: usize) -> Result<&[T], Damaged> {
        let bounds = self.starts.slice(position..position + 2)?;
        self.items.slice(bounds[0] as usize..bounds[1] as usize)
    }

    /// Verifies some adjacent lists at once.
    pub fn verify(&self, positions: Range<usize>) -> Result<(), Damaged> {
        let starts = self.starts.slice(positions.start..positions.end + 1)?;
        self.items.slice(starts[0] as usize..starts[starts.len() - 1] as usize).map(drop)
    }

    #[inline]
    pub fn starts(&self) -> &[u32] {
        &self.starts
    }

    /// The items of all the lists.
    #[inline]
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Like [`Self::starts`] and [`Self::items`], for a caller that has passed each list that it will
    /// read from them to [`Self::verify`].
    pub fn unverified(&self) -> (&[u32], &[T]) {
        (self.starts.unverified(), self.items.unverified())
    }
}

impl Lists<u8> {
    pub fn text(&self, position: usize) -> Result<&str, Damaged> {
        str::from_utf8(self.get(position)?).map_err(|_| Damaged)
    }

    /// Every list as a text.
    pub fn texts(&self) -> Result<Vec<&str>, Damaged> {
        (0..self.count()).map(|position| self.text(position)).collect()
    }
}

fn starts_name(name: &str) -> String {
    format!("{name}_starts")
}

impl<T: Pod> ColumnType for Lists<T> {
    type Writer = ListsWriter<T>;

    fn open(commit: &Commit, name: &str) -> io::Result<Self> {
        let starts = Column::<u32>::open(commit, &starts_name(name))?;
        if starts.is_empty() {
            return Err(not_as_written(name));
        }
        Ok(Self { starts, items: Column::open(commit, name)? })
    }

    fn writer(draft: &Draft, name: &str, update: Update) -> io::Result<ListsWriter<T>> {
        let starts = Column::writer(draft, &starts_name(name), update)?;
        ListsWriter::new(starts, Column::writer(draft, name, update)?)
    }

    fn written(writer: &mut ListsWriter<T>) -> io::Result<Self> {
        writer.map()
    }

    fn finish(writer: ListsWriter<T>, draft: &mut Draft, name: &str) -> io::Result<()> {
        Column::finish(writer.starts, draft, &starts_name(name))?;
        Column::finish(writer.items, draft, name)
    }
}

pub struct ListsWriter<T> {
    starts: ColumnWriter<u32>,
    items: ColumnWriter<T>,
}

impl<T: Pod> ListsWriter<T> {
    fn new(mut starts: ColumnWriter<u32>, items: ColumnWriter<T>) -> io::Result<Self> {
        if starts.count() == 0 {
            starts.push(0)?;
        }
        Ok(Self { starts, items })
    }

    /// Writes to two empty files that belong to no commit.
    pub fn unnamed(starts: File, items: File) -> io::Result<Self> {
        Self::new(ColumnWriter::unnamed(starts), ColumnWriter::unnamed(items))
    }

    /// How many lists it has so far.
    pub fn count(&self) -> usize {
        self.starts.count() - 1
    }

    pub fn push(&mut self, list: &[T]) -> io::Result<()> {
        self.append(list, &[list.len()])
    }

    /// Appends several lists, given one after another with where each ends.
    pub fn append(&mut self, items: &[T], ends: &[usize]) -> io::Result<()> {
        let first = self.items.count();
        if u32::try_from(first + items.len()).is_err() {
            return Err(io::Error::other(
                "the collection has too many words for one index; index a part of the sources",
            ));
        }
        self.items.extend(items)?;
        for end in ends {
            self.starts.push((first + end) as u32)?;
        }
        Ok(())
    }

    /// All that has been written so far.
    pub fn map(&mut self) -> io::Result<Lists<T>> {
        Ok(Lists { starts: self.starts.map()?, items: self.items.map()? })
    }

    fn append_buffers(&mut self, buffers: Vec<ListsBuffer<T>>) -> io::Result<()> {
        for buffer in buffers {
            self.append(&buffer.items, &buffer.ends)?;
        }
        Ok(())
    }
}

impl<T: Pod + Send> ListsWriter<T> {
    /// Appends the lists that `make` gives for each of `jobs` jobs, in the order of the jobs. It
    /// works in rounds, and writes the lists of one round while it makes those of the next.
    pub fn extend_parallel(
        &mut self,
        jobs: usize,
        make: impl Fn(Range<usize>, &mut ListsBuffer<T>) -> anyhow::Result<()> + Sync,
    ) -> anyhow::Result<()> {
        let make_chunk = |start: usize| {
            let mut buffer = ListsBuffer { ends: Vec::new(), items: Vec::new() };
            make(start..jobs.min(start + JOBS_PER_CHUNK), &mut buffer)?;
            anyhow::Ok(buffer)
        };
        let chunk_starts: Vec<usize> = (0..jobs).step_by(JOBS_PER_CHUNK).collect();
        let mut unwritten = Vec::new();
        for round in chunk_starts.chunks(CHUNKS_PER_THREAD * rayon::current_num_threads()) {
            let (made, written) = rayon::join(
                || round.par_iter().copied().map(make_chunk).collect::<anyhow::Result<_>>(),
                || self.append_buffers(unwritten),
            );
            written?;
            unwritten = made?;
        }
        Ok(self.append_buffers(unwritten)?)
    }
}

/// Lists in memory, on their way to a file.
pub struct ListsBuffer<T> {
    ends: Vec<usize>,
    pub items: Vec<T>,
}

impl<T> ListsBuffer<T> {
    /// Makes a list of the items added since the last one.
    pub fn end_list(&mut self) {
        self.ends.push(self.items.len());
    }
}

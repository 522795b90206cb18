//! Arrays in files that are only ever appended to, so that a reader's map of one stays true.

use std::fs::{File, OpenOptions};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::marker::PhantomData;
use std::ops::{Deref, Range};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use bytemuck::Pod;
use memmap2::{Mmap, MmapOptions};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::manifest::{Extents, FileExtent};

/// Maps the first `bytes` of a file.
#[allow(
    unsafe_code,
    reason = "no safe call maps a file, and reading it instead would make opening slow"
)]
fn map(file: &File, bytes: u64) -> io::Result<Mmap> {
    let length = usize::try_from(bytes).map_err(io::Error::other)?;
    // SAFETY: committed bytes are never rewritten or cut off; files are appended to or replaced.
    unsafe { MmapOptions::new().len(length).map(file) }
}

/// A hash of both ends of a file's committed bytes, which notices most damage at little cost.
fn fingerprint(file: &File, bytes: u64) -> io::Result<u64> {
    let mut ends = [0; 512];
    let length = bytes.min(256);
    for (half, start) in ends.chunks_mut(256).zip([0, bytes - length]) {
        file.read_exact_at(&mut half[..length as usize], start)?;
    }
    Ok(xxh3_64(&ends))
}

/// Where a writer puts its files, and what it goes on from.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub folder: &'a Path,
    pub commit: u64,
    pub previous: &'a Extents,
}

/// Something that an index stores under a name.
pub trait Part: Sized {
    type Writer;
    fn open(folder: &Path, name: &str, extents: &Extents) -> io::Result<Self>;
    fn writer(name: &str, target: Target) -> io::Result<Self::Writer>;
    /// Flushes a writer, and gives its files to be synced.
    fn finish(writer: Self::Writer, extents: &mut Extents) -> io::Result<Vec<File>>;
}

/// A memory-mapped array.
#[derive(Debug)]
pub struct Column<T> {
    map: Mmap,
    item: PhantomData<T>,
}

impl<T: Pod> Deref for Column<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::try_cast_slice(&self.map).unwrap_or_default()
    }
}

impl<T: Pod> Part for Column<T> {
    type Writer = ColumnWriter<T>;

    fn open(folder: &Path, name: &str, extents: &Extents) -> io::Result<Self> {
        let damaged = || {
            io::Error::new(io::ErrorKind::InvalidData, format!("`{name}` is not as it was written"))
        };
        let extent = extents.get(name).ok_or_else(damaged)?;
        let file = File::open(folder.join(extent.file_name(name)))?;
        match fingerprint(&file, extent.bytes) {
            Ok(found) if found == extent.fingerprint => {}
            Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => return Err(error),
            _ => return Err(damaged()),
        }
        Ok(Self { map: map(&file, extent.bytes)?, item: PhantomData })
    }

    fn writer(name: &str, target: Target) -> io::Result<ColumnWriter<T>> {
        let kept = target.previous.get(name);
        let extent =
            kept.copied().unwrap_or(FileExtent { commit: target.commit, bytes: 0, fingerprint: 0 });
        let path: PathBuf = target.folder.join(extent.file_name(name));
        let mut file = match kept {
            Some(_) => OpenOptions::new().read(true).write(true).open(path)?,
            None => super::folder::create(&path)?,
        };
        // Anything further is left over from a run that did not commit.
        file.set_len(extent.bytes)?;
        file.seek(SeekFrom::End(0))?;
        Ok(ColumnWriter::new(name, file, extent))
    }

    fn finish(writer: ColumnWriter<T>, extents: &mut Extents) -> io::Result<Vec<File>> {
        let ColumnWriter { name, file, mut extent, .. } = writer;
        let file = file.into_inner()?;
        extent.fingerprint = fingerprint(&file, extent.bytes)?;
        extents.insert(name, extent);
        Ok(vec![file])
    }
}

pub struct ColumnWriter<T> {
    name: String,
    file: BufWriter<File>,
    extent: FileExtent,
    item: PhantomData<T>,
}

impl<T: Pod> ColumnWriter<T> {
    fn new(name: &str, file: File, extent: FileExtent) -> Self {
        Self {
            name: name.to_owned(),
            file: BufWriter::with_capacity(1 << 16, file),
            extent,
            item: PhantomData,
        }
    }

    /// A column that is gone once it is dropped, for what is too large to hold in memory.
    pub fn scratch(folder: &Path) -> io::Result<Self> {
        Ok(Self::new("", tempfile::tempfile_in(folder)?, FileExtent::default()))
    }

    /// How many items it has so far.
    pub fn position(&self) -> usize {
        self.extent.bytes as usize / size_of::<T>()
    }

    pub fn extend(&mut self, items: &[T]) -> io::Result<()> {
        self.extent.bytes += size_of_val(items) as u64;
        self.file.write_all(bytemuck::cast_slice(items))
    }

    pub fn extend_from(&mut self, items: impl IntoIterator<Item = T>) -> io::Result<()> {
        items.into_iter().try_for_each(|item| self.extend(&[item]))
    }

    /// All that has been written so far.
    pub fn map(&mut self) -> io::Result<Column<T>> {
        self.file.flush()?;
        Ok(Column { map: map(self.file.get_ref(), self.extent.bytes)?, item: PhantomData })
    }
}

/// A memory-mapped array of lists.
#[derive(Debug)]
pub struct Lists<T> {
    pub starts: Column<u32>,
    pub items: Column<T>,
}

impl<T: Pod> Lists<T> {
    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[T] {
        &self.items[self.starts[index] as usize..self.starts[index + 1] as usize]
    }
}

impl Lists<u8> {
    pub fn text(&self, index: usize) -> &str {
        str::from_utf8(self.get(index)).unwrap_or_default()
    }
}

impl<T: Pod> Part for Lists<T> {
    type Writer = ListsWriter<T>;

    fn open(folder: &Path, name: &str, extents: &Extents) -> io::Result<Self> {
        let starts = Column::open(folder, &format!("{name}_starts"), extents)?;
        Ok(Self { starts, items: Column::open(folder, name, extents)? })
    }

    fn writer(name: &str, target: Target) -> io::Result<ListsWriter<T>> {
        let starts = Column::writer(&format!("{name}_starts"), target)?;
        ListsWriter::new(starts, Column::writer(name, target)?)
    }

    fn finish(writer: ListsWriter<T>, extents: &mut Extents) -> io::Result<Vec<File>> {
        let mut files = Column::finish(writer.starts, extents)?;
        files.append(&mut Column::finish(writer.items, extents)?);
        Ok(files)
    }
}

pub struct ListsWriter<T> {
    starts: ColumnWriter<u32>,
    items: ColumnWriter<T>,
}

impl<T: Pod + Send> ListsWriter<T> {
    /// Appends the lists that `make` gives for each of `count` jobs, working on many at once.
    pub fn extend_parallel<E: From<io::Error> + Send>(
        &mut self,
        count: usize,
        make: impl Fn(Range<usize>, &mut ListsBuffer<T>) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        const CHUNK: usize = 256;
        let window = CHUNK * 16 * rayon::current_num_threads();
        let mut ready: Vec<ListsBuffer<T>> = Vec::new();
        // One more round than there are windows, since each writes what the last one made.
        for first in (0..count + window).step_by(window) {
            let chunks =
                (first..count.min(first + window)).into_par_iter().step_by(CHUNK).map(|start| {
                    let mut buffer = ListsBuffer { ends: Vec::new(), items: Vec::new() };
                    make(start..count.min(start + CHUNK), &mut buffer).map(|()| buffer)
                });
            let writer = &mut *self;
            let (made, written) = rayon::join(
                || chunks.collect::<Result<Vec<_>, E>>(),
                move || {
                    ready.iter().try_for_each(|buffer| writer.append(&buffer.items, &buffer.ends))
                },
            );
            written?;
            ready = made?;
        }
        Ok(())
    }
}

impl<T: Pod> ListsWriter<T> {
    fn new(mut starts: ColumnWriter<u32>, items: ColumnWriter<T>) -> io::Result<Self> {
        if starts.position() == 0 {
            starts.extend(&[0])?;
        }
        Ok(Self { starts, items })
    }

    pub fn scratch(folder: &Path) -> io::Result<Self> {
        Self::new(ColumnWriter::scratch(folder)?, ColumnWriter::scratch(folder)?)
    }

    /// How many lists it has so far.
    pub fn position(&self) -> usize {
        self.starts.position() - 1
    }

    pub fn push(&mut self, list: &[T]) -> io::Result<()> {
        self.append(list, &[list.len()])
    }

    /// Appends several lists, given one after another with where each ends.
    pub fn append(&mut self, items: &[T], ends: &[usize]) -> io::Result<()> {
        let base = self.items.position();
        if u32::try_from(base + items.len()).is_err() {
            return Err(io::Error::other("the collection is too large for one index"));
        }
        self.items.extend(items)?;
        self.starts.extend_from(ends.iter().map(|end| (base + end) as u32))
    }

    pub fn map(&mut self) -> io::Result<Lists<T>> {
        Ok(Lists { starts: self.starts.map()?, items: self.items.map()? })
    }
}

/// Lists on their way to a [`ListsWriter`].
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

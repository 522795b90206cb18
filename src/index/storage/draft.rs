//! The next commit while it is being written, and committing it whole or not at all.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File, OpenOptions};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tantivy::IndexMeta;
use tantivy::index::SegmentMeta;
use tantivy::schema::Schema;

use super::commit::Commit;
use super::directory::SegmentDirectory;
use super::folder::{META, WriteLock, create_private_file};
use super::manifest::{ColumnFile, FORMAT, Manifest, file_name, fingerprint};
use crate::index::about::About;

/// A smaller file takes so little time to sync that it can wait for the commit.
const FLUSH_AHEAD_FROM_BYTES: u64 = 1 << 20;
/// A sync is mostly waiting, so several at once overlap on any number of cores.
const SYNC_THREADS: usize = 16;

pub struct Draft {
    folder: PathBuf,
    number: u64,
    /// The columns of the commit that this one adds to.
    base: Option<BTreeMap<String, ColumnFile>>,
    finished: BTreeMap<String, ColumnFile>,
    directory: SegmentDirectory,
    schema: Schema,
    durable: bool,
}

/// A column's file, open at its end.
pub struct OpenFile {
    pub file: File,
    pub bytes: u64,
    /// The commit that started it.
    pub commit: u64,
}

impl Draft {
    pub fn new(
        lock: &WriteLock,
        base: Option<&Commit>,
        schema: Schema,
        durable: bool,
    ) -> anyhow::Result<Self> {
        let folder = lock.folder().to_owned();
        // With no commit that can be read, there are no files in use to keep clear of.
        let last_number = Commit::read(&folder).map_or(0, |last| last.manifest.commit);
        let directory = match base {
            Some(base) => base.segment_directory()?,
            None => {
                let empty = serde_json::to_vec(&IndexMeta::with_schema(schema.clone()))?;
                SegmentDirectory::new(&folder, empty.into())?
            }
        };
        Ok(Self {
            folder,
            number: last_number + 1,
            base: base.map(|base| base.manifest.files.clone()),
            finished: BTreeMap::new(),
            directory,
            schema,
            durable,
        })
    }

    /// The folder as tantivy should see it to add segments to this commit.
    pub fn segment_directory(&self) -> SegmentDirectory {
        self.directory.clone()
    }

    /// Whether this commit adds to one that was written without a column.
    pub(super) fn base_lacks(&self, column: &str) -> bool {
        self.base.as_ref().is_some_and(|base| !base.contains_key(column))
    }

    /// Starts a new file for a column.
    pub(super) fn create_column(&self, column: &str) -> io::Result<OpenFile> {
        let file = create_private_file(&self.folder.join(file_name(column, self.number)))?;
        Ok(OpenFile { file, bytes: 0, commit: self.number })
    }

    /// Like [`Self::create_column`], but goes on with the base's file if there is one.
    pub(super) fn continue_column(&self, column: &str) -> io::Result<OpenFile> {
        let Some(committed) = self.base.as_ref().and_then(|base| base.get(column)) else {
            return self.create_column(column);
        };
        let path = self.folder.join(file_name(column, committed.commit));
        let mut file = OpenOptions::new().read(true).write(true).open(path)?;
        // Anything further is left over from a run that did not commit.
        file.set_len(committed.bytes)?;
        file.seek(SeekFrom::End(0))?;
        Ok(OpenFile { file, bytes: committed.bytes, commit: committed.commit })
    }

    /// Enters a column, all of whose bytes have been written, in the manifest.
    pub(super) fn finish_column(&mut self, column: &str, written: OpenFile) -> io::Result<()> {
        let OpenFile { file, bytes, commit } = written;
        let fingerprint = fingerprint(&file, bytes)?;
        self.finished.insert(column.to_owned(), ColumnFile { commit, bytes, fingerprint });
        Ok(())
    }

    /// Starts to sync the large files. Failures can be ignored, since the commit syncs them again.
    pub fn flush_ahead(&self) {
        if self.durable {
            let folder = self.folder.clone();
            std::thread::spawn(move || sync_large_files(&folder));
        }
    }

    pub fn commit(self, segments: Vec<SegmentMeta>, about: About) -> anyhow::Result<()> {
        let mut written = self.directory.written_files();
        for (column, file) in &self.finished {
            written.push(self.folder.join(file_name(column, file.commit)));
        }
        let manifest =
            Manifest { buckshot: FORMAT, commit: self.number, files: self.finished, about };
        let meta = IndexMeta {
            segments,
            payload: Some(serde_json::to_string(&manifest)?),
            ..IndexMeta::with_schema(self.schema)
        };
        let next_meta = self.folder.join("meta.draft");
        create_private_file(&next_meta)?.write_all(&serde_json::to_vec(&meta)?)?;
        written.push(next_meta.clone());

        if self.durable {
            sync_files(&written)?;
        }
        fs::rename(next_meta, self.folder.join(META))?;
        if self.durable {
            File::open(&self.folder)?.sync_all()?;
        }
        Ok(())
    }
}

fn sync_large_files(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.metadata()?.len() > FLUSH_AHEAD_FROM_BYTES {
            File::open(entry.path())?.sync_data()?;
        }
    }
    Ok(())
}

fn sync_files(paths: &[PathBuf]) -> io::Result<()> {
    let sync = |paths: &[PathBuf]| paths.iter().try_for_each(|path| File::open(path)?.sync_data());
    std::thread::scope(|scope| {
        let mut threads = Vec::new();
        for share in paths.chunks(paths.len().div_ceil(SYNC_THREADS)) {
            threads.push(scope.spawn(move || sync(share)));
        }
        for thread in threads {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        }
        Ok(())
    })
}

/// Deletes the columns and segments that `commit` does not use, or all of them if there is none.
pub fn remove_unused_files(lock: &WriteLock, commit: Option<&Commit>) -> anyhow::Result<()> {
    let mut used = HashSet::new();
    if let Some(commit) = commit {
        let postings = tantivy::Index::open(commit.segment_directory()?)?;
        used = postings.load_metas()?.list_segment_files();
        for (column, file) in &commit.manifest.files {
            used.insert(file_name(column, file.commit).into());
        }
    }
    for entry in fs::read_dir(lock.folder())? {
        let name = PathBuf::from(entry?.file_name());
        if is_column_or_segment(&name) && !used.contains(&name) {
            fs::remove_file(lock.folder().join(name))?;
        }
    }
    Ok(())
}

fn is_column_or_segment(name: &Path) -> bool {
    let Some((stem, rest)) = name.to_str().and_then(|name| name.split_once('.')) else {
        return false;
    };
    // tantivy names a segment's files by a UUID.
    let is_segment = stem.len() == 32 && stem.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_column = rest.strip_suffix(".col").is_some_and(|commit| commit.parse::<u64>().is_ok());
    is_segment || is_column
}

//! The next commit while it is being written, and committing it whole or not at all.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tantivy::IndexMeta;
use tantivy::index::SegmentMeta;
use tantivy::schema::Schema;

use super::checksums::{self, NewChecksums, Verifier};
use super::commit::Commit;
use super::directory::SegmentDirectory;
use super::folder::{META, Mark, WriteLock, create_private_file};
use super::manifest::{ColumnFile, FORMAT, Manifest, file_name, fingerprint};
use super::sync::{sync_files, sync_large_files, sync_path};
use crate::index::about::About;

pub struct Draft {
    folder: PathBuf,
    number: u64,
    /// The commit that this one adds to.
    base: Option<Commit>,
    finished: BTreeMap<String, ColumnFile>,
    directory: SegmentDirectory,
    schema: Schema,
    durable: bool,
}

/// A column's file.
pub struct OpenFile {
    pub file: File,
    /// How many of its bytes belong to the column.
    pub bytes: u64,
    /// The commit that started it.
    pub commit: u64,
    /// For the bytes that have been committed.
    pub verifier: Option<Arc<Verifier>>,
}

impl Write for OpenFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.write(bytes)?;
        self.bytes += written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Draft {
    pub fn new(
        lock: &WriteLock,
        base: Option<&Commit>,
        schema: Schema,
        durable: bool,
    ) -> anyhow::Result<Self> {
        let folder = lock.folder().to_owned();
        Mark::Untidy.set(&folder)?;
        // With no commit that can be read, there are no files in use to keep clear of.
        let last_number = Commit::read(&folder).map_or(0, |last| last.manifest.commit);
        let directory = match base {
            Some(base) => base.segment_directory()?,
            None => {
                let empty = serde_json::to_vec(&IndexMeta::with_schema(schema.clone()))?;
                SegmentDirectory::new(&folder, empty.into(), None)?
            }
        };
        Ok(Self {
            folder,
            number: last_number + 1,
            base: base.cloned(),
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
        self.base.as_ref().is_some_and(|base| !base.has_column(column))
    }

    /// Starts a new file for a column.
    pub(super) fn create_column(&self, column: &str) -> io::Result<OpenFile> {
        let file = create_private_file(&self.folder.join(file_name(column, self.number)))?;
        Ok(OpenFile { file, bytes: 0, commit: self.number, verifier: None })
    }

    /// Like [`Self::create_column`], but goes on with the base's file if there is one.
    pub(super) fn continue_column(&self, column: &str) -> io::Result<OpenFile> {
        let Some(base) = self.base.as_ref().filter(|base| base.has_column(column)) else {
            return self.create_column(column);
        };
        let mut open = base.open_column(column, File::options().read(true).write(true))?;
        // Anything further is left over from a run that did not commit.
        open.file.set_len(open.bytes)?;
        open.file.seek(SeekFrom::End(0))?;
        Ok(open)
    }

    /// Enters a column, all of whose bytes have been written, in the manifest.
    pub(super) fn finish_column(&mut self, column: &str, written: &OpenFile) -> io::Result<()> {
        let &OpenFile { bytes, commit, .. } = written;
        let fingerprint = fingerprint(&written.file, bytes)?;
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
        let mut meta = IndexMeta { segments, ..IndexMeta::with_schema(self.schema.clone()) };
        let checksums = self.checksums(&written, meta.list_segment_files())?;
        let table = self.folder.join(file_name(checksums::TABLE, self.number));
        create_private_file(&table)?.write_all(bytemuck::cast_slice(&checksums.table))?;
        written.push(table);

        let manifest = Manifest {
            buckshot: FORMAT,
            commit: self.number,
            files: self.finished,
            checked_files: checksums.files,
            about,
        };
        meta.payload = Some(serde_json::to_string(&manifest)?);
        let next_meta = self.folder.join("meta.draft");
        create_private_file(&next_meta)?
            .write_all(&checksums::seal(&serde_json::to_vec(&meta)?))?;
        written.push(next_meta.clone());

        if self.durable {
            sync_files(&written)?;
            // Otherwise a power cut could keep the rename, and lose the files that it refers to.
            sync_path(&self.folder)?;
        }
        fs::rename(next_meta, self.folder.join(META))?;
        if self.durable {
            sync_path(&self.folder)?;
        }
        if self.base.is_none() {
            Mark::Suspect.clear(&self.folder)?;
        }
        Ok(())
    }

    /// The checksums of the files that were written, and of the base's segments.
    fn checksums(
        &self,
        written: &[PathBuf],
        segment_files: HashSet<PathBuf>,
    ) -> anyhow::Result<NewChecksums> {
        let base = self.base.as_ref().and_then(|base| base.checksums.as_ref());
        let mut checksums = NewChecksums::default();
        for path in written {
            checksums.add(path, base)?;
        }
        if let Some(base) = base {
            for name in segment_files {
                checksums.keep(&name.to_string_lossy(), base);
            }
        }
        Ok(checksums)
    }
}

/// Deletes the columns and segments that `commit` does not use, or all of them if there is none.
pub fn remove_unused_files(lock: &WriteLock, commit: Option<&Commit>) -> anyhow::Result<()> {
    let mut used = HashSet::new();
    if let Some(commit) = commit {
        let postings = tantivy::Index::open(commit.segment_directory()?)?;
        used = postings.load_metas()?.list_segment_files();
        used.insert(file_name(checksums::TABLE, commit.manifest.commit).into());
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
    Ok(Mark::Untidy.clear(lock.folder())?)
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

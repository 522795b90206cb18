//! An index's folder as tantivy sees it.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use tantivy::HasLen;
use tantivy::directory::error::{DeleteError, LockError, OpenReadError, OpenWriteError};
use tantivy::directory::{
    AntiCallToken, Directory, DirectoryLock, FileHandle, Lock, MmapDirectory, OwnedBytes,
    TerminatingWrite, WatchCallback, WatchHandle, WritePtr,
};

use super::checksums::{Checksums, Verifier};
use super::commit::not_as_written;
use super::folder::{META, create_private_file};

/// A folder as a tantivy directory, fixed at one `meta.json`. It takes no locks and writes nothing
/// but new segment files, so an index also opens on read-only media.
#[derive(Clone, Debug)]
pub struct SegmentDirectory {
    folder: PathBuf,
    files: MmapDirectory,
    meta: Arc<[u8]>,
    checksums: Option<Arc<Checksums>>,
    written: Arc<Mutex<Vec<PathBuf>>>,
}

impl SegmentDirectory {
    pub(super) fn new(
        folder: &Path,
        meta: Arc<[u8]>,
        checksums: Option<Arc<Checksums>>,
    ) -> io::Result<Self> {
        let files = MmapDirectory::open(folder).map_err(io::Error::other)?;
        Ok(Self { folder: folder.to_owned(), files, meta, checksums, written: Arc::default() })
    }

    /// The files made through it and its clones, which have yet to be synced.
    pub(super) fn written_files(&self) -> Vec<PathBuf> {
        self.written.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

/// A segment's file, whose bytes are verified before tantivy sees them.
#[derive(Debug)]
struct VerifiedFile {
    contents: OwnedBytes,
    verifier: Verifier,
}

impl VerifiedFile {
    fn new(file: &dyn FileHandle, name: &str, checksums: &Arc<Checksums>) -> io::Result<Self> {
        let verifier = checksums.verifier(name)?;
        if file.len() != verifier.bytes() {
            return Err(not_as_written(name));
        }
        Ok(Self { contents: file.read_bytes(0..file.len())?, verifier })
    }
}

impl HasLen for VerifiedFile {
    fn len(&self) -> usize {
        self.contents.len()
    }
}

impl FileHandle for VerifiedFile {
    fn read_bytes(&self, range: Range<usize>) -> io::Result<OwnedBytes> {
        // An error would come out of tantivy as one of its own, or as a panic.
        let verified = self.verifier.verify(&self.contents, range.clone());
        verified.unwrap_or_else(|damage| damage.unwind());
        Ok(self.contents.slice(range))
    }
}

/// A file that is not synced when tantivy closes it, since the commit syncs all files at once.
struct Unsynced(File);

impl Write for Unsynced {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl TerminatingWrite for Unsynced {
    fn terminate_ref(&mut self, _: AntiCallToken) -> io::Result<()> {
        Ok(())
    }
}

impl Directory for SegmentDirectory {
    fn get_file_handle(&self, path: &Path) -> Result<Arc<dyn FileHandle>, OpenReadError> {
        let file = self.files.get_file_handle(path)?;
        let Some(checksums) = &self.checksums else { return Ok(file) };
        match VerifiedFile::new(&*file, &path.to_string_lossy(), checksums) {
            Ok(verified) => Ok(Arc::new(verified)),
            Err(error) => Err(OpenReadError::wrap_io_error(error, path.into())),
        }
    }

    fn exists(&self, path: &Path) -> Result<bool, OpenReadError> {
        Ok(self.folder.join(path).exists())
    }

    fn open_write(&self, path: &Path) -> Result<WritePtr, OpenWriteError> {
        let path = self.folder.join(path);
        let file = create_private_file(&path)
            .map_err(|error| OpenWriteError::wrap_io_error(error, path.clone()))?;
        self.written.lock().unwrap_or_else(PoisonError::into_inner).push(path);
        Ok(BufWriter::new(Box::new(Unsynced(file))))
    }

    fn atomic_read(&self, path: &Path) -> Result<Vec<u8>, OpenReadError> {
        if path == Path::new(META) {
            Ok(self.meta.to_vec())
        } else {
            Err(OpenReadError::FileDoesNotExist(path.into()))
        }
    }

    // The rest serves tantivy's own commits and clean-ups, which `Draft` does instead.

    fn delete(&self, _: &Path) -> Result<(), DeleteError> {
        Ok(())
    }

    fn atomic_write(&self, _: &Path, _: &[u8]) -> io::Result<()> {
        Ok(())
    }

    fn sync_directory(&self) -> io::Result<()> {
        Ok(())
    }

    fn acquire_lock(&self, _: &Lock) -> Result<DirectoryLock, LockError> {
        Ok(DirectoryLock::from(Box::new(())))
    }

    fn watch(&self, _: WatchCallback) -> tantivy::Result<WatchHandle> {
        Ok(WatchHandle::empty())
    }
}

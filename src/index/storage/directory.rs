//! An index's folder as tantivy sees it.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use tantivy::directory::error::{DeleteError, LockError, OpenReadError, OpenWriteError};
use tantivy::directory::{
    AntiCallToken, Directory, DirectoryLock, FileHandle, Lock, MmapDirectory, TerminatingWrite,
    WatchCallback, WatchHandle, WritePtr,
};

use super::folder::{META, create_private_file};

/// A folder as a tantivy directory, fixed at one `meta.json`. It takes no locks and writes nothing
/// but new segment files, so an index also opens on read-only media.
#[derive(Clone, Debug)]
pub struct SegmentDirectory {
    folder: PathBuf,
    files: MmapDirectory,
    meta: Arc<[u8]>,
    written: Arc<Mutex<Vec<PathBuf>>>,
}

impl SegmentDirectory {
    pub(super) fn new(folder: &Path, meta: Arc<[u8]>) -> io::Result<Self> {
        let files = MmapDirectory::open(folder).map_err(io::Error::other)?;
        Ok(Self { folder: folder.to_owned(), files, meta, written: Arc::default() })
    }

    /// The files made through it and its clones, which have yet to be synced.
    pub(super) fn written_files(&self) -> Vec<PathBuf> {
        self.written.lock().unwrap_or_else(PoisonError::into_inner).clone()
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
        self.files.get_file_handle(path)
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

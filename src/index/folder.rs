//! An index's folder: whose it is, who may write to it, and how tantivy sees it.

use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, bail};
use tantivy::directory::error::{DeleteError, LockError, OpenReadError, OpenWriteError};
use tantivy::directory::{
    AntiCallToken, Directory, DirectoryLock, FileHandle, Lock, MmapDirectory, TerminatingWrite,
    WatchCallback, WatchHandle, WritePtr,
};

use crate::progress::Progress;

/// Marks a folder as one of our indexes, and is locked by whoever writes to it.
pub const MARKER: &str = "buckshot-index";
pub const META: &str = "meta.json";

pub fn is_index(folder: &Path) -> bool {
    folder.join(MARKER).is_file()
}

/// Creates a folder, with its parents, that only its owner can read.
pub fn create_private(folder: &Path) -> anyhow::Result<()> {
    let made = DirBuilder::new().recursive(true).mode(0o700).create(folder);
    made.with_context(|| format!("cannot create {}", folder.display()))
}

/// Creates a private file. An old one is unlinked rather than emptied, as a reader may have it mapped.
pub fn create(path: &Path) -> io::Result<File> {
    let open = || OpenOptions::new().read(true).write(true).create_new(true).mode(0o600).open(path);
    open().or_else(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => fs::remove_file(path).and_then(|()| open()),
        _ => Err(error),
    })
}

/// The sole right to write to an index, until it is dropped.
pub struct Claim {
    pub folder: PathBuf,
    _lock: File,
}

impl Claim {
    /// Claims an index or an empty folder, waiting for any other writer to finish.
    pub fn new(folder: &Path, progress: &Progress) -> anyhow::Result<Self> {
        create_private(folder)?;
        if fs::read_dir(folder)?.next().is_some() && !is_index(folder) {
            bail!(
                "{} is not empty and is not a buckshot index; choose another folder",
                folder.display()
            );
        }
        let lock =
            OpenOptions::new().append(true).create(true).mode(0o600).open(folder.join(MARKER));
        let lock = lock.with_context(|| format!("cannot write to {}", folder.display()))?;
        while let Err(error) = lock.try_lock() {
            if let TryLockError::Error(error) = error {
                return Err(error).with_context(|| format!("cannot lock {}", folder.display()));
            }
            progress.begin("waiting for another buckshot that is writing this index", 0);
            progress.check()?;
            std::thread::sleep(Duration::from_millis(50));
        }
        Ok(Self { folder: folder.to_owned(), _lock: lock })
    }
}

/// A folder as a tantivy directory, fixed at one `meta.json`. It takes no locks and writes nothing
/// but new segment files, so it also suits read-only media and other programs' indexes.
#[derive(Clone, Debug)]
pub struct Snapshot {
    folder: PathBuf,
    files: MmapDirectory,
    meta: Arc<[u8]>,
    written: Arc<Mutex<Vec<PathBuf>>>,
}

impl Snapshot {
    pub fn new(folder: &Path, meta: Vec<u8>) -> io::Result<Self> {
        let files = MmapDirectory::open(folder).map_err(io::Error::other)?;
        Ok(Self { folder: folder.to_owned(), files, meta: meta.into(), written: Arc::default() })
    }

    /// The files made through it, which have yet to be synced.
    pub fn written(&self) -> Vec<PathBuf> {
        self.written.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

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

impl Directory for Snapshot {
    fn get_file_handle(&self, path: &Path) -> Result<Arc<dyn FileHandle>, OpenReadError> {
        self.files.get_file_handle(path)
    }

    fn exists(&self, path: &Path) -> Result<bool, OpenReadError> {
        Ok(self.folder.join(path).exists())
    }

    fn open_write(&self, path: &Path) -> Result<WritePtr, OpenWriteError> {
        let path = self.folder.join(path);
        let file =
            create(&path).map_err(|error| OpenWriteError::wrap_io_error(error, path.clone()))?;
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

    // The rest serves tantivy's own commits and clean-ups, which `Writer` does instead.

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

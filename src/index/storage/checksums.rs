//! A checksum for every block of every file of a commit. A block is verified when it is first read,
//! so that what a command pays depends on how much it reads and not on the size of the index.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use memmap2::Mmap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::commit::not_as_written;
use super::folder::{Mark, map_start};
use super::manifest::{Manifest, file_name};
use crate::index::error::Damaged;
use crate::progress::Progress;

/// A page of memory, so that verifying a value reads no more from the disk than the value does.
/// This is part of the format.
const BLOCK_BYTES: usize = 4096;
/// The name of the table of all checksums. Damage to it shows as damage to the block concerned.
pub const TABLE: &str = "checksums";

type Checksum = u32;

fn checksum(block: &[u8]) -> Checksum {
    crc32fast::hash(block)
}

/// Where the table has the checksums of one file.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct CheckedFile {
    /// How many of the file's bytes they cover.
    bytes: usize,
    /// The position of the first.
    first: usize,
}

impl CheckedFile {
    fn block_count(self) -> usize {
        self.bytes.div_ceil(BLOCK_BYTES)
    }
}

/// The checksums of one commit.
#[derive(Debug)]
pub struct Checksums {
    folder: PathBuf,
    table: Mmap,
    files: BTreeMap<String, CheckedFile>,
    has_met_damage: AtomicBool,
}

impl Checksums {
    pub fn open(folder: &Path, manifest: &Manifest) -> io::Result<Arc<Self>> {
        let files = manifest.checked_files.clone();
        let count: usize = files.values().map(|file| file.block_count()).sum();
        let file = File::open(folder.join(file_name(TABLE, manifest.commit)))?;
        let table = map_start(&file, count * size_of::<Checksum>(), TABLE)?;
        Ok(Arc::new(Self { folder: folder.to_owned(), table, files, has_met_damage: false.into() }))
    }

    /// Whether a block has failed its verification.
    pub fn has_met_damage(&self) -> bool {
        self.has_met_damage.load(Relaxed)
    }

    fn of(&self, file: CheckedFile) -> &[Checksum] {
        &bytemuck::cast_slice(&self.table)[file.first..file.first + file.block_count()]
    }

    pub fn verifier(self: &Arc<Self>, name: &str) -> io::Result<Verifier> {
        let Some(&file) = self.files.get(name) else { return Err(not_as_written(name)) };
        let verified = (0..file.block_count().div_ceil(64)).map(|_| AtomicU64::new(0)).collect();
        Ok(Verifier { checksums: self.clone(), file, verified, is_all_verified: false.into() })
    }

    /// The size of the commit.
    pub fn bytes(&self) -> usize {
        self.files.values().map(|file| file.bytes).sum()
    }

    /// Reads every file, and fails with [`Damaged`] unless all are as they were written.
    pub fn verify_all(self: &Arc<Self>, progress: &Progress) -> anyhow::Result<()> {
        progress.begin("checking the index", self.bytes() as u64);
        self.files.par_iter().try_for_each(|(name, file)| {
            progress.check()?;
            let opened = File::open(self.folder.join(name)).map_err(|_| Damaged)?;
            let map = map_start(&opened, file.bytes, name).map_err(|_| Damaged)?;
            self.verifier(name)?.verify_all(&map)?;
            progress.advance(file.bytes as u64);
            Ok(())
        })
    }
}

/// Verifies the blocks of one file, each only once.
#[derive(Debug)]
pub struct Verifier {
    checksums: Arc<Checksums>,
    file: CheckedFile,
    /// A bit for each block.
    verified: Box<[AtomicU64]>,
    is_all_verified: AtomicBool,
}

impl Verifier {
    /// How many bytes of the file were committed.
    pub fn bytes(&self) -> usize {
        self.file.bytes
    }

    /// Verifies the blocks that a range of the file's `contents` touches. Whatever has been appended
    /// since the commit is passed over.
    #[inline]
    pub fn verify(&self, contents: &[u8], range: Range<usize>) -> Result<(), Damaged> {
        // Nearly every read is of a few bytes in a block that has been read before.
        let block = range.start / BLOCK_BYTES;
        if range.end <= (block + 1) * BLOCK_BYTES && self.is_verified(block) {
            return Ok(());
        }
        self.verify_blocks(contents, range)
    }

    #[inline]
    fn is_verified(&self, block: usize) -> bool {
        let bits = self.verified.get(block / 64);
        bits.is_some_and(|bits| bits.load(Relaxed) & (1 << (block % 64)) != 0)
    }

    #[inline(never)]
    fn verify_blocks(&self, contents: &[u8], range: Range<usize>) -> Result<(), Damaged> {
        let end = range.end.min(self.file.bytes);
        for block in range.start / BLOCK_BYTES..end.div_ceil(BLOCK_BYTES) {
            if !self.is_verified(block) {
                self.verify_block(contents, block)?;
            }
        }
        Ok(())
    }

    #[inline]
    pub fn verify_all(&self, contents: &[u8]) -> Result<(), Damaged> {
        if !self.is_all_verified.load(Relaxed) {
            self.verify(contents, 0..self.file.bytes)?;
            self.is_all_verified.store(true, Relaxed);
        }
        Ok(())
    }

    fn verify_block(&self, contents: &[u8], block: usize) -> Result<(), Damaged> {
        let start = block * BLOCK_BYTES;
        let end = self.file.bytes.min(start + BLOCK_BYTES);
        if checksum(&contents[start..end]) != self.checksums.of(self.file)[block] {
            // In a read-only folder there is no mark, and no rebuild either.
            Mark::Suspect.set(&self.checksums.folder).ok();
            self.checksums.has_met_damage.store(true, Relaxed);
            return Err(Damaged);
        }
        self.verified[block / 64].fetch_or(1 << (block % 64), Relaxed);
        Ok(())
    }
}

/// The checksums of the next commit.
#[derive(Default)]
pub struct NewChecksums {
    pub table: Vec<Checksum>,
    pub files: BTreeMap<String, CheckedFile>,
}

impl NewChecksums {
    /// Takes over the checksums of a file that has not changed, if `base` has it.
    pub fn keep(&mut self, name: &str, base: &Checksums) {
        if let Some(&file) = base.files.get(name) {
            self.files.insert(name.to_owned(), CheckedFile { first: self.table.len(), ..file });
            self.table.extend(base.of(file));
        }
    }

    /// Adds a file that is new, or that has grown since `base`. Only its new blocks are read.
    pub fn add(&mut self, path: &Path, base: Option<&Arc<Checksums>>) -> anyhow::Result<()> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let opened = File::open(path)?;
        let bytes = usize::try_from(opened.metadata()?.len())?;
        let contents = map_start(&opened, bytes, &name)?;
        let first = self.table.len();

        let mut kept_bytes = 0;
        if let Some(base) = base
            && let Some(&old) = base.files.get(&name)
        {
            let whole_blocks = old.bytes / BLOCK_BYTES;
            self.table.extend(&base.of(old)[..whole_blocks]);
            kept_bytes = whole_blocks * BLOCK_BYTES;
            // The last block gets a new checksum, which must not vouch for damage.
            base.verifier(&name)?.verify(&contents, kept_bytes..old.bytes)?;
        }
        self.table.par_extend(contents[kept_bytes..].par_chunks(BLOCK_BYTES).map(checksum));
        self.files.insert(name, CheckedFile { bytes, first });
        Ok(())
    }
}

const META_PREFIX: &[u8] = br#"{"checksum":""#;

/// Gives a JSON object a first member that is a checksum of the others.
pub fn seal(object: &[u8]) -> Vec<u8> {
    let members = &object[1..];
    [META_PREFIX, format!("{:08x}\",", checksum(members)).as_bytes(), members].concat()
}

/// Whether a JSON object is as [`seal`] gave it, or `None` if it has no checksum.
pub fn is_intact(sealed: &[u8]) -> Option<bool> {
    let rest = sealed.strip_prefix(META_PREFIX)?;
    // The comma after the checksum stands where the opening brace did.
    let comma = rest.iter().position(|&byte| byte == b',');
    Some(comma.is_some_and(|comma| seal(&rest[comma..]) == sealed))
}

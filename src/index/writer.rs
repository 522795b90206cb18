//! Writing an index, and committing it whole or not at all.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use tantivy::IndexMeta;
use tantivy::index::SegmentMeta;

use super::column::Target;
use super::columns::ColumnWriters;
use super::folder::{self, Claim, META, Snapshot};
use super::manifest::{About, Extents, FORMAT, Manifest};
use super::{Index, postings};

pub struct Writer {
    pub folder: PathBuf,
    pub columns: ColumnWriters,
    pub tantivy: tantivy::Index,
    /// In the order of the `addresses` column.
    pub segments: Vec<SegmentMeta>,
    snapshot: Snapshot,
    commit: u64,
    durable: bool,
}

impl Writer {
    /// Starts the commit after `last`: on top of its data if `append`, else from nothing. A throwaway
    /// index need not be `durable`.
    pub fn new(
        claim: &Claim,
        last: Option<&Index>,
        append: bool,
        durable: bool,
    ) -> anyhow::Result<Self> {
        let folder = claim.folder.clone();
        let commit = last.map_or(0, |last| last.manifest.commit) + 1;
        let base = last.filter(|_| append);
        let snapshot = match base {
            Some(base) => base.snapshot.clone(),
            None => Snapshot::new(
                &folder,
                serde_json::to_vec(&IndexMeta::with_schema(postings::schema()))?,
            )?,
        };
        let tantivy = tantivy::Index::open(snapshot.clone())?;
        let nothing = Extents::new();
        let previous = base.map_or(&nothing, |base| &base.manifest.extents);
        let columns = ColumnWriters::new(Target { folder: &folder, commit, previous })?;
        Ok(Self {
            segments: tantivy.searchable_segment_metas()?,
            folder,
            columns,
            tantivy,
            snapshot,
            commit,
            durable,
        })
    }

    /// Has the disk start on what was written so far, so that the commit has less to wait for.
    pub fn flush_ahead(&self) {
        if self.durable {
            let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
            let large: Vec<_> = files
                .filter(|file| file.metadata().is_ok_and(|about| about.len() > 1 << 20))
                .collect();
            // The commit syncs every file again, and it is that which counts.
            std::thread::spawn(move || {
                large.iter().try_for_each(|file| File::open(file.path())?.sync_data())
            });
        }
    }

    /// Makes all that was written the index.
    pub fn commit(self, about: About) -> anyhow::Result<()> {
        let mut extents = Extents::new();
        let mut files = self.columns.finish(&mut extents)?;
        let manifest = Manifest { buckshot: FORMAT, commit: self.commit, extents, about };
        let meta = IndexMeta {
            segments: self.segments,
            payload: Some(serde_json::to_string(&manifest)?),
            ..IndexMeta::with_schema(postings::schema())
        };
        let draft = self.folder.join("meta.draft");
        let mut file = folder::create(&draft)?;
        file.write_all(&serde_json::to_vec(&meta)?)?;
        files.push(file);
        if self.durable {
            sync(&files, &self.snapshot.written())?;
        }
        fs::rename(draft, self.folder.join(META))?;
        if self.durable {
            File::open(&self.folder)?.sync_all()?;
        }
        Ok(())
    }
}

/// Syncs from several threads, so that the waits for the disk overlap.
fn sync(files: &[File], paths: &[PathBuf]) -> std::io::Result<()> {
    std::thread::scope(|scope| {
        let open =
            files.chunks(4).map(|files| scope.spawn(|| files.iter().try_for_each(File::sync_data)));
        let closed = paths.chunks(paths.len().div_ceil(8).max(1)).map(|paths| {
            scope.spawn(|| paths.iter().try_for_each(|path| File::open(path)?.sync_data()))
        });
        let threads: Vec<_> = open.chain(closed).collect();
        threads.into_iter().try_for_each(|thread| {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })
}

/// Deletes the files of ours that the committed index, if there is one, does not use.
pub fn tidy(claim: &Claim, index: Option<&Index>) -> anyhow::Result<()> {
    let mut used = HashSet::new();
    if let Some(index) = index {
        used = tantivy::Index::open(index.snapshot.clone())?.load_metas()?.list_segment_files();
        used.extend(
            index.manifest.extents.iter().map(|(name, extent)| extent.file_name(name).into()),
        );
    }
    for entry in fs::read_dir(&claim.folder)? {
        let name = PathBuf::from(entry?.file_name());
        if is_data_file(&name) && !used.contains(&name) {
            fs::remove_file(claim.folder.join(name))?;
        }
    }
    Ok(())
}

fn is_data_file(name: &Path) -> bool {
    let Some((stem, rest)) = name.to_str().and_then(|name| name.split_once('.')) else {
        return false;
    };
    let is_segment = stem.len() == 32 && stem.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_segment || rest.strip_suffix(".col").is_some_and(|commit| commit.parse::<u64>().is_ok())
}

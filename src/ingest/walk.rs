//! Finding the files under the sources, without opening any.

use std::collections::HashSet;
use std::fs::{self, DirEntry, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::globs::Globs;
use super::input::{Input, Listing, file_stamp, is_stream, nanoseconds};
use super::names::{self, file_name};
use super::options::Options;
use super::reader::{Folder, FolderInput};
use crate::document::Skipped;
use crate::ingest::formats;
use crate::progress::Progress;

/// The metadata of this many entries is held at once.
const ENTRIES_PER_ROUND: usize = 4096;
/// Fewer entries are looked at sooner than other threads wake.
const MIN_ENTRIES_FOR_THREADS: usize = 256;

/// Lists the inputs that the sources name or hold. A missing source is an error.
pub fn list(sources: &[PathBuf], options: &Options, progress: &Progress) -> Result<Listing> {
    let mut walk = Walk {
        globs: Globs::new(&options.glob)?,
        progress,
        seen: HashSet::new(),
        inputs: Vec::new(),
        last_inputs: Vec::new(),
        skipped: Vec::new(),
    };
    // Sorted, so that where sources overlap, their order does not decide a file's source name.
    let mut roots = sources.iter().map(|source| resolve(source)).collect::<Result<Vec<_>>>()?;
    roots.sort();
    for root in &roots {
        walk.add_source(root)?;
    }
    Ok(walk.finish())
}

/// The absolute path. A link to a file keeps its own name, which says more than its target's.
fn resolve(source: &Path) -> Result<PathBuf> {
    if is_stream(source) {
        return Ok(source.to_owned());
    }
    let resolved = || {
        let path = std::path::absolute(source)?;
        if path.metadata()?.is_file()
            && let Some(folder) = path.parent()
            && let Some(name) = path.file_name()
        {
            return Ok(folder.canonicalize()?.join(name));
        }
        path.canonicalize()
    };
    resolved().with_context(|| format!("cannot open {}", source.display()))
}

struct Walk<'a> {
    globs: Globs,
    progress: &'a Progress,
    /// The folders walked so far, by their real paths, so that links cannot lead in a circle.
    seen: HashSet<PathBuf>,
    inputs: Vec<Input>,
    /// See `FolderInput::comes_last`.
    last_inputs: Vec<Input>,
    skipped: Vec<Skipped>,
}

/// A folder that is being walked.
struct Visit<'a> {
    /// The source that it lies in.
    root: &'a Path,
    path: &'a Path,
    /// The names that lead down to it from the source, from which its files' source is named.
    names: &'a [String],
}

impl Walk<'_> {
    fn add_source(&mut self, path: &Path) -> Result<()> {
        if is_stream(path) {
            self.inputs.push(Input {
                path: path.to_owned(),
                source: "input".to_owned(),
                size: 0,
                stamp: nanoseconds(SystemTime::now()),
            });
            return Ok(());
        }
        let meta = path.metadata().with_context(|| format!("cannot open {}", path.display()))?;
        if !meta.is_dir() {
            self.add_file(path.to_owned(), &top_names(path.parent().unwrap_or(path)), &meta);
        } else if let Some(Folder::Input(input)) = formats::recognise_folder(path, true) {
            self.seen.insert(path.to_owned());
            self.add_folder_input(path, input);
        } else {
            self.add_folder(&Visit { root: path, path, names: &top_names(path) })?;
        }
        Ok(())
    }

    fn add_folder(&mut self, folder: &Visit) -> Result<()> {
        let real_path = folder.path.canonicalize().unwrap_or_else(|_| folder.path.to_owned());
        if !self.seen.insert(real_path) {
            return Ok(());
        }
        match formats::recognise_folder(folder.path, false) {
            Some(Folder::Input(input)) => self.add_folder_input(folder.path, input),
            Some(Folder::Within(path)) => self.add_folder(&Visit { path: &path, ..*folder })?,
            Some(Folder::Ignored) => {}
            None => self.add_entries(folder)?,
        }
        Ok(())
    }

    fn add_entries(&mut self, folder: &Visit) -> Result<()> {
        let entries = match sorted_entries(folder.path) {
            Ok(entries) => entries,
            Err(error) => {
                self.skip(folder.path, error);
                return Ok(());
            }
        };
        let is_undelivered = folder.path != folder.root
            && folder.path.ends_with("tmp")
            && folder.path.parent().is_some_and(is_maildir);
        for (path, meta) in entries.chunks(ENTRIES_PER_ROUND).flat_map(paths_and_metadata) {
            self.progress.check()?;
            if meta.as_ref().is_ok_and(Metadata::is_dir) {
                self.add_subfolder(folder, &path)?;
                continue;
            }
            if self.globs.leaves_out(&path, folder.root) {
                continue;
            }
            match meta {
                Err(error) => self.skip(&path, error),
                Ok(meta) if !meta.is_file() => self.skip(&path, "a pipe, socket or device"),
                Ok(_) if is_undelivered => self.skip(&path, names::UNDELIVERED),
                Ok(meta) => match names::reason_to_skip(&file_name(&path)) {
                    Some(reason) => self.skip(&path, reason),
                    None => self.add_file(path, folder.names, &meta),
                },
            }
        }
        Ok(())
    }

    fn add_subfolder(&mut self, parent: &Visit, path: &Path) -> Result<()> {
        let name = file_name(path);
        let relative = path.strip_prefix(parent.root).unwrap_or(path);
        if names::is_tool_folder(&name)
            || self.globs.excludes(relative)
            || names::is_own_index(path)
        {
            return Ok(());
        }
        // The subfolders of a Maildir have names that start with a dot.
        if name.starts_with('.') && !is_maildir(path) {
            self.skip(path, "a hidden folder; name it to read it");
            return Ok(());
        }
        let mut names = parent.names.to_vec();
        names.push(name);
        self.add_folder(&Visit { root: parent.root, path, names: &names })
    }

    fn add_file(&mut self, path: PathBuf, folders: &[String], meta: &Metadata) {
        let folders: Vec<&str> = folders.iter().map(String::as_str).collect();
        let source = names::folder_source(&folders, &file_name(&path));
        self.inputs.push(Input { path, source, size: meta.len(), stamp: file_stamp(meta) });
    }

    fn add_folder_input(&mut self, path: &Path, folder: FolderInput) {
        let FolderInput { source, size, modified, comes_last } = folder;
        let list = if comes_last { &mut self.last_inputs } else { &mut self.inputs };
        list.push(Input { path: path.to_owned(), source, size, stamp: modified });
    }

    fn skip(&mut self, path: &Path, reason: impl ToString) {
        self.skipped.push(Skipped { path: path.display().to_string(), reason: reason.to_string() });
    }

    fn finish(self) -> Listing {
        let Self { mut inputs, mut last_inputs, mut skipped, .. } = self;
        for list in [&mut inputs, &mut last_inputs] {
            list.sort_by(|a, b| a.path.cmp(&b.path));
            list.dedup_by(|a, b| a.path.as_os_str() == b.path.as_os_str());
        }
        // A hidden file that was also named as a source is read after all.
        skipped.retain(|skipped| {
            let path = Path::new(&skipped.path);
            inputs.binary_search_by(|input| input.path.as_path().cmp(path)).is_err()
        });
        skipped.sort();
        inputs.append(&mut last_inputs);
        Listing { inputs, skipped }
    }
}

/// Links come last, so that a folder is found under its own name where it can be.
fn sorted_entries(folder: &Path) -> io::Result<Vec<DirEntry>> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_cached_key(|entry| (is_link(entry), entry.file_name()));
    Ok(entries)
}

/// Every command that names a large Maildir waits for this, so all cores share it.
fn paths_and_metadata(entries: &[DirEntry]) -> Vec<(PathBuf, io::Result<Metadata>)> {
    let look_at = |entry: &DirEntry| {
        let path = entry.path();
        let meta = if is_link(entry) { path.metadata() } else { entry.metadata() };
        (path, meta)
    };
    if entries.len() < MIN_ENTRIES_FOR_THREADS {
        return entries.iter().map(look_at).collect();
    }
    entries.par_iter().map(look_at).collect()
}

fn is_link(entry: &DirEntry) -> bool {
    entry.file_type().is_ok_and(|kind| kind.is_symlink())
}

fn is_maildir(folder: &Path) -> bool {
    folder.join("cur").is_dir() || folder.join("new").is_dir()
}

/// The names that lead to a folder that the user named: its own, after its Maildir's if it is part
/// of one.
fn top_names(folder: &Path) -> Vec<String> {
    let name = file_name(folder);
    match folder.parent() {
        Some(maildir) if names::is_maildir_part(&name) => vec![file_name(maildir), name],
        _ => vec![name],
    }
}

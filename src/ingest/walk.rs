//! Finding the files under the sources, without opening any.

use std::collections::HashSet;
use std::fs::{self, DirEntry, Metadata};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};

use super::formats::mail::public_inbox;
use super::names::{self, Globs};
use super::{Input, Listing, Options, is_stream};
use crate::document::Skipped;
use crate::progress::Progress;

/// Lists the files that the sources name or hold. A missing source is an error.
pub fn list(sources: &[PathBuf], options: &Options, progress: &Progress) -> Result<Listing> {
    let globs = Globs::new(&options.glob)?;
    let mut walk = Walk { globs, progress, seen: HashSet::new(), listing: Listing::default() };
    // Sorted, so that where sources overlap, their order does not decide a file's source name.
    let mut roots = sources.iter().map(|source| resolve(source)).collect::<Result<Vec<_>>>()?;
    roots.sort();
    for root in &roots {
        walk.source(root)?;
    }
    let mut listing = walk.listing;
    listing.inputs.sort_by(|a, b| a.path.cmp(&b.path));
    listing.inputs.dedup_by(|a, b| a.path == b.path);
    let is_input = |path: &str| {
        listing.inputs.binary_search_by(|input| input.path.as_path().cmp(Path::new(path))).is_ok()
    };
    listing.skipped.retain(|skipped| !is_input(&skipped.path));
    listing.skipped.sort();
    Ok(listing)
}

/// The absolute path. A link to a file keeps its own name, which says more than its target's.
fn resolve(source: &Path) -> Result<PathBuf> {
    if is_stream(source) {
        return Ok(source.to_owned());
    }
    let resolved = || {
        let path = std::path::absolute(source)?;
        match (path.metadata()?.is_file(), path.parent(), path.file_name()) {
            (true, Some(folder), Some(name)) => Ok(folder.canonicalize()?.join(name)),
            _ => path.canonicalize(),
        }
    };
    resolved().with_context(|| format!("cannot open {}", source.display()))
}

fn nanoseconds(time: SystemTime) -> i64 {
    match time.duration_since(UNIX_EPOCH) {
        Ok(after) => after.as_nanos() as i64,
        Err(before) => (before.duration().as_nanos() as i64).wrapping_neg(),
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The names that lead to a folder that the user named: its own, after its Maildir's if it is part
/// of one.
fn top_folders(folder: &Path) -> Vec<String> {
    match (name_of(folder), folder.parent()) {
        (name, Some(maildir)) if name == "cur" || name == "new" => vec![name_of(maildir), name],
        (name, _) => vec![name],
    }
}

fn is_maildir(folder: &Path) -> bool {
    folder.join("cur").is_dir() || folder.join("new").is_dir()
}

struct Walk<'a> {
    globs: Globs,
    progress: &'a Progress,
    /// The folders walked so far, by their real paths, so that links cannot lead in a circle.
    seen: HashSet<PathBuf>,
    listing: Listing,
}

impl Walk<'_> {
    fn source(&mut self, path: &Path) -> Result<()> {
        if is_stream(path) {
            let (source, modified) = ("input".to_owned(), nanoseconds(SystemTime::now()));
            self.listing.inputs.push(Input { path: path.to_owned(), source, size: 0, modified });
            return Ok(());
        }
        let meta = path.metadata().with_context(|| format!("cannot open {}", path.display()))?;
        if meta.is_dir() {
            return self.folder(path, path, &top_folders(path));
        }
        self.add(path.to_owned(), &top_folders(path.parent().unwrap_or(path)), &meta);
        Ok(())
    }

    fn add(&mut self, path: PathBuf, folders: &[String], meta: &Metadata) {
        let folders: Vec<&str> = folders.iter().map(String::as_str).collect();
        let source = names::folder_source(&folders, &name_of(&path));
        let modified = meta.modified().map_or(0, nanoseconds);
        self.listing.inputs.push(Input { path, source, size: meta.len(), modified });
    }

    fn add_repository(&mut self, path: &Path) {
        let files = public_inbox::changing_files(path);
        let is_inbox = |name: &String| name != "git" && !public_inbox::is_epoch(name);
        let inbox = path.ancestors().map(name_of).find(is_inbox).unwrap_or_default();
        self.listing.inputs.push(Input {
            path: path.to_owned(),
            source: names::folder_source(&[inbox.trim_end_matches(".git")], ""),
            size: files.iter().map(Metadata::len).sum(),
            modified: files.iter().flat_map(Metadata::modified).map(nanoseconds).max().unwrap_or(0),
        });
    }

    fn skip(&mut self, path: &Path, reason: impl ToString) {
        let (path, reason) = (path.display().to_string(), reason.to_string());
        self.listing.skipped.push(Skipped { path, reason });
    }

    fn folder(&mut self, root: &Path, folder: &Path, folders: &[String]) -> Result<()> {
        if !self.seen.insert(folder.canonicalize().unwrap_or_else(|_| folder.to_owned())) {
            return Ok(());
        }
        if public_inbox::is_repository(folder) {
            if folder == root || public_inbox::is_epoch(&name_of(folder)) {
                self.add_repository(folder);
            }
            return Ok(());
        } else if public_inbox::is_inbox(folder) {
            return self.folder(root, &folder.join("git"), folders);
        }
        let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<DirEntry>, _>>);
        let mut entries = match entries {
            Ok(entries) => entries,
            Err(error) => {
                self.skip(folder, error);
                return Ok(());
            }
        };
        // Links come last, so that a folder is found under its own name where it can be.
        let is_link = |entry: &DirEntry| entry.file_type().is_ok_and(|kind| kind.is_symlink());
        entries.sort_by_cached_key(|entry| (is_link(entry), entry.file_name()));
        let undelivered =
            folder != root && folder.ends_with("tmp") && folder.parent().is_some_and(is_maildir);
        for entry in entries {
            self.progress.check()?;
            let path = entry.path();
            let name = name_of(&path);
            let relative = || path.strip_prefix(root).unwrap_or(&path);
            match if is_link(&entry) { path.metadata() } else { entry.metadata() } {
                Ok(meta) if meta.is_dir() => {
                    if names::is_tool_folder(&name)
                        || self.globs.excludes(relative())
                        || path.join("buckshot-index").is_file()
                    {
                        continue;
                    } else if name.starts_with('.') && !is_maildir(&path) {
                        self.skip(&path, "a hidden folder; name it to read it");
                    } else {
                        self.folder(root, &path, &[folders, &[name]].concat())?;
                    }
                }
                _ if self.globs.excludes(relative()) || !self.globs.includes(relative()) => {}
                Ok(meta) if !meta.is_file() => self.skip(&path, "a pipe, socket or device"),
                Ok(_) if undelivered => self.skip(&path, names::UNDELIVERED),
                Ok(meta) => match names::housekeeping(&name) {
                    Some(reason) => self.skip(&path, reason),
                    None => self.add(path, folders, &meta),
                },
                Err(error) => self.skip(&path, error),
            }
        }
        Ok(())
    }
}

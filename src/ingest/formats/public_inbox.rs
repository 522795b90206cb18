//! public-inbox archives: git repositories in which each commit adds a message, read through the
//! installed `git`.

use std::collections::HashSet;
use std::fs::{self, Metadata};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::Context;

use crate::ingest::fault::Fault;
use crate::ingest::input::nanoseconds;
use crate::ingest::names;
use crate::ingest::reader::{
    Folder, FolderInput, Item, Member, MemberVisitor, OnDisk, OriginalRequest, Output, Reader,
    Recognition,
};

/// Lists the files that each commit adds or changes, whatever the user's own settings for git say.
const LOG_ARGUMENTS: [&str; 10] = [
    "log",
    "--branches",
    "--root",
    "--raw",
    "--no-abbrev",
    "--no-renames",
    "--no-show-signature",
    "--no-color",
    "--diff-filter=AM",
    "--format=",
];

/// A message is added as the first of these files, and withdrawn by adding it again as the second.
const ADDED: &str = "m";
const WITHDRAWN: &str = "d";

struct Change {
    /// The object id of the message.
    id: String,
    is_added: bool,
}

/// One repository. Its messages are its members, each named by its object id.
pub struct PublicInbox {
    repository: PathBuf,
}

impl Reader for PublicInbox {
    fn recognise(item: &mut Item) -> Result<Recognition<Self>, Fault> {
        if let OnDisk::Folder(folder) = item.on_disk
            && is_repository(folder)
        {
            return Ok(Recognition::Yes(Self { repository: folder.to_owned() }));
        }
        Ok(Recognition::No)
    }

    fn recognise_folder(folder: &Path, is_source: bool) -> Option<Folder> {
        if is_repository(folder) {
            // Any other repository that the walk comes across is a program's data.
            let is_wanted = is_source || is_epoch(&names::file_name(folder));
            Some(if is_wanted { Folder::Input(as_input(folder)) } else { Folder::Ignored })
        } else if folder.join("inbox.lock").is_file() && folder.join("git").is_dir() {
            // This is a whole inbox, whose other files are public-inbox's own indexes.
            Some(Folder::Within(folder.join("git")))
        } else {
            None
        }
    }

    fn read(&self, _: Item, output: &dyn Output) -> Result<(), Fault> {
        let ids = self.message_ids()?;
        output.members(None, Box::new(|visit| self.visit(&ids, visit)))
    }

    fn original(&self, _: Item, request: &mut dyn OriginalRequest) -> Result<(), Fault> {
        let ids = request.members();
        self.visit(&ids, &mut |member| request.offer(member))
    }
}

impl PublicInbox {
    fn git(&self) -> Command {
        let mut command = Command::new("git");
        command.arg("--git-dir").arg(&self.repository).stdin(Stdio::null());
        // A partial clone would otherwise go to the network for what it lacks.
        command.env("GIT_NO_LAZY_FETCH", "1");
        command
    }

    /// The object ids of the messages that have not been withdrawn, newest first.
    fn message_ids(&self) -> Result<Vec<String>, Fault> {
        let changes = self.changes(&[ADDED, WITHDRAWN])?;
        if changes.is_empty() {
            let reason = "a git repository that holds no public-inbox messages";
            return Err(Fault::Unsupported(reason.to_owned()));
        }
        // Only the newest epoch is written to, so that is where a message of this one is withdrawn.
        let mut seen = HashSet::new();
        for repository in later_epochs(&self.repository) {
            // An epoch that cannot be read is named when its own turn comes.
            let withdrawals = Self { repository }.changes(&[WITHDRAWN]).unwrap_or_default();
            seen.extend(withdrawals.into_iter().map(|change| change.id));
        }
        let mut ids = Vec::new();
        for Change { id, is_added } in changes {
            let is_newest = seen.insert(id.clone());
            if is_newest && is_added {
                ids.push(id);
            }
        }
        Ok(ids)
    }

    /// What the commits that write one of these files do, newest first.
    fn changes(&self, files: &[&str]) -> Result<Vec<Change>, Fault> {
        let log = self.git().args(LOG_ARGUMENTS).output();
        let log = log.context("a public-inbox archive, which needs `git`")?;
        if !log.status.success() {
            let complaint = String::from_utf8_lossy(&log.stderr);
            return Err(Fault::damaged(format!("git cannot read it: {}", complaint.trim())));
        }
        let mut changes = Vec::new();
        for line in String::from_utf8_lossy(&log.stdout).lines() {
            let words: Vec<&str> = line.split_whitespace().collect();
            if let [_, _, _, id, _, file] = words[..]
                && files.contains(&file)
            {
                changes.push(Change { id: id.to_owned(), is_added: file == ADDED });
            }
        }
        Ok(changes)
    }

    fn visit(&self, ids: &[String], visit: &mut MemberVisitor) -> Result<(), Fault> {
        // A file and not a pipe, so that git never waits for us to read while we wait to write.
        let mut request = tempfile::tempfile()?;
        request.write_all(ids.join("\n").as_bytes())?;
        request.rewind()?;
        let mut command = self.git();
        command.args(["cat-file", "--batch", "--buffer"]);
        command.stdin(request).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().context("cannot run git")?;
        let objects = BufReader::new(child.stdout.take().context("git gave no output")?);
        let size = changing_files(&self.repository).iter().map(Metadata::len).sum();
        // This closes git's output, so that git ends even if it had more to say.
        let visited = visit_objects(objects, ids, size, visit);
        child.wait()?;
        visited
    }
}

/// Reads what `git cat-file --batch` prints: a line with each object's id, type and size, then the
/// object and a line ending.
fn visit_objects(
    mut objects: impl BufRead,
    ids: &[String],
    repository_size: u64,
    visit: &mut MemberVisitor,
) -> Result<(), Fault> {
    for (id, count) in ids.iter().zip(1..) {
        let mut line = String::new();
        if objects.read_line(&mut line)? == 0 {
            return Err(Fault::damaged("git stopped early"));
        }
        let path = id.clone();
        let reaches = repository_size / ids.len() as u64 * count;
        let Some(size) = line.split_whitespace().nth(2).and_then(|size| size.parse().ok()) else {
            let content = Err(Fault::damaged("missing from the repository"));
            visit(Member { path, size: 0, reaches, content })?;
            continue;
        };
        let mut content = objects.by_ref().take(size);
        visit(Member { path, size, reaches, content: Ok(&mut content) })?;
        // Pass over what the visitor left unread, and the line ending.
        content.set_limit(content.limit() + 1);
        io::copy(&mut content, &mut io::sink())?;
    }
    Ok(())
}

/// Whether a folder is a bare git repository.
fn is_repository(folder: &Path) -> bool {
    folder.join("HEAD").is_file() && folder.join("objects").is_dir() && folder.join("refs").is_dir()
}

/// Whether a repository is named as public-inbox names its epochs: `0.git`, `1.git` and so on.
fn is_epoch(name: &str) -> bool {
    epoch_number(name).is_some()
}

fn epoch_number(name: &str) -> Option<u32> {
    name.trim_end_matches(".git").parse().ok()
}

/// The epochs beside this one that have higher numbers.
fn later_epochs(repository: &Path) -> Vec<PathBuf> {
    let number_of = |path: &Path| epoch_number(&names::file_name(path));
    let Some(own) = number_of(repository) else { return Vec::new() };
    let siblings = repository.parent().and_then(|folder| fs::read_dir(folder).ok());
    let paths = siblings.into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| number_of(path) > Some(own) && is_repository(path)).collect()
}

fn as_input(repository: &Path) -> FolderInput {
    let files = changing_files(repository);
    // A change to a later epoch may withdraw a message from this one.
    let later_files: Vec<Metadata> =
        later_epochs(repository).iter().flat_map(|later| changing_files(later)).collect();
    let times = files.iter().chain(&later_files).flat_map(Metadata::modified);
    // The epochs of the inbox `gardens` are `gardens/git/0.git` and so on.
    let mut folder_names = repository.ancestors().map(names::file_name);
    let inbox = folder_names.find(|name| name != "git" && !is_epoch(name)).unwrap_or_default();
    FolderInput {
        source: names::folder_source(&[inbox.trim_end_matches(".git")], ""),
        size: files.iter().map(Metadata::len).sum(),
        modified: times.map(nanoseconds).max().unwrap_or(0),
        comes_last: false,
    }
}

/// The files that change when a message is added. A repository has only some of them.
fn changing_files(repository: &Path) -> Vec<Metadata> {
    let mut files = Vec::new();
    for folder in ["refs/heads", "objects/pack", "reftable"] {
        let Ok(entries) = fs::read_dir(repository.join(folder)) else { continue };
        files.extend(entries.flatten().filter_map(|entry| entry.metadata().ok()));
    }
    for file in ["packed-refs", "HEAD"] {
        files.extend(repository.join(file).metadata().ok());
    }
    files
}

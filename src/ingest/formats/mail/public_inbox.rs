//! public-inbox archives: git repositories in which each commit adds a message, read through the
//! installed `git`.

use std::collections::HashSet;
use std::fs::{self, Metadata};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::ingest::archive::{Member, Visit};

/// Whether a folder is a bare git repository.
pub fn is_repository(folder: &Path) -> bool {
    folder.join("HEAD").is_file() && folder.join("objects").is_dir() && folder.join("refs").is_dir()
}

/// Whether a repository is named as public-inbox names its epochs: `0.git`, `1.git` and so on.
pub fn is_epoch(name: &str) -> bool {
    name.trim_end_matches(".git").parse::<u32>().is_ok()
}

/// Whether a folder is a whole inbox, whose other files are public-inbox's own indexes.
pub fn is_inbox(folder: &Path) -> bool {
    folder.join("inbox.lock").is_file() && folder.join("git").is_dir()
}

/// The files that change when a message is added.
pub fn changing_files(repository: &Path) -> Vec<Metadata> {
    let entries = ["refs/heads", "objects/pack", "reftable"]
        .into_iter()
        .flat_map(|folder| fs::read_dir(repository.join(folder)))
        .flatten();
    let named =
        ["packed-refs", "HEAD"].into_iter().flat_map(|file| repository.join(file).metadata());
    entries.flatten().flat_map(|entry| entry.metadata()).chain(named).collect()
}

fn git(repository: &Path) -> Command {
    let mut command = Command::new("git");
    command.arg("--git-dir").arg(repository).env("GIT_NO_LAZY_FETCH", "1").stdin(Stdio::null());
    command
}

/// The object ids of the messages that have not been withdrawn, newest first.
pub fn messages(repository: &Path) -> Result<Vec<String>> {
    let log = [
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
    let output =
        git(repository).args(log).output().context("a public-inbox archive, which needs `git`")?;
    ensure!(
        output.status.success(),
        "git cannot read it: {}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    let (mut ids, mut seen) = (Vec::new(), HashSet::new());
    for line in String::from_utf8_lossy(&output.stdout).lines() {
        // A message is added as the file `m`, and withdrawn by adding it again as `d`.
        if let [_, _, _, id, _, path @ ("m" | "d")] =
            line.split_whitespace().collect::<Vec<_>>()[..]
            && seen.insert(id.to_owned())
            && path == "m"
        {
            ids.push(id.to_owned());
        }
    }
    ensure!(!seen.is_empty(), "a git repository that holds no public-inbox messages");
    Ok(ids)
}

/// Visits these messages as members named by their ids. `size` is that of the repository.
pub fn visit(repository: &Path, ids: &[String], size: u64, visit: &mut Visit) -> Result<()> {
    let mut request = tempfile::tempfile()?;
    request.write_all(ids.join("\n").as_bytes())?;
    request.rewind()?;
    let mut command = git(repository);
    command
        .args(["cat-file", "--batch", "--buffer"])
        .stdin(request)
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut child = command.spawn().context("cannot run git")?;
    let mut output = BufReader::new(child.stdout.take().context("git gave no output")?);
    let visited = ids.iter().zip(1..).try_for_each(|(id, count)| {
        let mut line = String::new();
        ensure!(output.read_line(&mut line)? > 0, "git stopped early");
        let (name, reaches) = (id.clone(), size / ids.len() as u64 * count);
        let Some(size) = line.split_whitespace().nth(2).and_then(|size| size.parse().ok()) else {
            return visit(Member {
                name,
                size: 0,
                reaches,
                content: Err(anyhow::anyhow!("missing from the repository")),
            });
        };
        let mut content = output.by_ref().take(size);
        visit(Member { name, size, reaches, content: Ok(&mut content) })?;
        content.set_limit(content.limit() + 1);
        Ok(io::copy(&mut content, &mut io::sink()).map(drop)?)
    });
    // With its output closed, git ends even if it had more to say.
    drop(output);
    child.wait()?;
    visited
}

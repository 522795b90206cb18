//! A Maildir that gets its messages only once all of them have been written.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use foldhash::HashSet;

use super::destination::{AlreadyExists, parent_folder};
use crate::files::{
    TemporaryFolder, create_private_folder, maildir_files, maildir_name, remove_abandoned_folders,
};

/// What is at the path of the export.
#[derive(Clone, Copy)]
enum Target {
    Nothing,
    EmptyFolder,
    Maildir,
}

pub struct MaildirDraft {
    folder: PathBuf,
    target: Target,
    /// The lasting names of the messages that the Maildir has already.
    present: HashSet<String>,
    draft: TemporaryFolder,
}

impl MaildirDraft {
    /// The folder must be new or empty, or else a Maildir that `may_add` allows adding to.
    pub fn new(folder: &Path, may_add: bool) -> anyhow::Result<Self> {
        remove_abandoned_folders(folder);
        let target = if !folder.exists() {
            Target::Nothing
        } else if fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none()) {
            Target::EmptyFolder
        } else {
            ensure!(may_add, AlreadyExists(folder.to_owned()));
            let is_maildir = folder.join("cur").is_dir();
            ensure!(is_maildir, "{} is not a Maildir, so it is left alone", folder.display());
            Target::Maildir
        };
        // The draft must be on the same file system, and a folder that exists may be one of its own.
        let draft_parent = match target {
            Target::Nothing => parent_folder(folder).to_owned(),
            Target::EmptyFolder => folder.to_owned(),
            Target::Maildir => folder.join("tmp"),
        };
        create_private_folder(&draft_parent)?;
        let draft = TemporaryFolder::within(&draft_parent)?;
        Ok(Self { folder: folder.to_owned(), target, present: names_in(folder), draft })
    }

    /// Adds a message, unless the Maildir has one of that name, with whatever flags.
    pub fn add(&self, name: &str, message: &[u8]) -> io::Result<()> {
        if self.present.contains(name) {
            return Ok(());
        }
        let mut options = OpenOptions::new();
        options.write(true).create_new(true).mode(0o600);
        options.open(self.draft.path().join(format!("{name}:2,")))?.write_all(message)
    }

    pub fn deliver(self) -> anyhow::Result<()> {
        let cur = self.folder.join("cur");
        match self.target {
            Target::Nothing | Target::EmptyFolder => {
                create_private_folder(&self.folder)?;
                fs::rename(self.draft.path(), cur)?;
            }
            Target::Maildir => {
                for entry in fs::read_dir(self.draft.path())? {
                    let entry = entry?;
                    fs::rename(entry.path(), cur.join(entry.file_name()))?;
                }
            }
        }
        create_private_folder(&self.folder.join("new"))?;
        create_private_folder(&self.folder.join("tmp"))
    }
}

fn names_in(maildir: &Path) -> HashSet<String> {
    maildir_files(maildir).map(|path| maildir_name(&path)).collect()
}

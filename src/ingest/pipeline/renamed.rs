//! Finding a Maildir's message under the name that a mail program has given it since.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use crate::files::{maildir_files, maildir_name};
use crate::ingest::names;

/// Lists each Maildir once, however many of its messages have been renamed.
#[derive(Default)]
pub struct RenamedFiles {
    /// By Maildir, and then by the lasting part of a name: the file.
    maildirs: HashMap<PathBuf, HashMap<String, PathBuf>>,
}

impl RenamedFiles {
    /// Where the file that had this path is now, if it has moved within its Maildir.
    pub fn find(&mut self, path: &Path) -> Option<PathBuf> {
        let folder = path.parent()?;
        if !names::is_maildir_part(&names::file_name(folder)) || path.exists() {
            return None;
        }
        let maildir = folder.parent()?;
        let list = || maildir_files(maildir).map(|file| (maildir_name(&file), file)).collect();
        let files = self.maildirs.entry(maildir.to_owned()).or_insert_with(list);
        files.get(&maildir_name(path)).cloned()
    }
}

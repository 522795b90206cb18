//! The files of a Maildir, which mail programs rename as messages are seen, answered or flagged.

use std::fs;
use std::path::{Path, PathBuf};

/// The messages that have been delivered to a folder. There are none if it is not a Maildir.
pub fn maildir_files(maildir: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let folders = ["cur", "new"].map(|name| fs::read_dir(maildir.join(name)));
    folders.into_iter().flatten().flatten().flatten().map(|entry| entry.path())
}

/// The part of a message's file name that stays. Flags follow a colon, or a `!` or `;` where the
/// file system allows none, and servers add sizes and numbers after a comma.
pub fn maildir_name(file: &Path) -> String {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.split([':', '!', ';', ',']).next().unwrap_or_default().to_owned()
}

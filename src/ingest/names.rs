//! What paths say: which files to leave alone, and what to call a source.

use std::path::Path;

use anyhow::{Context, Result};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

const COMPRESSED: [&str; 6] = ["gz", "bz2", "xz", "zst", "zstd", "gzip"];

/// A file name's stem and its lower-case extension, looking through `.gz` and the like.
pub fn split(name: &str) -> (&str, String) {
    let mut name = name.rsplit('/').next().unwrap_or(name);
    while let Some((stem, extension)) = name.rsplit_once('.') {
        let extension = extension.to_ascii_lowercase();
        if stem.is_empty() || extension.len() > 8 {
            break;
        } else if !COMPRESSED.contains(&extension.as_str()) {
            return (stem, extension);
        }
        name = stem;
    }
    (name, String::new())
}

/// The title of a file that has none of its own. Standard input has no name to give.
pub fn title(name: &str) -> &str {
    if name == "-" { "" } else { split(name).0 }
}

/// The source of the files in a folder. `folders` leads down to it from the folder or archive that
/// the user named, which comes first.
pub fn folder_source(folders: &[&str], file: &str) -> String {
    let mut folders = folders;
    if let [above @ .., "cur" | "new"] = folders
        && !above.is_empty()
    {
        folders = above;
    } else if file.ends_with(".emlx")
        && let Some(mailbox) = folders.iter().rposition(|folder| folder.ends_with(".mbox"))
    {
        folders = &folders[..=mailbox];
    } else if let [_, below @ .., last] = folders
        && !below.is_empty()
        && !last.contains('.')
        && file.bytes().all(|byte| byte.is_ascii_digit())
    {
        // A news spool keeps rec.gardens in rec/gardens.
        return folders[1..].join(".");
    }
    let name = folders.iter().rev().find(|folder| !is_serial(folder)).or(folders.last());
    let name = name.map_or("", |name| name.trim_start_matches('.'));
    let name = name.strip_suffix(".mbox").or(name.strip_suffix(".sbd")).unwrap_or(name);
    if name.is_empty() { "files" } else { name }.to_owned()
}

/// The source of the documents in a file that holds many: its own name, unless that only gives its
/// place in a series, as `2019-March.txt` and `part-003.jsonl` do.
pub fn file_source<'a>(file: &'a str, folder: &'a str) -> &'a str {
    const FORMATS: [&str; 14] = [
        "mbox", "mbx", "txt", "csv", "tsv", "tab", "json", "jsonl", "ndjson", "xml", "sgm", "sgml",
        "rss", "atom",
    ];
    let (stem, extension) = split(file);
    // Mailboxes are often named for a list or newsgroup, dots and all.
    let whole = file.rsplit('/').next().unwrap_or(file);
    let keeps = !extension.is_empty() && !FORMATS.contains(&extension.as_str());
    let name = if keeps { &whole[..stem.len() + 1 + extension.len()] } else { stem };
    let is_numbered = stem.bytes().rev().take_while(u8::is_ascii_digit).count() >= 2;
    if is_serial(name) || is_numbered || ["mbox", "-", ""].contains(&name) { folder } else { name }
}

/// Whether a name is only a number, a date or a period.
fn is_serial(name: &str) -> bool {
    const WORDS: &str = "january february march april may june july august september october \
        november december jan feb mar apr jun jul aug sep oct nov dec q week of mon part";
    let mut words = name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    name.contains(|c: char| c.is_ascii_digit())
        && words.all(|word| WORDS.split(' ').any(|known| known.eq_ignore_ascii_case(word)))
}

/// Why a file is not worth opening, if its name shows that.
pub fn housekeeping(name: &str) -> Option<&'static str> {
    const MAIL_FILES: [&str; 8] = [
        "maildirfolder",
        "maildirsize",
        "subscriptions",
        "courierimapuiddb",
        "courierimapsubscribed",
        "msgFilterRules.dat",
        "popstate.dat",
        "table_of_contents",
    ];
    if name.starts_with('.') || name.starts_with("~$") {
        Some("a hidden file; name it to read it")
    } else if name.ends_with(".msf")
        || ["dovecot.index", "dovecot.list", "dovecot.mailbox", "dovecot-uid", "dovecot-keywords"]
            .iter()
            .any(|start| name.starts_with(start))
        || MAIL_FILES.contains(&name)
    {
        Some("a mail program's own bookkeeping")
    } else if name.ends_with(".dtd") {
        Some("a DTD, which describes documents but is not one")
    } else {
        None
    }
}

/// Folders that hold a program's data and never documents.
pub fn is_tool_folder(name: &str) -> bool {
    [".git", ".hg", ".svn", ".bzr", ".jj", "_darcs", "CVS", ".notmuch", "__MACOSX"].contains(&name)
}

/// The reason given for a file in a Maildir's `tmp`.
pub const UNDELIVERED: &str = "in a Maildir's tmp folder, so not yet delivered";

/// The `--glob` patterns. They match the end of a path, in whole names and in any letter case.
pub struct Globs {
    include: GlobSet,
    exclude: GlobSet,
}

impl Globs {
    pub fn new(patterns: &[String]) -> Result<Self> {
        let (mut include, mut exclude) = (GlobSetBuilder::new(), GlobSetBuilder::new());
        for pattern in patterns {
            let (set, glob) = match pattern.strip_prefix('!') {
                Some(glob) => (&mut exclude, glob),
                None => (&mut include, pattern.as_str()),
            };
            let glob = glob.trim_start_matches("./").trim_matches('/');
            for glob in [format!("**/{glob}"), format!("**/{glob}/**")] {
                let glob =
                    GlobBuilder::new(&glob).literal_separator(true).case_insensitive(true).build();
                set.add(glob.with_context(|| format!("--glob {pattern}"))?);
            }
        }
        Ok(Self { include: include.build()?, exclude: exclude.build()? })
    }

    pub fn excludes(&self, path: &Path) -> bool {
        !self.exclude.is_empty() && self.exclude.is_match(path)
    }

    pub fn includes(&self, path: &Path) -> bool {
        self.include.is_empty() || self.include.is_match(path)
    }
}

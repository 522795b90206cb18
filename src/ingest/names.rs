//! What paths say: which files to leave alone, and what to call a source.

use std::path::Path;

const COMPRESSION_EXTENSIONS: [&str; 6] = ["gz", "bz2", "xz", "zst", "zstd", "gzip"];

/// The extensions that only name a format. Any other is part of the name, as in `rec.gardens`.
const FORMAT_EXTENSIONS: [&str; 19] = [
    "mbox", "mbx", "txt", "csv", "tsv", "tab", "json", "jsonl", "ndjson", "xml", "sgm", "sgml",
    "rss", "atom", "ris", "nbib", "enw", "bib", "ciw",
];

/// A longer ending than `markdown` is taken for a word of the name.
const MAX_EXTENSION_BYTES: usize = 8;

/// The words that number a file within a series, as in `2019-March` or `Week-of-Mon-20040105`.
const SERIAL_WORDS: &str = "january february march april may june july august september october \
    november december jan feb mar apr jun jul aug sep oct nov dec q week of mon part";

/// The files in which mail programs keep their own records: whole names, and starts of names.
const BOOKKEEPING_NAMES: [&str; 8] = [
    "maildirfolder",
    "maildirsize",
    "subscriptions",
    "courierimapuiddb",
    "courierimapsubscribed",
    "msgFilterRules.dat",
    "popstate.dat",
    "table_of_contents",
];
const BOOKKEEPING_PREFIXES: [&str; 5] =
    ["dovecot.index", "dovecot.list", "dovecot.mailbox", "dovecot-uid", "dovecot-keywords"];

/// The reason given for those files.
pub const BOOKKEEPING: &str = "a mail program's own bookkeeping";

/// The reason given for a file in a Maildir's `tmp`.
pub const UNDELIVERED: &str = "in a Maildir's tmp folder, so not yet delivered";

/// The last name in a path, or nothing.
pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The path of a member of an archive that may itself be a member.
pub fn member_path(outer: Option<&str>, inner: &str) -> String {
    match outer {
        Some(outer) => format!("{outer}/{inner}"),
        None => inner.to_owned(),
    }
}

fn without_folders(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A file name's stem and its lower-case extension, looking through `.gz` and the like.
fn split(name: &str) -> (&str, String) {
    let mut name = without_folders(name);
    while let Some((stem, extension)) = name.rsplit_once('.') {
        if stem.is_empty() || extension.len() > MAX_EXTENSION_BYTES {
            break;
        }
        let extension = extension.to_ascii_lowercase();
        if !COMPRESSION_EXTENSIONS.contains(&extension.as_str()) {
            return (stem, extension);
        }
        name = stem;
    }
    (name, String::new())
}

/// A file name's extension in lower case, looking through `.gz` and the like.
pub fn extension(name: &str) -> String {
    split(name).1
}

/// The title of a file that has none of its own. Standard input has no name to give.
pub fn title(name: &str) -> Option<&str> {
    let stem = split(name).0;
    if name == "-" || stem.is_empty() { None } else { Some(stem) }
}

/// Whether a folder is one of the two in which a Maildir keeps its delivered messages.
pub fn is_maildir_part(name: &str) -> bool {
    name == "cur" || name == "new"
}

/// The source of a file in a folder. `folders` leads down to it from the folder or archive that
/// the user named, which comes first.
pub fn folder_source(folders: &[&str], file: &str) -> String {
    if let [above @ .., last] = folders
        && !above.is_empty()
        && is_maildir_part(last)
    {
        return source_from(above);
    }
    // Apple Mail keeps its messages several folders below the mailbox.
    if file.ends_with(".emlx")
        && let Some(mailbox) = folders.iter().rposition(|folder| folder.ends_with(".mbox"))
    {
        return source_from(&folders[..=mailbox]);
    }
    // A news spool keeps the numbered articles of rec.gardens in rec/gardens.
    if let [_, _, .., last] = folders
        && !last.contains('.')
        && file.bytes().all(|byte| byte.is_ascii_digit())
    {
        return folders[1..].join(".");
    }
    source_from(folders)
}

/// The last of the folders that has a real name, without what mail programs add to it.
fn source_from(folders: &[&str]) -> String {
    let named = folders.iter().rev().find(|folder| !is_serial(folder));
    let name = named.or(folders.last()).copied().unwrap_or_default().trim_start_matches('.');
    let name = name.strip_suffix(".mbox").or(name.strip_suffix(".sbd")).unwrap_or(name);
    if name.is_empty() { "files".to_owned() } else { name.to_owned() }
}

/// The source of the documents in a file that holds many: its own name, unless that only gives its
/// place in a series, as `2019-March.txt` and `part-003.jsonl` do.
pub fn file_source<'a>(file: &'a str, folder_source: &'a str) -> &'a str {
    let (stem, extension) = split(file);
    let name = if extension.is_empty() || FORMAT_EXTENSIONS.contains(&extension.as_str()) {
        stem
    } else {
        &without_folders(file)[..stem.len() + ".".len() + extension.len()]
    };
    let is_numbered = stem.bytes().rev().take_while(u8::is_ascii_digit).count() >= 2;
    let says_nothing = ["mbox", "_chat", "-", ""].contains(&name);
    if is_serial(name) || is_numbered || says_nothing { folder_source } else { name }
}

/// Whether a name is only a number, a date or a period.
fn is_serial(name: &str) -> bool {
    let is_serial_word =
        |word: &str| SERIAL_WORDS.split(' ').any(|known| known.eq_ignore_ascii_case(word));
    let mut words = name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    name.contains(|c: char| c.is_ascii_digit()) && words.all(is_serial_word)
}

/// Why a file is not worth opening, if its name shows that.
pub fn reason_to_skip(name: &str) -> Option<&'static str> {
    let is_bookkeeping = name.ends_with(".msf")
        || BOOKKEEPING_NAMES.contains(&name)
        || BOOKKEEPING_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
    // Office programs mark an open document with a file whose name starts with `~$`.
    if name.starts_with('.') || name.starts_with("~$") {
        Some("a hidden file; name it to read it")
    } else if is_bookkeeping {
        Some(BOOKKEEPING)
    } else if name.ends_with(".dtd") {
        Some("a DTD, which describes documents but is not one")
    } else {
        None
    }
}

/// Whether a folder holds a program's data and never documents.
pub fn is_tool_folder(name: &str) -> bool {
    [".git", ".hg", ".svn", ".bzr", ".jj", "_darcs", "CVS", ".notmuch", "__MACOSX"].contains(&name)
}

/// Whether a folder is one of our own indexes, which are never read as sources.
pub fn is_own_index(folder: &Path) -> bool {
    folder.join("buckshot-index").is_file()
}

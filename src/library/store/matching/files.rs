//! Telling which file of an index is one that was seen before, under whatever name.

use std::cmp::Reverse;
use std::ffi::OsString;
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::documents::{Candidate, Certainty, combine, describe_records};
use crate::browse::Sketch;
use crate::document::Row;
use crate::index::{Damaged, DocumentReader, FileRecord, Index, link_hash, place_hash};
use crate::ingest::Input;

/// The error of an overlap that is estimated from this many texts is below a tenth.
const TEXTS_SKETCHED: usize = 32;
/// A table in the same place is the same table if this share of its texts is left. Unrelated
/// tables share next to none.
const MIN_TEXTS_LEFT: f32 = 0.25;
/// Without anything else to go by, more than this share of the texts must be the same.
const MOST_TEXTS: f32 = 0.5;
/// A text that more files than this have says nothing about any, and comparing them is quadratic.
const MAX_FILES_WITH_TEXT: usize = 64;

/// A file, or a member of an archive, that holds documents other than messages. The store holds
/// this form.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileDescription {
    path: OsString,
    /// A hash of the path and the member's name. Like the next two, it is 0 if unknown.
    place: u64,
    /// A hash of the file's inode, which a rename keeps.
    inode: u64,
    /// A hash of its name and its folder's inode, which a rename of any folder keeps.
    name_in_folder: u64,
    is_one_document: bool,
    texts: Sketch,
    /// The places of the other files that had its texts. They are copies, and not it under a new name.
    copies: Vec<u64>,
    /// Where it was before it was recognised by its texts alone, which may have been a copy's.
    former_place: u64,
    /// Whether it has been seen to be missing. A new file at its path then need not be an edit of it.
    is_absent: bool,
}

/// A file of the index.
pub struct IndexedFile {
    pub description: FileDescription,
    /// In reading order.
    pub documents: Vec<Candidate>,
    /// Whether it is on disk as the index has it, so that what it says is the latest news.
    pub is_current: bool,
}

/// Why a file is taken for a known one, the best reason first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Unmoved,
    Returned,
    Renamed,
    SameTexts,
    /// These three are files of one document, which an edit may change altogether.
    EditedInPlace,
    EditedAtPath,
    EditedInRenamedFolder,
    /// It has the known file's place or inode, but other texts.
    Replaced,
}

impl Reason {
    pub fn certainty(self) -> Certainty {
        if self == Self::Replaced { Certainty::SamePlace } else { Certainty::SameFile }
    }
}

impl FileDescription {
    /// The description to keep of a known file that turned out to be `file`.
    pub fn updated(&self, file: &IndexedFile, reason: Reason) -> Self {
        if !file.is_current {
            return self.clone();
        }
        let former_place = if reason == Reason::SameTexts { self.place } else { self.former_place };
        Self { former_place, ..file.description.clone() }
    }

    /// The description to keep of a known file that was not found in an index of these sources.
    pub fn missed(&self, sources: &HashSet<PathBuf>) -> Self {
        let path = Path::new(&self.path);
        let was_looked_for = path.ancestors().any(|folder| sources.contains(folder));
        Self { is_absent: self.is_absent || (was_looked_for && !path.exists()), ..self.clone() }
    }

    fn reason_to_be(&self, file: &IndexedFile, files: &IndexedFiles) -> Option<Reason> {
        let other = &file.description;
        let same = |own: u64, others: u64| own != 0 && own == others;
        let same_place = same(self.place, other.place);
        let same_inode = same(self.inode, other.inode);
        let same_name = same(self.name_in_folder, other.name_in_folder);
        if !same_place && self.has_backup_at(Path::new(&other.path)) {
            return None;
        }

        let overlap = self.texts.overlap(&other.texts);
        if overlap.of_smaller() >= MIN_TEXTS_LEFT {
            if same_place {
                return Some(Reason::Unmoved);
            } else if same_inode || same_name {
                return Some(Reason::Renamed);
            } else if same(self.former_place, other.place) {
                return Some(Reason::Returned);
            } else if overlap.of_larger() > MOST_TEXTS && !self.has_copy_in(file, files) {
                return Some(Reason::SameTexts);
            }
        }
        if !same_inode && !same_place && !same_name {
            None
        } else if !self.is_one_document || !other.is_one_document {
            Some(Reason::Replaced)
        } else if same_inode {
            Some(Reason::EditedInPlace)
        } else if self.is_absent {
            Some(Reason::Replaced)
        } else if same_place {
            Some(Reason::EditedAtPath)
        } else {
            Some(Reason::EditedInRenamedFolder)
        }
    }

    /// Editors save by renaming `a.txt` to `a.txt~` or `a.txt.bak`, and writing a new `a.txt`.
    fn has_backup_at(&self, other: &Path) -> bool {
        let (own, others) = (self.path.as_encoded_bytes(), other.as_os_str().as_encoded_bytes());
        others.len() > own.len() && others.starts_with(own) && Path::new(&self.path).is_file()
    }

    /// Whether a file with the same texts is another file beside this one.
    fn has_copy_in(&self, file: &IndexedFile, files: &IndexedFiles) -> bool {
        if self.copies.contains(&file.description.place) {
            return true;
        }
        // An index that is out of date may hold this very file under an earlier name.
        let is_outside_index = !files.by_key.contains_key(&self.place);
        file.is_current && is_outside_index && self.place != 0 && Path::new(&self.path).exists()
    }

    /// The hashes under which files that may be this one are looked up.
    fn keys(&self) -> impl Iterator<Item = u64> {
        let places = [self.place, self.inode, self.name_in_folder, self.former_place];
        places.into_iter().chain(self.texts.hashes().iter().copied()).filter(|&key| key != 0)
    }

    /// How many bytes at the end of their paths are the same.
    fn shared_ending(&self, other: &Self) -> usize {
        let (own, others) = (self.path.as_encoded_bytes(), other.path.as_encoded_bytes());
        own.iter().rev().zip(others.iter().rev()).take_while(|(a, b)| a == b).count()
    }
}

/// The files of an index that hold documents other than messages.
pub struct IndexedFiles {
    pub files: Vec<IndexedFile>,
    /// By each of [`FileDescription::keys`]: the positions of the files that have it.
    by_key: HashMap<u64, Vec<usize>>,
}

impl IndexedFiles {
    /// `rows` are all the documents that are not messages.
    pub fn new(index: &Index, rows: &[Row]) -> Result<Self, Damaged> {
        // A Maildir has a file for each message, and none of them matters here.
        let records = if rows.is_empty() { Vec::new() } else { index.locations().files()? };
        let with_order = |&row: &Row| Ok((index.locations().reading_order(row)?, row));
        let mut ordered: Vec<_> =
            rows.par_iter().map(with_order).collect::<Result<_, Damaged>>()?;
        ordered.par_sort_unstable();
        let files: Vec<IndexedFile> = ordered
            .par_chunk_by(|(a, _), (b, _)| a.is_in_same_file(b))
            .map_init(
                || index.documents().reader(),
                |reader, file| {
                    let rows: Vec<Row> = file.iter().map(|&(_, row)| row).collect();
                    describe_file(index, &records, &rows, reader)
                },
            )
            .collect::<Result<_, Damaged>>()?;

        let mut by_key = HashMap::<u64, Vec<usize>>::default();
        for (position, file) in files.iter().enumerate() {
            for key in file.description.keys() {
                by_key.entry(key).or_default().push(position);
            }
        }
        let mut indexed = Self { files, by_key };
        for position in 0..indexed.files.len() {
            indexed.files[position].description.copies = indexed.copies_of(position);
        }
        Ok(indexed)
    }

    fn copies_of(&self, position: usize) -> Vec<u64> {
        let own = &self.files[position].description;
        let mut copies = Vec::new();
        for other in self.possible_matches(own) {
            let description = &self.files[other].description;
            if other != position && own.texts.overlap(&description.texts).of_larger() > MOST_TEXTS {
                copies.push(description.place);
            }
        }
        copies
    }

    fn possible_matches(&self, description: &FileDescription) -> Vec<usize> {
        let lists = description.keys().filter_map(|key| self.by_key.get(&key));
        let mut positions: Vec<usize> =
            lists.filter(|list| list.len() <= MAX_FILES_WITH_TEXT).flatten().copied().collect();
        positions.sort_unstable();
        positions.dedup();
        positions
    }

    /// For each known file, the position of the file that it is, and why.
    pub fn pair(&self, known: &[FileDescription]) -> Vec<Option<(usize, Reason)>> {
        let mut proposals = Vec::new();
        for (number, description) in known.iter().enumerate() {
            for position in self.possible_matches(description) {
                let file = &self.files[position];
                if let Some(reason) = description.reason_to_be(file, self) {
                    let ending = Reverse(description.shared_ending(&file.description));
                    proposals.push((reason, ending, number, position));
                }
            }
        }
        proposals.sort_unstable();

        let mut found = vec![None; known.len()];
        let mut is_taken = vec![false; self.files.len()];
        for (reason, _, number, position) in proposals {
            // One file is known several times if it has been read in several ways.
            let may_share = reason == Reason::Unmoved || reason == Reason::Replaced;
            if found[number].is_none() && (may_share || !is_taken[position]) {
                found[number] = Some((position, reason));
                is_taken[position] = true;
            }
        }
        found
    }
}

/// `rows` are the documents of one file or member, in reading order.
fn describe_file(
    index: &Index,
    records: &[FileRecord],
    rows: &[Row],
    reader: &mut DocumentReader,
) -> Result<IndexedFile, Damaged> {
    let location = index.locations().first(rows[0])?;
    let record = records.get(location.file.index()).ok_or(Damaged)?;
    let member = index.locations().member_name(location.member)?;
    let path = Path::new(&record.path);
    let documents = describe_records(index, rows, reader)?;
    let mut description = FileDescription {
        path: record.path.clone(),
        // A stream has no size, and its path is that of every other stream.
        place: if record.size == 0 { 0 } else { place_hash(path, member) },
        inode: 0,
        name_in_folder: 0,
        is_one_document: rows.len() == 1,
        texts: Sketch::of(TEXTS_SKETCHED, documents.iter().map(|document| document.text)),
        copies: Vec::new(),
        former_place: 0,
        is_absent: false,
    };

    let metadata =
        path.metadata().ok().filter(|metadata| Input::is_unchanged(metadata, record.stamp));
    if let Some(metadata) = &metadata {
        let member = link_hash(member);
        description.inode = inode_hash(metadata, member).unwrap_or(0);
        if let Some(Ok(folder)) = path.parent().map(Path::metadata) {
            let name = xxh3_64(path.file_name().unwrap_or_default().as_encoded_bytes());
            description.name_in_folder = inode_hash(&folder, combine(&[name, member])).unwrap_or(0);
        }
    }
    Ok(IndexedFile { description, documents, is_current: metadata.is_some() })
}

/// Inode numbers are used again, so one counts only where the file system says when it was created.
fn inode_hash(metadata: &Metadata, part: u64) -> Option<u64> {
    let created = metadata.created().ok()?.duration_since(UNIX_EPOCH).ok()?.as_nanos();
    Some(combine(&[metadata.ino(), created as u64, part]))
}

//! Passing ids on to documents that have changed, or whose index was deleted.

use std::path::Path;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::document::MergedDocument;
use super::taken::TakenKeys;
use super::{Earlier, Today};
use crate::document::{Kind, Row};
use crate::index::{Damaged, Facts, FileRecord, Index, key_of, place_hash};

/// A plain file's id, with what the file is recognised by. The user's store holds this form.
#[derive(Debug, Serialize, Deserialize)]
pub struct FileIdentity {
    pub id: String,
    place: u64,
    bytes: u64,
}

/// Keeps the ids of plain files outside their index.
pub trait IdMemory: Sync {
    /// The ids of every collection, the latest first.
    fn recall(&self) -> Vec<FileIdentity>;
    fn remember(&self, index: &Index);
}

/// The ids that were made for the plain files of an index.
pub fn file_identities(index: &Index) -> Result<Vec<FileIdentity>, Damaged> {
    if !index.is_outdated() && !index.about().has_plain_files {
        return Ok(Vec::new());
    }
    let records = index.locations().files()?;
    let mut files = Vec::new();
    for &row in index.live() {
        let facts = index.documents().facts(row)?;
        if facts.is(Kind::File) && facts.own_id == 0 {
            let (place, bytes) = place_and_bytes(index, &records, row)?;
            files.push(FileIdentity { id: index.documents().id(row)?.to_owned(), place, bytes });
        }
    }
    Ok(files)
}

/// What a document may have in common with an earlier one, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Link {
    /// The same bytes in the same file, which are now read in another way.
    Unchanged { place: u64, bytes: u64, own_id: u64 },
    /// The same bytes in another file.
    Moved { bytes: u64, own_id: u64 },
    /// A record with the same text in the same file, as after adding a column.
    SameText { place: u64, text: u64, own_id: u64 },
    /// A record in the same file with the same own id, or without one the same heading.
    SameName { place: u64, name: u64 },
    /// A whole file at the same path.
    SameFile { place: u64, own_id: u64 },
}

/// One for each kind of [`Link`], in their order.
type Links = [Option<Link>; 5];

fn file_links(place: u64, bytes: u64, own_id: u64) -> Links {
    [
        Some(Link::Unchanged { place, bytes, own_id }),
        Some(Link::Moved { bytes, own_id }),
        None,
        None,
        Some(Link::SameFile { place, own_id }),
    ]
}

fn links(facts: &Facts, place: u64, bytes: u64, text: u64) -> Links {
    let own_id = facts.own_id;
    if facts.is(Kind::File) {
        return file_links(place, bytes, own_id);
    }
    let mut links = [
        Some(Link::Unchanged { place, bytes, own_id }),
        Some(Link::Moved { bytes, own_id }),
        None,
        None,
        None,
    ];
    if facts.is(Kind::Record) {
        links[2] = Some(Link::SameText { place, text, own_id });
        if own_id != 0 {
            links[3] = Some(Link::SameName { place, name: own_id });
        } else if facts.subject_words > 0 {
            links[3] = Some(Link::SameName { place, name: facts.heading() });
        }
    }
    links
}

/// Gives documents that have no id those of earlier documents that are gone.
pub fn inherit_ids(
    documents: &mut [MergedDocument],
    taken_keys: &mut TakenKeys,
    today: &Today,
    last: Option<Earlier>,
    memory: Option<&dyn IdMemory>,
) -> Result<(), Damaged> {
    let mut heirs: Vec<&mut MergedDocument> =
        documents.iter_mut().filter(|document| !document.has_id()).collect();
    if heirs.is_empty() {
        return Ok(());
    }

    let mut earlier = match last {
        Some(last) => gone_documents(last, taken_keys)?,
        None => Vec::new(),
    };
    let is_file = |heir: &&mut MergedDocument| today.store.facts(heir.copy).is(Kind::File);
    if earlier.is_empty() {
        heirs.retain(is_file);
    }
    if let Some(memory) = memory
        && heirs.iter().any(is_file)
    {
        let remembered = memory.recall().into_iter();
        earlier.extend(remembered.map(|file| (file.id, file_links(file.place, file.bytes, 0))));
    }
    if earlier.is_empty() {
        return Ok(());
    }

    // Documents that are linked alike take the earlier ids in reading order.
    heirs.sort_by_key(|heir| {
        let location = today.location(heir);
        (location.file, location.start)
    });
    let mut texts = today.store.reader();
    let mut heirs_by_link = HashMap::<Link, Vec<usize>>::default();
    for (position, heir) in heirs.iter().enumerate().rev() {
        let (path, member) = today.place(heir);
        let place = place_hash(path, member);
        let text = texts.text_hash(heir.copy)?;
        let links = links(today.store.facts(heir.copy), place, today.location(heir).hash, text);
        for link in links.into_iter().flatten() {
            heirs_by_link.entry(link).or_default().push(position);
        }
    }
    for kind in 0..Links::default().len() {
        for (id, links) in &earlier {
            let Some(linked) = links[kind].and_then(|link| heirs_by_link.get_mut(&link)) else {
                continue;
            };
            while !taken_keys.contains(key_of(id))
                && let Some(position) = linked.pop()
            {
                if !heirs[position].has_id() {
                    heirs[position].set_id(id);
                    taken_keys.insert(key_of(id));
                }
            }
        }
    }
    Ok(())
}

/// The documents of the last commit whose ids are free, in reading order.
fn gone_documents(
    Earlier { index, rows: old_rows }: Earlier,
    taken_keys: &TakenKeys,
) -> Result<Vec<(String, Links)>, Damaged> {
    let mut rows = Vec::new();
    for &row in old_rows {
        if !taken_keys.contains(index.key(row)) {
            rows.push((index.locations().reading_order(row)?, row));
        }
    }
    if rows.is_empty() {
        return Ok(Vec::new());
    }
    rows.sort_unstable();

    let records = index.locations().files()?;
    let mut texts = index.documents().reader();
    let mut gone = Vec::new();
    for (_, row) in rows {
        let (place, bytes) = place_and_bytes(index, &records, row)?;
        let links = links(index.documents().facts(row)?, place, bytes, texts.text_hash(row)?);
        gone.push((index.documents().id(row)?.to_owned(), links));
    }
    Ok(gone)
}

fn place_and_bytes(index: &Index, records: &[FileRecord], row: Row) -> Result<(u64, u64), Damaged> {
    let location = index.locations().first(row)?;
    let record = records.get(location.file.index()).ok_or(Damaged)?;
    let member = index.locations().member_name(location.member)?;
    Ok((place_hash(Path::new(&record.path), member), location.hash))
}

//! Threading records, which join only the thread that they name and that of their parent.

use foldhash::{HashMap, HashSet};

use super::DisjointSets;
use crate::document::Kind;
use crate::index::{Damaged, Facts, FileId, Location, MemberId, Store};

/// A table numbers its threads from one, so another table has the same numbers. Ids that are unique
/// across files, such as times and the ids of large sites, have at least this many digits...
const MIN_UNIQUE_DIGITS: usize = 10;
/// ...or this many characters, if there are letters among them.
const MIN_UNIQUE_CHARACTERS: usize = 6;

/// A record that names a thread.
pub struct ThreadedRecord<'a> {
    /// Its number in the sets.
    pub member: u32,
    pub facts: &'a Facts,
    pub location: &'a Location,
}

pub fn is_threaded_record(facts: &Facts) -> bool {
    facts.root != 0 && !facts.is(Kind::Message)
}

/// A file of records, which may lie in an archive.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Table(FileId, MemberId);

impl Table {
    pub fn of(location: &Location) -> Self {
        Self(location.file, location.member)
    }
}

/// Where the name of a thread holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Scope {
    Collection,
    Table(Table),
    /// Among records with this title, as when a table is split over several files.
    Title(u32),
}

/// Joins the records, and gives the hashes of the names that more than one thread has, sorted.
pub fn join_records(
    records: &[ThreadedRecord],
    settled_tables: &HashSet<Table>,
    store: &Store,
    sets: &mut DisjointSets,
) -> Result<Vec<u64>, Damaged> {
    let mut table_sizes = HashMap::<Table, u32>::default();
    for record in records {
        *table_sizes.entry(Table::of(record.location)).or_default() += 1;
    }

    let mut first_members = HashMap::<(u64, Scope), u32>::default();
    for record in records {
        let mut join = |name_hash, scope| {
            let first = *first_members.entry((name_hash, scope)).or_insert(record.member);
            sets.join(first, record.member);
        };
        let table = Table::of(record.location);
        // A file with one record is no table, but one of many such files.
        let is_alone = table_sizes[&table] == 1 && !settled_tables.contains(&table);
        let scope_of = |name: &str| {
            if is_unique(name) || is_alone { Scope::Collection } else { Scope::Table(table) }
        };
        let head = store.head(record.location.copy)?;
        let scope = scope_of(head.thread.unwrap_or_default());
        join(record.facts.root, scope);
        if scope != Scope::Collection && record.facts.subject_words > 0 {
            join(record.facts.root, Scope::Title(record.facts.subject));
        }
        if let Some(parent) = head.parent {
            join(record.facts.parent, scope_of(parent));
        }
    }

    let threads: HashSet<(u64, u32)> =
        first_members.iter().map(|(&(name, _), &member)| (name, sets.lowest(member))).collect();
    let mut names: Vec<u64> = threads.into_iter().map(|(name, _)| name).collect();
    names.sort_unstable();
    let same_names = names.chunk_by(|a, b| a == b).filter(|same| same.len() > 1);
    Ok(same_names.map(|same| same[0]).collect())
}

fn is_unique(name: &str) -> bool {
    let has_letters = name.contains(char::is_alphabetic);
    name.len() >= if has_letters { MIN_UNIQUE_CHARACTERS } else { MIN_UNIQUE_DIGITS }
}

//! Choosing the rows that an update merges and threads again. The other rows are settled: whatever
//! the last commit says of their copies, ids and threads still holds.

use foldhash::HashSet;

use super::dedupe::merging_keys;
use super::read::Reading;
use super::related::related;
use super::thread::{Table, is_threaded_record, threading_keys};
use crate::document::Row;
use crate::index::{CopyId, Damaged, Index, Location, Store};

#[derive(Default)]
pub struct Affected {
    /// Live rows of the base, in rising order. They make whole threads.
    pub rows: Vec<Row>,
    /// The tables in which a settled record names a thread, as far as threading needs to know.
    pub settled_tables: HashSet<Table>,
}

impl Affected {
    /// Also adds to `reading` those locations of the affected rows that were not read again.
    pub fn find(base: &Index, store: &Store, reading: &mut Reading) -> Result<Self, Damaged> {
        let rows = related_rows(base, store, reading);
        let Reading { locations, names, unread, .. } = reading;
        for &row in &rows {
            unread.add_locations(base.locations(), row, names, locations)?;
        }
        let names_thread = |location: &Location| is_threaded_record(store.facts(location.copy));
        let mut settled_tables = HashSet::default();
        if locations.iter().any(names_thread) {
            let mut affected = rows.iter().peekable();
            for row in base.live().iter().filter(|row| affected.next_if_eq(row).is_none()) {
                let old = base.locations().first(*row)?;
                let location = unread.adopt(base.locations(), old, names)?.ok_or(Damaged)?;
                let table = Table::of(&location);
                if !settled_tables.contains(&table) && names_thread(&location) {
                    settled_tables.insert(table);
                }
            }
        }
        Ok(Self { rows, settled_tables })
    }
}

/// The rows that may be merged or threaded with a copy that has come or gone, however indirectly.
fn related_rows(base: &Index, store: &Store, reading: &Reading) -> Vec<Row> {
    let changed = changed_copies(base, store, reading).into_iter().map(CopyId::index).collect();
    let keys_of = |copy: CopyId| {
        let [identity, twin] = merging_keys(copy, store);
        let [own_id, parent, root, subject] = threading_keys(store.facts(copy));
        [identity, twin, own_id, parent, root, subject]
    };
    let is_related =
        related(store.copy_count(), changed, |copies| copies.map(CopyId::new).map(keys_of));
    let rows = base.live().iter().copied();
    rows.filter(|&row| is_related[base.documents().copy(row).index()]).collect()
}

fn changed_copies(base: &Index, store: &Store, reading: &Reading) -> Vec<CopyId> {
    let mut copies = Vec::new();
    // By file, where records that name a thread have come or gone.
    let mut changed_tables = HashSet::default();
    for location in &reading.locations {
        copies.push(location.copy);
        if is_threaded_record(store.facts(location.copy)) {
            changed_tables.insert(location.file);
        }
    }
    let old_locations = base.locations().all();
    for old in old_locations.iter().filter(|old| !reading.unread.holds(old)) {
        copies.push(old.copy);
        if is_threaded_record(store.facts(old.copy)) {
            changed_tables.extend(reading.unread.renumber(old.file));
        }
    }

    // A record that is alone in its file is threaded in another way. If just one is left in the unread
    // start of such a file, it may have got company or lost it.
    for old in old_locations {
        if changed_tables.is_empty() {
            break;
        }
        if let Some(file) = reading.unread.renumber(old.file)
            && changed_tables.contains(&file)
            && reading.unread.holds(old)
            && is_threaded_record(store.facts(old.copy))
        {
            changed_tables.remove(&file);
            copies.push(old.copy);
        }
    }
    copies
}

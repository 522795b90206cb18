//! An update, which works out only the affected rows, against a rebuild, which works out all.

mod sources;

use std::collections::BTreeMap;
use std::path::Path;

use self::sources::{MESSAGE_IDS, Sources};
use super::{Amount, Job, Origin, list, update};
use crate::document::Row;
use crate::index::{Index, PersonId};
use crate::progress::Progress;

const HISTORIES: u64 = 3;
const CHANGES: usize = 10;

fn build(sources: &Path, folder: &Path, rebuild: bool) -> Index {
    let origin = Origin { sources: vec![sources.to_owned()], ..Origin::default() };
    let progress = Progress::default();
    let job = Job { rebuild, ..Job::new(folder, &origin, Amount::All) };
    update(job, &list(&origin, &progress).unwrap(), &progress).unwrap().0
}

/// All that an index says of its documents and that does not rest on the model, by their ids.
fn describe(index: &Index) -> BTreeMap<String, String> {
    let (documents, locations, about) = (index.documents(), index.locations(), index.about());
    let id = |row: Row| documents.id(row).unwrap();
    let name = |person: PersonId| documents.author_name(person.main_spelling()).unwrap();
    let mut description = BTreeMap::new();
    for &row in index.live() {
        assert_eq!(documents.row_of(id(row)), Ok(Some(row)));
        let first = documents.thread(row);
        assert!(first <= row && documents.thread_root(first) == documents.thread_root(row));
        assert_eq!(first, documents.thread(documents.thread_root(row)));
        let said = (
            documents.facts(row).unwrap().content,
            ("thread", id(documents.thread_root(row))),
            ("robot", documents.is_robot(row)),
            ("repeats", documents.repeat_group(row).map(id)),
            ("by", documents.person(row).map(name)),
            ("answers", documents.answered_person(row).map(name)),
            locations.sources(row).unwrap().collect::<Vec<_>>(),
            locations.places(row).unwrap(),
        );
        description.insert(id(row).to_owned(), format!("{said:?}"));
    }
    for alias in (0..MESSAGE_IDS).map(|number| format!("{number}@twin.example")) {
        let found = documents.row_of(&alias).unwrap().map(id);
        description.insert(alias, format!("{found:?}"));
    }
    let rows = (0..documents.row_count() as u32).map(Row);
    assert!(rows.filter(|&row| index.is_live(row).unwrap()).eq(index.live().iter().copied()));
    let whole = (
        (about.duplicates, about.has_threads, documents.has_repeats()),
        documents.shared_thread_names(),
        locations.remarks().unwrap(),
    );
    description.insert("the whole".to_owned(), format!("{whole:?}"));
    description
}

#[test]
fn an_update_gives_what_a_rebuild_does() {
    let mut appends = 0;
    for seed in 0..HISTORIES {
        let home = tempfile::tempdir().unwrap();
        let path = |name: &str| home.path().join(name);
        let mut sources = Sources::new(path("sources"), seed);
        for change in 0..=CHANGES {
            let updated = build(&path("sources"), &path("updated"), false);
            let rebuilt = build(&path("sources"), &path("rebuilt"), true);
            let (found, expected) = (describe(&updated), describe(&rebuilt));
            for id in found.keys().chain(expected.keys()) {
                assert_eq!(found.get(id), expected.get(id), "{id}, seed {seed}, change {change}");
            }
            appends += usize::from(updated.about().changed > 0);
            sources.change();
        }
    }
    assert!(2 * appends > HISTORIES as usize * CHANGES, "only {appends} updates kept the model");
}

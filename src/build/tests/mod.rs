//! An update, which works out only the affected rows, against a rebuild, which works out all.

mod sources;

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs};

use serde_json::json;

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

/// Updates one index of the folder `sources` in `home`, and rebuilds another. Gives the updated one.
#[track_caller]
fn update_and_compare(home: &Path, step: &str) -> Index {
    let updated = build(&home.join("sources"), &home.join("updated"), false);
    let rebuilt = build(&home.join("sources"), &home.join("rebuilt"), true);
    let (found, expected) = (describe(&updated), describe(&rebuilt));
    for id in found.keys().chain(expected.keys()) {
        assert_eq!(found.get(id), expected.get(id), "{id} after {step}");
    }
    updated
}

#[test]
fn an_update_gives_what_a_rebuild_does() {
    let histories = env::var("UPDATE_HISTORIES").map_or(HISTORIES, |count| count.parse().unwrap());
    let mut appends = 0;
    for seed in 0..histories {
        let home = tempfile::tempdir().unwrap();
        let mut sources = Sources::new(home.path().join("sources"), seed);
        for change in 0..=CHANGES {
            let updated =
                update_and_compare(home.path(), &format!("change {change} of seed {seed}"));
            appends += usize::from(updated.about().changed > 0);
            sources.change();
        }
    }
    assert!(2 * appends > histories as usize * CHANGES, "only {appends} updates kept the model");
}

#[test]
fn a_record_that_gets_company_at_the_end_of_its_file_is_threaded_again() {
    let home = tempfile::tempdir().unwrap();
    fs::create_dir(home.path().join("sources")).unwrap();
    let record = |id: &str, thread: &str| {
        let text = format!("The text of the record {id}.{}", " ".repeat(2_000));
        format!("{}\n", json!({ "id": id, "thread": thread, "title": id, "text": text }))
    };
    // Only a long file is read from its old end.
    let unthreaded: String = (0..150).map(|number| record(&format!("other{number}"), "")).collect();
    let long = record("first", "7") + &unthreaded;
    fs::write(home.path().join("sources/short.jsonl"), record("second", "7")).unwrap();

    let are_joined_with = |end: &str| {
        fs::write(home.path().join("sources/long.jsonl"), format!("{long}{end}")).unwrap();
        let index = update_and_compare(home.path(), "writing the long file");
        let thread_of = |id| index.thread(index.documents().row_of(id).unwrap().unwrap());
        (thread_of("first") == thread_of("second"), index.about().changed)
    };
    assert_eq!(are_joined_with(""), (true, 0));
    assert_eq!(are_joined_with(&record("third", "8")), (false, 1));
    assert_eq!(are_joined_with(&record("fourth", "")), (true, 3));
}

//! Damage in the middle of a column, which opening an index does not notice, is reported when it is
//! met, and indexing again mends it.

use std::fs;
use std::path::PathBuf;

use crate::support::{Home, TOPICS, message, words};

const MESSAGES: usize = 200;
/// How many bytes at each end of a file are checked on opening.
const CHECKED_END: usize = 256;

fn mail(number: usize) -> String {
    let author = format!("Writer{number} <w{number}@example.org>");
    let body = format!("{} mark{number}x", words(TOPICS[number % TOPICS.len()], 14, number));
    message(number, &author, &format!("Matter {number}"), "To: cy@example.org\n", &body)
}

/// An index of enough files, authors and skipped files for their columns to have a middle.
fn indexed_home() -> Home {
    let home = Home::new();
    for number in 0..MESSAGES {
        home.write(&format!("in/list{number}x.mbox"), mail(number));
    }
    for number in 0..20 {
        home.write(&format!("in/unreadable-{number}.bin"), [0; 64]);
    }
    index(&home, &[]);
    home
}

fn index(home: &Home, flags: &[&str]) {
    home.out(&[&["index", "in", "--index", "index"], flags].concat());
}

/// The columns that are long enough to be damaged unnoticed.
fn long_columns(home: &Home) -> Vec<String> {
    let mut columns = Vec::new();
    for entry in fs::read_dir(home.path("index")).unwrap() {
        let entry = entry.unwrap();
        let name = entry.file_name().into_string().unwrap();
        if name.ends_with(".col") && entry.metadata().unwrap().len() > 2 * CHECKED_END as u64 {
            columns.push(name.split('.').next().unwrap().to_owned());
        }
    }
    columns
}

/// Overwrites all of a column but its ends. Gives its file, and what that held before.
fn damage(home: &Home, column: &str) -> (PathBuf, Vec<u8>) {
    let mut paths = fs::read_dir(home.path("index")).unwrap().map(|entry| entry.unwrap().path());
    let path = paths.find(|path| path.file_prefix().unwrap() == column).unwrap();
    let sound = fs::read(&path).unwrap();
    assert!(sound.len() > 2 * CHECKED_END, "{column} has no middle");
    let mut damaged = sound.clone();
    damaged[CHECKED_END..sound.len() - CHECKED_END].fill(0xFE);
    fs::write(&path, damaged).unwrap();
    (path, sound)
}

/// Damages one column after another, and runs commands that must meet the damage.
fn assert_reported(cases: &[(&str, &[&str])]) {
    let home = indexed_home();
    for &(column, command) in cases {
        assert!(home.run(command).status.code() < Some(2), "{command:?} fails without damage");
        let (path, sound) = damage(&home, column);
        let error = home.error(command);
        assert!(error.contains("damaged; make it again"), "{column}, {command:?}: {error}");
        fs::write(path, sound).unwrap();
    }
}

#[test]
fn a_search_that_meets_damage_does_not_say_that_nothing_matched() {
    assert_reported(&[
        ("heads", &["search", "index", "to:nobody"]),
        ("heads", &["search", "index", "has:attachment"]),
        ("heads", &["search", "index", "filename:pdf"]),
        ("heads", &["search", "index", "field.to:nobody"]),
        ("copies", &["search", "index", "id:nothing"]),
        ("copies", &["search", "index", "thread:nothing"]),
        ("key_order", &["search", "index", "id:nothing"]),
        ("authors", &["search", "index", "from:nobody"]),
        ("author_names", &["search", "index", "from:nobody"]),
        ("author_names_starts", &["search", "index", "from:nobody"]),
        ("sources", &["search", "index", "source:nowhere"]),
        ("names", &["search", "index", "source:nowhere"]),
    ]);
}

#[test]
fn damage_is_not_passed_off_as_an_empty_id_text_or_label() {
    assert_reported(&[
        ("ids", &["export", "index", "--format", "jsonl"]),
        ("texts", &["export", "index", "--format", "jsonl"]),
        ("files", &["export", "index", "--format", "mbox"]),
        ("counts", &["scatter", "index"]),
        ("spellings", &["scatter", "index"]),
    ]);
}

#[test]
fn a_rebuild_mends_damage_to_any_column() {
    let home = indexed_home();
    let expected = home.documents("index");
    let columns = long_columns(&home);
    assert!(columns.len() > 20, "{columns:?}");
    for column in columns {
        damage(&home, &column);
        index(&home, &["--rebuild"]);
        assert_eq!(home.documents("index"), expected, "{column}");
    }
}

#[test]
fn an_update_that_meets_damage_makes_the_index_again() {
    let home = indexed_home();
    let columns =
        ["ids", "keys", "copies", "live", "author_names", "names", "sightings", "files", "origin"];
    for (number, column) in (MESSAGES..).zip(columns) {
        damage(&home, column);
        home.write(&format!("in/late-{number}.mbox"), mail(number));
        index(&home, &[]);
        let fresh = home.lines(&["export", "in", "--no-cache"]);
        assert_eq!(home.documents("index"), fresh, "{column}");
    }
}

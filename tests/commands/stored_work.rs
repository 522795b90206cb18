//! The baskets, trails and tags that each version stored are still found. The fixtures are unpacked
//! at another path than they were made at, so each test is of a moved folder too.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::stored::home_of;
use crate::support::{Home, strings};

fn sorted_texts(documents: &[Value]) -> Vec<String> {
    let mut texts = strings(documents, "text");
    texts.sort();
    texts
}

fn stored_texts(home: &Home, name: &str) -> Vec<String> {
    let lines = fs::read_to_string(home.path(name)).unwrap();
    sorted_texts(&Vec::from_iter(lines.lines().map(|line| serde_json::from_str(line).unwrap())))
}

fn texts(home: &Home, source: &str, scope: [&str; 2]) -> Vec<String> {
    sorted_texts(&home.lines(&["export", source, scope[0], scope[1]]))
}

fn assert_sessions_are_whole(home: &Home, source: &str) {
    assert_eq!(texts(home, source, ["--query", "tag:basket"]), stored_texts(home, "basket.jsonl"));
    assert_eq!(texts(home, source, ["--trail", "first panes"]), stored_texts(home, "named.jsonl"));
    assert_eq!(texts(home, source, ["--trail", "last"]), stored_texts(home, "last.jsonl"));
}

fn only_entry(home: &Home, folder: &str) -> PathBuf {
    fs::read_dir(home.path(folder)).unwrap().next().unwrap().unwrap().path()
}

#[test]
fn the_sessions_of_the_first_release_are_taken_in_once_and_left_in_place() {
    let home = home_of("sessions-1");
    let last = only_entry(&home, "home/.local/state/buckshot/trails").join("last.json");
    let before = fs::read(&last).unwrap();
    assert_sessions_are_whole(&home, "papers");
    home.out(&["cache", "clear"]);
    assert_sessions_are_whole(&home, "papers");

    home.out(&["tag", "papers", "--remove", "basket"]);
    assert_eq!(home.out(&["tags", "papers", "--json"]), "");
    assert_eq!(fs::read(&last).unwrap(), before);
}

#[test]
fn they_are_whole_with_their_sources_gone() {
    let home = home_of("sessions-1");
    fs::remove_dir_all(home.path("papers")).unwrap();
    assert_sessions_are_whole(&home, only_entry(&home, "home/.cache/buckshot").to_str().unwrap());
}

#[test]
fn they_are_whole_if_the_cache_is_cleared_first() {
    let home = home_of("sessions-1");
    home.out(&["cache", "clear"]);
    assert_sessions_are_whole(&home, "papers");
}

#[test]
fn without_their_index_they_are_found_by_their_ids() {
    let home = home_of("sessions-1");
    fs::remove_dir_all(home.path("home/.cache")).unwrap();
    // Only the index knew which id this file had before it was edited.
    home.write("papers/titled.txt", "Pruning\n\nCut the quince back in winter.\n");
    fs::rename(home.path("papers/plain.csv"), home.path("away.csv")).unwrap();
    let basket = stored_texts(&home, "basket.jsonl").len();
    assert_eq!(texts(&home, "papers", ["--query", "tag:basket"]).len(), basket - 1);
    fs::rename(home.path("away.csv"), home.path("papers/plain.csv")).unwrap();
    assert_eq!(texts(&home, "papers", ["--query", "tag:basket"]).len(), basket);
    let last = stored_texts(&home, "last.jsonl").len();
    assert_eq!(texts(&home, "papers", ["--trail", "last"]).len(), last);
}

#[test]
fn a_damaged_session_is_named_and_stops_nothing_else() {
    let home = home_of("sessions-1");
    let last = only_entry(&home, "home/.local/state/buckshot/trails").join("last.json");
    let whole = fs::read(&last).unwrap();
    fs::write(&last, &whole[..40]).unwrap();
    let index = only_entry(&home, "home/.cache/buckshot");
    let index = index.to_str().unwrap();
    let output = home.run(&["tag", index, "--trail", "first panes", "--add", "lead"]);
    assert!(output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("last.json"));

    fs::write(&last, whole).unwrap();
    assert_sessions_are_whole(&home, index);
}

#[test]
fn version_1_of_the_store_opens_whole() {
    let home = home_of("store-1");
    // The store must recognise these by what it keeps of them.
    home.write(
        "papers/numbered.csv",
        fs::read_to_string(home.path("papers/numbered.csv")).unwrap().replace("late", "May"),
    );
    assert_eq!(
        home.lines(&["tags", "papers", "--json"]),
        [
            json!({"name": "aside", "documents": 1, "note": null}),
            json!({"name": "basket", "documents": 6, "note": null}),
            json!({"name": "late frost", "documents": 1, "note": "Ask about fleece"}),
        ]
    );
    let noted = home.json(&["search", "papers", "pectin is:read"]);
    assert_eq!((&noted["note"], &noted["tags"]), (&json!("Try this"), &json!(["basket"])));
    assert_eq!(
        texts(&home, "papers", ["--trail", "first panes"]),
        stored_texts(&home, "named.jsonl")
    );
}

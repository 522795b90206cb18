//! What earlier versions stored still opens, and what later ones store is left alone.

use std::fs;
use std::path::Path;

use crate::support::{Home, list, strings};

/// A home with a copy of what one format's version wrote, as `tests/stored/README.md` describes it.
fn home_of(format: &str) -> Home {
    let home = Home::new();
    let archive = fs::File::open(
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/stored/{format}.tar.zst")),
    )
    .unwrap();
    tar::Archive::new(zstd::Decoder::new(archive).unwrap()).unpack(home.path("")).unwrap();
    home
}

#[test]
fn format_1_opens_whole_and_can_be_updated() {
    let home = home_of("format-1");
    let expected = |name: &str| fs::read_to_string(home.path(name)).unwrap();
    let documents: Vec<serde_json::Value> = expected("documents.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(home.documents("index"), documents);
    assert_eq!(home.titles("index", "slugs"), home.titles("list.mbox", "slugs"));
    assert!(!home.lines(&["similar", "index", "--text", "swarming hives", "--json"]).is_empty());

    let scatter = home.json(&["scatter", "index", "--config", "config.toml", "--members"]);
    assert_eq!(list(&scatter, "clusters").len(), 3);
    let gathered = strings(&home.lines(&["export", "index", "--trail", "session.json"]), "id");
    assert_eq!(gathered, expected("gathered.txt").lines().collect::<Vec<_>>());

    let report = home.json(&["index", "list.mbox", "--index", "index"]);
    assert_eq!((&report["added"], &report["removed"]), (&0.into(), &0.into()));
    assert_eq!(strings(&home.documents("index"), "id"), strings(&documents, "id"));
}

#[test]
fn newer_formats_are_refused_and_left_untouched() {
    let home = home_of("format-1");
    let raise = |name: &str, version: &str| {
        let newer = fs::read_to_string(home.path(name)).unwrap().replacen(
            &format!("{version}1"),
            &format!("{version}99"),
            1,
        );
        home.write(name, &newer);
        newer
    };
    raise("session.json", "\"version\":");
    assert!(home.error(&["scatter", "index", "--trail", "session.json"]).contains("newer"));

    let count_files = || fs::read_dir(home.path("index")).unwrap().count();
    let meta = raise("index/meta.json", "\\\"buckshot\\\":");
    let files = count_files();
    assert!(home.error(&["scatter", "index"]).contains("newer"));
    assert!(home.error(&["index", "list.mbox", "--index", "index", "--rebuild"]).contains("newer"));
    assert_eq!(fs::read_to_string(home.path("index/meta.json")).unwrap(), meta);
    assert_eq!(count_files(), files);
}

//! What earlier versions stored still opens, and what later ones store is left alone.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::Path;

use serde_json::Value;

use crate::support::{Home, list, message, strings};

const UNPRIVILEGED_USER: u32 = 65534;

/// A home with a copy of what one format's version wrote, as `tests/stored/README.md` describes it.
pub fn home_of(format: &str) -> Home {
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
    let documents = stored_documents(&home);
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

/// The format that the index in a folder has.
fn format_of(home: &Home, folder: &str) -> u64 {
    let meta: Value =
        serde_json::from_slice(&fs::read(home.path(folder).join("meta.json")).unwrap()).unwrap();
    let manifest: Value = serde_json::from_str(meta["payload"].as_str().unwrap()).unwrap();
    manifest["buckshot"].as_u64().unwrap()
}

/// With the key `tags`, which documents have gained since.
fn stored_documents(home: &Home) -> Vec<Value> {
    let lines = fs::read_to_string(home.path("documents.jsonl")).unwrap();
    let mut documents: Vec<Value> =
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for document in &mut documents {
        document["tags"] = Value::Array(Vec::new());
    }
    documents
}

#[test]
fn format_1_is_upgraded_without_its_sources() {
    let home = home_of("format-1");
    let fresh = home.json(&["scatter", "list.mbox", "--no-cache", "-k", "1"]);
    fs::remove_file(home.path("list.mbox")).unwrap();

    let upgraded = home.json(&["scatter", "index", "--no-cache", "-k", "1"]);
    assert_eq!(list(&upgraded, "clusters")[0]["terms"], list(&fresh, "clusters")[0]["terms"]);
    assert_eq!(format_of(&home, "index"), 1);

    assert_eq!(home.documents("index"), stored_documents(&home));
    assert_eq!(format_of(&home, "index"), 2);
}

#[test]
fn format_1_in_a_read_only_folder_is_upgraded_into_the_cache() {
    let home = home_of("format-1");
    let set_mode = |name: &str, mode: u32| {
        fs::set_permissions(home.path(name), fs::Permissions::from_mode(mode)).unwrap();
    };
    for entry in fs::read_dir(home.path("index")).unwrap() {
        set_mode(entry.unwrap().path().to_str().unwrap(), 0o444);
    }
    set_mode("index", 0o555);
    set_mode("", 0o777);
    // Permissions do not hold for root, who runs the program as a user that can reach this copy.
    let copied = home.program("cp").args([env!("CARGO_BIN_EXE_buckshot"), "."]).status();
    assert!(copied.unwrap().success());
    let run = |args: &[&str]| {
        let mut command = home.program("./buckshot");
        if home.path("index").metadata().unwrap().uid() == 0 {
            command.uid(UNPRIVILEGED_USER);
        }
        let output = command.args(args).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };

    for _ in 0..2 {
        let exported = run(&["export", "index"]);
        let documents: Vec<Value> =
            exported.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert_eq!(documents, stored_documents(&home));
    }
    assert_eq!(run(&["cache"]).matches("upgraded-").count(), 1);
    assert_eq!(format_of(&home, "index"), 1);
    set_mode("index", 0o755);
}

#[test]
fn nothing_is_appended_to_format_1() {
    let home = home_of("format-1");
    let late = message(1, "ann@example.org", "Sheds", "", "A felt roof.");
    home.write("list.mbox", fs::read_to_string(home.path("list.mbox")).unwrap() + &late);
    home.out(&["index", "list.mbox", "--index", "index"]);
    assert!(!home.path("index/texts.1.col").exists());
    assert_eq!(format_of(&home, "index"), 2);
    let ids = strings(&home.documents("index"), "id");
    assert_eq!(ids[..ids.len() - 1], strings(&stored_documents(&home), "id"));
}

#[test]
fn format_2_opens_as_it_is_and_can_be_added_to() {
    let home = home_of("format-2");
    let documents = stored_documents(&home);
    assert_eq!(home.documents("index"), documents);
    for query in ["slugs", "\"the hive\"", "from:example", "comp*"] {
        let found = home.titles("index", query);
        assert!(!found.is_empty(), "{query}");
        assert_eq!(found, home.titles("list.mbox", query), "{query}");
    }
    assert!(!home.lines(&["similar", "index", "--text", "swarming hives", "--json"]).is_empty());
    assert_eq!(list(&home.json(&["scatter", "index", "-k", "3"]), "clusters").len(), 3);

    let late = message(1, "ann@example.org", "Sheds", "", "A felt roof.");
    home.write("list.mbox", fs::read_to_string(home.path("list.mbox")).unwrap() + &late);
    home.out(&["index", "list.mbox", "--index", "index"]);
    assert!(home.path("index/texts.1.col").exists(), "it was rebuilt");
    let ids = strings(&home.documents("index"), "id");
    assert_eq!(ids[..ids.len() - 1], strings(&documents, "id"));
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
    assert!(home.error(&["scatter", "list.mbox", "--trail", "session.json"]).contains("newer"));

    let count_files = || fs::read_dir(home.path("index")).unwrap().count();
    let meta = raise("index/meta.json", "\\\"buckshot\\\":");
    let files = count_files();
    assert!(home.error(&["scatter", "index"]).contains("newer"));
    assert!(home.error(&["index", "list.mbox", "--index", "index", "--rebuild"]).contains("newer"));
    assert_eq!(fs::read_to_string(home.path("index/meta.json")).unwrap(), meta);
    assert_eq!(count_files(), files);
}

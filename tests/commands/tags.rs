//! Tags and notes through the commands, and how they follow their documents.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::support::{Home, archive, list, message, strings};

const STORE: &str = "home/.local/share/buckshot/work.sqlite";

/// A table whose records are numbered from 1, and say `WORD1x`, `WORD2x` and so on.
fn table(word: &str, rows: usize) -> String {
    let row = |number| format!("{number},Remarks on {word}{number}x and on {word} in general\n");
    format!("id,text\n{}", (1..=rows).map(row).collect::<String>())
}

fn tag(home: &Home, source: &str, query: &str, name: &str) {
    home.out(&["tag", source, "--query", query, "--add", name]);
}

/// The texts of the documents that a query finds, sorted.
fn found(home: &Home, sources: &[&str], query: &str) -> Vec<String> {
    let mut texts =
        strings(&home.lines(&[&["export", "--query", query], sources].concat()), "text");
    texts.sort();
    texts
}

fn assert_only(home: &Home, sources: &[&str], query: &str, word: &str) {
    let texts = found(home, sources, query);
    assert!(texts.len() == 1 && texts[0].contains(word), "{sources:?} {query}: {texts:?}");
}

fn ids(home: &Home, source: &str) -> Vec<String> {
    let mut ids = strings(&home.documents(source), "id");
    ids.sort();
    ids
}

fn rename(home: &Home, from: &str, to: &str) {
    fs::rename(home.path(from), home.path(to)).unwrap();
}

#[test]
fn tags_and_notes_are_added_listed_queried_and_removed() {
    let home = Home::new();
    home.write("a.mbox", archive(0..12));
    let args =
        ["--query", "mark1x OR mark2x", "--add", "Big lead", "--add", "b", "--note", "Ask Ann"];
    let said = home.out(&[&["tag", "a.mbox"], &args[..]].concat());
    assert!(said.starts_with("added Big lead to 2 documents"), "{said}");
    home.out(&["tag", "a.mbox", "--query", "mark2x", "--remove", "B"]);
    home.out(&["tag", "a.mbox", "--query", "mark1x", "--note", "The first hint"]);
    assert_eq!(
        home.lines(&["tags", "a.mbox", "--json"]),
        [
            json!({"name": "Big lead", "documents": 2, "note": "Ask Ann"}),
            json!({"name": "b", "documents": 1, "note": "Ask Ann"}),
        ]
    );

    let document = |query| home.lines(&["search", "a.mbox", query, "--json"]).remove(0);
    assert_eq!(document("mark1x")["tags"], json!(["Big lead", "b"]));
    assert_eq!(document("mark1x")["note"], "The first hint");
    assert_eq!((&document("mark3x")["tags"], document("mark3x").get("note")), (&json!([]), None));
    for (query, count) in
        [("tag:\"big lead\"", 2), ("tag:big", 0), ("tag:big*", 2), ("-tag:*", 10), ("tag=B", 0)]
    {
        assert_eq!(found(&home, &["a.mbox"], query).len(), count, "{query}");
    }

    home.out(&["tags", "a.mbox", "--rename", "b", "c"]);
    assert_only(&home, &["a.mbox"], "tag:c", "mark1x");
    assert!(home.error(&["tags", "a.mbox", "--rename", "c", "big lead"]).contains("already"));
    assert!(home.error(&["tag", "a.mbox", "--note", "all?"]).contains("one document"));
    assert!(home.error(&["tag", "a.mbox", "--add", " "]).contains("name"));
    assert_eq!(
        home.run(&["tag", "a.mbox", "--query", "nothing", "--add", "x"]).status.code(),
        Some(1)
    );
}

#[test]
fn a_query_for_a_tag_still_finds_a_field_of_that_name() {
    let home = Home::new();
    home.write(
        "t.csv",
        "text,tag\nSlugs ate the hostas,pests\nAphids on the roses,\nA new shed,wood\n",
    );
    tag(&home, "t.csv", "aphids", "pests");
    assert_eq!(
        found(&home, &["t.csv"], "tag:pests"),
        ["Aphids on the roses", "Slugs ate the hostas"]
    );
}

#[test]
fn work_is_found_under_any_name_for_the_same_files() {
    let home = Home::new();
    home.write("in/a.mbox", archive(0..6));
    home.write("in/b.csv", table("pear", 9));
    home.write("in/c.txt", "a note about quinces");
    tag(&home, "in", "mark3x OR pear7x OR quinces", "lead");
    let expected = found(&home, &["in"], "tag:lead");
    assert_eq!(expected.len(), 3);

    home.out(&["index", "in", "--index", "index"]);
    rename(&home, "in", "moved");
    rename(&home, "moved/b.csv", "moved/z.csv");
    home.out(&["cache", "clear"]);
    for sources in [&["moved"][..], &["moved/a.mbox", "moved/c.txt", "moved/z.csv"], &["index"]] {
        assert_eq!(found(&home, sources, "tag:lead"), expected, "{sources:?}");
    }
    assert_only(&home, &["moved/z.csv"], "tag:lead", "pear7x");

    // As on another disk, where no inode is the same.
    for name in ["a.mbox", "c.txt", "z.csv"] {
        home.write(&format!("disk/{name}"), fs::read(home.path("moved").join(name)).unwrap());
    }
    fs::remove_dir_all(home.path("moved")).unwrap();
    assert_eq!(found(&home, &["disk", "--no-cache"], "tag:lead"), expected);
    assert_eq!(found(&home, &["disk"], "tag:lead"), expected);
}

#[test]
fn record_7_of_one_table_never_gets_the_tags_of_another() {
    let home = Home::new();
    home.write("in/a.csv", table("pear", 9));
    home.write("in/b.csv", table("plum", 9));
    home.write("in/copy.csv", table("pear", 9));
    home.out(&["tag", "in/a.csv", "--keep-id", "7", "--add", "lead", "--note", "pears"]);
    home.out(&["tag", "in/b.csv", "--keep-id", "2", "--add", "lead", "--note", "plums"]);
    assert_only(&home, &["in/b.csv"], "tag:lead", "plum2x");
    assert_eq!(home.json(&["tags", "in/a.csv"])["note"], "pears");
    assert_eq!(found(&home, &["in"], "tag:lead").len(), 2);
    assert!(found(&home, &["in/copy.csv"], "tag:lead").is_empty());

    rename(&home, "in/a.csv", "away.csv");
    assert_only(&home, &["in"], "tag:lead", "plum2x");
    home.write("in/a.csv", table("fig", 9));
    assert!(found(&home, &["in/a.csv"], "tag:lead").is_empty());
    rename(&home, "away.csv", "in/a.csv");
    assert_only(&home, &["in/a.csv"], "tag:lead", "pear7x");

    // The tagged row is deleted, and the rows after it are numbered afresh.
    let renumbered = table("pear", 8).replace("pear8x", "pear9x").replace("pear7x", "pear8x");
    home.write("in/a.csv", renumbered);
    assert!(found(&home, &["in/a.csv"], "tag:lead").is_empty());
}

#[test]
fn a_tag_stays_with_a_file_and_not_with_its_backup() {
    let home = Home::new();
    home.write("in/a.txt", "the first draft");
    home.write("in/b.txt", "another text");
    tag(&home, "in", "draft", "lead");
    rename(&home, "in/a.txt", "in/a.txt.old");
    home.write("in/a.txt", "rewritten from scratch");
    assert_only(&home, &["in"], "tag:lead", "rewritten");
}

#[test]
fn a_new_file_does_not_get_the_tags_of_an_absent_one_with_its_name() {
    let home = Home::new();
    home.write("in/a.txt", "the first draft of the letter to the council");
    home.write("in/b.txt", "another text");
    tag(&home, "in", "draft", "lead");
    fs::remove_file(home.path("in/a.txt")).unwrap();
    assert!(found(&home, &["in"], "tag:lead").is_empty());
    home.write("in/a.txt", "a shopping list");
    assert!(found(&home, &["in"], "tag:lead").is_empty());
    home.write("in/a.txt", "the first draft of the letter to the council, with a postscript");
    assert_only(&home, &["in"], "tag:lead", "postscript");
}

#[test]
fn ids_outlast_renames_edits_new_columns_and_the_cache() {
    let home = Home::new();
    home.write("in/untitled.txt", "just one line about slugs");
    home.write("in/titled.txt", "Snails\n\nTry copper.");
    home.write("in/t.csv", "text,stars\nThe hostas are gone again,1\nBeer traps work well,5\n");
    let before = ids(&home, "in");
    let changes: [&dyn Fn(); 4] = [
        &|| rename(&home, "in/untitled.txt", "in/renamed.txt"),
        &|| drop(home.write("in/titled.txt", "Snails\n\nTry beer.")),
        &|| drop(home.write("in/renamed.txt", "now a line about aphids")),
        &|| {
            let wider =
                "text,stars,year\nThe hostas are gone again,1,2020\nBeer traps work well,5,2021\n";
            home.write("in/t.csv", wider);
        },
    ];
    for (number, change) in changes.into_iter().enumerate() {
        change();
        if number % 2 == 0 {
            assert_eq!(ids(&home, "in"), before, "change {number}");
        }
        home.out(&["cache", "clear"]);
        assert_eq!(ids(&home, "in"), before, "change {number}");
    }
    rename(&home, "in", "moved");
    assert_eq!(ids(&home, "moved"), before);
}

#[test]
fn an_export_in_the_source_folder_takes_over_neither_ids_nor_tags() {
    let home = Home::new();
    home.write("in/m.mbox", archive(0..4));
    home.write("in/t.csv", table("pear", 4));
    tag(&home, "in", "mark1x OR pear2x", "lead");
    let before = home.documents("in");
    for export in ["in/all.jsonl", "in/all.csv"] {
        home.out(&["export", "in/m.mbox", "in/t.csv", "-o", export]);
    }
    home.out(&["cache", "clear"]);
    let after = home.documents("in");
    assert_eq!(after.len(), 3 * before.len());
    assert!(before.iter().all(|document| after.contains(document)));
    assert_eq!(after.iter().filter(|document| document["tags"] != json!([])).count(), 2);
    let id = before[0]["id"].as_str().unwrap();
    let mail = home.out(&["export", "in", "--keep-id", id, "--format", "mbox"]);
    assert!(mail.contains("Message-ID: <0@example.org>"), "{mail}");
    assert_eq!(strings(&home.documents("in/all.jsonl"), "id"), strings(&before, "id"));
}

#[test]
fn the_store_is_private_and_a_newer_or_damaged_one_is_left_alone() {
    let home = Home::new();
    home.write("a.mbox", archive(0..4));
    tag(&home, "a.mbox", "mark1x", "lead");
    let mode = |name: &str| fs::metadata(home.path(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(STORE), mode("home/.local/share/buckshot")), (0o600, 0o700));

    // SQLite's header has the journal mode at byte 18 and our version at bytes 60 to 63.
    let mut newer = fs::read(home.path(STORE)).unwrap();
    assert_eq!(newer[18], 1, "a write-ahead log does not work on NFS");
    newer[63] = 99;
    for (bytes, cause) in
        [(newer, "newer version"), (b"no database at all".repeat(99), "work.sqlite")]
    {
        home.write(STORE, &bytes);
        assert!(home.error(&["tag", "a.mbox", "--add", "x"]).contains(cause));
        assert!(home.error(&["tags", "a.mbox"]).contains(cause));
        assert!(home.error(&["search", "a.mbox", "tag:lead"]).contains(cause));
        let searched = home.run(&["search", "a.mbox", "mark1x"]);
        assert!(
            searched.status.success() && String::from_utf8_lossy(&searched.stderr).contains(cause)
        );
        assert_eq!(fs::read(home.path(STORE)).unwrap(), bytes);
    }
}

#[test]
fn a_save_that_fails_is_an_error_and_changes_nothing() {
    let home = Home::new();
    home.write("a.mbox", archive(0..4));
    tag(&home, "a.mbox", "mark1x", "lead");
    let script = "trap '' XFSZ; ulimit -f 1; exec buckshot tag a.mbox --remove lead --add more";
    let output = home.program("sh").args(["-c", script]).output().unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{output:?}");
    assert_eq!(strings(&home.lines(&["tags", "a.mbox", "--json"]), "name"), ["lead"]);
}

#[test]
fn what_is_set_aside_is_in_no_set_until_a_query_names_it() {
    let home = Home::new();
    home.write("a.mbox", archive(0..40));
    tag(&home, "a.mbox", "telescope OR nebula OR comet OR orbit", "aside");
    let aside = found(&home, &["a.mbox"], "tag:aside").len();
    assert_eq!(aside, 10);
    let scatter = home.run(&["scatter", "a.mbox", "--json"]);
    assert_eq!(serde_json::from_slice::<Value>(&scatter.stdout).unwrap()["documents"], 30);
    assert!(String::from_utf8_lossy(&scatter.stderr).contains("10 documents set aside"));
    for scope in
        [&["--query", "mark1x"][..], &["--query", "mark0x", "--query", "mark1x", "--anywhere"]]
    {
        assert!(home.lines(&[&["export", "a.mbox"], scope].concat()).is_empty());
    }
    assert!(home.lines(&["similar", "a.mbox", "--text", "nebula comet", "--json"]).is_empty());
    assert_only(&home, &["a.mbox"], "mark1x tag:aside", "mark1x");

    home.out(&["tag", "a.mbox", "--query", "mark1x", "--remove", "aside"]);
    assert_eq!(home.documents("a.mbox").len(), 31);
}

#[test]
fn read_marks_are_kept_and_are_not_tags() {
    let home = Home::new();
    home.write("a.mbox", archive(0..5));
    home.out(&["tag", "a.mbox", "--query", "mark1x OR mark2x", "--read"]);
    home.out(&["tag", "a.mbox", "--query", "mark2x", "--unread"]);
    assert_only(&home, &["a.mbox"], "is:read", "mark1x");
    assert_eq!(found(&home, &["a.mbox"], "is:unread").len(), 4);
    assert!(found(&home, &["a.mbox"], "tag:*").is_empty());
}

#[test]
fn tags_go_out_with_every_export() {
    let home = Home::new();
    home.write("a.mbox", archive(0..8));
    home.out(&[
        "tag",
        "a.mbox",
        "--query",
        "mark1x",
        "--add",
        "=lead, <b>",
        "--add",
        "two",
        "--note",
        "Why",
    ]);
    home.out(&["tag", "a.mbox", "--query", "mark1x", "--note", "=1+1"]);
    let export = |format| home.out(&["export", "a.mbox", "--format", format]);
    assert!(export("csv").contains(r#","'=lead, <b>; two","'=1+1""#));
    assert_eq!(export("mbox").matches("X-Keywords: =?utf-8?").count(), 1);
    assert!(export("html").contains("Tagged =lead, &lt;b&gt; (1)"));
    assert!(export("markdown").contains("**Note:** Why"));

    // The header does not make it another message.
    home.write("out.mbox", export("mbox"));
    assert_only(&home, &["a.mbox", "out.mbox"], "tag:two", "mark1x");
    assert_eq!(home.lines(&["export", "a.mbox", "--filter", "tag=TWO"]).len(), 1);
}

#[test]
fn a_pane_keeps_its_name_through_an_update() {
    let home = Home::new();
    home.write("a.mbox", archive(0..200));
    home.out(&["tag", "a.mbox", "-k", "4", "--gather", "2", "--name", "Mine", "--add", "lead"]);
    home.write("a.mbox", archive(0..212));
    let scatter = home.json(&["scatter", "a.mbox", "-k", "4"]);
    let named: Vec<&Value> =
        list(&scatter, "clusters").iter().filter(|pane| !pane["name"].is_null()).collect();
    assert_eq!(named.len(), 1);
    assert_eq!(named[0]["name"], "Mine");
    assert_eq!(named[0]["tags"], json!([{"name": "lead", "documents": 50}]));
}

#[test]
fn setting_aside_names_the_regulars_and_can_be_tried_first() {
    let home = Home::new();
    let mut mail = String::new();
    for number in 0..6 {
        let reply = format!("In-Reply-To: <{number}@example.org>\n");
        mail += &message(number, "Ann <ann@example.org>", "Prizes", "", "The show is on Sunday.");
        mail += &message(10 + number, "bo@example.org", "Re: it", &reply, "See you there.");
        mail += &message(20 + number, "win@spam.example", "Prizes", "", "You have won.");
    }
    home.write("a.mbox", mail);
    let output = home.run(&["tag", "a.mbox", "--query", "prizes", "--add", "aside", "--dry-run"]);
    let warning = String::from_utf8(output.stderr).unwrap();
    assert!(warning.contains("6 of 6 from Ann") && !warning.contains("spam"), "{warning}");
    assert_eq!(home.documents("a.mbox").len(), 18);
}

//! Taking documents away.

use std::fs;

use serde_json::Value;

use crate::support::{DEMO, Home, message, strings};

/// What must survive an export of each document, sorted.
fn contents(documents: Vec<Value>) -> Vec<String> {
    let parts = |document: Value| {
        ["title", "author", "date", "text"]
            .map(|key| document[key].as_str().unwrap_or_default().trim_end().to_owned())
            .join("|")
    };
    let mut contents: Vec<String> = documents.into_iter().map(parts).collect();
    contents.sort();
    contents
}

#[test]
fn every_export_of_documents_reads_back_as_the_same() {
    let home = Home::new();
    home.write(
        "in/a.mbox",
        fs::read_to_string(DEMO).unwrap()
            + &message(1, "ann@example.org", "Sheds", "", "Hi.\n>From the shed.\n>>From afar."),
    );
    let originals = home.documents("in");
    for path in ["out.mbox", "out.maildir", "out.jsonl", "out.csv"] {
        home.out(&["export", "in", "-o", path]);
        assert_eq!(contents(home.documents(path)), contents(originals.clone()), "{path}");
    }
    let copies = home.documents("out.mbox");
    assert_eq!(
        (strings(&copies, "id"), strings(&copies, "thread")),
        (strings(&originals, "id"), strings(&originals, "thread"))
    );
    assert_eq!(home.titles("out.maildir", "has:attachment"), home.titles("in", "has:attachment"));
}

#[test]
fn document_text_stays_text() {
    let home = Home::new();
    let title = "=cmd|' /C calc'!A0 <script>alert(1)</script> [x](y) Grüße";
    let record = serde_json::json!({"title": title, "author": "Eve\nBcc: x@example.org", "text": "@SUM(1) slugs\nFrom here on", "debt": "-5", "+x": "+y"});
    home.write("a.jsonl", record.to_string());
    let export = |format| home.out(&["export", "a.jsonl", "--format", format]);

    let table = export("csv");
    let cells: Vec<String> = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_reader(table.as_bytes())
        .records()
        .flat_map(|row| row.unwrap().iter().map(str::to_owned).collect::<Vec<_>>())
        .collect();
    assert_eq!(
        cells.iter().filter(|cell| cell.starts_with(['=', '+', '-', '@'])).collect::<Vec<_>>(),
        ["-5"]
    );
    assert!(
        !export("html").contains("<script")
            && !export("markdown").contains("<script")
            && !export("markdown").contains("[x](")
    );
    assert!(!export("mbox").contains("\nBcc:"));
    home.write("b.mbox", export("mbox"));
    assert_eq!(strings(&home.documents("b.mbox"), "title"), [title]);
}

#[test]
fn nothing_is_overwritten_unasked_and_a_source_never() {
    let home = Home::new();
    home.write("a.mbox", message(1, "ann@example.org", "Sheds", "", "Hi."));
    home.write("taken", "mine");
    for format in ["mbox", "maildir", "html"] {
        assert!(
            home.error(&["export", "a.mbox", "--format", format, "-o", "taken"])
                .contains("already exists")
        );
    }
    assert_eq!(fs::read_to_string(home.path("taken")).unwrap(), "mine");
    assert!(home.error(&["export", "a.mbox", "-o", "a.mbox", "--force"]).contains("source"));
    home.out(&["export", "a.mbox", "-o", "taken", "--force"]);
    assert!(fs::read_to_string(home.path("taken")).unwrap().contains("Sheds"));
}

#[test]
fn a_changed_source_is_reported_and_its_messages_are_not_lost() {
    let home = Home::new();
    home.write("a.mbox", message(1, "ann@example.org", "Sheds", "", "Felt roof."));
    home.out(&["index", "a.mbox", "--index", "index"]);
    home.write("a.mbox", message(1, "ann@example.org", "Other", "", "Tile roof."));
    let output = home.run(&["export", "index", "--format", "mbox"]);
    assert!(String::from_utf8(output.stderr).unwrap().contains("a.mbox"));
    assert!(String::from_utf8(output.stdout).unwrap().contains("Felt roof."));
}

#[test]
fn a_report_lists_every_document_of_the_set() {
    let home = Home::new();
    let count = home.lines(&["export", DEMO, "--gather", "2"]).len();
    assert_eq!(
        home.out(&["export", DEMO, "--gather", "2", "--format", "markdown"])
            .lines()
            .filter(|line| line.starts_with("- "))
            .count(),
        count
    );
}

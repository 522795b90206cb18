//! Taking documents away.

use std::fs;

use serde_json::Value;

use crate::support::{DEMO, Home, archive, message, strings};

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

/// A message as a file of its own, with an attachment.
fn message_file(subject: &str) -> String {
    format!(
        "From: ann@example.org\nSubject: {subject}\nDate: Fri, 01 Mar 2019 10:00:00 +0000\n\
         Content-Type: multipart/mixed; boundary=b\n\n--b\n\nSee the plan.\n--b\n\
         Content-Type: application/octet-stream\n\
         Content-Disposition: attachment; filename=plan.bin\n\nABC\n--b--\n"
    )
}

#[test]
fn whatever_stands_before_the_headers_of_a_message_file_is_left_out() {
    let home = Home::new();
    let envelope = "From ann Fri Mar  1 10:00:00 2019\n";
    let starts = [
        "\u{FEFF}",
        "\n",
        "\r\n\r\n",
        "\u{FEFF}\n",
        &format!("\u{FEFF}{envelope}"),
        &format!("\n{envelope}"),
    ];
    for (number, start) in starts.iter().enumerate() {
        home.write(
            &format!("in/{number}.eml"),
            format!("{start}{}", message_file(&format!("Plan {number}"))),
        );
    }
    for path in ["out.mbox", "out.maildir"] {
        home.out(&["export", "in", "-o", path]);
        assert_eq!(contents(home.documents(path)), contents(home.documents("in")), "{path}");
        assert_eq!(home.titles(path, "has:attachment").len(), starts.len(), "{path}");
    }
    let mailbox = fs::read_to_string(home.path("out.mbox")).unwrap();
    assert_eq!(mailbox.matches(" 2019\nFrom: ann@example.org\n").count(), starts.len());
}

#[test]
fn a_maildir_message_is_found_after_a_mail_program_has_renamed_it() {
    let home = Home::new();
    let renames = [
        ("new/1.a.host", "cur/1.a.host:2,S"),
        ("cur/2.b.host:2,S", "cur/2.b.host:2,RS"),
        ("cur/3.c.host!2,", "cur/3.c.host,U=7!2,F"),
        ("cur/4.d.host:2,S", "new/4.d.host"),
    ];
    for (old, _) in renames {
        home.write(&format!("in/{old}"), message_file(old));
    }
    home.out(&["index", "in", "--index", "index"]);
    let expected = home.out(&["export", "index", "--format", "mbox"]);
    for (old, new) in renames {
        fs::rename(home.path("in").join(old), home.path("in").join(new)).unwrap();
    }
    assert_eq!(home.out(&["export", "index", "--format", "mbox"]), expected);
}

fn names_in(home: &Home, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(home.path(folder)).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// An index whose last message is too large for [`export_under_limit`].
fn home_with_a_large_message() -> Home {
    let home = Home::new();
    let large = message(99, "ann@example.org", "Large", "", &"Felt roof.\n".repeat(2000));
    home.write("a.mbox", archive(0..8) + &large);
    home.out(&["index", "a.mbox", "--index", "index"]);
    fs::create_dir(home.path("out")).unwrap();
    home
}

/// A limit on file size kills an export at its first write past it or, after `prelude` has had that
/// signal ignored, fails the write as a full disk does.
fn export_under_limit(home: &Home, prelude: &str, arguments: &str) -> String {
    let script =
        format!("{prelude} ulimit -c 0; ulimit -f 16; exec buckshot export index {arguments}");
    let output = home.program("sh").args(["-c", &script]).output().unwrap();
    assert!(!output.status.success(), "{arguments}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_killed_export_leaves_nothing_that_looks_like_one_and_the_next_clears_up() {
    let home = home_with_a_large_message();
    for name in ["a.maildir", "b.mbox"] {
        export_under_limit(&home, "", &format!("-o out/{name}"));
        assert!(!home.path("out").join(name).exists());
        home.out(&["export", "index", "-o", &format!("out/{name}")]);
    }
    assert_eq!(names_in(&home, "out"), ["a.maildir", "b.mbox"]);

    fs::create_dir(home.path("empty.maildir")).unwrap();
    export_under_limit(&home, "", "-o empty.maildir");
    assert!(!home.path("empty.maildir/cur").exists());
    home.out(&["export", "index", "--query", "mark1x", "-o", "empty.maildir"]);
    assert_eq!(names_in(&home, "empty.maildir"), ["cur", "new", "tmp"]);

    export_under_limit(&home, "", "-o empty.maildir --force");
    let [seen] = &names_in(&home, "empty.maildir/cur")[..] else { panic!("a part was added") };
    let cur = home.path("empty.maildir/cur");
    fs::rename(cur.join(seen), cur.join(format!("{seen}S"))).unwrap();
    home.out(&["export", "index", "-o", "empty.maildir", "--force"]);
    assert_eq!(names_in(&home, "empty.maildir/cur").len(), 9);
    assert!(names_in(&home, "empty.maildir/tmp").is_empty());
}

#[test]
fn a_full_disk_is_reported_with_the_path() {
    let home = home_with_a_large_message();
    let full = "trap '' XFSZ;";
    for name in ["a.maildir", "a.mbox", "a.jsonl", "a.csv"] {
        let message = export_under_limit(&home, full, &format!("-o out/{name}"));
        assert!(message.contains(&format!("cannot write out/{name}: ")), "{message}");
    }
    assert!(names_in(&home, "out").is_empty());
    assert!(export_under_limit(&home, full, "> out/a").contains("standard output"));
}

#[test]
fn rare_fields_among_many_share_one_column() {
    let home = Home::new();
    let record = |number: usize| {
        let rare = format!("key{number}");
        serde_json::json!({"title": "Sheds", "text": "Felt roof.", "size": "large", rare: ["a", "b"]}).to_string() + "\n"
    };
    let table = |records: usize| {
        home.write("a.jsonl", (0..records).map(record).collect::<String>());
        let table = home.out(&["export", "a.jsonl", "--format", "csv"]);
        let rows = csv::ReaderBuilder::new().has_headers(false).from_reader(table.as_bytes());
        let fields = |row: csv::StringRecord| row.iter().skip(8).map(str::to_owned).collect();
        rows.into_records().map(|row| fields(row.unwrap())).collect::<Vec<Vec<String>>>()
    };
    assert_eq!(table(50)[0].len(), 51);
    let many = table(300);
    assert_eq!(many[0], ["size", "other_fields"]);
    assert_eq!(many[8], ["large", r#"{"key7":"a; b"}"#]);
}

//! Edges that every command has: odd collections, exit statuses, pipes and the cache.

use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, ChildStdin, Command, Stdio};

use crate::support::{DEMO, Home, archive, list, strings};

fn sizes(scatter: &serde_json::Value) -> Vec<u64> {
    list(scatter, "clusters").iter().map(|cluster| cluster["size"].as_u64().unwrap()).collect()
}

#[test]
fn tiny_and_uniform_collections_scatter() {
    let home = Home::new();
    home.write("one.txt", "Slugs\n\nCopper tape stops them.");
    home.write("same.jsonl", "{\"text\": \"copper tape\"}\n".repeat(30));
    home.write(
        "three.jsonl",
        "{\"text\": \"slugs\"}\n{\"text\": \"comets\"}\n{\"text\": \"the 42\"}\n",
    );
    assert_eq!(sizes(&home.json(&["scatter", "one.txt"])), [1]);
    assert_eq!(sizes(&home.json(&["scatter", "same.jsonl"])), [30]);
    let three = home.json(&["scatter", "three.jsonl", "-k", "50"]);
    assert_eq!(sizes(&three), [1, 1, 1]);
    assert_eq!(three["clusters"][2]["label"], "no usable words");
    for source in ["one.txt", "same.jsonl", "three.jsonl"] {
        assert!(home.json(&["tree", source])["tree"]["size"].as_u64() > Some(0));
    }
}

#[test]
fn what_cannot_be_done_is_named() {
    let home = Home::new();
    fs::create_dir(home.path("empty")).unwrap();
    assert!(home.error(&["scatter", "empty"]).contains("no documents"));
    assert!(home.error(&["scatter", "missing"]).contains("missing"));
    assert!(home.error(&[DEMO]).contains("terminal"));
    assert!(home.error(&["scatter", DEMO, "--gather", "40"]).contains("no pane 40"));
    assert!(home.error(&["show", DEMO, "--id", "nobody"]).contains("nobody"));
    assert!(home.error(&["scatter", DEMO, "-k", "0"]).contains("--clusters"));
    assert_eq!(home.run(&["search", DEMO, "zeppelin"]).status.code(), Some(1));
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let home = Home::new();
    let mut child = home
        .command(&["export", DEMO])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn the_cache_is_private_and_can_be_listed_and_emptied() {
    let home = Home::new();
    home.write("a.mbox", archive(0..20));
    home.out(&["index", "a.mbox"]);
    for entry in walkdir::WalkDir::new(home.path("home")) {
        assert_eq!(fs::metadata(entry.unwrap().path()).unwrap().permissions().mode() & 0o077, 0);
    }
    assert!(home.out(&["cache"]).contains("20 documents"));
    home.out(&["cache", "remove", "a.mbox"]);
    assert!(home.out(&["cache"]).contains("no cached"));
}

#[test]
fn standard_input_and_no_cache_leave_nothing_behind() {
    let home = Home::new();
    let mut child = home
        .command(&["scatter", "-", "--json"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(archive(0..20).as_bytes()).unwrap();
    assert!(
        String::from_utf8(child.wait_with_output().unwrap().stdout)
            .unwrap()
            .contains("\"documents\":20")
    );
    home.out(&["search", DEMO, "bees", "--no-cache"]);
    assert!(!home.path("home").exists());
    assert_eq!(fs::read_dir(home.path("tmp")).unwrap().count(), 0);
}

/// Starts a command that indexes standard input, and leaves it waiting for more.
fn start_reading(mut command: Command) -> (Child, ChildStdin) {
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    // More than a pipe holds, so the program is reading by the time that this returns.
    input.write_all(archive(0..2000).as_bytes()).unwrap();
    (child, input)
}

fn send_signal(home: &Home, signal: &str, child: &Child) {
    home.program("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
}

#[test]
fn an_interrupt_ends_with_130_and_leaves_nothing_behind() {
    // A shell's background job ignores SIGINT, and so would the child. A handler is not inherited.
    let always = std::sync::Arc::new(true.into());
    signal_hook::flag::register_conditional_default(signal_hook::consts::SIGINT, always).unwrap();
    let home = Home::new();
    let (mut child, _input) = start_reading(home.command(&["index", "-"]));
    send_signal(&home, "INT", &child);
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(fs::read_dir(home.path("tmp")).unwrap().count(), 0);
}

#[test]
fn a_command_under_nohup_outlasts_the_logout() {
    let home = Home::new();
    let mut command = home.program("nohup");
    command.args(["buckshot", "index", "-", "--index", "index"]);
    let (mut child, mut input) = start_reading(command);
    send_signal(&home, "HUP", &child);
    input.write_all(archive(2000..2500).as_bytes()).unwrap();
    drop(input);
    assert!(child.wait().unwrap().success());
    assert_eq!(home.documents("index").len(), 2500);
}

#[test]
fn a_temporary_index_is_removed_by_a_later_run_once_its_own_has_been_killed() {
    let home = Home::new();
    home.write("tmp/buckshot-source/notes.txt", "mine");
    let left_after_a_run = || {
        home.out(&["search", DEMO, "bees", "--no-cache"]);
        fs::read_dir(home.path("tmp")).unwrap().count()
    };
    let (mut child, _input) = start_reading(home.command(&["index", "-"]));
    assert_eq!(left_after_a_run(), 2);
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(left_after_a_run(), 1);
    assert!(home.path("tmp/buckshot-source/notes.txt").exists());
}

#[test]
fn escapes_in_documents_and_names_are_printed_inert() {
    let home = Home::new();
    home.write(
        "in/a\x1b[31m.jsonl",
        r#"{"id": "a", "title": "slug \u001b]0;x\u0007 \u202e", "text": "slug \u001b[2J\u009b"}"#,
    );
    home.write("in/b\x1b[31m.bin", [0, 1, 2, 3]);
    for args in [
        &["scatter", "in"][..],
        &["search", "in", "slug"],
        &["show", "in", "--id", "a"],
        &["tree", "in"],
        &["index", "in"],
    ] {
        let output = home.run(args);
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            output.status.success() && !printed.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']),
            "{printed:?}"
        );
    }
}

#[test]
fn a_records_own_id_is_used_where_no_other_has_it() {
    let home = Home::new();
    home.write(
        "a.jsonl",
        ["a", "b", "b"].map(|id| format!("{{\"id\": \"{id}\", \"text\": \"slugs\"}}\n")).concat(),
    );
    let ids = strings(&home.documents("a.jsonl"), "id");
    assert!(ids[0] == "a" && ids[1] != ids[2] && !ids.contains(&"b".to_owned()), "{ids:?}");
}

#[test]
fn the_program_prints_its_own_manuals() {
    let home = Home::new();
    assert!(home.out(&["completions", "zsh"]).contains("--gather"));
    assert!(home.out(&["man"]).contains("BUCKSHOT SCATTER"));
    assert_eq!(home.out(&["config"]), include_str!("../../config.example.toml"));
    let help = home.out(&["--help"]);
    let commands =
        help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    for command in
        commands.filter_map(|line| line.split_whitespace().next()).filter(|&name| name != "help")
    {
        assert!(home.out(&[command, "--help"]).contains("Example"), "{command}");
    }
}

#[test]
fn a_folder_that_is_named_like_a_command_gets_a_tip() {
    let home = Home::new();
    assert!(!home.error(&["people"]).contains("./people"));
    home.write("people/ann.txt", "Ann keeps bees.");
    assert!(home.error(&["people"]).contains("write ./people"));
}

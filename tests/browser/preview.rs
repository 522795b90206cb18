//! The first opening of a large archive. A stream that waits at a gate holds the preview in place.

use crate::pty::{ENTER, Session};
use crate::support::Home;

/// The stream starts with mostly kayaks and ends with mostly compost, so that the preview's first
/// pane is the second of the whole. Compost has 700 documents and kayaks have 400.
fn open_preview(home: &Home) -> Session {
    let record = |topic: &str, number: usize, padding: usize| {
        let words = if topic == "kayak" { ["paddle", "tide"] } else { ["worms", "mulch"] };
        let text = format!("{topic} {}{}.", words[number / 4 % 2], " ".repeat(padding));
        format!("{{\"id\": \"{topic}-{number}\", \"text\": \"{text}\"}}\n")
    };
    let first = (0..400).map(|n| record(if n % 4 == 0 { "compost" } else { "kayak" }, n, 50_000));
    let rest = (400..1100).map(|n| record(if n % 7 == 0 { "kayak" } else { "compost" }, n, 0));
    home.write("first.jsonl", first.collect::<String>());
    home.write("rest.jsonl", rest.collect::<String>());
    let script = "mkfifo gate; cat first.jsonl gate rest.jsonl | buckshot - --index kept -k 2";
    let session = home.start(script, 100, 30);
    let preview = session.expect("[2]");
    assert!(preview.contains("provisional") && preview.contains("[1] kayak"), "{preview}");
    session
}

/// The rows of the panes, without the header, the banner and the hints.
fn panes_of(screen: &str) -> Vec<&str> {
    screen.lines().filter(|row| row.contains("[1]") || row.contains("[2]")).collect()
}

#[test]
fn the_panes_after_a_preview_are_those_of_next_time_and_of_the_command() {
    let home = Home::new();
    let mut session = open_preview(&home);
    session.send("e").expect("only a sample");
    session.send("Y").expect("no command for a preview");
    home.write("gate", "");
    let first_time = session.expect("final panes, of all 1,100 documents");
    session.send("q").end();

    let next_time = home.browse("buckshot kept -k 2").expect("[2]");
    assert_eq!(panes_of(&first_time), panes_of(&next_time));
    let printed = home.output("buckshot scatter kept -k 2");
    for pane in ["[1] compost", "[2] kayak"] {
        assert!(first_time.contains(pane) && printed.contains(pane), "{first_time}{printed}");
    }
}

#[test]
fn a_pane_marked_in_a_preview_is_the_one_that_is_gathered_or_dropped() {
    for (key, expected) in [(ENTER, "400 of 1,100"), ("x", "700 of 1,100")] {
        let home = Home::new();
        let mut session = open_preview(&home);
        session.send("1").expect("1 marked");
        home.write("gate", "");
        assert!(session.expect("indexing is done").contains("[1] ✓ kayak"));
        session.send(key).expect(expected);
    }
}

#[test]
fn more_like_a_pane_of_a_preview_goes_by_that_pane() {
    let home = Home::new();
    let mut session = open_preview(&home);
    session.send("1").expect("1 marked");
    home.write("gate", "");
    session.expect("indexing is done");
    let hits = session.send("m").expect("of 1,100");
    assert!(hits.contains("like kayak") && !hits.contains("compost"), "{hits}");
}

#[test]
fn a_pane_listed_in_a_preview_stays_listed_on_the_complete_index() {
    let home = Home::new();
    let mut session = open_preview(&home);
    session.send("d").expect("most typical first");
    home.write("gate", "");
    session.expect("indexing is done");
    assert!(session.send("R").expect("400 of 1,100").contains("› kayak"));
}

#[test]
fn a_gather_made_in_a_preview_holds_through_the_command_and_next_time() {
    let home = Home::new();
    let mut session = open_preview(&home);
    session.send(ENTER).expect("› kayak");
    home.write("gate", "");
    session.expect("400 of 1,100");
    session.send("Y").expect("The command line");
    let command = home.clipboard(&session);
    session.send("qq").end();

    let printed = home.output(&format!("{command} --members"));
    assert!(printed.contains("› kayak") && printed.contains("400 of 1,100"), "{printed}");
    assert_eq!(printed.matches("kayak-").count(), 400);

    let mut next_time = home.browse("buckshot kept -k 2");
    assert!(next_time.send("R").expect("400 of 1,100").contains("› kayak"));
    next_time.send("u").expect("[1] compost");
}

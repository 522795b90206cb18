//! What the screens look like. After a change that is meant, run with `INSTA_UPDATE=always`.

use crate::pty::{CLUB, ENTER, Session};
use crate::support::{DEMO, Home};

#[test]
fn each_screen_at_two_sizes() {
    for (columns, rows) in [(80, 24), (160, 48)] {
        let home = Home::with_club();
        home.write("club.mbox", crate::archive::four_threads());
        let mut session = home.start(&format!("exec {CLUB}"), columns, rows);
        session.expect("[1]");
        let screens =
            [("2", "1 marked"), ("?", "Keys for"), ("qdj", "2 of 10"), ("\r", "Thread: ")];
        let screens = screens.map(|(keys, sign)| session.send(keys).expect(sign));
        insta::assert_snapshot!(format!("{columns}x{rows}"), screens.join("\n"));
    }
}

#[test]
fn hundreds_of_panes_scroll() {
    let home = Home::with_club();
    let mut session = home.browse("buckshot demo --algorithm agglomerative -k 200");
    session.expect("↓ 185 more");
    assert!(session.send("G").expect("┏ [200]").contains("↑ 186 more"));
}

#[test]
fn no_color_sets_no_colour_and_still_shows_focus_and_marks() {
    let home = Home::with_club();
    let mut session = home.browse(&format!("NO_COLOR=1 {CLUB}"));
    assert!(session.send(" l").expect("┏ [2]").contains("[1] ✓"));
    session.send("d").expect("│›");
    assert!(!session.look(|output| output.sent()).contains("38;"));
}

#[test]
fn the_ascii_theme_sends_only_ascii() {
    let home = Home::with_club();
    home.write("ascii.toml", "theme = \"ascii\"");
    let mut session = home.start(&format!("exec {CLUB} --config ascii.toml"), 130, 24);
    session.expect("[1]");
    let tour =
        [(" c", "basket"), ("?", "Keys"), ("qt", "Tree"), ("qmx", "refine"), ("Z\r", "From:")];
    for (keys, sign) in tour {
        session.send(keys).expect(sign);
    }
    assert!(session.look(|output| output.bytes.is_ascii()));
}

/// Starts the demo, and takes the first two steps of the README's example.
fn mark_the_pests(home: &Home) -> Session {
    let mut session = home.start("exec buckshot demo", 114, 26);
    session.expect("[8]");
    session.send("3jlJ ").expect("2 marked");
    session
}

/// After a change that is meant, `UPDATE_README=1 cargo test readme` captures it anew.
#[test]
fn the_readme_shows_the_demo_as_it_is() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/README.md");
    let readme = std::fs::read_to_string(path).unwrap();
    let (before, rest) = readme.split_once("```text\n").unwrap();
    let (shown, after) = rest.split_once("```").unwrap();
    let home = Home::new();
    let screen = mark_the_pests(&home).expect("✓ varroa");
    if std::env::var_os("UPDATE_README").is_some() {
        std::fs::write(path, format!("{before}```text\n{screen}```{after}")).unwrap();
    } else {
        assert_eq!(shown, screen);
    }
}

#[test]
fn the_readmes_example_leads_to_its_report() {
    let home = Home::new();
    assert_eq!(home.titles(DEMO, "pests").len(), 17);

    let mut session = mark_the_pests(&home);
    session.send("#pests\r").expect("Tagged 42 documents");
    session.send(ENTER).expect("allotment plot + varroa");
    session.send("d\r").expect("From: ");
    session.send("qqe6\r").expect("Exported 42 documents");

    let report = home.read("allotment-plot-varroa.html");
    for part in ["Tagged pests (42)", "Timeline", "People", "slugs have left thirty stumps"] {
        assert!(report.contains(part), "no {part:?} in {report}");
    }
}

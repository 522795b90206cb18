//! Taking documents away, and coming back later.

use std::fs;
use std::io::Write;

use crate::pty::{CLUB, ENTER, eventually};
use crate::support::{Home, archive};

#[test]
fn an_exported_basket_reads_back_as_the_same_messages() {
    let home = Home::with_club();
    let mut session = home.browse(CLUB);
    session.send("Gc").expect("basket 12");
    session.send("/sourdough\rc").expect("basket 14");
    session.send("Cx").expect("Basket: 12 documents");
    session.send("e").expect("Export 12 documents");
    session.send("/mbox\rout.mbox\r").expect("Exported 12 documents");
    session.send("|\t\tcat > piped.jsonl\r").expect("Press a key");
    session.send(" ").expect("Piped 12 documents");

    let messages = |jsonl: String| {
        let records = jsonl.lines().map(|line| serde_json::from_str(line).unwrap());
        let message = |record: serde_json::Value| {
            ["id", "title", "author", "date", "text"].map(|key| record[key].to_string())
        };
        std::collections::BTreeSet::from_iter(records.map(message))
    };
    let read_back = messages(home.output("buckshot export out.mbox --format jsonl"));
    assert_eq!(read_back.len(), 12);
    assert_eq!(read_back, messages(home.read("piped.jsonl")));
}

#[test]
fn two_browsers_fill_one_basket() {
    let home = Home::with_club();
    let mut first = home.browse(CLUB);
    let mut second = home.browse(CLUB);
    first.send("/sourdough\rc").expect("Put 2 documents");
    second.send("/nebula\r").expect("best match first");
    second.send("uGc").expect("basket 14");
    assert_eq!((first.send("qq").end(), second.send("q").end()), (0, 0));
    assert!(home.output("buckshot tags club.mbox").contains("14  basket"));
}

#[test]
fn emptying_the_basket_can_be_undone() {
    let home = Home::with_club();
    let mut session = home.browse(CLUB);
    session.send("Gc").expect("Put 12 documents");
    session.send("C*c").expect("Took 12 documents out of the basket; u undoes this");
    assert!(session.send("u").expect("Undone").contains("basket 12"));
    session.expect("Basket: 12 documents");
    session.send(">").expect("Done again");
    session.send("<").expect("Undone");
    assert_eq!(session.send("qq").end(), 0);
    assert!(home.output("buckshot tags club.mbox").contains("12  basket"));
}

#[test]
fn a_change_that_cannot_be_saved_is_reported_and_taken_back() {
    let home = Home::with_club();
    let mut session = home.browse(CLUB);
    home.write("home/.local/share/buckshot/work.sqlite", "no database".repeat(99));
    let screen = session.send("c").expect("the change was not saved");
    assert!(!screen.contains("basket"), "{screen}");
    assert!(!session.look(|output| output.sent().contains("Put ")));
}

#[test]
fn the_basket_and_trails_follow_a_renamed_folder() {
    let home = Home::with_club();
    home.output("mkdir old && mv club.mbox old");
    let mut session = home.browse("buckshot old -k 4");
    session.send("Gc\rT\rboats\r").expect("Saved the trail as boats");
    assert_eq!(session.send("\x03").end(), 130);
    home.output("mv old new && buckshot cache clear");
    let mut session = home.browse("buckshot new/*.mbox");
    assert!(session.expect("R resumes").contains("basket 12"));
    session.send("T").expect("boats");
}

#[test]
fn nothing_is_overwritten_unasked() {
    let home = Home::with_club();
    home.write("export.csv", "mine");
    let mut session = home.browse(CLUB);
    session.send("e/csv\r\r").expect("exists already");
    session.send(ENTER).expect("Nothing was written");
    assert_eq!(home.read("export.csv"), "mine");
    session.send("e/csv\r\r").expect("exists already");
    session.send("2").expect("Exported 72 documents");
    assert!(home.read("export.csv").contains("kayak"));
}

#[test]
fn an_attachment_is_saved_here_whatever_its_name() {
    let home = Home::with_club();
    home.write(
        "note.eml",
        "From: a@example.org\nSubject: Plans\nMIME-Version: 1.0\n\
         Content-Type: multipart/mixed; boundary=b\n\n--b\n\nSee the plans.\n--b\n\
         Content-Type: application/octet-stream\nContent-Transfer-Encoding: base64\n\
         Content-Disposition: attachment; filename=\"sub/plans.bin\"\n\nc2hlZA==\n--b--\n",
    );
    let mut session = home.browse("buckshot note.eml");
    session.send("d\r").expect("Attached:");
    session.send("A\r\r").expect("Saved ");
    assert_eq!(home.read("plans.bin"), "shed");
}

#[test]
fn the_pager_and_the_clipboard_get_the_text() {
    let home = Home::with_club();
    let mut session = home.browse(&format!("PAGER='cat >paged.txt' {CLUB}"));
    session.send("d\rP");
    eventually("the pager", || home.read("paged.txt").contains("Is it the compost"));
    session.expect("From: ");
    session.send("y").until("OSC 52", |output| output.sent().contains("\x1b]52;c;"));
}

#[test]
fn the_command_line_gives_the_same_set() {
    let home = Home::with_club();
    let mut session = home.start(&format!("exec {CLUB}"), 200, 30);
    session.expect("[1]");
    let screen = session.send("24\rY").expect("--gather");
    assert!(screen.contains("32 of 72"), "{screen}");
    let command = screen.split('│').find(|part| part.contains("--gather")).unwrap().trim();
    home.start(command, 100, 30).expect("32 of 72");
}

#[test]
fn after_a_kill_the_trail_the_basket_and_banned_words_come_back() {
    let home = Home::with_club();
    let mut session = home.browse(CLUB);
    session.send("Gcbnebula\r").expect("Banned");
    session.send("12\r").expect("44 of 72");
    let saved = || home.output("buckshot scatter club.mbox --trail last --json");
    eventually("the trail to be saved", || saved().replace(' ', "").contains("\"documents\":44"));
    home.output(&format!("kill -KILL {}", session.child.process_id().unwrap()));

    // Looking in without a step loses nothing, and neither does an update.
    assert_eq!(home.browse(CLUB).send("q").end(), 0);
    let more = "From x Mon Jan  6 10:00:00 2020\nSubject: More compost\n\nWorms and mulch.\n\n";
    home.write("club.mbox", home.read("club.mbox") + more);
    let mut session = home.browse(CLUB);
    assert!(session.expect("R resumes").contains("basket 12"));
    session.send("R").expect("44 of 73");
    session.send("b").expect("again: nebula");
    session.send("\ru").expect("73 documents");
}

#[test]
fn a_named_trail_opens_from_the_recent_collections_and_the_command_line() {
    let home = Home::with_club();
    let mut session = home.browse(CLUB);
    session.send("3\rT\rbread\r").expect("Saved the trail as bread");
    assert_eq!(session.send("uq").end(), 0);
    let exported = home.output("buckshot export club.mbox --trail bread --format jsonl");
    assert_eq!(exported.lines().count(), 16);

    let mut session = home.start("exec buckshot", 120, 30);
    assert!(session.expect("72 documents").contains("demo"));
    session.send(ENTER).expect("[1]");
    session.send("T").expect("bread");
    session.send("2").expect("16 of 72");
}

#[test]
fn no_cache_leaves_nothing_behind() {
    let home = Home::with_club();
    let mut session = home.browse(&format!("{CLUB} --no-cache"));
    session.send("c\r").expect("24 of 72");
    assert_eq!(session.send("q").end(), 0);
    assert_eq!(home.output("find . -type f"), "./club.mbox\n");
}

#[test]
fn damage_that_the_browser_meets_is_mended_and_the_trail_is_kept() {
    let home = Home::new();
    home.write("a.mbox", archive(0..3000));
    home.out(&["index", "a.mbox", "--index", "index", "--threads", "1"]);
    let mut session = home.browse("buckshot a.mbox --index index -k 4");
    session.send(ENTER).expect(" of 3,000");

    // The end of the postings was read on opening, and the rest has not been needed yet.
    let mut paths = fs::read_dir(home.path("index")).unwrap().map(|entry| entry.unwrap().path());
    let path = paths.find(|path| path.extension() == Some("idx".as_ref())).unwrap();
    let garbage = vec![0xA5; path.metadata().unwrap().len() as usize - 8192];
    fs::File::options().write(true).open(path).unwrap().write_all(&garbage).unwrap();

    session.send("/comet\r").expect("R resumes");
    assert!(!home.titles("index", "comet").is_empty());
}

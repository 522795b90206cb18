//! Whole jobs, from finding something to handing it on, across runs.

use crate::pty::{CLUB, ENTER};
use crate::support::{Home, list, message};

const CTRL_U: &str = "\x15";

/// The club's archive, and a run of spam into which a regular's warning about it has fallen.
fn home_with_spam() -> Home {
    let home = Home::with_club();
    let mut mail = home.read("club.mbox");
    let pitch = "casino jackpot bonus winner lottery prize casino jackpot";
    for number in 0..30 {
        let sender = format!("Lucky <win{}@spam.example>", number % 10);
        mail += &message(5000 + number, &sender, &format!("Jackpot {number}"), "", pitch);
    }
    let regular = mail.lines().find_map(|line| line.strip_prefix("From: ")).unwrap().to_owned();
    mail += &message(6000, &regular, "Beware", "", pitch);
    home.write("club.mbox", mail);
    home
}

#[test]
fn set_a_pane_aside_tag_two_findings_come_back_and_export_a_report() {
    let home = home_with_spam();
    let mut session = home.browse("buckshot club.mbox -k 5");
    let scatter = home.json(&["scatter", "club.mbox", "-k", "5"]);
    let is_spam = |pane: &serde_json::Value| pane["examples"].to_string().contains("Jackpot");
    let spam = list(&scatter, "clusters").iter().position(is_spam).unwrap() + 1;
    let question =
        session.send(&format!("{spam}X")).expect("set aside the other 30, and keep theirs");
    assert!(
        question.contains("regular correspondent") && question.contains("Ada Okoro"),
        "{question}"
    );
    session.send("1").expect("Set aside 30 documents");
    assert!(session.expect_no("Jackpot").contains("30 aside"));

    session.send("/sourdough\r#\tbread\r").expect("Tagged 16 documents bread");
    session.send("\r\"Ask for the recipe\r").expect("Saved the note");
    session.send("qq/nebula\r#stars\r").expect("#stars");
    session.send("L").expect("3 tags");
    session.send("j\"For the autumn letter\r").expect("Saved the note on bread");
    session.send("j\"Needs a photograph\r").expect("Saved the note on stars");
    assert_eq!(session.send("qqq").end(), 0);

    let mut session = home.browse(CLUB);
    let screen = session.expect("#bread 16");
    assert!(screen.contains("30 aside") && screen.contains("73 of 103"), "{screen}");
    session.send("e/markdown\rreport.md\r").expect("Exported 73 documents");
    let report = home.read("report.md");
    for part in [
        "Tagged bread (16)",
        "For the autumn letter",
        "Needs a photograph",
        "Note: Ask for the recipe",
        "Beware",
    ] {
        assert!(report.contains(part), "{part}: {report}");
    }
    assert!(!report.contains("Jackpot 1"));
}

#[test]
fn work_through_a_list_of_hits_across_two_runs() {
    let home = Home::with_club();
    let mut session = home.browse(CLUB);
    session.send("/sourdough\r\r").expect("From: ");
    for read in 2..=5 {
        session.send(".q").expect(&format!("{read} of 16 read"));
        session.send(ENTER).expect("From: ");
    }
    let line_under_cursor =
        |screen: String| screen.lines().find(|line| line.contains("│›")).unwrap().to_owned();
    let place = line_under_cursor(session.send("q").expect("5 of 16 read"));
    assert_eq!(session.send("qq").end(), 0);

    let mut session = home.browse(CLUB);
    session.expect("R resumes");
    assert_eq!(line_under_cursor(session.send("R").expect("5 of 16 read")), place);
    for read in 6..=16 {
        session.send(".\rq").expect(&format!("{read} of 16 read"));
    }
    session.send(".").expect("Everything in this list has been read");
    assert_eq!(session.send("qq").end(), 0);
    assert_eq!(home.output("buckshot search club.mbox is:read -n 0").lines().count(), 16);
}

#[test]
fn a_sender_and_everything_like_a_document_are_set_aside_and_taken_back() {
    let home = home_with_spam();
    let mut session = home.browse(CLUB);
    session.send("/from:lucky\r").expect("30 documents");
    session.send("X2").expect("Set aside 3 documents?");
    session.send(ENTER).expect("27 documents");
    session.send("u").expect("30 documents");

    session.send("X3").expect("Set aside 30 documents?");
    session.send(ENTER).expect("73 of 103");
    session.send("L\r").expect("30 documents");
    session.send("X").expect("Took back 1 document");
    session.expect("29 documents");
    session.send("qx").expect("Took back 29 documents");
    session.send("q").expect("30 documents, ");
}

#[test]
fn every_change_on_the_screen_of_tags_can_be_undone() {
    let home = Home::with_club();
    let mut session = home.browse(CLUB);
    session.send("G#boats\r").expect("#boats 12");
    session.send("L\"Launch in May\r").expect("Saved the note");
    session.send(&format!("@{CTRL_U}kayaks\r")).expect("Renamed boats to kayaks");
    session.send("x").expect("No tags yet");
    assert!(session.send("u").expect("Launch in May").contains("kayaks"));
    session.send("<").expect("Undone: renamed");
    session.send("<").expect_no("Launch in May");
    session.send("<").expect("No tags yet");
    session.send(">>").expect("Launch in May");
    assert_eq!(session.send("\x03").end(), 130);
    assert!(home.output("buckshot tags club.mbox").contains("12  boats  (Launch in May)"));
}

#[test]
fn a_pane_keeps_its_name_and_a_set_is_filtered_by_tag() {
    let home = Home::with_club();
    let mut session = home.browse(CLUB);
    session.send("G@On the water\r").expect("[4] On the water");
    session.send("#boats\r").expect("Tagged 12");
    assert_eq!(session.send("q").end(), 0);

    let mut session = home.browse(CLUB);
    session.expect("[4] On the water");
    session.send("G\r").expect("› On the water");
    session.send("uf/tag\r").expect("Keep which tag?");
    session.send(ENTER).expect("12 of 72");
    session.send(&format!("uG@{CTRL_U}\r")).expect_no("On the water");
}

#[test]
fn a_deleted_trail_can_be_brought_back() {
    let home = Home::with_club();
    let mut session = home.browse(CLUB);
    session.send("3\rT\rbread\r").expect("Saved the trail as bread");
    session.send("T3\r").expect("Deleted the trail bread");
    assert_eq!(home.output("buckshot trails club.mbox --json"), "");
    session.send("u").expect("Undone");
    assert!(home.output("buckshot trails club.mbox").contains("bread"));

    home.output("buckshot trails club.mbox --print bread > bread.json");
    home.output("buckshot trails club.mbox --delete bread");
    assert_eq!(home.output("buckshot trails club.mbox --json"), "");
    assert_eq!(home.output("buckshot export club.mbox --trail bread.json").lines().count(), 16);
}

//! The timeline, the orders of threads and a titled report, at 80x24.

use crate::support::{Home, TOPICS, message, words};

/// A message a day for two years from March 2019, and thirty on a flood in January 2020.
fn home_with_flood() -> Home {
    let mut mbox = String::new();
    for day in 0..730 {
        let topic = TOPICS[day % TOPICS.len()];
        let (subject, body) = (words(topic, 3, day + 999), words(topic, 14, day));
        mbox += &message(day * 24, "Ann <ann@example.org>", &subject, "", &body);
    }
    let first = 310 * 24 + 1;
    for turn in 0..30 {
        let from = format!("Writer{0} <w{0}@example.org>", turn % 7);
        let parent = format!("In-Reply-To: <{first}@example.org>\n");
        let (subject, parent) =
            if turn == 0 { ("River flood", "") } else { ("Re: River flood", &*parent) };
        let body = words("water sandbags cellar pumps levee", 14, turn);
        mbox += &message(first + 2 * turn, &from, subject, parent, &body);
    }
    let home = Home::new();
    home.write("a.mbox", mbox);
    home
}

#[test]
fn a_burst_a_period_and_a_band_are_steps_that_undo_and_print() {
    let home = home_with_flood();
    let mut session = home.start("NO_COLOR=1 exec buckshot a.mbox -k 4", 80, 24);
    session.expect("[4]");
    let screen = session.send("D").expect("1 burst");
    assert!(
        screen.contains("1 month to a bar") && screen.contains("2020-01-05 to 2020-01-07"),
        "{screen}"
    );
    session.send("J").expect("30 messages by 7 people");
    assert!(session.send("\r").expect("30 of 760").contains("burst: River flood"));
    session.send("Y").expect("--bursts 1");
    session.send("qu").expect("30 messages by 7 people");

    // From the burst to its month, and then to the largest pane in the month after.
    session.send("l").expect(" 2020-01 ╮");
    session.send("d").expect("61 of 760");
    session.send("ujld").expect("date:2020-02");
    let command = session.send("Y").expect("--gather 1");
    assert!(command.contains("date=2020-02"), "{command}");

    session.send("qu+").expect("1 week to a bar");
    session.send("-").expect("1 month to a bar");
    session.send("gl l e/csv\rspring.csv\r").expect("Exported 61 documents");
}

#[test]
fn any_list_orders_its_threads_by_size_people_and_age() {
    let home = home_with_flood();
    let mut session = home.start("exec buckshot a.mbox", 80, 24);
    session.expect("[1]");
    session.send("*do").expect("newest first");
    let first_row = |screen: String| screen.lines().nth(2).unwrap().to_owned();
    assert!(
        first_row(session.send("o").expect("largest thread first")).contains("30 ▸ River flood")
    );
    assert!(first_row(session.send("o").expect("most people first")).contains("by 7"));
    assert!(first_row(session.send("o").expect("oldest first")).contains("2019-03-01"));
    session.send("o").expect("most typical first");
}

#[test]
fn a_set_without_dates_says_so_and_its_report_takes_a_title() {
    let home = Home::new();
    home.write("a.csv", "title,text\nSlugs,They ate the hostas\nComets,One is due tonight\n");
    let mut session = home.start("exec buckshot a.csv", 80, 24);
    session.expect("[1]");
    session.send("D").expect("No document in this set has a date");
    session.send("e/markdown\r").expect("tab with a title and notes");
    session.send("\tr.md\rSpring letters\rDear editor\r\r").expect("Exported 2 documents");
    let report = home.read("r.md");
    assert!(
        report.starts_with("# Spring letters") && report.contains("\nDear editor\n"),
        "{report}"
    );
}
